/* A growing string in the arena. Start one as `Text text = {.context = context}`. */
#pragma once

#include "base/common.h"

#include <stdarg.h>

typedef struct {
    Context *context;
    char *bytes;
    uint32_t length, capacity;
} Text;

void text_append(Text *text, const char *string);
void text_append_bytes(Text *text, const char *bytes, size_t length);
void text_append_char(Text *text, char c);
/* Bytes that are no UTF-8, as in a file saved in a code page, become U+FFFD. */
void text_append_utf8(Text *text, const char *bytes, size_t length);
void text_repeat(Text *text, char c, uint32_t count);
/* Not for real numbers, which printf spells by locale: see scalar_print. */
void text_format(Text *text, const char *format, ...) PRINTF_LIKE(2, 3);
void text_format_list(Text *text, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
/* Never null, and ends in a zero byte. */
const char *text_string(const Text *text);

const char *string_format(Context *context, const char *format, ...) PRINTF_LIKE(2, 3);
