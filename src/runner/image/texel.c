/* Converts texels as Vulkan's "Fixed-Point Data Conversions" and "Texel Output Operations" say, and
 * finds the levels of an image. */
#include "runner/image/texel.h"

#include "base/arithmetic/elementary.h"
#include "base/byte_order.h"
#include "runner/arithmetic/real.h"

#include <string.h>

static const TexelFormat formats[] = {
#define TEXEL(name, number, spirv, encoding, order, a, b, c, d) \
    {#name, order, number, spirv, ENCODING_##encoding, {a, b, c, d}, (a + b + c + d) / 8},
#include "runner/image/formats.def"
#undef TEXEL
};

enum {
#define TEXEL(name, ...) ROW_##name,
#include "runner/image/formats.def"
#undef TEXEL
};

const TexelFormat *texel_format(uint32_t number)
{
    switch (number) {
#define TEXEL(name, ...) \
    case TEXEL_##name:   \
        return &formats[ROW_##name];
#include "runner/image/formats.def"
#undef TEXEL
    default: return NULL;
    }
}

const TexelFormat *texel_format_of_spirv(uint32_t spirv)
{
    for (uint32_t i = 0; spirv && i < COUNT_OF(formats); i++) {
        if (formats[i].spirv == spirv)
            return &formats[i];
    }
    return NULL;
}

ScalarClass texel_class(const TexelFormat *format)
{
    switch (format->encoding) {
    case ENCODING_UINT: return CLASS_UNSIGNED;
    case ENCODING_SINT: return CLASS_SIGNED;
    default: return CLASS_FLOAT;
    }
}

uint32_t texel_component_count(const TexelFormat *format)
{
    uint32_t count = 0;
    while (format->order[count] && format->order[count] != 'x')
        count++;
    return count;
}

bool texel_is_depth(const TexelFormat *format)
{
    return format->order[0] == 'd';
}

/* ---- Fields ---- */

enum { ALPHA = 3, HALF_MAGNITUDE_BITS = 15 };

static uint32_t component_of(char field)
{
    return field == 'g' ? 1 : field == 'b' ? 2 : field == 'a' ? ALPHA : 0;
}

static uint32_t field_mask(uint32_t width)
{
    return UINT32_MAX >> (32 - width);
}

static int32_t sign_extended(uint32_t field, uint32_t width)
{
    int64_t sign = (int64_t)1 << (width - 1);
    return (int32_t)(((int64_t)field ^ sign) - sign);
}

static uint32_t bits_of_float(double value)
{
    return float_to_bits((float)value);
}

static double linear_of_srgb(double value)
{
    return value <= 0.04045 ? value / 12.92 : elementary_pow((value + 0.055) / 1.055, 2.4);
}

static double srgb_of_linear(double value)
{
    return value <= 0.0031308 ? value * 12.92 : 1.055 * elementary_pow(value, 1 / 2.4) - 0.055;
}

static uint32_t decode_half(uint32_t half)
{
    return (uint32_t)scalar_convert((Scalar){FORMAT_F16, half}, FORMAT_F32).bits;
}

static uint32_t decode_field(TexelEncoding encoding, uint32_t width, uint32_t field)
{
    uint32_t most = field_mask(width);
    switch (encoding) {
    case ENCODING_UNORM: return bits_of_float((double)field / most);
    case ENCODING_SNORM:
        return bits_of_float(MAX((double)sign_extended(field, width) / (most >> 1), -1.0));
    case ENCODING_SRGB: return bits_of_float(linear_of_srgb((double)field / most));
    case ENCODING_SINT: return (uint32_t)sign_extended(field, width);
    case ENCODING_SFLOAT: return width == 16 ? decode_half(field) : field;
    /* An unsigned float is a half with no sign and a shorter fraction. */
    case ENCODING_UFLOAT: return decode_half(field << (HALF_MAGNITUDE_BITS - width));
    default: return field;
    }
}

/* A NaN gives zero. */
static double clamped(double value, double least)
{
    return value >= 1 ? 1 : value > least ? value : value <= least ? least : 0;
}

/* Adding so great a number leaves no fraction, and so rounds to the nearest, or to even. */
static uint32_t rounded(double value)
{
    double shifted = value + 0x1.8p52;
    uint64_t bits;
    memcpy(&bits, &shifted, sizeof bits);
    return (uint32_t)bits;
}

/* Rounds towards zero, as Direct3D does, so that a finite value stays finite. */
static uint32_t encode_unsigned_float(uint32_t width, float value)
{
    if (value != value)
        return field_mask(width);
    if (value <= 0)
        return 0;
    Scalar half = scalar_from_real(FORMAT_F16, value);
    return (uint32_t)(half.bits - (scalar_real(half) > value)) >> (HALF_MAGNITUDE_BITS - width);
}

static uint32_t encode_field(TexelEncoding encoding, uint32_t width, const Texel *texel,
                             uint32_t component)
{
    uint32_t most = field_mask(width), bits = texel->bits[component];
    float real = texel->reals[component];
    int64_t integer = sign_extended(bits, 32), most_signed = most >> 1;
    switch (encoding) {
    case ENCODING_UNORM: return rounded(clamped(real, 0) * most);
    case ENCODING_SNORM: return rounded(clamped(real, -1) * (double)most_signed) & most;
    case ENCODING_SRGB: return rounded(srgb_of_linear(clamped(real, 0)) * most);
    case ENCODING_UINT: return MIN(bits, most);
    case ENCODING_SINT: return (uint32_t)MAX(MIN(integer, most_signed), -most_signed - 1) & most;
    case ENCODING_SFLOAT:
        return width == 16 ? (uint32_t)scalar_from_real(FORMAT_F16, real).bits : bits;
    default: return encode_unsigned_float(width, real);
    }
}

/* The alpha of an sRGB texel is linear. */
static TexelEncoding encoding_of(const TexelFormat *format, uint32_t component)
{
    bool is_linear = format->encoding == ENCODING_SRGB && component == ALPHA;
    return is_linear ? ENCODING_UNORM : format->encoding;
}

/* A Texel holds a format's bits in numbers of this many bytes. */
static size_t unit_size(const TexelFormat *format)
{
    return format->widths[0] == 64 ? sizeof(uint64_t) : sizeof(uint32_t);
}

/* No field of 32 bits or fewer crosses a word's end. */
Texel texel_decode(const TexelFormat *format, const void *bytes)
{
    Texel stored = {.bits = {0}}, texel = {.bits = {0}};
    memcpy(&stored, bytes, format->size);
    if (HOST_IS_BIG_ENDIAN) {
        Texel little = stored;
        copy_le(&stored, &little, sizeof stored / unit_size(format), unit_size(format));
    }
    if (format->widths[0] == 64 || format->size == sizeof stored)
        return stored;
    if (format->number == TEXEL_R8G8B8A8_UNORM) {
        /* Most textures have this format, which is worth a loop that a compiler can vectorize. */
        for (uint32_t i = 0; i < 4; i++)
            texel.reals[i] = (float)((const uint8_t *)bytes)[i] / 255;
        return texel;
    }
    texel.bits[ALPHA] = texel_class(format) == CLASS_FLOAT ? bits_of_float(1) : 1;
    for (uint32_t i = 0, at = 0; format->order[i] && format->order[i] != 'x'; i++) {
        uint32_t width = format->widths[i], component = component_of(format->order[i]);
        uint32_t field = stored.bits[at / 32] >> at % 32 & field_mask(width);
        texel.bits[component] = decode_field(encoding_of(format, component), width, field);
        at += width;
    }
    return texel;
}

void texel_encode(const TexelFormat *format, const Texel *texel, void *bytes)
{
    if (format->widths[0] >= 32) {
        copy_le(bytes, texel, format->size / unit_size(format), unit_size(format));
        return;
    }
    uint32_t words[2] = {0};
    for (uint32_t i = 0, at = 0; format->order[i] && format->order[i] != 'x'; i++) {
        uint32_t width = format->widths[i], component = component_of(format->order[i]);
        words[at / 32] |= encode_field(encoding_of(format, component), width, texel, component)
                          << at % 32;
        at += width;
    }
    store_le(bytes, format->size, words[0] | (uint64_t)words[1] << 32);
}

/* ---- Levels ---- */

uint64_t texels_before(const hlspv_run_image *image, uint32_t level)
{
    uint64_t count = 0;
    for (uint32_t i = 0; i < level; i++) {
        count += (uint64_t)level_extent(image->width, i) * level_extent(image->height, i) *
                 level_extent(image->depth, i);
    }
    return count * image->layers;
}

uint64_t image_size(const hlspv_run_image *image)
{
    const TexelFormat *format = texel_format(image->format);
    uint32_t extents[] = {image->width, image->height, image->depth, image->layers};
    uint64_t count = 1;
    for (uint32_t i = 0; i < COUNT_OF(extents); i++) {
        count *= extents[i];
        if (!count || extents[i] > MOST_IMAGE_EXTENT || count > UINT32_MAX)
            return 0;
    }
    if (!format || image->levels > MOST_IMAGE_LEVELS)
        return 0;
    return texels_before(image, image->levels) * format->size;
}

const char *image_flaw(const hlspv_run_image *image)
{
    if (!texel_format(image->format))
        return "has a format that is not run";
    uint64_t size = image_size(image);
    if (!size)
        return "has an extent, or a count of layers or levels, that is zero or too great";
    return image->texels && image->size >= size ? NULL : "has fewer bytes than its texels need";
}
