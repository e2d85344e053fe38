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

/* The file's name, without its folders. */
static inline const char *path_name(const char *path)
{
    for (const char *c = path; *c; c++)
        path = path_is_separator(*c) ? c + 1 : path;
    return path;
}

/* Normalizes a path into `tidy`, and returns that: `a\.\b\..\c` becomes `a/c`. The file system is
 * not consulted. `tidy` must have room for the path's length plus two bytes. */
static inline char *path_tidy_into(char *tidy, const char *path)
{
    char *end = tidy;
    for (; path_is_separator(*path); path++)
        *end++ = '/';
    char *fixed = end; /* a `..` cannot remove what comes before this */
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
/* As path_tidy_into, with the result in the arena. */
char *path_tidy(Context *context, const char *path);
/* The path without its file name's extension. */
const char *path_without_ending(Context *context, const char *path);
