/* Chooses files and tests by their names. */

#include "programs/cli/suite/suite.h"

#include <string.h>

/* Whether the pattern occurs anywhere in the name. */
static bool matches(const char *pattern, const char *name)
{
    for (size_t length; *pattern; pattern += length + (pattern[length] == '*')) {
        length = strcspn(pattern, "*");
        while (strncmp(name, pattern, length) != 0) {
            if (!*name++)
                return false;
        }
        name += length;
    }
    return true;
}

bool filters_select(const StringList *filters, const char *name)
{
    for (size_t i = 0; i < filters->count; i++) {
        if (matches(filters->items[i], name))
            return true;
    }
    return filters->count == 0;
}

bool names_stage(const char *name)
{
    /* They are all of one length. */
    static const char *const endings[] = {".vert", ".tesc", ".tese", ".geom",
                                          ".frag", ".comp", ".task", ".mesh"};
    size_t length = strlen(name) - (text_ends_with(name, ".hlsl") ? strlen(".hlsl") : 0);
    size_t ending = strlen(endings[0]);
    for (size_t i = 0; length >= ending && i < sizeof endings / sizeof *endings; i++) {
        if (memcmp(name + length - ending, endings[i], ending) == 0)
            return true;
    }
    return false;
}
