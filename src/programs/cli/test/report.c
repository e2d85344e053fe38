/* Puts what a test prints into words. base/test_report.h has the form of a failed check's report;
 * anything else is from the author's own printf, and is passed on. */

#include "base/test_report.h"
#include "programs/cli/test/test.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A check in a loop, or in a large group, may fail without end. */
enum { MOST_FAILURES_OF_A_CHECK = 3, MOST_PRINTINGS = 1000 };

static hlspv_run_type_kind kind_of(char letter)
{
    switch (letter) {
    case 'b': return HLSPV_RUN_BOOL;
    case 'i': return HLSPV_RUN_SIGNED;
    case 'u': return HLSPV_RUN_UNSIGNED;
    default: return HLSPV_RUN_FLOAT;
    }
}

/* Prints the first of the enumerators in the text that has these bits, if any has. */
static bool print_enumerator(String *out, const char *text, uint64_t bits)
{
    for (char *name; *text == ' '; text = name + strcspn(name, " ;")) {
        if (strtoull(text, &name, 16) == bits && *name == '=') {
            string_add(out, name + 1, strcspn(name + 1, " ;"));
            return true;
        }
        if (name == text)
            break;
    }
    return false;
}

/* The text follows a SCALAR_MARK. Returns what follows the scalar. */
static const char *print_scalar(String *out, const char *text)
{
    const char *end = strchr(text, ';');
    if (!end || end - text < 4 || !strchr("248", text[1]))
        return text;
    hlspv_run_type type = {.kind = kind_of(text[0]), .size = (uint32_t)(text[1] - '0')};
    char *names;
    uint64_t bits = strtoull(text + 3, &names, 16);
    if (!print_enumerator(out, names, bits))
        value_print(out, &type, &bits, type.size);
    return end + 1;
}

static void print_values(String *out, const char *text)
{
    while (*text) {
        size_t length = strcspn(text, SCALAR_MARK);
        string_add(out, text, length);
        text = text[length] ? print_scalar(out, text + length + 1) : text + length;
    }
}

static void add_failure(TestLog *log, const hlspv_run_site *site, const char *report)
{
    int length = (int)strcspn(report, "\n");
    if (!log->failure)
        log->failure = format_new("%.*s failed", length, report);
    uint64_t key = hash_add(EMPTY_HASH, report, (size_t)length);
    key = hash_add(key, &site->line, sizeof site->line);
    uint64_t earlier = hash_map_get(&log->by_site, key);
    hash_map_put(&log->by_site, key, earlier + 1);
    if (earlier >= MOST_FAILURES_OF_A_CHECK) {
        log->unshown++;
        return;
    }
    if (site->file)
        string_print(&log->text, "%s:%u:%u: ", site->file, site->line, site->column);
    string_print(&log->text, "error: %.*s failed", length, report);
    if (log->test->is_group)
        string_print(&log->text, " in thread %u", site->thread[0]);
    print_values(&log->text, report + length);
}

void test_log_print(void *user, const hlspv_run_site *site, const char *text)
{
    TestLog *log = user;
    if (text_starts_with(text, REPORT_MARK))
        add_failure(log, site, text + strlen(REPORT_MARK));
    else if (log->printings++ < MOST_PRINTINGS)
        string_print(&log->text, "%s%s", text, text_ends_with(text, "\n") ? "" : "\n");
}

void test_log_finish(TestLog *log, const hlspv_fault *fault)
{
    if (log->printings > MOST_PRINTINGS)
        string_print(&log->text, "and %" PRIu64 " more from printf\n",
                     log->printings - MOST_PRINTINGS);
    if (log->unshown)
        string_print(&log->text, "and %" PRIu64 " more of the same\n", log->unshown);
    if (fault)
        fault_print(&log->text, fault, "thread", NULL, false);
    if (fault && !log->failure)
        log->failure = format_new("%s", fault->message);
}

void test_log_free(TestLog *log)
{
    string_free(&log->text);
    free(log->failure);
    hash_map_free(&log->by_site);
}
