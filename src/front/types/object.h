/* What is known of each built-in object type: the rows of objects.def. */
#pragma once

#include "base/common.h"

typedef enum {
#define OBJECT(id, ...) OBJECT_##id,
#include "front/types/objects.def"
#undef OBJECT
    OBJECT_COUNT
} ObjectKind;

typedef enum {
    FAMILY_IMAGE, /* textures and typed buffers */
    FAMILY_SAMPLER,
    FAMILY_STRUCTURED,
    FAMILY_BYTES,
    FAMILY_CONSTANTS,
    FAMILY_ACCELERATION,
    FAMILY_PATCH, /* InputPatch and OutputPatch, whose values are arrays */
    FAMILY_STREAM,
    FAMILY_RAY_QUERY,
    FAMILY_HIT,
    FAMILY_NODE, /* a work graph's inputs, outputs and records */
    FAMILY_POINTER,
    /* The intermediate value of an access that takes several steps: `t.mips` and `t.mips[1]` in
     * `t.mips[1][xy]`, or a heap's element before it is converted to a resource. No variable has
     * such a type. */
    FAMILY_UNFINISHED,
} ObjectFamily;

/* The template arguments that an object type takes. */
typedef enum {
    ARGUMENTS_NONE,
    ARGUMENTS_TEXEL,          /* <T = float4> */
    ARGUMENTS_TEXEL_SAMPLES,  /* <T = float4, count = 0> */
    ARGUMENTS_TYPE,           /* <T> */
    ARGUMENTS_TYPE_COUNT,     /* <T, count> */
    ARGUMENTS_TYPE_ALIGNMENT, /* <T, count = 0> */
    ARGUMENTS_FLAGS,          /* <flags of the ray, flags of the query = 0> */
} ObjectArguments;

/* The `count` of a RayQuery's type holds its first template argument, the ray flags. This bit is
 * added if the second argument allows opacity micromaps. */
enum { QUERY_ALLOWS_MICROMAPS = 1 << 30 };

typedef enum {
    DIMENSION_NONE,
    DIMENSION_1D,
    DIMENSION_2D,
    DIMENSION_3D,
    DIMENSION_CUBE,
    DIMENSION_BUFFER,
    DIMENSION_SUBPASS,
} Dimension;

enum {
    TRAIT_WRITABLE = 1 << 0,
    TRAIT_ARRAYED = 1 << 1,
    TRAIT_MULTISAMPLED = 1 << 2,
    TRAIT_ORDERED = 1 << 3,          /* a rasterizer-ordered view */
    TRAIT_COUNTED = 1 << 4,          /* may have a counter */
    TRAIT_COMBINED = 1 << 5,         /* holds its own sampler */
    TRAIT_NODE_INPUT = 1 << 6,       /* with ARRAYED, it holds several records */
    TRAIT_NODE_OUTPUT = 1 << 7,      /* with ARRAYED, it leads to several nodes */
    TRAIT_AWAITS_SUBSCRIPT = 1 << 8, /* `t.mips`, `t.sample` or a descriptor heap */
};

typedef struct {
    const char *name;
    ObjectFamily family;
    char register_kind;
    ObjectArguments arguments;
    Dimension dimension;
    uint32_t traits;
} ObjectInfo;

const ObjectInfo *object_info(ObjectKind kind);
/* Finds a row by its name or an alias, such as "Texture2D", "vk::SubpassInput" or "sampler". */
bool object_find(const char *name, ObjectKind *kind);
/* What a sampler's type means in Direct3D 9's language (FrontOptions.direct3d9), where `sampler`
 * and `sampler2D` hold their own texture. Other names are not found. */
bool object_find_direct3d9(const char *name, ObjectKind *kind);

/* Whether it is bound through a descriptor, so that its values are handles. */
bool object_is_resource(ObjectKind kind);
/* Whether it is of FAMILY_UNFINISHED and needs a further `[]`, as `t.mips` and `t.mips[1]` do. */
bool object_awaits_subscript(ObjectKind kind);

/* These two take an image. A cube has three axes, and array layers do not count as an axis. */
uint32_t object_axis_count(const ObjectInfo *image);
bool object_has_mips(const ObjectInfo *image);
