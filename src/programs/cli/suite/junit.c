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
void markup_add_text(String *out, const char *text)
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

/* The element is `failure` or `skipped`. With no message there is none. */
static void add_case(JunitSuite *suite, const char *group, const char *name, const char *element,
                     const char *message, const char *details)
{
    String *cases = &suite->cases;
    suite->count++;
    string_print(cases, "  <testcase classname=\"");
    markup_add_text(cases, group);
    string_print(cases, "\" name=\"");
    markup_add_text(cases, name);
    if (!message) {
        string_print(cases, "\"/>\n");
        return;
    }
    string_print(cases, "\">\n    <%s message=\"", element);
    markup_add_text(cases, message);
    string_print(cases, "\">");
    markup_add_text(cases, details);
    string_print(cases, "</%s>\n  </testcase>\n", element);
}

void junit_add_case(JunitSuite *suite, const char *group, const char *name, const char *failure,
                    const char *details)
{
    suite->failures += failure != NULL;
    add_case(suite, group, name, "failure", failure, details);
}

void junit_add_skipped(JunitSuite *suite, const char *group, const char *name, const char *reason,
                       const char *details)
{
    suite->skipped++;
    add_case(suite, group, name, "skipped", reason, details);
}

bool junit_write(const JunitSuite *suite, const char *path)
{
    String text = {0}, errors = {0};
    string_print(&text,
                 "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                 "<testsuite name=\"hlspv %s\" tests=\"%zu\" failures=\"%zu\"",
                 suite->command, suite->count, suite->failures);
    if (suite->skipped)
        string_print(&text, " skipped=\"%zu\"", suite->skipped);
    string_print(&text, ">\n%s</testsuite>\n", string_text(&suite->cases));
    bool is_written = write_file(path, text.bytes, text.length, &errors);
    print_errors(string_text(&errors));
    string_free(&text);
    string_free(&errors);
    return is_written;
}
