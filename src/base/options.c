/* Questions about the options that several stages ask. */

#include "base/options.h"

#include <string.h>

const char *stage_name(Stage stage)
{
    static const char names[STAGE_COUNT][16] = {
        [STAGE_NONE] = "none",
        [STAGE_VERTEX] = "vertex",
        [STAGE_HULL] = "hull",
        [STAGE_DOMAIN] = "domain",
        [STAGE_GEOMETRY] = "geometry",
        [STAGE_AMPLIFICATION] = "amplification",
        [STAGE_MESH] = "mesh",
        [STAGE_PIXEL] = "pixel",
        [STAGE_COMPUTE] = "compute",
        [STAGE_RAY_GENERATION] = "raygeneration",
        [STAGE_INTERSECTION] = "intersection",
        [STAGE_ANY_HIT] = "anyhit",
        [STAGE_CLOSEST_HIT] = "closesthit",
        [STAGE_MISS] = "miss",
        [STAGE_CALLABLE] = "callable",
        [STAGE_LIBRARY] = "library",
    };
    return names[stage];
}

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
