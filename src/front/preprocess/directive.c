/* Reads files: finds the directives among the tokens, runs them, and skips inactive regions. */

#include "front/preprocess/preprocessor.h"

#include <string.h>

typedef enum {
    DIRECTIVE_DEFINE,
    DIRECTIVE_IF,
    DIRECTIVE_IFDEF,
    DIRECTIVE_IFNDEF,
    DIRECTIVE_ENDIF,
    DIRECTIVE_ELSE,
    DIRECTIVE_ELIF,
    DIRECTIVE_INCLUDE,
    DIRECTIVE_UNDEF,
    DIRECTIVE_PRAGMA,
    DIRECTIVE_LINE,
    DIRECTIVE_ERROR,
    DIRECTIVE_WARNING,
    DIRECTIVE_UNKNOWN,
} Directive;

/* Padded with zeros, as a Name's text is, so that a comparison is of eight bytes at once. */
static const char directive_names[DIRECTIVE_UNKNOWN][NAME_CHUNK] = {
    [DIRECTIVE_DEFINE] = "define",   [DIRECTIVE_IF] = "if",           [DIRECTIVE_IFDEF] = "ifdef",
    [DIRECTIVE_IFNDEF] = "ifndef",   [DIRECTIVE_ENDIF] = "endif",     [DIRECTIVE_ELSE] = "else",
    [DIRECTIVE_ELIF] = "elif",       [DIRECTIVE_INCLUDE] = "include", [DIRECTIVE_UNDEF] = "undef",
    [DIRECTIVE_PRAGMA] = "pragma",   [DIRECTIVE_LINE] = "line",       [DIRECTIVE_ERROR] = "error",
    [DIRECTIVE_WARNING] = "warning",
};

static Directive directive_of(const Token *name)
{
    if (!name->text)
        return DIRECTIVE_UNKNOWN;
    Directive directive = DIRECTIVE_DEFINE;
    while (directive < DIRECTIVE_UNKNOWN &&
           memcmp(name->text->text, directive_names[directive], NAME_CHUNK) != 0)
        directive++;
    return directive;
}

static bool read_macro_name(Preprocessor *p, Token *name)
{
    *name = lexer_next_in_line(current_lexer(p));
    if (token_is_word(name) && !name_is(name->text, "defined"))
        return true;
    diag_error(p->context, name->loc, "expected the name of a macro");
    name->text = NULL;
    return false;
}

void expect_end_of_directive(Preprocessor *p, const char *directive)
{
    Lexer rest = *current_lexer(p);
    if (*rest.cursor == '\n' || *rest.cursor == '\r')
        return;
    Token extra = lexer_next_in_line(&rest);
    if (extra.kind == TOKEN_END)
        return;
    diag_warning(p->context, WARNING_EXTRA_TOKENS, extra.loc, "'#%s' ignores the rest of its line",
                 directive);
    if (extra.kind == TOKEN_BAR_BAR || extra.kind == TOKEN_AMPERSAND_AMPERSAND)
        diag_help(p->context, "to test several macros, write '#if defined(A) %s defined(B)'",
                  token_spelling(&extra));
    else if ((strcmp(directive, "else") == 0 || strcmp(directive, "endif") == 0) &&
             extra.kind == TOKEN_IF)
        diag_help(p->context, "write '#elif'");
    else
        diag_fix(p->context, extra.loc, "", "// ");
}

static bool is_inside_conditional(Preprocessor *p, Token name)
{
    if (p->conditionals.count > VEC_LAST(&p->inputs).outer_conditionals)
        return true;
    diag_error(p->context, name.loc, "'#%s' has no '#if' before it", name.text->text);
    return false;
}

/* For a file that did not define its include guard: warns if the #define after the #ifndef looks
 * like a misspelling of the guard. */
static void check_guard_spelling(Preprocessor *p, const Name *guard)
{
    Lexer lexer = lexer_start(p->context, VEC_LAST(&p->inputs).source);
    Token words[6]; /* # ifndef GUARD # define NAME */
    for (uint32_t i = 0; i < COUNT_OF(words); i++)
        words[i] = lexer_next(&lexer);
    if (words[3].kind != TOKEN_HASH || directive_of(&words[4]) != DIRECTIVE_DEFINE ||
        !words[5].text)
        return;
    Speller speller = {.word = words[5].text->text};
    speller_offer(&speller, guard->text);
    if (!speller.best)
        return;
    diag_warning(p->context, WARNING_HEADER_GUARD, words[5].loc,
                 "the guard tests '%s' but defines '%s'", guard->text, speller.word);
    diag_suggest(p->context, &speller);
}

/* Runs an #endif. If it ends the file, and its #ifndef began the file, that macro is an include
 * guard, and a later #include can skip the file while the macro is defined. */
