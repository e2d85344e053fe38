/* Tokens to a checked AST. grammar/hlsl.ebnf is the grammar that the parser follows. */
#pragma once

#include "ast/ast.h"
#include "preprocess/token.h"

/* The tokens end with TOKEN_END. The unit is of use only if no error was reported. */
Unit *parse_unit(Context *context, Tokens tokens);
