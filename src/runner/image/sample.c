/* A lookup goes from a level of detail to one or two levels, from its coordinate to the texels
 * around it in each, and through the address modes to the texels that are blended. The arithmetic
 * is in doubles, and weights are not cut to a few bits as a GPU's are. */
#include "runner/image/sample.h"

#include "base/arithmetic/elementary.h"
#include "base/byte_order.h"
#include "runner/arithmetic/lanes.h"
#include "runner/image/cube.h"

#include <string.h>

/* The values of VkFilter and VkSamplerMipmapMode, VkSamplerAddressMode, and VkCompareOp's bits. */
enum { FILTER_LINEAR = 1 };
enum { WRAP_REPEAT, WRAP_MIRROR, WRAP_EDGE, WRAP_BORDER, WRAP_MIRROR_ONCE };
enum { PASSES_LESS = 1, PASSES_EQUAL = 2, PASSES_GREATER = 4 };

/* The sum of the biases is clamped, to the limit that Direct3D has. */
static const double most_bias = 16;
/* Stands for the logarithm of zero, and bounds every other number that becomes an integer. */
static const double immense = 0x1p60;

/* A NaN gives the least. */
static double clamp_real(double value, double least, double most)
{
    return value > least ? MIN(value, most) : MIN(least, most);
}

/* A NaN gives zero. */
static double bounded(double value)
{
    return value == value ? clamp_real(value, -immense, immense) : 0;
}

static int64_t floor_of(double value)
{
    int64_t whole = (int64_t)value;
    return whole - ((double)whole > value);
}

/* ---- The level of detail ---- */

/* The square of the distance, in texels of the first level, that a change of the coordinate spans.
 */
static double squared_span(const TextureLookup *lookup, const float change[3])
{
    const hlspv_run_image *image = lookup->image;
    double steps[3] = {change[0], change[1], change[2]};
    if (lookup->is_cube) {
        const float *c = lookup->coordinate;
        double direction[3] = {c[0], c[1], c[2]}, at[3], moved[3];
        uint32_t face = cube_face(direction);
        cube_to_face(face, direction, at);
        cube_to_face(face, steps, moved);
        for (uint32_t i = 0; i < 2; i++)
            steps[i] = (at[2] * moved[i] - at[i] * moved[2]) / (2 * at[2] * at[2]);
        steps[2] = 0;
    }
    double extents[3] = {image->width, image->height, image->depth}, sum = 0;
    for (uint32_t i = 0; i < MIN(lookup->axis_count, 3); i++)
        sum += steps[i] * extents[i] * (steps[i] * extents[i]);
    return bounded(sum);
}

float lod_of_gradients(const TextureLookup *lookup, const float along_x[3], const float along_y[3])
{
    double x = squared_span(lookup, along_x), y = squared_span(lookup, along_y);
    return (float)(MAX(x, y) > 0 ? elementary_log2(MAX(x, y)) / 2 : -immense);
}

float lod_biased(const TextureLookup *lookup, float lod, float bias)
{
    double sum = bounded((double)lookup->sampler->lod_bias + bias);
    return (float)(bounded(lod) + clamp_real(sum, -most_bias, most_bias));
}

float lod_clamped(const TextureLookup *lookup, float lod, float min_lod)
{
    const hlspv_run_sampler *sampler = lookup->sampler;
    return (float)clamp_real(lod, bounded(MAX(min_lod, sampler->min_lod)),
                             bounded(sampler->max_lod));
}

/* Integers are not blended. */
static bool blends(const TextureLookup *lookup, uint32_t filter)
{
    return filter == FILTER_LINEAR &&
           texel_class(texel_format(lookup->image->format)) == CLASS_FLOAT;
}

float lod_level(const TextureLookup *lookup, float lod)
{
    double level = clamp_real(lod, 0, lookup->image->levels - 1);
    /* Of two levels that are as near, the lower is taken. */
    return (float)(blends(lookup, lookup->sampler->mipmap_mode) ? level
                                                                : (double)-floor_of(0.5 - level));
}

/* ---- Single texels ---- */

/* Where a lookup falls in one level. */
typedef struct {
    const TextureLookup *lookup;
    ImageLevel level;
    uint32_t axis_count, layer, face; /* a cube's `layer` is that of its first face */
    bool is_linear;
    int64_t first[3];    /* the nearest texel, or the first of those that are blended */
    double fractions[3]; /* the weight of the next texel along each axis */
} FilterFootprint;

static uint32_t nearest_layer(float layer, uint32_t count)
{
    double clamped = clamp_real(layer, 0, count - 1);
    int64_t nearest = floor_of(clamped + 0.5);
    bool is_tie = (double)nearest == clamped + 0.5;
    return (uint32_t)(is_tie ? nearest - nearest % 2 : nearest);
}

