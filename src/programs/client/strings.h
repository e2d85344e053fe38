/* Growing strings and lists of strings, in memory from malloc. The library has its own, in an
 * arena. */
#pragma once

#include "base/common.h"
#include "programs/client/memory.h"
#include <stdarg.h>

/* All zeros is empty. Otherwise the bytes end in a zero. */
typedef struct {
    char *bytes;
    size_t length, capacity;
} String;

/* Owns its strings. */
typedef struct {
    char **items;
    size_t count;
} StringList;

/* string_add appends bytes, and string_print appends what printf would print. */
void string_add(String *string, const char *bytes, size_t length);
void string_print(String *string, const char *format, ...) PRINTF_LIKE(2, 3);
void string_print_list(String *string, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
/* Appends the text as a JSON string, in its quotes. */
void string_add_json(String *string, const char *text);
/* Appends the text, but writes a byte as \xNN if it is not UTF-8, or is a control character that is
 * not among `allowed`. The result cannot steer a terminal. */
void string_add_printable(String *string, const char *text, const char *allowed);
/* Returns the bytes, which are never null. */
const char *string_text(const String *string);
void string_free(String *string);
/* Returns what printf would print, to be freed. */
char *format_new(const char *format, ...) PRINTF_LIKE(1, 2);

/* Takes over the item, which is from malloc. */
void list_add(StringList *list, char *item);
void list_sort(StringList *list);
/* The list must be sorted. */
bool list_has(const StringList *list, const char *item);
void list_free(StringList *list);

bool text_starts_with(const char *text, const char *start);
bool text_ends_with(const char *text, const char *end);
/* Returns the path as path_tidy_into spells it, to be freed. */
char *path_tidy_new(const char *path);
/* Returns false unless the text is a number from 1 to `most`. */
bool parse_count(const char *text, uint32_t most, uint32_t *count);
