/* Untyped literals. Before HLSL 202x a number with no suffix is a `literal int` or a `literal
 * float`, and so is any expression made of such numbers alone, such as `(c ? 1 : 3) / 2`.
 * Constants of these types are computed in 64 bits. When such an expression meets a concrete
 * type, this file rebuilds its tree with that type pushed down to the operands, so that later
 * stages see no literal type. */

#include "front/ast/intrinsic.h"
#include "front/check/expression/expression.h"

static Expr **one_of(uint32_t index, Expr **first, Expr **second)
{
    return index == 0 ? first : index == 1 ? second : NULL;
}

/* The operands that may share a node's literal type; null past the last. */
static Expr **operand_at(Expr *expr, uint32_t index)
{
    ExprList *list = expr->kind == EXPR_INTRINSIC ? &expr->intrinsic.arguments : &expr->list;
    switch (expr->kind) {
    case EXPR_CONDITIONAL:
    case EXPR_SELECT: return one_of(index, &expr->choice.if_true, &expr->choice.if_false);
    case EXPR_BINARY: return one_of(index, &expr->binary.left, &expr->binary.right);
    case EXPR_COMMA: return one_of(index, &expr->binary.right, NULL);
    case EXPR_INDEX: return one_of(index, &expr->binary.left, NULL);
    case EXPR_SWIZZLE: return one_of(index, &expr->swizzle.base, NULL);
    case EXPR_UNARY:
    case EXPR_CONVERT: return one_of(index, &expr->unary.operand, NULL);
    case EXPR_INTRINSIC:
    case EXPR_CASCADE: return index < list->count ? &list->items[index] : NULL;
    default: assert(expr->kind == EXPR_CONSTANT); return NULL;
    }
}

static void widen_range(LiteralRange *range, Expr *expr)
{
    if (expr->type->scalar != SCALAR_LITERAL_INT)
        return;
    for (uint32_t i = 0; expr->kind == EXPR_CONSTANT && i < expr->type->leaf_count; i++) {
        range->least = MIN(range->least, scalar_integer(expr->values[i]));
        range->most = MAX(range->most, scalar_integer(expr->values[i]));
    }
    for (uint32_t i = 0; operand_at(expr, i); i++)
        widen_range(range, *operand_at(expr, i));
}

LiteralRange literal_range(LiteralRange so_far, Expr *expr)
{
    widen_range(&so_far, expr);
    return so_far;
}

ScalarKind literal_range_scalar(LiteralRange range)
{
    if (range.least >= INT32_MIN && range.most <= INT32_MAX)
        return SCALAR_INT;
    return range.least >= 0 && range.most <= UINT32_MAX ? SCALAR_UINT : SCALAR_INT64;
}

/* The type of a literal that nothing else decides. */
static ScalarKind default_scalar(Expr *expr)
{
    if (expr->type->scalar == SCALAR_LITERAL_FLOAT)
        return SCALAR_FLOAT;
    return literal_range_scalar(literal_range((LiteralRange){0}, expr));
}

/* Whether the low bits of the result depend on the high bits of the operands, so that these
 * cannot be truncated first. */
static bool depends_on_high_bits(const Expr *expr)
{
    return expr->kind == EXPR_BINARY &&
           (expr->binary.op == OPERATOR_DIVIDE || expr->binary.op == OPERATOR_REMAINDER ||
            expr->binary.op == OPERATOR_SHIFT_RIGHT);
}

/* Arithmetic is done in the wanted type only if that keeps its meaning: `(c ? -4 : 4) / 2` divides
 * signed integers, even where a float or a uint is wanted. */
static ScalarKind arithmetic_scalar(Expr *expr, ScalarKind wanted)
{
    ScalarFormat format = scalar_kind_format(wanted);
    bool wants_real = format_class(format) == CLASS_FLOAT;
    if (expr->type->scalar == SCALAR_LITERAL_FLOAT)
        return wants_real ? wanted : SCALAR_FLOAT;
    if (wants_real || format_width(format) < 32)
        return default_scalar(expr);
    if (!depends_on_high_bits(expr))
        return wanted;
    return format_width(format) == 64 ? SCALAR_INT64 : default_scalar(expr);
}

