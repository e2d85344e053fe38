/* Expressions: what the files of this folder offer one another and the rest of the checker. What
 * the parser calls is in check.h. */
#pragma once

#include "front/check/checker.h"

/* expression.c */

static ALWAYS_INLINE Expr *expr_new(Checker *c, ExprKind kind, Loc loc, const Type *type)
{
    Expr *expr = memset(allocate_immutable(c->context, expr_size(kind)), 0, expr_size(kind));
    expr->kind = kind;
    expr->loc = loc;
    expr->type = type;
    return expr;
}

/* A shallow copy, which shares the operands. */
Expr *expr_copy(Checker *c, const Expr *expr);
/* Reports an error and gives the expression that stands for it. */
Expr *expr_reject(Checker *c, Loc loc, const char *format, ...) PRINTF_LIKE(3, 4);
/* Makes a new node's depth exceed that of one of its operands, and enforces the limit on depth. */
void expr_adopt(Checker *c, Expr *parent, const Expr *operand);
Expr *expr_unary(Checker *c, ExprKind kind, Loc loc, const Type *type, Expr *operand);
Expr *expr_binary(Checker *c, ExprKind kind, Loc loc, const Type *type, Expr *left, Expr *right);
/* The contents of a ConstantBuffer<T>, which stands for its T; anything else as it is. */
Expr *expr_contents(Checker *c, Expr *expr);
/* Whether any has the error type. */
bool any_failed(ExprList list);

/* chain.c */

/* Whether an operand is so deep that the next operator should not be built on top of it. */
bool chain_is_long(const Expr *operand);
/* If the operand is long, this replaces it by EXPR_PREVIOUS and returns a sequence that ends
 * with it. Otherwise it returns null. */
Expr *chain_cut(Checker *c, Expr **operand);
/* Appends the node that was built on the operand to what chain_cut returned. If that was null,
 * the result is the node itself. */
Expr *chain_resume(Checker *c, Expr *sequence, Expr *next);
/* Adds a lazy `?:`, whose operands have been converted, to the EXPR_CASCADE that its long last
 * operand becomes. */
Expr *chain_choice(Checker *c, Loc loc, Expr *condition, Expr *if_true, Expr *if_false);

/* untyped.c */

/* The least and the greatest of zero and the integer literals in some expressions. */
typedef struct {
    int64_t least, most;
} LiteralRange;

/* Widens a range by an expression, if that is a `literal int`. */
LiteralRange literal_range(LiteralRange so_far, Expr *expr);
/* The first of int, uint and int64_t that holds the range. */
ScalarKind literal_range_scalar(LiteralRange range);
/* Gives an expression of a literal type another scalar type, in the same shape. */
Expr *literal_as(Checker *c, Expr *expr, ScalarKind scalar);

/* access.c */

Expr *select_field(Checker *c, Loc loc, Expr *base, uint32_t index);
/* A field, an inherited field, a static member or a swizzle. */
Expr *check_member(Checker *c, Loc loc, Expr *base, const Name *name);
/* The part of a struct that is its base of this type, as for `Base::field`. */
Expr *check_base(Checker *c, Loc loc, Expr *derived, const Type *base);

/* rank.c */

/* How bad an implicit conversion is. Zero is exact, and costs add up over a call's arguments. */
typedef uint64_t ConversionCost;
#define NO_CONVERSION UINT64_MAX
ConversionCost conversion_cost(Checker *c, const Type *from, const Type *to);
/* Whether one numeric type converts implicitly to another, whatever the cost. */
bool numbers_convert(const Type *from, const Type *to);
/* As conversion_cost, for an `out` or `inout` parameter. */
ConversionCost output_cost(Checker *c, const Type *argument, const Type *parameter, bool is_inout);
/* The part of a cost that DXC compares. The rest only breaks what DXC takes for a tie. */
ConversionCost cost_rank(ConversionCost cost);
ConversionCost cost_sum(ConversionCost a, ConversionCost b);
/* Adjusts the type of a swizzle, a `?:` or an intrinsic's result. Without -enable-16bit-types,
 * DXC turns such a vector or matrix of `half` into one of `float`, which matters to overload
 * resolution. */
const Type *derived_type(Checker *c, const Type *type);
/* The usual arithmetic conversion of two scalars. */
ScalarKind common_scalar(ScalarKind left, ScalarKind right);
/* The usual arithmetic conversion of two numeric types, or null if their shapes do not agree. */
const Type *common_type(Checker *c, const Type *left, const Type *right);
/* Whether one numeric type can be splatted, truncated or reshaped into another. */
bool shape_converts(const Type *from, const Type *to);
/* Whether the leaves of `to` can be taken from the leading leaves of `from`. With
 * `must_be_equal`, the two must have the same number of leaves, of the same types. */
bool leaves_convert(Checker *c, const Type *from, const Type *to, bool must_be_equal);
/* As common_scalar, by C's rule: the wider of two integers or of two reals keeps its type. */
ScalarKind common_scalar_in_c(ScalarKind left, ScalarKind right);

typedef struct {
    Function *method;    /* null if there is none */
    Function *tied;      /* another that is as good, or null */
    ConversionCost cost; /* from the method's result onwards */
} OperatorConversion;