static void end_conditional(Preprocessor *p)
{
    const Name *guard = VEC_POP(&p->conditionals).guard;
    expect_end_of_directive(p, "endif");
    if (!guard)
        return;
    Lexer rest = *current_lexer(p);
    lexer_skip_line(&rest);
    if (lexer_next(&rest).kind != TOKEN_END)
        return;
    VEC_LAST(&p->inputs).file->guard = guard;
    if (!macro_find(p, guard))
        check_guard_spelling(p, guard);
}

/* Runs an #else or #elif, and returns whether its region is active. */
static bool take_alternative(Preprocessor *p, Directive directive, Token name)
{
    Conditional *conditional = &VEC_LAST(&p->conditionals);
    if (conditional->has_else) {
        diag_error(p->context, name.loc, "'#%s' comes after '#else'", name.text->text);
        diag_note(p->context, conditional->loc, "the conditional begins here");
    }
    conditional->guard = NULL;
    if (directive == DIRECTIVE_ELSE) {
        conditional->has_else = true;
        expect_end_of_directive(p, "else");
    }
    if (conditional->was_taken)
        return false;
    conditional->was_taken = directive == DIRECTIVE_ELSE || condition_holds(p);
    return conditional->was_taken;
}

/* Skips to the directive that begins an active region or ends the conditional. */
static void skip_inactive(Preprocessor *p)
{
    Landmark region = {LANDMARK_INACTIVE, .loc = lexer_loc(current_lexer(p))};
    for (uint32_t nesting = 0; lexer_skip_to_directive(current_lexer(p));) {
        Token name = lexer_next_in_line(current_lexer(p));
        Directive directive = directive_of(&name);
        bool is_alternative = directive == DIRECTIVE_ELSE || directive == DIRECTIVE_ELIF;
        if (directive == DIRECTIVE_IF || directive == DIRECTIVE_IFDEF ||
            directive == DIRECTIVE_IFNDEF) {
            nesting++;
        } else if (nesting) {
            if (directive == DIRECTIVE_ENDIF)
                nesting--;
        } else if (is_alternative || directive == DIRECTIVE_ENDIF) {
            region.end = name.loc;
            landmark_add(p, region);
            if (!is_alternative)
                end_conditional(p);
            if (!is_alternative || take_alternative(p, directive, name))
                return;
            region.loc = lexer_loc(current_lexer(p));
        }
    }
}

static void begin_conditional(Preprocessor *p, Directive directive, Token name, bool begins_file)
{
    Conditional conditional = {.loc = name.loc};
    Token macro;
    if (directive == DIRECTIVE_IF) {
        conditional.was_taken = condition_holds(p);
    } else if (read_macro_name(p, &macro)) {
        bool is_defined = macro_find(p, macro.text) != NULL;
        conditional.was_taken = directive == DIRECTIVE_IFNDEF ? !is_defined : is_defined;
        if (begins_file && directive == DIRECTIVE_IFNDEF)
            conditional.guard = macro.text;
        expect_end_of_directive(p, name.text->text);
    }
    LIMIT_CHECK(p->context, CONDITIONAL_DEPTH,
                p->conditionals.count + 1 - VEC_LAST(&p->inputs).outer_conditionals, name.loc);
    VEC_PUSH(p->context, &p->conditionals, conditional);
    if (!conditional.was_taken)
        skip_inactive(p);
}

/* line-directive = "#" [ "line" ] digits [ string ] */
static void line_directive(Preprocessor *p, Token number)
{
    uint32_t line;
    if (number.kind != TOKEN_NUMBER || !parse_decimal(number.text->text, INT32_MAX, &line)) {
        diag_error(p->context, number.loc, "'#line' needs a decimal number, at most %d", INT32_MAX);
        return;
    }
    Token path = expand_next(p);
    if (path.kind != TOKEN_STRING && path.kind != TOKEN_END) {
        diag_error(p->context, path.loc, "expected a file's name in quotes");
        return;
    }
    expand_skip_line(p);
    Token end = lexer_next_in_line(current_lexer(p));
    if (*current_lexer(p)->cursor && !front_options(p->context)->ignores_line_directives)
        source_mark_line(p->context, end.loc + 1, line,
                         path.text ? string_contents(p->context, path.text) : NULL);
}

static const char *rest_of_line(Preprocessor *p)
{
    Text text = {.context = p->context};
    for (Token token; (token = lexer_next_in_line(current_lexer(p))).kind != TOKEN_END;) {
        if (token.flags & TOKEN_FOLLOWS_SPACE)
            text_append_char(&text, ' ');
        text_append(&text, token_spelling(&token));
    }
    return text_string(&text);
}

