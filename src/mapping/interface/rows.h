/* Finds a row of an output by its semantic: TEXCOORD2 may be a row of `float4 uv[3] : TEXCOORD1`.
 */
#pragma once

#include "mapping/interface/entry.h"

typedef struct {
    Element *element;
    uint32_t index;
} OutputRow;

/* All zeros is an empty one. */
typedef struct {
    Map rows;
} RowIndex;

/* Where two elements overlap, a semantic belongs to the one that declares it. */
void row_index_add(Context *context, RowIndex *index, Element *element);
/* Null if no row has the key. */
const OutputRow *row_find(const RowIndex *index, const Name *key);
