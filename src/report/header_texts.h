/* A text for each header of a shader, for a dump that sets each header's part apart. A header is
 * known by its file name alone, so that no dump depends on where the header is installed. */
#pragma once

#include "base/text.h"
#include "base/vector.h"

typedef struct {
    const char *name;
    Text text;
} HeaderText;

/* Start one as `HeaderTexts headers = {.context = context}`. */
typedef struct {
    Context *context;
    VEC(HeaderText) list; /* in the order of first use */
} HeaderTexts;

/* The text of the header with this name, which is valid until the next call. */
Text *header_text(HeaderTexts *headers, const char *name);
/* Appends each text, under the heading `== PART from NAME`. */
void header_texts_print(const HeaderTexts *headers, const char *part, Text *text);
