/* Scalars: their formats, conversions and operators. Reals are worked in double precision and
 * rounded once more, which is exact for + - * / of halves and floats. */
#include "base/arithmetic/scalar.h"

#include "base/small_float.h"

#include <string.h>

static const struct {
    uint8_t scalar_class, width;
} formats[FORMAT_COUNT] = {
    [FORMAT_BOOL] = {CLASS_BOOL, 1},     [FORMAT_I8] = {CLASS_SIGNED, 8},
    [FORMAT_U8] = {CLASS_UNSIGNED, 8},   [FORMAT_I16] = {CLASS_SIGNED, 16},
    [FORMAT_U16] = {CLASS_UNSIGNED, 16}, [FORMAT_I32] = {CLASS_SIGNED, 32},
    [FORMAT_U32] = {CLASS_UNSIGNED, 32}, [FORMAT_I64] = {CLASS_SIGNED, 64},
    [FORMAT_U64] = {CLASS_UNSIGNED, 64}, [FORMAT_F16] = {CLASS_FLOAT, 16},
    [FORMAT_F32] = {CLASS_FLOAT, 32},    [FORMAT_F64] = {CLASS_FLOAT, 64},
};

static const char *const spellings[OPERATOR_COUNT] = {
    [OPERATOR_ADD] = "+",
    [OPERATOR_SUBTRACT] = "-",
    [OPERATOR_MULTIPLY] = "*",
    [OPERATOR_DIVIDE] = "/",
    [OPERATOR_REMAINDER] = "%",
    [OPERATOR_MODULO] = "%",
    [OPERATOR_SHIFT_LEFT] = "<<",
    [OPERATOR_SHIFT_RIGHT] = ">>",
    [OPERATOR_BIT_AND] = "&",
    [OPERATOR_BIT_OR] = "|",
    [OPERATOR_BIT_XOR] = "^",
    [OPERATOR_EQUAL] = "==",
    [OPERATOR_NOT_EQUAL] = "!=",
    [OPERATOR_LESS] = "<",
    [OPERATOR_LESS_EQUAL] = "<=",
    [OPERATOR_GREATER] = ">",
    [OPERATOR_GREATER_EQUAL] = ">=",
    [OPERATOR_AND] = "&&",
    [OPERATOR_OR] = "||",
    [OPERATOR_PLUS] = "+",
    [OPERATOR_NEGATE] = "-",
    [OPERATOR_COMPLEMENT] = "~",
    [OPERATOR_NOT] = "!",
};

const char *operator_spelling(Operator op)
{
    return spellings[op];
}

bool operator_is_shift(Operator op)
{
    return op == OPERATOR_SHIFT_LEFT || op == OPERATOR_SHIFT_RIGHT;
}

bool operator_divides(Operator op)
{
    return op == OPERATOR_DIVIDE || op == OPERATOR_REMAINDER || op == OPERATOR_MODULO;
}

bool operator_is_bitwise(Operator op)
{
    return op == OPERATOR_BIT_AND || op == OPERATOR_BIT_OR || op == OPERATOR_BIT_XOR;
}

bool operator_is_comparison(Operator op)
{
    switch (op) {
    case OPERATOR_EQUAL:
    case OPERATOR_NOT_EQUAL:
    case OPERATOR_LESS:
    case OPERATOR_LESS_EQUAL:
    case OPERATOR_GREATER:
    case OPERATOR_GREATER_EQUAL: return true;
    default: return false;
    }
}

ScalarClass format_class(ScalarFormat format)
{
    return (ScalarClass)formats[format].scalar_class;
}

uint32_t format_width(ScalarFormat format)
{
    return formats[format].width;
}

ScalarFormat format_of(ScalarClass scalar_class, uint32_t width)
{
    for (uint32_t format = FORMAT_I8; format < FORMAT_COUNT; format++) {
        if (formats[format].scalar_class == scalar_class && formats[format].width == width)
            return (ScalarFormat)format;
    }
    assert(scalar_class == CLASS_BOOL);
    return FORMAT_BOOL;
}

static uint64_t all_bits(ScalarFormat format)
{
    return UINT64_MAX >> (64 - format_width(format));
}

static uint64_t sign_bit(ScalarFormat format)
{
    return (uint64_t)1 << (format_width(format) - 1);
}

static Scalar wrapped(ScalarFormat format, uint64_t bits)
{
    return (Scalar){format, bits & all_bits(format)};
}

static Scalar boolean(bool value)
{
    return (Scalar){FORMAT_BOOL, value};
}

static Scalar from_float(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (Scalar){FORMAT_F32, bits};
}

