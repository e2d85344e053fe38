/* Test results as JUnit XML, which CI services display. */

#include "base/unicode.h"
#include "programs/cli/suite/suite.h"

#include <string.h>

/* Returns the length of the character that the text begins with, or zero if XML forbids it. */
static size_t character_length(const char *text, size_t available)
{
    uint32_t code = 0, length = utf8_decode(text, available, &code);
    bool is_control = code < ' ' && code != '\n' && code != '\t';
    return is_control || code == 0xFFFE || code == 0xFFFF ? 0 : length;
}

/* A diff may quote a shader that is saved in a code page. Bytes that are not UTF-8 would make the
 * whole XML file unreadable, so each becomes a question mark. */
static void add_escaped(String *out, const char *text)
{
    for (const char *end = text + strlen(text); text < end;) {
        size_t length = character_length(text, (size_t)(end - text));
        if (strchr("<>&\"", *text))
            string_print(out, "&#%d;", *text);
        else
            string_add(out, length ? text : "?", length ? length : 1);
        text += length ? length : 1;
    }
}

void junit_add_case(JunitSuite *suite, const char *group, const char *name, const char *failure,
                    const char *details)
{
    String *cases = &suite->cases;
    suite->count++;
    suite->failures += failure != NULL;
    string_print(cases, "  <testcase classname=\"");
    add_escaped(cases, group);
    string_print(cases, "\" name=\"");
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

bool junit_write(const JunitSuite *suite, const char *path)
{
    String text = {0}, errors = {0};
    string_print(&text,
                 "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                 "<testsuite name=\"hlspv %s\" tests=\"%zu\" failures=\"%zu\">\n%s</testsuite>\n",
                 suite->command, suite->count, suite->failures, string_text(&suite->cases));
    bool is_written = write_file(path, text.bytes, text.length, &errors);
    print_errors(string_text(&errors));
    string_free(&text);
    string_free(&errors);
    return is_written;
}
