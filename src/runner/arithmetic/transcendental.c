/* The exponential, trigonometric and hyperbolic functions, which GLSL.std.450 has for floats and
 * halves only. Like the folder's in elementary.c, they are worked in doubles to some 14 digits, so
 * both round to the same float. These differ in avoiding branches, so that their loops are
 * vectorized, and in taking every argument. */
#include <math.h> /* only for its macros: the library does not link libm */

#include "base/arithmetic/elementary.h"
#include "runner/arithmetic/kernel_row.h"

#define LN_2 0.69314718055994530942
/* Adding this rounds a double to a whole number, which is left in the lowest bits of the sum. */
#define ROUNDER 0x1.8p52
/* Up to here, two parts of pi are enough to reduce an angle. */
#define LARGEST_NEAR_ANGLE 1e6F

/* clang-format off */
static const double inverse_factorials[] = {
    1, 1, 1 / 2., 1 / 6., 1 / 24., 1 / 120., 1 / 720., 1 / 5040., 1 / 40320., 1 / 362880.,
    1 / 3628800., 1 / 39916800.};
static const double inverse_odd_factorials[] = {
    1, 1 / 6., 1 / 120., 1 / 5040., 1 / 362880., 1 / 39916800., 1 / 6227020800., 1 / 1307674368000.,
    1 / 355687428096000., 1 / 121645100408832000.};
static const double inverse_odd_numbers[] = {
    1, 1 / 3., 1 / 5., 1 / 7., 1 / 9., 1 / 11., 1 / 13., 1 / 15., 1 / 17., 1 / 19., 1 / 21., 1 / 23.,
    1 / 25., 1 / 27., 1 / 29., 1 / 31.};
/* clang-format on */

/* The even and the odd terms, of which there are equally many, are summed apart, so that the
 * processor can work on both at once. */
static ALWAYS_INLINE double polynomial(const double *coefficients, int count, double x)
{
    double even = coefficients[count - 2];
    double odd = coefficients[count - 1];
#ifdef __GNUC__
#pragma GCC unroll 8
#endif
    for (int i = count - 4; i >= 0; i -= 2) {
        even = even * (x * x) + coefficients[i];
        odd = odd * (x * x) + coefficients[i + 1];
    }
    return even + odd * x;
}

static ALWAYS_INLINE double binary_power(double x)
{
    /* Beyond these, a float is zero or infinite. A NaN passes through. */
    x = x < -200 ? -200 : x;
    x = x > 200 ? 200 : x;
    double whole = x + ROUNDER;
    double rest = (x - (whole - ROUNDER)) * LN_2;
    return polynomial(inverse_factorials, 12, rest) *
           double_from_bits((double_to_bits(whole) + 1023) << 52);
}

/* The argument is not a denormal, as no float is when it is held in a double. */
static ALWAYS_INLINE double binary_logarithm(double x)
{
    /* The exponent is taken so as to leave a rest between the roots of a half and of two. */
    uint64_t one = double_to_bits(1);
    uint64_t biased = (double_to_bits(x) + (one - double_to_bits(0.70710678))) >> 52;
    double rest = double_from_bits(double_to_bits(x) - (biased << 52) + one);
    double whole = double_from_bits(double_to_bits(ROUNDER) + biased) - (ROUNDER + 1023);
    double ratio = (rest - 1) / (rest + 1);
    double result = whole + ratio * (2 / LN_2) * polynomial(inverse_odd_numbers, 10, ratio * ratio);
    result = x < INFINITY ? result : x;
    result = x < 0 ? NAN : result;
    return x == 0 ? -INFINITY : result;
}

static ALWAYS_INLINE double exponential(double x)
{
    return binary_power(x * (1 / LN_2));
}

static ALWAYS_INLINE double logarithm(double x)
{
    return binary_logarithm(x) * LN_2;
}

static ALWAYS_INLINE double fractional_power(float base, float exponent)
{
    return binary_power(exponent * binary_logarithm(base));
}

static ALWAYS_INLINE bool is_small_and_whole(float x)
{
    return float_nearest(MIN(float_magnitude(x), 256)) == float_magnitude(x);
}

