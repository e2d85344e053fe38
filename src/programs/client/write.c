/* Writes each output to a temporary file beside it, and renames them all into place once all are
 * written. A failure or an interrupt thus leaves the old files whole. */

#include "programs/client/write.h"
#include "base/path.h"
#include "programs/client/hashes.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_LINKS = 40, MOST_TEMPORARY_NAMES = 1000 };

/* An output that has yet to be renamed into place. */
typedef struct {
    char *path;      /* after symbolic links; null for a stream, which is written at once */
    char *temporary; /* null if the file is to be overwritten in place */
    FileLock lock;
} PendingFile;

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

char *follow_links(const char *path)
{
    char *followed = format_new("%s", path);
    for (int count = 0; count < MOST_LINKS; count++) {
        char *target = platform_follow_link(followed);
        if (!target)
            return followed;
        free(followed);
        followed = target;
    }
    free(followed);
    return NULL;
}

/* The temporary name depends only on the output's, so the next run replaces a file that a killed
 * process left behind. If a live process has that name locked, the next name is tried. */
static const char *create_temporary(const hlspv_output *file, const FileFacts *old,
                                    PendingFile *pending)
{
    const char *name = path_name(pending->path), *problem = platform_busy;
    for (uint32_t i = 0; problem == platform_busy && i < MOST_TEMPORARY_NAMES; i++) {
        char *temporary = format_new("%.*s.hlspv-%016" PRIx64 ".tmp", (int)(name - pending->path),
                                     pending->path, hash_text(name) + i);
        problem =
            platform_create_temporary(temporary, file->bytes, file->size, old, &pending->lock);
        if (problem)
            free(temporary);
        else
            pending->temporary = temporary;
    }
    return problem;
}

/* Two kinds of file get no temporary one, and are overwritten in place later: one with hard links,
 * which a rename would break, and one in a folder where no file may be created. */
static const char *write_temporary(const hlspv_output *file, const FileFacts *old,
                                   PendingFile *pending, bool makes_folders)
{
    pending->path = follow_links(file->path);
    if (!pending->path)
        return "its symbolic links go round in a loop";
    if (old->name_count > 1)
        return NULL;
    const char *problem = create_temporary(file, old, pending);
    if (problem && makes_folders) {
        make_parent_folders(pending->path);
        problem = create_temporary(file, old, pending);
    }
    return problem == platform_denied && old->kind == FILE_REGULAR ? NULL : problem;
}

/* Such a path is written through its descriptor. Opening it again would lose the descriptor's
 * offset, as after `>> log`. */
bool names_descriptor(const char *path, uint32_t *descriptor)
{
    static const char *const folders[] = {"/dev/fd/", "/proc/self/fd/"};
    *descriptor = !path || strcmp(path, "/dev/stdout") == 0 ? STREAM_OUTPUT
                  : strcmp(path, "/dev/stderr") == 0        ? STREAM_ERRORS
                                                            : 0;
    for (uint32_t i = 0; i < COUNT_OF(folders) && !*descriptor; i++) {
        if (text_starts_with(path, folders[i]))
            return parse_decimal(path + strlen(folders[i]), INT32_MAX, descriptor);
    }
    return *descriptor != 0;
}

/* A file gets a new inode each time that it is replaced, so an output is identified by its folder's
 * inode and its own name. If the folder has no inode, the whole path is hashed instead. */
static uint64_t identity_in_folder(char *path, bool makes_folders)
{
    const char *name = path_name(path);
    char *folder_path = format_new("%.*s.", (int)(name - path), path), *tidy = path_tidy_new(path);
    FileFacts folder = platform_examine(folder_path);
    if (folder.kind == FILE_MISSING && makes_folders) {
        make_parent_folders(path);
        folder = platform_examine(folder_path);
    }
    const char *rest = folder.number ? name : tidy;
    uint64_t identity = NAMES_IGNORE_CASE ? hash_add_any_case(hash_identity(folder), rest)
                                          : hash_add(hash_identity(folder), rest, strlen(rest));
    free(tidy);
    free(folder_path);
    return identity;
}

