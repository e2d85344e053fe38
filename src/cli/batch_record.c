/* Knows which outputs are up to date. A command's record is named by its hash, and holds the
 * command, then the size, time and path of each file that it read, wrote or sought, then an empty
 * line. With a file for each, nothing has to be loaded or locked, and shards can share the folder.
 */

#include "cli/batch.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static char *record_path(const char *folder, const char *command)
{
    uint64_t hash = hash_text(command);
    return format_new("%s/%02x/%016" PRIx64, folder, (unsigned)(hash >> 32 & 0x3F), hash);
}

static void add_heading(String *record, const char *command)
{
    string_print(record, "hlspv %s %s\n", hlspv_version(), command);
}

static FileFacts add_file(String *record, const char *path)
{
    FileFacts facts = platform_examine(path);
    string_print(record, "%" PRIx64 ":%" PRIx64 " %s\n", facts.size, facts.modified, path);
    return facts;
}

/* Writes the record again for the files that it names, as they are now. */
static void restate(char *saved, String *record)
{
    char *line = strchr(saved, '\n');
    for (char *path, *end;
         line && (path = strchr(line, ' ')) != NULL && (end = strchr(path, '\n')) != NULL;
         line = end) {
        *end = '\0';
        add_file(record, path + 1);
        *end = '\n';
    }
    string_add(record, "\n", 1);
}

bool record_is_current(const char *folder, const char *command)
{
    char *path = record_path(folder, command);
    size_t size = (size_t)platform_examine(path).size;
    char *saved = must_allocate_zeros(size + 1, 1);
    String now = {0};
    bool is_current = size && !platform_read(path, 0, saved, &size);
    if (is_current) {
        add_heading(&now, command);
        restate(saved, &now);
        is_current = strcmp(saved, now.bytes) == 0;
    }
    string_free(&now);
    free(saved);
    free(path);
    return is_current;
}

static bool describe_job(const hlspv_job *job, const StringList *written, uint64_t since,
                         String *record)
{
    for (size_t i = 0; i < written->count; i++) {
        if (add_file(record, written->items[i]).kind != FILE_REGULAR)
            return false;
    }
    const char *input;
    for (size_t i = 0; (input = hlspv_dependency_at(job, i)) != NULL; i++) {
        if (add_file(record, input).modified > since)
            return false;
    }
    for (size_t i = 0; (input = hlspv_missing_at(job, i)) != NULL; i++) {
        if (add_file(record, input).kind != FILE_MISSING)
            return false;
    }
    string_add(record, "\n", 1);
    return true;
}

/* A record that cannot be written, or is cut short, only means compiling again. */
void record_save(const char *folder, const char *command, const hlspv_job *job,
                 const StringList *written, uint64_t since)
{
    String record = {0};
    add_heading(&record, command);
    if (describe_job(job, written, since, &record)) {
        char *path = record_path(folder, command);
        if (platform_create(path, record.bytes, record.length)) {
            make_parent_folders(path);
            platform_remove(path);
            platform_create(path, record.bytes, record.length);
        }
        free(path);
    }
    string_free(&record);
}
