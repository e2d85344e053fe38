/* Arrays whose length is a formula of specialization constants. */
#include "front/ast/formula.h"
#include "front/check/checker.h"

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
