/* Macro definitions. A header defines far more macros than a shader uses, so a definition only
 * remembers where its text is, and is lexed when it is first needed. */

#include "preprocess/preprocessor.h"

void macro_set(Preprocessor *p, const Name *name, Macro *macro)
{
    VEC_RESERVE(p->context, &p->macros, name->id + 1);
    p->macros.items[name->id] = macro;
}

static void add_parameter(Preprocessor *p, Macro *macro, Token name)
{
    VEC_RESERVE(p->context, &p->parameters, name.text->id + 1);
    if (p->parameters.items[name.text->id])
        diag_error(p->context, name.loc, "the macro already has a parameter '%s'", name.text->text);
    p->parameters.items[name.text->id] = ++macro->parameter_count;
    VEC_PUSH(p->context, &p->work, name);
}

/* parameters = "(" [ name { "," name } [ [ "," ] "..." ] | "..." ] ")" */
static void lex_parameters(Preprocessor *p, Macro *macro, Lexer *lexer)
{
    lexer_next_in_line(lexer);
    Token token = lexer_next_in_line(lexer);
    if (token.kind == TOKEN_RIGHT_PAREN)
        return;
    for (;; token = lexer_next_in_line(lexer)) {
        if (token.kind == TOKEN_ELLIPSIS) {
            add_parameter(p, macro, (Token){.text = name_of(p->context, "__VA_ARGS__")});
        } else if (token_is_word(&token)) {
            add_parameter(p, macro, token);
            token = lexer_next_in_line(lexer);
        } else {
            diag_error(p->context, token.loc, "expected the name of a macro parameter");
            return;
        }
        macro->is_variadic = token.kind == TOKEN_ELLIPSIS;
        if (macro->is_variadic)
            token = lexer_next_in_line(lexer);
        if (token.kind != TOKEN_COMMA || macro->is_variadic)
            break;
    }
    if (token.kind != TOKEN_RIGHT_PAREN)
        diag_error(p->context, token.loc, "expected ')' after the macro's parameters");
}

/* Reports a misplaced `#` or `##`, and empties the body so that expansion need not care. */
static void check_operators(Context *context, Macro *macro)
{
    for (uint32_t i = 0; i < macro->body_count; i++) {
        const Token *token = &macro->body[i];
        bool is_last = i + 1 == macro->body_count;
        if (token->kind == TOKEN_HASH_HASH && (i == 0 || is_last)) {
            diag_error(context, token->loc, "'##' needs a token on each side");
            macro->body_count = 0;
        } else if (token->kind == TOKEN_HASH && macro->kind == MACRO_FUNCTION &&
                   (is_last || token[1].kind != TOKEN_PARAMETER)) {
            diag_error(context, token->loc, "'#' must be followed by a parameter of the macro");
            macro->body_count = 0;
        }
    }
}

void macro_lex(Preprocessor *p, Macro *macro)
{
    if (macro->is_lexed)
        return;
    macro->is_lexed = true;

    Lexer lexer = {p->context, macro->source, macro->text, 0, NO_LOC};
    uint32_t first_parameter = p->work.count;
    if (macro->kind == MACRO_FUNCTION)
        lex_parameters(p, macro, &lexer);

    uint32_t first = p->work.count;
    for (Token token; (token = lexer_next_in_line(&lexer)).kind != TOKEN_END;) {
        uint32_t id = token.text ? token.text->id : UINT32_MAX;
        if (id < p->parameters.capacity && p->parameters.items[id]) {
            token.kind = TOKEN_PARAMETER;
            token.loc = p->parameters.items[id] - 1;
        }
        if (p->work.count == first)
            token.flags = 0;
        LIMIT_CHECK(p->context, MACRO_TOKENS, ++p->expanded, macro->loc);
        VEC_PUSH(p->context, &p->work, token);
    }
    macro->body_count = p->work.count - first;
    if (macro->body_count)
        macro->body =
            arena_copy(p->context, p->work.items + first, macro->body_count * sizeof(Token));
    for (uint32_t i = first_parameter; i < first; i++)
        p->parameters.items[p->work.items[i].text->id] = 0;
    p->work.count = first_parameter;
    check_operators(p->context, macro);
}

static bool macros_equal(Preprocessor *p, Macro *a, Macro *b)
{
    if (a->kind != b->kind)
        return false;
    macro_lex(p, a);
    macro_lex(p, b);
    if (a->parameter_count != b->parameter_count || a->body_count != b->body_count)
        return false;
    for (uint32_t i = 0; i < a->body_count; i++) {
        if (a->body[i].kind != b->body[i].kind || a->body[i].text != b->body[i].text)
            return false;
    }
    return true;
}

void macro_define(Preprocessor *p, Token name)
{
    Lexer *lexer = current_lexer(p);
    LIMIT_CHECK(p->context, MACROS, ++p->definitions, name.loc);
    Macro *macro = NEW(p->context, Macro);
    macro->kind = *skip_splices(lexer->cursor) == '(' ? MACRO_FUNCTION : MACRO_OBJECT;
    macro->loc = name.loc;
    macro->source = lexer->source;
    macro->text = lexer->cursor;
    lexer_skip_line(lexer);

    Macro *earlier = macro_find(p, name.text);
    if (earlier && earlier->text != macro->text && !macros_equal(p, earlier, macro)) {
        diag_warning(p->context, WARNING_MACRO_REDEFINED, name.loc, "macro '%s' is redefined",
                     name.text->text);
        if (earlier->loc)
            diag_note(p->context, earlier->loc, "its earlier definition is here");
        diag_help(p->context, "put '#undef %s' before the new definition", name.text->text);
    }
    macro_set(p, name.text, macro);
}
