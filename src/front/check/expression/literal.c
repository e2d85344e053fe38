/* Turns the tokens of numbers, characters and strings into constants. A number's type follows
 * from its suffix, its size and the version of the language. */
#include "base/diagnostic/advice.h"
#include "front/check/expression/expression.h"
#include "front/check/lint/lint.h"

#include <math.h>
#include <string.h>

/* The value of a hexadecimal digit, or 16 for any other character. */
static uint32_t digit_value(char c)
{
    char lower = ascii_lower(c);
    if (ascii_is_digit(c))
        return (uint32_t)(c - '0');
    return lower >= 'a' && lower <= 'f' ? (uint32_t)(lower - 'a' + 10) : 16;
}

static const char *skip_digits(const char *text, uint32_t radix)
{
    while (digit_value(*text) < radix)
        text++;
    return text;
}

static bool has_prefix(const char *text, char letter)
{
    return text[0] == '0' && ascii_lower(text[1]) == letter;
}

static Expr *reject_suffix(Checker *c, Loc loc, const Name *spelling, const char *suffix)
{
    return expr_reject(c, loc, "invalid suffix '%s' on the number '%s'", suffix, spelling->text);
}

/* The type that a suffix gives a real number, or SCALAR_COUNT if there is no such suffix. */
static ScalarKind real_scalar(const Context *context, const char *suffix)
{
    static const struct {
        const char *text;
        ScalarKind scalar;
    } widths[] = {{"f", SCALAR_FLOAT},     {"l", SCALAR_DOUBLE},  {"lf", SCALAR_DOUBLE},
                  {"f16", SCALAR_FLOAT16}, {"f32", SCALAR_FLOAT}, {"f64", SCALAR_DOUBLE}};
    bool is_untyped = has_rule(context, RULE_UNTYPED_LITERALS);
    if (!*suffix)
        return is_untyped ? SCALAR_LITERAL_FLOAT : SCALAR_FLOAT;
    for (uint32_t i = 0; i < COUNT_OF(widths); i++) {
        if (ascii_equal_any_case(suffix, widths[i].text))
            return widths[i].scalar;
    }
    if (!ascii_equal_any_case(suffix, "h") &&
        !(has_rule(context, RULE_HF_SUFFIX) && ascii_equal_any_case(suffix, "hf")))
        return SCALAR_COUNT;
    if (front_options(context)->native_16bit)
        return SCALAR_FLOAT16;
    return is_untyped ? SCALAR_FLOAT : SCALAR_HALF;
}

/* `end` is past the digits before the point. */
static Expr *check_real(Checker *c, Loc loc, const Name *spelling, const char *end, uint32_t radix)
{
    if (*end == '.')
        end = skip_digits(end + 1, radix);
    if (ascii_lower(*end) == (radix == 16 ? 'p' : 'e')) {
        const char *exponent = end[1] == '+' || end[1] == '-' ? end + 2 : end + 1;
        end = skip_digits(exponent, 10);
        if (end == exponent)
            return expr_reject(c, loc, "the exponent of '%s' has no digits", spelling->text);
    }

    bool is_infinite = *end == '#' && strncmp(end, "#INF", 4) == 0;
    const char *suffix = is_infinite ? end + 4 : end;
    ScalarKind scalar = real_scalar(c->context, suffix);
    if (scalar == SCALAR_COUNT)
        return reject_suffix(c, loc, spelling, suffix);
    if (scalar == SCALAR_FLOAT16 && !front_options(c->context)->native_16bit)
        return expr_reject(c, loc, "the suffix '%s' needs %s", suffix,
                           advised_flag(c->context, ADVICE_16_BITS));

    if (ascii_is_digit(suffix[*suffix != 0]) && !has_rule(c->context, RULE_202X_WITHOUT_WARNING))
        diag_warning(c->context, WARNING_202X_EXTENSIONS, loc,
                     "the suffix '%s' belongs to HLSL 202x", suffix);

    const Type *type = type_scalar(c->context, scalar);
    Scalar value = is_infinite ? (Scalar){FORMAT_F64, 0x7FF0000000000000U}
                               : scalar_parse_real(c->context, type_format(type), spelling->text,
                                                   (size_t)(end - spelling->text));
    if (!is_infinite && isinf(scalar_real(value)) && scalar != SCALAR_FLOAT16 &&
        lint_is_on(c, WARNING_LITERAL_RANGE, loc)) {
        diag_warning(c->context, WARNING_LITERAL_RANGE, loc,
                     "'%s' is too large for its type, so it is infinite", spelling->text);
    }
    return expr_constant(c, loc, type, value);
}

/* The first of int, uint, int64_t and uint64_t that the suffix allows and that holds the value, or
 * SCALAR_COUNT if there is no such suffix. */
static ScalarKind integer_scalar(const Context *context, const char *suffix, uint64_t value,
                                 uint32_t radix)
{
    if (!*suffix && value <= INT64_MAX && has_rule(context, RULE_UNTYPED_LITERALS))
        return SCALAR_LITERAL_INT;
    uint32_t unsigneds = 0;
    uint32_t longs = 0;
    for (; *suffix; suffix++) {
        if (ascii_lower(*suffix) == 'u')
            unsigneds++;
        else if (ascii_lower(*suffix) == 'l')
            longs++;
        else
            return SCALAR_COUNT;
    }
    if (unsigneds > 1 || longs > 2)
        return SCALAR_COUNT;

    bool follows_c = has_rule(context, RULE_C_INTEGERS);
    if (longs < (follows_c ? 1U : 2U)) {
        if (!unsigneds &&
            value <= (has_rule(context, RULE_SIGNED_LITERALS) ? UINT32_MAX : INT32_MAX))
            return SCALAR_INT;
        if (value <= UINT32_MAX && (unsigneds || radix != 10 || !follows_c))
            return SCALAR_UINT;
    }
    return unsigneds || value > INT64_MAX ? SCALAR_UINT64 : SCALAR_INT64;
}

