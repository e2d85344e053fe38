/* Growing strings. */
#include "base/text.h"

#include "base/unicode.h"
#include "base/vector.h"

#include <stdio.h>
#include <string.h>

static NEVER_INLINE void grow(Text *text, uint64_t needed)
{
    uint32_t asked = (uint32_t)MIN(MAX(needed, 32), UINT32_MAX);
    text->bytes = vector_grow(text->context, text->bytes, &text->capacity, asked, 1);
}

/* Lengthens the text, and returns where the new bytes go. */
static inline char *extend(Text *text, size_t length)
{
    uint64_t needed = (uint64_t)text->length + length + 1;
    if (needed > text->capacity)
        grow(text, needed);
    char *start = text->bytes + text->length;
    text->length += (uint32_t)length;
    start[length] = '\0';
    return start;
}

void text_append_bytes(Text *text, const char *bytes, size_t length)
{
    if (length)
        memcpy(extend(text, length), bytes, length);
}

void text_append(Text *text, const char *string)
{
    text_append_bytes(text, string, strlen(string));
}

void text_append_char(Text *text, char c)
{
    *extend(text, 1) = c;
}

void text_append_utf8(Text *text, const char *bytes, size_t length)
{
    for (size_t at = 0; at < length;) {
        uint32_t size = utf8_length(bytes + at, length - at);
        text_append_bytes(text, size ? bytes + at : "\xEF\xBF\xBD", size ? size : 3);
        at += MAX(size, 1);
    }
}

void text_repeat(Text *text, char c, uint32_t count)
{
    memset(extend(text, count), c, count);
}

static void append_unsigned(Text *text, unsigned number)
{
    if (number >= 10)
        append_unsigned(text, number / 10);
    text_append_char(text, (char)('0' + number % 10));
}

/* Whether the format has no conversion but %s, %u and %%. */
static bool is_plain_format(const char *format)
{
    while ((format = strchr(format, '%')) != NULL) {
        if (format[1] != 's' && format[1] != 'u' && format[1] != '%')
            return false;
        format += 2;
    }
    return true;
}

/* Dumps are made of many short pieces, and printf takes longer to start than to print one. */
static void format_plain(Text *text, const char *format, va_list arguments)
{
    for (const char *at; (at = strchr(format, '%')) != NULL; format = at + 2) {
        text_append_bytes(text, format, (size_t)(at - format));
        if (at[1] == 'u') {
            append_unsigned(text, va_arg(arguments, unsigned));
        } else {
            const char *string = at[1] == 's' ? va_arg(arguments, const char *) : "%";
            text_append(text, string ? string : "(null)");
        }
    }
    text_append(text, format);
}

void text_format_list(Text *text, const char *format, va_list arguments)
{
    if (is_plain_format(format)) {
        format_plain(text, format, arguments);
        return;
    }
    char small[256];
    va_list copy;
    va_copy(copy, arguments);
    int length = vsnprintf(small, sizeof small, format, copy);
    va_end(copy);
    if (length >= (int)sizeof small)
        vsnprintf(extend(text, (size_t)length), (size_t)length + 1, format, arguments);
    else if (length > 0)
        text_append_bytes(text, small, (size_t)length);
}

void text_format(Text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_format_list(text, format, arguments);
    va_end(arguments);
}

const char *text_string(const Text *text)
{
    return text->bytes ? text->bytes : "";
}

const char *string_format(Context *context, const char *format, ...)
{
    Text text = {.context = context};
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&text, format, arguments);
    va_end(arguments);
    return text_string(&text);
}
