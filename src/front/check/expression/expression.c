/* Makes expression nodes, and the expressions that need no conversion: constants, variables and
 * commas. */
#include "front/check/expression/expression.h"
#include "base/language/glslang_values.h"
#include "front/check/declaration/declaration.h"
#include "front/check/intrinsic/intrinsic.h"

Expr *expr_copy(Checker *c, const Expr *expr)
{
    return memcpy(allocate_immutable(c->context, expr_size(expr->kind)), expr,
                  expr_size(expr->kind));
}

Expr *expr_error(Checker *c, Loc loc)
{
    return expr_new(c, EXPR_ERROR, loc, type_error());
}

Expr *expr_reject(Checker *c, Loc loc, const char *format, ...)
{
    Text message = {.context = c->context};
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&message, format, arguments);
    va_end(arguments);
    diag_error(c->context, loc, "%s", text_string(&message));
    return expr_error(c, loc);
}

Expr *expr_constant(Checker *c, Loc loc, const Type *type, Scalar value)
{
    if (type->kind == TYPE_ERROR)
        return expr_error(c, loc);
    value = convert_constant(c, value, type);
    Scalar *values = allocate_immutable(c->context, type->leaf_count * sizeof *values);
    for (uint32_t i = 0; i < type->leaf_count; i++)
        values[i] = value;
    Expr *expr = expr_new(c, EXPR_CONSTANT, loc, type);
    expr->values = values;
    return expr;
}

void expr_adopt(Checker *c, Expr *parent, const Expr *operand)
{
    LIMIT_CHECK(c->context, EXPRESSION_DEPTH, operand->depth + 1, parent->loc);
    parent->depth = (uint16_t)MAX(parent->depth, operand->depth + 1);
}

Expr *expr_unary(Checker *c, ExprKind kind, Loc loc, const Type *type, Expr *operand)
{
    Expr *expr = expr_new(c, kind, loc, type);
    expr->unary.operand = operand;
    expr_adopt(c, expr, operand);
    return expr;
}

Expr *expr_binary(Checker *c, ExprKind kind, Loc loc, const Type *type, Expr *left, Expr *right)
{
    Expr *expr = expr_new(c, kind, loc, type);
    expr->binary.left = left;
    expr->binary.right = right;
    expr_adopt(c, expr, left);
    expr_adopt(c, expr, right);
    return expr;
}

Expr *expr_contents(Checker *c, Expr *expr)
{
    return type_is_family(expr->type, FAMILY_CONSTANTS) ? check_object_contents(c, expr) : expr;
}

bool any_failed(ExprList list)
{
    VEC_FOR (i, &list) {
        if (expr_failed(list.items[i]))
            return true;
    }
    return false;
}

static bool is_read_only(const Checker *c, const Variable *variable)
{
    if (variable->qualifiers & QUALIFIER_CONST)
        return true;
    /* Under -Gec a uniform of numbers may be written, and then gets a static copy. */
    if (variable->storage == STORAGE_UNIFORM)
        return !front_options(c->context)->direct3d9 || !type_holds_only_numbers(variable->type);
    return variable->storage == STORAGE_SPECIALIZATION;
}

Expr *check_variable(Checker *c, Loc loc, Variable *variable)
{
    if (variable->awaits_type)
        return expr_reject(
            c, loc, "'%s' takes its type from its initializer, so the initializer cannot use it",
            variable->name->text);
    if (variable->type->kind == TYPE_ERROR)
        return expr_error(c, loc);
    if (variable->name == c->awaited_name && c->awaited_name)
        lint_glslang_value(c->context, RULE_OUTER_NAME_IN_INITIALIZER, loc);
    Expr *expr = expr_new(c, EXPR_VARIABLE, loc, variable->type);
    variable->is_named = true;
    expr->variable = variable;
    expr->is_place = true;
    expr->is_read_only = is_read_only(c, variable);
    return expr;
}

Expr *check_comma(Checker *c, Loc loc, Expr *left, Expr *right)
{
    if (expr_failed(left) || expr_failed(right))
        return expr_error(c, loc);
    Expr *sequence = chain_cut(c, &left);
    return chain_resume(
        c, sequence,
        expr_binary(c, EXPR_COMMA, loc, right->type, check_default_type(c, left), right));
}

const Type *check_expression_type(Checker *c, Loc loc, const Type *type)
{
    return type->kind != TYPE_PLACEHOLDER && check_complete(c, loc, type) ? type : type_error();
}
