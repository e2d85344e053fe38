/* What the files behind expression.h share with one another. */
#pragma once

#include "check/intrinsic.h"

static inline bool expr_failed(const Expr *expr)
{
    return expr->type->kind == TYPE_ERROR;
}

static inline const char *spelling_of(const Checker *c, const Type *type)
{
    return type_spelling(c->context, type);
}

/* expression.c */

/* Reports an error and gives the expression that stands for it. */
Expr *expr_reject(Checker *c, Loc loc, const char *format, ...) PRINTF_LIKE(3, 4);
Expr *expr_unary(Checker *c, ExprKind kind, Loc loc, const Type *type, Expr *operand);
Expr *expr_binary(Checker *c, ExprKind kind, Loc loc, const Type *type, Expr *left, Expr *right);
/* The contents of a ConstantBuffer<T>, which stands for its T; anything else as it is. */
Expr *expr_contents(Checker *c, Expr *expr);
/* Whether any has the error type. */
bool any_failed(ExprList list);

/* literal.c */

/* Gives an expression of a literal type another scalar type, in the same shape. */
Expr *literal_as(Checker *c, Expr *expr, ScalarKind scalar);

/* access.c */

Expr *select_field(Checker *c, Loc loc, Expr *base, uint32_t index);

/* rank.c */

/* Whether one numeric type can be spread, truncated or rearranged into another. */
bool shape_converts(const Type *from, const Type *to);
/* Whether the leaves of `to` can be taken from the leading leaves of `from`. */
bool leaves_convert(Checker *c, const Type *from, const Type *to, bool must_be_equal);
/* The struct's `operator T()`, or null. */
Function *find_conversion_operator(Checker *c, const Type *from, const Type *to);
/* As conversion_cost, for an `out` or `inout` parameter. */
ConversionCost output_cost(Checker *c, const Type *argument, const Type *parameter, bool is_inout);
ConversionCost cost_sum(ConversionCost a, ConversionCost b);

/* convert.c */

/* Makes a conversion that is known to be valid, with no warning. */
Expr *convert_to(Checker *c, Expr *expr, const Type *type);

/* operator.c */

/* The scalar that the operator works in, or false after an error. It may replace the operator. */
bool working_scalar(Checker *c, Loc loc, Operator *op, const Type *left, const Type *right,
                    ScalarKind *scalar);

/* call.c */

/* Calls `operator` + `spelling` if an operand is a struct that has it; otherwise null. */
Expr *call_operator(Checker *c, Loc loc, const char *spelling, Expr *left, Expr *right);

/* assign.c */

/* Records that the variable below a place may change. */
void mark_written(Expr *place);
/* Whether naming it a second time gives the same place and does nothing else. */
bool is_repeatable(const Expr *place);

/* evaluate.c */

/* A constant in place of a new node whose operands are constants; otherwise the node. */
Expr *fold(Checker *c, Expr *expr);
