/* Paths as text. A slash and a backslash both separate folders, on every system, since shaders and
 * their scripts move between them. */
#pragma once

#include "base/common.h"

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

/* A copy with `/` for a separator, and without `.` or a `..` that follows a name. */
char *path_tidy(Context *context, const char *path);
/* Drops the last dot of its name, and what follows. */
const char *path_without_ending(Context *context, const char *path);
