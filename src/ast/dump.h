/* The AST as the indented text of golden files. It shows no addresses, ids or line numbers. */
#pragma once

#include "ast/ast.h"

void ast_dump(Context *context, const Unit *unit, Text *text);
