/* Chooses where each file comes from: memory, the caller's reader, the cache or the disk. It also
 * records the files that were read, for depfiles, and the paths that were tried in vain. */

#include "driver/files/files.h"

#include "base/path.h"

#include <string.h>

/* A resolver may give several texts one path. Each is then a file of its own. */
typedef struct MemoryFile {
    LoadedFile file;
    const struct MemoryFile *earlier;
} MemoryFile;

static const Name *key_of(Files *files, const char *text)
{
    return name_in_table(files->context, &files->names, text);
}

static const Name *memory_key(Files *files, const char *path, bool ignore_case)
{
    char *tidy = path_tidy(files->context, path);
    for (char *c = tidy; ignore_case && *c; c++)
        *c = ascii_lower(*c);
    return key_of(files, tidy);
}

/* A memory file's identity, by which `#pragma once` knows it: its path, with a number added if that
 * path has had other texts. */
static const char *identify(Files *files, const Name *key, FileText text)
{
    uint32_t others = 0;
    for (const MemoryFile *other = map_get(&files->memory, key); other;
         other = other->earlier, others++) {
        FileText known = other->file.text;
        if (known.length == text.length &&
            (!text.length || memcmp(known.bytes, text.bytes, text.length) == 0))
            return other->file.identity;
    }
    return others ? string_format(files->context, "%s\n%u", key->text, others) : key->text;
}

LoadedFile *files_add(Files *files, const char *path, const void *bytes, size_t size)
{
    Context *context = files->context;
    const Name *key = memory_key(files, path, false);
    MemoryFile *added = NEW(context, MemoryFile);
    LoadedFile *file = &added->file;
    file->path = arena_string(context, path, strlen(path));
    if (size > MOST_SOURCE_BYTES)
        file->problem = "it is larger than the limit on source text";
    else
        file->text = decode_text(context, (FileText){arena_string(context, bytes, size), size});
    file->identity = identify(files, key, file->text);
    added->earlier = map_get(&files->memory, key);
    map_put(context, &files->memory, key, added);
    map_put(context, &files->memory_any_case, memory_key(files, path, true), added);
    files->first_added = files->first_added ? files->first_added : file;
    files->last_added = file;
    return file;
}

static const LoadedFile *find_in_memory(Files *files, const char *path, bool ignore_case)
{
    if (!files->first_added)
        return NULL;
    const MemoryFile *found = map_get(ignore_case ? &files->memory_any_case : &files->memory,
                                      memory_key(files, path, ignore_case));
    return found ? &found->file : NULL;
}

static hlspv_answer ask_reader(Files *files, const FileRequest *request)
{
    if (!files->reader)
        return HLSPV_FILE_ON_DISK;
    hlspv_file_request question = {path_tidy(files->context, request->path),
                                   request->name,
                                   request->includer,
                                   request->depth,
                                   request->is_angled,
                                   request->path,
                                   request->ignore_case};
    files->last_added = NULL;
    hlspv_answer answer = files->reader(files->reader_user, files->job, &question);
    if (files->context->is_out_of_memory)
        context_abandon(files->context);
    return answer;
}

/* Reads each file only once in a job, however many relative paths lead to it. */
static void read_once(Files *files, LoadedFile *file)
{
    const Name *key = key_of(files, file->identity);
    const FileText *text = map_get(&files->from_disk, key);
    if (text) {
        file->text = *text;
        return;
    }
    disk_read(files->context, files->folder, file);
    if (!file->problem)
        map_put(files->context, &files->from_disk, key,
                arena_copy(files->context, &file->text, sizeof file->text));
}

/* Only included files are cached. A long batch has too many main files to keep, and seldom returns
 * to one. */
static bool load_from_disk(Files *files, const FileRequest *request, LoadedFile *file)
{
    Context *context = files->context;
    files->has_read_disk = true;
    if (files->cache && request->includer)
        return cache_load(files, request, file);
    if (disk_find(context, files->folder, request, file)) {
        read_once(files, file);
        return true;
    }
    if (request->includer)
        return false;
    /* An argument names this file, so find out whether it is really absent, or only unreadable. */
    const char *path = disk_path(context, files->folder, request->path);
    const char *problem = platform_read(path, 0, NULL, &(size_t){0});
    *file = (LoadedFile){.path = request->path, .problem = problem};
    return problem && problem != platform_absent;
}

static bool find(Files *files, const FileRequest *request, LoadedFile *file)
{
    bool is_resolved = files->reader_searches && request->includer;
    const LoadedFile *added =
        is_resolved ? NULL : find_in_memory(files, request->path, request->ignore_case);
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

static void note_once(Files *files, FileList *list, const char *key_text, const char *path)
{
    const Name *key = key_of(files, key_text);
    if (map_get(&list->seen, key))
        return;
    map_put(files->context, &list->seen, key, key);
    VEC_PUSH(files->context, &list->paths, arena_string(files->context, path, strlen(path)));
}

/* A file is listed under each path that reached it, since one of them may be a symbolic link that
 * is later changed. */
void files_note(Files *files, FileList *list, const LoadedFile *file)
{
    if (!list)
        return;
    Context *context = files->context;
    const Name *identity = key_of(files, file->identity);
    map_put(context, &list->seen, identity, identity);
    Text key = {.context = context};
    text_append(&key, path_tidy(context, file->path));
    text_append_char(&key, '\n');
    text_append(&key, file->identity);
    note_once(files, list, text_string(&key), file->path);
}

static bool load(void *user, const FileRequest *request, LoadedFile *file)
{
    Files *files = user;
    bool exists = find(files, request, file);
    if (exists && !file->problem) {
        files_note(files, &files->dependencies, file);
        files_note(files, files->shader_dependencies, file);
    } else if (!exists && request->includer) {
        note_once(files, &files->missing, request->path, request->path);
    }
    return exists;
}

static void note_inclusion(void *user, Inclusion inclusion)
{
    Files *files = user;
    VEC_PUSH(files->context, &files->inclusions, inclusion);
}

Loader files_loader(Files *files)
{
    return (Loader){load, files, files->reader_searches, note_inclusion};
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

bool files_were_read(Files *files, const char *path)
{
    Context *context = files->context;
    const char *identity = NULL;
    if (files->has_read_disk)
        identity =
            disk_identity(context, platform_examine(disk_path(context, files->folder, path)));
    const Map *seen = &files->dependencies.seen;
    return map_get(seen, memory_key(files, path, false)) ||
           (identity && map_get(seen, key_of(files, identity)));
}
