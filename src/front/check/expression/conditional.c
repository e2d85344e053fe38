/* The operator `?:`. It becomes one of two nodes. EXPR_CONDITIONAL is lazy, as in C: only the
 * chosen side is evaluated. EXPR_SELECT evaluates both sides and chooses for each component,
 * which is what `?:` means on numbers before HLSL 2021. */
#include "front/check/expression/expression.h"
#include "front/check/lint/lint.h"

static bool chooses_as_c(const Checker *c, const Type *left, const Type *right)
{
    return left->kind == TYPE_SCALAR && right->kind == TYPE_SCALAR &&
           has_rule(c->context, RULE_C_CHOICES);
}

/* The type that both sides of `?:` become, or null. */
static const Type *choice_type(Checker *c, const Type *left, const Type *right)
{
    if (left == right)
        return left;
    if (chooses_as_c(c, left, right))
        return type_scalar(c->context, common_scalar_in_c(left->scalar, right->scalar));
    if (type_is_numeric(left) && type_is_numeric(right))
        return common_type(c, left, right);
    if (conversion_cost(c, right, left) != NO_CONVERSION)
        return left;
    return conversion_cost(c, left, right) != NO_CONVERSION ? right : NULL;
}

static Expr *build_choice(Checker *c, ExprKind kind, Loc loc, Expr *condition, Expr *if_true,
                          Expr *if_false)
{
    /* Each lazy `?:` is a level of nested control flow in the module, and drivers take only some
     * dozens of levels. */
    enum { MOST_NESTED_CHOICES = 32 };
    bool nests = if_false->kind == EXPR_CONDITIONAL || if_false->kind == EXPR_CASCADE;
    if (kind == EXPR_CONDITIONAL &&
        (chain_is_long(if_false) || (nests && if_false->depth >= MOST_NESTED_CHOICES)))
        return chain_choice(c, loc, condition, if_true, if_false);
    Expr *sequence = chain_cut(c, &if_false);
    Expr *expr = expr_new(c, kind, loc, if_true->type);
    expr->choice.condition = condition;
    expr->choice.if_true = if_true;
    expr->choice.if_false = if_false;
    expr_adopt(c, expr, condition);
    expr_adopt(c, expr, if_true);
    expr_adopt(c, expr, if_false);
    return chain_resume(c, sequence, fold_node(c, expr));
}

Expr *check_conditional(Checker *c, Loc loc, Expr *condition, Expr *if_true, Expr *if_false)
{
    if (expr_failed(condition) || expr_failed(if_true) || expr_failed(if_false))
        return expr_error(c, loc);
    if (chain_is_long(if_false) && !has_rule(c->context, RULE_SHORT_CIRCUIT))
        if_false = check_default_type(c, if_false);
    const Type *type = choice_type(c, if_true->type, if_false->type);
    if (!type)
        return reject_operands(c, loc, "?:", if_true->type, if_false->type);

    if (type_is_numeric(condition->type) && chooses_as_c(c, if_true->type, if_false->type))
        condition = check_convert(c, condition, type_scalar(c->context, SCALAR_BOOL));
    bool is_wide = type_is_numeric(condition->type) && condition->type->leaf_count > 1;
    bool is_lazy = has_rule(c->context, RULE_SHORT_CIRCUIT);
    if (is_wide && is_lazy)
        return reject_vector_condition(c, condition->loc, "?:", condition->type, "select(c, a, b)");
    /* Every version of DXC leaves out the side that a constant does not choose. */
    is_lazy |= !is_wide && condition->kind == EXPR_CONSTANT &&
               !has_rule(c->context, RULE_BOTH_SIDES_ALWAYS_RUN);
    bool selects = !is_lazy && type_is_numeric(type) && type_is_numeric(condition->type);
    if (selects && !is_wide) {
        lint_eager_operand(c, if_true);
        lint_eager_operand(c, if_false);
    }
    if (selects) {
        const Type *shape = common_type(c, type, condition->type);
        if (!shape)
            return reject_operands(c, loc, "?:", condition->type, type);
        if (is_wide)
            type = type_with_scalar(c->context, shape, type->scalar);
        condition = check_convert(c, condition, type_with_scalar(c->context, type, SCALAR_BOOL));
    } else {
        condition = check_condition(c, condition);
    }

    type = derived_type(c, type);
    if_true = check_convert(c, if_true, type);
    if_false = check_convert(c, if_false, type);
    if (expr_failed(condition) || expr_failed(if_true) || expr_failed(if_false))
        return expr_error(c, loc);
    return build_choice(c, selects ? EXPR_SELECT : EXPR_CONDITIONAL, loc, condition, if_true,
                        if_false);
}
