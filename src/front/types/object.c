/* The table of built-in object types, and their names. */
#include "front/types/object.h"

#include <string.h>

static const ObjectInfo objects[] = {
#define OBJECT(id, name, family, register_kind, arguments, dimension, traits) \
    {name, FAMILY_##family, register_kind, ARGUMENTS_##arguments, DIMENSION_##dimension, traits},
#include "front/types/objects.def"
#undef OBJECT
};

/* Names that mean another row, even where a row has them. */
static const struct {
    const char *name;
    ObjectKind kind;
} aliases[] = {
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

static bool is_named(const char *candidate, const char *name)
{
    return candidate[0] == name[0] && strcmp(candidate, name) == 0;
}

static bool find_between(const char *name, ObjectKind first, ObjectKind last, ObjectKind *kind)
{
    for (uint32_t i = first; i <= last; i++) {
        if (is_named(objects[i].name, name)) {
            *kind = (ObjectKind)i;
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
    for (uint32_t i = 0; i < COUNT_OF(aliases); i++) {
        if (is_named(aliases[i].name, name)) {
            *kind = aliases[i].kind;
            return true;
        }
    }
    return find_between(name, OBJECT_TEXTURE_1D, OBJECT_BUFFER_POINTER, kind);
}

bool object_find_direct3d9(const char *name, ObjectKind *kind)
{
    return find_between(is_named("sampler", name) ? "sampler2D" : name, OBJECT_LEGACY_SAMPLER_1D,
                        OBJECT_LEGACY_SAMPLER_CUBE, kind);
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
    return image->dimension <= DIMENSION_CUBE &&
           !(image->traits & (TRAIT_WRITABLE | TRAIT_MULTISAMPLED));
}
