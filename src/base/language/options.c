/* Queries and setters of Options that several parts of the compiler share. */

#include "base/language/options.h"

#include <string.h>

void options_set_shader_model(Options *options, uint32_t model)
{
    static const uint8_t tiers[] = {MODEL_WITH_HEAPS, MODEL_WITH_LONG_VECTORS,
                                    MODEL_WITH_MICROMAPS};
    options->shader_model = model;
    options->front.model_tier = 60;
    for (uint32_t i = 0; i < COUNT_OF(tiers); i++) {
        if (model >= tiers[i])
            options->front.model_tier = MAX(options->front.model_tier, tiers[i]);
    }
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

bool options_set_target(Options *options, const char *name)
{
    static const struct {
        const char *name;
        uint8_t vulkan, spirv_minor;
    } targets[] = {
        {"vulkan", 10, 0},    {"vulkan1.0", 10, 0},
        {"vulkan1.1", 11, 3}, {"vulkan1.1spirv1.4", 11, 4},
        {"vulkan1.2", 12, 5}, {"vulkan1.3", 13, 6},
        {"vulkan1.4", 14, 6}, {"universal1.5", 0, 5},
    };
    for (uint32_t i = 0; i < COUNT_OF(targets); i++) {
        if (strcmp(name, targets[i].name) != 0)
            continue;
        options->vulkan = targets[i].vulkan;
        options->spirv = SPIRV_VERSION(1, targets[i].spirv_minor);
        return true;
    }
    return false;
}

const char *options_file_name(const Options *options, const char *path)
{
    const Strings *names = &options->replay.names;
    for (uint32_t i = 0; i < names->count; i += 2) {
        if (strcmp(names->items[i], path) == 0)
            return names->items[i + 1];
    }
    return path;
}

const char *options_replayed_include(const Options *options, const char *includer, const char *name)
{
    const Strings *includes = &options->replay.includes;
    for (uint32_t i = 0; i < includes->count; i += 3) {
        if (strcmp(includes->items[i + 1], name) == 0 && strcmp(includes->items[i], includer) == 0)
            return includes->items[i + 2];
    }
    return NULL;
}