/* Warns of an integer with no suffix whose top bit is set, where that makes its sign surprising. */
static void lint_top_bit(Checker *c, Loc loc, uint64_t value, uint32_t radix)
{
    if (radix == 10 && value >> 63 && has_rule(c->context, RULE_C_INTEGERS)) {
        diag_warning(c->context, WARNING_IMPLICITLY_UNSIGNED, loc,
                     "this number is too large for a signed type, so it is unsigned");
    } else if (radix != 10 && (value >> 31 == 1 || value >> 63) &&
               lint_is_on(c, WARNING_LEGACY_LITERAL, loc)) {
        diag_warning(c->context, WARNING_LEGACY_LITERAL, loc,
                     "this number is signed up to HLSL 2021, and unsigned after");
    }
}

Expr *check_number(Checker *c, Loc loc, const Name *spelling)
{
    const char *text = spelling->text;
    uint32_t radix = has_prefix(text, 'x') ? 16 : has_prefix(text, 'b') ? 2 : 10;
    const char *digits = radix == 10 ? text : text + 2;
    const char *end = skip_digits(digits, MAX(radix, 10));
    if (radix != 2 && (*end == '.' || ascii_lower(*end) == (radix == 16 ? 'p' : 'e')))
        return check_real(c, loc, spelling, end, radix);
    if (end == digits)
        return expr_reject(c, loc, "the number '%s' has no digits", text);
    if (radix == 10 && text[0] == '0')
        radix = 8;

    uint64_t value = 0;
    for (; digits < end; digits++) {
        uint32_t digit = digit_value(*digits);
        if (digit >= radix) {
            return expr_reject(c, loc, "invalid digit '%c' in the %s number '%s'", *digits,
                               radix == 8 ? "octal" : "binary", text);
        }
        if (value > (UINT64_MAX - digit) / radix)
            return expr_reject(c, loc, "the number '%s' does not fit in 64 bits", text);
        value = value * radix + digit;
    }
    ScalarKind scalar = integer_scalar(c->context, end, value, radix);
    if (scalar == SCALAR_COUNT)
        return reject_suffix(c, loc, spelling, end);
    if (scalar == SCALAR_INT && value > INT32_MAX)
        lint_glslang_value(c->context, RULE_SIGNED_LITERALS, loc);
    if (!*end)
        lint_top_bit(c, loc, value, radix);
    return expr_constant(c, loc, type_scalar(c->context, scalar), (Scalar){FORMAT_U64, value});
}

/* Reads one character or escape sequence, and moves past it. */
static char read_character(const char **cursor)
{
    static const char letters[] = "abfnrtv";
    static const char meanings[] = "\a\b\f\n\r\t\v";
    const char *text = *cursor;
    if (text[0] != '\\' || !text[1])
        return *(*cursor)++;

    bool is_hexadecimal = text[1] == 'x';
    uint32_t radix = is_hexadecimal ? 16 : 8;
    const char *digits = text + 1 + is_hexadecimal;
    const char *end = digits;
    uint32_t value = 0;
    for (; digit_value(*end) < radix && (is_hexadecimal || end < digits + 3); end++)
        value = (value * radix + digit_value(*end)) & 0xFF;
    if (end > digits) {
        *cursor = end;
        return (char)value;
    }
    *cursor = text + 2;
    const char *letter = strchr(letters, text[1]);
    return *(letter ? &meanings[letter - letters] : &text[1]);
}

Expr *check_character(Checker *c, Loc loc, const Name *spelling)
{
    const char *cursor = spelling->text + 1;
    unsigned char value = (unsigned char)read_character(&cursor);
    if (cursor != spelling->text + spelling->length - 1)
        return expr_reject(c, loc, "%s is not one character", spelling->text);
    return expr_constant(c, loc, type_scalar(c->context, SCALAR_UINT), (Scalar){FORMAT_I8, value});
}

void append_string_literal(Text *text, const Name *spelling)
{
    const char *end = spelling->text + spelling->length - 1;
    const char *cursor = spelling->text + 1;
    for (const char *escape;
         cursor < end && (escape = memchr(cursor, '\\', (size_t)(end - cursor))) != NULL;) {
        text_append_bytes(text, cursor, (size_t)(escape - cursor));
        cursor = escape;
        text_append_char(text, read_character(&cursor));
    }
    if (cursor < end)
        text_append_bytes(text, cursor, (size_t)(end - cursor));
}

Expr *expr_string(Checker *c, Loc loc, const char *text, size_t length)
{
    Expr *expr = expr_new(c, EXPR_STRING, loc, type_string());
    /* SPIR-V's strings end at a zero byte, as C's do. */
    const char *zero = length ? memchr(text, '\0', length) : NULL;
    expr->string = name_intern(c->context, text, zero ? (size_t)(zero - text) : length);
    return expr;
}
