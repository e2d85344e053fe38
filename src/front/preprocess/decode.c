/* Byte-order marks, UTF-16 and line endings. */

#include "front/preprocess/decode.h"

#include <string.h>

enum { CONTROL_Z = 0x1A, HIGH_SURROGATE = 0xD800, LOW_SURROGATE = 0xDC00, SURROGATES = 0x400 };

static char *put_utf8(char *out, uint32_t code)
{
    static const unsigned char leads[] = {0x00, 0xC0, 0xE0, 0xF0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (char)(leads[more] | code >> (6 * more));
    while (more--)
        *out++ = (char)(0x80 | (code >> (6 * more) & 0x3F));
    return out;
}

static uint32_t get_unit(const char *bytes, bool is_big_endian)
{
    uint32_t first = (unsigned char)bytes[0], second = (unsigned char)bytes[1];
    return is_big_endian ? first << 8 | second : second << 8 | first;
}

static Buffer from_utf16(Context *context, Buffer saved, bool is_big_endian)
{
    char *start = arena_allocate(context, saved.length / 2 * 3 + 1), *out = start;
    for (size_t i = 2; i + 2 <= saved.length; i += 2) {
        uint32_t code = get_unit(saved.bytes + i, is_big_endian);
        if (code - HIGH_SURROGATE < SURROGATES && i + 4 <= saved.length) {
            uint32_t low = get_unit(saved.bytes + i + 2, is_big_endian) - LOW_SURROGATE;
            if (low < SURROGATES) {
                code = 0x10000 + (code - HIGH_SURROGATE) * SURROGATES + low;
                i += 2;
            }
        }
        out = put_utf8(out, code);
    }
    return (Buffer){start, (size_t)(out - start)};
}

static bool starts_with(Buffer text, const char *mark)
{
    return strncmp(text.bytes, mark, strlen(mark)) == 0;
}

Buffer decode_text(Context *context, Buffer saved)
{
    Buffer text = saved;
    if (starts_with(saved, "\xEF\xBB\xBF"))
        text = (Buffer){saved.bytes + 3, saved.length - 3};
    else if (starts_with(saved, "\xFF\xFE") || starts_with(saved, "\xFE\xFF"))
        text = from_utf16(context, saved, saved.bytes[0] == '\xFE');

    while (text.length &&
           (text.bytes[text.length - 1] == CONTROL_Z || !text.bytes[text.length - 1]))
        text.bytes[--text.length] = '\0';

    char *end = text.bytes + text.length;
    for (char *c = text.bytes; (c = memchr(c, '\r', (size_t)(end - c))) != NULL; c++) {
        if (c[1] != '\n')
            *c = '\n';
    }
    return text;
}
