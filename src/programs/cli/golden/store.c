/* The folder of results. Records are added before the golden files that name them are written, and
 * are removed only when no golden file names them. So an update may stop at any moment, and every
 * golden file, old or new, still has its records. */

#include "programs/cli/golden/golden.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define SHARED_FOLDER "headers"
#define SHARED_ENDING ".shared"

String golden_read_text(const char *path, String *errors)
{
    String golden = {0};
    char *text = platform_examine(path).kind == FILE_MISSING ? NULL : read_text(path, errors);
    if (text) {
        string_add(&golden, text, strlen(text));
        remove_carriage_returns(&golden);
    }
    free(text);
    return golden;
}

char *store_path(const GoldenStore *store, const SharedHeader *header)
{
    return format_new("%s/" SHARED_FOLDER "/%s" SHARED_ENDING, store->results, header->key);
}

/* The id above a record is only for people to search by. Since the true one is worked out from the
 * text, a record that was damaged cannot pass for the one that a golden file names. */
static void read_records(SharedRecords *shared, const char *header, const char *text)
{
    for (size_t length; *text; text += length) {
        length = shared_record_length(text);
        if (*text != '\n' && *text != '=' && !text_starts_with(text, GOLDEN_MARK))
            shared_add(shared, header, text, length);
    }
}

void store_read(GoldenStore *store, String *errors)
{
    char *folder = format_new("%s/" SHARED_FOLDER, store->results);
    FileTree tree = file_tree_list(folder);
    for (size_t i = 0; i < tree.files.count; i++) {
        char *name = tree.files.items[i];
        if (!text_ends_with(name, SHARED_ENDING) || strchr(name, '/'))
            continue;
        char *path = format_new("%s/%s", folder, name);
        String text = golden_read_text(path, errors);
        *strrchr(name, '.') = '\0';
        if (strstr(string_text(&text), GOLDEN_MARK)) /* not first, after a conflict in a merge */
            read_records(&store->records, name, text.bytes);
        string_free(&text);
        free(path);
    }
    for (size_t i = 0; i < store->records.count; i++)
        store->records.headers[i]->is_unsaved = false;
    store->records.unsaved_size = 0;
    file_tree_free(&tree);
    free(folder);
}

static int compare_records(const void *left, const void *right)
{
    return strcmp(((const SharedRecord *)left)->text, ((const SharedRecord *)right)->text);
}

/* The records are sorted, so that the file does not depend on which shader came first, and so that
 * a changed declaration keeps its place in a diff. Returns how many were written. */
static size_t print_header(const SharedHeader *header, bool only_named, String *text)
{
    SharedRecord *sorted = must_allocate_zeros(header->count, sizeof *sorted);
    size_t count = 0;
    for (size_t i = 0; i < header->count; i++) {
        if (header->records[i]->is_named || !only_named)
            sorted[count++] = *header->records[i];
    }
    qsort(sorted, count, sizeof *sorted, compare_records);
    string_print(text, GOLDEN_FORMAT ", shared\n");
    for (size_t i = 0; i < count; i++)
        string_print(text, "\n== %016" PRIx64 "\n%s", sorted[i].id, sorted[i].text);
    free(sorted);
    return count;
}

void golden_remove(const char *path, String *errors)
{
    const char *problem = platform_remove(path);
    if (problem)
        string_print(errors, "hlspv: error: cannot remove '%s': %s\n", path, problem);
}

/* A file that is right but for its line endings is left alone. */
static void save_header(const GoldenStore *store, const SharedHeader *header, bool only_named,
                        String *errors)
{
    char *path = store_path(store, header);
    String text = {0}, old = golden_read_text(path, errors);
    if (!print_header(header, only_named, &text) && old.bytes)
        golden_remove(path, errors);
    else if (strcmp(string_text(&old), text.bytes) != 0)
        write_file(path, text.bytes, text.length, errors);
    string_free(&text);
    string_free(&old);
    free(path);
}

void store_flush(GoldenStore *store, String *errors)
{
    bool has_records = true;
    for (size_t i = 0; store->waiting_count && has_records && i < store->records.count; i++) {
        SharedHeader *header = store->records.headers[i];
        size_t length = errors->length;
        if (header->is_unsaved)
            save_header(store, header, false, errors);
        has_records = errors->length == length;
        header->is_unsaved = !has_records;
    }
    for (size_t i = 0; i < store->waiting_count; i++) {
        WaitingFile *file = &store->waiting[i];
        if (has_records && write_file(file->path, file->text.bytes, file->text.length, errors) &&
            file->former_path)
            golden_remove(file->former_path, errors);
        free(file->path);
        free(file->former_path);
        string_free(&file->text);
    }
    free(store->waiting);
    store->waiting = NULL;
    store->waiting_count = store->waiting_size = 0;
    if (has_records)
        store->records.unsaved_size = 0;
}

/* Golden files wait until they are as large as the headers' files that must be rewritten for them.
 * So all the rewriting costs no more than the golden files themselves. */
void store_put(GoldenStore *store, WaitingFile file, const SharedRecords *records, String *errors)
{
    shared_add_all(&store->records, records);
    store->waiting = grow_array(store->waiting, store->waiting_count, sizeof *store->waiting);
    store->waiting[store->waiting_count++] = file;
    store->waiting_size += file.text.length;
    if (store->waiting_size >= store->records.unsaved_size)
        store_flush(store, errors);
}

static void mark_named_in(const GoldenStore *store, const char *name, String *errors)
{
    char *path = format_new("%s/%s", store->results, name);
    String text = golden_read_text(path, errors);
    GoldenFile file = golden_read(string_text(&text), NULL, &store->records);
    for (size_t i = 0; i < file.count; i++) {
        for (size_t k = 0; k < file.cases[i].record_count; k++)
            file.cases[i].records[k]->is_named = true;
    }
    golden_file_free(&file);
    string_free(&text);
    free(path);
}

bool store_mark_named(GoldenStore *store)
{
    if (!store->records.count)
        return true;
    for (size_t h = 0; h < store->records.count; h++) {
        for (size_t i = 0; i < store->records.headers[h]->count; i++)
            store->records.headers[h]->records[i]->is_named = false;
    }
    FileTree tree = file_tree_list(store->results);
    String errors = {0};
    for (size_t i = 0; i < tree.files.count; i++) {
        if (text_ends_with(tree.files.items[i], ".out"))
            mark_named_in(store, tree.files.items[i], &errors);
    }
    bool has_seen_all = tree.exists && !tree.unseen.count && !errors.length;
    string_free(&errors);
    file_tree_free(&tree);
    return has_seen_all;
}

void store_prune(const GoldenStore *store, String *errors)
{
    for (size_t i = 0; i < store->records.count; i++) {
        if (!store->records.headers[i]->is_unsaved)
            save_header(store, store->records.headers[i], true, errors);
    }
}

void store_free(GoldenStore *store)
{
    shared_free(&store->records);
}