/* Converts a real to an integer, clamping it to the format's range. A NaN gives zero. */
static Scalar saturated(ScalarFormat format, double value)
{
    bool is_signed = format_class(format) == CLASS_SIGNED;
    double half_range = (double)sign_bit(format);
    if (value != value || (!is_signed && value <= 0))
        return (Scalar){format, 0};
    if (value >= (is_signed ? half_range : 2 * half_range))
        return (Scalar){format, all_bits(format) >> is_signed};
    if (value <= -half_range)
        return (Scalar){format, sign_bit(format)};
    return wrapped(format, is_signed ? (uint64_t)(int64_t)value : (uint64_t)value);
}

Scalar scalar_from_real(ScalarFormat format, double value)
{
    /* Processors differ in the sign of the NaN that they make. */
    if (value != value)
        value = double_of_bits(0x7FF8000000000000);
    switch (format) {
    case FORMAT_BOOL: return boolean(value != 0);
    case FORMAT_F16: return (Scalar){format, small_float_bits(value, HALF_FRACTION_BITS)};
    case FORMAT_F32: return from_float((float)value);
    case FORMAT_F64: return (Scalar){format, bits_of_double(value)};
    default: return saturated(format, value);
    }
}

Scalar scalar_from_integer(ScalarFormat format, int64_t value)
{
    if (format == FORMAT_BOOL)
        return boolean(value != 0);
    if (format == FORMAT_F32)
        return from_float((float)value);
    if (format_class(format) == CLASS_FLOAT)
        return scalar_from_real(format, (double)value);
    return wrapped(format, (uint64_t)value);
}

Scalar scalar_convert(Scalar value, ScalarFormat format)
{
    if (value.format == format)
        return value;
    if (value.format == FORMAT_U64 && format == FORMAT_F32)
        return from_float((float)value.bits);
    if (format_class(value.format) == CLASS_FLOAT || format == FORMAT_F16 || format == FORMAT_F64)
        return scalar_from_real(format, scalar_real(value));
    return scalar_from_integer(format, scalar_integer(value));
}

/* Extends an integer to 64 bits, with its sign if it has one. */
static int64_t extended(Scalar integer)
{
    uint64_t sign = format_class(integer.format) == CLASS_SIGNED ? sign_bit(integer.format) : 0;
    return (int64_t)((integer.bits ^ sign) - sign);
}

int64_t scalar_integer(Scalar value)
{
    if (format_class(value.format) == CLASS_FLOAT)
        value = saturated(FORMAT_I64, scalar_real(value));
    return extended(value);
}

double scalar_real(Scalar value)
{
    float single;
    switch (value.format) {
    case FORMAT_F16: return small_float_value((uint32_t)value.bits, HALF_FRACTION_BITS);
    case FORMAT_F32:
        memcpy(&single, &(uint32_t){(uint32_t)value.bits}, sizeof single);
        return single;
    case FORMAT_F64: return double_of_bits(value.bits);
    case FORMAT_U64: return (double)value.bits;
    default: return (double)extended(value);
    }
}

bool scalar_is_true(Scalar value)
{
    bool is_real = format_class(value.format) == CLASS_FLOAT;
    return (is_real ? value.bits & ~sign_bit(value.format) : value.bits) != 0;
}

Scalar scalar_unary(Operator op, Scalar operand)
{
    ScalarFormat format = operand.format;
    switch (op) {
    case OPERATOR_NOT: return boolean(!scalar_is_true(operand));
    case OPERATOR_COMPLEMENT: return wrapped(format, ~operand.bits);
    case OPERATOR_NEGATE:
        return wrapped(format, format_class(format) == CLASS_FLOAT ? operand.bits ^ sign_bit(format)
                                                                   : 0 - operand.bits);
    default: return operand;
    }
}

static bool compare(Operator op, bool less, bool equal, bool greater)
{
    switch (op) {
    case OPERATOR_EQUAL: return equal;
    case OPERATOR_NOT_EQUAL: return !equal;
    case OPERATOR_LESS: return less;
    case OPERATOR_LESS_EQUAL: return less || equal;
    case OPERATOR_GREATER: return greater;
    default: return greater || equal;
    }
}

/* Computes a remainder as GPUs do, rounding at each step. C's fmod is exact, and so would
 * differ. */
static double real_remainder(Operator op, ScalarFormat format, double dividend, double divisor)
{
    double quotient = scalar_real(scalar_from_real(format, dividend / divisor));
    if (quotient > -0x1p52 && quotient < 0x1p52) {
        double truncated = (double)(int64_t)quotient;
        quotient = op == OPERATOR_MODULO && truncated > quotient ? truncated - 1 : truncated;
    }
    return dividend - scalar_real(scalar_from_real(format, divisor * quotient));
}

