/* Warnings about implicit conversions that lose components, range, precision or a qualifier. */
#include "front/check/expression/expression.h"
#include "front/check/lint/lint.h"

#include <float.h>

/* The bits of a scalar as DXC counts them for its warnings, where `min16float` has 16 though it is
 * stored in 32. Zero for a type with no size of its own. */
static uint32_t bits_of(const Type *type)
{
    if (type->kind == TYPE_ENUM)
        return 0;
    switch (type->scalar) {
    case SCALAR_BOOL:
    case SCALAR_LITERAL_INT:
    case SCALAR_LITERAL_FLOAT: return 0;
    case SCALAR_MIN10FLOAT: return 10;
    case SCALAR_MIN12INT: return 12;
    default: return scalar_kind_is_relaxed(type->scalar) ? 16 : format_width(type_format(type));
    }
}

static bool is_real(const Type *type)
{
    return type_scalar_class(type) == CLASS_FLOAT;
}

static bool is_narrowing(const Type *from, const Type *to)
{
    return bits_of(to) && bits_of(from) > bits_of(to);
}

static void lint_narrowing(Checker *c, Loc loc, const Type *from, const Type *to)
{
    if (is_narrowing(from, to) && lint_is_on(c, WARNING_CONVERSION, loc)) {
        diag_warning(c->context, WARNING_CONVERSION, loc,
                     "implicit conversion of '%s' to the smaller '%s'", spelling_of(c, from),
                     spelling_of(c, to));
    }
}

static void report_changed_value(Checker *c, Warning warning, const Expr *number, const Type *to,
                                 Scalar result)
{
    if (!lint_is_on(c, warning, number->loc))
        return;
    Text values = {.context = c->context};
    scalar_print(&values, number->values[0]);
    text_append(&values, " to ");
    scalar_print(&values, result);
    diag_warning(c->context, warning, number->loc, "implicit conversion to '%s' changes %s",
                 spelling_of(c, to), text_string(&values));
}

/* Warns if a numeric literal changes its value on becoming an integer or a bool. */
static void lint_number(Checker *c, const Expr *number, const Type *to)
{
    Scalar value = number->values[0];
    if (is_real(number->type)) {
        Scalar whole = scalar_convert(scalar_convert(value, FORMAT_I64), value.format);
        if (scalar_real(whole) != scalar_real(value)) {
            report_changed_value(c, WARNING_LITERAL_CONVERSION, number, to,
                                 scalar_convert(value, type_format(to)));
        }
        return;
    }
    uint32_t width = MAX(bits_of(to), 16);
    if (to->scalar == SCALAR_BOOL || width >= format_width(value.format))
        return;
    /* A value may fit as signed or as unsigned, since `uint all = -1` is intended. */
    int64_t integer = scalar_integer(value);
    if (integer < -((int64_t)1 << (width - 1)) || integer >= (int64_t)1 << width) {
        report_changed_value(c, WARNING_CONSTANT_CONVERSION, number, to,
                             scalar_convert(value, format_of(type_scalar_class(to), width)));
    }
}

static bool is_number(const Expr *expr)
{
    return expr->kind == EXPR_CONSTANT &&
           (expr->form == FORM_NUMBER || expr->form == FORM_NEGATIVE_NUMBER);
}

static double as_double(Scalar value)
{
    return scalar_real(scalar_convert(value, FORMAT_F64));
}

/* Whether the expression is a constant that DXC finds within the range of the type, and so does not
 * warn of. DXC takes a floating-point range to start at zero, and never finds a floating-point
 * value within an integer's range. */
static bool is_in_range(Checker *c, const Expr *expr, const Type *to)
{
    bool is_plain = expr->kind == EXPR_CONSTANT || expr->kind == EXPR_VARIABLE;
    const Scalar *value = is_plain && expr->type->kind == TYPE_SCALAR ? evaluate(c, expr) : NULL;
    if (!value)
        return false;
    double before = as_double(*value);
    double after = as_double(scalar_convert(*value, type_format(to)));
    return is_real(to) ? before >= 0 && after <= DBL_MAX : !is_real(expr->type) && before == after;
}

void lint_conversion(Checker *c, const Expr *from, const Type *to)
{
    const Type *type = from->type;
    if (type->leaf_count > to->leaf_count && lint_is_on(c, WARNING_CONVERSION, from->loc)) {
        diag_warning(c->context, WARNING_CONVERSION, from->loc,
                     "implicit truncation of '%s' to '%s'", spelling_of(c, type),
                     spelling_of(c, to));
    }
    if (from->form == FORM_COMMA)
        lint_comma_list(c, WARNING_COMMA_AS_VALUE, from, to);
    if (type->scalar == to->scalar)
        return;
    if (is_number(from) && to->kind == TYPE_SCALAR && !is_real(to))
        lint_number(c, from, to);
    if (type_is_literal(type))
        return;
    /* DXC does not warn of narrowing a plain literal, and it treats a template's value parameter as
     * one. */
    bool is_bare =
        from->kind == EXPR_CONSTANT && (from->form == FORM_NUMBER || from->form == FORM_OTHER);
    if (!is_bare && is_narrowing(type, to) && !is_in_range(c, from, to))
        lint_narrowing(c, from->loc, type, to);
    if (is_real(type) && is_real(to) && bits_of(type) < bits_of(to) &&
        lint_is_on(c, WARNING_DOUBLE_PROMOTION, from->loc)) {
        diag_warning(c->context, WARNING_DOUBLE_PROMOTION, from->loc,
                     "implicit conversion of '%s' to the more precise '%s'", spelling_of(c, type),
                     spelling_of(c, to));
    }
}

void lint_update(Checker *c, Loc loc, const Expr *target, const Expr *operand)
{
    if (operand->kind != EXPR_CONSTANT)
        lint_narrowing(c, loc, operand->type, target->type);
}

void lint_comma_list(Checker *c, Warning warning, const Expr *value, const Type *to)
{
    if (value->form != FORM_COMMA || !type_is_numeric(to) || !type_is_numeric(value->type) ||
        to->leaf_count <= value->type->leaf_count || !lint_is_on(c, warning, value->loc))
        return;
    diag_warning(c->context, warning, value->loc,
                 "this list has no type before it, so only its last value is used");
    diag_help(c->context, "write '%s(...)' to build one from the values", spelling_of(c, to));
}

/* The variable that a resource is, or is an element of; null if it is anything else. */
static const Variable *variable_of(const Expr *resource)
{
    while (resource->kind == EXPR_INDEX)
        resource = resource->binary.left;
    return resource->kind == EXPR_VARIABLE ? resource->variable : NULL;
}

void lint_coherence(Checker *c, const Expr *value, Qualifiers qualifiers)
{
    const Variable *source = variable_of(value);
    if (!source || !((source->qualifiers ^ qualifiers) & QUALIFIER_COHERENT) ||
        type_innermost(value->type) != type_innermost(source->type) ||
        !type_is_resource(type_innermost(source->type)) ||
        !lint_is_on(c, WARNING_CONVERSION, value->loc))
        return;
    diag_warning(c->context, WARNING_CONVERSION, value->loc,
                 "implicit conversion of '%s' %s 'globallycoherent'", source->name->text,
                 qualifiers & QUALIFIER_COHERENT ? "adds" : "loses");
}
