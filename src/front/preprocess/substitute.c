/* Substitutes a macro's arguments into its body, and applies `#`, `##` and __VA_OPT__. The
 * replacement is built on top of the stack `replacements`. As in the C standard, an empty argument
 * is first a placemarker token, so that `##` always has two operands; placemarkers are removed at
 * the end. */

#include "base/language/glslang_values.h"
#include "front/preprocess/expand.h"
#include "front/preprocess/scan.h"

static void append_escaped(Text *text, const char *string)
{
    for (; *string; string++) {
        if (*string == '"' || *string == '\\')
            text_append_char(text, '\\');
        text_append_char(text, *string);
    }
}

const Name *string_literal(Context *context, const char *text)
{
    Text literal = {.context = context};
    append_escaped(&literal, text);
    return name_format(context, "\"%s\"", text_string(&literal));
}

const char *string_contents(Context *context, const Name *literal)
{
    Text text = {.context = context};
    for (uint32_t i = 1; i + 1 < literal->length; i++) {
        const char *c = &literal->text[i];
        if (c[0] == '\\' && (c[1] == '"' || c[1] == '\\'))
            i++;
        text_append_char(&text, literal->text[i]);
    }
    return text_string(&text);
}

/* Text that expansion makes is source text too, and repeating it must not exhaust memory. */
static void count_text(Preprocessor *p, size_t length, Loc loc)
{
    p->counts.bytes += length;
    LIMIT_CHECK(p->context, SOURCE_BYTES, p->counts.bytes, loc);
}

static void append_spelling(Text *text, const Token *token)
{
    if (token->text)
        text_append_bytes(text, token->text->text, token->text->length);
    else
        text_append(text, token_spelling(token));
}

/* Replaces the results from `first` on with one string literal that spells them. It takes the Loc
 * of the `#`. */
static void stringize(Preprocessor *p, const MacroUse *use, const Token *hash, uint32_t first)
{
    Text *text = &p->scratch;
    text->length = 0;
    text_append_char(text, '"');
    for (uint32_t i = first; i < p->replacements.count; i++) {
        const Token *token = &p->replacements.items[i];
        if (token->kind == TOKEN_PLACEMARKER)
            continue;
        count_text(p, 2 * strlen(token_spelling(token)), use->loc);
        if (text->length > 1 && token->flags & SPACING)
            text_append_char(text, ' ');
        if (token->kind == TOKEN_STRING || token->kind == TOKEN_CHARACTER)
            append_escaped(text, token->text->text);
        else
            append_spelling(text, token);
    }
    text_append_char(text, '"');
    const Name *string = name_intern(p->context, text->bytes, text->length);
    p->replacements.items[first] = (Token){TOKEN_STRING, hash->flags, hash->loc, string};
    p->replacements.count = first + 1;
}

/* Replaces `left` with the token that it and the next one spell together, at the Loc of the `##`.
 * False if they do not form one token. */
static bool join(Preprocessor *p, const MacroUse *use, const Token *paste_operator, Token *left)
{
    enum { FREE_LENGTH = 64 }; /* shorter tokens are bounded by the limit on names instead */
    Text *text = &p->scratch;
    text->length = 0;
    append_spelling(text, left);
    append_spelling(text, left + 1);
    if (text->length > FREE_LENGTH)
        count_text(p, 4 * (size_t)text->length, use->loc);

    const Name *name = name_intern(p->context, text->bytes, text->length);
    int kind = (int)name->token_kind;
    const char *end = name->text + name->length;
    if (!kind)
        kind = scan(name->text, &end);
    if (!scan_is_token(kind) || end != name->text + name->length)
        return false;
    *left = (Token){(uint16_t)kind, (left->flags & SPACING) | TOKEN_IS_IN_BODY, paste_operator->loc,
                    token_kind_is_punctuator(kind) ? NULL : name};
    return true;
}

/* Applies `##` to the result at `index` and the one before it. */
static void paste(Preprocessor *p, const MacroUse *use, const Token *paste_operator, uint32_t index)
{
    Token *right = &p->replacements.items[index], *left = right - 1;
    if (left->kind == TOKEN_PLACEMARKER) {
        uint16_t flags = (left->flags & SPACING) | (right->flags & TOKEN_IS_IN_BODY);
        *left = (Token){right->kind, flags, right->loc, right->text};
    } else if (right->kind != TOKEN_PLACEMARKER && !join(p, use, paste_operator, left)) {
        /* DXC, like FXC, leaves alone what does not form one token, as in `a.##x` or `-##1`. */
        right->flags &= (uint16_t)~SPACING;
        return;
    }
    memmove(right, right + 1, (--p->replacements.count - index) * sizeof(Token));
}

static const Argument *argument_at(const Preprocessor *p, const MacroUse *use, uint32_t index)
{
    return &p->arguments.items[use->first_argument + index];
}

/* Finishes the tokens that replaced a parameter, from `first` on: adds a placemarker if there are
 * none, and gives the first the spacing that the parameter had. */
static inline void end_replacement(Preprocessor *p, MacroUse *use, const Token *replaced,
                                   uint32_t first)
{
    if (p->replacements.count == first) {
        push_token(p, &p->replacements, (Token){.kind = TOKEN_PLACEMARKER}, use->loc);
        use->has_placemarkers = true;
    }
    Token *token = &p->replacements.items[first];
    token->flags = (uint16_t)((token->flags & ~SPACING) | (replaced->flags & SPACING));
}

static ALWAYS_INLINE void substitute_parameter(Preprocessor *p, MacroUse *use,
                                               const Token *parameter)
{
    const Argument *argument = argument_at(p, use, parameter->loc);
    uint32_t first = p->replacements.count;
    push_span(p, &p->replacements,
              parameter->kind == TOKEN_PARAMETER ? argument->expanded : argument->written,
              use->loc);
    end_replacement(p, use, parameter, first);
}

