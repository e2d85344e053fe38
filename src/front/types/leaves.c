/* A cursor over a type's leaves. It keeps an explicit stack in place of recursion, so that a flat
 * cast can step through its source type and its target type together. */
#include "front/types/leaves.h"

static void enter(LeafCursor *cursor, const Type *type, uint8_t bit_width)
{
    if (type->leaf_count)
        cursor->levels[cursor->depth++] = (struct LeafLevel){type, 0, bit_width};
}

void leaves_begin(LeafCursor *cursor, const Type *type)
{
    cursor->depth = 0;
    enter(cursor, type, 0);
}

static uint32_t part_count(const Type *type)
{
    if (type->kind == TYPE_STRUCT)
        return type->record->fields.count;
    return type->kind == TYPE_ARRAY && !type->length ? type->count : type->leaf_count;
}

Leaf leaves_next(LeafCursor *cursor)
{
    for (;;) {
        assert(cursor->depth > 0);
        struct LeafLevel *level = &cursor->levels[cursor->depth - 1];
        const Type *type = level->type;
        uint32_t part = level->next++;
        if (part == part_count(type)) {
            cursor->depth--;
        } else if (type->kind == TYPE_ARRAY && !type->length) {
            enter(cursor, type->element, 0);
        } else if (type->kind == TYPE_STRUCT) {
            const Field *field = &type->record->fields.items[part];
            enter(cursor, field->type, field->bit_width);
        } else {
            return (Leaf){type, level->bit_width};
        }
    }
}
