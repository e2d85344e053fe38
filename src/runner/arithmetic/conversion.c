/* The operations that change how a number is held: conversions, bit casts, packing, and taking a
 * real apart. The common conversions have loops of their own, and the rest are the folder's. */
#include <string.h>

#include "runner/arithmetic/kernel_row.h"

static void convert(const KernelCall *call, ScalarClass from, ScalarClass to)
{
    ScalarFormat source = format_read_as(call->operands, from);
    ScalarFormat target = format_read_as(call->results, to);
    for (size_t i = 0; i < result_items(call); i++) {
        Scalar value = {source, item_bits(call->operands, i)};
        set_item_bits(call->results, i, scalar_convert(value, target).bits);
    }
}

KERNEL_FROM(real_to_real, convert, CLASS_FLOAT, CLASS_FLOAT)
KERNEL_FROM(real_to_signed, convert, CLASS_FLOAT, CLASS_SIGNED)
KERNEL_FROM(real_to_unsigned, convert, CLASS_FLOAT, CLASS_UNSIGNED)
KERNEL_FROM(signed_to_real, convert, CLASS_SIGNED, CLASS_FLOAT)
KERNEL_FROM(signed_to_signed, convert, CLASS_SIGNED, CLASS_SIGNED)
KERNEL_FROM(unsigned_to_real, convert, CLASS_UNSIGNED, CLASS_FLOAT)
KERNEL_FROM(unsigned_to_unsigned, convert, CLASS_UNSIGNED, CLASS_UNSIGNED)

/* These two saturate, and give zero for a NaN. C converts only what is in range. */
static ALWAYS_INLINE uint32_t saturated_int(float x)
{
    uint32_t inside = (uint32_t)(int32_t)(float_magnitude(x) < 0x1p31F ? x : 0);
    return inside | (x >= 0x1p31F ? 0x7FFFFFFFU : 0) | (x <= -0x1p31F ? 0x80000000U : 0);
}

static ALWAYS_INLINE uint32_t saturated_uint(float x)
{
    /* Not every processor converts vectors to unsigned numbers, so the top bit is set apart. */
    float rest = x - (x >= 0x1p31F ? 0x1p31F : 0);
    uint32_t low = (uint32_t)(int32_t)(((rest > 0) & (rest < 0x1p31F)) ? rest : 0);
    return low | (x >= 0x1p31F ? 0x80000000U : 0) | (x >= 0x1p32F ? UINT32_MAX : 0);
}

/* What would be a denormal as a half is zero. */
static double quantized(float x)
{
    float half = read_F16(write_F16(x));
    return float_magnitude(half) < 0x1p-14F ? float_with_sign(0, x) : half;
}

LANE_KERNEL(float_to_int, F32, I32, 1, saturated_int(a))
LANE_KERNEL(float_to_uint, F32, U32, 1, saturated_uint(a))
LANE_KERNEL(int_to_float, I32, F32, 1, a)
LANE_KERNEL(uint_to_float, U32, F32, 1, a)
LANE_KERNEL(float_to_double, F32, F64, 1, a)
LANE_KERNEL(double_to_float, F64, F32, 1, a)
LANE_KERNEL(quantize, F32, F32, 1, quantized(a))

static void copy_bits(const KernelCall *call)
{
    memcpy(call->results[0].lanes, call->operands[0].lanes,
           result_items(call) * (has_wide_items(call->results) ? 8 : 4));
}

static bool keeps_width(const KernelCall *call)
{
    return format_width(call->results[0].shape.format) ==
               format_width(call->operands[0].shape.format) &&
           scalars_in(call->results) == scalars_in(call->operands);
}

/* A bit cast between shapes. The first of the narrow scalars is the lowest part of a wide one. */
static void regroup_bits(const KernelCall *call)
{
    uint32_t from = format_width(call->operands[0].shape.format);
    uint32_t to = format_width(call->results[0].shape.format);
    for (size_t scalar = 0; scalar < scalars_in(call->results); scalar++) {
        for (uint32_t lane = 0; lane < call->lane_count; lane++) {
            uint64_t bits = 0;
            for (uint32_t done = 0; done < to; done += from) {
                size_t place = scalar * to + done;
                bits |= item_bits(call->operands, place / from * call->lane_count + lane) >>
                        place % from << done;
            }
            set_item_bits(call->results, scalar * call->lane_count + lane, bits & low_ones(to));
        }
    }
}

static bool keeps_size(const KernelCall *call)
{
    const LaneValue *result = call->results;
    const LaneValue *operand = call->operands;
    return result->shape.format != FORMAT_BOOL &&
           (uint64_t)scalars_in(result) * format_width(result->shape.format) ==
               (uint64_t)scalars_in(operand) * format_width(operand->shape.format);
}

/* In the next two, a field is a half if its class is float, and otherwise a normalized integer. */
static void pack(const KernelCall *call, ScalarClass field)
{
    uint32_t count = call->operands[0].shape.rows;
    uint32_t width = 32 / count;
    float least = field == CLASS_SIGNED ? -1.0F : 0.0F;
    float scale = (float)low_ones(width - (field == CLASS_SIGNED));
    for (uint32_t lane = 0; lane < call->lane_count; lane++) {
        uint64_t word = 0;
        for (uint32_t i = 0; i < count; i++) {
            float x = (float)item_real(call->operands, i * call->lane_count + lane);
            float clamped = x != x ? 0 : MIN(MAX(x, least), 1);
            uint32_t bits =
                field == CLASS_FLOAT ? write_F16(x) : saturated_int(float_nearest(clamped * scale));
            word |= (bits & low_ones(width)) << i * width;
        }
        set_item_bits(call->results, lane, word);
    }
}

