/* Errors and warnings are collected, never printed. A message starts in lower case, has no full
 * stop, and puts the author's words in single quotes. */
#pragma once

#include "base/map.h"
#include "base/text.h"
#include "base/vector.h"
#include "base/warning.h"

typedef enum { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTE, SEVERITY_HELP } Severity;

typedef struct {
    Severity severity;
    Loc loc;
    const char *message;
    const char *group; /* of a warning: what follows -Wno- */
} Diagnostic;

typedef struct {
    VEC(Diagnostic) list;
    VEC(WarningRange) ranges;
    Set seen;
    uint32_t error_count;
    bool dropping_notes; /* the latest error or warning was not kept */
    /* While `trial_depth` is above zero, errors are only counted: see diag_begin_trial. */
    uint32_t trial_depth, trial_errors;
} Diagnostics;

/* A repeat of an earlier diagnostic, as inlining and templates produce, is dropped. */
void diag_error(Context *context, Loc loc, const char *format, ...) PRINTF_LIKE(3, 4);
/* Reports a row of warnings.def, at the level that flags and pragmas give it. */
void diag_warning(Context *context, Warning warning, Loc loc, const char *format, ...)
    PRINTF_LIKE(4, 5);
/* These two add to the latest error or warning. */
void diag_note(Context *context, Loc loc, const char *format, ...) PRINTF_LIKE(3, 4);
void diag_help(Context *context, const char *format, ...) PRINTF_LIKE(2, 3);

bool diag_failed(const Context *context);

/* Between these nothing is reported. Pass the first's result to the second, which says whether
 * the trial had no error. Trials nest. */
uint32_t diag_begin_trial(Context *context);
bool diag_end_trial(Context *context, uint32_t mark);

/* Appends `file:line:column: error: message`, the source line and a caret, for each diagnostic. */
void diag_render(Context *context, Text *text, bool colour);

/* Finds what a misspelt word was meant to be. Start as `Speller speller = {.word = word}`. */
typedef struct {
    const char *word, *best;
    uint32_t best_distance;
} Speller;

void speller_offer(Speller *speller, const char *candidate);
/* Adds "did you mean" to the latest diagnostic, if any candidate was near enough. */
void diag_suggest(Context *context, const Speller *speller);
