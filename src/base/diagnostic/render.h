/* Prepares diagnostics for output: adds the notes that say how each place was reached, and renders
 * them as text. */
#pragma once

#include "base/context.h"

/* The diagnostics, each followed by notes on the macros, the instantiations and the includes that
 * lead to its place. Includes are left out where the diagnostic before has the same ones. */
DiagnosticList diag_with_trails(Context *context);

/* The column just past the word, number, string or operator that a diagnostic points at. */
uint32_t diag_end_column(const Position *at);

/* As "error". */
const char *severity_name(Severity severity);

/* Appends `file:line:column: error: message`, the source line and a caret, for each diagnostic.
 * With `for_visual_studio` the place is `file(line,column)`. */
void diag_render(Text *text, DiagnosticList diagnostics, bool for_visual_studio, bool colour);
