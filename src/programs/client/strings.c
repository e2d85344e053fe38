/* Growing strings and lists of strings, and a few tests of text. */

#include "programs/client/strings.h"
#include "base/json_text.h"
#include "base/path.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *extend(String *string, size_t length)
{
    if (string->length + length >= string->capacity) {
        string->capacity = 2 * string->capacity + length + 1;
        string->bytes = must_reallocate(string->bytes, string->capacity);
    }
    string->length += length;
    string->bytes[string->length] = '\0';
    return string->bytes + string->length - length;
}

void string_add(String *string, const char *bytes, size_t length)
{
    memcpy(extend(string, length), bytes, length);
}

void string_print_list(String *string, const char *format, va_list arguments)
{
    char small[4096];
    va_list copy;
    va_copy(copy, arguments);
    int length = vsnprintf(small, sizeof small, format, copy);
    va_end(copy);
    size_t size = length > 0 ? (size_t)length : 0;
    if (size < sizeof small)
        string_add(string, small, size);
    else
        vsnprintf(extend(string, size), size + 1, format, arguments);
}

void string_print(String *string, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    string_print_list(string, format, arguments);
    va_end(arguments);
}

void string_add_json(String *string, const char *text)
{
    char spelling[JSON_CHARACTER_SIZE];
    string_add(string, "\"", 1);
    for (const char *end = text + strlen(text); text < end;) {
        text += json_spell_character(text, (size_t)(end - text), spelling);
        string_add(string, spelling, strlen(spelling));
    }
    string_add(string, "\"", 1);
}

void string_add_printable(String *string, const char *text, const char *allowed)
{
    for (const char *end = text + strlen(text); text < end;) {
        uint32_t code = 0, length = utf8_decode(text, (size_t)(end - text), &code);
        bool is_control = code < ' ' || (code >= 0x7F && code < 0xA0);
        if (length && (!is_control || strchr(allowed, *text))) {
            string_add(string, text, length);
            text += length;
        } else {
            string_print(string, "\\x%02X", (unsigned char)*text++);
        }
    }
}

const char *string_text(const String *string)
{
    return string->bytes ? string->bytes : "";
}

void string_free(String *string)
{
    free(string->bytes);
    *string = (String){0};
}

char *format_new(const char *format, ...)
{
    String string = {0};
    va_list arguments;
    va_start(arguments, format);
    string_print_list(&string, format, arguments);
    va_end(arguments);
    return string.bytes;
}

void list_add(StringList *list, char *item)
{
    list->items = grow_array(list->items, list->count, sizeof *list->items);
    list->items[list->count++] = item;
}

static int compare_items(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void list_sort(StringList *list)
{
    if (list->count)
        qsort(list->items, list->count, sizeof *list->items, compare_items);
}

bool list_has(const StringList *list, const char *item)
{
    return list->count && bsearch(&item, list->items, list->count, sizeof item, compare_items);
}

void list_free(StringList *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    *list = (StringList){0};
}

bool text_starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

bool text_ends_with(const char *text, const char *end)
{
    size_t length = strlen(text), end_length = strlen(end);
    return length >= end_length && strcmp(text + length - end_length, end) == 0;
}

char *path_tidy_new(const char *path)
{
    return path_tidy_into(must_allocate_zeros(strlen(path) + 2, 1), path);
}

bool parse_count(const char *text, uint32_t most, uint32_t *count)
{
    return parse_decimal(text, most, count) && *count > 0;
}
