/* Byte-order marks, UTF-16 and line endings. */

#include "front/preprocess/decode.h"

#include "base/unicode.h"

#include <string.h>

enum { CONTROL_Z = 0x1A };

/* The text begins with its byte-order mark. A unit of two bytes becomes at most three. */
static FileText from_utf16(Context *context, FileText saved, bool is_big_endian)
{
    char *start = arena_allocate(context, saved.length / 2 * 3 + 1), *out = start;
    CodeUnits units = {saved.bytes + 2, saved.bytes + saved.length / 2 * 2, 2, is_big_endian};
    while (units.next < units.end)
        out = utf8_encode(out, code_units_decode(&units));
    return (FileText){start, (size_t)(out - start)};
}

static bool starts_with(FileText text, const char *mark)
{
    return strncmp(text.bytes, mark, strlen(mark)) == 0;
}

FileText decode_text(Context *context, FileText saved)
{
    FileText text = saved;
    if (starts_with(saved, "\xEF\xBB\xBF"))
        text = (FileText){saved.bytes + 3, saved.length - 3};
    else if (starts_with(saved, "\xFF\xFE") || starts_with(saved, "\xFE\xFF"))
        text = from_utf16(context, saved, saved.bytes[0] == '\xFE');

    /* Drop any trailing zero bytes, and the Ctrl-Z that ended a file under DOS. */
    while (text.length &&
           (text.bytes[text.length - 1] == CONTROL_Z || !text.bytes[text.length - 1]))
        text.bytes[--text.length] = '\0';

    /* A carriage return alone ends a line too. In CR LF it stays, and is lexed as a blank. */
    char *end = text.bytes + text.length;
    for (char *c = text.bytes; (c = memchr(c, '\r', (size_t)(end - c))) != NULL; c++) {
        if (c[1] != '\n')
            *c = '\n';
    }
    return text;
}
