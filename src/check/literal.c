/* Numbers, characters and strings. A number with no suffix is a `literal int` or a `literal float`:
 * it is computed in 64 bits and takes its real type from whatever it meets. */
#include "check/checker.h"

#include <string.h>

/* 16 for what is no digit. */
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

static bool real_suffix(const Checker *c, const char *suffix, ScalarKind *scalar)
{
    if (!*suffix)
        *scalar = has_rule(c->context, RULE_UNTYPED_LITERALS) ? SCALAR_LITERAL_FLOAT : SCALAR_FLOAT;
    else if (ascii_equal_any_case(suffix, "f"))
        *scalar = SCALAR_FLOAT;
    else if (ascii_equal_any_case(suffix, "h") ||
             (has_rule(c->context, RULE_HF_SUFFIX) && ascii_equal_any_case(suffix, "hf")))
        *scalar = c->context->options->native_16bit ? SCALAR_FLOAT16 : SCALAR_HALF;
    else if (ascii_equal_any_case(suffix, "l") || ascii_equal_any_case(suffix, "lf"))
        *scalar = SCALAR_DOUBLE;
    else
        return false;
    return true;
}

/* `end` is past the digits before the point. */
static Expr *check_real(Checker *c, Loc loc, const Name *spelling, const char *end, uint32_t radix)
{
    if (*end == '.')
        end = skip_digits(end + 1, radix);
    if (ascii_lower(*end) == (radix == 16 ? 'p' : 'e')) {
        const char *exponent = end + 1 + (end[1] == '+' || end[1] == '-');
        end = skip_digits(exponent, 10);
        if (end == exponent)
            return expr_reject(c, loc, "the exponent of '%s' has no digits", spelling->text);
    }

    Scalar value = {FORMAT_F64, 0x7FF0000000000000U};
    if (strncmp(end, "#INF", 4) == 0) {
        end += 4;
    } else {
        size_t length = (size_t)(end - spelling->text);
        value = scalar_from_real(FORMAT_F64, scalar_parse_real(c->context, spelling->text, length));
    }
    ScalarKind scalar;
    if (!real_suffix(c, end, &scalar))
        return reject_suffix(c, loc, spelling, end);
    return expr_constant(c, loc, type_scalar(c->context, scalar), value);
}

/* `long` is as wide as `int`, but a value too large for its suffix is widened, not cut. */
static bool integer_suffix(const char *suffix, uint64_t value, ScalarKind *scalar)
{
    uint32_t unsigneds = 0;
    uint32_t longs = 0;
    for (; *suffix; suffix++) {
        if (ascii_lower(*suffix) == 'u')
            unsigneds++;
        else if (ascii_lower(*suffix) == 'l')
            longs++;
        else
            return false;
    }
    if (!unsigneds && !longs)
        *scalar = value > INT64_MAX ? SCALAR_UINT64 : SCALAR_LITERAL_INT;
    else if (longs == 2 || value > UINT32_MAX)
        *scalar = unsigneds ? SCALAR_UINT64 : SCALAR_INT64;
    else
        *scalar = unsigneds || value > INT32_MAX ? SCALAR_UINT : SCALAR_INT;
    return unsigneds <= 1 && longs <= 2;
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
    ScalarKind scalar;
    if (!integer_suffix(end, value, &scalar))
        return reject_suffix(c, loc, spelling, end);
    Expr *expr =
        expr_constant(c, loc, type_scalar(c->context, scalar), (Scalar){FORMAT_U64, value});
    return has_rule(c->context, RULE_UNTYPED_LITERALS) ? expr : check_settle(c, expr);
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
    return expr_constant(c, loc, type_scalar(c->context, SCALAR_UINT), (Scalar){FORMAT_U32, value});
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

/* The type of a literal that nothing else decides: the first that holds its value. */
static ScalarKind default_scalar(const Expr *expr)
{
    if (expr->type->scalar == SCALAR_LITERAL_FLOAT)
        return SCALAR_FLOAT;
    int64_t least = 0;
    int64_t most = 0;
    for (uint32_t i = 0; expr->kind == EXPR_CONSTANT && i < expr->type->leaf_count; i++) {
        least = MIN(least, scalar_integer(expr->values[i]));
        most = MAX(most, scalar_integer(expr->values[i]));
    }
    if (least >= INT32_MIN && most <= INT32_MAX)
        return SCALAR_INT;
    return least >= 0 && most <= UINT32_MAX ? SCALAR_UINT : SCALAR_INT64;
}

/* Arithmetic is done in the wanted type only if that keeps its meaning: `(a ? 1 : 3) / 2` is a
 * division of integers even where a float is wanted. */
static ScalarKind arithmetic_scalar(const Expr *expr, ScalarKind wanted)
{
    ScalarFormat format = scalar_kind_format(wanted);
    bool wants_real = format_class(format) == CLASS_FLOAT;
    if (expr->type->scalar == SCALAR_LITERAL_FLOAT)
        return wants_real ? wanted : SCALAR_FLOAT;
    return !wants_real && format_width(format) >= 32 ? wanted : SCALAR_INT;
}

static void retype_operands(Checker *c, Expr *expr, ScalarKind scalar)
{
    Expr **operands[2] = {NULL, NULL};
    switch (expr->kind) {
    case EXPR_CONDITIONAL:
    case EXPR_SELECT:
        operands[0] = &expr->choice.if_true;
        operands[1] = &expr->choice.if_false;
        break;
    case EXPR_BINARY:
        operands[0] = &expr->binary.left;
        operands[1] = &expr->binary.right;
        break;
    case EXPR_COMMA: operands[0] = &expr->binary.right; break;
    case EXPR_INDEX: operands[0] = &expr->binary.left; break;
    case EXPR_SWIZZLE: operands[0] = &expr->swizzle.base; break;
    case EXPR_UNARY: operands[0] = &expr->unary.operand; break;
    default: assert(!"no other node has a literal type");
    }
    for (uint32_t i = 0; i < 2 && operands[i]; i++) {
        *operands[i] = literal_as(c, *operands[i], scalar);
        expr_adopt(c, expr, *operands[i]);
    }
}

Expr *literal_as(Checker *c, Expr *expr, ScalarKind scalar)
{
    const Type *type = type_with_scalar(c->context, expr->type, scalar);
    if (expr->kind == EXPR_CONSTANT)
        return fold(c, expr_unary(c, EXPR_CONVERT, expr->loc, type, expr));
    if (expr->kind == EXPR_CONVERT)
        return convert_to(c, expr->unary.operand, type);

    if (expr->kind == EXPR_BINARY || expr->kind == EXPR_UNARY)
        scalar = arithmetic_scalar(expr, scalar);
    Expr *copy = arena_copy(c->context, expr, sizeof *expr);
    copy->type = type_with_scalar(c->context, type, scalar);
    retype_operands(c, copy, scalar);
    return copy->type == type ? copy : expr_unary(c, EXPR_CONVERT, expr->loc, type, copy);
}

Expr *check_settle(Checker *c, Expr *expr)
{
    if (expr->kind == EXPR_BRACES)
        return expr_reject(c, expr->loc, "a list in braces can only initialize a variable");
    return type_is_literal(expr->type) ? literal_as(c, expr, default_scalar(expr)) : expr;
}