/* It fills the caller's struct, since to clear and copy one would take longer than the rest. */
static void find_footprint(FilterFootprint *f, const TextureLookup *lookup, uint32_t level,
                           bool is_linear)
{
    f->lookup = lookup;
    f->level = image_level(lookup->image, level);
    f->axis_count = lookup->is_cube ? 2 : lookup->axis_count;
    f->is_linear = is_linear;
    f->layer = f->face = 0;
    const float *c = lookup->coordinate;
    double place[3] = {c[0], c[1], c[2]};
    uint32_t faces = lookup->is_cube ? CUBE_FACES : 1;
    if (f->level.layers > faces)
        f->layer = faces * nearest_layer(lookup->layer, f->level.layers / faces);
    if (lookup->is_cube) {
        double turned[3];
        f->face = cube_face(place);
        cube_to_face(f->face, place, turned);
        for (uint32_t i = 0; i < 2; i++)
            place[i] = clamp_real(bounded(turned[i] / turned[2]), -1, 1) / 2 + 0.5;
    }
    f->first[1] = f->first[2] = 0;
    for (uint32_t i = 0; i < f->axis_count; i++) {
        /* Scaling in floats, as a GPU does, puts a coordinate such as 0.7 of 10 on its texel. */
        double scaled = (float)(place[i] * f->level.extents[i]);
        scaled = (double_magnitude(scaled) < immense ? scaled : bounded(scaled)) - 0.5 * is_linear;
        int64_t first = floor_of(scaled);
        f->fractions[i] = is_linear ? scaled - (double)first : 0;
        f->first[i] = first + (lookup->is_cube ? 0 : lookup->offset[i]);
    }
}

static int64_t modulo(int64_t value, int64_t size)
{
    int64_t rest = value % size;
    return rest < 0 ? rest + size : rest;
}

static int64_t mirrored(int64_t value)
{
    return value >= 0 ? value : -1 - value;
}

/* `size` itself stands for the border. */
static int64_t wrapped(uint32_t mode, int64_t index, int64_t size)
{
    if (index >= 0 && index < size)
        return index;
    switch (mode) {
    case WRAP_REPEAT: return modulo(index, size);
    case WRAP_MIRROR: return size - 1 - mirrored(modulo(index, 2 * size) - size);
    case WRAP_BORDER: return size;
    case WRAP_MIRROR_ONCE: return MIN(mirrored(index), size - 1);
    default: return index < 0 ? 0 : size - 1;
    }
}

/* VkBorderColor has a float and an integer form of transparent black, opaque black and white. The
 * border replaces only the components that the format has. */
static Texel border_texel(const TexelFormat *format, uint32_t border_colour)
{
    enum { OPAQUE_BLACK = 1, OPAQUE_WHITE = 2 };
    uint32_t colour = border_colour / 2, count = texel_component_count(format);
    bool has_colour = colour == OPAQUE_WHITE;
    if (format->widths[0] == 64)
        return (Texel){.wide = has_colour};
    Texel texel;
    for (uint32_t i = 0; i < 4; i++) {
        bool is_one = i < count ? has_colour || (i == 3 && colour == OPAQUE_BLACK) : i == 3;
        if (texel_class(format) == CLASS_FLOAT)
            texel.reals[i] = is_one;
        else
            texel.bits[i] = is_one;
    }
    return texel;
}

static Texel compared(const FilterFootprint *f, float depth)
{
    float reference = f->lookup->reference;
    if (f->level.format->encoding == ENCODING_UNORM)
        reference = (float)clamp_real(reference, 0, 1);
    uint32_t op = f->lookup->sampler->compare_op, unequal = PASSES_LESS | PASSES_GREATER;
    bool passes = reference < depth    ? (op & PASSES_LESS) != 0
                  : reference > depth  ? (op & PASSES_GREATER) != 0
                  : reference == depth ? (op & PASSES_EQUAL) != 0
                                       : (op & unequal) == unequal;
    return (Texel){.reals = {passes, 0, 0, 1}};
}

static Texel texel_or_border(const FilterFootprint *f, int64_t x, int64_t y, int64_t z,
                             uint32_t face)
{
    const uint8_t *bytes =
        image_texel(&f->level, (uint32_t)x, (uint32_t)y, (uint32_t)z, f->layer + face);
    Texel texel = bytes ? texel_decode(f->level.format, bytes)
                        : border_texel(f->level.format, f->lookup->sampler->border_colour);
    return f->lookup->compares ? compared(f, texel.reals[0]) : texel;
}

/* A cube ignores the address modes. Beyond an edge is the next face, and beyond a corner is the
 * mean of the three texels that meet there. */
static Texel cube_texel(const FilterFootprint *f, int64_t x, int64_t y)
{
    int64_t size = f->level.extents[0], at[2] = {x, y};
    int64_t inner_x = wrapped(WRAP_EDGE, x, size), inner_y = wrapped(WRAP_EDGE, y, size);
    if (!f->is_linear || (x == inner_x && y == inner_y))
        return texel_or_border(f, inner_x, inner_y, 0, f->face);
    if (x == inner_x || y == inner_y) {
        uint32_t face = cube_cross_edge(f->face, size, at);
        return texel_or_border(f, at[0], at[1], 0, face);
    }
    Texel mean = cube_texel(f, inner_x, inner_y);
    Texel a = cube_texel(f, x, inner_y), b = cube_texel(f, inner_x, y);
    for (uint32_t i = 0; i < 4 && texel_class(f->level.format) == CLASS_FLOAT; i++)
        mean.reals[i] = (float)(((double)mean.reals[i] + a.reals[i] + b.reals[i]) / 3);
    return mean;
}

