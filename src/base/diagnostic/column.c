/* Columns in UTF-16, and whether they can be trusted. */
#include "base/diagnostic/column.h"

#include "base/unicode.h"

uint32_t column_in_utf16(const Position *at, uint32_t column)
{
    return at->source ? utf16_length(at->line_text, MIN(column - 1, at->line_length)) : 0;
}

bool column_follows_ascii(const Position *at)
{
    for (uint32_t i = 0; i + 1 < at->column; i++) {
        if ((unsigned char)at->line_text[i] >= 0x80)
            return false;
    }
    return true;
}

bool source_is_utf8(const Source *source)
{
    for (uint32_t at = 0, size; at < source->length; at += size) {
        size = utf8_length(source->bytes + at, source->length - at);
        if (!size)
            return false;
    }
    return true;
}
