/* Macro definitions. A header defines far more macros than a shader uses, so a definition only
 * remembers where its text is, and is lexed when it is first needed. */

#include "front/preprocess/preprocessor.h"

void macro_set(Preprocessor *p, const Name *name, Macro *macro)
{
    VEC_RESERVE(p->context, &p->bindings, name->id + 1);
    p->bindings.items[name->id].macro = macro;
    ((Name *)name)->was_macro = true;
    if (p->recording.number)
        passage_note_write(p, name);
}

/* Numbers a parameter, and pushes its name on `argument_tokens`. That stack is only scratch space
 * here: lex_definition reads the names back to clear their numbers. */
static void add_parameter(Preprocessor *p, Macro *macro, Token name)
{
    VEC_RESERVE(p->context, &p->parameters, name.text->id + 1);
    if (p->parameters.items[name.text->id])
        diag_error(p->context, name.loc, "the macro already has a parameter '%s'", name.text->text);
    p->parameters.items[name.text->id] = ++macro->parameter_count;
    VEC_PUSH(p->context, &p->argument_tokens, name);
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

TokenSpan macro_va_opt_content(const Macro *macro, const Token *option)
{
    uint32_t nesting = 0;
    for (const Token *token = option + 1; token < macro->body.end; token++) {
        if (token->kind == TOKEN_LEFT_PAREN)
            nesting++;
        if (!nesting || token->kind == TOKEN_VA_OPT)
            break;
        if (token->kind == TOKEN_RIGHT_PAREN && --nesting == 0)
            return (TokenSpan){option + 2, token};
    }
    return (TokenSpan){0};
}

static bool takes_argument(const Token *token)
{
    return token->kind == TOKEN_RAW_PARAMETER || token->kind == TOKEN_VA_OPT;
}

/* Reports a misplaced `#`, `##` or __VA_OPT__. */
static bool check_operators(Context *context, const Macro *macro, TokenSpan body)
{
    for (const Token *token = body.first; token < body.end; token++) {
        bool is_last = token + 1 == body.end;
        const char *problem = NULL;
        if (token->kind == TOKEN_PASTE &&
            (token == body.first || is_last || token[1].kind == TOKEN_PASTE)) {
            problem = "'##' needs a token on each side";
        } else if (token->kind == TOKEN_STRINGIZE && (is_last || !takes_argument(token + 1))) {
            problem = "'#' must be followed by a parameter of the macro";
        } else if (token->kind == TOKEN_VA_OPT) {
            TokenSpan content = macro_va_opt_content(macro, token);
            if (!content.end)
                problem = "'__VA_OPT__' must be followed by parentheses, with no other inside";
            else if (!check_operators(context, macro, content))
                return false;
        }
        if (problem) {
            diag_error(context, token->loc, "%s", problem);
            return false;
        }
    }
    return true;
}

/* Gives a token of the body the kind that says what substitution does with it. */
static void classify(const Preprocessor *p, const Macro *macro, Token *token, Token *previous)
{
    uint32_t id = token->text ? token->text->id : UINT32_MAX;
    bool pastes_raw = !front_options(p->context)->expands_before_pasting &&
                      !has_rule(p->context, RULE_PASTING_EXPANDS);
    if (id < p->parameters.capacity && p->parameters.items[id]) {
        bool is_raw =
            previous->kind == TOKEN_STRINGIZE || (previous->kind == TOKEN_PASTE && pastes_raw);
        token->kind = is_raw ? TOKEN_RAW_PARAMETER : TOKEN_PARAMETER;
        token->loc = p->parameters.items[id] - 1;
    } else if (token->kind == TOKEN_HASH_HASH) {
        token->kind = TOKEN_PASTE;
        if (previous->kind == TOKEN_PARAMETER && pastes_raw)
            previous->kind = TOKEN_RAW_PARAMETER;
    } else if (token->kind == TOKEN_HASH && macro->kind == MACRO_FUNCTION) {
        token->kind = TOKEN_STRINGIZE;
    } else if (macro->is_variadic && name_is(token->text, "__VA_OPT__")) {
        token->kind = TOKEN_VA_OPT;
    }
}

static void list_expanded_parameters(Preprocessor *p, Macro *macro)
{
    BitSet listed = {0};
    for (const Token *token = macro->body.first; token < macro->body.end; token++) {
        if (token->kind != TOKEN_PARAMETER && token->kind != TOKEN_VA_OPT)
            continue;
        uint32_t index = token->kind == TOKEN_VA_OPT ? macro->parameter_count - 1 : token->loc;
        if (!bitset_has(&listed, index))
            VEC_PUSH(lasting_home(p->context), &macro->expanded_parameters, index);
        bitset_add(p->context, &listed, index);
    }
}

/* Lexes the parameters and the body. With a cache, a macro outlives the compilation, so the body
 * goes to lasting memory. */
static void lex_definition(Preprocessor *p, Macro *macro)
{
    Lexer lexer = {.context = p->context,
                   .bytes = macro->text,
                   .cursor = macro->text,
                   .end = macro->text + macro->length,
                   .start = macro->start};
    uint32_t first_parameter = p->argument_tokens.count;
    if (macro->kind == MACRO_FUNCTION)
        lex_parameters(p, macro, &lexer);

    uint32_t first = p->argument_tokens.count;
    for (Token token, none = {0}; (token = lexer_next_in_line(&lexer)).kind != TOKEN_END;) {
        bool is_first = p->argument_tokens.count == first;
        classify(p, macro, &token, is_first ? &none : &VEC_LAST(&p->argument_tokens));
        token.flags = (is_first ? 0 : token.flags) | TOKEN_IS_IN_BODY;
        LIMIT_CHECK(p->context, TOKENS, p->argument_tokens.count - first + 1, macro->loc);
        VEC_PUSH(p->context, &p->argument_tokens, token);
    }
    uint32_t count = p->argument_tokens.count - first;
    const Token *body = arena_copy(lasting_home(p->context), p->argument_tokens.items + first,
                                   count * sizeof(Token));
    macro->body = (TokenSpan){body, body + count};
    for (uint32_t i = first_parameter; i < first; i++)
        p->parameters.items[p->argument_tokens.items[i].text->id] = 0;
    p->argument_tokens.count = first_parameter;
    if (!check_operators(p->context, macro, macro->body))
        macro->body.end = body; /* an empty body, so that expansion never meets the bad operator */
    list_expanded_parameters(p, macro);
}

/* With a cache, a macro is lexed once for all compilations, so later ones would miss a diagnostic
 * that lexing raises. Raising one therefore taints the cache, which is then reset. */
void macro_lex(Preprocessor *p, Macro *macro)
{
    if (macro->is_lexed)
        return;
    Lasting *lasting = p->context->lasting;
    uint32_t raised = p->context->diagnostics.raised;
    bool was_tainted = lasting && lasting->is_tainted;
    if (lasting)
        lasting->is_tainted = true; /* stays set if a limit abandons the compilation halfway */
    lex_definition(p, macro);
    macro->is_lexed = true;
    if (lasting)
        lasting->is_tainted = was_tainted || raised != p->context->diagnostics.raised;
}

static bool macros_equal(Preprocessor *p, Macro *a, Macro *b)
{
    if (a->kind != b->kind)
        return false;
    macro_lex(p, a);
    macro_lex(p, b);
    const Token *x = a->body.first, *y = b->body.first;
    for (; x < a->body.end && y < b->body.end && x->kind == y->kind && x->text == y->text; x++)
        y++;
    return a->parameter_count == b->parameter_count && x == a->body.end && y == b->body.end;
}

void macro_define(Preprocessor *p, Token name)
{
    Lexer *lexer = current_lexer(p);
    LIMIT_CHECK(p->context, MACROS, ++p->counts.definitions, name.loc);
    Macro *macro = NEW(lasting_home(p->context), Macro);
    macro->kind = *skip_splices(lexer->cursor) == '(' ? MACRO_FUNCTION : MACRO_OBJECT;
    macro->loc = name.loc;
    macro->start = lexer_loc(lexer);
    macro->text = lexer->cursor;
    lexer_skip_line(lexer);
    macro->length = (uint32_t)(lexer->cursor - macro->text);

    Macro *earlier = macro_find(p, name.text);
    if (earlier && !macro_is_user_defined(earlier)) {
        diag_warning(p->context, WARNING_BUILTIN_MACRO_REDEFINED, name.loc,
                     "the built-in macro '%s' is redefined", name.text->text);
    } else if (earlier && earlier->text != macro->text && !macros_equal(p, earlier, macro)) {
        diag_warning(p->context, WARNING_MACRO_REDEFINED, name.loc, "macro '%s' is redefined",
                     name.text->text);
        if (earlier->loc)
            diag_note(p->context, earlier->loc, "its earlier definition is here");
        diag_help(p->context, "put '#undef %s' before the new definition", name.text->text);
    }
    macro_set(p, name.text, macro);
    landmark_add(p, (Landmark){LANDMARK_DEFINITION, name.loc, .name = name.text});
}
