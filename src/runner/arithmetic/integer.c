/* The operations on integers that mix widths or shapes, or have two results: shifts by a count of
 * another width, bit fields, carries and dot products. */
#include "runner/arithmetic/kernel_row.h"

static uint32_t width_of(const LaneValue *value)
{
    return format_width(value->shape.format);
}

static void shift(const KernelCall *call, Operator op, ScalarClass reading)
{
    ScalarFormat format = format_read_as(call->operands, reading);
    for (size_t i = 0; i < result_items(call); i++) {
        Scalar result;
        scalar_binary(op, (Scalar){format, item_bits(&call->operands[0], i)},
                      (Scalar){FORMAT_U64, item_bits(&call->operands[1], i)}, &result);
        set_item_bits(call->results, i, result.bits);
    }
}

KERNEL_FROM(shift_left, shift, OPERATOR_SHIFT_LEFT, CLASS_UNSIGNED)
KERNEL_FROM(shift_right, shift, OPERATOR_SHIFT_RIGHT, CLASS_UNSIGNED)
KERNEL_FROM(shift_right_with_sign, shift, OPERATOR_SHIFT_RIGHT, CLASS_SIGNED)

static void count_ones(const KernelCall *call)
{
    for (size_t i = 0; i < result_items(call); i++)
        set_item_bits(call->results, i, count_bits(item_bits(call->operands, i)));
}

typedef enum { FIELD_INSERT, FIELD_EXTRACT, FIELD_EXTRACT_WITH_SIGN } BitFieldAction;

/* The last two operands place the field. One that reaches past the number is cut short. */
static void bit_field(const KernelCall *call, BitFieldAction action)
{
    const LaneValue *place = &call->operands[call->operand_count - 2];
    uint64_t width = width_of(call->results);
    size_t items = result_items(call);
    for (uint32_t lane = 0; lane < call->lane_count; lane++) {
        uint64_t offset = MIN(item_bits(&place[0], lane), width);
        uint64_t count = MIN(item_bits(&place[1], lane), width - offset);
        offset %= 64;
        uint64_t field = low_ones(count) << offset;
        for (size_t i = lane; i < items; i += call->lane_count) {
            uint64_t base = item_bits(&call->operands[0], i);
            uint64_t bits =
                action == FIELD_INSERT
                    ? (base & ~field) | (item_bits(&call->operands[1], i) << offset & field)
                    : (base & field) >> offset;
            if (action == FIELD_EXTRACT_WITH_SIGN)
                bits = sign_extended(bits, count) & low_ones(width);
            set_item_bits(call->results, i, bits);
        }
    }
}

KERNEL_FROM(insert_field, bit_field, FIELD_INSERT)
KERNEL_FROM(extract_field, bit_field, FIELD_EXTRACT)
KERNEL_FROM(extract_field_with_sign, bit_field, FIELD_EXTRACT_WITH_SIGN)

static void carry(const KernelCall *call, bool subtracts)
{
    uint64_t ones = low_ones(width_of(call->results));
    for (size_t i = 0; i < result_items(call); i++) {
        uint64_t a = item_bits(&call->operands[0], i);
        uint64_t b = item_bits(&call->operands[1], i);
        uint64_t low = (subtracts ? a - b : a + b) & ones;
        set_item_bits(&call->results[0], i, low);
        set_item_bits(&call->results[1], i, subtracts ? a < b : low < a);
    }
}

KERNEL_FROM(add_with_carry, carry, false)
KERNEL_FROM(subtract_with_borrow, carry, true)

static void multiply_in_full(const KernelCall *call, bool is_signed)
{
    uint32_t width = width_of(call->results);
    for (size_t i = 0; i < result_items(call); i++) {
        uint64_t a = item_bits(&call->operands[0], i);
        uint64_t b = item_bits(&call->operands[1], i);
        uint64_t high = width == 64 ? full_product(a, b).high : a * b >> width;
        /* Read without its sign, a negative factor is too large by 2 to the width. */
        if (is_signed)
            high -= (a >> (width - 1)) * b + (b >> (width - 1)) * a;
        set_item_bits(&call->results[0], i, a * b & low_ones(width));
        set_item_bits(&call->results[1], i, high & low_ones(width));
    }
}

