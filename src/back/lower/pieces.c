/* SPIR-V's arithmetic takes only scalars and short vectors, so larger numeric values are handled in
 * pieces. The pieces of a matrix are its rows. A long vector is an array of four-component pieces:
 * a vector<float, 10> is a float4[3], whose last piece is padded with zeros that nothing reads. */
#include "back/lower/lowerer.h"

/* No version of Vulkan promises long vectors, so one is a single piece only if the command line
 * names the extension. */
static uint32_t piece_length(const Lowerer *l, const Type *type)
{
    return options_name_extension(l->context->options, "SPV_EXT_long_vector") ? type->columns
                                                                              : SHORT_VECTOR_LENGTH;
}

bool has_pieces(const Type *type)
{
    return type_is_long_vector(type) || (type->rows > 1 && type->columns > 1);
}

uint32_t piece_count(const Lowerer *l, const Type *type)
{
    if (type_is_long_vector(type))
        return (type->columns - 1U) / piece_length(l, type) + 1;
    return has_pieces(type) ? type->rows : 1;
}

const IrType *piece_type(Lowerer *l, const Type *type, uint32_t index)
{
    uint32_t count = type_is_long_vector(type)
                         ? MIN(type->columns - index * piece_length(l, type), piece_length(l, type))
                         : type_component_count(type) / piece_count(l, type);
    return ir_vector_type(l->module, type_format(type), count);
}

IrInst **new_pieces(Lowerer *l, const Type *type)
{
    return NEW_ARRAY(l->context, IrInst *, piece_count(l, type));
}

const IrType *long_vector_type(Lowerer *l, const Type *type)
{
    return ir_array_type(l->module, piece_type(l, type, 0), piece_count(l, type), 0);
}

IrInst *piece_of(Lowerer *l, IrInst *value, const Type *type, uint32_t index)
{
    if (!has_pieces(type))
        return value;
    IrInst *piece = ir_extract(&l->builder, value, index);
    uint32_t count = ir_component_count(piece_type(l, type, index));
    return count < ir_component_count(piece->type) ? ir_slice(&l->builder, piece, 0, count) : piece;
}

static IrInst *zero_padded(Lowerer *l, IrInst *piece, const IrType *type)
{
    uint32_t missing = type->count - ir_component_count(piece->type);
    if (!missing)
        return piece;
    IrInst *zeros = ir_zero(l->module, ir_vector_type(l->module, type->format, missing));
    return ir_construct(&l->builder, type, IR_ARGS(piece, zeros));
}

IrInst *join_pieces(Lowerer *l, const Type *type, IrInst **pieces)
{
    if (!has_pieces(type))
        return pieces[0];
    const IrType *whole = lower_type(l, type);
    uint32_t count = piece_count(l, type);
    pieces[count - 1] = zero_padded(l, pieces[count - 1], whole->element);
    return ir_construct(&l->builder, whole, count, pieces);
}

IrInst *join_parts(Lowerer *l, const Type *type, uint32_t count, IrInst *const *parts)
{
    if (!type_is_long_vector(type))
        return ir_construct(&l->builder, lower_type(l, type), count, parts);
    IrInst **pieces = new_pieces(l, type);
    for (uint32_t i = 0; i < piece_count(l, type); i++) {
        const IrType *piece = piece_type(l, type, i);
        pieces[i] = ir_construct(&l->builder, piece, ir_component_count(piece), parts);
        parts += ir_component_count(piece);
    }
    return join_pieces(l, type, pieces);
}

IrInst *long_vector_component(Lowerer *l, IrInst *value, uint32_t index)
{
    uint32_t length = value->type->element->count;
    return ir_extract(&l->builder, ir_extract(&l->builder, value, index / length), index % length);
}

IrInst *long_vector_access(Lowerer *l, IrInst *pointer, IrInst *index)
{
    IrBuilder *b = &l->builder;
    const IrType *pieces = pointer->type->element;
    if (pieces->count == 1)
        return ir_access(b, ir_access(b, pointer, ir_uint(l->module, 0)), index);
    IrInst *position = ir_convert(b, index, FORMAT_U32);
    IrInst *length = ir_uint(l->module, pieces->element->count);
    IrInst *piece = ir_access(b, pointer, ir_binary(b, OPERATOR_DIVIDE, position, length));
    return ir_access(b, piece, ir_binary(b, OPERATOR_REMAINDER, position, length));
}
