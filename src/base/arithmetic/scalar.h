/* Arithmetic on one number, as the GPU would do it. The checker and the IR both fold with this,
 * so that a constant has one value however it is reached. */
#pragma once

#include "base/text.h"

typedef enum {
    FORMAT_BOOL,
    FORMAT_I8,
    FORMAT_U8,
    FORMAT_I16,
    FORMAT_U16,
    FORMAT_I32,
    FORMAT_U32,
    FORMAT_I64,
    FORMAT_U64,
    FORMAT_F16,
    FORMAT_F32,
    FORMAT_F64,
    FORMAT_COUNT
} ScalarFormat;

/* In the order of the opcode columns of tables. */
typedef enum { CLASS_FLOAT, CLASS_SIGNED, CLASS_UNSIGNED, CLASS_BOOL, CLASS_COUNT } ScalarClass;

typedef struct {
    ScalarFormat format;
    uint64_t bits; /* the format's own encoding, with zeros above it */
} Scalar;

typedef enum {
    OPERATOR_ADD,
    OPERATOR_SUBTRACT,
    OPERATOR_MULTIPLY,
    OPERATOR_DIVIDE,
    OPERATOR_REMAINDER,  /* has the sign of the dividend */
    OPERATOR_MODULO,     /* has the sign of the divisor */
    OPERATOR_SHIFT_LEFT, /* the count is taken modulo the width */
    OPERATOR_SHIFT_RIGHT,
    OPERATOR_BIT_AND,
    OPERATOR_BIT_OR,
    OPERATOR_BIT_XOR,
    OPERATOR_EQUAL,
    OPERATOR_NOT_EQUAL, /* true of a NaN, unlike the other comparisons */
    OPERATOR_LESS,
    OPERATOR_LESS_EQUAL,
    OPERATOR_GREATER,
    OPERATOR_GREATER_EQUAL,
    OPERATOR_AND,
    OPERATOR_OR,
    OPERATOR_PLUS, /* the unary ones */
    OPERATOR_NEGATE,
    OPERATOR_COMPLEMENT,
    OPERATOR_NOT,
    OPERATOR_COUNT
} Operator;

const char *operator_spelling(Operator op);
bool operator_is_comparison(Operator op);
bool operator_is_shift(Operator op);
/* `/` or either `%`. */
bool operator_divides(Operator op);
/* `&`, `|` or `^`. */
bool operator_is_bitwise(Operator op);

ScalarClass format_class(ScalarFormat format);
/* In bits. A bool has 1. */
uint32_t format_width(ScalarFormat format);
ScalarFormat format_of(ScalarClass scalar_class, uint32_t width);

/* These convert as a cast does: integers wrap, reals round to nearest, and a real that is out of
 * an integer's range saturates. */
Scalar scalar_from_integer(ScalarFormat format, int64_t value);
Scalar scalar_from_real(ScalarFormat format, double value);
Scalar scalar_convert(Scalar value, ScalarFormat format);
int64_t scalar_integer(Scalar value);
double scalar_real(Scalar value);
bool scalar_is_true(Scalar value);

Scalar scalar_unary(Operator op, Scalar operand);
/* Works in the left operand's format; the right one has the same width, but for a shift.
 * Returns false where there is no defined result, as for an integer divided by zero. */
bool scalar_binary(Operator op, Scalar left, Scalar right, Scalar *result);

Scalar scalar_magnitude(Scalar value);
/* Rounds a real to a whole number: down if `direction` is -1, towards zero if it is 0, and up if it
 * is 1. */
Scalar scalar_whole(Scalar value, int direction);
/* The place of the highest bit that is set, or -1 if none is. */
int64_t highest_bit(uint64_t bits);
uint64_t count_bits(uint64_t bits);

/* A number of at most this many decimal digits fits in 64 bits. */
enum { MOST_EXACT_DIGITS = 19 };

/* Appends the decimal digits that begin the text to a number, and returns their end. */
static inline const char *append_digits(const char *text, uint64_t *number)
{
    for (; ascii_is_digit(*text); text++)
        *number = *number * 10 + (uint64_t)(*text - '0');
    return text;
}

/* Computes digits * 10^exponent, correctly rounded. Returns false in the hard cases, for which the
 * caller needs scalar_parse_real. */
bool scalar_from_decimal(ScalarFormat format, uint64_t digits, int32_t exponent, Scalar *result);
/* Reads a decimal or hexadecimal real with no sign or suffix, in any locale. */
Scalar scalar_parse_real(Context *context, ScalarFormat format, const char *text, size_t length);
/* The shortest text that reads back as the same value; "inf" and "nan" for those. */
void scalar_print(Text *text, Scalar value);
