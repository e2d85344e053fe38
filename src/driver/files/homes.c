/* Finds where the files of a job are on disk. An engine mostly reads a shader itself, and hands
 * over the text with only a part of its path, or none. The user's own file is sought before a copy
 * is saved, since that is the one which an editor opens and a golden test should follow. */

#include "driver/files/homes.h"

#include "base/path.h"

#include <string.h>

/* A byte-order mark and a closing Ctrl-Z are in a file, and not in its text. */
enum { MOST_BYTES_DROPPED = 4 };

static const Name *identity_at(const Homes *homes, const char *path)
{
    const char *identity = disk_identity(homes->context, platform_examine(path));
    return name_of(homes->context, identity ? identity : path_tidy(homes->context, path));
}

bool homes_are_one(const Homes *homes, const char *a, const char *b)
{
    return identity_at(homes, a) == identity_at(homes, b);
}

static const char *joined(const Homes *homes, const char *folder, const char *path)
{
    return path_is_absolute(path) ? path : string_format(homes->context, "%s/%s", folder, path);
}

/* After a symbolic link, `..` does not lead back, so such a path is left untidy. */
const char *homes_absolute(const Homes *homes, const char *path)
{
    const char *whole = joined(homes, homes->working_folder, path);
    const char *tidy = path_tidy(homes->context, whole);
    return *tidy && homes_are_one(homes, whole, tidy) ? tidy : whole;
}

/* Two files of a job never share a home, or `#pragma once` would take them for one. */
static bool is_free(const Homes *homes, const char *path)
{
    return !map_get(&homes->taken, identity_at(homes, path));
}

/* The path made absolute, if the text is there. */
static const char *try_path(const Homes *homes, const char *path, FileText text)
{
    LoadedFile file;
    path = homes_absolute(homes, path);
    if (!disk_find(homes->context, NULL, &(FileRequest){.path = path}, &file) ||
        !is_free(homes, path))
        return NULL;
    disk_read(homes->context, NULL, &file);
    bool is_same = !file.problem && file.text.length == text.length &&
                   memcmp(file.text.bytes, text.bytes, text.length) == 0;
    return is_same ? path : NULL;
}

typedef struct {
    Context *context;
    Strings names;
} FolderListing;

static void note_name(void *user, const char *name)
{
    FolderListing *listing = user;
    VEC_PUSH(listing->context, &listing->names, arena_string(listing->context, name, strlen(name)));
}

/* The file of the folder that has the text. Of several, it is the first by name. */
static const char *try_folder(const Homes *homes, const char *folder, FileText text)
{
    FolderListing listing = {.context = homes->context};
    folder = homes_absolute(homes, folder);
    platform_list(folder, note_name, &listing);
    const char *first = NULL;
    VEC_FOR (i, &listing.names) {
        const char *path = joined(homes, folder, listing.names.items[i]);
        uint64_t size = platform_examine(path).size;
        if (size >= text.length && size - text.length <= MOST_BYTES_DROPPED &&
            (!first || strcmp(path, first) < 0) && try_path(homes, path, text))
            first = path;
    }
    return first;
}

static const char *seek(const Homes *homes, const LoadedFile *file, bool is_main)
{
    const Strings *folders = &homes->include_folders;
    const char *home = try_path(homes, file->path, file->text);
    for (uint32_t i = 0; i < folders->count && !home; i++)
        home = try_path(homes, joined(homes, folders->items[i], file->path), file->text);
    if (!home && is_main)
        home = try_folder(homes, ".", file->text);
    for (uint32_t i = 0; i < folders->count && !home && is_main; i++)
        home = try_folder(homes, folders->items[i], file->text);
    return home;
}

static const char *save(const Homes *homes, FileText text, const char *name)
{
    for (uint32_t copy = 0;; copy++) {
        const char *path = homes->save(homes->user, name, text.bytes, text.length, copy);
        if (!path)
            context_abandon(homes->context);
        if (is_free(homes, path))
            return homes_absolute(homes, arena_string(homes->context, path, strlen(path)));
    }
}

const char *homes_find(const Homes *homes, const LoadedFile *file)
{
    return map_get(&homes->by_identity, name_of(homes->context, file->identity));
}

const char *homes_known(const Homes *homes, const char *path)
{
    return map_get(&homes->by_path, name_of(homes->context, path));
}

const char *homes_place(Homes *homes, const LoadedFile *file, const char *name)
{
    Context *context = homes->context;
    const char *home = homes_find(homes, file);
    if (home)
        return home;
    home = seek(homes, file, !name);
    if (!home)
        home = save(homes, file->text, name ? name : path_name(file->path));
    map_put(context, &homes->by_identity, name_of(context, file->identity), home);
    map_put(context, &homes->by_path, name_of(context, file->path), home);
    map_put(context, &homes->taken, identity_at(homes, home), home);
    return home;
}
