/* Collects diagnostics: drops repeats, enforces the limits on their number, and attaches notes and
 * fixes to the latest one. */
#include "base/context.h"

#include <string.h>

/* Warnings past this many are dropped. */
enum { MOST_WARNINGS = 1000 };

static Diagnostic compose(Context *context, Severity severity, Loc loc, const char *format,
                          va_list arguments) PRINTF_LIKE(4, 0);

static Diagnostic compose(Context *context, Severity severity, Loc loc, const char *format,
                          va_list arguments)
{
    Text text = {.context = context};
    text_format_list(&text, format, arguments);
    return (Diagnostic){.severity = severity, .loc = loc, .message = text_string(&text)};
}

/* The severity is compared too. If an error were dropped as a repeat of a warning with the same
 * text, the compilation would succeed. */
static bool is_same(const void *item, const void *key)
{
    const Diagnostic *a = item;
    const Diagnostic *b = key;
    return a->loc == b->loc && a->severity == b->severity && !strcmp(a->message, b->message);
}

/* Abandons the compilation. An editor needs the rest of the file to be read, so there further
 * diagnostics are only muted. */
static void stop_at_error_limit(Context *context, uint32_t limit)
{
    Diagnostic last = {
        .message = string_format(context, "more than %u errors, which is the limit", limit)};
    VEC_PUSH(context, &context->diagnostics.list, last);
    if (!context->options || !front_options(context)->keeps_index)
        context_abandon(context);
    context->diagnostics.is_muted = context->diagnostics.dropping_notes = true;
}

static uint32_t hash_of(const Diagnostic *diagnostic)
{
    uint32_t hash = hash_bytes(diagnostic->message, strlen(diagnostic->message));
    return hash_combine(hash, diagnostic->loc);
}

static void append(Context *context, Diagnostic diagnostic)
{
    Diagnostics *d = &context->diagnostics;
    if (!diag_is_note(&diagnostic)) {
        set_add(context, &d->seen, hash_of(&diagnostic),
                arena_copy(context, &diagnostic, sizeof diagnostic));
        d->latest = d->list.count;
    }
    VEC_PUSH(context, &d->list, diagnostic);
}

/* Keeps an error or a warning, unless it is a repeat. */
static void keep(Context *context, Diagnostic diagnostic)
{
    Diagnostics *d = &context->diagnostics;
    uint32_t hash = hash_of(&diagnostic);
    d->dropping_notes = d->is_muted || set_find(&d->seen, hash, is_same, &diagnostic) != NULL;
    d->error_count += d->is_muted && diagnostic.severity == SEVERITY_ERROR;
    if (d->dropping_notes)
        return;
    uint32_t limit = context->options ? front_options(context)->warnings.error_limit : 0;
    limit = limit ? limit : MOST_ERRORS;
    if (diagnostic.severity == SEVERITY_ERROR && d->error_count++ == limit) {
        stop_at_error_limit(context, limit);
        return;
    }
    diagnostic.within = d->within;
    append(context, diagnostic);
}

void diag_error(Context *context, Loc loc, const char *format, ...)
{
    Diagnostics *d = &context->diagnostics;
    d->raised++;
    d->trial_errors += d->trial_depth > 0;
    if (d->trial_depth && d->trial_depth != d->watched_trial)
        return;
    va_list arguments;
    va_start(arguments, format);
    Diagnostic error = compose(context, SEVERITY_ERROR, loc, format, arguments);
    va_end(arguments);
    if (!d->trial_depth) {
        keep(context, error);
        return;
    }
    d->watched_error = error.message;
    d->watched_trial = 0;
}

void diag_warning(Context *context, Warning warning, Loc loc, const char *format, ...)
{
    Diagnostics *d = &context->diagnostics;
    if (d->trial_depth)
        return;
    WarningLevel level = warning_level(context, warning, loc);
    d->raised += level != LEVEL_IGNORED;
    if (level == LEVEL_IGNORED || (level == LEVEL_WARNING && d->seen.count >= MOST_WARNINGS)) {
        d->dropping_notes = true;
        return;
    }
    Severity severity = level == LEVEL_ERROR ? SEVERITY_ERROR : SEVERITY_WARNING;
    va_list arguments;
    va_start(arguments, format);
    Diagnostic diagnostic = compose(context, severity, loc, format, arguments);
    va_end(arguments);
    diagnostic.group = warning_name(warning);
    keep(context, diagnostic);
}

