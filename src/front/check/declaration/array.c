/* Array types as declarators write them: with a constant length, with none, with a length that is a
 * formula of specialization constants, or as a template's pattern such as `T[N]`. */
#include "front/ast/formula.h"
#include "front/check/declaration/declaration.h"
#include "front/check/template/template.h"

TemplateArgument check_length_argument(Checker *c, Expr *length, const Formula **formula)
{
    Formula found;
    if (length->kind == EXPR_CONDITIONAL || length->kind == EXPR_SELECT)
        length = check_default_type(c, length); /* both sides may be literals */
    if (!formula_read(c->context, length, &found))
        return check_value_argument(c, length, "an array's length");
    if (found.value < 1) {
        diag_error(c->context, length->loc,
                   "an array's length must be positive, and this is %lld by default",
                   (long long)found.value);
        return (TemplateArgument){.loc = length->loc, .type = type_error()};
    }
    diag_warning(c->context, WARNING_NOT_DXC, length->loc,
                 "DXC does not take a specialization constant as an array's length");
    *formula = arena_copy(c->context, &found, sizeof found);
    return (TemplateArgument){.loc = length->loc,
                              .kind = ARGUMENT_VALUE,
                              .type = type_scalar(c->context, SCALAR_INT64),
                              .value = scalar_from_integer(FORMAT_I64, found.value)};
}

static const Type *array_pattern(Checker *c, Loc loc, const Type *element,
                                 const TemplateArgument *length)
{
    TemplateArgument parts[2] = {{.loc = loc, .type = element}};
    TemplateArguments arguments = {parts, 1, 2};
    if (length)
        parts[arguments.count++] = *length;
    return instance_placeholder(c, template_of_shape(c, TEMPLATE_ARRAY), arguments);
}

const Type *check_array(Checker *c, Loc loc, const Type *element, const TemplateArgument *length)
{
    if (element->kind == TYPE_PLACEHOLDER || (length && length->type->kind == TYPE_PLACEHOLDER))
        return array_pattern(c, loc, element, length);
    if ((length && length->kind != ARGUMENT_VALUE) || !check_complete(c, loc, element))
        return type_error();

    int64_t count = length ? scalar_integer(length->value) : 0;
    /* Shared headers declare zero-length arrays for shaders that never use them, so one is only a
     * warning. During a trial it stays an error, as in C++, so that `T[N]` with N zero drops a
     * candidate. */
    bool is_empty = length && !count && !c->context->diagnostics.trial_depth;
    if (is_empty) {
        diag_warning(c->context, WARNING_ZERO_LENGTH_ARRAY, length->loc,
                     "this array is empty, so it takes no room and no index into it is valid");
    }
    if (element->kind == TYPE_VOID)
        diag_error(c->context, loc, "an array cannot hold 'void'");
    else if (type_is_family(element, FAMILY_NODE))
        diag_error(c->context, loc, "an array cannot hold '%s'", spelling_of(c, element));
    else if (type_is_unsized(element))
        diag_error(c->context, loc, "only the first length of an array can be left out");
    else if (is_empty)
        return type_empty_array(c->context, element, loc);
    else if (length && count < 1)
        diag_error(c->context, length->loc, "an array's length must be positive, not %lld",
                   (long long)count);
    else
        return type_array(c->context, element, (uint32_t)MIN(count, UINT32_MAX), loc);
    return type_error();
}

const Type *check_specialized_array(Checker *c, Loc loc, const Type *array, const Formula *length)
{
    if (array->kind == TYPE_ARRAY)
        return type_specialized_array(c->context, array->element, length, loc);
    if (array->kind != TYPE_PLACEHOLDER)
        return array;
    const Instance *pattern = array->placeholder;
    TemplateArgument argument = argument_of_formula(c, length, loc);
    return array_pattern(c, loc, pattern->arguments.items[0].type, &argument);
}
