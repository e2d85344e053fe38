/* Evaluates the expression of an #if as it parses it, by precedence climbing. The arithmetic is in
 * 64-bit integers, or in 32-bit ones under glslang's rules. */

#include "base/language/glslang_values.h"
#include "front/preprocess/preprocessor.h"

#include <string.h>

typedef struct {
    uint64_t bits;
    bool is_unsigned;
} ConditionValue;

typedef struct {
    Preprocessor *preprocessor;
    Token token;
    uint32_t nesting;
    uint32_t unevaluated; /* above zero in the operand that `&&`, `||` or `?:` does not take */
    bool has_failed;
} ConditionEvaluator;

static const uint8_t precedences[TOKEN_KIND_COUNT] = {
    [TOKEN_QUESTION] = 1,    [TOKEN_BAR_BAR] = 2,         [TOKEN_AMPERSAND_AMPERSAND] = 3,
    [TOKEN_BAR] = 4,         [TOKEN_CARET] = 5,           [TOKEN_AMPERSAND] = 6,
    [TOKEN_EQUAL_EQUAL] = 7, [TOKEN_BANG_EQUAL] = 7,      [TOKEN_LESS] = 8,
    [TOKEN_GREATER] = 8,     [TOKEN_LESS_EQUAL] = 8,      [TOKEN_GREATER_EQUAL] = 8,
    [TOKEN_LESS_LESS] = 9,   [TOKEN_GREATER_GREATER] = 9, [TOKEN_PLUS] = 10,
    [TOKEN_MINUS] = 10,      [TOKEN_STAR] = 11,           [TOKEN_SLASH] = 11,
    [TOKEN_PERCENT] = 11,
};

enum { ANY_PRECEDENCE = 1, UNARY_PRECEDENCE = 12 };

static ConditionValue evaluate(ConditionEvaluator *e, uint8_t lowest);

static ConditionValue truth(bool holds)
{
    return (ConditionValue){holds, false};
}

/* Under glslang's rules, wraps a signed value to 32 bits. glslang has no unsigned numbers in
 * conditions, so those keep their 64 bits. */
static ConditionValue narrowed(ConditionEvaluator *e, Loc loc, ConditionValue value)
{
    Context *context = e->preprocessor->context;
    /* Flipping bit 31 and then subtracting it extends the sign of the low 32 bits. */
    uint64_t bits = ((value.bits & UINT32_MAX) ^ 0x80000000U) - 0x80000000U;
    if (bits == value.bits || value.is_unsigned || !has_rule(context, RULE_NARROW_CONDITIONS))
        return value;
    if (!e->unevaluated)
        lint_glslang_value(context, RULE_NARROW_CONDITIONS, loc);
    return (ConditionValue){bits, false};
}

static Token advance(ConditionEvaluator *e)
{
    Token token = e->token;
    if (!e->has_failed)
        e->token = expand_next(e->preprocessor);
    return token;
}

/* Only the first error of a line is reported: from then on, the line seems to have ended. */
static ConditionValue fail(ConditionEvaluator *e, Token token, const char *message)
{
    Context *context = e->preprocessor->context;
    if (!e->has_failed && token.kind == TOKEN_STRAY)
        report_stray(context, &token);
    else if (!e->has_failed)
        diag_error(context, token.loc, "%s", message);
    e->has_failed = true;
    e->token.kind = TOKEN_END;
    return truth(false);
}

static void expect_raw(ConditionEvaluator *e, TokenKind kind)
{
    Token token = expand_next_raw(e->preprocessor);
    if (token.kind != kind)
        fail(e, token, kind == TOKEN_LEFT_PAREN ? "expected '('" : "expected ')'");
}

static ConditionValue number_value(ConditionEvaluator *e, Token token)
{
    const char *c = token.text->text;
    uint64_t base = 10, bits = 0;
    if (c[0] == '0') {
        base = ascii_lower(c[1]) == 'x' ? 16 : ascii_lower(c[1]) == 'b' ? 2 : 8;
        c += base == 8 ? 0 : 2;
    }
    static const char digits[] = "0123456789abcdef";
    for (const char *found; (found = memchr(digits, ascii_lower(*c), (size_t)base)) != NULL; c++) {
        uint64_t digit = (uint64_t)(found - digits);
        if (bits > (UINT64_MAX - digit) / base)
            return fail(e, token, "this number does not fit in 64 bits");
        bits = bits * base + digit;
    }
    if (c[strspn(c, "uUlL")] != '\0')
        return fail(e, token, "the preprocessor computes only with integers");
    ConditionValue value = {bits, bits > INT64_MAX || strpbrk(c, "uU")};
    return bits <= UINT32_MAX ? narrowed(e, token.loc, value) : value;
}