static bool takes_notes(const Diagnostics *d)
{
    return !d->trial_depth && !d->dropping_notes;
}

void diag_note(Context *context, Loc loc, const char *format, ...)
{
    if (!takes_notes(&context->diagnostics))
        return;
    va_list arguments;
    va_start(arguments, format);
    Diagnostic note = compose(context, SEVERITY_NOTE, loc, format, arguments);
    va_end(arguments);
    VEC_PUSH(context, &context->diagnostics.list, note);
}

void diag_help(Context *context, const char *format, ...)
{
    if (!takes_notes(&context->diagnostics))
        return;
    va_list arguments;
    va_start(arguments, format);
    Diagnostic help = compose(context, SEVERITY_HELP, NO_LOC, format, arguments);
    va_end(arguments);
    VEC_PUSH(context, &context->diagnostics.list, help);
}

void diag_fix(Context *context, Loc loc, const char *old, const char *text)
{
    Diagnostics *d = &context->diagnostics;
    if (!takes_notes(d) || source_expansion(context, loc))
        return;
    Position at = source_position(context, loc);
    if (at.source && strncmp(at.line_text + at.column - 1, old, strlen(old)) == 0)
        d->list.items[d->latest].fix = (Fix){loc, loc + (Loc)strlen(old), text};
}

static const Name *line_key(Context *context, Loc loc)
{
    Position at = source_position(context, loc);
    return name_format(context, "%s:%u", at.source ? at.source->path : "", at.line_in_file);
}

void diag_put_before(Context *context, Diagnostics earlier)
{
    Diagnostics *d = &context->diagnostics, later = *d;
    if (!earlier.list.count)
        return;
    *d = earlier;
    Map wrong_lines = {0};
    VEC_FOR (i, &earlier.list) {
        const Diagnostic *diagnostic = &earlier.list.items[i];
        if (diagnostic->severity == SEVERITY_ERROR && diagnostic->loc && !diagnostic->group)
            map_put(context, &wrong_lines, line_key(context, diagnostic->loc), diagnostic);
    }
    for (uint32_t i = 0; i < later.list.count && !earlier.is_muted; i++) {
        const Diagnostic *diagnostic = &later.list.items[i];
        if (!diag_is_note(diagnostic))
            d->dropping_notes =
                (diagnostic->severity == SEVERITY_WARNING && d->seen.count >= MOST_WARNINGS) ||
                (wrong_lines.count && map_get(&wrong_lines, line_key(context, diagnostic->loc)));
        if (!d->dropping_notes)
            append(context, *diagnostic);
    }
    d->error_count += later.error_count;
    d->is_muted |= later.is_muted;
}

bool diag_failed(const Context *context)
{
    return context->diagnostics.error_count || context->is_out_of_memory;
}

uint32_t diag_begin_trial(Context *context)
{
    context->diagnostics.trial_depth++;
    return context->diagnostics.trial_errors;
}

void diag_watch_trial(Context *context)
{
    context->diagnostics.watched_trial = context->diagnostics.trial_depth + 1;
    context->diagnostics.watched_error = NULL;
}

const char *diag_watched_error(Context *context)
{
    context->diagnostics.watched_trial = 0;
    return context->diagnostics.watched_error;
}

bool diag_end_trial(Context *context, uint32_t mark)
{
    Diagnostics *d = &context->diagnostics;
    bool passed = d->trial_errors == mark;
    d->trial_errors = mark;
    d->trial_depth--;
    return passed;
}

const Instantiation *diag_new_instantiation(Context *context, Loc loc, const Name *name)
{
    Instantiation *instantiation = NEW(context, Instantiation);
    *instantiation = (Instantiation){name, loc, context->diagnostics.within};
    return instantiation;
}

const Instantiation *diag_set_instantiation(Context *context, const Instantiation *instantiation)
{
    const Instantiation *earlier = context->diagnostics.within;
    context->diagnostics.within = instantiation;
    return earlier;
}

void diag_suggest(Context *context, const Speller *speller)
{
    const Diagnostics *d = &context->diagnostics;
    if (!speller->best || !takes_notes(d))
        return;
    diag_help(context, "did you mean '%s'?", speller->best);
    diag_fix(context, d->list.items[d->latest].loc, speller->word, speller->best);
}
