/* Tokens to a checked AST. grammar/hlsl.ebnf is the grammar that the parser follows. */
#pragma once

#include "front/ast/ast.h"
#include "front/preprocess/token.h"

typedef struct Parser Parser;

/* The tokens end with TOKEN_END. */
Parser *parse_begin(Context *context, Tokens tokens);
/* Reads on to the token with this index. True if it is then between two declarations, and knows
 * nothing but what the tokens before that one have told it. */
bool parse_up_to(Parser *p, uint32_t index);
/* Whether a declaration that ends before this token ends the same way before any other such. */
bool parse_may_pause_at(const Token *token);
/* Gives a parser that has paused to another Context. The tokens so far must be the same, and at the
 * same address. */
void parse_move(Parser *p, Context *context, Tokens tokens);
/* Reads the rest. The unit is of use only if no error was reported. */
Unit *parse_end(Parser *p);

/* If the indentation shows which braces have no partner, reports them and returns the tokens as
 * they were meant. Otherwise returns no tokens. */
Tokens parse_mend_braces(Context *context, Tokens tokens);
