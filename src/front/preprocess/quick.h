/* The lexer's fast path. Nine tokens in ten are a punctuator of one character, or a word that has
 * been lexed before, whose Name remembers its kind of token. Those are read here, inline and with
 * few branches. All else is left to the generated scanner, and Debug builds assert that the scanner
 * would have given the same token.
 *
 * Words are read eight bytes at a time, as one 64-bit chunk with the first byte lowest. Ordinary
 * arithmetic then tests all eight bytes at once, and leaves each answer in the top bit of its
 * byte. */
#pragma once

#include "base/lasting.h"
#include "front/preprocess/lexer.h"

/* A copy of a Lexer's fields. As a local variable, it stays in registers through a run of
 * tokens. */
typedef struct {
    Context *context;
    const char *cursor, *bytes, *end;
    const NameTable *names;
    Loc start;
    uint16_t flags;
} QuickLexer;

/* For each byte, the TokenKind of the punctuator that it is by itself, or zero, with these
 * flags. */
extern const uint8_t quick_bytes[256];
enum {
    QUICK_CONTINUES = 0x80, /* it may be the second byte of a longer punctuator, as `=` in `+=` */
    QUICK_ALONE = 0x40,     /* it begins no longer punctuator, so the next byte does not matter */
    QUICK_BLANK = 0x3F,     /* not a flag, but the whole entry of a space, tab or carriage return */
};

static inline QuickLexer quick_begin(const Lexer *lexer)
{
    const NameTable *names = &lasting_home(lexer->context)->names;
    return (QuickLexer){lexer->context, lexer->cursor, lexer->bytes, lexer->end,
                        names,          lexer->start,  lexer->flags};
}

static inline void quick_end(const QuickLexer *quick, Lexer *lexer)
{
    lexer->cursor = quick->cursor;
    lexer->flags = quick->flags;
}

/* A chunk with this value in all eight bytes. */
#define EACH_BYTE(value) (UINT64_C(0x0101010101010101) * (value))

/* Sets the top bit of each byte that lies in first..last; the other bits mean nothing. Adding 0x80
 * - first carries into a byte's top bit if the byte is at least `first`, and adding 0x7F - last
 * does so if it is above `last`. No byte may be above 0x7F, or a sum would carry into the next
 * byte. */
static inline uint64_t bytes_within(uint64_t chunk, unsigned first, unsigned last)
{
    return (chunk + EACH_BYTE(0x80 - first)) & ~(chunk + EACH_BYTE(0x7F - last));
}

/* Sets the top bit of each byte that ends a word: all but ASCII letters, digits and `_`. The top
 * bits are cleared for bytes_within, and put back at the end, since a byte outside ASCII is a stop
 * too. Setting the bit 0x20 turns capitals into small letters. */
static inline uint64_t word_stops(uint64_t chunk)
{
    uint64_t low = chunk & EACH_BYTE(0x7F);
    uint64_t within = bytes_within(low | EACH_BYTE(0x20), 'a', 'z') | bytes_within(low, '0', '9') |
                      bytes_within(low, '_', '_');
    return (~within | chunk) & EACH_BYTE(0x80);
}

/* Finds the Name of the word or plain integer at the cursor, hashing it as name_intern does.
 * Returns null if it has not been interned, is too near the end of the text for a whole chunk to be
 * loaded, or may go on in a way that only the scanner knows. */
