/* Floats with five bits of exponent, biased by 15, and a sign above them: a half, and the floats of
 * 10 and 11 bits in a texel. A double has 11 bits of exponent, biased by 1023, and 52 of fraction.
 * Nothing here needs a Context, so the programs use it as well as the library. */
#pragma once

#include "base/common.h"

#include <string.h>

enum { HALF_FRACTION_BITS = 10 };

static inline uint64_t bits_of_double(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline double double_of_bits(uint64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* 1008 is the difference of the biases. */
static inline double small_float_value(uint32_t bits, uint32_t fraction_bits)
{
    uint64_t exponent = bits >> fraction_bits & 31;
    uint64_t fraction = bits & ((1U << fraction_bits) - 1);
    uint64_t biased = exponent == 31 ? 2047 : exponent + 1008;
    double size = exponent ? double_of_bits(biased << 52 | fraction << (52 - fraction_bits))
                           : (double)fraction * 0x1p-14 / (1U << fraction_bits);
    return bits >> (fraction_bits + 5) & 1 ? -size : size;
}

/* Rounds to nearest even. */
static inline uint32_t small_float_bits(double value, uint32_t fraction_bits)
{
    uint32_t sign = (uint32_t)(bits_of_double(value) >> 63) << (fraction_bits + 5);
    uint32_t infinity = 31U << fraction_bits;
    double size = sign ? -value : value;
    if (value != value)
        return sign | infinity | 1U << (fraction_bits - 1);
    if (size >= 65536)
        return sign | infinity;
    /* Adding a power of two so large that its last place is the result's last place makes the
     * processor round. 1009 is the double's exponent for the smallest normal result, below which
     * the last place stays the same. A carry out of the fraction raises the exponent. */
    uint64_t exponent = MAX(bits_of_double(size) >> 52, 1009);
    uint64_t rounder = (exponent + 52 - fraction_bits) << 52;
    uint64_t significand = bits_of_double(size + double_of_bits(rounder)) - rounder;
    return sign | (uint32_t)(((exponent - 1009) << fraction_bits) + significand);
}
