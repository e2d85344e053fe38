/* Runs #pragma and _Pragma. A pragma that is not listed here is ignored, and raises
 * -Wunknown-pragmas unless it is known to be meant for an editor or another compiler. */

#include "front/preprocess/preprocessor.h"

#include <string.h>

typedef struct SavedMacro {
    Macro *macro;
    struct SavedMacro *earlier;
} SavedMacro;

static bool is_word(Token token, const char *word)
{
    return token.text && name_is(token.text, word);
}

/* pack-matrix = "pack_matrix" "(" ( "row_major" | "column_major" ) ")" */
static void pack_matrix(Preprocessor *p, Token name)
{
    Token order = expand_next(p).kind == TOKEN_LEFT_PAREN ? expand_next(p) : name;
    if ((order.kind != TOKEN_ROW_MAJOR && order.kind != TOKEN_COLUMN_MAJOR) ||
        expand_next(p).kind != TOKEN_RIGHT_PAREN) {
        diag_warning(p->context, WARNING_IGNORED_PRAGMAS, order.loc, "this pragma is ignored");
        diag_help(p->context, "write pack_matrix(row_major) or pack_matrix(column_major)");
        return;
    }
    p->modes.matrix_order = order.kind == TOKEN_ROW_MAJOR ? TOKEN_PACKS_ROWS : TOKEN_PACKS_COLUMNS;
}

/* shader-stage = "shader_stage" "(" word ")", which is glslc's */
static void shader_stage(Preprocessor *p, Token name)
{
    Token word = expand_next_raw(p).kind == TOKEN_LEFT_PAREN ? expand_next_raw(p) : name;
    VEC_PUSH(p->context, &p->stage_pragmas, word);
}

/* Adjacent strings, in parentheses or not. */
static const char *read_strings(Preprocessor *p)
{
    Text text = {.context = p->context};
    Token token = expand_next(p);
    if (token.kind == TOKEN_LEFT_PAREN)
        token = expand_next(p);
    for (; token.kind == TOKEN_STRING; token = expand_next(p))
        text_append(&text, string_contents(p->context, token.text));
    return text_string(&text);
}

static void push_macro(Preprocessor *p)
{
    const Name *name = name_of(p->context, read_strings(p));
    LIMIT_CHECK(p->context, MACROS, ++p->counts.definitions, lexer_loc(current_lexer(p)));
    SavedMacro *saved = NEW(p->context, SavedMacro);
    *saved = (SavedMacro){macro_find(p, name), map_get(&p->saved_macros, name)};
    map_put(p->context, &p->saved_macros, name, saved);
}

static void pop_macro(Preprocessor *p)
{
    const Name *name = name_of(p->context, read_strings(p));
    const SavedMacro *saved = map_get(&p->saved_macros, name);
    if (!saved)
        return;
    macro_set(p, name, saved->macro);
    map_put(p->context, &p->saved_macros, name, saved->earlier);
}

void pragmas_mark_source(Preprocessor *p)
{
    const Input *input = &VEC_LAST(&p->inputs);
    warning_mark_pragma(p->context, input->source, lexer_loc(&input->lexer), p->warnings);
}

static void set_warnings(Preprocessor *p, const WarningPragma *warnings)
{
    tokens_add_seam(p);
    p->warnings = warnings;
    p->modes.warnings_key = warnings ? warnings->key : NULL;
    pragmas_mark_source(p);
}

static void set_level(Preprocessor *p, const char *group, WarningLevel level)
{
    uint32_t earlier = p->warnings ? p->warnings->key->id + 1 : 0;
    WarningPragma *pragma = NEW(p->context, WarningPragma);
    /* The key spells this pragma and the id of the key before it, so equal chains of pragmas intern
     * to one Name. It begins with `#` because a name that begins with a digit has no id. */
    *pragma = (WarningPragma){group, level, p->warnings,
                              name_format(p->context, "#%u %u %s", earlier, level, group)};
    set_warnings(p, pragma);
}

