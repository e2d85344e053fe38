/* Scalars from and to text. The C library does the hard part, but never sees a decimal point,
 * which it would read and write as the host program's locale says. */
#include "base/arena.h"
#include "base/arithmetic/scalar.h"
#include "base/sure_digits.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

enum { HUGE_EXPONENT = 100000000 };

static int32_t parse_exponent(const char *at, const char *end)
{
    bool is_negative = at < end && *at == '-';
    int32_t exponent = 0;
    for (; at < end; at++) {
        if (ascii_is_digit(*at))
            exponent = MIN(exponent * 10 + (*at - '0'), HUGE_EXPONENT);
    }
    return is_negative ? -exponent : exponent;
}

/* Whether a double is halfway between two floats. If it was rounded to get there, rounding it again
 * may go the wrong way. */
static bool is_between_floats(Scalar value)
{
    enum { EXTRA_BITS = 29 };
    return (value.bits & ((1U << EXTRA_BITS) - 1)) == 1U << (EXTRA_BITS - 1);
}

/* Rounds text such as "15e-1" with the C library. A float is read directly, not through a double,
 * which would round twice. */
static Scalar parse_with_libc(ScalarFormat format, const char *text)
{
    return scalar_from_real(format, format == FORMAT_F32 ? strtof(text, NULL) : strtod(text, NULL));
}

#ifndef NDEBUG
static bool agrees_with_libc(Scalar value, uint64_t digits, int32_t exponent)
{
    char text[48];
    snprintf(text, sizeof text, "%llue%d", (unsigned long long)digits, (int)exponent);
    return parse_with_libc(value.format, text).bits == value.bits;
}
#endif

/* This is Clinger's fast path. If the digits and the power of ten are both exact as doubles, one
 * multiplication or division gives the correctly rounded double. */
bool scalar_from_decimal(ScalarFormat format, uint64_t digits, int32_t exponent, Scalar *result)
{
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    /* The x87 computes with more bits than a double has, and so would round twice. */
    if (FLT_EVAL_METHOD != 0 || (uint32_t)abs(exponent) >= COUNT_OF(powers) ||
        digits >> DBL_MANT_DIG)
        return false;
    double power = powers[abs(exponent)];
    Scalar value = scalar_from_real(FORMAT_F64,
                                    exponent < 0 ? (double)digits / power : (double)digits * power);
    if (is_between_floats(value))
        return false;
    *result = scalar_from_real(format, scalar_real(value));
    assert(agrees_with_libc(*result, digits, exponent));
    return true;
}

Scalar scalar_parse_real(Context *context, ScalarFormat format, const char *text, size_t length)
{
    enum { EXPONENT_ROOM = 16 };
    const char *end = text + length;
    bool is_hexadecimal = length > 1 && ascii_lower(text[1]) == 'x';
    char marker = is_hexadecimal ? 'p' : 'e';
    char small[64];
    char *digits = length + EXPONENT_ROOM <= sizeof small
                       ? small
                       : arena_allocate_raw(context, length + EXPONENT_ROOM);
    size_t count = 0;
    int32_t exponent = 0;
    for (bool in_fraction = false; text < end && ascii_lower(*text) != marker; text++) {
        if (*text == '.') {
            in_fraction = true;
        } else {
            digits[count++] = *text;
            exponent -= in_fraction * (is_hexadecimal ? 4 : 1);
        }
    }
    if (text < end)
        exponent += parse_exponent(text + 1, end);

    digits[count] = '\0';
    if (!is_hexadecimal && count <= MOST_EXACT_DIGITS) {
        uint64_t number = 0;
        Scalar result;
        append_digits(digits, &number);
        if (scalar_from_decimal(format, number, exponent, &result))
            return result;
    }
    snprintf(digits + count, EXPONENT_ROOM, "%c%d", marker, exponent);
    return parse_with_libc(format, digits);
}

/* The number 0.digits times ten to the `point`. */
typedef struct {
    char digits[32];
    int count, point;
} Decimal;

static Decimal round_to_digits(double size, int count)
{
    char printed[48];
    snprintf(printed, sizeof printed, "%.*e", count - 1, size);
    Decimal decimal = {0};
    const char *at = printed;
    for (; *at != 'e'; at++) {
        if (ascii_is_digit(*at))
            decimal.digits[decimal.count++] = *at;
    }
    decimal.point = (int)strtol(at + 1, NULL, 10) + 1;
    return decimal;
}

static Decimal shortest_decimal(ScalarFormat format, double size)
{
    for (int count = sure_digits(format_width(format), size);; count++) {
        Decimal decimal = round_to_digits(size, count);
        char printed[48];
        snprintf(printed, sizeof printed, "%se%d", decimal.digits, decimal.point - count);
        if (count < 17 && scalar_real(scalar_from_real(format, strtod(printed, NULL))) != size)
            continue;
        while (decimal.count > 1 && decimal.digits[decimal.count - 1] == '0')
            decimal.digits[--decimal.count] = '\0';
        return decimal;
    }
}

static void print_decimal(Text *text, const Decimal *d)
{
    if (d->point < -4 || d->point > 10) {
        text_format(text, "%c%s%se%d", d->digits[0], d->count > 1 ? "." : "", d->digits + 1,
                    d->point - 1);
    } else if (d->point <= 0) {
        text_append(text, "0.");
        text_repeat(text, '0', (uint32_t)-d->point);
        text_append(text, d->digits);
    } else if (d->point >= d->count) {
        text_append(text, d->digits);
        text_repeat(text, '0', (uint32_t)(d->point - d->count));
    } else {
        text_format(text, "%.*s.%s", d->point, d->digits, d->digits + d->point);
    }
}

static void print_real(Text *text, Scalar value)
{
    double size = scalar_real(value);
    if (size != size) {
        text_append(text, "nan");
        return;
    }
    if (value.bits >> (format_width(value.format) - 1)) {
        text_append_char(text, '-');
        size = -size;
    }
    if (size > 0x1.FFFFFFFFFFFFFp1023) {
        text_append(text, "inf");
        return;
    }
    Decimal decimal = shortest_decimal(value.format, size);
    print_decimal(text, &decimal);
}

void scalar_print(Text *text, Scalar value)
{
    switch (format_class(value.format)) {
    case CLASS_BOOL: text_append(text, value.bits ? "true" : "false"); break;
    case CLASS_SIGNED: text_format(text, "%lld", (long long)scalar_integer(value)); break;
    case CLASS_UNSIGNED: text_format(text, "%llu", (unsigned long long)value.bits); break;
    default: print_real(text, value);
    }
}
