/* A module as text that spirv-as accepts. An id is named for what it is, not numbered by where it
 * stands, so that a small edit to a shader gives a small diff. */
#pragma once

#include "back/spirv/emit.h"

/* The words are spirv_emit's. */
void spirv_disassemble(const Words *words, Text *text);
/* Prints no OpLine. In its place, `lines` gets for each line of text the line of the file at `path`
 * that it came from, or zero. */
void spirv_disassemble_traced(const TracedModule *module, const char *path, Text *text,
                              Words *lines);
