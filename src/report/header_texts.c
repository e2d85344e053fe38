/* Gathers a dump's lines by the header that they come from. */
#include "report/header_texts.h"

#include <string.h>

/* The search is from the end, since a header's declarations come one after another. */
Text *header_text(HeaderTexts *headers, const char *name)
{
    for (uint32_t i = headers->list.count; i-- > 0;) {
        if (strcmp(headers->list.items[i].name, name) == 0)
            return &headers->list.items[i].text;
    }
    VEC_PUSH(headers->context, &headers->list, (HeaderText){name, {.context = headers->context}});
    return &VEC_LAST(&headers->list).text;
}

void header_texts_print(const HeaderTexts *headers, const char *part, Text *text)
{
    VEC_FOR (i, &headers->list) {
        text_format(text, "\n== %s from %s\n", part, headers->list.items[i].name);
        text_append(text, text_string(&headers->list.items[i].text));
    }
}
