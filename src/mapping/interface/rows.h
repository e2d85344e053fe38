/* Finds an output by semantic. An array or a matrix has one semantic index for each row, so
 * TEXCOORD2 may be the second row of `float4 uv[3] : TEXCOORD1`. */
#pragma once

#include "mapping/interface/entry.h"

typedef struct {
    Element *element;
    uint32_t index;
} OutputRow;

/* From a semantic's key to its OutputRow. A zeroed index is empty. */
typedef struct {
    Map rows;
} RowIndex;

/* Adds each row of the element. If two elements cover one semantic, the one in which it is the
 * earlier row wins, so that a declared semantic beats an implied one. */
void row_index_add(Context *context, RowIndex *index, Element *element);
/* Null if no row has the key. */
const OutputRow *row_find(const RowIndex *index, const Name *key);
