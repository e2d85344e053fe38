/* Macro expansion. What a macro produces is pushed back in front of the input, followed by a marker
 * that ends the macro's expansion when it is read, so rescanning is just more reading. Arguments
 * and results are built on one stack, and an expansion allocates nothing. */

#include "preprocess/preprocessor.h"
#include "preprocess/scan.h"

#include <string.h>

enum {
    TOKEN_LEAVES_MACRO = TOKEN_PARAMETER + 1, /* its text is the macro's name */
    TOKEN_PLACEMARKER,                        /* an empty operand of ## */
    SPACING = TOKEN_STARTS_LINE | TOKEN_FOLLOWS_SPACE,
};

/* One use of a macro. */
typedef struct {
    const Macro *macro;
    Token name;
    uint32_t first_argument;
} Use;

static void push_work(Preprocessor *p, Token token, Loc loc)
{
    LIMIT_CHECK(p->context, MACRO_TOKENS, ++p->expanded, loc);
    VEC_PUSH(p->context, &p->work, token);
}

/* Arranges for a range of the work stack to be read next, and then `last`. */
static void push_pending(Preprocessor *p, uint32_t first, uint32_t end, Token last)
{
    VEC_RESERVE(p->context, &p->pending, p->pending.count + (end - first) + 1);
    p->pending.items[p->pending.count++] = last;
    while (end-- > first) {
        if (p->work.items[end].kind != TOKEN_PLACEMARKER)
            p->pending.items[p->pending.count++] = p->work.items[end];
    }
}

Token expand_next_raw(Preprocessor *p)
{
    while (p->pending.count) {
        Token token = VEC_POP(&p->pending);
        Macro *macro = macro_find(p, token.text);
        if (token.kind != TOKEN_LEAVES_MACRO) {
            if (macro && macro->is_expanding)
                token.flags |= TOKEN_NEVER_EXPANDS;
            return token;
        }
        if (macro)
            macro->is_expanding = false;
        p->depth--;
    }
    return read_file_token(p);
}

void expand_skip_line(Preprocessor *p)
{
    lexer_skip_line(current_lexer(p));
    while (p->pending.count)
        expand_next_raw(p);
}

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
    p->bytes_read += length;
    LIMIT_CHECK(p->context, SOURCE_BYTES, p->bytes_read, loc);
}

static Token stringize(Preprocessor *p, Argument argument, Loc loc)
{
    Text text = {.context = p->context};
    text_append_char(&text, '"');
    for (uint32_t i = argument.first; i < argument.end; i++) {
        const Token *token = &p->work.items[i];
        count_text(p, 4 * strlen(token_spelling(token)), loc);
        if (i > argument.first && token->flags & SPACING)
            text_append_char(&text, ' ');
        if (token->kind == TOKEN_STRING || token->kind == TOKEN_CHARACTER)
            append_escaped(&text, token->text->text);
        else
            text_append(&text, token_spelling(token));
    }
    text_append_char(&text, '"');
    return (Token){TOKEN_STRING, 0, loc, name_intern(p->context, text.bytes, text.length)};
}

/* Joins the token at `right` on the work stack to the one before it. */
static void paste(Preprocessor *p, uint32_t right, Loc loc)
{
    Token *a = &p->work.items[right - 1], *b = a + 1;
    if (a->kind == TOKEN_PLACEMARKER) {
        *a = (Token){b->kind, a->flags, b->loc, b->text};
    } else if (b->kind != TOKEN_PLACEMARKER) {
        const char *left_text = token_spelling(a), *right_text = token_spelling(b), *end;
        size_t left_length = strlen(left_text), length = left_length + strlen(right_text);
        count_text(p, 2 * length, loc);
        char *text = arena_allocate(p->context, length + 1);
        memcpy(text, left_text, left_length + 1);
        memcpy(text + left_length, right_text, length - left_length + 1);

        /* DXC, like FXC, leaves alone what does not form one token, as in `a.##x` or `-##1`. */
        int kind = scan(text, &end);
        if (kind >= TOKEN_KIND_COUNT || end != text + length) {
            b->flags &= (uint16_t)~SPACING;
            return;
        }
        bool is_punctuator = kind >= TOKEN_FIRST_PUNCTUATOR && kind < TOKEN_FIRST_KEYWORD;
        *a = (Token){(uint16_t)kind, a->flags & SPACING, loc,
                     is_punctuator ? NULL : name_intern(p->context, text, length)};
    }
    memmove(b, b + 1, (--p->work.count - right) * sizeof(Token));
}

static bool is_pasted_raw(const Preprocessor *p, const Macro *macro, uint32_t i)
{
    if (p->context->options->expands_before_pasting)
        return false;
    return (i > 0 && macro->body[i - 1].kind == TOKEN_HASH_HASH) ||
           (i + 1 < macro->body_count && macro->body[i + 1].kind == TOKEN_HASH_HASH);
}

