/* A module as text that spirv-as accepts. An id is named for what it is, not numbered by where it
 * stands, so that a small edit to a shader gives a small diff. */
#pragma once

#include "base/context.h"

/* The words are spirv_emit's. Unless null, `lines` gets for each line of text the line of the
 * main source file that it came from, or zero; these come from OpLine, which is then not printed.
 */
void spirv_disassemble(Context *context, const Words *words, Text *text, Words *lines);
