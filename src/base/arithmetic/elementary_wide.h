/* The elementary functions to the last bit of a double, for folding literals that end up as
 * doubles. They are far slower than those of elementary.h, and likewise give the same bits on every
 * system. A result is a NaN where the function has no finite value, or the argument is too extreme
 * to compute with. */
#pragma once

typedef enum {
    WIDE_SQRT,
    WIDE_RSQRT,
    WIDE_EXP,
    WIDE_EXP2,
    WIDE_LOG,
    WIDE_LOG2,
    WIDE_LOG10,
    WIDE_SIN,
    WIDE_COS,
    WIDE_TAN,
    WIDE_ASIN,
    WIDE_ACOS,
    WIDE_ATAN,
    WIDE_SINH,
    WIDE_COSH,
    WIDE_TANH,
    WIDE_DEGREES,
    WIDE_RADIANS,
    WIDE_ATAN2, /* these three read the second argument too */
    WIDE_POW,
    WIDE_LDEXP,
} WideFunction;

double elementary_wide(WideFunction function, double first, double second);