static ConditionValue character_value(ConditionEvaluator *e, Token token)
{
    /* The meaning of the last escape, `\0`, is the zero that ends `meanings`. */
    static const char escapes[] = "\\'\"ntr0", meanings[] = "\\'\"\n\t\r";
    const char *text = token.text->text, *escape = strchr(escapes, text[2]);
    if (token.text->length == 3)
        return (ConditionValue){(unsigned char)text[1], false};
    if (token.text->length == 4 && text[1] == '\\' && escape)
        return (ConditionValue){(unsigned char)meanings[escape - escapes], false};
    return fail(e, token, "expected one character between the quotes");
}

/* defined = "defined" ( name | "(" name ")" ) */
static ConditionValue defined_value(ConditionEvaluator *e)
{
    Token name = expand_next_raw(e->preprocessor);
    bool has_parentheses = name.kind == TOKEN_LEFT_PAREN;
    if (has_parentheses)
        name = expand_next_raw(e->preprocessor);
    if (!token_is_word(&name))
        return fail(e, name, "expected the name of a macro after 'defined'");
    if (has_parentheses)
        expect_raw(e, TOKEN_RIGHT_PAREN);
    return truth(macro_find(e->preprocessor, name.text));
}

/* The value of a word that macro expansion has left: `defined`, __has_include, `true`, or else
 * zero. */
static ConditionValue word_value(ConditionEvaluator *e)
{
    if (name_is(e->token.text, "defined"))
        return defined_value(e);
    const Macro *macro = macro_find(e->preprocessor, e->token.text);
    bool is_truth = e->token.kind == TOKEN_TRUE || e->token.kind == TOKEN_FALSE;
    if (!macro && !is_truth && !e->unevaluated)
        diag_warning(e->preprocessor->context, WARNING_UNDEF, e->token.loc,
                     "'%s' is not a macro, and counts as 0", e->token.text->text);
    if (e->token.kind == TOKEN_TRUE && has_rule(e->preprocessor->context, RULE_TRUE_IS_NO_NUMBER)) {
        lint_glslang_value(e->preprocessor->context, RULE_TRUE_IS_NO_NUMBER, e->token.loc);
        return truth(false);
    }
    if (!macro || macro->kind != MACRO_HAS_INCLUDE)
        return truth(e->token.kind == TOKEN_TRUE);

    expect_raw(e, TOKEN_LEFT_PAREN);
    bool holds = !e->has_failed && include_exists(e->preprocessor);
    expect_raw(e, TOKEN_RIGHT_PAREN);
    return truth(holds);
}

static ConditionValue evaluate_unary(ConditionEvaluator *e)
{
    ConditionValue value;
    if (token_is_word(&e->token)) {
        value = word_value(e);
        advance(e);
        return value;
    }
    Token token = advance(e);
    switch (token.kind) {
    case TOKEN_NUMBER: return number_value(e, token);
    case TOKEN_CHARACTER: return character_value(e, token);
    case TOKEN_PLUS: return evaluate(e, UNARY_PRECEDENCE);
    case TOKEN_BANG: return truth(!evaluate(e, UNARY_PRECEDENCE).bits);
    case TOKEN_MINUS:
    case TOKEN_TILDE:
        value = evaluate(e, UNARY_PRECEDENCE);
        value.bits = token.kind == TOKEN_MINUS ? 0 - value.bits : ~value.bits;
        return value;
    case TOKEN_LEFT_PAREN:
        value = evaluate(e, ANY_PRECEDENCE);
        token = advance(e);
        return token.kind == TOKEN_RIGHT_PAREN ? value : fail(e, token, "expected ')'");
    default: return fail(e, token, "expected a value in the condition");
    }
}

static bool is_negative(ConditionValue value)
{
    return !value.is_unsigned && value.bits > INT64_MAX;
}

static bool is_less(ConditionValue a, ConditionValue b)
{
    return is_negative(a) != is_negative(b) ? is_negative(a) : a.bits < b.bits;
}

