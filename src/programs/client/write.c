/* Everything that the command prints or writes. A file is drafted beside its place and then renamed
 * into it, so a failure or an interrupt leaves the old one whole. */

#include "programs/client/write.h"
#include "base/path.h"
#include "programs/client/hashes.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_LINKS = 40, MOST_DRAFT_NAMES = 1000 };

/* A file that is not yet in its place. */
typedef struct {
    char *path;      /* where symbolic links lead; null for a stream, which needs no draft */
    char *temporary; /* null if the file is to be rewritten where it is */
    Hold hold;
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

/* The name depends on the output's alone, so the next run clears a draft that a killed one left. */
static const char *create_draft(const hlspv_output *file, const FileFacts *old, Draft *draft)
{
    const char *name = path_name(draft->path), *problem = platform_busy;
    for (uint32_t i = 0; problem == platform_busy && i < MOST_DRAFT_NAMES; i++) {
        char *temporary = format_new("%.*s.hlspv-%016" PRIx64 ".tmp", (int)(name - draft->path),
                                     draft->path, hash_text(name) + i);
        problem = platform_create_draft(temporary, file->bytes, file->size, old, &draft->hold);
        if (problem)
            free(temporary);
        else
            draft->temporary = temporary;
    }
    return problem;
}

/* A file with other names, or in a folder that takes no new one, stays the file that it is. */
static const char *write_draft(const hlspv_output *file, const FileFacts *old, Draft *draft,
                               bool makes_folders)
{
    draft->path = follow_links(file->path);
    if (!draft->path)
        return "its symbolic links go round in a loop";
    if (old->name_count > 1)
        return NULL;
    const char *problem = create_draft(file, old, draft);
    if (problem && makes_folders) {
        make_parent_folders(draft->path);
        problem = create_draft(file, old, draft);
    }
    return problem == platform_denied && old->kind == FILE_REGULAR ? NULL : problem;
}

/* Opening such a path anew would lose the descriptor's place in its file. */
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

/* A file gets a new number each time that it is replaced, so it goes by its folder's and its name.
 * Where the folder has no number, the path's text is all that there is. */
static uint64_t place_in_folder(char *path, bool makes_folders)
{
    const char *name = path_name(path);
    char *folder_path = format_new("%.*s.", (int)(name - path), path), *tidy = tidy_new(path);
    FileFacts folder = platform_examine(folder_path);
    if (folder.kind == FILE_MISSING && makes_folders) {
        make_parent_folders(path);
        folder = platform_examine(folder_path);
    }
    const char *rest = folder.number ? name : tidy;
    uint64_t place = NAMES_IGNORE_CASE ? hash_add_any_case(hash_identity(folder), rest)
                                       : hash_add(hash_identity(folder), rest, strlen(rest));
    free(tidy);
    free(folder_path);
    return place;
}

uint64_t output_place(const char *path, bool makes_folders)
{
    if (names_descriptor(path, &(uint32_t){0}))
        return 0;
    FileFacts facts = platform_examine(path);
    if (facts.kind == FILE_DEVICE)
        return 0;
    if (facts.name_count > 1 && facts.number)
        return hash_identity(facts);
    char *followed = follow_links(path);
    uint64_t place = followed ? place_in_folder(followed, makes_folders) : hash_text(path);
    free(followed);
    return place;
}

/* The library sees only the text of paths, which a link or a second spelling deceives. */
static bool are_distinct(const hlspv_output *files, size_t count, bool makes_folders,
                         String *errors)
{
    HashMap seen = {0};
    uint64_t earlier = 0; /* counts from 1 */
    for (size_t i = 0; count > 1 && i < count && !earlier; i++) {
        uint64_t place = output_place(files[i].path, makes_folders);
        if (place && (earlier = hash_map_get(&seen, place)) != 0)
            string_print(errors, "hlspv: error: the outputs '%s' and '%s' are one file\n",
                         files[earlier - 1].path, files[i].path);
        hash_map_put(&seen, place, i + 1);
    }
    hash_map_free(&seen);
    return !earlier;
}

/* A stream is written at once. */
static const char *begin_file(const hlspv_output *file, Draft *draft, bool makes_folders)
{
    uint32_t descriptor;
    if (names_descriptor(file->path, &descriptor))
        return platform_print((Stream)descriptor, file->bytes, file->size);
    FileFacts old = platform_examine(file->path);
    if (old.kind == FILE_DEVICE || old.kind == FILE_FOLDER)
        return platform_write_device(file->path, file->bytes, file->size);
    return write_draft(file, &old, draft, makes_folders);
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
    bool is_well = are_distinct(files, count, makes_folders, errors);
    for (size_t i = 0; i < count && is_well; i++)
        is_well = succeeds(begin_file(&files[i], &drafts[i], makes_folders), &files[i], errors);
    /* Rewriting is likelier to fail than renaming, so it comes first. */
    for (size_t i = 0; i < count && is_well; i++) {
        if (drafts[i].path && !drafts[i].temporary)
            is_well = succeeds(platform_rewrite(drafts[i].path, files[i].bytes, files[i].size),
                               &files[i], errors);
    }
    for (size_t i = 0; i < count; i++) {
        Draft *draft = &drafts[i];
        if (draft->temporary) {
            is_well = is_well &&
                      succeeds(platform_rename(draft->temporary, draft->path), &files[i], errors);
            if (!is_well)
                platform_remove(draft->temporary);
            platform_release(draft->hold);
        }
        free(draft->path);
        free(draft->temporary);
    }
    free(drafts);
    return is_well;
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
    bool is_well = write_files(files, count, makes_folders, errors);
    free(files);
    return is_well;
}