static bool is_stringized(const Macro *macro, uint32_t i)
{
    return i > 0 && macro->kind == MACRO_FUNCTION && macro->body[i - 1].kind == TOKEN_HASH;
}

static Argument *argument_for(Preprocessor *p, const Use *use, const Token *parameter)
{
    return &p->arguments.items[use->first_argument + parameter->loc];
}

/* Expands the macros in each argument that the body uses other than with `#` or `##`. */
static void expand_arguments(Preprocessor *p, const Use *use)
{
    for (uint32_t i = 0; i < use->macro->body_count; i++) {
        const Token *parameter = &use->macro->body[i];
        if (parameter->kind != TOKEN_PARAMETER || is_pasted_raw(p, use->macro, i) ||
            is_stringized(use->macro, i))
            continue;
        Argument argument = *argument_for(p, use, parameter);
        if (argument.is_expanded)
            continue;
        push_pending(p, argument.first, argument.end, (Token){TOKEN_END, 0, use->name.loc, NULL});
        argument.expanded_first = p->work.count;
        for (Token token; (token = expand_next(p)).kind != TOKEN_END;)
            push_work(p, token, use->name.loc);
        argument.expanded_end = p->work.count;
        argument.is_expanded = true;
        *argument_for(p, use, parameter) = argument;
    }
}

/* Pushes what stands for the body's token `i`: at least one token. */
static void substitute_token(Preprocessor *p, const Use *use, uint32_t i)
{
    Token token = use->macro->body[i];
    Loc loc = use->name.loc;
    if (token.kind != TOKEN_PARAMETER) {
        token.loc = loc;
        push_work(p, token, loc);
        return;
    }

    Argument argument = *argument_for(p, use, &token);
    uint32_t start = p->work.count;
    if (is_stringized(use->macro, i)) {
        Token string = stringize(p, argument, loc);
        string.flags = use->macro->body[i - 1].flags;
        push_work(p, string, loc);
        return;
    }
    bool is_raw = is_pasted_raw(p, use->macro, i);
    uint32_t end = is_raw ? argument.end : argument.expanded_end;
    for (uint32_t k = is_raw ? argument.first : argument.expanded_first; k < end; k++)
        push_work(p, p->work.items[k], loc);
    if (p->work.count == start)
        push_work(p, (Token){TOKEN_PLACEMARKER, 0, loc, NULL}, loc);
    Token *first = &p->work.items[start];
    first->flags = (uint16_t)((first->flags & ~SPACING) | token.flags);
}

/* `, ## __VA_ARGS__` loses its comma when there are no such arguments. */
static bool is_optional_comma(const Macro *macro, uint32_t i)
{
    return macro->is_variadic && i >= 2 && macro->body[i - 2].kind == TOKEN_COMMA &&
           macro->body[i].kind == TOKEN_PARAMETER &&
           macro->body[i].loc == macro->parameter_count - 1;
}

static void substitute(Preprocessor *p, const Use *use)
{
    const Macro *macro = use->macro;
    for (uint32_t i = 0; i < macro->body_count; i++) {
        bool pastes = macro->body[i].kind == TOKEN_HASH_HASH;
        if (pastes)
            i++;
        if (i + 1 < macro->body_count && is_stringized(macro, i + 1))
            i++;
        uint32_t start = p->work.count;
        substitute_token(p, use, i);
        if (!pastes)
            continue;
        if (!is_optional_comma(macro, i))
            paste(p, start, use->name.loc);
        else if (p->work.items[start].kind == TOKEN_PLACEMARKER)
            p->work.items[start - 1].kind = TOKEN_PLACEMARKER;
    }
}

static void end_argument(Preprocessor *p, uint32_t first)
{
    VEC_PUSH(p->context, &p->arguments, (Argument){.first = first, .end = p->work.count});
}

/* Reads from just after the opening parenthesis. False if it is never closed. */
static bool collect_arguments(Preprocessor *p, const Use *use)
{
    uint32_t first = p->work.count;
    for (uint32_t nesting = 0;;) {
        Token token = expand_next_raw(p);
        if (token.kind == TOKEN_END) {
            diag_error(p->context, use->name.loc, "the arguments of macro '%s' are never closed",
                       use->name.text->text);
            VEC_PUSH(p->context, &p->pending, token);
            return false;
        }
        if (nesting == 0 && token.kind == TOKEN_RIGHT_PAREN) {
            end_argument(p, first);
            return true;
        }
        uint32_t number = p->arguments.count - use->first_argument + 1;
        bool takes_commas = use->macro->is_variadic && number == use->macro->parameter_count;
        if (nesting == 0 && token.kind == TOKEN_COMMA && !takes_commas) {
            LIMIT_CHECK(p->context, MACRO_TOKENS, ++p->expanded, use->name.loc);
            end_argument(p, first);
            first = p->work.count;
            continue;
        }
        nesting += token.kind == TOKEN_LEFT_PAREN;
        nesting -= token.kind == TOKEN_RIGHT_PAREN;
        push_work(p, token, use->name.loc);
    }
}

