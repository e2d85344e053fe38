/* Tokens of one source file, one at a time, and the means to pass over text without making any. */
#pragma once

#include "front/preprocess/token.h"

/* A copy is a bookmark: lexing one leaves the other where it was. */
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
/* One step of the scanner, for what quick.h leaves. Space or a comment is SCAN_SPACE. */
Token lexer_scan(Lexer *lexer, bool stops_at_line_end);

/* Past any backslashes that end their lines. */
const char *skip_splices(const char *at);
void lexer_skip_space(Lexer *lexer);
/* Stops at the line feed that ends the line, after any splices and comments. */
void lexer_skip_line(Lexer *lexer);
/* Stops after the next `#` that begins a line. False at the end of the file. */
bool lexer_skip_to_directive(Lexer *lexer);

/* Says what a TOKEN_STRAY is, for it may be invisible or look like something else. */
void report_stray(Context *context, const Token *token);
