/* Everything that the command prints or writes. A file is written beside its place and then
 * renamed into it, so a failure or an interrupt leaves the old one whole. */

#include "cli/cli.h"

#include <stdlib.h>
#include <string.h>

void print_errors(const char *text)
{
    platform_print(STREAM_ERRORS, text, strlen(text));
}

ExitStatus complain(const char *format, ...)
{
    String message = {0};
    string_print(&message, "hlspv: error: ");
    va_list arguments;
    va_start(arguments, format);
    string_print_list(&message, format, arguments);
    va_end(arguments);
    string_print(&message, "\n");
    print_errors(message.bytes);
    string_free(&message);
    return EXIT_USAGE;
}

ExitStatus print_output(const char *text)
{
    const char *problem = platform_print(STREAM_OUTPUT, text, strlen(text));
    return problem ? complain("cannot write to standard output: %s", problem) : EXIT_OK;
}

bool wants_colour(Stream stream)
{
    const char *refusal = getenv("NO_COLOR");
    return !(refusal && *refusal) && platform_is_terminal(stream);
}

/* A file that has been written, but is not yet in its place. */
typedef struct {
    char *path, *temporary;
} Draft;

void make_parent_folders(char *path)
{
    for (char *c = path; *c; c++) {
        char separator = *c;
        if (c == path || !path_is_separator(separator))
            continue;
        *c = '\0';
        platform_make_folder(path);
        *c = separator;
    }
}

static const char *write_draft(const hlspv_output *file, Draft *draft, bool makes_folders)
{
    char *target = platform_follow_link(file->path);
    draft->path = target ? target : format_new("%s", file->path);
    /* The address tells threads apart, and the time a process that had the same id. */
    char *temporary = format_new(
        "%.*s.hlspv-%x-%llx.tmp", (int)(path_name(draft->path) - draft->path), draft->path,
        platform_process_id(), (unsigned long long)(uintptr_t)draft ^ platform_now() << 32);
    const char *problem = platform_create(temporary, file->bytes, file->size);
    if (problem && makes_folders) {
        make_parent_folders(temporary);
        problem = platform_create(temporary, file->bytes, file->size);
    }
    if (problem)
        free(temporary);
    else
        draft->temporary = temporary;
    return problem;
}

/* Standard output and devices cannot be replaced, only written. */
static bool is_stream(const char *path)
{
    if (!path || text_starts_with(path, "/dev/std") || text_starts_with(path, "/dev/fd/"))
        return true;
    FileKind kind = platform_examine(path).kind;
    return kind == FILE_DEVICE || kind == FILE_FOLDER;
}

static const char *write_stream(const hlspv_output *file)
{
    if (!file->path || strcmp(file->path, "/dev/stdout") == 0)
        return platform_print(STREAM_OUTPUT, file->bytes, file->size);
    return platform_overwrite(file->path, file->bytes, file->size);
}

static bool succeeds(const char *problem, const hlspv_output *file, String *errors)
{
    if (problem && file->path)
        string_print(errors, "hlspv: error: cannot write '%s': %s\n", file->path, problem);
    else if (problem)
        string_print(errors, "hlspv: error: cannot write to standard output: %s\n", problem);
    return !problem;
}

bool write_files(const hlspv_output *files, size_t count, bool makes_folders, String *errors)
{
    Draft *drafts = must_allocate_zeros(count, sizeof *drafts);
    bool is_well = true;
    for (size_t i = 0; i < count && is_well; i++) {
        const char *problem = is_stream(files[i].path)
                                  ? write_stream(&files[i])
                                  : write_draft(&files[i], &drafts[i], makes_folders);
        is_well = succeeds(problem, &files[i], errors);
    }
    for (size_t i = 0; i < count; i++) {
        if (drafts[i].temporary && is_well)
            is_well =
                succeeds(platform_rename(drafts[i].temporary, drafts[i].path), &files[i], errors);
        if (drafts[i].temporary && !is_well)
            platform_remove(drafts[i].temporary);
        free(drafts[i].path);
        free(drafts[i].temporary);
    }
    free(drafts);
    return is_well;
}

bool write_file(const char *path, const void *bytes, size_t size, String *errors)
{
    return write_files(&(hlspv_output){path, bytes, size}, 1, true, errors);
}

bool write_outputs(const hlspv_job *job, bool makes_folders, String *errors)
{
    size_t count = 0;
    while (hlspv_output_at(job, count))
        count++;
    hlspv_output *files = must_allocate_zeros(count, sizeof *files);
    for (size_t i = 0; i < count; i++)
        files[i] = *hlspv_output_at(job, i);
    bool is_well = write_files(files, count, makes_folders, errors);
    free(files);
    return is_well;
}