/* Divides magnitudes, since the one signed quotient that overflows would trap. */
static uint64_t divide(ConditionEvaluator *e, Token op, ConditionValue a, ConditionValue b)
{
    if (b.bits == 0)
        return e->unevaluated ? 0 : fail(e, op, "the condition divides by zero").bits;
    uint64_t x = is_negative(a) ? 0 - a.bits : a.bits, y = is_negative(b) ? 0 - b.bits : b.bits;
    if (op.kind == TOKEN_PERCENT)
        return is_negative(a) ? 0 - x % y : x % y;
    return is_negative(a) != is_negative(b) ? 0 - x / y : x / y;
}

static ConditionValue shift(TokenKind op, ConditionValue a, uint64_t count)
{
    uint64_t sign = is_negative(a) ? UINT64_MAX : 0;
    if (op == TOKEN_LESS_LESS)
        a.bits = count < 64 ? a.bits << count : 0;
    else
        a.bits = count < 64 ? ((a.bits ^ sign) >> count) ^ sign : sign;
    return a;
}

static ConditionValue apply(ConditionEvaluator *e, Token op, ConditionValue a, ConditionValue b)
{
    if (op.kind == TOKEN_LESS_LESS || op.kind == TOKEN_GREATER_GREATER)
        return shift(op.kind, a, b.bits);
    a.is_unsigned = b.is_unsigned = a.is_unsigned || b.is_unsigned;
    switch (op.kind) {
    case TOKEN_BAR_BAR: return truth(a.bits || b.bits);
    case TOKEN_AMPERSAND_AMPERSAND: return truth(a.bits && b.bits);
    case TOKEN_EQUAL_EQUAL: return truth(a.bits == b.bits);
    case TOKEN_BANG_EQUAL: return truth(a.bits != b.bits);
    case TOKEN_LESS: return truth(is_less(a, b));
    case TOKEN_GREATER: return truth(is_less(b, a));
    case TOKEN_LESS_EQUAL: return truth(!is_less(b, a));
    case TOKEN_GREATER_EQUAL: return truth(!is_less(a, b));
    case TOKEN_BAR: a.bits |= b.bits; break;
    case TOKEN_CARET: a.bits ^= b.bits; break;
    case TOKEN_AMPERSAND: a.bits &= b.bits; break;
    case TOKEN_PLUS: a.bits += b.bits; break;
    case TOKEN_MINUS: a.bits -= b.bits; break;
    case TOKEN_STAR: a.bits *= b.bits; break;
    default: a.bits = divide(e, op, a, b); break;
    }
    return a;
}

static ConditionValue evaluate_if(ConditionEvaluator *e, bool is_taken, uint8_t lowest)
{
    if (is_taken)
        return evaluate(e, lowest);
    e->unevaluated++;
    ConditionValue value = evaluate(e, lowest);
    e->unevaluated--;
    return value;
}

static ConditionValue evaluate_choice(ConditionEvaluator *e, bool condition)
{
    ConditionValue first = evaluate_if(e, condition, ANY_PRECEDENCE);
    Token colon = advance(e);
    if (colon.kind != TOKEN_COLON)
        return fail(e, colon, "expected ':'");
    ConditionValue second = evaluate_if(e, !condition, ANY_PRECEDENCE);
    return (ConditionValue){condition ? first.bits : second.bits,
                            first.is_unsigned || second.is_unsigned};
}

static ConditionValue evaluate(ConditionEvaluator *e, uint8_t lowest)
{
    LIMIT_CHECK(e->preprocessor->context, NESTING, ++e->nesting, e->token.loc);
    ConditionValue value = evaluate_unary(e);
    while (precedences[e->token.kind] >= lowest) {
        Token op = advance(e);
        if (op.kind == TOKEN_QUESTION) {
            value = evaluate_choice(e, value.bits != 0);
            continue;
        }
        bool is_decided = op.kind == (value.bits ? TOKEN_BAR_BAR : TOKEN_AMPERSAND_AMPERSAND);
        value = apply(e, op, value, evaluate_if(e, !is_decided, precedences[op.kind] + 1));
        value = narrowed(e, op.loc, value);
    }
    e->nesting--;
    return value;
}

bool condition_holds(Preprocessor *p)
{
    ConditionEvaluator e = {.preprocessor = p};
    advance(&e);
    ConditionValue value = evaluate(&e, ANY_PRECEDENCE);
    if (e.token.kind != TOKEN_END)
        fail(&e, e.token, "expected an operator or the end of the condition");
    expand_skip_line(p);
    return value.bits && !e.has_failed;
}
