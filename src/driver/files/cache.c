/* The file cache of an hlspv_cache: for each path that an #include has tried, the file that was
 * there or the fact that there was none. It lives in the cache's own arena, so later jobs search
 * and read headers without touching the disk. An arena cannot free one file, so forgotten files
 * stay until cache_trim drops everything. */

#include "base/path.h"
#include "driver/files/files.h"

#include <string.h>

typedef struct CachedFile {
    LoadedFile file;
    bool exists, is_forgotten;
    const char *name; /* the last part of its path */
    struct CachedFile *older;
} CachedFile;

void cache_forget(hlspv_cache *cache, const char *path)
{
    for (CachedFile **link = &cache->newest; *link;) {
        CachedFile *entry = *link;
        entry->is_forgotten = !path || ascii_equal_any_case(entry->name, path_name(path));
        if (entry->is_forgotten) {
            cache->forgotten_bytes += sizeof *entry + entry->file.text.length;
            *link = entry->older;
        } else {
            link = &entry->older;
        }
    }
}

void cache_trim(hlspv_cache *cache)
{
    enum { MOST_BYTES = 64 << 20, MOST_FORGOTTEN_BYTES = 1 << 20 };
    Allocator allocator = cache->context.arena.allocator;
    if (cache->context.arena.total <= MOST_BYTES && cache->forgotten_bytes <= MOST_FORGOTTEN_BYTES)
        return;
    arena_release(&cache->context.arena);
    *cache = (hlspv_cache){.context.arena.allocator = allocator,
                           .editions = cache->editions,
                           .workspace = cache->workspace};
}

typedef struct {
    const Files *files;
    const FileRequest *request;
    const char *key;
    const CachedFile *result;
} CacheQuery;

static void query_cache(Context *context, void *data)
{
    CacheQuery *query = data;
    hlspv_cache *cache = query->files->cache;
    const Name *key = name_of(context, query->key);
    query->result = map_get(&cache->files, key);
    if (query->result && !query->result->is_forgotten)
        return;
    CachedFile *entry = NEW(context, CachedFile);
    entry->exists = disk_find(context, query->files->folder, query->request, &entry->file);
    if (entry->exists)
        disk_read(context, query->files->folder, &entry->file);
    entry->file.edition = ++cache->editions;
    entry->name = name_of(context, path_name(query->request->path))->text;
    entry->older = cache->newest;
    map_put(context, &cache->files, key, entry);
    query->result = cache->newest = entry;
}

/* Copies a cached file into the job's memory, since the job may outlive the cache's copy. A job
 * that has a Lasting copies each source's text into that, so it is not copied here. */
static LoadedFile own_copy(Context *context, LoadedFile file)
{
    if (file.path)
        file.path = arena_string(context, file.path, strlen(file.path));
    if (file.text.bytes && !context->lasting)
        file.text.bytes = arena_string(context, file.text.bytes, file.text.length);
    return file;
}

bool cache_load(const Files *files, const FileRequest *request, LoadedFile *file)
{
    Context *context = files->context;
    const char *key = string_format(context, "%d%s\n%s", request->ignore_case,
                                    files->folder ? files->folder : "", request->path);
    CacheQuery query = {files, request, key, NULL};
    if (!context_guard(&files->cache->context, query_cache, &query)) {
        context->is_out_of_memory = true;
        context_abandon(context);
    }
    *file = own_copy(context, query.result->file);
    return query.result->exists;
}