/* Each bit of `corner` steps to the next texel along one axis. */
static Texel corner_texel(const FilterFootprint *f, uint32_t corner)
{
    if (f->lookup->is_cube)
        return cube_texel(f, f->first[0] + (corner & 1), f->first[1] + (corner >> 1 & 1));
    int64_t at[3] = {0};
    for (uint32_t i = 0; i < f->axis_count; i++) {
        at[i] = wrapped(f->lookup->sampler->address_modes[i], f->first[i] + (corner >> i & 1),
                        f->level.extents[i]);
    }
    return texel_or_border(f, at[0], at[1], at[2], 0);
}

/* ---- Filters ---- */

/* The usual case is four texels that lie within a plain image of two dimensions. Returns the first,
 * or null if that is not so. */
static ALWAYS_INLINE const uint8_t *inner_square(const FilterFootprint *f)
{
    const ImageLevel *level = &f->level;
    if (f->axis_count != 2 || f->lookup->is_cube || f->lookup->compares ||
        (uint64_t)f->first[0] >= level->extents[0] - 1 ||
        (uint64_t)f->first[1] >= level->extents[1] - 1)
        return NULL;
    return image_texel(level, (uint32_t)f->first[0], (uint32_t)f->first[1], 0, f->layer);
}

static ALWAYS_INLINE Texel square_texel(const ImageLevel *level, const uint8_t *first,
                                        size_t corner)
{
    size_t size = level->format->size;
    const uint8_t *bytes = first + (corner / 2 * level->extents[0] + corner % 2) * size;
    Texel texel;
    if (size != sizeof texel)
        return texel_decode(level->format, bytes);
    copy_le(texel.bits, bytes, 4, sizeof *texel.bits);
    return texel;
}

static ALWAYS_INLINE bool add_inner_square(const FilterFootprint *f, double share, double sums[4])
{
    const uint8_t *first = inner_square(f);
    if (!first)
        return false;
    double across[2] = {share * (1 - f->fractions[0]), share * f->fractions[0]};
    double down[2] = {1 - f->fractions[1], f->fractions[1]};
    for (size_t corner = 0; corner < 4; corner++) {
        double weight = across[corner % 2] * down[corner / 2];
        if (weight == 0)
            continue;
        Texel texel = square_texel(&f->level, first, corner);
        for (uint32_t i = 0; i < 4; i++)
            sums[i] += weight * texel.reals[i];
    }
    return true;
}

/* A texel of no weight is not read, so that an infinity in it does not spoil the sum. */
static ALWAYS_INLINE void add_footprint(const FilterFootprint *f, double share, double sums[4])
{
    if (add_inner_square(f, share, sums))
        return;
    for (uint32_t corner = 0; corner < 1u << f->axis_count; corner++) {
        double weight = share;
        for (uint32_t i = 0; i < f->axis_count; i++)
            weight *= corner >> i & 1 ? f->fractions[i] : 1 - f->fractions[i];
        if (weight == 0)
            continue;
        Texel texel = corner_texel(f, corner);
        for (uint32_t i = 0; i < 4; i++)
            sums[i] += weight * texel.reals[i];
    }
}

Texel sample_filtered(const TextureLookup *lookup, float lod)
{
    const hlspv_run_sampler *sampler = lookup->sampler;
    bool is_linear = blends(lookup, lod > 0 ? sampler->min_filter : sampler->mag_filter);
    float level = lookup->image->levels > 1 ? lod_level(lookup, lod) : 0;
    uint32_t finer = (uint32_t)level;
    double fraction = (double)level - finer, sums[4] = {0};
    FilterFootprint f;
    find_footprint(&f, lookup, finer, is_linear);
    if (!is_linear && fraction == 0)
        return corner_texel(&f, 0);
    add_footprint(&f, 1 - fraction, sums);
    if (fraction != 0) {
        find_footprint(&f, lookup, finer + 1, is_linear);
        add_footprint(&f, fraction, sums);
    }
    Texel texel;
    for (uint32_t i = 0; i < 4; i++)
        texel.bits[i] = write_F32((float)sums[i]);
    return texel;
}

Texel sample_gathered(const TextureLookup *lookup, uint32_t component)
{
    static const uint8_t corners[GATHERED_TEXELS] = {2, 3, 1, 0};
    FilterFootprint f;
    find_footprint(&f, lookup, 0, true);
    const uint8_t *first = inner_square(&f);
    Texel gathered;
    for (uint32_t i = 0; i < GATHERED_TEXELS; i++) {
        Texel texel =
            first ? square_texel(&f.level, first, corners[i]) : corner_texel(&f, corners[i]);
        gathered.bits[i] = texel.bits[component];
    }
    return gathered;
}
