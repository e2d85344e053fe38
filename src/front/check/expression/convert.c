/* Builds conversions, implicit ones and casts. rank.c says which implicit ones are allowed. */
#include "front/check/declaration/declaration.h"
#include "front/check/expression/expression.h"
#include "front/check/intrinsic/intrinsic.h"
#include "front/check/lint/lint.h"

Expr *as_bools(Expr *expr)
{
    const Type *to = expr->type;
    if (expr->kind != EXPR_CONVERT || to->scalar != SCALAR_INT)
        return expr;
    const Type *from = expr->unary.operand->type;
    bool has_same_shape =
        from->kind == to->kind && from->rows == to->rows && from->columns == to->columns;
    return has_same_shape && from->scalar == SCALAR_BOOL ? expr->unary.operand : expr;
}

/* An expression of untyped literals is given the wanted scalar type throughout (see untyped.c),
 * and is not converted afterwards. */
static NEVER_INLINE Expr *convert_to_other(Checker *c, Expr *expr, const Type *type)
{
    if (type_is_numeric(type) && type->scalar == SCALAR_BOOL)
        expr = as_bools(expr);
    if (expr->type == type)
        return expr;
    if (type_is_literal(expr->type) && !type_is_literal(type)) {
        bool folds = expr->kind == EXPR_CONSTANT && type_is_numeric(type);
        const Type *leaf = type_innermost(type);
        if (!folds && type_is_numeric(leaf))
            expr = literal_as(c, expr, leaf->scalar);
        else if (!folds)
            expr = check_default_type(c, expr);
        if (expr->type == type)
            return expr;
    }
    return fold_node(c, expr_unary(c, EXPR_CONVERT, expr->loc, type, expr));
}

Expr *convert_to(Checker *c, Expr *expr, const Type *type)
{
    if (expr->type == type)
        return expr;
    Expr *converted = convert_to_other(c, expr, type);
    if (expr->type->leaf_count == 1 && type->leaf_count > 1)
        converted->form = FORM_SPREAD;
    return converted;
}

static Expr *convert_by_operator(Checker *c, Expr *expr, const Type *type,
                                 OperatorConversion conversion)
{
    if (conversion.tied) {
        diag_error(c->context, expr->loc, "the conversion of '%s' to '%s' is ambiguous",
                   spelling_of(c, expr->type), spelling_of(c, type));
        diag_note(c->context, conversion.method->loc, "it could use this");
        diag_note(c->context, conversion.tied->loc, "or this");
        return expr_error(c, expr->loc);
    }
    Callee callee = {.loc = expr->loc, .name = conversion.method->name, .object = expr};
    return check_cast(c, expr->loc, type, check_call(c, &callee, (ExprList){0}));
}

/* The conversions that do more than copy leaves: from a heap's element, to a base, and by an
 * `operator T()`. Null if this is none of them. */
static Expr *convert_specially(Checker *c, Expr *expr, const Type *type, bool is_cast)
{
    if (heap_element_fits(expr->type, type))
        return check_heap_element(c, expr, type);
    if (type_base_distance(expr->type, type))
        return check_base(c, expr->loc, expr, type);
    OperatorConversion conversion = find_conversion_operator(c, expr->type, type, is_cast);
    return conversion.method ? convert_by_operator(c, expr, type, conversion) : NULL;
}

static bool can_cast(Checker *c, const Type *from, const Type *to)
{
    if (type_is_numeric(from) && type_is_numeric(to))
        return shape_converts(from, to);
    if (!type_is_aggregate(from) && !type_is_aggregate(to))
        return false;
    if (from->kind == TYPE_VOID || type_is_unsized(to))
        return false;
    if (type_is_numeric(from) && from->leaf_count == 1)
        return type_is_plain(to);
    return leaves_convert(c, from, to, false);
}

/* `(S)0` makes the pointers in S null, and clears its arrays of specialized length. No other
 * number can fill either. */
static bool is_clearing(Checker *c, const Expr *operand, const Type *type)
{
    const Scalar *value = operand->type->kind == TYPE_SCALAR ? evaluate(c, operand) : NULL;
    return value && value->bits == 0 && type_is_aggregate(type) && type->leaf_count &&
           !(type->holds & ~HOLDS_DATA);
}

