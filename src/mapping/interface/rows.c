/* Finds a row of an output by its semantic. */
#include "mapping/interface/rows.h"

void row_index_add(Context *context, RowIndex *index, Element *element)
{
    for (uint32_t i = 0; element->semantic.name && i < row_count(element->type); i++) {
        const Name *key = semantic_advance(context, element->semantic, i).key;
        const OutputRow *earlier = row_find(index, key);
        if (earlier && earlier->index <= i)
            continue;
        OutputRow *row = NEW(context, OutputRow);
        *row = (OutputRow){element, i};
        map_put(context, &index->rows, key, row);
    }
}

const OutputRow *row_find(const RowIndex *index, const Name *key)
{
    return map_get(&index->rows, key);
}
