/* Questions about the options that several stages ask. */

#include "base/options.h"

#include <string.h>

bool options_name_extension(const Options *options, const char *extension)
{
    VEC_FOR (i, &options->extensions) {
        if (strcmp(options->extensions.items[i], extension) == 0)
            return true;
    }
    return false;
}

bool options_allow_extension(const Options *options, const char *extension)
{
    static const char khronos[] = "SPV_KHR_";
    return options->extensions.count == 0 || options_name_extension(options, extension) ||
           (strncmp(extension, khronos, sizeof khronos - 1) == 0 &&
            options_name_extension(options, "KHR"));
}