static Expr *reject_conversion(Checker *c, const Expr *expr, const Type *type)
{
    diag_error(c->context, expr->loc, "cannot convert '%s' to '%s'", spelling_of(c, expr->type),
               spelling_of(c, type));
    if ((type->kind != TYPE_VOID && can_cast(c, expr->type, type)) || is_clearing(c, expr, type) ||
        pointer_casts_to(expr->type, type))
        diag_help(c->context, "convert it with a cast: '(%s)'", spelling_of(c, type));
    return expr_error(c, expr->loc);
}

static NEVER_INLINE Expr *check_other_conversion(Checker *c, Expr *expr, const Type *type)
{
    if (expr->kind == EXPR_BRACES)
        return check_initializer(c, &type, expr);
    if (type->kind != TYPE_OBJECT)
        expr = expr_contents(c, expr);
    if (expr_failed(expr) || type->kind == TYPE_ERROR)
        return expr_error(c, expr->loc);
    bool converts = type_is_numeric(expr->type) && type_is_numeric(type)
                        ? expr->type == type || numbers_convert(expr->type, type)
                        : conversion_cost(c, expr->type, type) != NO_CONVERSION;
    if (!converts)
        return reject_conversion(c, expr, type);

    if (type_is_numeric(expr->type)) {
        lint_conversion(c, expr, type);
        return convert_to(c, expr, type);
    }
    Expr *special = convert_specially(c, expr, type, false);
    return special ? special : convert_to(c, expr, type);
}

Expr *check_convert(Checker *c, Expr *expr, const Type *type)
{
    bool is_ready = expr->type == type && expr->kind != EXPR_BRACES;
    return is_ready ? expr : check_other_conversion(c, expr, type);
}

Expr *check_condition(Checker *c, Expr *expr)
{
    if (type_is_numeric(expr->type) && expr->type->leaf_count > 1) {
        diag_error(c->context, expr->loc, "a condition must be a scalar, not '%s'",
                   spelling_of(c, expr->type));
        diag_help(c->context, "reduce it with 'any' or 'all'");
        return expr_error(c, expr->loc);
    }
    return check_convert(c, expr, type_scalar(c->context, SCALAR_BOOL));
}

/* A cast that only drops the end of a vector still names storage. */
static Expr *leading_components(Checker *c, Loc loc, Expr *vector, const Type *type)
{
    static const char *const swizzles[] = {"x", "xy", "xyz"};
    return check_member(c, loc, vector, name_of(c->context, swizzles[type->columns - 1]));
}

Expr *check_cast(Checker *c, Loc loc, const Type *type, Expr *operand)
{
    if (operand->kind == EXPR_BRACES)
        return check_initializer(c, &type, operand);
    if (type->kind != TYPE_OBJECT)
        operand = expr_contents(c, operand);
    if (expr_failed(operand) || type->kind == TYPE_ERROR)
        return expr_error(c, loc);
    const Type *from = operand->type;
    if (from == type)
        return operand;
    lint_comma_list(c, WARNING_COMMA_IN_INIT, operand, type);
    if (type->kind == TYPE_VOID)
        return expr_unary(c, EXPR_CONVERT, loc, type, check_default_type(c, operand));
    if (type_is_aggregate(type) && !check_complete(c, loc, type))
        return expr_error(c, loc);

    bool has_pointer = type_is_family(from, FAMILY_POINTER) || type_is_family(type, FAMILY_POINTER);
    Expr *special = has_pointer ? check_pointer_conversion(c, loc, type, operand) : NULL;
    if (!special)
        special = convert_specially(c, operand, type, true);
    if (special)
        return special;
    bool flattens_matrix = has_rule(c->context, RULE_MATRIX_TO_VECTOR_CAST) &&
                           from->kind == TYPE_MATRIX && type->kind == TYPE_VECTOR &&
                           from->leaf_count >= type->leaf_count;
    if (!can_cast(c, from, type) && !flattens_matrix) {
        if (!is_clearing(c, operand, type))
            return expr_reject(c, loc, "cannot cast '%s' to '%s'", spelling_of(c, from),
                               spelling_of(c, type));
        operand = fold_required(c, operand);
    }
    if (operand->is_place && from->kind == TYPE_VECTOR && type->kind == TYPE_VECTOR &&
        from->scalar == type->scalar && type->columns > 1 && from->columns > 1 &&
        !type_is_long_vector(from))
        return leading_components(c, loc, operand, type);
    LIMIT_CHECK(c->context, VALUE_COMPONENTS, type->leaf_count, loc);
    return convert_to(c, operand, type);
}