/* diagnostic = "diagnostic" ( "push" | "pop" | ( "ignored" | "warning" | "error" ) string ) */
static void diagnostic(Preprocessor *p)
{
    if (!is_word(expand_next_raw(p), "diagnostic"))
        return;
    Token action = expand_next_raw(p);
    const char *flag = read_strings(p);
    const char *group = strncmp(flag, "-W", 2) == 0 ? flag + 2 : flag;
    LIMIT_CHECK(p->context, SILENCES, ++p->diagnostic_pragmas, action.loc);
    if (*group)
        warning_check_group(p->context, action.loc, group);
    if (is_word(action, "push"))
        VEC_PUSH(p->context, &p->pushed_warnings, p->warnings);
    else if (is_word(action, "pop") && p->pushed_warnings.count)
        set_warnings(p, VEC_POP(&p->pushed_warnings));
    else if (is_word(action, "ignored"))
        set_level(p, group, LEVEL_IGNORED);
    else if (is_word(action, "warning"))
        set_level(p, group, LEVEL_WARNING);
    else if (is_word(action, "error") || is_word(action, "fatal"))
        set_level(p, group, LEVEL_ERROR);
    else
        diag_warning(p->context, WARNING_UNKNOWN_PRAGMAS, action.loc,
                     is_word(action, "pop")
                         ? "there is no 'push' for this 'pop'"
                         : "expected 'push', 'pop', 'ignored', 'warning' or 'error'");
}

/* Whether the pragma is one that only editors or other compilers obey, and so needs no warning. */
static bool is_for_others(Token name)
{
    static const char *const words[] = {"region", "endregion", "mark", "warning", "GCC", "STDC"};
    for (uint32_t i = 0; i < COUNT_OF(words); i++) {
        if (is_word(name, words[i]))
            return true;
    }
    return false;
}

/* Runs a pragma whose whole effect shows in the tokens. False for any other. */
static bool run_token_pragma(Preprocessor *p, Token name)
{
    if (is_word(name, "once"))
        VEC_LAST(&p->inputs).file->is_once = true;
    else if (is_word(name, "pack_matrix"))
        pack_matrix(p, name);
    else if (is_word(name, "push_macro"))
        push_macro(p);
    else if (is_word(name, "pop_macro"))
        pop_macro(p);
    else
        return false;
    return true;
}

void pragma_run(Preprocessor *p)
{
    Pragma pragma = {p->tokens.count, *current_lexer(p)};
    Token name = lexer_next_in_line(current_lexer(p));
    if (run_token_pragma(p, name))
        return;
    VEC_PUSH(p->context, &p->pragmas, pragma);
    if (is_word(name, "shader_stage"))
        shader_stage(p, name);
    else if (is_word(name, "dxc") || is_word(name, "clang"))
        diagnostic(p);
    else if (is_word(name, "message"))
        diag_warning(p->context, WARNING_PRAGMA_MESSAGE, name.loc, "%s", read_strings(p));
    else if (!is_for_others(name))
        diag_warning(p->context, WARNING_UNKNOWN_PRAGMAS, name.loc,
                     "this pragma is not known, and is ignored");
}

void pragma_run_string(Preprocessor *p, Token string)
{
    /* The pragma is run by pointing the current lexer at the string's contents for a while. They
     * are not a Source, so every token gets the Loc of the string. */
    const Name *text = name_of(p->context, string_contents(p->context, string.text));
    /* The text counts as source, with an allowance for the frames that running it may allocate, so
     * that the limit bounds the memory of a macro that makes pragmas without end. */
    p->counts.bytes += sizeof(MacroFrame) * 2 + text->length;
    LIMIT_CHECK(p->context, SOURCE_BYTES, p->counts.bytes, string.loc);

    Lexer file_lexer = *current_lexer(p);
    MacroFrames frames = p->frames;
    *current_lexer(p) =
        lexer_start(p->context, &(Source){.bytes = text->text, .length = text->length});
    current_lexer(p)->fixed_loc = string.loc;
    p->frames = (MacroFrames){0};
    p->in_directive = true;
    pragma_run(p);
    expand_skip_line(p);
    p->in_directive = false;
    p->frames = frames;
    *current_lexer(p) = file_lexer;
}
