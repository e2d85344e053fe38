/* A numeric value as the scalars or vectors that SPIR-V's instructions take. A long vector is an
 * array of scalars; folding sees through the array, so a run of operations stays on vectors. */
#include "lower/lowerer.h"

/* No version of Vulkan promises long vectors, so one is whole only if the extension is named. */
static uint32_t piece_length(const Lowerer *l)
{
    return options_name_extension(l->context->options, "SPV_EXT_long_vector") ? LONG_VECTOR_LENGTH
                                                                              : SHORT_VECTOR_LENGTH;
}

bool has_pieces(const Type *type)
{
    return type_is_long_vector(type) || (type->rows > 1 && type->columns > 1);
}

uint32_t piece_count(const Lowerer *l, const Type *type)
{
    if (type_is_long_vector(type))
        return (type->columns - 1U) / piece_length(l) + 1;
    return has_pieces(type) ? type->rows : 1;
}

const IrType *piece_type(Lowerer *l, const Type *type, uint32_t index)
{
    uint32_t count = type_is_long_vector(type)
                         ? MIN(type->columns - index * piece_length(l), piece_length(l))
                         : type_component_count(type) / piece_count(l, type);
    return ir_vector_type(l->module, type_format(type), count);
}

IrInst **new_pieces(Lowerer *l, const Type *type)
{
    return NEW_ARRAY(l->context, IrInst *, piece_count(l, type));
}

IrInst *piece_of(Lowerer *l, IrInst *value, const Type *type, uint32_t index)
{
    if (!type_is_long_vector(type))
        return has_pieces(type) ? ir_extract(&l->builder, value, index) : value;
    uint32_t first = index * piece_length(l);
    uint32_t count = ir_component_count(piece_type(l, type, index));
    IrInst **components = NEW_ARRAY(l->context, IrInst *, count);
    for (uint32_t i = 0; i < count; i++)
        components[i] = ir_extract(&l->builder, value, first + i);
    const IrType *piece = ir_vector_type(l->module, value->type->element->format, count);
    return ir_construct(&l->builder, piece, count, components);
}

IrInst *join_pieces(Lowerer *l, const Type *type, IrInst *const *pieces)
{
    if (!has_pieces(type))
        return pieces[0];
    if (!type_is_long_vector(type))
        return ir_construct(&l->builder, lower_type(l, type), type->rows, pieces);
    uint32_t length = piece_length(l);
    IrInst **components = NEW_ARRAY(l->context, IrInst *, type->columns);
    for (uint32_t i = 0; i < type->columns; i++)
        components[i] = ir_extract(&l->builder, pieces[i / length], i % length);
    return ir_construct(&l->builder, lower_type(l, type), type->columns, components);
}
