/* What -Wglslang-values says of each rule. docs/moving.md has the same rows. */
#include "base/language/glslang_values.h"

#include "base/context.h"

static const struct {
    Rule rule;
    const char *here, *natively; /* what happens under glslang's flags, and without them */
    const char *help;
} rows[] = {
    {RULE_FLOORED_REMAINDERS, "this remainder has the sign of the divisor", "that of the dividend",
     "if an operand can be negative, write 'a - b * floor(a / b)' in reals"},
    {RULE_PRODUCTS_BY_OPERATOR, "this is a matrix product", "a product of elements",
     "for 'a * b', write 'mul(b, a)'"},
    {RULE_UPDATES_CONVERT_FIRST, "the right side first takes the type of the left",
     "the two meet in a common type", "cast the right side"},
    {RULE_TARGETS_FIRST, "the target's indices are evaluated before the right side", "after it",
     "put the index in a variable first"},
    {RULE_ARGUMENTS_READ_LAST, "this is read after the later arguments are evaluated",
     "before them", "put the later argument in a variable first"},
    {RULE_SIGNED_LITERALS, "this is a negative 'int'", "a positive number",
     "add the suffix 'u', or cast it to 'int'"},
    {RULE_WRAPPING_LITERALS, "this overflows an 'int'", "it has 64 bits",
     "add the suffix 'u', or cast it to 'int'"},
    {RULE_SIGN_KEEPS_REALS, "'sign' gives a real, and takes a 'uint' as an 'int'",
     "it gives an 'int', and a 'uint' is never negative",
     "cast the result of a real, or the argument if it is unsigned"},
    {RULE_ABS_SEES_A_SIGN, "'abs' takes this 'uint' as an 'int'", "it leaves a 'uint' as it is",
     "cast the argument to 'int'"},
    {RULE_BIT_COUNTS_KEEP_SIGN, "this gives an 'int'", "a 'uint'",
     "when you move, cast the result to 'int'"},
    {RULE_LIT_MULTIPLIES, "the specular term is a product", "a power", "write the term out"},
    {RULE_INCLUSIVE_PREFIXES, "this counts the lane's own value", "it leaves that out",
     "when you move, combine the result with the argument"},
    {RULE_SIZES_IN_WORDS, "this counts words", "bytes", "when you move, divide the size by 4"},
    {RULE_UNSIGNED_BYTE_ATOMICS, "this compares without a sign", "with one",
     "cast the value to 'uint'"},
    {RULE_STORES_CONVERT, "this stores the value converted to 'uint'", "its bits",
     "cast the value to 'uint'"},
    {RULE_ITEMS_ARE_ELEMENTS, "each item of this list is an element", "a component",
     "put braces around each element, and give all its components"},
    {RULE_BOTH_SIDES_ALWAYS_RUN, "the effects of this operand always happen",
     "only if its value is needed", "put the operand in a variable first"},
    {RULE_OUTER_NAME_IN_INITIALIZER, "this names the outer variable", "the one being declared",
     "give the two different names"},
    {RULE_CONST_GLOBALS_ARE_STATIC, "this is a constant", "a uniform", "declare it 'static const'"},
    {RULE_GROUPSHARED_IN_CBUFFER, "this is shared memory", "a member of the buffer",
     "declare it outside the buffer"},
    {RULE_FUNCTIONS_RIVAL_INTRINSICS, "this calls the shader's function", "the intrinsic",
     "give the function another name"},
    {RULE_TRUE_IS_NO_NUMBER, "'true' counts as 0 in a directive", "as 1", "write 0 or 1"},
    {RULE_NARROW_CONDITIONS, "this overflows the 32 bits of a directive", "it has 64",
     "keep the condition within the range of an 'int'"},
    {RULE_PASTING_EXPANDS, "this macro expands an argument before '##' joins it",
     "it is joined as written", "pass the argument through a second macro that does the joining"},
};

bool glslang_value_is_wanted(const Context *context, Rule rule, Loc loc)
{
    return has_rule(context, rule) && warning_is_on(context, WARNING_GLSLANG_VALUES, loc);
}

void lint_glslang_value(Context *context, Rule rule, Loc loc)
{
    if (!glslang_value_is_wanted(context, rule, loc))
        return;
    uint32_t i = 0;
    while (i + 1 < COUNT_OF(rows) && rows[i].rule != rule)
        i++;
    assert(rows[i].rule == rule);
    diag_warning(context, WARNING_GLSLANG_VALUES, loc, "as in glslang, %s; by DXC's rules, %s",
                 rows[i].here, rows[i].natively);
    diag_help(context, "%s", rows[i].help);
}
