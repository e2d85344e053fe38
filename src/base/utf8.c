/* UTF-8 for the formats that demand it, and for the tools that count columns in UTF-16. */
#include "base/text.h"

uint32_t utf8_length(const char *bytes, size_t available)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    uint32_t first = (unsigned char)bytes[0];
    if (first < 0x80)
        return 1;
    uint32_t length = 2U + (first >= 0xE0) + (first >= 0xF0);
    if (first < 0xC0 || first > 0xF4 || length > available)
        return 0;
    uint32_t point = first & 0x7FU >> length;
    for (uint32_t i = 1; i < length; i++) {
        if (((unsigned char)bytes[i] & 0xC0) != 0x80)
            return 0;
        point = point << 6 | ((unsigned char)bytes[i] & 0x3F);
    }
    bool is_surrogate = point >= 0xD800 && point <= 0xDFFF;
    return point < least[length] || point > 0x10FFFF || is_surrogate ? 0 : length;
}

void text_append_utf8(Text *text, const char *bytes, size_t length)
{
    for (size_t at = 0; at < length;) {
        uint32_t size = utf8_length(bytes + at, length - at);
        text_append_bytes(text, size ? bytes + at : "\xEF\xBF\xBD", size ? size : 3);
        at += MAX(size, 1);
    }
}

uint32_t utf16_length(const char *bytes, size_t length)
{
    uint32_t units = 0;
    for (size_t at = 0; at < length;) {
        uint32_t size = utf8_length(bytes + at, length - at);
        units += size == 4 ? 2 : 1;
        at += MAX(size, 1);
    }
    return units;
}

uint32_t utf16_skip(const char *bytes, size_t length, uint32_t units)
{
    uint32_t at = 0;
    for (uint32_t passed = 0; at < length && passed < units;) {
        uint32_t size = utf8_length(bytes + at, length - at);
        passed += size == 4 ? 2 : 1;
        at += MAX(size, 1);
    }
    return at;
}
