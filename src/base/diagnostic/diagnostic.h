/* Errors and warnings are collected in the Context, and never printed here. A message starts in
 * lower case, has no full stop, and puts what it quotes from the shader in single quotes. */
#pragma once

#include "base/diagnostic/warning.h"
#include "base/map.h"
#include "base/name.h"
#include "base/text.h"
#include "base/vector.h"

typedef enum { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTE, SEVERITY_HELP } Severity;

/* An edit that mends a mistake: `text` takes the place of the bytes from `first` up to `end`. */
typedef struct {
    Loc first, end;
    const char *text; /* null if there is none */
} Fix;

/* An instance of a template that is being checked, and the place that first needed it. */
typedef struct Instantiation {
    const Name *name;
    Loc loc;
    const struct Instantiation *outer; /* the instantiation that contains that place, or null */
} Instantiation;

typedef struct {
    Severity severity;
    Loc loc;
    const char *message;
    const char *group; /* of a warning: what follows -Wno- */
    const Instantiation *within;
    Fix fix;
    bool is_trail; /* a note that diag_with_trails added */
} Diagnostic;

typedef VEC(Diagnostic) DiagnosticList;

typedef struct {
    DiagnosticList list; /* each error or warning is followed by its notes */
    Set seen;
    const Instantiation *within;
    uint32_t latest; /* the index of the latest error or warning */
    uint32_t error_count;
    uint32_t raised;     /* counts all errors and enabled warnings, even those that were dropped */
    bool dropping_notes; /* the latest error or warning was not kept */
    bool is_muted;       /* later diagnostics are dropped, as likely results of an earlier error */
    /* While `trial_depth` is above zero, errors are only counted: see diag_begin_trial. */
    uint32_t trial_depth, trial_errors;
    uint32_t watched_trial; /* the depth whose first error is wanted, or zero */
    const char *watched_error;
} Diagnostics;

static inline bool diag_is_note(const Diagnostic *diagnostic)
{
    return diagnostic->severity == SEVERITY_NOTE || diagnostic->severity == SEVERITY_HELP;
}

/* A repeat of an earlier diagnostic, as inlining and templates produce, is dropped. */
void diag_error(Context *context, Loc loc, const char *format, ...) PRINTF_LIKE(3, 4);
/* Reports a row of warnings.def, at the level that flags and pragmas give it. */
void diag_warning(Context *context, Warning warning, Loc loc, const char *format, ...)
    PRINTF_LIKE(4, 5);
/* Adds a place to the latest error or warning. */
void diag_note(Context *context, Loc loc, const char *format, ...) PRINTF_LIKE(3, 4);
/* Adds advice to the latest error or warning. */
void diag_help(Context *context, const char *format, ...) PRINTF_LIKE(2, 3);
/* Offers an edit for the latest error or warning: `text` in place of `old`, which may be empty.
 * Nothing is offered unless `old` is what the file has at the place. */
void diag_fix(Context *context, Loc loc, const char *old, const char *text);

/* Puts diagnostics that were moved out of the Context back in front of those raised since. A later
 * one on the line of an earlier error is probably caused by it, and is dropped. */
void diag_put_before(Context *context, Diagnostics earlier);

bool diag_failed(const Context *context);

/* Begins a trial, in which errors are counted and nothing is reported, as when the checker tries a
 * template that may not fit. Pass the result to diag_end_trial. Trials nest. */
uint32_t diag_begin_trial(Context *context);
/* Ends a trial, and returns whether it had no error. */
bool diag_end_trial(Context *context, uint32_t mark);
/* Asks for the first error of the next trial, but not of those inside it. */
void diag_watch_trial(Context *context);
/* The message of that error, or null. */
const char *diag_watched_error(Context *context);

/* Records that a template is instantiated at `loc`, inside the current instantiation. */
const Instantiation *diag_new_instantiation(Context *context, Loc loc, const Name *name);
/* Sets the current instantiation, which later diagnostics name in their notes. It may be null.
 * Returns the previous one, for the caller to restore. */
const Instantiation *diag_set_instantiation(Context *context, const Instantiation *instantiation);

/* Finds what a misspelt word was meant to be. Start as `Speller speller = {.word = word}`. */
typedef struct {
    const char *word, *best;
    uint32_t best_distance;
    /* for completion: if set, there is no word, and `all` collects candidates */
    Context *collector;
    Strings all;
} Speller;

void speller_offer(Speller *speller, const char *candidate);
/* Adds "did you mean", and a fix, to the latest diagnostic, if any candidate was near enough. */
void diag_suggest(Context *context, const Speller *speller);
