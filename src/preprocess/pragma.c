/* The pragmas that mean something. Any other is for another compiler, and is ignored. */

#include "preprocess/preprocessor.h"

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
    p->packing = order.kind == TOKEN_ROW_MAJOR ? TOKEN_PACKS_ROWS : TOKEN_PACKS_COLUMNS;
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
    LIMIT_CHECK(p->context, MACROS, ++p->tally.definitions, lexer_loc(current_lexer(p)));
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

static Loc next_source_start(const Context *context)
{
    const Source *last = VEC_LAST(&context->sources);
    return last->start + last->length + 1;
}

/* What comes after this point is the rest of each open file, and every file not yet read. */
static void begin_ranges(Preprocessor *p, const char *group, WarningLevel level)
{
    Diagnostics *d = &p->context->diagnostics;
    WarningRange range = {group, level, next_source_start(p->context), UINT32_MAX};
    VEC_PUSH(p->context, &d->ranges, range);
    VEC_FOR (i, &p->inputs) {
        const Input *input = &p->inputs.items[i];
        const Source *source = input->source;
        range.first = lexer_loc(&input->lexer);
        range.end = source->start + source->length;
        VEC_PUSH(p->context, &d->ranges, range);
    }
    LIMIT_CHECK(p->context, SILENCES, d->ranges.count, lexer_loc(current_lexer(p)));
}

/* Ends here the ranges from `first` on. */
static void end_ranges(Preprocessor *p, uint32_t first)
{
    Diagnostics *d = &p->context->diagnostics;
    for (uint32_t r = first; r < d->ranges.count; r++) {
        WarningRange *range = &d->ranges.items[r];
        range->end = MIN(range->end, next_source_start(p->context));
        VEC_FOR (i, &p->inputs) {
            Loc here = lexer_loc(&p->inputs.items[i].lexer);
            if (range->first <= here && here < range->end)
                range->end = here;
        }
    }
}

/* diagnostic = "diagnostic" ( "push" | "pop" | ( "ignored" | "warning" | "error" ) string ) */
static void diagnostic(Preprocessor *p)
{
    if (!is_word(expand_next_raw(p), "diagnostic"))
        return;
    Token action = expand_next_raw(p);
    const char *flag = read_strings(p);
    const char *group = strncmp(flag, "-W", 2) == 0 ? flag + 2 : flag;
    LIMIT_CHECK(p->context, SILENCES, ++p->tally.diagnostic_pragmas, action.loc);
    if (is_word(action, "push"))
        VEC_PUSH(p->context, &p->diagnostic_marks, p->context->diagnostics.ranges.count);
    else if (is_word(action, "pop") && p->diagnostic_marks.count)
        end_ranges(p, VEC_POP(&p->diagnostic_marks));
    else if (is_word(action, "ignored"))
        begin_ranges(p, group, LEVEL_IGNORED);
    else if (is_word(action, "warning"))
        begin_ranges(p, group, LEVEL_WARNING);
    else if (is_word(action, "error") || is_word(action, "fatal"))
        begin_ranges(p, group, LEVEL_ERROR);
}

void pragmas_end(Preprocessor *p)
{
    end_ranges(p, 0);
}

void pragma_run(Preprocessor *p)
{
    Token name = lexer_next_in_line(current_lexer(p));
    if (is_word(name, "once"))
        VEC_LAST(&p->inputs).file->is_once = true;
    else if (is_word(name, "pack_matrix"))
        pack_matrix(p, name);
    else if (is_word(name, "shader_stage"))
        shader_stage(p, name);
    else if (is_word(name, "push_macro"))
        push_macro(p);
    else if (is_word(name, "pop_macro"))
        pop_macro(p);
    else if (is_word(name, "dxc") || is_word(name, "clang"))
        diagnostic(p);
    else if (is_word(name, "message"))
        diag_warning(p->context, WARNING_PRAGMA_MESSAGE, name.loc, "%s", read_strings(p));
}

void pragma_run_string(Preprocessor *p, Token string)
{
    /* The text is not a source of its own: all of it is placed at the string. */
    const Name *text = name_of(p->context, string_contents(p->context, string.text));
    p->tally.bytes += sizeof(Frame) * 2 + text->length;
    LIMIT_CHECK(p->context, SOURCE_BYTES, p->tally.bytes, string.loc);

    Lexer file_lexer = *current_lexer(p);
    Frames frames = p->frames;
    *current_lexer(p) =
        lexer_start(p->context, &(Source){.bytes = text->text, .length = text->length});
    current_lexer(p)->fixed_loc = string.loc;
    p->frames = (Frames){0};
    p->in_directive = true;
    pragma_run(p);
    expand_skip_line(p);
    p->in_directive = false;
    p->frames = frames;
    *current_lexer(p) = file_lexer;
}
