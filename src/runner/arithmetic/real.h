/* The functions of reals that have one right answer: rounding to whole numbers, square roots and
 * fused multiplication. The library does not link libm, and a call would keep a loop from being
 * vectorized, so most are inline and free of branches. */
#pragma once

#include "base/common.h"

typedef union {
    float real;
    uint32_t bits;
} FloatEncoding;

typedef union {
    double real;
    uint64_t bits;
} DoubleEncoding;

/* Defines the functions that are alike for floats and doubles. From `whole` upwards a type has no
 * fractions, so adding that number makes the processor round to nearest even. */
#define REAL_FUNCTIONS(Real, Bits, Encoding, whole)                                             \
    static ALWAYS_INLINE Real Real##_from_bits(Bits bits)                                       \
    {                                                                                           \
        return (Encoding){.bits = bits}.real;                                                   \
    }                                                                                           \
    static ALWAYS_INLINE Bits Real##_to_bits(Real x)                                            \
    {                                                                                           \
        return (Encoding){.real = x}.bits;                                                      \
    }                                                                                           \
    static ALWAYS_INLINE Real Real##_magnitude(Real x)                                          \
    {                                                                                           \
        return Real##_from_bits(Real##_to_bits(x) & (Bits)-1 >> 1);                             \
    }                                                                                           \
    static ALWAYS_INLINE Real Real##_with_sign(Real size, Real x)                               \
    {                                                                                           \
        return Real##_from_bits(Real##_to_bits(size) | (Real##_to_bits(x) & ~((Bits)-1 >> 1))); \
    }                                                                                           \
    static ALWAYS_INLINE Real Real##_nearest(Real x)                                            \
    {                                                                                           \
        Real size = Real##_magnitude(x);                                                        \
        Real rounder = size < whole ? whole : 0;                                                \
        return Real##_with_sign(size + rounder - rounder, x);                                   \
    }                                                                                           \
    static ALWAYS_INLINE Real Real##_floor(Real x)                                              \
    {                                                                                           \
        Real nearest = Real##_nearest(x);                                                       \
        return nearest - (nearest > x ? (Real)1 : 0);                                           \
    }                                                                                           \
    static ALWAYS_INLINE Real Real##_truncated(Real x)                                          \
    {                                                                                           \
        return Real##_with_sign(Real##_floor(Real##_magnitude(x)), x);                          \
    }

REAL_FUNCTIONS(float, uint32_t, FloatEncoding, 0x1p23F)
REAL_FUNCTIONS(double, uint64_t, DoubleEncoding, 0x1p52)

/* Correctly rounded, as a processor's instruction is, but found with integers. */
double double_root_by_digits(double x);

/* Where it need not set errno, the compiler's square root is one instruction. */
#if defined(__GNUC__) && defined(__NO_MATH_ERRNO__) && \
    (defined(__SSE2__) || defined(__aarch64__) || defined(__wasm__))
#define FLOAT_ROOT __builtin_sqrtf
#define DOUBLE_ROOT __builtin_sqrt
#else
#define FLOAT_ROOT double_root_by_digits
#define DOUBLE_ROOT double_root_by_digits
#endif

static ALWAYS_INLINE float float_root(float x)
{
    return (float)FLOAT_ROOT(x);
}

static ALWAYS_INLINE double double_root(double x)
{
    return DOUBLE_ROOT(x);
}

/* a * b + c, as a double that rounds to the right float or half. The product is exact, and a sum
 * that is not is made odd, so that it cannot be taken for a tie when it is rounded again. */
static ALWAYS_INLINE double float_fused(float a, float b, float c)
{
    double product = (double)a * b;
    double sum = product + c;
    double part = sum - product;
    double lost = (product - (sum - part)) + (c - part);
    uint64_t is_too_large = (double_to_bits(sum) ^ double_to_bits(lost)) >> 63;
    double odd = double_from_bits((double_to_bits(sum) - is_too_large) | 1);
    return double_magnitude(lost) > 0 ? odd : sum;
}

/* a * b + c, rounded once. */
double double_fused(double a, double b, double c);
/* x * 2^exponent, rounded once. */
double double_scaled(double x, int64_t exponent);
/* Splits a number into a power of two and a fraction, whose size is at least 0.5 and less than 1.
 * Zeros, infinities and NaNs are their own fractions, with an exponent of 0. */
double double_fraction(double x, int32_t *exponent);

typedef struct {
    uint64_t high, low;
} Unsigned128;

Unsigned128 full_product(uint64_t a, uint64_t b);

/* Calls the function that fits the type of the first argument. */
#define FOR_REAL(function, x) _Generic((x), float : float_##function, double : double_##function)(x)

/* Where one operand is a NaN, these give the other. */
#define LEAST(a, b) ((((b) < (a)) | ((a) != (a))) ? (b) : (a))
#define GREATEST(a, b) ((((a) < (b)) | ((a) != (a))) ? (b) : (a))

#define HALF_TURN 3.14159265358979323846
