/* Turns a file as it was saved into the one form that the rest of the compiler reads. */
#pragma once

#include "base/context.h"

typedef struct {
    char *bytes; /* followed by a zero byte */
    size_t length;
} FileText;

/* Drops a byte-order mark and a closing Ctrl-Z or NUL, converts UTF-16 with its mark to UTF-8, and
 * makes a lone carriage return a line feed. No other encoding is guessed. May change the bytes. */
FileText decode_text(Context *context, FileText saved);
