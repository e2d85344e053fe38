/* The lexer's short cut. Nine tokens in ten are a punctuator of one character, or a word that the
 * scanner has classified before. Those are read here, with few branches and no calls. */
#pragma once

#include "base/lasting.h"
#include "front/preprocess/lexer.h"

/* The part of a Lexer that this needs, to be kept in registers. */
typedef struct {
    const char *cursor, *bytes, *end;
    const NameTable *names;
    Loc start;
    uint16_t flags;
} Quick;

/* By byte: the punctuator that it is by itself, or zero, with flags. */
extern const uint8_t quick_bytes[256];
enum {
    QUICK_JOINS = 0x80, /* it may continue the punctuator before it */
    QUICK_ALONE = 0x40, /* nothing continues it */
    QUICK_BLANK = 0x3F, /* in place of a kind */
};

static inline Quick quick_begin(const Lexer *lexer)
{
    const NameTable *names = &lasting_home(lexer->context)->names;
    return (Quick){lexer->cursor, lexer->bytes, lexer->end, names, lexer->start, lexer->flags};
}

static inline void quick_end(const Quick *quick, Lexer *lexer)
{
    lexer->cursor = quick->cursor;
    lexer->flags = quick->flags;
}

#define EACH_BYTE(value) (UINT64_C(0x0101010101010101) * (value))

/* The top bit of each byte says whether it lies in the range. No byte may be above 0x7F. */
static inline uint64_t bytes_within(uint64_t octet, unsigned first, unsigned last)
{
    return (octet + EACH_BYTE(0x80 - first)) & ~(octet + EACH_BYTE(0x7F - last));
}

/* The top bit of each byte that is not an ASCII letter, a digit or `_`. */
static inline uint64_t word_stops(uint64_t octet)
{
    uint64_t low = octet & EACH_BYTE(0x7F);
    uint64_t within = bytes_within(low | EACH_BYTE(0x20), 'a', 'z') | bytes_within(low, '0', '9') |
                      bytes_within(low, '_', '_');
    return (~within | octet) & EACH_BYTE(0x80);
}

/* Null unless a known word, or a whole number in plain digits, starts here. */
static ALWAYS_INLINE const Name *quick_word(const Quick *quick, const char **end)
{
    const char *at = quick->cursor;
    uint32_t hash = 0;
    uint64_t octet, stops;
    for (;; at += OCTET, hash = name_mix(hash, octet)) {
        if (quick->end - at < OCTET)
            return NULL;
        if ((stops = word_stops(octet = octet_at(at))) != 0)
            break;
    }
    uint64_t before_stop = (stops ^ (stops - 1)) >> 8;
    at += ((before_stop & EACH_BYTE(1)) * EACH_BYTE(1)) >> 56;
    octet &= before_stop;

    bool may_go_on = (unsigned char)*at >= 0x80 || *at == '\\' || *at == '$';
    if (ascii_is_digit(*quick->cursor))
        may_go_on |= *at == '.' || !ascii_is_digit(at[-1]);
    if (may_go_on || !quick->names->count)
        return NULL;
    *end = at; /* the next token need not wait for the name to be found */
    size_t length = (size_t)(at - quick->cursor);
    return *name_find(quick->names, quick->cursor, length, octet, name_mix(hash, octet));
}

/* Passes blanks, and line feeds unless it is to stop at one. False if the scanner must read on. */
static ALWAYS_INLINE bool quick_next(Quick *quick, bool stops_at_line_end, Token *token)
{
    bool is_spaced = *quick->cursor == ' '; /* too even a chance to branch on */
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
    kind &= ~(unsigned)(QUICK_JOINS | QUICK_ALONE);
    if (kind) {
        char next = quick->cursor[1];
        bool is_joined = quick_bytes[(unsigned char)next] & QUICK_JOINS;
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
