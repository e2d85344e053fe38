/* Lexes one source file a token at a time, or skips text without making tokens. A "splice" is a
 * backslash at the end of a line, which joins the next line to it. */
#pragma once

#include "front/preprocess/token.h"

/* A position in a file. To look ahead, lex from a copy. */
typedef struct {
    Context *context;
    const char *bytes, *cursor, *end; /* a zero byte or a line feed is at the end */
    Loc start;                        /* of the bytes */
    uint16_t flags;                   /* for the next token */
    Loc fixed_loc;                    /* unless zero, the location of every token */
} Lexer;

Lexer lexer_start(Context *context, const Source *source);
Loc lexer_loc(const Lexer *lexer);
void lexer_return_to(Lexer *lexer, Token token);
Token lexer_next(Lexer *lexer);
/* For directives: gives TOKEN_END at the end of the line, and stays there. */
Token lexer_next_in_line(Lexer *lexer);
/* The slow path, for what quick.h declines. White space or a comment gives a token of kind
 * SCAN_SPACE. */
Token lexer_scan(Lexer *lexer, bool stops_at_line_end);

/* Returns what follows any splices at this point. */
const char *skip_splices(const char *at);
void lexer_skip_space(Lexer *lexer);
/* Stops at the line feed that ends the line, after any splices and comments. */
void lexer_skip_line(Lexer *lexer);
/* Stops after the next `#` that begins a line. False at the end of the file. */
bool lexer_skip_to_directive(Lexer *lexer);

/* Reports a TOKEN_STRAY by name, since it may be invisible or look like another character. */
void report_stray(Context *context, const Token *token);
