/* Finds a row of an output by its semantic. */
#include "interface/rows.h"

void row_index_add(Context *context, RowIndex *index, Element *element)
{
    for (uint32_t i = 0; element->semantic.name && i < row_count(element->type); i++) {
        const Name *key = semantic_advance(context, element->semantic, i).key;
        const Row *earlier = row_find(index, key);
        if (earlier && earlier->index <= i)
            continue;
        Row *row = NEW(context, Row);
        *row = (Row){element, i};
        map_put(context, &index->rows, key, row);
    }
}

const Row *row_find(const RowIndex *index, const Name *key)
{
    return map_get(&index->rows, key);
}
