/* A case that begins with `run` records what its shader writes. Warnings, and the line of an error,
 * are left out, so that the record changes only when the results do. */

#include "programs/cli/golden/golden.h"
#include "programs/cli/run/run.h"

#include <stdlib.h>
#include <string.h>

/* The indent keeps what a shader prints from passing for a heading. */
static void add_indented(String *text, const char *lines)
{
    for (size_t length; *lines; lines += length + (lines[length] == '\n')) {
        length = strcspn(lines, "\n");
        string_print(text, "%s%.*s\n", length ? "  " : "", (int)length, lines);
    }
}

/* The first line of the messages that is an error, with its place. */
static char *first_error(const char *messages)
{
    const char *error = strstr(messages, "error: "), *start = error ? error : messages;
    while (start > messages && start[-1] != '\n')
        start--;
    return format_new("%.*s\n", (int)strcspn(start, "\n"), start);
}

char *golden_record_values(const Suite *suite, const char *flags, const char *folder,
                           const char *file, hlspv_cache *cache, String *text)
{
    StringList extra = {0};
    for (size_t i = 0; i < suite->extra.count; i++)
        list_add(&extra, format_new("%s", suite->extra.items[i]));
    if (folder && !strstr(flags, "--stage "))
        list_add(&extra, format_new("%s%s", strchr("-@", file[0]) ? "./" : "", file));
    hlspv_reader *reader = folder && suite->extra.count ? golden_choose_folder : NULL;
    RunOutcome outcome = run_in_memory(flags, &extra, folder, reader, cache);
    char *error = outcome.status == EXIT_OK ? NULL : first_error(string_text(&outcome.errors));
    if (error) {
        const char *message = strstr(error, "error: ");
        string_print(text, "\n== errors\n%s", message ? message : error);
    } else {
        string_print(text, "\n" VALUES_HEADING "\n");
        add_indented(text, string_text(&outcome.output));
    }
    string_free(&outcome.output);
    string_free(&outcome.errors);
    list_free(&extra);
    return error;
}
