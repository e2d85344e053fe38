/* The kinds of resource, and the formats of images. */
#include "mapping/interface/resource.h"

#include <spirv/unified1/spirv.h>
#include <string.h>

const char *resource_kind_name(ResourceKind kind)
{
    static const char *const names[RESOURCE_KIND_COUNT] = {
        [RESOURCE_UNIFORM_BUFFER] = "uniform buffer",
        [RESOURCE_STORAGE_BUFFER] = "storage buffer",
        [RESOURCE_SAMPLER] = "sampler",
        [RESOURCE_SAMPLED_IMAGE] = "sampled image",
        [RESOURCE_COMBINED_IMAGE_SAMPLER] = "combined image sampler",
        [RESOURCE_STORAGE_IMAGE] = "storage image",
        [RESOURCE_UNIFORM_TEXEL_BUFFER] = "uniform texel buffer",
        [RESOURCE_STORAGE_TEXEL_BUFFER] = "storage texel buffer",
        [RESOURCE_INPUT_ATTACHMENT] = "input attachment",
        [RESOURCE_ACCELERATION_STRUCTURE] = "acceleration structure",
        [RESOURCE_PUSH_CONSTANTS] = "push constants",
        [RESOURCE_SHADER_RECORD] = "shader record",
    };
    return names[kind];
}

bool resource_has_descriptor(const Resource *resource)
{
    return resource->kind != RESOURCE_PUSH_CONSTANTS && resource->kind != RESOURCE_SHADER_RECORD;
}

DescriptorHeap resource_heap_kind(const Resource *resource)
{
    if (resource->owner)
        return resource_heap_kind(resource->owner) ? HEAP_COUNTERS : HEAP_NONE;
    return resource->origin == ORIGIN_RESOURCE_HEAP  ? HEAP_RESOURCES
           : resource->origin == ORIGIN_SAMPLER_HEAP ? HEAP_SAMPLERS
                                                     : HEAP_NONE;
}

bool resource_is_same(const Resource *a, const Resource *b)
{
    const Type *left = type_innermost(a->type);
    const Type *right = type_innermost(b->type);
    return a->name == b->name && a->kind == b->kind && a->count == b->count &&
           (a->layout ? layout_is_same(a->layout, b->layout) : left->object == right->object);
}

bool resource_is_abolished(const Context *context, const Resource *resource)
{
    return resource->kind == RESOURCE_SAMPLER && !resource->is_live &&
           context->options->resources.combined_samplers &&
           has_rule(context, RULE_ALL_TEXTURES_COMBINE);
}

bool resource_is_needed(const Resource *resource)
{
    return resource->is_live && resource->is_referenced;
}

bool resource_is_listed(const Resource *resource)
{
    return resource->binding.reason || !resource_has_descriptor(resource);
}

static ResourceKind image_kind(const ObjectInfo *info)
{
    bool is_writable = info->traits & TRAIT_WRITABLE;
    if (info->dimension == DIMENSION_SUBPASS)
        return RESOURCE_INPUT_ATTACHMENT;
    if (info->dimension == DIMENSION_BUFFER)
        return is_writable ? RESOURCE_STORAGE_TEXEL_BUFFER : RESOURCE_UNIFORM_TEXEL_BUFFER;
    if (info->traits & TRAIT_COMBINED)
        return RESOURCE_COMBINED_IMAGE_SAMPLER;
    return is_writable ? RESOURCE_STORAGE_IMAGE : RESOURCE_SAMPLED_IMAGE;
}

ResourceKind resource_kind_of(const Type *object)
{
    const ObjectInfo *info = object_info(object->object);
    switch (info->family) {
    case FAMILY_IMAGE: return image_kind(info);
    case FAMILY_SAMPLER: return RESOURCE_SAMPLER;
    case FAMILY_ACCELERATION: return RESOURCE_ACCELERATION_STRUCTURE;
    default: return info->register_kind == 'b' ? RESOURCE_UNIFORM_BUFFER : RESOURCE_STORAGE_BUFFER;
    }
}

/* In the order of SpvImageFormat, which SPIR-V fixes. */
static const struct {
    const char *name;
    ScalarFormat texel; /* the sampled type of an image with this format */
} formats[] = {
    {"unknown", FORMAT_F32},  {"rgba32f", FORMAT_F32},     {"rgba16f", FORMAT_F32},
    {"r32f", FORMAT_F32},     {"rgba8", FORMAT_F32},       {"rgba8snorm", FORMAT_F32},
    {"rg32f", FORMAT_F32},    {"rg16f", FORMAT_F32},       {"r11g11b10f", FORMAT_F32},
    {"r16f", FORMAT_F32},     {"rgba16", FORMAT_F32},      {"rgb10a2", FORMAT_F32},
    {"rg16", FORMAT_F32},     {"rg8", FORMAT_F32},         {"r16", FORMAT_F32},
    {"r8", FORMAT_F32},       {"rgba16snorm", FORMAT_F32}, {"rg16snorm", FORMAT_F32},
    {"rg8snorm", FORMAT_F32}, {"r16snorm", FORMAT_F32},    {"r8snorm", FORMAT_F32},
    {"rgba32i", FORMAT_I32},  {"rgba16i", FORMAT_I32},     {"rgba8i", FORMAT_I32},
    {"r32i", FORMAT_I32},     {"rg32i", FORMAT_I32},       {"rg16i", FORMAT_I32},
    {"rg8i", FORMAT_I32},     {"r16i", FORMAT_I32},        {"r8i", FORMAT_I32},
    {"rgba32ui", FORMAT_U32}, {"rgba16ui", FORMAT_U32},    {"rgba8ui", FORMAT_U32},
    {"r32ui", FORMAT_U32},    {"rgb10a2ui", FORMAT_U32},   {"rg32ui", FORMAT_U32},
    {"rg16ui", FORMAT_U32},   {"rg8ui", FORMAT_U32},       {"r16ui", FORMAT_U32},
    {"r8ui", FORMAT_U32},     {"r64ui", FORMAT_U64},       {"r64i", FORMAT_I64},
};
static_assert(COUNT_OF(formats) == SpvImageFormatR64i + 1, "one row for each format");

