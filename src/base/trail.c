/* Adds to each diagnostic the way from its place to the file that is being compiled. The compiler
 * only keeps links from a place to its cause, so the notes cost nothing until there is an error. */
#include "base/render.h"

/* Of a longer trail of one kind, the middle is left out. */
enum { MOST_STEPS = 10 };

static void add_step(Context *context, DiagnosticList *steps, Loc loc, const char *message)
{
    Diagnostic note = {.severity = SEVERITY_NOTE, .loc = loc, .message = message, .is_trail = true};
    VEC_PUSH(context, steps, note);
}

static void append_steps(Context *context, DiagnosticList *list, DiagnosticList steps)
{
    uint32_t left_out = steps.count > MOST_STEPS + 1 ? steps.count - MOST_STEPS : 0;
    VEC_FOR (i, &steps) {
        if (left_out && i == MOST_STEPS / 2) {
            add_step(context, list, NO_LOC, string_format(context, "and %u more", left_out));
            i += left_out;
        }
        VEC_PUSH(context, list, steps.items[i]);
    }
}

/* The name of the macro that is used at a place. */
static const char *word_at(Context *context, Loc loc)
{
    Position at = source_position(context, source_spelling(context, loc));
    return arena_string(context, at.line_text + at.column - 1, diag_end_column(&at) - at.column);
}

/* From the macro that the author named to the one that holds the token. */
static DiagnosticList expansions(Context *context, Loc loc)
{
    DiagnosticList inner_first = {0}, steps = {0};
    for (const Expansion *step; (step = source_expansion(context, loc)) != NULL;
         loc = step->outer) {
        Loc spelling = source_spelling(context, step->spelling);
        bool is_in_file = source_is_file(source_at(context, spelling));
        add_step(context, &inner_first, is_in_file ? spelling : NO_LOC,
                 string_format(context, "it comes from the macro '%s'%s",
                               word_at(context, step->outer),
                               is_in_file ? "" : ", which the command line defines"));
    }
    while (inner_first.count)
        VEC_PUSH(context, &steps, VEC_POP(&inner_first));
    return steps;
}

static DiagnosticList inclusions(Context *context, const Source *source)
{
    DiagnosticList steps = {0};
    for (; source && source->included_at; source = source_at(context, source->included_at)) {
        add_step(context, &steps, source->included_at,
                 string_format(context, "'%s' is included here%s", source->path,
                               source->is_repeat ? ", and not for the first time" : ""));
    }
    return steps;
}

static DiagnosticList instantiations(Context *context, const Instantiation *within)
{
    DiagnosticList steps = {0};
    for (; within; within = within->outer) {
        add_step(context, &steps, within->loc,
                 string_format(context, "in '%s', which is needed here", within->name->text));
    }
    return steps;
}

DiagnosticList diag_with_trails(Context *context)
{
    const DiagnosticList *plain = &context->diagnostics.list;
    DiagnosticList list = {0};
    const Source *previous = NULL;
    for (uint32_t i = 0; i < plain->count;) {
        const Diagnostic *diagnostic = &plain->items[i];
        do
            VEC_PUSH(context, &list, plain->items[i]);
        while (++i < plain->count && diag_is_note(&plain->items[i]));
        append_steps(context, &list, expansions(context, diagnostic->loc));
        append_steps(context, &list, instantiations(context, diagnostic->within));
        const Source *source = diagnostic->loc ? source_at(context, diagnostic->loc) : NULL;
        if (source != previous)
            append_steps(context, &list, inclusions(context, source));
        previous = source;
    }
    return list;
}
