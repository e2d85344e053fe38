/* Recognizes the names of the compilers that hlspv can stand in for. */

#include "programs/client/program_name.h"
#include "base/path.h"
#include "programs/client/strings.h"
#include <string.h>

const char *subcommand_for_program(const char *path)
{
    static const struct {
        const char *program, *subcommand;
    } programs[] = {{"glslang", "glslang"},
                    {"glslangvalidator", "glslang"},
                    {"glslc", "glslc"},
                    {"dxc", "as-dxc"},
                    /* If this is hlspv by mistake, it must still refuse a request for DXIL. */
                    {"dxc-real", "as-dxc"}};

    char name[sizeof "glslangvalidator.exe" + 1] = {0};
    path = path_name(path);
    for (size_t i = 0; path[i] && i + 1 < sizeof name; i++)
        name[i] = ascii_lower(path[i]);
    if (text_ends_with(name, ".exe"))
        *strrchr(name, '.') = '\0';
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        if (strcmp(name, programs[i].program) == 0)
            return programs[i].subcommand;
    }
    return NULL;
}
