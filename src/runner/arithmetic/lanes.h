/* The two ways in which a kernel reaches its values. A common operation gets a loop for each format
 * from LANE_KERNEL, which the C compiler vectorizes. A rare one is written once, with functions
 * that look at the format as they run. */
#pragma once

#include "base/small_float.h"
#include "runner/arithmetic/kernel.h"
#include "runner/arithmetic/real.h"

/* Room for one scalar of any format in every lane. */
typedef union {
    uint32_t narrow[MOST_LANES];
    uint64_t wide[MOST_LANES];
} LaneArray;

static ALWAYS_INLINE bool has_wide_items(const LaneValue *value)
{
    ScalarFormat format = value->shape.format;
    return format == FORMAT_I64 || format == FORMAT_U64 || format == FORMAT_F64;
}

static ALWAYS_INLINE size_t scalars_in(const LaneValue *value)
{
    return (size_t)value->shape.rows * value->shape.columns;
}

/* How many items the first result has, over all its scalars and lanes. */
static ALWAYS_INLINE size_t result_items(const KernelCall *call)
{
    return scalars_in(call->results) * call->lane_count;
}

/* The array that holds one scalar of a value. */
static ALWAYS_INLINE void *scalar_lanes(const KernelCall *call, const LaneValue *value,
                                        size_t scalar)
{
    return (char *)value->lanes + scalar * call->lane_count * (has_wide_items(value) ? 8 : 4);
}

/* An item's index is its scalar's number times the count of lanes, plus its lane. */
static ALWAYS_INLINE uint64_t item_bits(const LaneValue *value, size_t index)
{
    return has_wide_items(value) ? ((const uint64_t *)value->lanes)[index]
                                 : ((const uint32_t *)value->lanes)[index];
}

/* The bits must fit the value's format. */
static ALWAYS_INLINE void set_item_bits(const LaneValue *value, size_t index, uint64_t bits)
{
    if (has_wide_items(value))
        ((uint64_t *)value->lanes)[index] = bits;
    else
        ((uint32_t *)value->lanes)[index] = (uint32_t)bits;
}

/* A number whose lowest `count` bits are set, for a count of up to 64. */
static ALWAYS_INLINE uint64_t low_ones(uint64_t count)
{
    return count ? UINT64_MAX >> (64 - count) : 0;
}

/* Copies the highest of `width` bits into all above it, which must be zero. */
static ALWAYS_INLINE uint64_t sign_extended(uint64_t bits, uint64_t width)
{
    uint64_t sign = low_ones(width) ^ low_ones(width) >> 1;
    return (bits ^ sign) - sign;
}

/* An opcode, and not a type, says whether an integer has a sign. */
static inline ScalarFormat format_read_as(const LaneValue *value, ScalarClass reading)
{
    return format_of(reading, format_width(value->shape.format));
}

/* small_float_value in 32 bits, which vectorizes. 112 is the difference of the exponents' biases.
 * A subnormal half is read as if its exponent were 1, less the leading one that this adds. */
static ALWAYS_INLINE float float_from_half(uint32_t half)
{
    uint32_t exponent = half & 0x7C00, bits = ((half & 0x7FFF) << 13) + (112U << 23);
    bits += (exponent == 0x7C00 ? 112U << 23 : 0) + (exponent ? 0 : 1U << 23);
    float size = float_from_bits(bits) - (exponent ? 0 : 0x1p-14F);
    return float_from_bits(float_to_bits(size) | (half & 0x8000) << 16);
}

/* small_float_bits in 32 bits and with no branches, and by the same means. 113 is a float's
 * exponent for the smallest normal half. */
static ALWAYS_INLINE uint32_t half_from_float(float value)
{
    float size = float_magnitude(value);
    size = size < 65536 ? size : 65536; /* which comes out as infinity */
    uint32_t exponent = float_to_bits(size > 0x1p-14F ? size : 0x1p-14F) >> 23;
    uint32_t rounder = (exponent + 13) << 23;
    uint32_t significand = float_to_bits(size + float_from_bits(rounder)) - rounder;
    uint32_t half =
        (float_to_bits(value) >> 16 & 0x8000) | (((exponent - 113) << 10) + significand);
    return value != value ? 0x7E00 : half;
}

/* Where the value comes from a float, the C compiler drops the test. */
static ALWAYS_INLINE uint32_t half_from_double(double value)
{
    bool is_float = ((float)value == value) | (value != value);
    return is_float ? half_from_float((float)value) : small_float_bits(value, HALF_FRACTION_BITS);
}

/* For each format: the type of its items, the type that an expression sees, the type that an
 * expression's result is taken as, and the ways between them. */