static void substitute_span(Preprocessor *p, MacroUse *use, TokenSpan body);

/* Substitutes a __VA_OPT__, and returns what follows its closing parenthesis. DXC lacks __VA_OPT__,
 * so a shader for DXC may define a macro of that name, and then it is an ordinary name. */
static const Token *substitute_va_opt(Preprocessor *p, MacroUse *use, const Token *option)
{
    if (p->is_recording_memo)
        memo_note(p, (TokenSpan){option, option + 1});
    if (macro_find(p, option->text)) {
        Token name = {TOKEN_IDENTIFIER, option->flags, option->loc, option->text};
        push_token(p, &p->replacements, name, use->loc);
        return option + 1;
    }
    diag_warning(p->context, WARNING_NOT_DXC, use->loc,
                 "DXC does not have '__VA_OPT__', which '%s' uses", use->name->text);
    TokenSpan content = macro_va_opt_content(use->macro, option);
    TokenSpan rest = argument_at(p, use, use->macro->parameter_count - 1)->expanded;
    uint32_t first = p->replacements.count;
    if (rest.first != rest.end)
        substitute_span(p, use, content);
    end_replacement(p, use, option, first);
    return content.end + 1;
}

/* Pushes at least one token for the operand that starts here, and returns what follows it. */
static const Token *substitute_operand(Preprocessor *p, MacroUse *use, const Token *token)
{
    uint32_t first = p->replacements.count;
    if (token->kind == TOKEN_PARAMETER || token->kind == TOKEN_RAW_PARAMETER) {
        substitute_parameter(p, use, token);
    } else if (token->kind == TOKEN_STRINGIZE) {
        const Token *after = substitute_operand(p, use, token + 1);
        stringize(p, use, token, first);
        return after;
    } else if (token->kind == TOKEN_VA_OPT) {
        return substitute_va_opt(p, use, token);
    } else {
        push_token(p, &p->replacements, *token, use->loc);
    }
    return token + 1;
}

/* `, ## __VA_ARGS__` loses its comma when there are no such arguments. */
static bool is_optional_comma(const Macro *macro, const Token *paste_operator)
{
    return macro->is_variadic && paste_operator[-1].kind == TOKEN_COMMA &&
           (paste_operator[1].kind == TOKEN_PARAMETER ||
            paste_operator[1].kind == TOKEN_RAW_PARAMETER) &&
           paste_operator[1].loc == macro->parameter_count - 1;
}

/* Copies the tokens up to the first that substitution acts on, and returns that one. */
static inline const Token *copy_plain(Preprocessor *p, TokenSpan body)
{
    VEC_RESERVE(p->context, &p->replacements,
                p->replacements.count + (uint32_t)(body.end - body.first));
    Token *copy = p->replacements.items + p->replacements.count;
    const Token *token = body.first;
    while (token < body.end && !is_substitution_token(token))
        *copy++ = *token++;
    p->replacements.count += (uint32_t)(token - body.first);
    return token;
}

static void substitute_span(Preprocessor *p, MacroUse *use, TokenSpan body)
{
    count_steps(p, (size_t)(body.end - body.first), use->loc);
    for (const Token *token = body.first;
         (token = copy_plain(p, (TokenSpan){token, body.end})) < body.end;) {
        if (token->kind == TOKEN_PARAMETER) {
            substitute_parameter(p, use, token++);
            continue;
        }
        const Token *paste_operator = token->kind == TOKEN_PASTE ? token++ : NULL;
        uint32_t right = p->replacements.count;
        token = substitute_operand(p, use, token);
        if (paste_operator && !is_optional_comma(use->macro, paste_operator))
            paste(p, use, paste_operator, right);
        else if (paste_operator && p->replacements.items[right].kind == TOKEN_PLACEMARKER)
            p->replacements.items[right - 1].kind = TOKEN_PLACEMARKER;
    }
}

static bool is_changed_by_expansion(const Argument *argument)
{
    const Token *a = argument->written.first, *b = argument->expanded.first;
    for (; a < argument->written.end && b < argument->expanded.end; a++, b++) {
        if (a->kind != b->kind || a->text != b->text)
            return true;
    }
    return a < argument->written.end || b < argument->expanded.end;
}

/* Whether an operand of `##` was changed by being expanded first, as glslang does and C does
 * not. */
static bool pastes_an_expansion(const Preprocessor *p, const MacroUse *use)
{
    TokenSpan body = use->macro->body;
    for (const Token *token = body.first; token < body.end; token++) {
        bool is_joined = (token > body.first && token[-1].kind == TOKEN_PASTE) ||
                         (token + 1 < body.end && token[1].kind == TOKEN_PASTE);
        if (is_joined && token->kind == TOKEN_PARAMETER &&
            is_changed_by_expansion(argument_at(p, use, token->loc)))
            return true;
    }
    return false;
}

void substitute(Preprocessor *p, MacroUse *use)
{
    if (glslang_value_is_wanted(p->context, RULE_PASTING_EXPANDS, use->loc) &&
        pastes_an_expansion(p, use))
        lint_glslang_value(p->context, RULE_PASTING_EXPANDS, use->loc);
    uint32_t kept = p->replacements.count; /* where the next token that is no placemarker goes */
    substitute_span(p, use, use->macro->body);
    if (!use->has_placemarkers)
        return;
    for (uint32_t i = kept; i < p->replacements.count; i++) {
        if (p->replacements.items[i].kind != TOKEN_PLACEMARKER)
            p->replacements.items[kept++] = p->replacements.items[i];
    }
    p->replacements.count = kept;
}
