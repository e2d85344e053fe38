/* shaderc's options, and the flags of glslc that they stand for. */

#include "shim.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Each stage has two numbers: one forces it, and one gives way to `#pragma shader_stage`. */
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
#define AS_SETTER(name, flag)                                                    \
    EXPORT void shaderc_compile_options_set_##name(Options *options, bool is_on) \
    {                                                                            \
        set_switch(options, BIT_##name, is_on);                                  \
    }

enum { SWITCHES(AS_BIT) BIT_OPTIMIZE };
static const char *const switch_flags[] = {SWITCHES(AS_FLAG) "-O"};

static void set_switch(Options *options, unsigned bit, bool is_on)
{
    options->switches = (options->switches & ~(1U << bit)) | (uint32_t)is_on << bit;
}

SWITCHES(AS_SETTER)

/* STAGE_COUNT if there is none. */
static size_t stage_of(int kind)
{
    size_t i = 0;
    while (i < STAGE_COUNT && stages[i].forced != kind && stages[i].by_default != kind)
        i++;
    return i;
}

Kind hlspv_shaderc_kind(int kind)
{
    size_t stage = stage_of(kind);
    if (stage == STAGE_COUNT)
        return (Kind){NULL, kind == KIND_FROM_SOURCE};
    return (Kind){stages[stage].word, kind == stages[stage].by_default};
}

static void append(Options *options, const char *bytes, size_t size)
{
    if (!size)
        return;
    char *words = realloc(options->words, options->words_size + size);
    if (!words) {
        options->is_out_of_memory = true;
        return;
    }
    memcpy(words + options->words_size, bytes, size);
    options->words = words;
    options->words_size += size;
}

static void append_word(Options *options, const char *word)
{
    append(options, word, strlen(word) + 1);
}

EXPORT Options *shaderc_compile_options_initialize(void)
{
    return calloc(1, sizeof(Options));
}

EXPORT Options *shaderc_compile_options_clone(const Options *original)
{
    Options *options = shaderc_compile_options_initialize();
    if (options && original) {
        *options = *original;
        options->words = NULL;
        options->words_size = 0;
        append(options, original->words, original->words_size);
    }
    return options;
}

EXPORT void shaderc_compile_options_release(Options *options)
{
    if (options)
        free(options->words);
    free(options);
}

/* Callers often count a terminator in a length. */
static size_t text_length(const char *text, size_t most)
{
    const char *end = text ? memchr(text, '\0', most) : NULL;
    return end ? (size_t)(end - text) : text ? most : 0;
}

/* The word at `start` defines a macro, and so replaces any earlier word that begins as it does. */
static void drop_earlier_definition(Options *options, size_t start)
{
    char *words = options->words;
    size_t head = strcspn(words + start, "=") + 1;
    for (size_t at = 0, size; at < start; at += size) {
        size = strlen(words + at) + 1;
        if (strncmp(words + at, words + start, head) == 0) {
            options->words_size -= size;
            memmove(words + at, words + at + size, options->words_size - at);
            return;
        }
    }
}

EXPORT void shaderc_compile_options_add_macro_definition(Options *options, const char *name,
                                                         size_t name_length, const char *value,
                                                         size_t value_length)
{
    size_t start = options->words_size;
    append(options, "-D", strlen("-D"));
    append(options, name, text_length(name, name_length));
    append(options, "=", strlen("="));
    append(options, value, text_length(value, value_length));
    append_word(options, "");
    if (!options->is_out_of_memory)
        drop_earlier_definition(options, start);
}

EXPORT void shaderc_compile_options_set_source_language(Options *options, int language)
{
    options->is_hlsl = language == LANGUAGE_HLSL;
}

EXPORT void shaderc_compile_options_set_generate_debug_info(Options *options)
{
    append_word(options, "-g");
}

EXPORT void shaderc_compile_options_set_suppress_warnings(Options *options)
{
    append_word(options, "-w");
}

EXPORT void shaderc_compile_options_set_warnings_as_errors(Options *options)
{
    append_word(options, "-Werror");
}

/* Level zero is not -O0: shaderc inlines HLSL and removes dead code at every level. */
EXPORT void shaderc_compile_options_set_optimization_level(Options *options, int level)
{
    set_switch(options, BIT_OPTIMIZE, level != 0);
}

EXPORT void shaderc_compile_options_set_include_callbacks(Options *options,
                                                          IncludeResolver *resolve,
                                                          IncludeReleaser *release, void *user)
{
    options->resolve = resolve;
    options->release = release;
    options->include_user = user;
}

EXPORT void shaderc_compile_options_set_target_env(Options *options, int environment,
                                                   uint32_t version)
{
    options->environment = environment;
    options->vulkan_version = version;
}

EXPORT void shaderc_compile_options_set_target_spirv(Options *options, uint32_t version)
{
    options->spirv_version = version;
}

EXPORT void shaderc_compile_options_set_binding_base_for_stage(Options *options, int kind,
                                                               unsigned resource, uint32_t base)
{
    size_t stage = stage_of(kind);
    if (stage < STAGE_COUNT && resource < RESOURCE_KIND_COUNT)
        options->binding_bases[stage][resource] = base;
}

EXPORT void shaderc_compile_options_set_binding_base(Options *options, unsigned resource,
                                                     uint32_t base)
{
    for (size_t stage = 0; stage < STAGE_COUNT && resource < RESOURCE_KIND_COUNT; stage++)
        options->binding_bases[stage][resource] = base;
}

static void place_register(Options *options, const char *stage, const char *name, const char *set,
                           const char *binding)
{
    append_word(options, "-fresource-set-binding");
    if (stage)
        append_word(options, stage);
    append_word(options, name);
    append_word(options, set);
    append_word(options, binding);
}

EXPORT void shaderc_compile_options_set_hlsl_register_set_and_binding(Options *options,
                                                                      const char *name,
                                                                      const char *set,
                                                                      const char *binding)
{
    place_register(options, NULL, name, set, binding);
}

EXPORT void shaderc_compile_options_set_hlsl_register_set_and_binding_for_stage(
    Options *options, int kind, const char *name, const char *set, const char *binding)
{
    const char *stage = hlspv_shaderc_kind(kind).stage;
    if (stage)
        place_register(options, stage, name, set, binding);
}

/* These four are for GLSL or for SPIRV-Tools, and mean nothing here. */

EXPORT void shaderc_compile_options_set_forced_version_profile(Options *options, int version,
                                                               int profile)
{
    (void)options, (void)version, (void)profile;
}

EXPORT void shaderc_compile_options_set_limit(Options *options, int limit, int value)
{
    (void)options, (void)limit, (void)value;
}

EXPORT void shaderc_compile_options_set_vulkan_rules_relaxed(Options *options, bool is_on)
{
    (void)options, (void)is_on;
}

EXPORT void shaderc_compile_options_set_max_id_bound(Options *options, uint32_t bound)
{
    (void)options, (void)bound;
}

static void add_number(hlspv_job *job, const char *prefix, unsigned number)
{
    char argument[64];
    snprintf(argument, sizeof argument, "%s%u", prefix, number);
    add_argument(job, argument);
}

static void pass_binding_bases(hlspv_job *job, const Options *options)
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

void hlspv_shaderc_pass_options(hlspv_job *job, const Options *options)
{
    add_number(job, "--target-env=vulkan1.", options->vulkan_version >> 12 & 0x3FF);
    if (options->spirv_version)
        add_number(job, "--target-spv=spv1.", options->spirv_version >> 8 & 0xFF);
    for (size_t bit = 0; bit < COUNT_OF(switch_flags); bit++) {
        if (options->switches >> bit & 1)
            add_argument(job, switch_flags[bit]);
    }
    pass_binding_bases(job, options);
    for (size_t at = 0; at < options->words_size; at += strlen(options->words + at) + 1)
        add_argument(job, options->words + at);
}
