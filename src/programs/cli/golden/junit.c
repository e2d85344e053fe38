/* Test results as JUnit XML, which CI services display. */

#include "programs/cli/golden/golden.h"

#include <string.h>

/* How many bytes make the character here, or zero if XML does not allow it. */
static size_t character_length(const char *text)
{
    const unsigned char *c = (const unsigned char *)text;
    if (c[0] < 0x80)
        return c[0] >= ' ' || c[0] == '\n' || c[0] == '\t';
    size_t length = c[0] >= 0xF0 ? 4 : c[0] >= 0xE0 ? 3 : 2;
    uint32_t code = c[0] & (0xFFU >> (length + 1));
    for (size_t i = 1; i < length; i++) {
        if ((c[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (c[i] & 0x3FU);
    }
    static const uint32_t lowest[] = {0, 0, 0x80, 0x800, 0x10000};
    bool is_reserved = (code >= 0xD800 && code <= 0xDFFF) || code == 0xFFFE || code == 0xFFFF;
    return c[0] >= 0xC2 && c[0] <= 0xF4 && code >= lowest[length] && code <= 0x10FFFF &&
                   !is_reserved
               ? length
               : 0;
}

/* A comment in a code page is not UTF-8, and would make the whole file unreadable. */
static void add_escaped(String *out, const char *text)
{
    while (*text) {
        size_t length = character_length(text);
        if (strchr("<>&\"", *text))
            string_print(out, "&#%d;", *text);
        else
            string_add(out, length ? text : "?", length ? length : 1);
        text += length ? length : 1;
    }
}

void junit_add_case(String *cases, const char *name, const char *failure, const char *details)
{
    string_print(cases, "  <testcase classname=\"golden\" name=\"");
    add_escaped(cases, name);
    if (!failure) {
        string_print(cases, "\"/>\n");
        return;
    }
    string_print(cases, "\">\n    <failure message=\"");
    add_escaped(cases, failure);
    string_print(cases, "\">");
    add_escaped(cases, details);
    string_print(cases, "</failure>\n  </testcase>\n");
}

void junit_print_suite(String *out, const String *cases, size_t count, size_t failures)
{
    string_print(
        out,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
        "<testsuite name=\"hlspv golden\" tests=\"%zu\" failures=\"%zu\">\n%s</testsuite>\n",
        count, failures, string_text(cases));
}
