/* What a module binds: descriptors, push constants, shader records and specialization constants. */
#pragma once

#include "mapping/interface/interface.h"

/* Vulkan's descriptor types, and the two blocks that have no descriptor. */
typedef enum {
    RESOURCE_UNIFORM_BUFFER,
    RESOURCE_STORAGE_BUFFER,
    RESOURCE_SAMPLER,
    RESOURCE_SAMPLED_IMAGE,
    RESOURCE_COMBINED_IMAGE_SAMPLER,
    RESOURCE_STORAGE_IMAGE,
    RESOURCE_UNIFORM_TEXEL_BUFFER,
    RESOURCE_STORAGE_TEXEL_BUFFER,
    RESOURCE_INPUT_ATTACHMENT,
    RESOURCE_ACCELERATION_STRUCTURE,
    RESOURCE_PUSH_CONSTANTS,
    RESOURCE_SHADER_RECORD,
    RESOURCE_KIND_COUNT
} ResourceKind;

/* Where in the source a resource comes from. */
typedef enum {
    ORIGIN_VARIABLE, /* a global or a parameter, or a member or an element of one */
    ORIGIN_BLOCK,    /* a cbuffer or a tbuffer */
    ORIGIN_GLOBALS,  /* $Globals, which gathers the loose uniforms */
    ORIGIN_COUNTER,
    ORIGIN_RESOURCE_HEAP, /* a heap has one resource for each type that it is seen as */
    ORIGIN_SAMPLER_HEAP,
} ResourceOrigin;

typedef struct {
    Loc loc;
    char kind; /* 'b', 't', 's' or 'u': as written, or else the class that the type takes */
    bool has_number, has_space;
    uint32_t number, space;
} Register;

struct Resource {
    const Name *name; /* of a part, its path: `material.albedo`, `shadows[2]` */
    Loc loc;
    ResourceKind kind;
    ResourceOrigin origin;
    /* An object or, for a block, the struct of its members, inside any levels of array. */
    const Type *type;
    uint32_t count; /* of descriptors; zero if there is no bound */
    /* Of a buffer, what it holds: a struct, or an unsized array of its elements. */
    const Layout *layout;
    Register reg;
    Number set, binding; /* have no reason where there is no descriptor */
    Number format;       /* of an image: an SpvImageFormat, which may be REASON_FORMAT_GUESSED */
    Number attachment_index; /* of an input attachment */
    Resource *counter;       /* of a buffer that may have one; in the Interface only if used */
    Resource *owner;         /* of a counter: that buffer */
    /* The parts of a flattened struct or array take consecutive bindings from the first's. */
    Resource *first_part;            /* the resource itself, if it is whole */
    uint32_t part_offset, part_span; /* counted in bindings; the span is that of all the parts */
    bool is_writable, is_coherent;
    bool is_member;       /* of a struct */
    bool is_paired;       /* [[vk::combinedImageSampler]]: shares its binding on purpose */
    bool is_referenced;   /* the code names it, or it takes a binding regardless */
    bool is_live;         /* it is in the module */
    bool is_used_in_text; /* as glslang sees it; only set under --auto-map-bindings */
};

struct SpecConstant {
    const Name *name;
    Loc loc;
    const Type *type; /* a scalar */
    uint32_t id;
    Scalar value; /* the default */
    bool is_live;
};

/* As in "storage buffer". */
const char *resource_kind_name(ResourceKind kind);
bool resource_has_descriptor(const Resource *resource);
/* Whether it is a sampler that glslang's --auto-sampled-textures removes, register and all. */
bool resource_is_abolished(const Context *context, const Resource *resource);
/* False of a sampler that --combined-samplers did away with, which has no binding. */
bool resource_is_listed(const Resource *resource);

/* The descriptor that an object of this type takes. */
ResourceKind resource_kind_of(const Type *object);

/* SPIR-V's image formats by their names in [[vk::image_format]], such as "rgba8". */
const char *image_format_name(uint32_t format);
bool image_format_find(const char *name, uint32_t *format);
/* The scalar that an image of this HLSL type holds in SPIR-V. */
ScalarFormat image_texel_format(const Type *image);
bool image_format_fits(uint32_t format, const Type *image);
/* Whether an image of this type has a format in the module, even if that is Unknown. */
bool image_has_format(const Options *options, const Type *image);
/* The one format in which it takes atomics, or Unknown if there is none. */
uint32_t image_atomic_format(const Type *image);
/* The format of an image that states none. */
Number image_default_format(const Options *options, const Type *image);
