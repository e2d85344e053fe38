/* Prints the summary that ends a run of `hlspv golden`. */

#include "programs/cli/golden/golden.h"

enum { MOST_NAMES = 8 };

static void print_names(const char *what, const StringList *names, String *text)
{
    if (!names->count)
        return;
    string_print(text, "%s changed in %zu: ", what, names->count);
    for (size_t i = 0; i < MIN(names->count, MOST_NAMES); i++)
        string_print(text, "%s%s", i ? ", " : "", names->items[i]);
    string_print(text, "%s\n", names->count > MOST_NAMES ? ", and more" : "");
}

/* After an upgrade of the compiler every file may differ, and these are the lines that matter. */
static void print_changes(const GoldenTally *tally, String *text)
{
    print_names("the interface", &tally->interfaces, text);
    print_names("the values", &tally->values, text);
    print_names("what compiles", &tally->verdicts, text);
    if (!tally->interfaces.count && !tally->values.count && !tally->verdicts.count &&
        !tally->without_interface)
        string_print(text, "the interfaces are all the same, and %s\n",
                     tally->code ? "only the code moved" : "so is the code");
}

void tally_print(const GoldenTally *tally, String *text)
{
    const size_t *counts = tally->counts;
    string_print(text, "%zu passed, %zu changed, %zu new, %zu stale\n", counts[PASSED],
                 counts[CHANGED], counts[NEW], counts[STALE]);
    if (counts[CHANGED])
        print_changes(tally, text);
    if (tally->refused)
        string_print(text, "%zu %s not compile, %zu of them marked --must-fail\n", tally->refused,
                     tally->refused == 1 ? "case does" : "cases do", tally->marked);
    if (tally->without_cases)
        string_print(text, "%zu .hlsl file%s left out for having no '// hlspv:' comment\n",
                     tally->without_cases, tally->without_cases == 1 ? " was" : "s were");
    if (tally->moved)
        string_print(text, "%zu moved from format 1 to format 2\n", tally->moved);
    if (tally->whole)
        string_print(text, "%zu in format 1, which --update makes smaller\n", tally->whole);
    if (tally->unexpected)
        string_print(
            text,
            "a case that is meant not to compile, and no other, has --must-fail among its flags\n");
    else if (tally->failures)
        string_print(text, "if these changes are right, record them with --update\n");
}
