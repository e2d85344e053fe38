/* Finds what the folder of results holds for no shader: golden files, and shared records. */

#include "programs/cli/golden/session.h"

#include <stdlib.h>
#include <string.h>

/* Reports a golden file that has no shader as stale, and under --update removes it. A file that
 * lacks hlspv's first line is somebody else's, and is left alone. */
static void report_stale(GoldenRun *run, const char *name)
{
    char *path = golden_path(run, name);
    GoldenTest *test = must_allocate_zeros(1, sizeof *test);
    String golden = golden_read_text(path, &test->errors);
    test->name = name;
    test->verdict = text_starts_with(string_text(&golden), GOLDEN_MARK) ? STALE : NOT_A_SHADER;
    string_print(&test->headline, "stale, for %s has no shader%s", path,
                 run->updates ? "; removed" : "");
    if (test->verdict == STALE && run->updates)
        golden_remove(path, &test->errors);
    golden_finish_test(run, test);
    string_free(&golden);
    free(path);
}

static bool is_unseen(const GoldenRun *run, const char *name)
{
    for (size_t i = 0; i < run->unseen.count; i++) {
        const char *unseen = run->unseen.items[i];
        if (text_starts_with(name, unseen) && strchr("/", name[strlen(unseen)]))
            return true;
    }
    return false;
}

/* A shader that could not be looked for may still be there, so its golden file is kept. */
static void report_unseen(GoldenRun *run, const char *name)
{
    fail_with("cannot see '%s/%s', which has a golden file", run->suite.tests, name);
    run->has_trouble = true;
}

void golden_find_stale_files(GoldenRun *run)
{
    FileTree tree = file_tree_list(run->suite.results);
    StringList names = tree.files;
    list_sort(&run->shaders);
    for (size_t i = 0; i < names.count; i++) {
        char *name = names.items[i];
        if (!text_ends_with(name, ".out"))
            continue;
        *strrchr(name, '.') = '\0';
        if (!filters_select(&run->filters, name) || list_has(&run->shaders, name))
            continue;
        if (is_unseen(run, name))
            report_unseen(run, name);
        else
            report_stale(run, name);
    }
    file_tree_free(&tree);
}

/* A record is stale if no golden file named it when the run began, and no case needs it now. */
static void report_stale_records(GoldenRun *run, const SharedHeader *header)
{
    size_t count = 0;
    for (size_t i = 0; i < header->count; i++) {
        const SharedRecord *record = header->records[i];
        const SharedRecord *kept = shared_find(&run->updated.records, header->key, record->id);
        count += !record->is_named && !(kept && kept->is_named);
    }
    if (!count)
        return;
    char *path = store_path(&run->stored, header);
    GoldenTest *test = must_allocate_zeros(1, sizeof *test);
    test->name = header->key;
    test->verdict = STALE;
    string_print(&test->headline, "stale, for %s has %zu record%s that no golden file names%s",
                 path, count, count == 1 ? "" : "s", run->updates ? "; removed" : "");
    golden_finish_test(run, test);
    free(path);
}

/* An update removes records whatever its filter, so that the filter leaves no trace in the files.
 */
void golden_find_stale_records(GoldenRun *run)
{
    if (run->updates && !store_mark_named(&run->updated))
        return;
    for (size_t i = 0; i < run->stored.records.count; i++) {
        const SharedHeader *header = run->stored.records.headers[i];
        if (run->knows_named && (run->updates || filters_select(&run->filters, header->key)))
            report_stale_records(run, header);
    }
    String errors = {0};
    store_prune(&run->updated, &errors);
    golden_note_errors(run, &errors);
}
