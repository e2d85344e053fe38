/* Scalar arithmetic and its text, against values worked out by hand or by the C library. */
#include "base/arithmetic/scalar.h"
#include "base/context.h"
#include "check.h"
#include "random.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t half(double value)
{
    return scalar_from_real(FORMAT_F16, value).bits;
}

static void check_halves(void)
{
    bool all_return = true;
    bool ties_go_even = true;
    for (uint64_t bits = 0; bits < 0x7BFF; bits++) {
        double low = scalar_real((Scalar){FORMAT_F16, bits});
        double high = scalar_real((Scalar){FORMAT_F16, bits + 1});
        all_return &= low < high && half(low) == bits && half(-low) == (bits | 0x8000);
        ties_go_even &= half((low + high) / 2) == bits + (bits & 1);
    }
    CHECK(all_return);
    CHECK(ties_go_even);
    CHECK(half(1) == 0x3C00 && half(0x1p-24) == 1 && half(0.1) == 0x2E66);
    CHECK(half(65519) == 0x7BFF && half(65520) == 0x7C00);
}

static int64_t apply(ScalarFormat format, int64_t left, Operator op, int64_t right)
{
    Scalar result = {0};
    CHECK(scalar_binary(op, scalar_from_integer(format, left), scalar_from_integer(format, right),
                        &result));
    return scalar_integer(result);
}

static void check_integers(void)
{
    CHECK(apply(FORMAT_I32, -7, OPERATOR_REMAINDER, 3) == -1);
    CHECK(apply(FORMAT_U32, -7, OPERATOR_DIVIDE, 2) == 2147483644);
    CHECK(apply(FORMAT_I64, INT64_MIN, OPERATOR_DIVIDE, -1) == INT64_MIN);
    CHECK(apply(FORMAT_I16, 32767, OPERATOR_ADD, 1) == -32768);
    CHECK(apply(FORMAT_I32, -16, OPERATOR_SHIFT_RIGHT, 34) == -4);
    CHECK(apply(FORMAT_U32, -1, OPERATOR_GREATER, 1) && apply(FORMAT_I32, -1, OPERATOR_LESS, 1));
    Scalar zero = {FORMAT_I32, 0};
    CHECK(!scalar_binary(OPERATOR_DIVIDE, zero, zero, &zero));
}

static void check_reals(void)
{
    Scalar zero = {FORMAT_F32, 0};
    Scalar nan;
    CHECK(scalar_binary(OPERATOR_DIVIDE, zero, zero, &nan) && nan.bits == 0x7FC00000);
    for (Operator op = OPERATOR_EQUAL; op <= OPERATOR_GREATER_EQUAL; op++) {
        Scalar result;
        CHECK(scalar_binary(op, nan, nan, &result) && result.bits == (op == OPERATOR_NOT_EQUAL));
    }
    CHECK(apply(FORMAT_F32, -7, OPERATOR_REMAINDER, 3) == -1);
    CHECK(!scalar_is_true(scalar_unary(OPERATOR_NEGATE, zero)) && scalar_is_true(nan));
    CHECK(scalar_convert(nan, FORMAT_I32).bits == 0);
    CHECK(scalar_from_real(FORMAT_I32, -1e20).bits == 0x80000000);
    CHECK(scalar_from_real(FORMAT_U32, 1e20).bits == UINT32_MAX);
    CHECK(scalar_from_real(FORMAT_U32, -3).bits == 0);
    CHECK(scalar_real(scalar_convert((Scalar){FORMAT_U64, UINT64_MAX}, FORMAT_F32)) == 0x1p64);
}

static const char *printed(Context *context, Scalar value)
{
    Text text = {.context = context};
    scalar_print(&text, value);
    return text_string(&text);
}

static void check_text(Context *context, void *unused)
{
    static const char spellings[][12] = {"0",       "-0",   "0.1",    "1500", "12.25",
                                         "0.00001", "1e-6", "3.4e38", "-inf"};
    for (uint32_t i = 0; i < COUNT_OF(spellings); i++) {
        Scalar value = scalar_from_real(FORMAT_F32, strtod(spellings[i], NULL));
        CHECK(!strcmp(printed(context, value), spellings[i]));
    }
    CHECK(scalar_real(scalar_parse_real(context, FORMAT_F64, "0x1.8p3", 7)) == 12);

    bool all_return = true;
    uint64_t state = 1;
    for (uint32_t i = 0; i < 4000; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        Scalar value = i % 2 ? (Scalar){FORMAT_F32, (state >> 33) % 0x7F800000}
                             : (Scalar){FORMAT_F64, (state >> 1) % 0x7FF0000000000000};
        const char *text = printed(context, value);
        all_return &=
            scalar_parse_real(context, value.format, text, strlen(text)).bits == value.bits;
    }
    CHECK(all_return);
    (void)unused;
}

/* Up to 20 digits, with the point anywhere, and near powers of two, where the spacing changes. */
static void check_long_decimals(Context *context, void *unused)
{
    bool all_agree = true;
    uint64_t state = 1;
    for (uint32_t i = 0; i < 100000; i++) {
        double near = (double)(UINT64_C(1) << below(&state, 40)) / (1 << 20);
        near *= i % 4 ? 1 + below(&state, INT32_MAX) * 0x1p-31 : 1 - below(&state, 4) * 0x1p-53;
        char text[48];
        size_t length = (size_t)snprintf(text, sizeof text, "%#.*g", 14 + (int)(i % 7), near);
        if (!strchr(text, 'e'))
            text[length - 1] = (char)('0' + below(&state, 10));
        all_agree &=
            scalar_real(scalar_parse_real(context, FORMAT_F64, text, length)) == strtod(text, NULL);
        all_agree &=
            scalar_real(scalar_parse_real(context, FORMAT_F32, text, length)) == strtof(text, NULL);
    }
    CHECK(all_agree);
    (void)unused;
}

int main(void)
{
    Context context = {0};
    check_halves();
    check_integers();
    check_reals();
    CHECK(context_guard(&context, check_text, NULL));
    CHECK(context_guard(&context, check_long_decimals, NULL));
    arena_release(&context.arena);
    return check_status();
}
