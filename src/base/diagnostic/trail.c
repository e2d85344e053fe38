/* Adds trails to diagnostics. A trail is a backtrace in notes: the macro expansions, template
 * instantiations or #includes that led to a diagnostic's place. The compiler keeps only a link from
 * each place to its cause, so trails cost nothing until there is something to report. */
#include "base/diagnostic/render.h"

/* Of a longer trail of one kind, the middle is left out. */
enum { MOST_STEPS = 10 };

/* A trail of one kind, whose steps are being added to a list. */
typedef struct {
    Context *context;
    DiagnosticList *list;
    uint32_t length, passed;
} Trail;

static void add_step(const Trail *trail, Loc loc, const char *message)
{
    Diagnostic note = {.severity = SEVERITY_NOTE, .loc = loc, .message = message, .is_trail = true};
    VEC_PUSH(trail->context, trail->list, note);
}

/* Counts the next step, and returns whether it is shown. Callers ask before they format a note,
 * since each of a thousand warnings may have thousands of steps. */
static bool shows_next_step(Trail *trail)
{
    uint32_t left_out = trail->length > MOST_STEPS + 1 ? trail->length - MOST_STEPS : 0;
    uint32_t index = trail->passed++;
    if (left_out && index == MOST_STEPS / 2)
        add_step(trail, NO_LOC, string_format(trail->context, "and %u more", left_out));
    return index < MOST_STEPS / 2 || index >= MOST_STEPS / 2 + left_out;
}

static void reverse_from(DiagnosticList *list, uint32_t first)
{
    for (uint32_t end = list->count; first + 1 < end; first++) {
        Diagnostic last = list->items[--end];
        list->items[end] = list->items[first];
        list->items[first] = last;
    }
}

/* The name of the macro that is used at a place. */
static const char *word_at(Context *context, Loc loc)
{
    Position at = source_position(context, source_spelling(context, loc));
    return arena_string(context, at.line_text + at.column - 1, diag_end_column(&at) - at.column);
}

/* From the macro that the author named to the one that holds the token. */
static void add_expansions(Context *context, DiagnosticList *list, Loc loc)
{
    Trail trail = {.context = context, .list = list};
    const Expansion *innermost = source_expansion(context, loc);
    for (const Expansion *step = innermost; step; step = source_expansion(context, step->outer))
        trail.length++;
    uint32_t first = list->count;
    for (const Expansion *step = innermost; step; step = source_expansion(context, step->outer)) {
        if (!shows_next_step(&trail))
            continue;
        Loc spelling = source_spelling(context, step->spelling);
        bool is_in_file = source_is_file(source_at(context, spelling));
        add_step(&trail, is_in_file ? spelling : NO_LOC,
                 string_format(context, "it comes from the macro '%s'%s",
                               word_at(context, step->outer),
                               is_in_file ? "" : ", which the command line defines"));
    }
    reverse_from(list, first);
}

static void add_inclusions(Context *context, DiagnosticList *list, const Source *source)
{
    Trail trail = {.context = context, .list = list};
    for (const Source *step = source; step->included_at;
         step = source_at(context, step->included_at))
        trail.length++;
    for (; source->included_at; source = source_at(context, source->included_at)) {
        if (shows_next_step(&trail))
            add_step(&trail, source->included_at,
                     string_format(context, "'%s' is included here%s", source->path,
                                   source->is_repeat ? ", and not for the first time" : ""));
    }
}

static void add_instantiations(Context *context, DiagnosticList *list, const Instantiation *within)
{
    Trail trail = {.context = context, .list = list};
    for (const Instantiation *step = within; step; step = step->outer)
        trail.length++;
    for (; within; within = within->outer) {
        if (shows_next_step(&trail))
            add_step(&trail, within->loc,
                     string_format(context, "in '%s', which is needed here", within->name->text));
    }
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
        add_expansions(context, &list, diagnostic->loc);
        add_instantiations(context, &list, diagnostic->within);
        const Source *source = diagnostic->loc ? source_at(context, diagnostic->loc) : NULL;
        if (source && source != previous)
            add_inclusions(context, &list, source);
        previous = source;
    }
    return list;
}