static bool check_argument_count(Preprocessor *p, const Use *use)
{
    const Macro *macro = use->macro;
    uint32_t given = p->arguments.count - use->first_argument;
    bool is_empty = given == 1 && VEC_LAST(&p->arguments).first == VEC_LAST(&p->arguments).end;
    if (given == macro->parameter_count || (is_empty && macro->parameter_count == 0))
        return true;
    uint32_t needed = macro->parameter_count - macro->is_variadic;
    if (given == needed) {
        end_argument(p, p->work.count);
        return true;
    }
    diag_error(p->context, use->name.loc, "macro '%s' takes %s%u argument%s, but is given %u",
               use->name.text->text, macro->is_variadic ? "at least " : "", needed,
               needed == 1 ? "" : "s", is_empty ? 0 : given);
    diag_note(p->context, macro->loc, "it is defined here");
    return false;
}

static bool accept_raw(Preprocessor *p, TokenKind kind)
{
    Token token = expand_next_raw(p);
    if (token.kind != kind)
        VEC_PUSH(p->context, &p->pending, token);
    return token.kind == kind;
}

static void expand_macro(Preprocessor *p, Macro *macro, Token name)
{
    macro_lex(p, macro);
    Use use = {macro, name, p->arguments.count};
    uint32_t base = p->work.count;
    uint16_t spacing = (name.flags | p->carried_flags) & SPACING;
    bool is_function = macro->kind == MACRO_FUNCTION;
    p->carried_flags = 0;
    if (!is_function || (collect_arguments(p, &use) && check_argument_count(p, &use))) {
        LIMIT_CHECK(p->context, MACRO_DEPTH, ++p->depth, name.loc);
        if (is_function)
            expand_arguments(p, &use);
        uint32_t first = p->work.count;
        substitute(p, &use);
        push_pending(p, first, p->work.count, (Token){TOKEN_LEAVES_MACRO, 0, name.loc, name.text});
        macro->is_expanding = true;
    }
    p->carried_flags = spacing;
    p->work.count = base;
    p->arguments.count = use.first_argument;
}

/* pragma-operator = "_Pragma" "(" string ")" */
static void run_pragma_operator(Preprocessor *p, Token name)
{
    Token string = {0};
    LIMIT_CHECK(p->context, MACRO_DEPTH, ++p->depth, name.loc);
    if (accept_raw(p, TOKEN_LEFT_PAREN) && (string = expand_next(p)).kind == TOKEN_END)
        VEC_PUSH(p->context, &p->pending, string);
    if (string.kind == TOKEN_STRING && accept_raw(p, TOKEN_RIGHT_PAREN))
        pragma_run_string(p, string);
    else
        diag_error(p->context, name.loc, "'_Pragma' takes a string in parentheses");
    p->depth--;
}

static Token number_token(Context *context, Token name, uint32_t value)
{
    return (Token){TOKEN_NUMBER, name.flags, name.loc, name_format(context, "%u", value)};
}

static Token expand_built_in(Preprocessor *p, MacroKind kind, Token name)
{
    Context *context = p->context;
    switch (kind) {
    case MACRO_LINE: return number_token(context, name, source_position(context, name.loc).line);
    case MACRO_COUNTER: return number_token(context, name, p->counter++);
    case MACRO_FILE:
        name.kind = TOKEN_STRING;
        name.text = string_literal(context, source_position(context, name.loc).path);
        return name;
    default: return name; /* only #if gives it a meaning */
    }
}

Token expand_next(Preprocessor *p)
{
    for (;;) {
        Token token = expand_next_raw(p);
        Macro *macro = token.flags & TOKEN_NEVER_EXPANDS ? NULL : macro_find(p, token.text);
        if (macro) {
            if (macro->kind == MACRO_OBJECT ||
                (macro->kind == MACRO_FUNCTION && accept_raw(p, TOKEN_LEFT_PAREN))) {
                expand_macro(p, macro, token);
                continue;
            }
            if (macro->kind == MACRO_PRAGMA && !p->in_directive) {
                run_pragma_operator(p, token);
                continue;
            }
            token = expand_built_in(p, macro->kind, token);
        }
        token.flags |= p->carried_flags;
        p->carried_flags = 0;
        return token;
    }
}
