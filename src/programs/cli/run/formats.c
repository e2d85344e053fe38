/* The formats that a module may state for an image. The runner must see that very format, so that
 * it rounds as a GPU would, but the flags and the report deal in plain floats and integers. */

#include "base/byte_order.h"
#include "base/small_float.h"
#include "programs/cli/run/session.h"

#include <string.h>

#define FLOATS HLSPV_RUN_FLOAT, false
#define UNORM HLSPV_RUN_UNSIGNED, true
#define SNORM HLSPV_RUN_SIGNED, true
#define UINTS HLSPV_RUN_UNSIGNED, false
#define SINTS HLSPV_RUN_SIGNED, false

/* In the order of SPIR-V's Image Format, from Rgba32f on. The first number is the VkFormat. */
/* clang-format off */
static const ChannelLayout layouts[] = {
    {109, FLOATS, {32, 32, 32, 32}}, {97, FLOATS, {16, 16, 16, 16}}, {100, FLOATS, {32}},
    {37, UNORM, {8, 8, 8, 8}},       {38, SNORM, {8, 8, 8, 8}},      {103, FLOATS, {32, 32}},
    {83, FLOATS, {16, 16}},          {122, FLOATS, {11, 11, 10}},    {76, FLOATS, {16}},
    {91, UNORM, {16, 16, 16, 16}},   {64, UNORM, {10, 10, 10, 2}},   {77, UNORM, {16, 16}},
    {16, UNORM, {8, 8}},             {70, UNORM, {16}},              {9, UNORM, {8}},
    {92, SNORM, {16, 16, 16, 16}},   {78, SNORM, {16, 16}},          {17, SNORM, {8, 8}},
    {71, SNORM, {16}},               {10, SNORM, {8}},               {108, SINTS, {32, 32, 32, 32}},
    {96, SINTS, {16, 16, 16, 16}},   {42, SINTS, {8, 8, 8, 8}},      {99, SINTS, {32}},
    {102, SINTS, {32, 32}},          {82, SINTS, {16, 16}},          {21, SINTS, {8, 8}},
    {75, SINTS, {16}},               {14, SINTS, {8}},               {107, UINTS, {32, 32, 32, 32}},
    {95, UINTS, {16, 16, 16, 16}},   {41, UINTS, {8, 8, 8, 8}},      {98, UINTS, {32}},
    {68, UINTS, {10, 10, 10, 2}},    {101, UINTS, {32, 32}},         {81, UINTS, {16, 16}},
    {20, UINTS, {8, 8}},             {74, UINTS, {16}},              {13, UINTS, {8}},
    {110, UINTS, {64}},              {111, SINTS, {64}},
};
/* clang-format on */

const ChannelLayout *channel_layout(uint32_t image_format)
{
    return image_format && image_format <= COUNT_OF(layouts) ? &layouts[image_format - 1] : NULL;
}

uint32_t channel_count(const ChannelLayout *layout)
{
    uint32_t count = 0;
    while (count < COUNT_OF(layout->bits) && layout->bits[count])
        count++;
    return count;
}

uint32_t packed_size(const ChannelLayout *layout)
{
    return (uint32_t)(layout->bits[0] + layout->bits[1] + layout->bits[2] + layout->bits[3]) / 8;
}

const hlspv_run_type *channel_type(hlspv_run_type_kind kind, uint32_t size)
{
    static const hlspv_run_type types[][2] = {
        {{.kind = HLSPV_RUN_UNSIGNED, .size = 4}, {.kind = HLSPV_RUN_UNSIGNED, .size = 8}},
        {{.kind = HLSPV_RUN_SIGNED, .size = 4}, {.kind = HLSPV_RUN_SIGNED, .size = 8}},
        {{.kind = HLSPV_RUN_FLOAT, .size = 4}, {.kind = HLSPV_RUN_FLOAT, .size = 8}},
    };
    return &types[kind == HLSPV_RUN_FLOAT ? 2 : kind == HLSPV_RUN_SIGNED][size == 8];
}

uint32_t plain_format(const hlspv_run_type *scalar, uint32_t count)
{
    /* Vulkan lists each shape's UINT, SINT and SFLOAT formats in a row, and the shapes in order. */
    enum { R16_UINT = 74, R32_UINT = 98, R64_UINT = 110 };
    uint32_t kind = scalar->kind == HLSPV_RUN_FLOAT ? 2 : scalar->kind == HLSPV_RUN_SIGNED;
    if (scalar->size == 2)
        return R16_UINT + 7 * (count - 1) + kind;
    return (scalar->size == 8 ? R64_UINT : R32_UINT) + 3 * (count - 1) + kind;
}

static const hlspv_run_type *wide_type(const ChannelLayout *layout)
{
    return channel_type(layout->is_normalized ? HLSPV_RUN_FLOAT : layout->kind, 4);
}

static uint64_t pack_channel(const ChannelLayout *layout, uint32_t width, double value)
{
    if (layout->kind == HLSPV_RUN_FLOAT && width == 16)
        return small_float_bits(value, 10);
    if (layout->kind == HLSPV_RUN_FLOAT)
        return value <= 0 ? 0 : small_float_bits(value, width - 5);
    bool is_signed = layout->kind == HLSPV_RUN_SIGNED;
    double most = (1U << (width - is_signed)) - 1;
    double least = is_signed ? -most - !layout->is_normalized : 0;
    if (layout->is_normalized)
        value = value * most + (value < 0 ? -0.5 : 0.5);
    value = value >= least ? MIN(value, most) : value < least ? least : 0;
    return (uint64_t)(int64_t)value & ((1U << width) - 1);
}

static double unpack_channel(const ChannelLayout *layout, uint32_t width, uint32_t bits)
{
    if (layout->kind == HLSPV_RUN_FLOAT)
        return small_float_value(bits, width == 16 ? 10 : width - 5);
    bool is_signed = layout->kind == HLSPV_RUN_SIGNED;
    double most = (1U << (width - is_signed)) - 1;
    double value = bits > most ? (double)bits - (1U << width) : bits;
    return layout->is_normalized ? MAX(value / most, -1) : value;
}

void channels_pack(const ChannelLayout *layout, const unsigned char *wide, unsigned char *packed)
{
    uint64_t bits = 0;
    for (size_t i = channel_count(layout); i--;) {
        double value = number_load(wide_type(layout), wide + 4 * i);
        bits = bits << layout->bits[i] | pack_channel(layout, layout->bits[i], value);
    }
    store_le(packed, packed_size(layout), bits);
}

void channels_unpack(const ChannelLayout *layout, const unsigned char *packed, unsigned char *wide)
{
    uint64_t bits = load_le(packed, packed_size(layout));
    for (size_t i = 0; i < channel_count(layout); bits >>= layout->bits[i++]) {
        uint32_t width = layout->bits[i];
        number_store(wide_type(layout), wide + 4 * i,
                     unpack_channel(layout, width, (uint32_t)bits & ((1U << width) - 1)));
    }
}
