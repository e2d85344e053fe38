/* Paths as text. A slash and a backslash both separate folders, on every system, since shaders and
 * their scripts move between them. */
#pragma once

#include "base/common.h"

#include <string.h>

#define PATH_SEPARATORS "/\\"

static inline bool path_is_separator(char c)
{
    return c == '/' || c == '\\';
}

/* Whether it starts at the root or at a drive. */
static inline bool path_is_absolute(const char *path)
{
    return path_is_separator(path[0]) || (path[0] && path[1] == ':');
}

/* Where its last part begins. */
static inline const char *path_name(const char *path)
{
    for (const char *c = path; *c; c++)
        path = path_is_separator(*c) ? c + 1 : path;
    return path;
}

/* Copies it with `/` for a separator, and without `.` or a `..` that follows a name. `tidy`, which
 * is returned, has room for two bytes more than its length. */
static inline char *path_tidy_into(char *tidy, const char *path)
{
    char *end = tidy;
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

/* What follows the folders that the first `length` bytes of `prefix` name, or null if the path does
 * not begin with those. */
const char *path_after_prefix(const char *path, const char *prefix, size_t length,
                              bool ignore_case);
/* The tidy copy, in the arena. */
char *path_tidy(Context *context, const char *path);
/* Drops the last dot of its name, and what follows. */
const char *path_without_ending(Context *context, const char *path);
