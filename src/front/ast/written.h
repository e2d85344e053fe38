/* What a main file takes from its headers without a trace in the AST: macros, which are expanded,
 * and constants, which are folded. Both are found from the text. */
#pragma once

#include "front/ast/reached.h"

/* Appends each macro of a header that put a token into the main file, as `macro NAME` and a line
 * with its parameters and body. They are in alphabetical order. */
void written_macros(Context *context, const char *main_path, DumpedDeclarations *declarations);
/* Adds to the set each Name that is a word of the text, outside its comments. */
void written_words(Context *context, const char *text, Map *words);
