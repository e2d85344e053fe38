/* The table of built-in object types, and their names. */
#include "front/types/object.h"

#include <string.h>

static const ObjectInfo objects[] = {
#define OBJECT(id, name, family, register_kind, arguments, dimension, traits) \
    {name, FAMILY_##family, register_kind, ARGUMENTS_##arguments, DIMENSION_##dimension, traits},
#include "front/types/objects.def"
#undef OBJECT
};

typedef struct {
    const char *name;
    ObjectKind kind;
} ObjectAlias;

/* Other names for rows of the table. These take precedence over a row's own name: outside
 * Direct3D 9's language `sampler2D` is a plain SamplerState. */
static const ObjectAlias aliases[] = {
    {"sampler", OBJECT_SAMPLER},
    {"sampler1D", OBJECT_SAMPLER},
    {"sampler2D", OBJECT_SAMPLER},
    {"sampler3D", OBJECT_SAMPLER},
    {"samplerCUBE", OBJECT_SAMPLER},
    {"SubpassInput", OBJECT_SUBPASS_INPUT},
    {"SubpassInputMS", OBJECT_SUBPASS_INPUT_MS},
    {"vk::SampledTextureCube", OBJECT_SAMPLED_TEXTURE_CUBE},
    {"vk::SampledTextureCubeArray", OBJECT_SAMPLED_TEXTURE_CUBE_ARRAY},
};

static const ObjectAlias direct3d9_aliases[] = {
    {"sampler", OBJECT_LEGACY_SAMPLER_2D},       {"sampler1D", OBJECT_LEGACY_SAMPLER_1D},
    {"sampler2D", OBJECT_LEGACY_SAMPLER_2D},     {"sampler3D", OBJECT_LEGACY_SAMPLER_3D},
    {"samplerCUBE", OBJECT_LEGACY_SAMPLER_CUBE},
};

/* Every new identifier is tried against every row, so the first letter is compared in line. */
static bool is_named(const char *candidate, const char *name)
{
    return candidate[0] == name[0] && strcmp(candidate, name) == 0;
}

static bool find_alias(const ObjectAlias *list, uint32_t count, const char *name, ObjectKind *kind)
{
    for (uint32_t i = 0; i < count; i++) {
        if (is_named(list[i].name, name)) {
            *kind = list[i].kind;
            return true;
        }
    }
    return false;
}

const ObjectInfo *object_info(ObjectKind kind)
{
    return &objects[kind];
}

bool object_find(const char *name, ObjectKind *kind)
{
    if (find_alias(aliases, COUNT_OF(aliases), name, kind))
        return true;
    for (uint32_t i = 0; i < OBJECT_COUNT; i++) {
        if (is_named(objects[i].name, name)) {
            *kind = (ObjectKind)i;
            return true;
        }
    }
    return false;
}

bool object_find_direct3d9(const char *name, ObjectKind *kind)
{
    return find_alias(direct3d9_aliases, COUNT_OF(direct3d9_aliases), name, kind);
}

bool object_is_resource(ObjectKind kind)
{
    switch (objects[kind].family) {
    case FAMILY_IMAGE:
    case FAMILY_SAMPLER:
    case FAMILY_STRUCTURED:
    case FAMILY_BYTES:
    case FAMILY_CONSTANTS:
    case FAMILY_ACCELERATION: return true;
    default: return false;
    }
}

bool object_awaits_subscript(ObjectKind kind)
{
    return objects[kind].traits & TRAIT_AWAITS_SUBSCRIPT;
}

uint32_t object_axis_count(const ObjectInfo *image)
{
    switch (image->dimension) {
    case DIMENSION_2D:
    case DIMENSION_SUBPASS: return 2;
    case DIMENSION_3D:
    case DIMENSION_CUBE: return 3;
    default: return 1;
    }
}

bool object_has_mips(const ObjectInfo *image)
{
    return image->dimension != DIMENSION_BUFFER && image->dimension != DIMENSION_SUBPASS &&
           !(image->traits & (TRAIT_WRITABLE | TRAIT_MULTISAMPLED));
}
