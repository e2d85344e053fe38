/* Finds a file whose path is given in the wrong letter case. Shaders that were written on Windows
 * often misspell an #include so, and should compile on any system. */

#include "base/common.h"
#include "platform/platform.h"

#include <string.h>

typedef struct {
    char *name; /* is overwritten with the match */
    bool is_found;
} CaseSearch;

/* Of several matches the first in byte order wins, since a listing has no order of its own. */
static void match_any_case(void *user, const char *name)
{
    CaseSearch *search = user;
    if (ascii_equal_any_case(name, search->name) &&
        (!search->is_found || strcmp(name, search->name) < 0)) {
        memcpy(search->name, name, strlen(name));
        search->is_found = true;
    }
}

/* `name` is the last part of the path. */
static bool correct_name(const char *path, char *name)
{
    CaseSearch search = {name, false};
    if (name <= path + 1) {
        platform_list(name == path ? "." : "/", match_any_case, &search);
    } else {
        name[-1] = '\0';
        platform_list(path, match_any_case, &search);
        name[-1] = '/';
    }
    return search.is_found;
}

bool platform_correct_case(char *path, size_t start)
{
    for (char *part = path + start; *(part += strspn(part, "/"));) {
        char *end = part + strcspn(part, "/"), after = *end;
        *end = '\0';
        bool exists = platform_examine(path).kind != FILE_MISSING || correct_name(path, part);
        *end = after;
        if (!exists)
            return false;
        part = end;
    }
    return true;
}