const char *image_format_name(uint32_t format)
{
    return format < COUNT_OF(formats) ? formats[format].name : NULL;
}

bool image_format_find(const char *name, uint32_t *format)
{
    for (*format = 0; *format < COUNT_OF(formats); ++*format)
        if (strcmp(name, formats[*format].name) == 0)
            return true;
    return false;
}

/* The first numeric type in a texel, which in glslang's dialect may be a struct of one kind of
 * scalar. */
static const Type *first_number(const Type *texel)
{
    while (texel->kind == TYPE_STRUCT && texel->record->fields.count)
        texel = type_innermost(texel->record->fields.items[0].type);
    return texel;
}

ScalarFormat image_texel_format(const Type *image)
{
    const Type *number = first_number(image->element);
    ScalarFormat format = type_is_numeric(number) ? type_format(number) : FORMAT_F32;
    if (format == FORMAT_I64 || format == FORMAT_U64)
        return format;
    return format == FORMAT_BOOL ? FORMAT_U32 : format_of(format_class(format), 32);
}

bool image_format_fits(uint32_t format, const Type *image)
{
    return format == SpvImageFormatUnknown || formats[format].texel == image_texel_format(image);
}

/* By the scalar, and by the count of channels less one. */
static const uint8_t formats_by_texel[FORMAT_COUNT][4] = {
    [FORMAT_I16] = {SpvImageFormatR16i, SpvImageFormatRg16i, 0, SpvImageFormatRgba16i},
    [FORMAT_U16] = {SpvImageFormatR16ui, SpvImageFormatRg16ui, 0, SpvImageFormatRgba16ui},
    [FORMAT_F16] = {SpvImageFormatR16f, SpvImageFormatRg16f, 0, SpvImageFormatRgba16f},
    [FORMAT_I32] = {SpvImageFormatR32i, SpvImageFormatRg32i, 0, SpvImageFormatRgba32i},
    [FORMAT_U32] = {SpvImageFormatR32ui, SpvImageFormatRg32ui, 0, SpvImageFormatRgba32ui},
    [FORMAT_F32] = {SpvImageFormatR32f, SpvImageFormatRg32f, 0, SpvImageFormatRgba32f},
    [FORMAT_I64] = {SpvImageFormatR64i},
    [FORMAT_U64] = {SpvImageFormatR64ui},
};

/* The format whose channels are exactly the texel's components, or Unknown. No format has three
 * channels. */
static SpvImageFormat guess_format(const Options *options, const Type *image)
{
    const Type *number = first_number(image->element);
    uint32_t count = image->element->leaf_count;
    if (!type_is_numeric(number) || count > 4)
        return SpvImageFormatUnknown;

    ScalarFormat format = image_texel_format(image);
    if (language_has_rule(options->front.language, RULE_WIDE_IMAGE_FORMATS))
        return (SpvImageFormat)formats_by_texel[format][count == 3 ? 3 : count - 1];
    if (scalar_kind_is_relaxed(number->scalar) || number->scalar == SCALAR_HALF ||
        format_width(type_format(number)) == 16)
        format = format_of(format_class(format), 16);
    return (SpvImageFormat)formats_by_texel[format][count - 1];
}

bool image_has_format(const Options *options, const Type *image)
{
    const ObjectInfo *info = object_info(image->object);
    return info->traits & TRAIT_WRITABLE || (info->dimension == DIMENSION_BUFFER &&
                                             persona_has(options->front.persona, DXC_BUFFERS));
}

uint32_t image_atomic_format(const Type *image)
{
    if (image->element->leaf_count != 1 || !type_is_numeric(first_number(image->element)))
        return SpvImageFormatUnknown;
    return formats_by_texel[image_texel_format(image)][0];
}

/* A texel type does not determine a format: a `float4` may be stored in 8 bits a channel as well as
 * in 32. So the default is Unknown, which leaves it to the image view, unless the persona guesses
 * as DXC does or only one format is possible. */
Number image_default_format(const Options *options, const Type *image)
{
    if (!image_has_format(options, image))
        return (Number){0};
    Number unknown = {.value = SpvImageFormatUnknown, .reason = REASON_FORMAT_UNKNOWN};
    SpvImageFormat format = guess_format(options, image);
    if (!format || options->resources.unknown_image_format)
        return unknown;
    if (persona_has(options->front.persona, GUESSES_FORMATS))
        return (Number){.value = format, .reason = REASON_FORMAT_GUESSED};
    bool is_only_one = format_width(image_texel_format(image)) == 64;
    return is_only_one ? (Number){.value = format, .reason = REASON_FORMAT_ONLY} : unknown;
}
