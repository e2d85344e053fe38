/* How a JSON string spells any bytes, for the library and the programs alike. */
#pragma once

#include "base/unicode.h"

#include <stdio.h>
#include <string.h>

enum { JSON_CHARACTER_SIZE = sizeof "\\u0000" };

/* Spells the character that the bytes begin with, and returns how many of them that took. A byte
 * that is not valid UTF-8 becomes the replacement character. */
static inline size_t json_spell_character(const char *bytes, size_t available,
                                          char spelling[JSON_CHARACTER_SIZE])
{
    uint32_t code = REPLACEMENT_CHARACTER, length = utf8_decode(bytes, available, &code);
    if (code < ' ' || code == '"' || code == '\\')
        snprintf(spelling, JSON_CHARACTER_SIZE, "\\u%04x", (unsigned char)code);
    else
        *utf8_encode(spelling, code) = '\0';
    return MAX(length, 1);
}