static void unknown_directive(Preprocessor *p, Token name)
{
    if (name.kind == TOKEN_NUMBER) {
        line_directive(p, name);
        return;
    }
    if (name.kind == TOKEN_END)
        return;
    if (name.kind == TOKEN_STRAY) {
        report_stray(p->context, &name);
        return;
    }
    Speller speller = {.word = token_spelling(&name)};
    if (strcmp(speller.word, "extension") == 0 && has_rule(p->context, RULE_EXTENSION_DIRECTIVES))
        return;
    if (strcmp(speller.word, "version") == 0 || strcmp(speller.word, "extension") == 0) {
        diag_error(p->context, name.loc, "'#%s' is GLSL, and hlspv compiles only HLSL",
                   speller.word);
        diag_help(p->context, "keep glslang or glslc for GLSL shaders");
        context_abandon(p->context);
    }
    diag_error(p->context, name.loc, "'#%s' is not a directive", speller.word);
    for (uint32_t i = 0; i < DIRECTIVE_UNKNOWN; i++)
        speller_offer(&speller, directive_names[i]);
    diag_suggest(p->context, &speller);
}

static void run_directive(Preprocessor *p, Directive directive, Token name, bool begins_file)
{
    Token macro;
    switch (directive) {
    case DIRECTIVE_DEFINE:
        if (read_macro_name(p, &macro))
            macro_define(p, macro);
        break;
    case DIRECTIVE_UNDEF:
        if (read_macro_name(p, &macro)) {
            macro_set(p, macro.text, NULL);
            expect_end_of_directive(p, "undef");
        }
        break;
    case DIRECTIVE_IF:
    case DIRECTIVE_IFDEF:
    case DIRECTIVE_IFNDEF: begin_conditional(p, directive, name, begins_file); break;
    case DIRECTIVE_ELSE:
    case DIRECTIVE_ELIF:
        if (is_inside_conditional(p, name) && !take_alternative(p, directive, name))
            skip_inactive(p);
        break;
    case DIRECTIVE_ENDIF:
        if (is_inside_conditional(p, name))
            end_conditional(p);
        break;
    case DIRECTIVE_INCLUDE: include_directive(p); return;
    case DIRECTIVE_PRAGMA: pragma_run(p); break;
    case DIRECTIVE_LINE: line_directive(p, expand_next(p)); break;
    case DIRECTIVE_ERROR: diag_error(p->context, name.loc, "#error%s", rest_of_line(p)); break;
    case DIRECTIVE_WARNING:
        diag_warning(p->context, WARNING_DIRECTIVE, name.loc, "#warning%s", rest_of_line(p));
        break;
    case DIRECTIVE_UNKNOWN: unknown_directive(p, name); break;
    }
    expand_skip_line(p);
}

/* Whether a Passage can record all the directive's effects. Any other directive ends the passage,
 * and runs in every compilation. */
static bool is_part_of_passage(Directive directive, Token name)
{
    if (name.kind == TOKEN_END) /* a `#` alone, which Boost writes for every blank line */
        return true;
    return directive != DIRECTIVE_INCLUDE && directive != DIRECTIVE_PRAGMA &&
           directive != DIRECTIVE_LINE && directive != DIRECTIVE_WARNING &&
           directive != DIRECTIVE_UNKNOWN;
}

static void read_directive(Preprocessor *p, Token hash, bool begins_file)
{
    if (!begins_file && passage_split_if_long(p, hash))
        return;
    Token name = lexer_next_in_line(current_lexer(p));
    Directive directive = directive_of(&name);
    bool ends_passage = !is_part_of_passage(directive, name);
    if (ends_passage)
        passage_end(p, hash.loc);
    p->in_directive = true;
    run_directive(p, directive, name, begins_file);
    p->in_directive = false;
    if (ends_passage)
        passage_begin(p);
}

/* False at the end of the main file, which is never left. */
static bool leave_file(Preprocessor *p, Loc end)
{
    passage_end(p, end);
    tokens_add_seam(p);
    landmark_add(p, (Landmark){LANDMARK_FILE_END, .loc = end});
    while (p->conditionals.count > VEC_LAST(&p->inputs).outer_conditionals)
        diag_error(p->context, VEC_POP(&p->conditionals).loc, "this conditional has no '#endif'");
    if (p->inputs.count == 1)
        return false;
    p->inputs.count--;
    pragmas_mark_source(p);
    passage_begin(p);
    return true;
}

Token read_file_token(Preprocessor *p)
{
    if (p->in_directive)
        return lexer_next_in_line(current_lexer(p));
    for (;;) {
        Input *input = &VEC_LAST(&p->inputs);
        Token token = lexer_next(&input->lexer);
        bool begins_file = !input->has_begun;
        input->has_begun = true;
        if (token.kind == TOKEN_HASH && token.flags & TOKEN_STARTS_LINE)
            read_directive(p, token, begins_file);
        else if (token.kind != TOKEN_END || !leave_file(p, token.loc))
            return token;
    }
}
