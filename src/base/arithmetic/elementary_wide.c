/* Computes with pairs of doubles, whose sum has some 30 digits, and rounds once at the end. An
 * inverse function takes its first 14 digits from elementary.c, and one of Newton's steps gives the
 * rest. */
#include "base/arithmetic/elementary_wide.h"

#include <math.h> /* only for its macros: the library does not link libm */

#include "base/arithmetic/elementary.h"
#include "base/common.h"

/* `high` is the sum, rounded to a double. */
typedef struct {
    double high, low;
} Wide;

static const Wide RIGHT_ANGLE = {0x1.921fb54442d18p0, 0x1.1a62633145c07p-54};
static const Wide LN_2 = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};

/* Past this power, the terms of each series are below the last bit of a pair. */
enum { LAST_POWER = 28 };

static Wide wide(double x)
{
    return (Wide){x, 0};
}

static Wide negative(Wide x)
{
    return (Wide){-x.high, -x.low};
}

static bool is_within(double x, double bound)
{
    return x > -bound && x < bound;
}

/* Knuth's sum of two doubles, which loses nothing. */
static Wide exact_sum(double a, double b)
{
    double sum = a + b;
    double part = sum - a;
    return (Wide){sum, (a - (sum - part)) + (b - part)};
}

/* Dekker's halves of a double, which are short enough to multiply exactly. */
static Wide halves(double x)
{
    double scaled = x * 0x8000001;
    double high = scaled - (scaled - x);
    return (Wide){high, x - high};
}

static Wide add(Wide a, Wide b)
{
    Wide high = exact_sum(a.high, b.high);
    Wide low = exact_sum(a.low, b.low);
    high = exact_sum(high.high, high.low + low.high);
    return exact_sum(high.high, high.low + low.low);
}

static Wide subtract(Wide a, Wide b)
{
    return add(a, negative(b));
}

static Wide multiply(Wide a, Wide b)
{
    Wide x = halves(a.high);
    Wide y = halves(b.high);
    double product = a.high * b.high;
    double lost = x.high * y.high - product + x.high * y.low + x.low * y.high + x.low * y.low;
    double first = a.high * b.low;
    double second = a.low * b.high;
    return exact_sum(product, lost + (first + second));
}

static Wide divide(Wide a, Wide b)
{
    if (b.high == 0)
        return wide(NAN);
    double quotient = a.high / b.high;
    return exact_sum(quotient, subtract(a, multiply(b, wide(quotient))).high / b.high);
}

static double nearest_whole(double x)
{
    return (double)(int64_t)(x < 0 ? x - 0.5 : x + 0.5);
}

static Wide square_root(Wide x)
{
    Wide root = wide(elementary_sqrt(x.high));
    return root.high > 0 ? multiply(add(root, divide(x, root)), wide(0.5)) : root;
}

static Wide exponential(Wide x)
{
    if (!is_within(x.high, 660))
        return wide(NAN);
    double whole = nearest_whole(x.high / LN_2.high);
    Wide rest = subtract(x, multiply(LN_2, wide(whole)));
    Wide sum = wide(1);
    for (int n = LAST_POWER; n > 0; n--)
        sum = add(wide(1), divide(multiply(rest, sum), wide(n)));
    return multiply(sum, wide(elementary_exp2(whole)));
}

static Wide logarithm(double x)
{
    Wide guess = wide(elementary_log(x));
    return add(guess, subtract(divide(wide(x), exponential(guess)), wide(1)));
}

static Wide power(double base, double exponent)
{
    if (base == 0 || exponent == 0)
        return wide(elementary_pow(base, exponent));
    bool is_whole = is_within(exponent, 0x1p52) && exponent == (double)(int64_t)exponent;
    Wide result =
        exponential(multiply(wide(exponent), logarithm(base < 0 && is_whole ? -base : base)));
    return base < 0 && is_whole && (int64_t)exponent % 2 ? negative(result) : result;
}

/* The sine of an angle plus a number of right angles. */
static Wide turned_sine(double x, int64_t right_angles)
{
    if (!is_within(x, 1e9))
        return wide(NAN);
    double whole = nearest_whole(x / RIGHT_ANGLE.high);
    Wide rest = subtract(wide(x), multiply(RIGHT_ANGLE, wide(whole)));
    uint64_t quadrant = (uint64_t)((int64_t)whole + right_angles);
    bool is_cosine = quadrant & 1;
    Wide square = multiply(rest, rest);
    Wide sum = wide(1);
    for (int n = LAST_POWER - is_cosine; n > 0; n -= 2)
        sum = subtract(wide(1), divide(multiply(square, sum), wide(n * (n + 1))));
    sum = is_cosine ? sum : multiply(sum, rest);
    return quadrant & 2 ? negative(sum) : sum;
}

static Wide angle_of(Wide y, Wide x)
{
    if (isnan(y.high) || isnan(x.high))
        return wide(NAN);
    double guess = elementary_atan2(y.high, x.high);
    Wide sine = turned_sine(guess, 0);
    Wide cosine = turned_sine(guess, 1);
    Wide across = subtract(multiply(y, cosine), multiply(x, sine));
    return add(wide(guess), divide(across, add(multiply(x, cosine), multiply(y, sine))));
}

/* The other side of a right triangle whose hypotenuse is 1. */
static Wide other_side(double x)
{
    return square_root(multiply(exact_sum(1, -x), exact_sum(1, x)));
}

static Wide hyperbolic_sine(double x)
{
    if (is_within(x,
                  0x1p-30)) /* the difference would cancel, and this is as near as a double gets */
        return wide(x);
    return multiply(subtract(exponential(wide(x)), exponential(wide(-x))), wide(0.5));
}

static Wide hyperbolic_cosine(double x)
{
    return multiply(add(exponential(wide(x)), exponential(wide(-x))), wide(0.5));
}

static Wide compute(WideFunction function, double x, double y)
{
    switch (function) {
    case WIDE_SQRT: return square_root(wide(x));
    case WIDE_RSQRT: return divide(wide(1), square_root(wide(x)));
    case WIDE_EXP: return exponential(wide(x));
    case WIDE_EXP2: return power(2, x);
    case WIDE_LOG: return logarithm(x);
    case WIDE_LOG2: return divide(logarithm(x), LN_2);
    case WIDE_LOG10: return divide(logarithm(x), logarithm(10));
    case WIDE_SIN: return turned_sine(x, 0);
    case WIDE_COS: return turned_sine(x, 1);
    case WIDE_TAN: return divide(turned_sine(x, 0), turned_sine(x, 1));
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

/* Near either end of a double's range, a pair has no room for its second half. */
static bool is_in_reach(double x)
{
    return x == 0 || (is_within(x, 0x1p950) && !is_within(x, 0x1p-950));
}

double elementary_wide(WideFunction function, double first, double second)
{
    if (!is_in_reach(first) || !is_in_reach(second))
        return NAN;
    double result = compute(function, first, second).high;
    return isfinite(result) ? result : NAN;
}
