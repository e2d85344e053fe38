/* Unary and binary operators. The builder picks the opcode and folds constants; this file applies
 * it to each piece of a matrix or a long vector, and marks the results of min16 types as
 * relaxed. */
#include "back/lower/lowerer.h"

static bool is_relaxed(const Type *type)
{
    return type_is_numeric(type) && scalar_kind_is_relaxed(type->scalar);
}

static IrInst *relax(IrInst *value, const Type *type)
{
    if (is_relaxed(type) && value->type->format != FORMAT_BOOL)
        mark_value(value, IR_RELAXED);
    return value;
}

/* An operator may fold to one of its operands, as `x * 1` does, and that older value must keep its
 * own precision. */
IrInst *relax_if_new(const Lowerer *l, IrInst *value, const Type *type, uint32_t first_id)
{
    return value && value->id >= first_id && value->id + 1 == l->module->inst_count
               ? relax(value, type)
               : value;
}

static IrInst *binary_piece(Lowerer *l, Operator op, const Type *type, IrInst *left, IrInst *right)
{
    uint32_t first_id = l->module->inst_count;
    return relax_if_new(l, ir_binary(&l->builder, op, left, right), type, first_id);
}

IrInst *lower_binary(Lowerer *l, Operator op, const Type *type, IrInst *left, IrInst *right)
{
    if (type->kind == TYPE_ARRAY)
        return arrays_equal(l, type, left, right);
    if (!has_pieces(type))
        return binary_piece(l, op, type, left, right);
    IrInst **pieces = new_pieces(l, type);
    for (uint32_t i = 0; i < piece_count(l, type); i++) {
        IrInst *a = piece_of(l, left, type, i);
        pieces[i] = binary_piece(l, op, type, a, piece_of(l, right, type, i));
    }
    if (operator_is_comparison(op))
        type = type_with_scalar(l->context, type, SCALAR_BOOL);
    return join_pieces(l, type, pieces);
}

IrInst *lower_unary(Lowerer *l, const Expr *expr)
{
    IrInst *operand = lower_value(l, expr->unary.operand);
    l->builder.loc = expr->loc;
    IrInst **pieces = new_pieces(l, expr->type);
    for (uint32_t i = 0; i < piece_count(l, expr->type); i++) {
        IrInst *piece = piece_of(l, operand, expr->type, i);
        uint32_t first_id = l->module->inst_count;
        piece = ir_unary(&l->builder, expr->unary.op, piece);
        pieces[i] = relax_if_new(l, piece, expr->type, first_id);
    }
    return join_pieces(l, expr->type, pieces);
}

bool is_scaling(Operator op, const Expr *operand)
{
    return op == OPERATOR_MULTIPLY && operand->form == FORM_SPREAD &&
           type_scalar_class(operand->type) == CLASS_FLOAT;
}

/* A product with a scalar is OpVectorTimesScalar, as in DXC. That affects rounding, since the
 * `algebra` pass does not merge the constants of such products. */
IrInst *lower_scaling(Lowerer *l, const Type *type, IrInst *value, IrInst *spread)
{
    IrInst *scalar = ir_extract(&l->builder, piece_of(l, spread, type, 0), 0);
    IrInst **pieces = new_pieces(l, type);
    for (uint32_t i = 0; i < piece_count(l, type); i++) {
        IrInst *piece = piece_of(l, value, type, i);
        uint32_t first_id = l->module->inst_count;
        pieces[i] = relax_if_new(l, ir_scale(&l->builder, piece, scalar), type, first_id);
    }
    return join_pieces(l, type, pieces);
}

IrInst *lower_operands(Lowerer *l, const Expr *expr)
{
    IrInst *left = lower_value(l, expr->binary.left);
    IrInst *right = lower_value(l, expr->binary.right);
    l->builder.loc = expr->loc;
    if (is_scaling(expr->binary.op, expr->binary.right))
        return lower_scaling(l, expr->type, left, right);
    if (is_scaling(expr->binary.op, expr->binary.left))
        return lower_scaling(l, expr->type, right, left);
    return lower_binary(l, expr->binary.op, expr->binary.left->type, left, right);
}
