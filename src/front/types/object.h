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
    FAMILY_IMAGE, /* the resources, whose values are handles */
    FAMILY_SAMPLER,
    FAMILY_STRUCTURED,
    FAMILY_BYTES,
    FAMILY_CONSTANTS,
    FAMILY_ACCELERATION,
    FAMILY_PATCH, /* its value is an array */
    FAMILY_STREAM,
    FAMILY_RAY_QUERY,
    FAMILY_HIT,
    FAMILY_NODE, /* a work graph's inputs, outputs and records */
    FAMILY_POINTER,
    FAMILY_UNFINISHED, /* of a subscript that is not yet whole; no variable has such a type */
} ObjectFamily;

typedef enum {
    ARGUMENTS_NONE,
    ARGUMENTS_TEXEL,          /* <T = float4> */
    ARGUMENTS_TEXEL_SAMPLES,  /* <T = float4, count = 0> */
    ARGUMENTS_TYPE,           /* <T> */
    ARGUMENTS_TYPE_COUNT,     /* <T, count> */
    ARGUMENTS_TYPE_ALIGNMENT, /* <T, count = 0> */
    ARGUMENTS_FLAGS,          /* <flags of the ray, flags of the query = 0> */
} ObjectArguments;

/* A RayQuery's count is the flags of its ray, with this bit if its own flags allow micromaps. */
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
    TRAIT_ORDERED = 1 << 3,     /* a rasterizer-ordered view */
    TRAIT_COUNTED = 1 << 4,     /* may have a counter */
    TRAIT_COMBINED = 1 << 5,    /* holds its own sampler */
    TRAIT_NODE_INPUT = 1 << 6,  /* with ARRAYED, it holds several records */
    TRAIT_NODE_OUTPUT = 1 << 7, /* with ARRAYED, it leads to several nodes */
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
/* By its full name or another, such as "Texture2D", "vk::SubpassInput" or "sampler". */
bool object_find(const char *name, ObjectKind *kind);
/* What a sampler's type means in Direct3D 9's language (FrontOptions.direct3d9), where `sampler`
 * and `sampler2D` hold their own texture. Other names are not found. */
bool object_find_direct3d9(const char *name, ObjectKind *kind);

/* These two take an image. A cube has three axes, and layers are no axis. */
uint32_t object_axis_count(const ObjectInfo *image);
bool object_has_mips(const ObjectInfo *image);