/* A small whole power is the folder's, which is exact and allows a negative base. */
static double any_power(float base, float exponent)
{
    double exact = is_small_and_whole(exponent) ? elementary_pow(base, exponent) : NAN;
    return exact == exact ? exact : fractional_power(base, exponent);
}

/* The sine of an angle plus `shift` half turns, where the shift is 0 or 0.5. */
static ALWAYS_INLINE double shifted_sine(double x, double shift)
{
    /* Cody and Waite's reduction: the first part of pi has so few bits that its multiples are
     * exact. */
    double whole = x * (1 / HALF_TURN) + shift + ROUNDER;
    double half_turns = whole - ROUNDER - shift;
    double rest = x - half_turns * 0x1.921fb544p1 - half_turns * 0x1.0b4611a626331p-33;
    double sine = rest * polynomial(inverse_odd_factorials, 10, -rest * rest);
    return double_from_bits(double_to_bits(sine) ^ double_to_bits(whole) << 63);
}

static ALWAYS_INLINE bool is_far_angle(float x)
{
    return float_magnitude(x) > LARGEST_NEAR_ANGLE;
}

/* Takes the whole turns out of a large angle, by Payne and Hanek's method. The pieces of 1/(2 pi)
 * have 28 bits each, so that their products with a float are exact. */
static double near_angle(float x)
{
    static const double pieces[] = {0xA2F9836p-30,  0xE4E4415p-58,  0x29FC275p-86, 0x7D1F534p-114,
                                    0xDDC0DB6p-142, 0x295993Cp-170, 0x439041Fp-198};
    if (!is_far_angle(x))
        return x;
    double turns = 0;
    for (uint32_t i = 0; i < COUNT_OF(pieces); i++) {
        turns += x * pieces[i] - double_nearest(x * pieces[i]);
        turns -= double_nearest(turns);
    }
    return turns * (2 * HALF_TURN);
}

static ALWAYS_INLINE double sine(double x)
{
    return shifted_sine(x, 0);
}

static ALWAYS_INLINE double cosine(double x)
{
    return shifted_sine(x, 0.5);
}

static ALWAYS_INLINE double tangent(double x)
{
    return sine(x) / cosine(x);
}

static ALWAYS_INLINE double angle_of(double y, double x)
{
    /* The bounds are far outside a float's range, and spare infinities and zeros a case of their
     * own. */
    double up = MIN(double_magnitude(y), 1e150);
    double across = MIN(double_magnitude(x), 1e150) + 1e-150;
    double less = MIN(up, across);
    double more = MAX(up, across);
    /* An angle of more than 22.5 degrees is measured from 45, where the series converges sooner. */
    double turned = 0.5 + double_with_sign(0.5, less - 0.41421356 * more);
    double ratio = (less - turned * more) / (more + turned * less);
    double angle =
        turned * (HALF_TURN / 4) + ratio * polynomial(inverse_odd_numbers, 16, -ratio * ratio);
    angle = up > across ? HALF_TURN / 2 - angle : angle;
    angle = double_with_sign(1, x) < 0 ? HALF_TURN - angle : angle;
    return ((x != x) | (y != y)) ? NAN : double_with_sign(angle, y);
}

/* The other side of a right triangle whose hypotenuse is 1. */
static ALWAYS_INLINE double other_side(double x)
{
    return double_root((1 - x) * (1 + x));
}

/* Near zero, the difference of the exponentials would cancel. */
static ALWAYS_INLINE double hyperbolic_sine(double x)
{
    double grown = exponential(x);
    double series = x * polynomial(inverse_odd_factorials, 10, x * x);
    return double_magnitude(x) < 1 ? series : (grown - 1 / grown) / 2;
}

static ALWAYS_INLINE double hyperbolic_cosine(double x)
{
    double grown = exponential(x);
    return (grown + 1 / grown) / 2;
}