KERNEL_FROM(multiply_unsigned, multiply_in_full, false)
KERNEL_FROM(multiply_signed, multiply_in_full, true)

/* A scalar operand of a dot product is four bytes, packed. */
static uint64_t dot_factor(const KernelCall *call, uint32_t operand, size_t index, uint32_t lane,
                           bool is_signed)
{
    const LaneValue *vector = &call->operands[operand];
    bool is_packed = scalars_in(vector) == 1;
    uint64_t bits = is_packed ? item_bits(vector, lane) >> 8 * index & 0xFF
                              : item_bits(vector, index * call->lane_count + lane);
    return is_signed ? sign_extended(bits, is_packed ? 8 : width_of(vector)) : bits;
}

static uint64_t saturated_sum(uint64_t a, uint64_t b, uint32_t width, bool is_signed)
{
    uint64_t ones = low_ones(width);
    uint64_t sum = (a + b) & ones;
    if (!is_signed)
        return sum < a ? ones : sum;
    bool overflows = ((a ^ sum) & (b ^ sum)) >> (width - 1);
    return overflows ? (ones >> 1) + (a >> (width - 1)) : sum;
}

/* A third operand is an accumulator. */
static void dot(const KernelCall *call, bool is_first_signed, bool is_second_signed)
{
    uint32_t width = width_of(call->results);
    size_t count = scalars_in(call->operands) == 1 ? 4 : scalars_in(call->operands);
    for (uint32_t lane = 0; lane < call->lane_count; lane++) {
        uint64_t sum = 0;
        for (size_t i = 0; i < count; i++)
            sum += dot_factor(call, 0, i, lane, is_first_signed) *
                   dot_factor(call, 1, i, lane, is_second_signed);
        sum &= low_ones(width);
        if (call->operand_count == 3)
            sum = saturated_sum(sum, item_bits(&call->operands[2], lane), width, is_first_signed);
        set_item_bits(call->results, lane, sum);
    }
}

KERNEL_FROM(dot_signed, dot, true, true)
KERNEL_FROM(dot_unsigned, dot, false, false)
KERNEL_FROM(dot_mixed, dot, true, false)

static bool fits_accumulator(const KernelCall *call)
{
    return width_of(&call->operands[2]) == width_of(call->results);
}

#define DOT_ROWS(op, function)                                                           \
    {op, ON_INTEGERS, "i:TT", READS_WHOLE_OPERANDS, .kernel = function},                 \
    {                                                                                    \
        op##AccSat, ON_INTEGERS, "i:TTi", READS_WHOLE_OPERANDS, .kernel = function,      \
                                                                .fits = fits_accumulator \
    }

const KernelRow integer_kernels[] = {
    {SpvOpShiftLeftLogical, ON_INTEGERS, "T:TI", .kernel = shift_left},
    {SpvOpShiftRightLogical, ON_INTEGERS, "T:TI", .kernel = shift_right},
    {SpvOpShiftRightArithmetic, ON_INTEGERS, "T:TI", .kernel = shift_right_with_sign},
    {SpvOpBitCount, ON_INTEGERS, "I:T", .kernel = count_ones},
    {SpvOpBitFieldInsert, ON_INTEGERS, "T:TTii", .kernel = insert_field},
    {SpvOpBitFieldUExtract, ON_INTEGERS, "T:Tii", .kernel = extract_field},
    {SpvOpBitFieldSExtract, ON_INTEGERS, "T:Tii", .kernel = extract_field_with_sign},
    {SpvOpIAddCarry, ON_INTEGERS, "TT:TT", .kernel = add_with_carry},
    {SpvOpISubBorrow, ON_INTEGERS, "TT:TT", .kernel = subtract_with_borrow},
    {SpvOpUMulExtended, ON_INTEGERS, "TT:TT", .kernel = multiply_unsigned},
    {SpvOpSMulExtended, ON_INTEGERS, "TT:TT", .kernel = multiply_signed},
    DOT_ROWS(SpvOpSDot, dot_signed),
    DOT_ROWS(SpvOpUDot, dot_unsigned),
    DOT_ROWS(SpvOpSUDot, dot_mixed),
    {0},
};
