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
    for (uint32_t i = 0; i < plain->count;) {
        const Diagnostic *diagnostic = &plain->items[i];
        do
            VEC_PUSH(context, &list, plain->items[i]);
        while (++i < plain->count && diag_is_note(&plain->items[i]));
        append_steps(context, &list, instantiations(context, diagnostic->within));
    }
    return list;
}
