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

/* The descriptor heaps of Shader Model 6.6, and the array that holds their buffers' counters. */
typedef enum { HEAP_NONE, HEAP_RESOURCES, HEAP_SAMPLERS, HEAP_COUNTERS, HEAP_COUNT } DescriptorHeap;

/* Where in the source a resource comes from. */
typedef enum {
    ORIGIN_VARIABLE, /* a global or a parameter, or a member or an element of one */
    ORIGIN_BLOCK,    /* a cbuffer or a tbuffer */
    ORIGIN_GLOBALS,  /* $Globals, which gathers the loose uniforms */
    ORIGIN_COUNTER,
    ORIGIN_RESOURCE_HEAP, /* a heap has one Resource for each type that is taken from it */
    ORIGIN_SAMPLER_HEAP,
} ResourceOrigin;

typedef struct {
    Loc loc;
    char kind; /* 'b', 't', 's' or 'u': as written, or else the class that the type takes */
    bool has_number, has_space;
    uint32_t number, space;
} Register;

enum { ACCESS_READ = 1 << 0, ACCESS_WRITE = 1 << 1 };

/* What the code may do to a resource, or to a member of a buffer. All the elements of an array
 * share one Usage. */
typedef struct {
    uint8_t of_some; /* the accesses that reach any part of it */
    uint8_t of_all;  /* those that take it whole, and so reach each of its members too */
    Map members;     /* from the offset of a member that the code names to that member's Usage */
} Usage;

struct Resource {
    const Name *name; /* of a part, its path: `material.albedo`, `shadows[2]` */
    Loc loc;
    ResourceKind kind;
    ResourceOrigin origin;
    /* An object type or, for a block, the struct of its members; or an array of either. */
    const Type *type;
    uint32_t count; /* of descriptors; zero if there is no bound */
    /* Of a buffer, what it holds: a struct, or an unsized array of its elements. */
    const Layout *layout;
    Register reg;
    Number set, binding; /* have no reason where there is no descriptor */
    Number format;       /* of an image: an SpvImageFormat, which may be REASON_FORMAT_GUESSED */
    Number attachment_index; /* of an input attachment */
    /* Of a buffer that may have a counter. It is listed in the Interface only if it is used. */
    Resource *counter;
    Resource *owner; /* of a counter: that buffer */
    /* A struct of resources, or a flattened array, becomes one Resource for each part. The parts
     * take consecutive bindings, starting at that of `first_part`. */
    Resource *first_part; /* the resource itself, if it is not a part */
    /* In bindings: this part's distance from the first and, in the first, how many all the parts
     * take. */
    uint32_t part_offset, part_span;
    const HostNotes *notes; /* may be null */
    Usage usage;            /* empty until bind_resource_usage has run */
    bool is_writable, is_coherent;
    bool is_member;       /* of a struct */
    bool is_paired;       /* [[vk::combinedImageSampler]]: shares its binding on purpose */
    bool is_referenced;   /* the code names it, or it is an append or consume buffer's counter */
    bool is_live;         /* it is in the module */
    bool is_used_in_text; /* glslang counts it as used; see collect/used.c */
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
/* The heap that the resource is a view of, or HEAP_NONE. */
DescriptorHeap resource_heap_kind(const Resource *resource);
/* Whether two declarations, perhaps in different stages, are of one resource. */
bool resource_is_same(const Resource *a, const Resource *b);
/* Whether it is a sampler that glslang's --auto-sampled-textures removes, so that even its register
 * reserves no binding. */
bool resource_is_abolished(const Context *context, const Resource *resource);
/* Whether it is in the module, and not only because a flag keeps unused resources. */
bool resource_is_needed(const Resource *resource);
/* Whether reports show it. They omit a sampler that --combined-samplers removed, which has no
 * binding. */
bool resource_is_listed(const Resource *resource);

/* The descriptor that an object of this type takes. */
ResourceKind resource_kind_of(const Type *object);

/* SPIR-V's image formats by their names in [[vk::image_format]], such as "rgba8". */
const char *image_format_name(uint32_t format);
bool image_format_find(const char *name, uint32_t *format);
/* The sampled type in SPIR-V of an image of this HLSL type. */
ScalarFormat image_texel_format(const Type *image);
bool image_format_fits(uint32_t format, const Type *image);
/* Whether an image of this type has a format in the module, even if that is Unknown. */
bool image_has_format(const Options *options, const Type *image);
/* The only format in which an image of this type supports atomics, or Unknown if there is none. */
uint32_t image_atomic_format(const Type *image);
/* The format of an image that states none. */
Number image_default_format(const Options *options, const Type *image);
