/* Builds typed expressions. A bad one is reported and becomes EXPR_ERROR, and an operand of the
 * error type gives another in silence. */
#pragma once

#include "check/checker.h"

Expr *expr_new(Checker *c, ExprKind kind, Loc loc, const Type *type);
Expr *expr_error(Checker *c, Loc loc);
Expr *expr_constant(Checker *c, Loc loc, const Type *type, Scalar value);
Expr *expr_string(Checker *c, Loc loc, const char *text, size_t length);
/* Tells a new node of one of its operands, so that its depth is known and limited. */
void expr_adopt(Checker *c, Expr *parent, const Expr *operand);

/* These three take a token's spelling. The last appends it without its quotes and escapes. */
Expr *check_number(Checker *c, Loc loc, const Name *spelling);
Expr *check_character(Checker *c, Loc loc, const Name *spelling);
void append_string_literal(Text *text, const Name *spelling);

Expr *check_variable(Checker *c, Loc loc, Variable *variable);
/* A field, an inherited field, a static member or a swizzle. */
Expr *check_member(Checker *c, Loc loc, Expr *base, const Name *name);
/* The part of a struct that is its base of this type, as for `Base::field`. */
Expr *check_base(Checker *c, Loc loc, Expr *derived, const Type *base);
Expr *check_index(Checker *c, Loc loc, Expr *base, Expr *index);
Expr *check_unary(Checker *c, Loc loc, Operator op, Expr *operand);
/* The operator is OPERATOR_ADD or OPERATOR_SUBTRACT. */
Expr *check_increment(Checker *c, Loc loc, Operator op, bool is_postfix, Expr *target);
Expr *check_binary(Checker *c, Loc loc, Operator op, Expr *left, Expr *right);
Expr *check_assign(Checker *c, Loc loc, Expr *target, Expr *value);
Expr *check_compound_assign(Checker *c, Loc loc, Operator op, Expr *target, Expr *value);
Expr *check_conditional(Checker *c, Loc loc, Expr *condition, Expr *if_true, Expr *if_false);
Expr *check_comma(Checker *c, Loc loc, Expr *left, Expr *right);
Expr *check_cast(Checker *c, Loc loc, const Type *type, Expr *operand);
/* `type(arguments)` */
Expr *check_construct(Checker *c, Loc loc, const Type *type, ExprList arguments);
Expr *check_sizeof(Checker *c, Loc loc, const Type *type);
Expr *check_braces(Checker *c, Loc loc, ExprList items);
/* Takes an expression or braces. An unsized array in `*type` gets its length. */
Expr *check_initializer(Checker *c, const Type **type, Expr *initializer);

/* What stands before a call's parentheses. */
typedef struct {
    Loc loc;
    const Name *name; /* an intrinsic in a namespace has its full name: `vk::RawBufferLoad` */
    Expr *object;     /* of `object.name(...)`, or null; `object(...)` calls `operator()` */
    /* What lookup found. With an object and no candidates, its type's methods are looked up.
     * A method with no object is called on `this`. */
    FunctionList candidates;
    TemplateArguments template_arguments;
} Callee;

/* Chooses among the candidates and the intrinsics of that name. With no object there must be one
 * or the other. */
Expr *check_call(Checker *c, const Callee *callee, ExprList arguments);

/* An implicit conversion. */
Expr *check_convert(Checker *c, Expr *expr, const Type *type);
/* To a bool scalar. */
Expr *check_condition(Checker *c, Expr *expr);
/* Gives a literal its default type, where nothing else decides: a statement, a selector. */
Expr *check_settle(Checker *c, Expr *expr);
/* Reports what cannot be assigned to, and records that the variable below it is written. */
bool check_writable(Checker *c, Expr *target);
/* The place to pass for an `out` or `inout` parameter of this type. */
Expr *check_output(Checker *c, Expr *argument, const Type *type, bool is_inout);

/* How bad an implicit conversion is. Zero is exact, and costs add up over a call's arguments. */
typedef uint64_t ConversionCost;
#define NO_CONVERSION UINT64_MAX
ConversionCost conversion_cost(Checker *c, const Type *from, const Type *to);
/* The usual arithmetic conversions: of two scalars, and of two numeric types with their shapes.
 * The second gives null if the shapes do not agree. */
ScalarKind common_scalar(ScalarKind left, ScalarKind right);
const Type *common_type(Checker *c, const Type *left, const Type *right);

/* The expression's leaves if it is a constant, and otherwise null. It reports nothing. */
const Scalar *evaluate(Checker *c, const Expr *expr);
/* Reports what is not a constant integer; `what` is like "an array's length". */
bool check_constant_integer(Checker *c, Expr *expr, const char *what, int64_t *value);
