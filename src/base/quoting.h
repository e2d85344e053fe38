/* How a response file, a batch list and a golden case spell their arguments. They are written on
 * Windows as often as not, so a backslash is an ordinary character unless it comes before a quote.
 * Only an argument of the form $'...' has escapes, as in a shell, so that it can hold a line break.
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
    /* The one that is open, or zero; after an argument, one that was never closed. `$` is $'. */
    char quote;
} ArgumentReader;

/* A piece of an argument, mostly pointing into the text. The argument is its pieces joined. A quote
 * gives an empty piece, and an opening brace always begins a piece, so that a caller can find one.
 */
typedef struct {
    const char *bytes;
    size_t length;
} ArgumentPiece;

/* The characters that $'...' escapes, and the letter that follows the backslash for each. The third
 * is Ctrl-Z, which ends a list's line too. */
#define ESCAPED_CHARACTERS "\n\r\x1A\\'"
#define ESCAPE_LETTERS "nrz\\'"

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
    size_t opening = *reader->next == '\'' ? 1 : strncmp(reader->next, "$'", 2) == 0 ? 2 : 0;
    reader->quote = (char)(opening ? *reader->next : '\0');
    reader->next += opening;
    return has_more;
}

/* False at the end of the argument. */
static inline bool argument_next_piece(ArgumentReader *reader, ArgumentPiece *piece)
{
    const char *at = reader->next;
    if (!*at || *at == '\n' || (!reader->quote && argument_is_space(*at)))
        return false;
    static const char escaped[] = ESCAPED_CHARACTERS, letters[] = ESCAPE_LETTERS;
    const char *letter = reader->quote == '$' && *at == '\\' ? strchr(letters, at[1]) : NULL;
    if (letter && *letter) {
        reader->next += 2;
        *piece = (ArgumentPiece){&escaped[letter - letters], 1};
        return true;
    }
    size_t taken = 1, kept = 0;
    int closing = reader->quote && reader->quote != '"' ? '\'' : '"';
    if (*at == '\\' && closing == '"') {
        /* Before a double quote, each pair of backslashes gives one, and an odd one escapes the
         * quote. */
        taken = kept = strspn(at, "\\");
        if (at[taken] == '"') {
            taken += taken % 2;
            kept = taken / 2;
        }
    } else if (*at == closing) {
        reader->quote = (char)(reader->quote ? '\0' : '"');
    } else {
        taken = kept = 1 + strcspn(at + 1, "\\\"'{ \t\n\v\f\r");
    }
    reader->next += taken;
    *piece = (ArgumentPiece){reader->next - kept, kept};
    return true;
}

/* The most bytes that argument_quote writes. */
static inline size_t argument_quoted_size(const char *argument)
{
    return 2 * strlen(argument) + sizeof "$''";
}

static inline void argument_escape(char *end, const char *argument)
{
    static const char escaped[] = ESCAPED_CHARACTERS, letters[] = ESCAPE_LETTERS;
    *end++ = '$';
    *end++ = '\'';
    for (const char *c = argument; *c; c++) {
        const char *special = strchr(escaped, *c);
        if (special)
            *end++ = '\\';
        *end++ = *(special ? &letters[special - escaped] : c);
    }
    memcpy(end, "'", sizeof "'");
}

/* Spells the argument so that it is read back unchanged, and makes no permutations. Returns
 * `quoted`. */
static inline char *argument_quote(char *quoted, const char *argument)
{
    if (strpbrk(argument, "\n\r\x1A")) {
        argument_escape(quoted, argument);
        return quoted;
    }
    bool is_plain = *argument && *argument != '#' && !strpbrk(argument, " \t\v\f\"'{");
    char *end = quoted;
    if (!is_plain)
        *end++ = '"';
    for (const char *c = argument; *c; c++) {
        size_t backslashes = strspn(c, "\\");
        bool precedes_quote = c[backslashes] == '"' || (!c[backslashes] && !is_plain);
        if (precedes_quote && (*c == '\\' || *c == '"'))
            *end++ = '\\';
        *end++ = *c;
    }
    if (!is_plain)
        *end++ = '"';
    *end = '\0';
    return quoted;
}
