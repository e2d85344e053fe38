/* Converts a whole value between its value type and its storage type. Only an OpLoad or an OpStore
 * of inline SPIR-V needs this. The compiler's own code moves such values part by part, through
 * places. */
#include "back/lower/intrinsic/intrinsic.h"

typedef enum { TO_VALUE, TO_STORED } Direction;

/* Which of a matrix's leaves, counted row by row, is stored at this position. */
static uint32_t leaf_at(const Layout *matrix, uint32_t position)
{
    const Type *type = matrix->type;
    return matrix->is_row_major ? position
                                : position % type->rows * type->columns + position / type->rows;
}

static IrInst *matrix_from_array(Lowerer *l, IrInst *array, const Layout *layout)
{
    IrInst *leaves[4 * 4];
    uint32_t width = ir_component_count(array->type->element);
    for (uint32_t i = 0; i < layout->type->leaf_count; i++) {
        IrInst *vector = ir_extract(&l->builder, array, i / width);
        leaves[leaf_at(layout, i)] = ir_extract(&l->builder, vector, i % width);
    }
    IrInst *const *next = leaves;
    return lower_unflatten(l, layout->type, &next);
}

static IrInst *matrix_as_array(Lowerer *l, IrInst *matrix, const Layout *layout)
{
    const IrType *array = lower_storage_type(l, layout);
    uint32_t width = ir_component_count(array->element);
    IrList leaves = {0};
    lower_flatten(l, matrix, layout->type, &leaves);
    IrInst *vectors[4], *components[4];
    for (uint32_t i = 0; i < array->count; i++) {
        for (uint32_t j = 0; j < width; j++) {
            IrInst *leaf = leaves.items[leaf_at(layout, i * width + j)];
            components[j] = ir_convert(&l->builder, leaf, array->element->format);
        }
        vectors[i] = ir_construct(&l->builder, array->element, width, components);
    }
    return ir_construct(&l->builder, array, array->count, vectors);
}

static IrInst *convert(Lowerer *l, IrInst *value, const IrType *to, const Layout *layout,
                       Direction direction);

/* A field that takes no memory has a slot in the value, but no member in the buffer. */
static void convert_members(Lowerer *l, IrInst *value, const IrType *to, const Layout *layout,
                            Direction direction, IrInst **parts)
{
    const Record *record = layout->type->record;
    VEC_FOR (i, &record->fields) {
        const Layout *stored = layout->fields[i].layout;
        uint32_t slot = record->fields.items[i].slot;
        if (stored && opens_slot(record, i)) {
            uint32_t member = storage_member_index(l, layout, i);
            IrInst *part = ir_extract(&l->builder, value, direction == TO_STORED ? slot : member);
            uint32_t at = direction == TO_STORED ? member : slot;
            parts[at] = convert(l, part, to->members[at].type, stored, direction);
        } else if (!stored && direction == TO_VALUE) {
            parts[slot] = ir_undefined(l->module, to->members[slot].type);
        }
    }
}

static IrInst *convert(Lowerer *l, IrInst *value, const IrType *to, const Layout *layout,
                       Direction direction)
{
    if (value->type == to)
        return value;
    if (layout->type->kind == TYPE_MATRIX && layout->is_matrix_array)
        return (direction == TO_STORED ? matrix_as_array : matrix_from_array)(l, value, layout);
    if (ir_is_scalar_or_vector(to))
        return ir_convert(&l->builder, value, to->format);

    refuse_specialized(l, layout->type, "moved whole by inline SPIR-V");
    LIMIT_CHECK(l->context, VALUE_COMPONENTS, layout->type->leaf_count, l->builder.loc);
    IrInst **parts = NEW_ARRAY(l->context, IrInst *, to->count);
    if (to->op == SpvOpTypeStruct)
        convert_members(l, value, to, layout, direction, parts);
    for (uint32_t i = 0; to->op != SpvOpTypeStruct && i < to->count; i++)
        parts[i] =
            convert(l, ir_extract(&l->builder, value, i), to->element, layout->element, direction);
    return ir_construct(&l->builder, to, to->count, parts);
}

IrInst *stored_to_value(Lowerer *l, IrInst *stored, const Layout *layout)
{
    return convert(l, stored, lower_type(l, layout->type), layout, TO_VALUE);
}

IrInst *value_to_stored(Lowerer *l, IrInst *value, const Layout *layout)
{
    return convert(l, value, lower_storage_type(l, layout), layout, TO_STORED);
}
