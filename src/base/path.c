/* The operations on paths that make a new one. */
#include "base/path.h"

#include "base/context.h"

#include <string.h>

char *path_tidy(Context *context, const char *path)
{
    return path_tidy_into(arena_allocate(context, strlen(path) + 2), path);
}

const char *path_without_ending(Context *context, const char *path)
{
    const char *dot = strrchr(path_name(path), '.');
    return dot ? arena_string(context, path, (size_t)(dot - path)) : path;
}
