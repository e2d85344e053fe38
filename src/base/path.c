/* The operations on paths that only the compiler itself needs. */
#include "base/path.h"

#include "base/context.h"

#include <string.h>

const char *path_after_prefix(const char *path, const char *prefix, size_t length, bool ignore_case)
{
    while (length && path_is_separator(prefix[length - 1]))
        length--;
    for (size_t i = 0; i < length; i++) {
        bool is_same = path[i] == prefix[i] ||
                       (path_is_separator(path[i]) && path_is_separator(prefix[i])) ||
                       (ignore_case && ascii_lower(path[i]) == ascii_lower(prefix[i]));
        if (!is_same)
            return NULL;
    }
    size_t separators = strspn(path + length, PATH_SEPARATORS);
    return separators ? path + length + separators : NULL;
}

char *path_tidy(Context *context, const char *path)
{
    return path_tidy_into(arena_allocate(context, strlen(path) + 2), path);
}

const char *path_without_ending(Context *context, const char *path)
{
    const char *dot = strrchr(path_name(path), '.');
    return dot ? arena_string(context, path, (size_t)(dot - path)) : path;
}
