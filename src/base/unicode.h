/* Decodes and encodes UTF-8, UTF-16 and UTF-32. The C library's converters obey the locale, and
 * glibc's iconv cannot be linked statically. Nothing here allocates or needs a Context, so the
 * programs use it as well as the library. */
#pragma once

#include "base/common.h"

enum {
    REPLACEMENT_CHARACTER = 0xFFFD,
    LAST_CODE_POINT = 0x10FFFF,
    /* UTF-16 writes each code point from here on as a high surrogate and then a low one. */
    FIRST_PAIRED_CODE_POINT = 0x10000,
    FIRST_HIGH_SURROGATE = 0xD800,
    FIRST_LOW_SURROGATE = 0xDC00,
    SURROGATES_OF_EACH_KIND = 0x400,
};

/* Whether the number stands for a character, which a surrogate by itself does not. */
static inline bool unicode_is_character(uint32_t code)
{
    return code <= LAST_CODE_POINT && code - FIRST_HIGH_SURROGATE >= 2 * SURROGATES_OF_EACH_KIND;
}

/* ---- UTF-8 ---- */

/* Reads the character that the bytes begin with into `code`, and returns its length. Returns zero,
 * and leaves `code` alone, if they are not valid UTF-8. At least one byte must be available. */
static inline uint32_t utf8_decode(const char *bytes, size_t available, uint32_t *code)
{
    /* By length, the lowest code point that needs so many bytes. One below it is overlong. */
    static const uint32_t lowest[] = {0, 0, 0x80, 0x800, 0x10000};
    uint32_t lead = (unsigned char)bytes[0];
    if (lead < 0x80) {
        *code = lead;
        return 1;
    }
    uint32_t length = 2U + (lead >= 0xE0) + (lead >= 0xF0);
    if (lead < 0xC0 || lead > 0xF4 || length > available)
        return 0;
    uint32_t value = lead & 0x7FU >> length;
    for (uint32_t i = 1; i < length; i++) {
        if (((unsigned char)bytes[i] & 0xC0) != 0x80)
            return 0;
        value = value << 6 | ((unsigned char)bytes[i] & 0x3F);
    }
    if (value < lowest[length] || !unicode_is_character(value))
        return 0;
    *code = value;
    return length;
}

/* Returns the length of the character that the bytes begin with, or zero if they begin none. */
static inline uint32_t utf8_length(const char *bytes, size_t available)
{
    return utf8_decode(bytes, available, &(uint32_t){0});
}

/* Writes the one to four bytes of a code point, and returns their end. */
static inline char *utf8_encode(char *out, uint32_t code)
{
    static const unsigned char leads[] = {0x00, 0xC0, 0xE0, 0xF0};
    int trailing = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (char)(leads[trailing] | code >> (6 * trailing));
    while (trailing--)
        *out++ = (char)(0x80 | (code >> (6 * trailing) & 0x3F));
    return out;
}

/* ---- UTF-16 and UTF-32 ---- */

/* The code units of a text that are still to be read. They need not be aligned. */
typedef struct {
    const char *next, *end; /* a whole number of units apart */
    size_t unit_size;       /* in bytes */
    bool is_big_endian;
} CodeUnits;

static inline uint32_t code_unit_at(const CodeUnits *units, const char *at)
{
    uint32_t unit = 0;
    for (size_t i = 0; i < units->unit_size; i++)
        unit = unit << 8 | (unsigned char)at[units->is_big_endian ? i : units->unit_size - 1 - i];
    return unit;
}

/* Reads one code point, of which there must be one left. A surrogate that lacks its other half is
 * returned as it is. */
static inline uint32_t code_units_decode(CodeUnits *units)
{
    uint32_t first = code_unit_at(units, units->next), high = first - FIRST_HIGH_SURROGATE;
    units->next += units->unit_size;
    if (high >= SURROGATES_OF_EACH_KIND || units->next == units->end)
        return first;
    uint32_t low = code_unit_at(units, units->next) - FIRST_LOW_SURROGATE;
    if (low >= SURROGATES_OF_EACH_KIND)
        return first;
    units->next += units->unit_size;
    return FIRST_PAIRED_CODE_POINT + high * SURROGATES_OF_EACH_KIND + low;
}

/* Returns the surrogates of a code point from FIRST_PAIRED_CODE_POINT on. */
static inline uint32_t utf16_high_surrogate(uint32_t code)
{
    return FIRST_HIGH_SURROGATE + (code - FIRST_PAIRED_CODE_POINT) / SURROGATES_OF_EACH_KIND;
}

static inline uint32_t utf16_low_surrogate(uint32_t code)
{
    return FIRST_LOW_SURROGATE + code % SURROGATES_OF_EACH_KIND;
}

/* ---- Columns. Editors and SARIF count them in units of UTF-16, though the text is UTF-8. ---- */

/* Returns how many units the bytes take in UTF-16. A byte that is not valid UTF-8 takes one. */
static inline uint32_t utf16_length(const char *bytes, size_t length)
{
    uint32_t units = 0;
    for (size_t at = 0; at < length;) {
        uint32_t size = utf8_length(bytes + at, length - at);
        units += size == 4 ? 2 : 1;
        at += MAX(size, 1);
    }
    return units;
}

/* Returns how many of the bytes make up the first `units` of UTF-16. */
static inline uint32_t utf16_skip(const char *bytes, size_t length, uint32_t units)
{
    uint32_t at = 0;
    for (uint32_t passed = 0; at < length && passed < units;) {
        uint32_t size = utf8_length(bytes + at, length - at);
        passed += size == 4 ? 2 : 1;
        at += MAX(size, 1);
    }
    return at;
}