/* For a tiny argument of these two, the argument itself is the nearest float. */
static ALWAYS_INLINE double inverse_hyperbolic_sine(double x)
{
    double size = double_magnitude(x);
    return size < 0x1p-13 ? x : double_with_sign(logarithm(size + double_root(x * x + 1)), x);
}

static ALWAYS_INLINE double inverse_hyperbolic_tangent(double x)
{
    return double_magnitude(x) < 0x1p-13 ? x : logarithm((1 + x) / (1 - x)) / 2;
}

static ALWAYS_INLINE double inverse_hyperbolic_cosine(double x)
{
    return x < 1 ? NAN : logarithm(x + double_root(x * x - 1));
}

#define FUNCTION(name, arity, expression)                     \
    LANE_KERNEL(run_##name##_16, F16, F16, arity, expression) \
    LANE_KERNEL(run_##name##_32, F32, F32, arity, expression)

/* For a function whose general form has branches. Its quick form is used unless the last operand
 * is special in some lane; elsewhere the two give the same bits. */
#define TWO_FORMS(name, arity, is_special, quick, general)             \
    LANE_KERNEL(run_##name##_16, F16, F16, arity, general)             \
    LANE_KERNEL(run_quick_##name, F32, F32, arity, quick)              \
    LANE_KERNEL(run_general_##name, F32, F32, arity, general)          \
    static void run_##name##_32(const KernelCall *call)                \
    {                                                                  \
        const uint32_t *items = call->operands[arity - 1].lanes;       \
        uint32_t has_special = 0;                                      \
        for (size_t i = 0, count = result_items(call); i < count; i++) \
            has_special |= is_special(read_F32(items[i]));             \
        (has_special ? run_general_##name : run_quick_##name)(call);   \
    }

FUNCTION(Exp, 1, exponential(a))
FUNCTION(Exp2, 1, binary_power(a))
FUNCTION(Log, 1, logarithm(a))
FUNCTION(Log2, 1, binary_logarithm(a))
TWO_FORMS(Pow, 2, is_small_and_whole, fractional_power(a, b), any_power(a, b))
TWO_FORMS(Sin, 1, is_far_angle, sine(a), sine(near_angle(a)))
TWO_FORMS(Cos, 1, is_far_angle, cosine(a), cosine(near_angle(a)))
TWO_FORMS(Tan, 1, is_far_angle, tangent(a), tangent(near_angle(a)))
FUNCTION(Asin, 1, angle_of(a, other_side(a)))
FUNCTION(Acos, 1, angle_of(other_side(a), a))
FUNCTION(Atan, 1, angle_of(a, 1))
FUNCTION(Atan2, 2, angle_of(a, b))
FUNCTION(Sinh, 1, hyperbolic_sine(a))
FUNCTION(Cosh, 1, hyperbolic_cosine(a))
FUNCTION(Tanh, 1, hyperbolic_sine(a) / hyperbolic_cosine(a))
FUNCTION(Asinh, 1, inverse_hyperbolic_sine(a))
FUNCTION(Acosh, 1, inverse_hyperbolic_cosine(a))
FUNCTION(Atanh, 1, inverse_hyperbolic_tangent(a))

#define ROW(name, signature)                                                                       \
    {                                                                                              \
        GLSL_OP(name), ON_REALS, signature, .by_width = { NULL, run_##name##_16, run_##name##_32 } \
    }

const KernelRow transcendental_kernels[] = {
    ROW(Exp, "T:T"),
    ROW(Exp2, "T:T"),
    ROW(Log, "T:T"),
    ROW(Log2, "T:T"),
    ROW(Pow, "T:TT"),
    ROW(Sin, "T:T"),
    ROW(Cos, "T:T"),
    ROW(Tan, "T:T"),
    ROW(Asin, "T:T"),
    ROW(Acos, "T:T"),
    ROW(Atan, "T:T"),
    ROW(Atan2, "T:TT"),
    ROW(Sinh, "T:T"),
    ROW(Cosh, "T:T"),
    ROW(Tanh, "T:T"),
    ROW(Asinh, "T:T"),
    ROW(Acosh, "T:T"),
    ROW(Atanh, "T:T"),
    {0},
};
