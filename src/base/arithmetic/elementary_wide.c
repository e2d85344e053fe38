/* The elementary functions in double-double arithmetic: a number is the sum of two doubles, and so
 * has some 30 digits. The result is rounded once, at the end. An inverse function takes its first
 * 14 digits from elementary.c, and one Newton step gives the rest. */
#include "base/arithmetic/elementary_wide.h"

#include <math.h> /* only for its macros: the library does not link libm */

#include "base/arithmetic/elementary.h"
#include "base/common.h"

/* `high` is the sum, rounded to a double. */
typedef struct {
    double high, low;
} DoubleDouble;

static const DoubleDouble RIGHT_ANGLE = {0x1.921fb54442d18p0, 0x1.1a62633145c07p-54};
static const DoubleDouble LN_2 = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};

/* Past this power, the terms of each series are below the last bit of a pair. */
enum { LAST_POWER = 28 };

static DoubleDouble wide(double x)
{
    return (DoubleDouble){x, 0};
}

static DoubleDouble negative(DoubleDouble x)
{
    return (DoubleDouble){-x.high, -x.low};
}

static bool is_within(double x, double bound)
{
    return x > -bound && x < bound;
}

/* Knuth's sum of two doubles, which loses nothing. */
static DoubleDouble exact_sum(double a, double b)
{
    double sum = a + b;
    double part = sum - a;
    return (DoubleDouble){sum, (a - (sum - part)) + (b - part)};
}

/* Dekker's split of a double into two parts, whose significands are short enough to multiply
 * exactly. */
static DoubleDouble split(double x)
{
    double scaled = x * 0x8000001;
    double high = scaled - (scaled - x);
    return (DoubleDouble){high, x - high};
}

static DoubleDouble add(DoubleDouble a, DoubleDouble b)
{
    DoubleDouble high = exact_sum(a.high, b.high);
    DoubleDouble low = exact_sum(a.low, b.low);
    high = exact_sum(high.high, high.low + low.high);
    return exact_sum(high.high, high.low + low.low);
}

static DoubleDouble subtract(DoubleDouble a, DoubleDouble b)
{
    return add(a, negative(b));
}

static DoubleDouble multiply(DoubleDouble a, DoubleDouble b)
{
    DoubleDouble x = split(a.high);
    DoubleDouble y = split(b.high);
    double product = a.high * b.high;
    double lost = x.high * y.high - product + x.high * y.low + x.low * y.high + x.low * y.low;
    double first = a.high * b.low;
    double second = a.low * b.high;
    return exact_sum(product, lost + (first + second));
}

static DoubleDouble divide(DoubleDouble a, DoubleDouble b)
{
    if (b.high == 0)
        return wide(NAN);
    double quotient = a.high / b.high;
    return exact_sum(quotient, subtract(a, multiply(b, wide(quotient))).high / b.high);
}

static double nearest_integer(double x)
{
    return (double)(int64_t)(x < 0 ? x - 0.5 : x + 0.5);
}

static DoubleDouble square_root(DoubleDouble x)
{
    DoubleDouble root = wide(elementary_sqrt(x.high));
    return root.high > 0 ? multiply(add(root, divide(x, root)), wide(0.5)) : root;
}

static DoubleDouble exponential(DoubleDouble x)
{
    if (!is_within(x.high, 660))
        return wide(NAN);
    double whole = nearest_integer(x.high / LN_2.high);
    DoubleDouble rest = subtract(x, multiply(LN_2, wide(whole)));
    DoubleDouble sum = wide(1);
    for (int n = LAST_POWER; n > 0; n--)
        sum = add(wide(1), divide(multiply(rest, sum), wide(n)));
    return multiply(sum, wide(elementary_exp2(whole)));
}

static DoubleDouble logarithm(double x)
{
    DoubleDouble estimate = wide(elementary_log(x));
    return add(estimate, subtract(divide(wide(x), exponential(estimate)), wide(1)));
}

static DoubleDouble power(double base, double exponent)
{
    if (base == 0 || exponent == 0)
        return wide(elementary_pow(base, exponent));
    bool is_whole = is_within(exponent, 0x1p52) && exponent == (double)(int64_t)exponent;
    DoubleDouble result =
        exponential(multiply(wide(exponent), logarithm(base < 0 && is_whole ? -base : base)));
    return base < 0 && is_whole && (int64_t)exponent % 2 ? negative(result) : result;
}

