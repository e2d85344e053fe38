/* Warnings about operators whose operands make them pointless or undefined. */
#include "front/check/expression/expression.h"
#include "front/check/lint/lint.h"

static bool is_integer(const Type *type)
{
    return type_scalar_class(type) == CLASS_SIGNED || type_scalar_class(type) == CLASS_UNSIGNED;
}

static bool is_zero(const Expr *expr)
{
    return expr->form == FORM_NUMBER && expr->kind == EXPR_CONSTANT && !expr->values[0].bits;
}

/* Whether the author wrote this operator and its operands directly. `x == x` is no mistake where a
 * macro or a template's instance produced it. */
static bool is_written_out(const Checker *c, Loc loc, const Expr *left, const Expr *right)
{
    return !c->context->diagnostics.within && !source_expansion(c->context, loc) &&
           !source_expansion(c->context, left->loc) && !source_expansion(c->context, right->loc);
}

static bool are_one_variable(const Expr *left, const Expr *right)
{
    return left->kind == EXPR_VARIABLE && right->kind == EXPR_VARIABLE &&
           left->variable == right->variable;
}

static void lint_shift(Checker *c, Loc loc, const Expr *left, const Expr *right)
{
    if (left->type->scalar == SCALAR_LITERAL_INT) {
        if (!type_is_literal(right->type) && lint_is_on(c, WARNING_AMBIGUOUS_SHIFT, loc)) {
            diag_warning(c->context, WARNING_AMBIGUOUS_SHIFT, loc,
                         "this literal has no type, so the count decides whether it is signed");
            diag_help(c->context, "give it the suffix 'u' or 'l', or cast it");
        }
        return;
    }
    if (right->kind != EXPR_CONSTANT || left->type->scalar == SCALAR_BOOL)
        return;
    int64_t count = scalar_integer(right->values[0]);
    uint32_t width = format_width(type_format(left->type));
    Warning warning = count < 0 ? WARNING_SHIFT_COUNT_NEGATIVE : WARNING_SHIFT_COUNT_OVERFLOW;
    if ((count < 0 || count >= width) && is_written_out(c, loc, left, right) &&
        lint_is_on(c, warning, loc)) {
        diag_warning(c->context, warning, loc, "shifting a %u-bit value by %lld shifts it by %u",
                     width, (long long)count, (uint32_t)((uint64_t)count % width));
    }
}

/* `value op 0` */
static void lint_sign_test(Checker *c, Loc loc, Operator op, const Expr *value)
{
    if ((op == OPERATOR_LESS || op == OPERATOR_GREATER_EQUAL) && value->kind != EXPR_CONSTANT &&
        type_scalar_class(value->type) == CLASS_UNSIGNED && value->type->kind != TYPE_ENUM &&
        lint_is_on(c, WARNING_TAUTOLOGICAL_COMPARE, loc)) {
        diag_warning(c->context, WARNING_TAUTOLOGICAL_COMPARE, loc,
                     "a '%s' is never negative, so this is always %s", spelling_of(c, value->type),
                     op == OPERATOR_LESS ? "false" : "true");
    }
}

static bool may_be_negative(Checker *c, const Expr *expr)
{
    if (type_scalar_class(expr->type) != CLASS_SIGNED || !type_has_sign_bit(expr->type))
        return false;
    const Scalar *known = evaluate(c, expr);
    return !known || scalar_integer(*known) < 0;
}

static bool mixes_signs(Checker *c, const Expr *left, const Expr *right)
{
    return (type_scalar_class(right->type) == CLASS_UNSIGNED && may_be_negative(c, left)) ||
           (type_scalar_class(left->type) == CLASS_UNSIGNED && may_be_negative(c, right));
}

static void lint_comparison(Checker *c, Loc loc, Operator op, const Expr *left, const Expr *right)
{
    if (!is_integer(left->type) || !is_integer(right->type))
        return;
    if (is_zero(right) && is_written_out(c, loc, left, right))
        lint_sign_test(c, loc, op, left);
    if (are_one_variable(left, right) && is_written_out(c, loc, left, right) &&
        lint_is_on(c, WARNING_TAUTOLOGICAL_COMPARE, loc)) {
        diag_warning(c->context, WARNING_TAUTOLOGICAL_COMPARE, loc, "'%s' is compared with itself",
                     left->variable->name->text);
    }
    if (type_scalar_class(left->type) != type_scalar_class(right->type) &&
        left->type->kind == TYPE_SCALAR && right->type->kind == TYPE_SCALAR &&
        lint_is_on(c, WARNING_SIGN_COMPARE, loc) && mixes_signs(c, left, right)) {
        diag_warning(c->context, WARNING_SIGN_COMPARE, loc,
                     "'%s' and '%s' are compared as unsigned", spelling_of(c, left->type),
                     spelling_of(c, right->type));
    }
}

void lint_binary(Checker *c, Loc loc, Operator op, const Expr *left, const Expr *right)
{
    if (operator_is_shift(op)) {
        lint_shift(c, loc, left, right);
    } else if (operator_is_comparison(op)) {
        lint_comparison(c, loc, op, left, right);
    } else if ((op == OPERATOR_DIVIDE || op == OPERATOR_REMAINDER) && is_zero(right) &&
               is_integer(left->type) && is_integer(right->type) &&
               lint_is_on(c, WARNING_DIVISION_BY_ZERO, loc)) {
        diag_warning(c->context, WARNING_DIVISION_BY_ZERO, loc, "an integer is divided by zero");
    }
}

static void lint_bit_field(Checker *c, const Field *field, const Expr *number)
{
    int64_t value = scalar_integer(number->values[0]);
    bool fits = field->bit_width >= 32 || (value >= -((int64_t)1 << (field->bit_width - 1)) &&
                                           value < (int64_t)1 << field->bit_width);
    if (!fits && lint_is_on(c, WARNING_BIT_FIELD_CONVERSION, number->loc)) {
        diag_warning(c->context, WARNING_BIT_FIELD_CONVERSION, number->loc,
                     "%lld does not fit in the %u bits of '%s'", (long long)value, field->bit_width,
                     field->name->text);
    }
}

void lint_assignment(Checker *c, Loc loc, const Expr *target, const Expr *value)
{
    if (are_one_variable(target, value) && is_written_out(c, loc, target, value) &&
        lint_is_on(c, WARNING_SELF_ASSIGN, loc)) {
        diag_warning(c->context, WARNING_SELF_ASSIGN, loc, "'%s' is assigned to itself",
                     target->variable->name->text);
    }
    if (target->kind != EXPR_MEMBER || value->kind != EXPR_CONSTANT || value->form != FORM_NUMBER)
        return;
    const Field *field = &target->member.base->type->record->fields.items[target->member.field];
    if (field->bit_width && is_integer(field->type) && is_integer(value->type))
        lint_bit_field(c, field, value);
}