static void unpack(const KernelCall *call, ScalarClass field)
{
    uint32_t count = call->results[0].shape.rows;
    uint32_t width = 32 / count;
    float scale = (float)low_ones(width - (field == CLASS_SIGNED));
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t lane = 0; lane < call->lane_count; lane++) {
            uint64_t bits = item_bits(call->operands, lane) >> i * width & low_ones(width);
            float number =
                (float)(int64_t)(field == CLASS_SIGNED ? sign_extended(bits, width) : bits);
            set_item_real(call->results, i * call->lane_count + lane,
                          field == CLASS_FLOAT ? read_F16((uint32_t)bits)
                                               : MAX(number / scale, -1));
        }
    }
}

KERNEL_FROM(pack_halves, pack, CLASS_FLOAT)
KERNEL_FROM(pack_signed, pack, CLASS_SIGNED)
KERNEL_FROM(pack_unsigned, pack, CLASS_UNSIGNED)
KERNEL_FROM(unpack_halves, unpack, CLASS_FLOAT)
KERNEL_FROM(unpack_signed, unpack, CLASS_SIGNED)
KERNEL_FROM(unpack_unsigned, unpack, CLASS_UNSIGNED)

static void split_at_point(const KernelCall *call)
{
    for (size_t i = 0; i < result_items(call); i++) {
        double x = item_real(call->operands, i);
        double whole = double_truncated(x);
        set_item_real(&call->results[0], i, double_with_sign(whole == x ? 0 : x - whole, x));
        set_item_real(&call->results[1], i, whole);
    }
}

static void split_exponent(const KernelCall *call)
{
    uint64_t ones = low_ones(format_width(call->results[1].shape.format));
    for (size_t i = 0; i < result_items(call); i++) {
        int32_t exponent;
        set_item_real(&call->results[0], i,
                      double_fraction(item_real(call->operands, i), &exponent));
        set_item_bits(&call->results[1], i, (uint64_t)exponent & ones);
    }
}

static void add_exponent(const KernelCall *call)
{
    uint32_t width = format_width(call->operands[1].shape.format);
    for (size_t i = 0; i < result_items(call); i++) {
        int64_t exponent = (int64_t)sign_extended(item_bits(&call->operands[1], i), width);
        set_item_real(call->results, i, double_scaled(item_real(call->operands, i), exponent));
    }
}

#define PACKING_ROWS(name, vector, packer, unpacker)                                            \
    {GLSL_OP(Pack##name), ON_REALS, "w:" vector, READS_PACKED_FIELD, .kernel = packer},         \
    {                                                                                           \
        GLSL_OP(Unpack##name), ON_INTEGERS, vector ":w", READS_PACKED_FIELD, .kernel = unpacker \
    }

const KernelRow conversion_kernels[] = {
    {SpvOpConvertFToS, ON_REALS, "W:F", .kernel = float_to_int},
    {SpvOpConvertFToS, ON_REALS, "I:T", .kernel = real_to_signed},
    {SpvOpConvertFToU, ON_REALS, "W:F", .kernel = float_to_uint},
    {SpvOpConvertFToU, ON_REALS, "I:T", .kernel = real_to_unsigned},
    {SpvOpConvertSToF, ON_INTEGERS, "F:W", .kernel = int_to_float},
    {SpvOpConvertSToF, ON_INTEGERS, "R:T", .kernel = signed_to_real},
    {SpvOpConvertUToF, ON_INTEGERS, "F:W", .kernel = uint_to_float},
    {SpvOpConvertUToF, ON_INTEGERS, "R:T", .kernel = unsigned_to_real},
    {SpvOpFConvert, ON_REALS, "D:F", .kernel = float_to_double},
    {SpvOpFConvert, ON_REALS, "F:D", .kernel = double_to_float},
    {SpvOpFConvert, ON_REALS, "R:T", .kernel = real_to_real},
    {SpvOpSConvert, ON_INTEGERS, "I:T", .kernel = signed_to_signed},
    {SpvOpUConvert, ON_INTEGERS, "I:T", .kernel = unsigned_to_unsigned},
    {SpvOpQuantizeToF16, ON_REALS, "F:F", .kernel = quantize},
    {SpvOpBitcast, ON_NUMBERS, "?:T", .kernel = copy_bits, .fits = keeps_width},
    {SpvOpBitcast, ON_NUMBERS, "?:T", READS_WHOLE_OPERANDS, .kernel = regroup_bits,
     .fits = keeps_size},
    {GLSL_OP(PackDouble2x32), ON_INTEGERS, "d:P", READS_PACKED_FIELD, .kernel = regroup_bits},
    {GLSL_OP(UnpackDouble2x32), ON_REALS, "P:d", READS_PACKED_FIELD, .kernel = regroup_bits},
    PACKING_ROWS(Half2x16, "2", pack_halves, unpack_halves),
    PACKING_ROWS(Snorm2x16, "2", pack_signed, unpack_signed),
    PACKING_ROWS(Unorm2x16, "2", pack_unsigned, unpack_unsigned),
    PACKING_ROWS(Snorm4x8, "4", pack_signed, unpack_signed),
    PACKING_ROWS(Unorm4x8, "4", pack_unsigned, unpack_unsigned),
    {GLSL_OP(ModfStruct), ON_REALS, "TT:T", .kernel = split_at_point},
    {GLSL_OP(FrexpStruct), ON_REALS, "TI:T", .kernel = split_exponent},
    {GLSL_OP(Ldexp), ON_REALS, "T:TI", .kernel = add_exponent},
    {0},
};
