/* The AST as the indented text of golden files. It shows no addresses, ids or line numbers. */
#pragma once

#include "front/ast/ast.h"

void ast_dump(Context *context, const Unit *unit, Text *text);
/* Also pushes to `origins` the Loc that each line of the dump came from, or NO_LOC. */
void ast_dump_with_origins(Context *context, const Unit *unit, Text *text, Words *origins);
