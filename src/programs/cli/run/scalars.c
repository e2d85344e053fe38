/* Single numbers of every width, between a shader's memory and text. The command never sets a
 * locale, so the C library's decimal point is a full stop. */

#include "base/byte_order.h"
#include "base/small_float.h"
#include "base/sure_digits.h"
#include "programs/cli/run/session.h"

#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool type_is_number(const hlspv_run_type *type)
{
    return type->kind <= HLSPV_RUN_FLOAT || type->kind == HLSPV_RUN_ADDRESS;
}

uint32_t number_width(const hlspv_run_type *type)
{
    return type->bit_count ? type->bit_count : 8 * MIN(type->size, 8);
}

static uint64_t all_ones(const hlspv_run_type *type)
{
    return UINT64_MAX >> (64 - number_width(type));
}

static uint64_t load_bits(const hlspv_run_type *type, const void *bytes)
{
    return load_le(bytes, MIN(type->size, sizeof(uint64_t))) >> type->first_bit & all_ones(type);
}

void number_store_bits(const hlspv_run_type *type, void *bytes, uint64_t bits)
{
    size_t size = MIN(type->size, sizeof bits);
    uint64_t mask = all_ones(type) << type->first_bit;
    uint64_t others = type->bit_count ? load_le(bytes, size) & ~mask : 0;
    store_le(bytes, size, others | (bits << type->first_bit & mask));
}

static int64_t load_signed(const hlspv_run_type *type, const void *bytes)
{
    uint64_t sign = UINT64_C(1) << (number_width(type) - 1);
    return (int64_t)((load_bits(type, bytes) ^ sign) - sign);
}

double number_load(const hlspv_run_type *type, const void *bytes)
{
    if (type->kind == HLSPV_RUN_SIGNED)
        return (double)load_signed(type, bytes);
    if (type->kind != HLSPV_RUN_FLOAT)
        return (double)load_bits(type, bytes);
    float single;
    double whole;
    if (type->size == sizeof single)
        return copy_le(&single, bytes, 1, sizeof single), single;
    if (type->size == sizeof whole)
        return copy_le(&whole, bytes, 1, sizeof whole), whole;
    return small_float_value((uint32_t)load_bits(type, bytes), HALF_FRACTION_BITS);
}

void number_store(const hlspv_run_type *type, void *bytes, double value)
{
    if (type->kind != HLSPV_RUN_FLOAT)
        number_store_bits(type, bytes, (uint64_t)(int64_t)value);
    else if (type->size == sizeof(float))
        copy_le(bytes, &(float){(float)value}, 1, sizeof(float));
    else if (type->size == sizeof value)
        copy_le(bytes, &value, 1, sizeof value);
    else
        number_store_bits(type, bytes, small_float_bits(value, HALF_FRACTION_BITS));
}

static bool parse_integer(const hlspv_run_type *type, const char *word, void *bytes)
{
    bool is_negative = *word == '-';
    word += is_negative || *word == '+';
    bool is_hexadecimal = word[0] == '0' && ascii_lower(word[1]) == 'x';
    char *end;
    errno = 0;
    uint64_t size = strtoull(word, &end, is_hexadecimal ? 16 : 10);
    uint64_t most = type->kind == HLSPV_RUN_BOOL ? 1 : all_ones(type);
    /* A hexadecimal number gives the bits, so it may set the sign's. */
    if (type->kind == HLSPV_RUN_SIGNED && (is_negative || !is_hexadecimal))
        most = most / 2 + is_negative;
    else if (is_negative)
        most = 0;
    number_store_bits(type, bytes, is_negative ? 0 - size : size);
    return ascii_is_digit(*word) && !*end && !errno && size <= most;
}

bool number_parse(const hlspv_run_type *type, const char *word, void *bytes)
{
    /* In a buffer, a bool is an unsigned integer. */
    if (type->kind != HLSPV_RUN_FLOAT) {
        word = strcmp(word, "true") == 0 ? "1" : strcmp(word, "false") == 0 ? "0" : word;
        return parse_integer(type, word, bytes);
    }
    char *end;
    number_store(type, bytes,
                 type->size == sizeof(float) ? strtof(word, &end) : strtod(word, &end));
    return end != word && (!*end || strcmp(end, "f") == 0);
}

/* Prints the fewest digits that read back as the same value. */
static void print_finite(String *text, const hlspv_run_type *type, const void *bytes)
{
    double value = number_load(type, bytes), size = value < 0 ? -value : value;
    char digits[32];
    /* A whole number is spelt out while that is short, so that 100 is not 1e+02. */
    if (size < 1e9 && size == (double)(int32_t)size) {
        string_print(text, "%.0f", value);
        return;
    }
    /* A large number would lose its exponent if %g were allowed more digits than it needs. */
    int least = size < 1e9 ? sure_digits(8 * type->size, size) : 1;
    for (int count = least; count <= DBL_DECIMAL_DIG; count++) {
        unsigned char again[sizeof value];
        snprintf(digits, sizeof digits, "%.*g", count, value);
        number_parse(type, digits, again);
        if (load_bits(type, again) == load_bits(type, bytes))
            break;
    }
    string_print(text, "%s", digits);
}

void number_print(String *text, const hlspv_run_type *type, const void *bytes, bool is_json)
{
    double value = number_load(type, bytes);
    if (type->kind == HLSPV_RUN_BOOL)
        string_print(text, load_bits(type, bytes) ? "true" : "false");
    else if (type->kind == HLSPV_RUN_SIGNED)
        string_print(text, "%" PRId64, load_signed(type, bytes));
    else if (type->kind == HLSPV_RUN_ADDRESS && !is_json)
        string_print(text, "0x%" PRIx64, load_bits(type, bytes));
    else if (type->kind != HLSPV_RUN_FLOAT)
        string_print(text, "%" PRIu64, load_bits(type, bytes));
    else if (isnan(value))
        string_print(text, is_json ? "\"NaN\"" : "nan");
    else if (isinf(value))
        string_print(text, is_json ? "\"%sInfinity\"" : "%sinf", value < 0 ? "-" : "");
    else
        print_finite(text, type, bytes);
}
