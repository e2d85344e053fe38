/* Gives the compiler its files: the editor's text for those that are open, and otherwise what the
 * disk holds now. The compiler does the searching, so it finds what it would find in a build. */
#include "programs/lsp/server.h"

#include "base/path.h"

#include <stdlib.h>
#include <string.h>

/* What the disk held at a path that an #include tried. */
typedef struct {
    const char *found;   /* the file, in its true letter case, or null if there was none */
    const char *witness; /* the file, or its folder, whose change would change the answer */
    FileFacts facts;     /* of the witness */
} DiskAnswer;

/* Returns the file that the request leads to on disk, or null. The cache never looks at a path
 * twice, so it is told here of any change. */
static const char *find_on_disk(Server *server, hlspv_job *job, const hlspv_file_request *request)
{
    Context *scratch = server->scratch, *memory = store_memory(&server->cached_files);
    const char *path = disk_path(scratch, job->files.folder, request->joined_path);
    const char *key = string_format(scratch, "%d%s", request->ignores_case, path);
    DiskAnswer *answer = STORE_AT(&server->cached_files, key, DiskAnswer);
    if (answer->witness && !file_has_changed(answer->witness, &answer->facts))
        return answer->found;
    if (answer->witness)
        hlspv_cache_forget(server->cache, path);

    FileRequest search = {.path = request->joined_path, .ignore_case = request->ignores_case};
    LoadedFile file = {0};
    bool exists = disk_find(scratch, job->files.folder, &search, &file);
    if (exists)
        path = disk_path(scratch, job->files.folder, file.path);
    else if (request->ignores_case)
        path = folder_of(scratch, path);
    answer->witness = string_copy(memory, path);
    answer->facts = platform_examine(path);
    answer->found = exists ? path_tidy(memory, path) : NULL;
    return answer->found;
}

static size_t common_length(const char *first, const char *second)
{
    size_t length = 0;
    while (first[length] && first[length] == second[length])
        length++;
    return length;
}

/* Returns how well a file of the workspace fits an #include, or zero if its path has another
 * ending. The right letter case counts most, and then nearness to the includer. */
static size_t fitness(const char *path, const char *ending, const char *includer)
{
    size_t length = strlen(path), ending_length = strlen(ending);
    if (length < ending_length || !ascii_equal_any_case(path + length - ending_length, ending) ||
        strcmp(path, includer) == 0)
        return 0;
    return 1 + common_length(path, includer) +
           (text_ends_with(path, ending) ? strlen(includer) + 1 : 0);
}

/* Returns the file of the workspace whose path ends in the name, and that fits best, or null. */
static const char *find_by_ending(Server *server, const char *name, const char *includer)
{
    const char *ending = string_format(server->scratch, "/%s", name);
    const char *best = NULL;
    size_t best_fitness = 0;
    Strings paths = project_namesakes(server, name).paths;
    VEC_FOR (i, &paths) {
        size_t found = fitness(paths.items[i], ending, includer);
        if (found > best_fitness && platform_examine(paths.items[i]).kind == FILE_REGULAR) {
            best = paths.items[i];
            best_fitness = found;
        }
    }
    return best;
}

/* An editor is often opened on one folder of a project, whose headers are further up. */
static const char *find_above(Context *context, const char *name, const char *includer)
{
    static const char *const places[] = {"", "/include", "/Include"};
    enum { MOST_LEVELS = 8 };
    const char *folder = folder_of(context, includer);
    for (uint32_t level = 0; level < MOST_LEVELS && *path_name(folder); level++) {
        for (uint32_t i = 0; i < COUNT_OF(places); i++) {
            const char *path = string_format(context, "%s%s/%s", folder, places[i], name);
            if (platform_examine(path).kind == FILE_REGULAR && strcmp(path, includer) != 0)
                return path;
        }
        folder = folder_of(context, folder);
    }
    return NULL;
}

/* Guessed flags have no -I and no --include-root, so an include that is not found is sought by its
 * name. Its first folders may be virtual, as in `/Engine/Private/a.h`, and are dropped one by one.
 * The last stays unless the name is absolute, since a bare name is too likely to be another file's.
 */
static const char *find_in_workspace(Server *server, const hlspv_file_request *request)
{
    const char *name = path_tidy(server->scratch, request->name);
    while (text_starts_with(name, "../"))
        name += strlen("../");
    name += strspn(name, "/");
    const char *found = find_by_ending(server, name, request->includer);
    if (!found)
        found = find_above(server->scratch, name, request->includer);
    for (const char *slash = strchr(name, '/'); slash && !found; slash = strchr(slash + 1, '/')) {
        if (strchr(slash + 1, '/') || path_is_absolute(request->name))
            found = find_by_ending(server, slash + 1, request->includer);
    }
    return found;
}

/* The compiler tries each folder, then each again in any letter case, and the bare name last. */
static bool is_last_attempt(Server *server, const hlspv_file_request *request)
{
    return request->ignores_case && !text_starts_with(request->joined_path, "./") &&
           strcmp(request->path, path_tidy(server->scratch, request->name)) == 0;
}

static hlspv_answer supply_document(hlspv_job *job, const Document *document)
{
    hlspv_add_file(job, document->path, string_text(&document->text), document->text.length);
    return HLSPV_FILE_ADDED;
}

/* The file keeps its identity on disk, so that `#pragma once` knows it by any other path. */
static hlspv_answer supply_from_workspace(Server *server, hlspv_job *job, const char *path)
{
    const Document *document = document_at(server, path);
    if (document)
        return supply_document(job, document);
    char *text = document_text(server, path);
    if (!text)
        return HLSPV_FILE_MISSING;
    /* document_text has decoded the file and dropped its byte-order mark, and files_add will do so
     * again. The mark that is added here keeps it from dropping any more. */
    const char *marked = string_format(server->scratch, "\xEF\xBB\xBF%s", text);
    LoadedFile *file = files_add(&job->files, path, marked, strlen(marked));
    free(text);
    const char *identity = disk_identity(&job->context, platform_examine(path));
    file->identity = identity ? identity : file->identity;
    return HLSPV_FILE_ADDED;
}

hlspv_answer reader_supply_file(void *user, hlspv_job *job, const hlspv_file_request *request)
{
    Server *server = user;
    const char *path = path_from(server->scratch, server->recipe.folder, request->path);
    if (!request->includer) {
        const Document *document = document_at(server, path);
        return document ? supply_document(job, document) : HLSPV_FILE_ON_DISK;
    }
    if (server->recipe.skips_includes)
        return HLSPV_FILE_MISSING;

    /* An open file need not be on disk. It then matches by its path, in the case that is asked. */
    const char *found = find_on_disk(server, job, request);
    const Document *document = document_at(server, found ? found : path);
    if (document && (found || request->ignores_case || strcmp(document->path, path) == 0))
        return supply_document(job, document);
    if (found)
        return HLSPV_FILE_ON_DISK;
    if (server->recipe.is_guess && is_last_attempt(server, request))
        found = find_in_workspace(server, request);
    return found ? supply_from_workspace(server, job, found) : HLSPV_FILE_MISSING;
}
