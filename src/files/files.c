/* Chooses where a file comes from, and remembers which were read. */

#include "files/files.h"

#include "base/path.h"
#include "platform/platform.h"

#include <string.h>

static const Name *memory_key(Context *context, const char *path, bool ignore_case)
{
    char *tidy = path_tidy(context, path);
    for (char *c = tidy; ignore_case && *c; c++)
        *c = ascii_lower(*c);
    return name_of(context, tidy);
}

void files_add(Files *files, const char *path, const void *bytes, size_t size)
{
    Context *context = files->context;
    const Name *key = memory_key(context, path, false);
    LoadedFile *file = NEW(context, LoadedFile);
    file->path = arena_string(context, path, strlen(path));
    file->identity = key->text;
    if (size > MOST_SOURCE_BYTES)
        file->problem = "it is larger than the limit on source text";
    else
        file->text = decode_text(context, (Buffer){arena_string(context, bytes, size), size});
    map_put(context, &files->memory, key, file);
    map_put(context, &files->memory_any_case, memory_key(context, path, true), file);
    files->first_added = files->first_added ? files->first_added : file;
    files->last_added = file;
}

static const LoadedFile *find_in_memory(Files *files, const char *path, bool ignore_case)
{
    if (!files->first_added)
        return NULL;
    return map_get(ignore_case ? &files->memory_any_case : &files->memory,
                   memory_key(files->context, path, ignore_case));
}

static hlspv_answer ask_reader(Files *files, const FileRequest *request)
{
    if (!files->reader)
        return HLSPV_FILE_ON_DISK;
    hlspv_file_request question = {path_tidy(files->context, request->path), request->name,
                                   request->includer, request->depth, request->is_angled};
    files->last_added = NULL;
    hlspv_answer answer = files->reader(files->reader_user, files->job, &question);
    if (files->context->is_out_of_memory)
        context_abandon(files->context);
    return answer;
}

typedef struct {
    LoadedFile file;
    bool exists;
} CachedFile;

typedef struct {
    const Files *files;
    const FileRequest *request;
    const char *key;
    const CachedFile *result;
} CacheQuery;

static void query_cache(Context *context, void *data)
{
    CacheQuery *query = data;
    Map *cached = &query->files->cache->files;
    const Name *key = name_of(context, query->key);
    if ((query->result = map_get(cached, key)) != NULL)
        return;
    CachedFile *entry = NEW(context, CachedFile);
    entry->exists = disk_load(context, query->files->folder, query->request->path,
                              query->request->ignore_case, &entry->file);
    map_put(context, cached, key, entry);
    query->result = entry;
}

/* Main files are not cached: a long list has too many, and seldom repeats one for long. */
static bool load_from_disk(Files *files, const FileRequest *request, LoadedFile *file)
{
    Context *context = files->context;
    if (!files->cache || !request->includer)
        return disk_load(context, files->folder, request->path, request->ignore_case, file);

    const char *key = string_format(context, "%d%s\n%s", request->ignore_case,
                                    files->folder ? files->folder : "", request->path);
    CacheQuery query = {files, request, key, NULL};
    if (!context_guard(&files->cache->context, query_cache, &query)) {
        context->is_out_of_memory = true;
        context_abandon(context);
    }
    *file = query.result->file;
    return query.result->exists;
}

static bool find(Files *files, const FileRequest *request, LoadedFile *file)
{
    const LoadedFile *added = find_in_memory(files, request->path, request->ignore_case);
    if (!added) {
        hlspv_answer answer = ask_reader(files, request);
        if (answer == HLSPV_FILE_ON_DISK)
            return load_from_disk(files, request, file);
        added = answer == HLSPV_FILE_ADDED ? files->last_added : NULL;
    }
    if (added)
        *file = *added;
    return added != NULL;
}

static bool load(void *user, const FileRequest *request, LoadedFile *file)
{
    Files *files = user;
    if (!find(files, request, file))
        return false;
    const Name *identity = file->problem ? NULL : name_of(files->context, file->identity);
    if (identity && !map_get(&files->seen, identity)) {
        map_put(files->context, &files->seen, identity, identity);
        VEC_PUSH(files->context, &files->dependencies, file->path);
    }
    return true;
}

Loader files_loader(Files *files)
{
    return (Loader){load, files};
}

LoadedFile files_require(Files *files, const char *path)
{
    LoadedFile file = {0};
    if (!load(files, &(FileRequest){.path = path, .name = path}, &file))
        file.problem = "no such file";
    if (file.problem) {
        diag_error(files->context, NO_LOC, "cannot read '%s': %s", path, file.problem);
        context_abandon(files->context);
    }
    return file;
}

bool files_exist(Files *files, const char *path)
{
    if (find_in_memory(files, path, false))
        return true;
    hlspv_answer answer = ask_reader(files, &(FileRequest){.path = path, .name = path});
    if (answer != HLSPV_FILE_ON_DISK)
        return answer == HLSPV_FILE_ADDED;
    return platform_examine(disk_path(files->context, files->folder, path)).kind != FILE_MISSING;
}
