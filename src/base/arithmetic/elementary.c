/* The elementary functions in doubles. Each reduces its argument to a small range, where a Taylor
 * series converges quickly. */
#include "base/arithmetic/elementary.h"

#include <math.h> /* only for its macros: the library does not link libm */

#include "base/arithmetic/scalar.h"

#define PI 3.14159265358979323846
#define LN_2 0.69314718055994530942

/* Past this power, the terms of each series are below the last bit of a double. */
enum { LAST_POWER = 24, FRACTION_BITS = 52, EXPONENT_BIAS = 1023 };

static double magnitude(double x)
{
    return x < 0 ? -x : x;
}

static int64_t nearest_integer(double x)
{
    return (int64_t)(x < 0 ? x - 0.5 : x + 0.5);
}

static double power_of_two(int64_t exponent)
{
    return scalar_real((Scalar){FORMAT_F64, (uint64_t)(exponent + EXPONENT_BIAS) << FRACTION_BITS});
}

static int64_t exponent_of(double positive)
{
    return (int64_t)(scalar_from_real(FORMAT_F64, positive).bits >> FRACTION_BITS) - EXPONENT_BIAS;
}

/* x + x * ratio / 3 + x * ratio^2 / 5 + ..., which is atanh(x) for a ratio of x^2, and atan(x) for
 * its negative. */
static double odd_series(double x, double ratio)
{
    double sum = 0;
    for (int n = LAST_POWER - 1; n > 0; n -= 2)
        sum = 1.0 / n + ratio * sum;
    return x * sum;
}

double elementary_sqrt(double x)
{
    if (x <= 0)
        return x < 0 ? NAN : x;
    /* The first guess is within a factor of two, and each of Newton's steps doubles the digits. */
    double root = power_of_two(exponent_of(x) / 2);
    for (int step = 0; step < 7; step++)
        root = (root + x / root) / 2;
    return root;
}

double elementary_exp2(double x)
{
    if (!(magnitude(x) < EXPONENT_BIAS - 1))
        return x < 0 ? 0 : NAN;
    int64_t whole = nearest_integer(x);
    double rest = (x - (double)whole) * LN_2;
    double sum = 1;
    for (int n = LAST_POWER; n > 0; n--)
        sum = 1 + rest / n * sum;
    return sum * power_of_two(whole);
}

double elementary_exp(double x)
{
    return elementary_exp2(x / LN_2);
}

double elementary_log2(double x)
{
    if (x <= 0)
        return NAN;
    int64_t whole = exponent_of(x * 1.4); /* leaves a rest between 0.71 and 1.43 */
    double rest = x / power_of_two(whole);
    double ratio = (rest - 1) / (rest + 1);
    return (double)whole + 2 * odd_series(ratio, ratio * ratio) / LN_2;
}

double elementary_log(double x)
{
    return elementary_log2(x) * LN_2;
}

/* A small power can lie exactly between two floats, so it must not be approximated. */
static double whole_power(double base, int64_t exponent)
{
    double result = 1;
    for (int64_t rest = exponent; rest; rest /= 2) {
        if (rest % 2)
            result *= base;
        base *= base;
    }
    return exponent >= 0 ? result : result != 0 ? 1 / result : NAN;
}

double elementary_pow(double base, double exponent)
{
    if (magnitude(exponent) <= 256 && exponent == (double)nearest_integer(exponent))
        return whole_power(base, nearest_integer(exponent));
    return base == 0 && exponent > 0 ? 0 : elementary_exp2(exponent * elementary_log2(base));
}

/* The sine of an angle plus a number of right angles. */
static double shifted_sine(double x, int64_t right_angles)
{
    if (magnitude(x) > 1e6)
        return NAN;
    /* Cody and Waite's reduction: pi/2 is split in two, and the first part has so few bits that its
     * multiples are exact. */
    int64_t whole = nearest_integer(x / (PI / 2));
    double rest = x - (double)whole * 0x1.921fb544p0 - (double)whole * 0x1.0b4611a626331p-34;
    uint64_t quadrant = (uint64_t)(whole + right_angles);
    bool is_cosine = quadrant & 1;
    double sum = 1;
    for (int n = LAST_POWER - is_cosine; n > 0; n -= 2)
        sum = 1 - rest * rest / (n * (n + 1)) * sum;
    return (quadrant & 2 ? -sum : sum) * (is_cosine ? 1 : rest);
}

double elementary_sin(double x)
{
    return x == 0 ? x : shifted_sine(x, 0);
}

double elementary_cos(double x)
{
    return shifted_sine(x, 1);
}

double elementary_tan(double x)
{
    return elementary_sin(x) / elementary_cos(x);
}

double elementary_atan(double x)
{
    /* Each step halves the angle, so that the series converges quickly. */
    for (int halving = 0; halving < 3; halving++)
        x /= 1 + elementary_sqrt(1 + x * x);
    return 8 * odd_series(x, -x * x);
}

double elementary_atan2(double y, double x)
{
    double angle = y == 0 ? 0 : x == 0 ? PI / 2 : elementary_atan(magnitude(y / x));
    if (signbit(x))
        angle = PI - angle;
    return signbit(y) ? -angle : angle;
}

double elementary_asin(double x)
{
    return magnitude(x) > 1 ? NAN : elementary_atan2(x, elementary_sqrt((1 - x) * (1 + x)));
}

double elementary_acos(double x)
{
    return magnitude(x) > 1 ? NAN : elementary_atan2(elementary_sqrt((1 - x) * (1 + x)), x);
}