uint64_t output_identity(const char *path, bool makes_folders)
{
    if (names_descriptor(path, &(uint32_t){0}))
        return 0;
    FileFacts facts = platform_examine(path);
    if (facts.kind == FILE_DEVICE)
        return 0;
    if (facts.name_count > 1 && facts.number)
        return hash_identity(facts);
    char *followed = follow_links(path);
    uint64_t identity = followed ? identity_in_folder(followed, makes_folders) : hash_text(path);
    free(followed);
    return identity;
}

/* Checks that no two outputs are one file. The library has compared only the text of their paths,
 * which misses a link or a second spelling. */
static bool are_distinct(const hlspv_output *files, size_t count, bool makes_folders,
                         String *errors)
{
    HashMap seen = {0};
    uint64_t earlier = 0; /* counts from 1 */
    for (size_t i = 0; count > 1 && i < count && !earlier; i++) {
        uint64_t identity = output_identity(files[i].path, makes_folders);
        if (identity && (earlier = hash_map_get(&seen, identity)) != 0)
            string_print(errors, "hlspv: error: the outputs '%s' and '%s' are one file\n",
                         files[earlier - 1].path, files[i].path);
        hash_map_put(&seen, identity, i + 1);
    }
    hash_map_free(&seen);
    return !earlier;
}

/* Writes the temporary file. A descriptor or a device cannot be replaced, and is written at once.
 */
static const char *begin_file(const hlspv_output *file, PendingFile *pending, bool makes_folders)
{
    uint32_t descriptor;
    if (names_descriptor(file->path, &descriptor))
        return platform_print((Stream)descriptor, file->bytes, file->size);
    FileFacts old = platform_examine(file->path);
    if (old.kind == FILE_DEVICE || old.kind == FILE_FOLDER)
        return platform_write_device(file->path, file->bytes, file->size);
    return write_temporary(file, &old, pending, makes_folders);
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
    PendingFile *pending_files = must_allocate_zeros(count, sizeof *pending_files);
    bool is_ok = are_distinct(files, count, makes_folders, errors);
    for (size_t i = 0; i < count && is_ok; i++)
        is_ok =
            succeeds(begin_file(&files[i], &pending_files[i], makes_folders), &files[i], errors);
    /* Rewriting is likelier to fail than renaming, so it comes first. */
    for (size_t i = 0; i < count && is_ok; i++) {
        if (pending_files[i].path && !pending_files[i].temporary)
            is_ok = succeeds(platform_rewrite(pending_files[i].path, files[i].bytes, files[i].size),
                             &files[i], errors);
    }
    for (size_t i = 0; i < count; i++) {
        PendingFile *pending = &pending_files[i];
        if (pending->temporary) {
            is_ok = is_ok &&
                    succeeds(platform_rename(pending->temporary, pending->path), &files[i], errors);
            if (!is_ok)
                platform_remove(pending->temporary);
            platform_unlock(pending->lock);
        }
        free(pending->path);
        free(pending->temporary);
    }
    free(pending_files);
    return is_ok;
}

bool write_file(const char *path, const void *bytes, size_t size, String *errors)
{
    return write_files(&(hlspv_output){.path = path, .bytes = bytes, .size = size}, 1, true,
                       errors);
}

bool write_outputs(const hlspv_job *job, bool makes_folders, String *errors)
{
    size_t count = 0;
    while (hlspv_output_at(job, count))
        count++;
    hlspv_output *files = must_allocate_zeros(count, sizeof *files);
    for (size_t i = 0; i < count; i++)
        files[i] = *hlspv_output_at(job, i);
    bool is_ok = write_files(files, count, makes_folders, errors);
    free(files);
    return is_ok;
}
