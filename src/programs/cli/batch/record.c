/* Knows which outputs are up to date. A record is named by the hash of its command, and holds:
 *
 *     hlspv VERSION STAMP       the compiler, and the stamp of its program
 *     COMMAND
 *     STAMP USE PATH            for each path that the job looked at, found or not, or wrote
 *                               an empty line, which a record that was cut short lacks
 *
 * With a file for each, nothing has to be loaded or locked, and shards can share the folder. */

#include "programs/cli/batch/batch.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static char *record_path(const BuildRecord *record)
{
    uint64_t hash = hash_text(record->command.bytes);
    return format_new("%s/%02x/%016" PRIx64, record->folder, (unsigned)(hash >> 32 & 0x3F), hash);
}

static char *format_start(const BuildRecord *record)
{
    return format_new("hlspv %s %" PRIx64 "\n%s\n", hlspv_version(), record->compiler,
                      record->command.bytes);
}

static void add_file(BuildRecord *record, Stamp stamp, PathUse use, const char *path)
{
    string_print(&record->files, "%" PRIx64 " %c %s\n", stamp, (char)use, path);
}

static bool files_are_unchanged(const DiskView *view, char *line)
{
    for (char *end; *line != '\n'; line = end + 1) {
        if ((end = strchr(line, '\n')) == NULL)
            return false;
        *end = '\0';
        char *rest;
        Stamp stamp = strtoull(line, &rest, 16);
        if (end - rest < 3 || !stamp_holds(view, rest + 3, (PathUse)rest[1], stamp))
            return false;
    }
    return line[1] == '\0';
}

bool record_is_current(const BuildRecord *record)
{
    if (!record->folder)
        return false;
    char *path = record_path(record), *start = format_start(record);
    size_t size = (size_t)platform_examine(path).size;
    char *saved = must_allocate_zeros(size + 1, 1);
    bool is_current = size && !platform_read(path, 0, saved, &size) &&
                      text_starts_with(saved, start) &&
                      files_are_unchanged(&record->view, saved + strlen(start));
    free(saved);
    free(start);
    free(path);
    return is_current;
}

static hlspv_answer note_input(void *user, hlspv_job *job, const hlspv_file_request *request)
{
    (void)job;
    BuildRecord *record = user;
    PathUse use = request->ignores_case ? USE_READ_ANY_CASE : USE_READ;
    const char *path = request->joined_path;
    add_file(record, stamp_input(&record->view, path, use), use, path);
    return HLSPV_FILE_ON_DISK;
}

void record_watch(BuildRecord *record, hlspv_job *job)
{
    if (record->folder || record->view.claims)
        hlspv_set_reader(job, note_input, record);
}

/* Returns false if the job has no output, or one that is no regular file. Nothing on disk then
 * shows that the job is up to date, so it gets no record and always runs. */
static bool add_outputs(BuildRecord *record, const hlspv_job *job)
{
    const hlspv_output *output;
    for (size_t i = 0; (output = hlspv_output_at(job, i)) != NULL; i++) {
        if (names_descriptor(output->path, &(uint32_t){0}))
            return false;
        FileFacts facts = platform_examine(output->path);
        if (facts.kind != FILE_REGULAR)
            return false;
        add_file(record, stamp_of_facts(facts), USE_WRITE, output->path);
    }
    return hlspv_output_at(job, 0) != NULL;
}

/* A record that cannot be written only means compiling again. */
void record_save(BuildRecord *record, const hlspv_job *job)
{
    if (!record->folder || !add_outputs(record, job))
        return;
    char *path = record_path(record), *start = format_start(record);
    char *text = format_new("%s%s\n", start, record->files.bytes);
    if (platform_create(path, text, strlen(text))) {
        make_parent_folders(path);
        platform_remove(path);
        platform_create(path, text, strlen(text));
    }
    free(text);
    free(start);
    free(path);
}

void record_free(BuildRecord *record)
{
    string_free(&record->command);
    string_free(&record->files);
}
