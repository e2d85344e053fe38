/* A numeric value as the scalars or vectors that SPIR-V's instructions take. A long vector is an
 * array of scalars; folding sees through the array, so a run of operations stays on vectors. */
#include "lower/lowerer.h"

uint32_t piece_count(const Type *type)
{
    if (type_is_long_vector(type))
        return (type->columns + SHORT_VECTOR_LENGTH - 1U) / SHORT_VECTOR_LENGTH;
    return type->kind == TYPE_MATRIX && type->columns > 1 ? type->rows : 1;
}

const Type *piece_type(Lowerer *l, const Type *type, uint32_t index)
{
    if (type_is_long_vector(type)) {
        uint32_t rest = type->columns - index * SHORT_VECTOR_LENGTH;
        return type_scalar_or_vector(l->context, type->scalar, MIN(rest, SHORT_VECTOR_LENGTH));
    }
    if (type->kind != TYPE_MATRIX)
        return type;
    uint32_t count = type_component_count(type) / piece_count(type);
    return type_scalar_or_vector(l->context, type->scalar, count);
}

IrInst **new_pieces(Lowerer *l, const Type *type)
{
    return NEW_ARRAY(l->context, IrInst *, piece_count(type));
}

IrInst *piece_of(Lowerer *l, IrInst *value, const Type *type, uint32_t index)
{
    if (!type_is_long_vector(type))
        return piece_count(type) == 1 ? value : ir_extract(&l->builder, value, index);
    uint32_t count = piece_type(l, type, index)->columns;
    IrInst *components[SHORT_VECTOR_LENGTH];
    for (uint32_t i = 0; i < count; i++)
        components[i] = ir_extract(&l->builder, value, index * SHORT_VECTOR_LENGTH + i);
    const IrType *piece = ir_vector_type(l->module, value->type->element->format, count);
    return ir_construct(&l->builder, piece, count, components);
}

IrInst *join_pieces(Lowerer *l, const Type *type, IrInst *const *pieces)
{
    uint32_t count = piece_count(type);
    if (count == 1)
        return pieces[0];
    if (!type_is_long_vector(type))
        return ir_construct(&l->builder, lower_type(l, type), count, pieces);
    IrInst **components = NEW_ARRAY(l->context, IrInst *, type->columns);
    for (uint32_t i = 0; i < type->columns; i++) {
        components[i] =
            ir_extract(&l->builder, pieces[i / SHORT_VECTOR_LENGTH], i % SHORT_VECTOR_LENGTH);
    }
    return ir_construct(&l->builder, lower_type(l, type), type->columns, components);
}
