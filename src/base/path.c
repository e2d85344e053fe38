/* The operations on paths that make a new one. */
#include "base/path.h"

#include "base/context.h"

#include <string.h>

char *path_tidy(Context *context, const char *path)
{
    char *tidy = arena_allocate(context, strlen(path) + 2), *end = tidy;
    for (; path_is_separator(*path); path++)
        *end++ = '/';
    char *fixed = end; /* what is before this, no `..` removes */
    for (size_t length; *path; path += length, path += strspn(path, PATH_SEPARATORS)) {
        length = strcspn(path, PATH_SEPARATORS);
        bool is_parent = length == 2 && path[0] == '.' && path[1] == '.';
        if (is_parent && end > fixed) {
            for (end--; end > fixed && end[-1] != '/';)
                end--;
        } else if (length > 1 || path[0] != '.') {
            memcpy(end, path, length);
            end += length;
            *end++ = '/';
            fixed = is_parent ? end : fixed;
        }
    }
    *(end > tidy ? end - 1 : end) = '\0';
    return tidy;
}

const char *path_without_ending(Context *context, const char *path)
{
    const char *dot = strrchr(path_name(path), '.');
    return dot ? arena_string(context, path, (size_t)(dot - path)) : path;
}
