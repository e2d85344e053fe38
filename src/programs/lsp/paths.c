/* Operations on paths, and tests of whether two paths are one file and whether a file has changed.
 */
#include "programs/lsp/server.h"

#include "base/path.h"

#include <string.h>

const char *name_key(Context *context, const char *path)
{
    const char *name = path_name(path);
    char *key = arena_string(context, name, strlen(name));
    for (char *c = key; *c; c++)
        *c = ascii_lower(*c);
    return key;
}

bool paths_reach_one_file(const char *path, const char *other)
{
    if (strcmp(path, other) == 0)
        return true;
    FileFacts first = platform_examine(path), second = platform_examine(other);
    /* Without inodes only the text can be compared. It may be in the letter case of an #include. */
    if (first.kind == FILE_MISSING || second.kind == FILE_MISSING || !first.number)
        return ascii_equal_any_case(path, other);
    return first.volume == second.volume && first.number == second.number;
}

bool paths_are_same(const char *path, const char *other)
{
    return ascii_equal_any_case(path_name(path), path_name(other)) &&
           paths_reach_one_file(path, other);
}

bool path_is_under(const char *path, const char *folder)
{
    return text_starts_with(path, folder) && path[strlen(folder)] == '/';
}

const char *path_from(Context *context, const char *folder, const char *path)
{
    return path_tidy(context,
                     path_is_absolute(path) ? path : string_format(context, "%s/%s", folder, path));
}

const char *folder_of(Context *context, const char *path)
{
    return path_tidy(context, arena_string(context, path, (size_t)(path_name(path) - path)));
}

bool file_has_changed(const char *path, const FileFacts *earlier)
{
    FileFacts now = platform_examine(path);
    return now.kind != earlier->kind || now.size != earlier->size ||
           now.modified != earlier->modified || now.changed != earlier->changed ||
           now.number != earlier->number;
}
