/* Texels: their formats, and where each lies in an image. Render targets, vertex attributes and
 * PNG files go through here too. */
#pragma once

#include "base/arithmetic/scalar.h"
#include "hlspv/run.h"

/* VkFormat's values, such as TEXEL_R8G8B8A8_UNORM. */
enum {
#define TEXEL(name, number, ...) TEXEL_##name = number,
#include "runner/image/formats.def"
#undef TEXEL
};

typedef enum {
    ENCODING_UNORM,
    ENCODING_SNORM,
    ENCODING_SRGB,
    ENCODING_UINT,
    ENCODING_SINT,
    ENCODING_SFLOAT,
    ENCODING_UFLOAT
} TexelEncoding;

typedef struct {
    const char *name;  /* VkFormat's, without its prefix */
    const char *order; /* of the fields, from the lowest bit: r, g, b, a, d for depth, x unused */
    uint32_t number;   /* VkFormat */
    uint32_t spirv;    /* SPIR-V's Image Format, or zero if it has no name there */
    TexelEncoding encoding;
    uint8_t widths[4]; /* of the fields, in bits */
    uint8_t size;      /* in bytes */
} TexelFormat;

/* Red, green, blue and alpha as a shader sees them: floats, or integers if the format's class says
 * so. A depth is red. The 64-bit formats have one component, which is `wide`. */
typedef union {
    float reals[4];
    uint32_t bits[4];
    uint64_t wide;
} Texel;

/* By VkFormat, and by SPIR-V's Image Format. Null if the table has none, as for Unknown. */
const TexelFormat *texel_format(uint32_t number);
const TexelFormat *texel_format_of_spirv(uint32_t spirv);
/* CLASS_FLOAT, CLASS_SIGNED or CLASS_UNSIGNED. */
ScalarClass texel_class(const TexelFormat *format);
uint32_t texel_component_count(const TexelFormat *format);
bool texel_is_depth(const TexelFormat *format);

/* A component that the format lacks is 0, or 1 for alpha. The bytes need no alignment. */
Texel texel_decode(const TexelFormat *format, const void *bytes);
/* Clamps each component to its field's range, and rounds it to the nearest value there. */
void texel_encode(const TexelFormat *format, const Texel *texel, void *bytes);

enum { MOST_IMAGE_LEVELS = 25, MOST_IMAGE_EXTENT = 1 << 27 };

/* The bytes that an image's format and extents call for; `texels` and `size` are not read. Zero if
 * the format is unknown, or an extent or the count of levels is zero or too great. */
uint64_t image_size(const hlspv_run_image *image);
/* Why the runner cannot use an image, as a phrase such as "has a format that is not run", or null
 * if it can. The functions below need an image that it can use. */
const char *image_flaw(const hlspv_run_image *image);

/* One mip level of an image. */
typedef struct {
    const TexelFormat *format;
    uint8_t *texels;
    uint32_t extents[3], layers;
} ImageLevel;

static inline uint32_t level_extent(uint32_t extent, uint32_t level)
{
    return MAX(extent >> level, 1);
}

/* In all the layers of the levels before this one. */
uint64_t texels_before(const hlspv_run_image *image, uint32_t level);

/* `level` is less than the image's count. */
static ALWAYS_INLINE ImageLevel image_level(const hlspv_run_image *image, uint32_t level)
{
    const TexelFormat *format = texel_format(image->format);
    return (ImageLevel){
        format,
        (uint8_t *)image->texels + (level ? texels_before(image, level) * format->size : 0),
        {level_extent(image->width, level), level_extent(image->height, level),
         level_extent(image->depth, level)},
        image->layers,
    };
}

/* Null if the texel is outside the level. */
static inline uint8_t *image_texel(const ImageLevel *level, uint32_t x, uint32_t y, uint32_t z,
                                   uint32_t layer)
{
    const uint32_t *extents = level->extents;
    if (x >= extents[0] || y >= extents[1] || z >= extents[2] || layer >= level->layers)
        return NULL;
    size_t row = ((size_t)layer * extents[2] + z) * extents[1] + y;
    return level->texels + (row * extents[0] + x) * level->format->size;
}