/* The `operator T()`, of a struct or its bases, whose result converts best. */
OperatorConversion find_conversion_operator(const Checker *c, const Type *from, const Type *to,
                                            bool is_cast);

/* convert.c */

/* Undoes a conversion of bools to ints, such as `a & b` of two bools ends with. Any other
 * expression is returned as it is. */
Expr *as_bools(Expr *expr);
/* An implicit conversion. */
Expr *check_convert(Checker *c, Expr *expr, const Type *type);
/* Makes a conversion that is known to be valid, with no warning. */
Expr *convert_to(Checker *c, Expr *expr, const Type *type);

/* operator.c */

/* Finds the scalar type that a binary operator computes in, or returns false after an error. On
 * bools it replaces `&`, `|` and `^` by `&&`, `||` and `!=`. */
bool working_scalar(Checker *c, Loc loc, Operator *op, const Type *left, const Type *right,
                    ScalarKind *scalar);
/* Reports two operands that have no common type. */
Expr *reject_operands(Checker *c, Loc loc, const char *op, const Type *left, const Type *right);
/* Reports a vector or a matrix where `&&`, `||` or `?:` needs a scalar, and recommends the call
 * that works on each component. */
Expr *reject_vector_condition(Checker *c, Loc loc, const char *op, const Type *type,
                              const char *replacement);

/* remainder.c */

/* What `%` means between these operands, which have been converted. */
Operator remainder_operator(Checker *c, Loc loc, const Expr *left, const Expr *right);

/* overload.c */

typedef struct {
    Function *best; /* null if no candidate takes the arguments */
    ConversionCost cost;
    const Function *tied;        /* as good as the best, which makes the call ambiguous */
    const Function *tied_in_dxc; /* as good as the best to DXC, but worse by our tie-breakers */
} OverloadChoice;

/* Chooses among the callee's candidates, and reports nothing about them. */
OverloadChoice choose_overload(Checker *c, const Callee *callee, ExprList arguments);
/* Reports a choice that found no function or several, and returns whether it found just one. */
bool check_overload_choice(Checker *c, const Callee *callee, ExprList arguments,
                           const OverloadChoice *choice);

/* call.c */

/* Resolves a call among the callee's candidates and the intrinsics of its name, and builds it. A
 * callee with no object must have one or the other. */
Expr *check_call(Checker *c, const Callee *callee, ExprList arguments);
/* Whether check_call would find a function or an intrinsic that takes the arguments. */
bool check_can_call(Checker *c, const Callee *callee, ExprList arguments);
/* Calls `operator` + `spelling` if an operand is a struct that has it; otherwise null. */
Expr *call_operator(Checker *c, Loc loc, const char *spelling, Expr *left, Expr *right);

/* assign.c */

/* Whether it is a groupshared variable, or a part of one. */
bool expr_is_groupshared(const Expr *expr);
/* Reports what cannot be assigned to, and otherwise records that its root variable is written. */
bool check_writable(Checker *c, Expr *target);
/* The place to pass for an `out` or `inout` parameter of this type. */
Expr *check_output(Checker *c, Expr *argument, const Type *type, bool is_inout);
/* The variable that a place is part of, such as `a` in `a.b[i]`, or null. */
Variable *root_variable(Expr *place);
/* Records that the root variable of a place may change. */
void mark_written(Expr *place);
/* Prepares the object of a method, or an `out` or `inout` argument of one, which need not be
 * writable. As in DXC, a `const` variable is changed like any other, and changes to a uniform or
 * a temporary are lost. */
Expr *as_method_reference(Checker *c, Expr *value);
/* Whether evaluating it a second time gives the same place and has no side effect. */
bool is_repeatable(const Expr *place);

/* evaluate.c */

/* Converts a value to the scalar of a numeric type. A `min16float` is stored in 32 bits, but a
 * constant may be rounded to 16. */
Scalar convert_constant(const Checker *c, Scalar value, const Type *type);
/* The expression's leaves if it is a constant, and otherwise null. It reports nothing. */
const Scalar *evaluate(Checker *c, const Expr *expr);
/* Turns an expression into EXPR_CONSTANT, in place, if it is a constant, and returns it. One
 * that reads a `const` object which a method may yet change is left as it is. */
Expr *fold(Checker *c, Expr *expr);
/* As fold, where the language needs a constant: a `const` object has the value that it began with.
 */
Expr *fold_required(Checker *c, Expr *expr);
/* As fold, for a new node, but only if its direct operands are constants. So each node is
 * evaluated once, and not again for every node above it. */
Expr *fold_node(Checker *c, Expr *expr);
/* Reports what is not a constant integer; `what` is like "an array's length". */
bool check_constant_integer(Checker *c, Expr *expr, const char *what, int64_t *value);

/* constexpr.c */

/* As `evaluate`, for an EXPR_CALL. */
const Scalar *evaluate_call(Checker *c, const Expr *call);
/* Reports a `constexpr` variable that has no constant value. */
void check_constexpr_variable(Checker *c, const Variable *variable);

/* evaluate_intrinsic.c */

/* As `evaluate`, for an EXPR_INTRINSIC. */
const Scalar *evaluate_intrinsic(Checker *c, const Expr *expr);