/* The scalar type that a node computes in, before its result is converted to the wanted one. */
static ScalarKind computing_scalar(Expr *expr, ScalarKind wanted)
{
    if (expr->kind == EXPR_BINARY || expr->kind == EXPR_UNARY)
        return arithmetic_scalar(expr, wanted);
    if (expr->kind != EXPR_INTRINSIC)
        return wanted;
    bool has_doubles = intrinsic_class(expr->intrinsic.row) != T_FLOAT;
    return wanted == SCALAR_DOUBLE && has_doubles ? SCALAR_DOUBLE : SCALAR_FLOAT;
}

static ExprList copy_of(Checker *c, ExprList list)
{
    return (ExprList){arena_copy(c->context, list.items, list.count * sizeof(Expr *)), list.count,
                      list.count};
}

/* Rounds toward zero. If rounding to nearest went away from zero, one less in the bits is the
 * next number toward zero. */
static Scalar toward_zero(Scalar real, ScalarFormat format)
{
    Scalar nearest = scalar_convert(real, format);
    double exact = scalar_real(real);
    nearest.bits -= exact > 0 ? scalar_real(nearest) > exact : scalar_real(nearest) < exact;
    return nearest;
}

/* DXC rounds a literal toward zero where it gets its type from an expression around it, as both
 * literals do in `c ? 0.3 : 0.1`, and to nearest where it is converted directly. */
static Expr *operand_constant(Checker *c, Expr *constant, const Type *type)
{
    if (constant->type->scalar != SCALAR_LITERAL_FLOAT || type_scalar_class(type) != CLASS_FLOAT ||
        constant->form == FORM_BINARY)
        return convert_to(c, constant, type);
    Scalar *values = allocate_immutable(c->context, type->leaf_count * sizeof *values);
    for (uint32_t i = 0; i < type->leaf_count; i++)
        values[i] = toward_zero(constant->values[i], type_format(type));
    Expr *rounded = expr_new(c, EXPR_CONSTANT, constant->loc, type);
    rounded->values = values;
    return rounded;
}

static Expr *with_type(Checker *c, Expr *expr, ScalarKind scalar);

/* A copy of an operation that works in this scalar. */
static Expr *computed_in(Checker *c, Expr *expr, ScalarKind scalar)
{
    Expr *copy = expr_copy(c, expr);
    copy->type = type_with_scalar(c->context, expr->type, scalar);
    if (copy->kind == EXPR_INTRINSIC) {
        copy->intrinsic.arguments = copy_of(c, expr->intrinsic.arguments);
        copy->intrinsic.operand_type = copy->type;
    } else if (copy->kind == EXPR_CASCADE) {
        copy->list = copy_of(c, expr->list);
    }
    Expr **operand;
    for (uint32_t i = 0; (operand = operand_at(copy, i)) != NULL; i++) {
        if (type_is_literal((*operand)->type))
            *operand = with_type(c, *operand, scalar);
        expr_adopt(c, copy, *operand);
    }
    return copy;
}

static Expr *with_type(Checker *c, Expr *expr, ScalarKind scalar)
{
    const Type *type = type_with_scalar(c->context, expr->type, scalar);
    if (expr->kind == EXPR_CONSTANT)
        return operand_constant(c, expr, type);
    if (expr->kind == EXPR_CONVERT)
        return convert_to(c, expr->unary.operand, type);

    ScalarKind computing = computing_scalar(expr, scalar);
    /* SPIR-V has no elementary functions, such as `acos`, of a double, so only a constant can be
     * that precise. */
    if (scalar == SCALAR_DOUBLE && computing == SCALAR_FLOAT) {
        Expr *precise = fold(c, computed_in(c, expr, scalar));
        if (precise->kind == EXPR_CONSTANT)
            return precise;
    }
    Expr *copy = computed_in(c, expr, computing);
    return copy->type == type ? copy : expr_unary(c, EXPR_CONVERT, expr->loc, type, copy);
}

Expr *literal_as(Checker *c, Expr *expr, ScalarKind scalar)
{
    if (expr->type->scalar == SCALAR_LITERAL_FLOAT && expr->kind != EXPR_CONSTANT)
        expr = fold(c, expr);
    if (expr->kind != EXPR_CONSTANT)
        return with_type(c, expr, scalar);
    return convert_to(c, expr, type_with_scalar(c->context, expr->type, scalar));
}

Expr *check_default_type(Checker *c, Expr *expr)
{
    if (expr->kind == EXPR_BRACES)
        return expr_reject(c, expr->loc, "a list in braces can only initialize a variable");
    return type_is_literal(expr->type) ? literal_as(c, expr, default_scalar(expr)) : expr;
}