static ALWAYS_INLINE const Name *quick_word(const QuickLexer *quick, const char **end)
{
    const char *at = quick->cursor;
    uint32_t hash = 0;
    uint64_t chunk, stops;
    for (;; at += NAME_CHUNK, hash = name_mix(hash, chunk)) {
        if (quick->end - at < NAME_CHUNK)
            return NULL;
        if ((stops = word_stops(chunk = load_le64(at))) != 0)
            break;
    }
    /* Mask the bytes before the first stop, and count them. For "abc+defg", first byte on the left:
     *
     *     stops                  00 00 00 80 00 00 00 00
     *     stops ^ (stops - 1)    FF FF FF FF 00 00 00 00   all bits up to the lowest that is set
     *     before_stop            FF FF FF 00 00 00 00 00
     *     & EACH_BYTE(1)         01 01 01 00 00 00 00 00
     *
     * Multiplying the last line by EACH_BYTE(1) sums its bytes into the highest one, which gives
     * 3. */
    uint64_t before_stop = (stops ^ (stops - 1)) >> 8;
    at += ((before_stop & EACH_BYTE(1)) * EACH_BYTE(1)) >> 56;
    chunk &= before_stop;

    /* An identifier may go on with UTF-8, `$` or a line splice, and a number as in 1.5 or 1e+5. */
    bool may_go_on = (unsigned char)*at >= 0x80 || *at == '\\' || *at == '$';
    if (ascii_is_digit(*quick->cursor))
        may_go_on |= *at == '.' || !ascii_is_digit(at[-1]);
    if (may_go_on || !quick->names->count)
        return NULL;
    *end = at; /* known before the lookup, so the processor can overlap that with the next token */
    size_t length = (size_t)(at - quick->cursor);
    return *name_find(quick->names, quick->cursor, length, chunk, name_mix(hash, chunk));
}

/* The work of quick_next, below. */
static ALWAYS_INLINE bool quick_read(QuickLexer *quick, bool stops_at_line_end, Token *token)
{
    bool is_spaced = *quick->cursor == ' '; /* unpredictable, so handled without a branch */
    quick->cursor += is_spaced;
    quick->flags |= is_spaced * TOKEN_FOLLOWS_SPACE;
    unsigned kind;
    for (;; quick->cursor++) {
        kind = quick_bytes[(unsigned char)*quick->cursor];
        if (kind == QUICK_BLANK)
            quick->flags |= TOKEN_FOLLOWS_SPACE;
        else if (*quick->cursor == '\n' && !stops_at_line_end)
            quick->flags |= TOKEN_STARTS_LINE | TOKEN_FOLLOWS_SPACE;
        else
            break;
    }
    Loc loc = quick->start + (Loc)(quick->cursor - quick->bytes);
    bool is_alone = kind & QUICK_ALONE;
    kind &= ~(unsigned)(QUICK_CONTINUES | QUICK_ALONE);
    if (kind) {
        char next = quick->cursor[1];
        bool is_joined = quick_bytes[(unsigned char)next] & QUICK_CONTINUES;
        /* Leave what may be longer, as `+=` or `.5`. The operators are bitwise to make one
         * branch. */
        if ((!is_alone & is_joined) | ((kind == TOKEN_DOT) & ascii_is_digit(next)))
            return false;
        *token = (Token){(uint16_t)kind, quick->flags, loc, NULL};
        quick->cursor++;
    } else if (stops_at_line_end && *quick->cursor == '\n') {
        *token = (Token){TOKEN_END, 0, loc, NULL};
        return true;
    } else {
        const char *end;
        const Name *word = quick_word(quick, &end);
        if (!word || !word->token_kind)
            return false;
        *token = (Token){(uint16_t)word->token_kind, quick->flags, loc, word};
        quick->cursor = end;
    }
    quick->flags = 0;
    return true;
}

/* For assertions: whether the scanner, started at `before`, gives this token and ends at `after`.
 */
bool quick_agrees_with_scanner(QuickLexer before, QuickLexer after, bool stops_at_line_end,
                               Token token);

/* Reads the next token if it is an easy one. Otherwise returns false, having skipped only white
 * space, and the caller must use lexer_scan. */
static ALWAYS_INLINE bool quick_next(QuickLexer *quick, bool stops_at_line_end, Token *token)
{
#ifndef NDEBUG
    QuickLexer before = *quick;
#endif
    bool is_read = quick_read(quick, stops_at_line_end, token);
    assert(!is_read || quick_agrees_with_scanner(before, *quick, stops_at_line_end, *token));
    return is_read;
}
