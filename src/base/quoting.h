/* How a response file, a batch list and a golden case spell their arguments. They are written on
 * Windows as often as not, so a backslash is an ordinary character unless it comes before a quote.
 *
 *     ArgumentReader reader = {text};
 *     while (argument_begin(&reader))
 *         for (ArgumentPiece piece; argument_next_piece(&reader, &piece);)
 *             ...
 */
#pragma once

#include "base/common.h"

#include <string.h>

typedef struct {
    const char *next;
    char quote; /* the one that is open, or zero; after an argument, one that was never closed */
} ArgumentReader;

/* A piece of an argument, pointing into the text. The argument is its pieces joined. A quote gives
 * an empty piece, and an opening brace always begins a piece, so that a caller can find one. */
typedef struct {
    const char *bytes;
    size_t length;
} ArgumentPiece;

static inline bool argument_is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

/* Skips spaces and comments, and is false at the end of the text. A single quote opens only at the
 * start of an argument, so that a path may hold an apostrophe. */
static inline bool argument_begin(ArgumentReader *reader)
{
    while (argument_is_space(*reader->next) || *reader->next == '#')
        reader->next += *reader->next == '#' ? strcspn(reader->next, "\n") : 1;
    bool has_more = *reader->next != '\0';
    reader->quote = (char)(*reader->next == '\'' ? *reader->next++ : '\0');
    return has_more;
}

/* False at the end of the argument. */
static inline bool argument_next_piece(ArgumentReader *reader, ArgumentPiece *piece)
{
    const char *at = reader->next;
    if (!*at || *at == '\n' || (!reader->quote && argument_is_space(*at)))
        return false;
    size_t taken = 1, kept = 0;
    if (*at == '\\' && reader->quote != '\'') {
        /* Before a double quote, each pair of backslashes gives one, and an odd one escapes the
         * quote. */
        taken = kept = strspn(at, "\\");
        if (at[taken] == '"') {
            taken += taken % 2;
            kept = taken / 2;
        }
    } else if (*at == (reader->quote ? reader->quote : '"')) {
        reader->quote ^= *at;
    } else {
        taken = kept = 1 + strcspn(at + 1, "\\\"'{ \t\n\v\f\r");
    }
    reader->next += taken;
    *piece = (ArgumentPiece){reader->next - kept, kept};
    return true;
}
