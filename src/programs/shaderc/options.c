/* shaderc's options, and the flags of glslc that they stand for. */

#include "programs/shaderc/shim.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Each stage has two values of shaderc_shader_kind: one forces the stage, and one gives way to
 * `#pragma shader_stage`. */
static const struct {
    const char *word;
    int forced, by_default;
} stages[STAGE_COUNT] = {
    {"vertex", 0, 7},       {"fragment", 1, 8},  {"compute", 2, 9}, {"geometry", 3, 10},
    {"tesscontrol", 4, 11}, {"tesseval", 5, 12}, {"task", 26, 28},  {"mesh", 27, 29},
};

enum { KIND_FROM_SOURCE = 6, LANGUAGE_HLSL = 1 };

static const char *const base_flags[RESOURCE_KIND_COUNT] = {
    "-fimage-binding-base", "-fsampler-binding-base", "-ftexture-binding-base",
    "-fubo-binding-base",   "-fssbo-binding-base",    "-fuav-binding-base",
};

/* The options that a function named shaderc_compile_options_set_* turns on or off. */
#define SWITCHES(ROW)                                                 \
    ROW(auto_bind_uniforms, "-fauto-bind-uniforms")                   \
    ROW(auto_combined_image_sampler, "-fauto-combined-image-sampler") \
    ROW(auto_map_locations, "-fauto-map-locations")                   \
    ROW(hlsl_16bit_types, "-fhlsl-16bit-types")                       \
    ROW(hlsl_functionality1, "-fhlsl-functionality1")                 \
    ROW(hlsl_io_mapping, "-fhlsl-iomap")                              \
    ROW(hlsl_offsets, "-fhlsl-offsets")                               \
    ROW(invert_y, "-finvert-y")                                       \
    ROW(nan_clamp, "-fnan-clamp")                                     \
    ROW(preserve_bindings, "-fpreserve-bindings")

