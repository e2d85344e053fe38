/* Exact arithmetic on doubles, done with integers. */
#include "runner/arithmetic/real.h"

#include <math.h> /* only for its macros: the library does not link libm */

#include "base/arithmetic/scalar.h"

enum { DOUBLE_DIGITS = 53, DOUBLE_BIAS = 1023, LEAST_NORMAL_POWER = -1022, LEAST_POWER = -1074 };

static double two_to_the(int64_t exponent)
{
    return double_from_bits((uint64_t)(exponent + DOUBLE_BIAS) << (DOUBLE_DIGITS - 1));
}

static bool is_zero_or_not_finite(double x)
{
    return x == 0 || !isfinite(x);
}

double double_fraction(double x, int32_t *exponent)
{
    *exponent = 0;
    if (is_zero_or_not_finite(x))
        return x;
    int32_t raised = double_magnitude(x) < two_to_the(LEAST_NORMAL_POWER) ? 64 : 0;
    uint64_t bits = double_to_bits(x * two_to_the(raised));
    uint64_t field = double_to_bits(INFINITY);
    *exponent = (int32_t)((bits & field) >> (DOUBLE_DIGITS - 1)) - (DOUBLE_BIAS - 1) - raised;
    return double_from_bits((bits & ~field) | double_to_bits(0.5));
}

double double_scaled(double x, int64_t exponent)
{
    int32_t own;
    double fraction = double_fraction(x, &own);
    int64_t total = MAX(MIN(exponent, 4000), -4000) + own;
    total = MAX(MIN(total, 1100), -1100);
    /* The first product is exact, so only the second rounds. */
    return fraction * two_to_the(total / 2) * two_to_the(total - total / 2);
}

/* The size of a number that is finite and not zero, as 53 bits times a power of two. */
static uint64_t significand_of(double x, int32_t *exponent)
{
    double fraction = double_fraction(double_magnitude(x), exponent);
    *exponent -= DOUBLE_DIGITS;
    return (uint64_t)(fraction * two_to_the(DOUBLE_DIGITS));
}

double double_root_by_digits(double x)
{
    if (x < 0)
        return NAN;
    if (is_zero_or_not_finite(x))
        return x;
    int32_t exponent;
    uint64_t digits = significand_of(x, &exponent);
    if (exponent % 2) {
        digits *= 2;
        exponent--;
    }
    /* As on paper, each pair of the number's 54 bits, and then of zeros, gives a bit of the root.
     */
    uint64_t root = 0;
    uint64_t rest = 0;
    digits <<= 10;
    for (int place = 0; place < 54; place++, digits <<= 2) {
        rest = rest << 2 | digits >> 62;
        uint64_t trial = root << 2 | 1;
        root = root << 1 | (rest >= trial);
        rest -= rest >= trial ? trial : 0;
    }
    /* A root is never a tie, so the one bit too many decides the rounding. */
    return double_scaled((double)((root + 1) >> 1), exponent / 2 - 26);
}

Unsigned128 full_product(uint64_t a, uint64_t b)
{
    uint64_t low = (a & UINT32_MAX) * (b & UINT32_MAX);
    uint64_t middle = (a >> 32) * (b & UINT32_MAX) + (low >> 32);
    uint64_t other = (a & UINT32_MAX) * (b >> 32) + (middle & UINT32_MAX);
    return (Unsigned128){(a >> 32) * (b >> 32) + (middle >> 32) + (other >> 32), a * b};
}

/* The lowest bit of the result is set if any that was shifted out was, which is all that rounding
 * needs to know of them. */
static Unsigned128 shifted_down(Unsigned128 x, int32_t count)
{
    for (count = MIN(count, 128); count > 0; count -= 32) {
        int32_t step = MIN(count, 32);
        bool is_inexact = x.low << (64 - step) != 0;
        x = (Unsigned128){x.high >> step, x.high << (64 - step) | x.low >> step | is_inexact};
    }
    return x;
}

static Unsigned128 sum_of(Unsigned128 a, Unsigned128 b)
{
    return (Unsigned128){a.high + b.high + (a.low + b.low < a.low), a.low + b.low};
}

static Unsigned128 negated(Unsigned128 x)
{
    return sum_of((Unsigned128){~x.high, ~x.low}, (Unsigned128){0, 1});
}

/* x * 2^exponent, rounded to nearest even. */
static double nearest_double(Unsigned128 x, int32_t exponent)
{
    int32_t length = (int32_t)(x.high ? highest_bit(x.high) + 64 : highest_bit(x.low)) + 1;
    int32_t excess = MAX(length - DOUBLE_DIGITS, LEAST_POWER - exponent);
    if (excess <= 0)
        return double_scaled((double)x.low, exponent);
    /* Two bits are kept below the result's last: the half, and whether anything follows it. */
    uint64_t kept = excess == 1 ? x.low << 1 : shifted_down(x, excess - 2).low;
    return double_scaled((double)((kept + 1 + (kept >> 2 & 1)) >> 2), exponent + excess);
}

double double_fused(double a, double b, double c)
{
    if (is_zero_or_not_finite(a) || is_zero_or_not_finite(b))
        return a * b + c;
    if (is_zero_or_not_finite(c))
        return c == 0 ? a * b : c;

    /* Both terms are moved up to some 126 bits, which leaves room for a carry and a sign. */
    int32_t of_a, of_b, of_c;
    Unsigned128 product =
        full_product(significand_of(a, &of_a) << 10, significand_of(b, &of_b) << 10);
    Unsigned128 addend = {significand_of(c, &of_c) << 9, 0};
    int32_t of_product = of_a + of_b - 20;
    int32_t of_addend = of_c - 73;
    int32_t exponent = MAX(of_product, of_addend);
    product = shifted_down(product, exponent - of_product);
    addend = shifted_down(addend, exponent - of_addend);

    bool is_negative = (a < 0) != (b < 0);
    Unsigned128 sum = sum_of(product, is_negative == (c < 0) ? addend : negated(addend));
    if (!sum.high && !sum.low)
        return 0;
    if (sum.high >> 63) {
        sum = negated(sum);
        is_negative = !is_negative;
    }
    double size = nearest_double(sum, exponent);
    return is_negative ? -size : size;
}