#define LANE_FORMAT(name, bits, Stored, Seen, Taken, seen, stored) \
    typedef Stored Item##name;                                     \
    typedef Seen Operand##name;                                    \
    typedef Taken Outcome##name;                                   \
    enum { WIDTH_##name = bits };                                  \
    static ALWAYS_INLINE Seen read_##name(Stored item)             \
    {                                                              \
        return seen;                                               \
    }                                                              \
    static ALWAYS_INLINE Stored write_##name(Taken value)          \
    {                                                              \
        return stored;                                             \
    }

/* Processors differ in the NaN that they make, so every NaN is written as the folder's. */
/* clang-format off */
LANE_FORMAT(BOOL, 1,  uint32_t, uint32_t, uint32_t, item,          value)
LANE_FORMAT(U8,   8,  uint32_t, uint32_t, uint32_t, item,          value & 0xFF)
LANE_FORMAT(U16,  16, uint32_t, uint32_t, uint32_t, item,          value & 0xFFFF)
LANE_FORMAT(U32,  32, uint32_t, uint32_t, uint32_t, item,          value)
LANE_FORMAT(U64,  64, uint64_t, uint64_t, uint64_t, item,          value)
LANE_FORMAT(I8,   8,  uint32_t, int32_t,  uint32_t, (int32_t)sign_extended(item, 8),  value & 0xFF)
LANE_FORMAT(I16,  16, uint32_t, int32_t,  uint32_t, (int32_t)sign_extended(item, 16), value & 0xFFFF)
LANE_FORMAT(I32,  32, uint32_t, int32_t,  uint32_t, (int32_t)item, value)
LANE_FORMAT(I64,  64, uint64_t, int64_t,  uint64_t, (int64_t)item, value)
LANE_FORMAT(F16,  16, uint32_t, float,    double,   float_from_half(item),
                                                    half_from_double(value))
LANE_FORMAT(F32,  32, uint32_t, float,    float,    float_from_bits(item),
                                                    value != value ? 0x7FC00000 : float_to_bits(value))
LANE_FORMAT(F64,  64, uint64_t, double,   double,   double_from_bits(item),
                                                    value != value ? 0x7FF8000000000000 : double_to_bits(value))
/* clang-format on */

static ALWAYS_INLINE double item_real(const LaneValue *value, size_t index)
{
    ScalarFormat format = value->shape.format;
    uint64_t bits = item_bits(value, index);
    if (format == FORMAT_F16)
        return read_F16((uint32_t)bits);
    return format == FORMAT_F32 ? read_F32((uint32_t)bits) : scalar_real((Scalar){format, bits});
}

static ALWAYS_INLINE void set_item_real(const LaneValue *value, size_t index, double real)
{
    ScalarFormat format = value->shape.format;
    set_item_bits(value, index,
                  format == FORMAT_F32 ? write_F32((float)real)
                                       : scalar_from_real(format, real).bits);
}

/* Spares a loop the test of whether its arrays overlap. */
#if defined(__GNUC__) && !defined(__clang__)
#define INDEPENDENT_ITERATIONS _Pragma("GCC ivdep")
#else
#define INDEPENDENT_ITERATIONS
#endif

/* The result may be the very array of an operand. Operands that the loop lacks may be null. */
typedef void LaneLoop(void *result, const void *first, const void *second, const void *third,
                      size_t count);

/* Defines a LaneLoop from one format to another. The expression calls its operands a, b and c, and
 * may use their WIDTH and the unsigned type Bits that holds them. */
#define LANE_LOOP(name, from, to, arity, expression)                                  \
    static inline void name(void *result, const void *first, const void *second,      \
                            const void *third, size_t count)                          \
    {                                                                                 \
        typedef Item##from Bits;                                                      \
        enum { WIDTH = WIDTH_##from };                                                \
        INDEPENDENT_ITERATIONS                                                        \
        for (size_t i = 0; i < count; i++) {                                          \
            Operand##from a = read_##from(((const Bits *)first)[i]);                  \
            Operand##from b = arity > 1 ? read_##from(((const Bits *)second)[i]) : 0; \
            Operand##from c = arity > 2 ? read_##from(((const Bits *)third)[i]) : 0;  \
            (void)b, (void)c;                                                         \
            ((Item##to *)result)[i] = write_##to((Outcome##to)(expression));          \
        }                                                                             \
    }

/* Defines a Kernel whose operands all have as many scalars as its result, so that one loop serves
 * the whole of a vector. */
#define LANE_KERNEL(name, from, to, arity, expression)                                        \
    LANE_LOOP(name##_loop, from, to, arity, expression)                                       \
    static void name(const KernelCall *call)                                                  \
    {                                                                                         \
        name##_loop(call->results[0].lanes, call->operands[0].lanes, call->operands[1].lanes, \
                    call->operands[2].lanes, result_items(call));                             \
    }

/* Halves are computed as floats. In an expression, this rounds a step as a GPU would. */
#define ROUNDED(value) (WIDTH == 16 ? read_F16(write_F16(value)) : (value))

static ALWAYS_INLINE bool mask_includes(const LaneMask *mask, uint64_t lane)
{
    return mask->words[lane / 64] >> lane % 64 & 1;
}

/* A ballot is a mask that the shader holds, as four words. */
static inline LaneMask ballot_in_lane(const KernelCall *call, const LaneValue *ballot,
                                      uint32_t lane)
{
    LaneMask mask = {{0}};
    for (uint32_t i = 0; i < 4; i++)
        mask.words[i / 2] |= item_bits(ballot, i * call->lane_count + lane) << i % 2 * 32;
    return mask;
}