#define AS_BIT(name, flag) BIT_##name,
#define AS_FLAG(name, flag) flag,
#define AS_SETTER(name, flag)                                                           \
    EXPORT void shaderc_compile_options_set_##name(ShadercOptions *options, bool is_on) \
    {                                                                                   \
        set_switch(options, BIT_##name, is_on);                                         \
    }

enum { SWITCHES(AS_BIT) BIT_OPTIMIZE };
static const char *const switch_flags[] = {SWITCHES(AS_FLAG) "-O"};

static void set_switch(ShadercOptions *options, unsigned bit, bool is_on)
{
    options->switches = (options->switches & ~(1U << bit)) | (uint32_t)is_on << bit;
}

SWITCHES(AS_SETTER)

/* Returns the row of `stages` for a shaderc_shader_kind, or STAGE_COUNT if it has none. */
static size_t stage_of(int kind)
{
    size_t i = 0;
    while (i < STAGE_COUNT && stages[i].forced != kind && stages[i].by_default != kind)
        i++;
    return i;
}

ShadercKind hlspv_shaderc_kind(int kind)
{
    size_t stage = stage_of(kind);
    if (stage == STAGE_COUNT)
        return (ShadercKind){NULL, kind == KIND_FROM_SOURCE};
    return (ShadercKind){stages[stage].word, kind == stages[stage].by_default};
}

static void append(ShadercOptions *options, const char *bytes, size_t size)
{
    if (!size)
        return;
    char *arguments = realloc(options->arguments, options->arguments_size + size);
    if (!arguments) {
        options->is_out_of_memory = true;
        return;
    }
    memcpy(arguments + options->arguments_size, bytes, size);
    options->arguments = arguments;
    options->arguments_size += size;
}

static void append_argument(ShadercOptions *options, const char *word)
{
    append(options, word, strlen(word) + 1);
}

EXPORT ShadercOptions *shaderc_compile_options_initialize(void)
{
    return calloc(1, sizeof(ShadercOptions));
}

EXPORT ShadercOptions *shaderc_compile_options_clone(const ShadercOptions *original)
{
    ShadercOptions *options = shaderc_compile_options_initialize();
    if (options && original) {
        *options = *original;
        options->arguments = NULL;
        options->arguments_size = 0;
        append(options, original->arguments, original->arguments_size);
    }
    return options;
}

EXPORT void shaderc_compile_options_release(ShadercOptions *options)
{
    if (options)
        free(options->arguments);
    free(options);
}

/* Callers often count a terminator in a length. */
static size_t text_length(const char *text, size_t most)
{
    const char *end = text ? memchr(text, '\0', most) : NULL;
    return end ? (size_t)(end - text) : text ? most : 0;
}

/* The argument at `start` is `-DNAME=VALUE`. As in shaderc, it replaces an earlier definition of
 * NAME. */
static void drop_earlier_definition(ShadercOptions *options, size_t start)
{
    char *arguments = options->arguments;
    size_t head = strcspn(arguments + start, "=") + 1;
    for (size_t at = 0, size; at < start; at += size) {
        size = strlen(arguments + at) + 1;
        if (strncmp(arguments + at, arguments + start, head) == 0) {
            options->arguments_size -= size;
            memmove(arguments + at, arguments + at + size, options->arguments_size - at);
            return;
        }
    }
}

EXPORT void shaderc_compile_options_add_macro_definition(ShadercOptions *options, const char *name,
                                                         size_t name_length, const char *value,
                                                         size_t value_length)
{
    size_t start = options->arguments_size;
    append(options, "-D", strlen("-D"));
    append(options, name, text_length(name, name_length));
    append(options, "=", strlen("="));
    append(options, value, text_length(value, value_length));
    append_argument(options, "");
    if (!options->is_out_of_memory)
        drop_earlier_definition(options, start);
}

EXPORT void shaderc_compile_options_set_source_language(ShadercOptions *options, int language)
{
    options->is_hlsl = language == LANGUAGE_HLSL;
}

EXPORT void shaderc_compile_options_set_generate_debug_info(ShadercOptions *options)
{
    append_argument(options, "-g");
}

EXPORT void shaderc_compile_options_set_suppress_warnings(ShadercOptions *options)
{
    append_argument(options, "-w");
}

EXPORT void shaderc_compile_options_set_warnings_as_errors(ShadercOptions *options)
{
    append_argument(options, "-Werror");
}

/* Level zero is not -O0: shaderc inlines HLSL and removes dead code at every level. */
EXPORT void shaderc_compile_options_set_optimization_level(ShadercOptions *options, int level)
{
    set_switch(options, BIT_OPTIMIZE, level != 0);
}

EXPORT void shaderc_compile_options_set_include_callbacks(ShadercOptions *options,
                                                          IncludeResolver *resolve,
                                                          IncludeReleaser *release, void *user)
{
    options->resolve = resolve;
    options->release = release;
    options->include_user = user;
}

EXPORT void shaderc_compile_options_set_target_env(ShadercOptions *options, int environment,
                                                   uint32_t version)
{
    options->environment = environment;
    options->vulkan_version = version;
}

EXPORT void shaderc_compile_options_set_target_spirv(ShadercOptions *options, uint32_t version)
{
    options->spirv_version = version;
}

EXPORT void shaderc_compile_options_set_binding_base_for_stage(ShadercOptions *options, int kind,
                                                               unsigned resource, uint32_t base)
{
    size_t stage = stage_of(kind);
    if (stage < STAGE_COUNT && resource < RESOURCE_KIND_COUNT)
        options->binding_bases[stage][resource] = base;
}

EXPORT void shaderc_compile_options_set_binding_base(ShadercOptions *options, unsigned resource,
                                                     uint32_t base)
{
    for (size_t stage = 0; stage < STAGE_COUNT && resource < RESOURCE_KIND_COUNT; stage++)
        options->binding_bases[stage][resource] = base;
}

static void place_register(ShadercOptions *options, const char *stage, const char *name,
                           const char *set, const char *binding)
{
    append_argument(options, "-fresource-set-binding");
    if (stage)
        append_argument(options, stage);
    append_argument(options, name);
    append_argument(options, set);
    append_argument(options, binding);
}

EXPORT void shaderc_compile_options_set_hlsl_register_set_and_binding(ShadercOptions *options,
                                                                      const char *name,
                                                                      const char *set,
                                                                      const char *binding)
{
    place_register(options, NULL, name, set, binding);
}

EXPORT void shaderc_compile_options_set_hlsl_register_set_and_binding_for_stage(
    ShadercOptions *options, int kind, const char *name, const char *set, const char *binding)
{
    const char *stage = hlspv_shaderc_kind(kind).stage;
    if (stage)
        place_register(options, stage, name, set, binding);
}

/* These four are for GLSL or for SPIRV-Tools, and mean nothing here. */

EXPORT void shaderc_compile_options_set_forced_version_profile(ShadercOptions *options, int version,
                                                               int profile)
{
    (void)options, (void)version, (void)profile;
}

EXPORT void shaderc_compile_options_set_limit(ShadercOptions *options, int limit, int value)
{
    (void)options, (void)limit, (void)value;
}

EXPORT void shaderc_compile_options_set_vulkan_rules_relaxed(ShadercOptions *options, bool is_on)
{
    (void)options, (void)is_on;
}

EXPORT void shaderc_compile_options_set_max_id_bound(ShadercOptions *options, uint32_t bound)
{
    (void)options, (void)bound;
}

static void add_number(hlspv_job *job, const char *prefix, unsigned number)
{
    char argument[64];
    snprintf(argument, sizeof argument, "%s%u", prefix, number);
    add_argument(job, argument);
}

static void pass_binding_bases(hlspv_job *job, const ShadercOptions *options)
{
    for (size_t stage = 0; stage < STAGE_COUNT; stage++) {
        for (size_t resource = 0; resource < RESOURCE_KIND_COUNT; resource++) {
            if (!options->binding_bases[stage][resource])
                continue;
            add_argument(job, base_flags[resource]);
            add_argument(job, stages[stage].word);
            add_number(job, "", options->binding_bases[stage][resource]);
        }
    }
}

void hlspv_shaderc_pass_options(hlspv_job *job, const ShadercOptions *options)
{
    add_number(job, "--target-env=vulkan1.", options->vulkan_version >> 12 & 0x3FF);
    if (options->spirv_version)
        add_number(job, "--target-spv=spv1.", options->spirv_version >> 8 & 0xFF);
    for (size_t bit = 0; bit < COUNT_OF(switch_flags); bit++) {
        if (options->switches >> bit & 1)
            add_argument(job, switch_flags[bit]);
    }
    pass_binding_bases(job, options);
    for (size_t at = 0; at < options->arguments_size; at += strlen(options->arguments + at) + 1)
        add_argument(job, options->arguments + at);
}