static bool real_binary(Operator op, Scalar left, Scalar right, Scalar *result)
{
    double a = scalar_real(left);
    double b = scalar_real(right);
    double value;
    if (operator_is_comparison(op)) {
        *result = boolean(compare(op, (a < b), (a == b), (a > b)));
        return true;
    }
    switch (op) {
    case OPERATOR_ADD: value = a + b; break;
    case OPERATOR_SUBTRACT: value = a - b; break;
    case OPERATOR_MULTIPLY: value = a * b; break;
    case OPERATOR_DIVIDE: value = a / b; break;
    case OPERATOR_REMAINDER:
    case OPERATOR_MODULO: value = real_remainder(op, left.format, a, b); break;
    default: return false;
    }
    *result = scalar_from_real(left.format, value);
    return true;
}

/* The operands are extended to 64 bits, and the divisor is not zero. */
static uint64_t divide(bool is_signed, bool wants_remainder, uint64_t a, uint64_t b)
{
    if (!is_signed)
        return wants_remainder ? a % b : a / b;
    if (b == UINT64_MAX) /* the lowest number over -1 would trap */
        return wants_remainder ? 0 : 0 - a;
    return (uint64_t)(wants_remainder ? (int64_t)a % (int64_t)b : (int64_t)a / (int64_t)b);
}

static bool integer_binary(Operator op, Scalar left, Scalar right, Scalar *result)
{
    ScalarFormat format = left.format;
    bool is_signed = format_class(format) == CLASS_SIGNED;
    uint64_t a = (uint64_t)extended(left);
    uint64_t b = (uint64_t)extended(wrapped(format, right.bits));
    uint64_t shift = right.bits & (format_width(format) - 1);
    uint64_t value;
    if (operator_is_comparison(op)) {
        bool less = is_signed ? (int64_t)a < (int64_t)b : a < b;
        *result = boolean(compare(op, less, a == b, !less && a != b));
        return true;
    }
    switch (op) {
    case OPERATOR_ADD: value = a + b; break;
    case OPERATOR_SUBTRACT: value = a - b; break;
    case OPERATOR_MULTIPLY: value = a * b; break;
    case OPERATOR_BIT_AND: value = a & b; break;
    case OPERATOR_BIT_OR: value = a | b; break;
    case OPERATOR_BIT_XOR: value = a ^ b; break;
    case OPERATOR_SHIFT_LEFT: value = a << shift; break;
    case OPERATOR_SHIFT_RIGHT: value = is_signed && a >> 63 ? ~(~a >> shift) : a >> shift; break;
    default:
        assert(operator_divides(op));
        if (!b)
            return false;
        value = divide(is_signed, op != OPERATOR_DIVIDE, a, b);
        if (op == OPERATOR_MODULO && is_signed && value && (value ^ b) >> 63)
            value += b;
    }
    *result = wrapped(format, value);
    return true;
}

bool scalar_binary(Operator op, Scalar left, Scalar right, Scalar *result)
{
    if (op == OPERATOR_AND || op == OPERATOR_OR) {
        *result = boolean(op == OPERATOR_AND ? scalar_is_true(left) && scalar_is_true(right)
                                             : scalar_is_true(left) || scalar_is_true(right));
        return true;
    }
    return format_class(left.format) == CLASS_FLOAT ? real_binary(op, left, right, result)
                                                    : integer_binary(op, left, right, result);
}

Scalar scalar_magnitude(Scalar value)
{
    uint64_t sign = (uint64_t)1 << (format_width(value.format) - 1);
    if (format_class(value.format) == CLASS_FLOAT)
        return (Scalar){value.format, value.bits & ~sign};
    bool is_negative = format_class(value.format) == CLASS_SIGNED && (value.bits & sign);
    return is_negative ? scalar_unary(OPERATOR_NEGATE, value) : value;
}

Scalar scalar_whole(Scalar value, int direction)
{
    double real = scalar_real(value);
    if (!(real > -0x1p52 && real < 0x1p52))
        return value;
    double result = (double)(int64_t)real;
    if ((real - result) * direction > 0)
        result += direction;
    uint64_t sign = value.bits ^ scalar_magnitude(value).bits;
    return (Scalar){value.format, scalar_from_real(value.format, result).bits | sign};
}

int64_t highest_bit(uint64_t bits)
{
    int64_t place = -1;
    for (; bits; bits >>= 1)
        place++;
    return place;
}

uint64_t count_bits(uint64_t bits)
{
    uint64_t count = 0;
    for (; bits; bits &= bits - 1)
        count++;
    return count;
}
