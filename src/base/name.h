/* Interned text: two names of one Context are equal when their pointers are. */
#pragma once

#include "base/common.h"

typedef struct Name {
    uint32_t id; /* dense from zero, so that a vector can serve as a map from names */
    uint32_t length;
    char text[]; /* ends in a zero byte */
} Name;

const Name *name_intern(Context *context, const char *text, size_t length);
const Name *name_of(Context *context, const char *text);
const Name *name_format(Context *context, const char *format, ...) PRINTF_LIKE(2, 3);
bool name_is(const Name *name, const char *text);