/* The sine of an angle plus a number of right angles. */
static DoubleDouble shifted_sine(double x, int64_t right_angles)
{
    if (!is_within(x, 1e9))
        return wide(NAN);
    double whole = nearest_integer(x / RIGHT_ANGLE.high);
    DoubleDouble rest = subtract(wide(x), multiply(RIGHT_ANGLE, wide(whole)));
    uint64_t quadrant = (uint64_t)((int64_t)whole + right_angles);
    bool is_cosine = quadrant & 1;
    DoubleDouble square = multiply(rest, rest);
    DoubleDouble sum = wide(1);
    for (int n = LAST_POWER - is_cosine; n > 0; n -= 2)
        sum = subtract(wide(1), divide(multiply(square, sum), wide(n * (n + 1))));
    sum = is_cosine ? sum : multiply(sum, rest);
    return quadrant & 2 ? negative(sum) : sum;
}

static DoubleDouble angle_of(DoubleDouble y, DoubleDouble x)
{
    if (isnan(y.high) || isnan(x.high))
        return wide(NAN);
    double estimate = elementary_atan2(y.high, x.high);
    DoubleDouble sine = shifted_sine(estimate, 0);
    DoubleDouble cosine = shifted_sine(estimate, 1);
    DoubleDouble across = subtract(multiply(y, cosine), multiply(x, sine));
    return add(wide(estimate), divide(across, add(multiply(x, cosine), multiply(y, sine))));
}

/* The other side of a right triangle whose hypotenuse is 1. */
static DoubleDouble other_side(double x)
{
    return square_root(multiply(exact_sum(1, -x), exact_sum(1, x)));
}

/* For a tiny x, the difference of exponentials would cancel, and x itself is the nearest double. */
static DoubleDouble hyperbolic_sine(double x)
{
    if (is_within(x, 0x1p-30))
        return wide(x);
    return multiply(subtract(exponential(wide(x)), exponential(wide(-x))), wide(0.5));
}

static DoubleDouble hyperbolic_cosine(double x)
{
    return multiply(add(exponential(wide(x)), exponential(wide(-x))), wide(0.5));
}

static DoubleDouble compute(WideFunction function, double x, double y)
{
    switch (function) {
    case WIDE_SQRT: return square_root(wide(x));
    case WIDE_RSQRT: return divide(wide(1), square_root(wide(x)));
    case WIDE_EXP: return exponential(wide(x));
    case WIDE_EXP2: return power(2, x);
    case WIDE_LOG: return logarithm(x);
    case WIDE_LOG2: return divide(logarithm(x), LN_2);
    case WIDE_LOG10: return divide(logarithm(x), logarithm(10));
    case WIDE_SIN: return shifted_sine(x, 0);
    case WIDE_COS: return shifted_sine(x, 1);
    case WIDE_TAN: return divide(shifted_sine(x, 0), shifted_sine(x, 1));
    case WIDE_ASIN: return angle_of(wide(x), other_side(x));
    case WIDE_ACOS: return angle_of(other_side(x), wide(x));
    case WIDE_ATAN: return angle_of(wide(x), wide(1));
    case WIDE_SINH: return hyperbolic_sine(x);
    case WIDE_COSH: return hyperbolic_cosine(x);
    case WIDE_TANH: return divide(hyperbolic_sine(x), hyperbolic_cosine(x));
    case WIDE_DEGREES: return divide(multiply(wide(x), wide(90)), RIGHT_ANGLE);
    case WIDE_RADIANS: return divide(multiply(wide(x), RIGHT_ANGLE), wide(90));
    case WIDE_ATAN2: return angle_of(wide(x), wide(y));
    case WIDE_POW: return power(x, y);
    case WIDE_LDEXP: return multiply(wide(x), power(2, y));
    }
    return wide(NAN);
}

/* Near either end of a double's range, the low part of a pair would underflow, or a split would
 * overflow. */
static bool is_in_range(double x)
{
    return x == 0 || (is_within(x, 0x1p950) && !is_within(x, 0x1p-950));
}

double elementary_wide(WideFunction function, double first, double second)
{
    if (!is_in_range(first) || !is_in_range(second))
        return NAN;
    double result = compute(function, first, second).high;
    return isfinite(result) ? result : NAN;
}
