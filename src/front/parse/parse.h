/* Tokens to a checked AST. grammar/hlsl.ebnf is the grammar that the parser follows. */
#pragma once

#include "front/ast/ast.h"
#include "front/preprocess/token.h"

typedef struct Parser Parser;

/* The tokens end with TOKEN_END. */
Parser *parse_begin(Context *context, Tokens tokens);
/* Parses whole declarations up to the token with this index. True if the parser then stands exactly
 * there, and its state depends only on the tokens before it, so that a snapshot can be taken. An
 * index past TOKEN_END also finishes the unit. */
bool parse_up_to(Parser *p, uint32_t index);
/* Whether the token with this index cannot continue the declaration before it. Only then does that
 * declaration parse the same whatever comes next. */
bool parse_may_pause_at(Tokens tokens, uint32_t index);
/* Hands a paused parser to another Context, as when a job resumes from a snapshot. The tokens so
 * far must be the same, and at the same address. */
void parse_move(Parser *p, Context *context, Tokens tokens);
/* Reads the rest. The unit is of use only if no error was reported. */
Unit *parse_end(Parser *p);

/* If the indentation shows which braces have no partner, reports them and returns the tokens as
 * they were meant. Otherwise returns no tokens. */
Tokens parse_mend_braces(Context *context, Tokens tokens);
