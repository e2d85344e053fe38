/* Diagnostics for programs to read. docs/diagnostics.md describes both forms. */
#pragma once

#include "base/diagnostic/render.h"

/* An array with an object for each error or warning. Columns count bytes. */
void diagnostics_json(Text *text, DiagnosticList diagnostics);
/* A log in SARIF 2.1.0. Columns count units of UTF-16. */
void diagnostics_sarif(Text *text, DiagnosticList diagnostics);
