/* Vectors and matrices of reals: products, geometry and inverses. Each is written once, as a series
 * of steps, and a step is a loop over the lanes in the call's format. Sums run from the first term
 * to the last, and nothing is fused, as in the folder. */
#include <string.h>

#include "runner/arithmetic/kernel_row.h"

/* Defines a function that applies an expression to up to three arrays over the lanes. */
#define STEP(name, arity, expression)                                                          \
    LANE_LOOP(name##_16, F16, F16, arity, expression)                                          \
    LANE_LOOP(name##_32, F32, F32, arity, expression)                                          \
    LANE_LOOP(name##_64, F64, F64, arity, expression)                                          \
    static void name(const KernelCall *call, void *result, const void *a, const void *b,       \
                     const void *c)                                                            \
    {                                                                                          \
        ScalarFormat format = call->results[0].shape.format;                                   \
        if (format == FORMAT_F32)                                                              \
            name##_32(result, a, b, c, call->lane_count);                                      \
        else                                                                                   \
            (format == FORMAT_F16 ? name##_16 : name##_64)(result, a, b, c, call->lane_count); \
    }

STEP(negate, 1, -a)
STEP(take_magnitude, 1, FOR_REAL(magnitude, a))
STEP(take_root, 1, FOR_REAL(root, a))
STEP(subtract, 2, a - b)
STEP(multiply, 2, (a * b))
STEP(divide, 2, a / b)
STEP(add_product, 3, a + ROUNDED(b * c))
STEP(subtract_product, 3, a - ROUNDED(b * c))
STEP(subtract_product_twice, 3, a - 2 * b * c)
STEP(negate_unless_negative, 2, b < 0 ? a : -a)
STEP(zero_if_negative, 2, b < 0 ? 0 : a)
STEP(refracted_cosine_squared, 2, 1 - a * a * (1 - b * b))

/* The arrays of one scalar of an operand and of the result. */
static ALWAYS_INLINE const void *in(const KernelCall *call, uint32_t operand, size_t scalar)
{
    return scalar_lanes(call, &call->operands[operand], scalar);
}

static ALWAYS_INLINE void *out(const KernelCall *call, size_t scalar)
{
    return scalar_lanes(call, call->results, scalar);
}

static void copy(const KernelCall *call, void *result, const void *a)
{
    memcpy(result, a, (size_t)call->lane_count * (has_wide_items(call->results) ? 8 : 4));
}

/* Adds one product to a sum, which the term numbered 0 begins. */
static void add_term(const KernelCall *call, void *sum, size_t term, const void *a, const void *b)
{
    if (term)
        add_product(call, sum, sum, a, b);
    else
        multiply(call, sum, a, b, NULL);
}

static void dot_of(const KernelCall *call, void *sum, uint32_t first, uint32_t second)
{
    for (size_t i = 0; i < scalars_in(call->operands); i++)
        add_term(call, sum, i, in(call, first, i), in(call, second, i));
}

static void dot(const KernelCall *call)
{
    dot_of(call, out(call, 0), 0, 1);
}

static void scale(const KernelCall *call)
{
    for (size_t i = 0; i < scalars_in(call->results); i++)
        multiply(call, out(call, i), in(call, 0, i), in(call, 1, 0), NULL);
}

/* Every product is one of matrices, if a vector is taken as a row or as a column. */
static void matrix_product(const KernelCall *call, size_t rows, size_t terms, size_t columns)
{
    for (size_t column = 0; column < columns; column++) {
        for (size_t row = 0; row < rows; row++) {
            for (size_t i = 0; i < terms; i++)
                add_term(call, out(call, column * rows + row), i, in(call, 0, i * rows + row),
                         in(call, 1, column * terms + i));
        }
    }
}

#define RESULT (call->results[0].shape)
#define LEFT (call->operands[0].shape)
#define RIGHT (call->operands[1].shape)

KERNEL_FROM(matrix_times, matrix_product, LEFT.rows, LEFT.columns, RIGHT.columns)
KERNEL_FROM(vector_times, matrix_product, 1, LEFT.rows, RIGHT.columns)
KERNEL_FROM(outer_product, matrix_product, LEFT.rows, 1, RIGHT.rows)

static bool has_size(ValueShape shape, uint32_t rows, uint32_t columns)
{
    return shape.rows == rows && shape.columns == columns;
}

static bool fits_matrix_times(const KernelCall *call)
{
    return LEFT.columns == RIGHT.rows && has_size(RESULT, LEFT.rows, RIGHT.columns);
}

static bool fits_vector_times(const KernelCall *call)
{
    return has_size(LEFT, RIGHT.rows, 1) && has_size(RESULT, RIGHT.columns, 1);
}

static bool fits_outer_product(const KernelCall *call)
{
    return LEFT.columns == 1 && RIGHT.columns == 1 && has_size(RESULT, LEFT.rows, RIGHT.rows);
}

static bool fits_transpose(const KernelCall *call)
{
    return has_size(RESULT, LEFT.columns, LEFT.rows);
}

static bool is_square(const KernelCall *call)
{
    return LEFT.rows == LEFT.columns && LEFT.rows >= 2 && LEFT.rows <= 4;
}

static bool has_three_components(const KernelCall *call)
{
    return has_size(LEFT, 3, 1);
}

static void transpose(const KernelCall *call)
{
    for (size_t column = 0; column < LEFT.columns; column++) {
        for (size_t row = 0; row < LEFT.rows; row++)
            copy(call, out(call, row * LEFT.columns + column),
                 in(call, 0, column * LEFT.rows + row));
    }
}

/* The determinant of the rows and columns whose bits are set, expanded along the first column. */
static void minor_of(const KernelCall *call, void *result, uint32_t rows, uint32_t columns)
{
    size_t column = (size_t)highest_bit(columns & (0 - columns));
    uint32_t other_columns = columns & (columns - 1);
    for (uint32_t row = 0, term = 0; row < LEFT.rows; row++) {
        if (!(rows >> row & 1))
            continue;
        const void *element = in(call, 0, column * LEFT.rows + row);
        if (!other_columns) {
            copy(call, result, element);
            return;
        }
        LaneArray rest;
        minor_of(call, &rest, rows ^ 1U << row, other_columns);
        if (term % 2)
            subtract_product(call, result, result, element, &rest);
        else
            add_term(call, result, term, element, &rest);
        term++;
    }
}

static void determinant(const KernelCall *call)
{
    uint32_t all = (uint32_t)low_ones(LEFT.rows);
    minor_of(call, out(call, 0), all, all);
}

static void invert(const KernelCall *call)
{
    uint32_t all = (uint32_t)low_ones(LEFT.rows);
    LaneArray whole;
    minor_of(call, &whole, all, all);
    for (uint32_t column = 0; column < LEFT.rows; column++) {
        for (uint32_t row = 0; row < LEFT.rows; row++) {
            void *element = out(call, column * LEFT.rows + row);
            minor_of(call, element, all ^ 1U << column, all ^ 1U << row);
            divide(call, element, element, &whole, NULL);
            if ((row + column) % 2)
                negate(call, element, element, NULL, NULL);
        }
    }
}

static void cross(const KernelCall *call)
{
    for (size_t i = 0; i < 3; i++) {
        size_t next = (i + 1) % 3;
        size_t last = (i + 2) % 3;
        multiply(call, out(call, i), in(call, 0, next), in(call, 1, last), NULL);
        subtract_product(call, out(call, i), out(call, i), in(call, 1, next), in(call, 0, last));
    }
}

/* The length of the only operand, or the distance between two. A scalar is not squared, since that
 * could overflow. */
static void measure(const KernelCall *call, void *result)
{
    size_t count = scalars_in(call->operands);
    LaneArray difference;
    for (size_t i = 0; i < count; i++) {
        const void *side = in(call, 0, i);
        if (call->operand_count == 2) {
            subtract(call, &difference, side, in(call, 1, i), NULL);
            side = &difference;
        }
        if (count == 1)
            take_magnitude(call, result, side, NULL, NULL);
        else
            add_term(call, result, i, side, side);
    }
    if (count > 1)
        take_root(call, result, result, NULL, NULL);
}

KERNEL_FROM(length, measure, out(call, 0))

static void normalize(const KernelCall *call)
{
    LaneArray size;
    measure(call, &size);
    for (size_t i = 0; i < scalars_in(call->results); i++)
        divide(call, out(call, i), in(call, 0, i), &size, NULL);
}

static void face_forward(const KernelCall *call)
{
    LaneArray cosine;
    dot_of(call, &cosine, 2, 1);
    for (size_t i = 0; i < scalars_in(call->results); i++)
        negate_unless_negative(call, out(call, i), in(call, 0, i), &cosine, NULL);
}

static void reflect(const KernelCall *call)
{
    LaneArray cosine;
    dot_of(call, &cosine, 1, 0);
    for (size_t i = 0; i < scalars_in(call->results); i++)
        subtract_product_twice(call, out(call, i), in(call, 0, i), &cosine, in(call, 1, i));
}

static void refract(const KernelCall *call)
{
    const void *ratio = in(call, 2, 0);
    LaneArray cosine, squared, bend;
    dot_of(call, &cosine, 1, 0);
    refracted_cosine_squared(call, &squared, ratio, &cosine, NULL);
    take_root(call, &bend, &squared, NULL, NULL);
    add_product(call, &bend, &bend, ratio, &cosine);
    for (size_t i = 0; i < scalars_in(call->results); i++) {
        multiply(call, out(call, i), ratio, in(call, 0, i), NULL);
        subtract_product(call, out(call, i), out(call, i), &bend, in(call, 1, i));
        zero_if_negative(call, out(call, i), out(call, i), &squared, NULL);
    }
}

#define REACHING_ROW(op, signature, reach, function, test)               \
    {                                                                    \
        op, ON_REALS, signature, reach, .kernel = function, .fits = test \
    }
#define ROW(op, signature, function, test) \
    REACHING_ROW(op, signature, READS_WHOLE_OPERANDS, function, test)

const KernelRow linear_kernels[] = {
    {SpvOpVectorTimesScalar, ON_REALS, "T:Tt", .kernel = scale},
    {SpvOpMatrixTimesScalar, ON_REALS, "T:Tt", .kernel = scale},
    ROW(SpvOpDot, "t:TT", dot, NULL),
    REACHING_ROW(SpvOpMatrixTimesVector, "*:T*", READS_ROW_AND_COLUMN, matrix_times,
                 fits_matrix_times),
    REACHING_ROW(SpvOpMatrixTimesMatrix, "*:T*", READS_ROW_AND_COLUMN, matrix_times,
                 fits_matrix_times),
    REACHING_ROW(SpvOpVectorTimesMatrix, "*:T*", READS_ROW_AND_COLUMN, vector_times,
                 fits_vector_times),
    REACHING_ROW(SpvOpOuterProduct, "*:T*", READS_ROW_AND_COLUMN, outer_product,
                 fits_outer_product),
    ROW(SpvOpTranspose, "*:T", transpose, fits_transpose),
    ROW(GLSL_OP(Determinant), "t:T", determinant, is_square),
    ROW(GLSL_OP(MatrixInverse), "T:T", invert, is_square),
    REACHING_ROW(GLSL_OP(Cross), "T:TT", READS_OTHER_COMPONENTS, cross, has_three_components),
    ROW(GLSL_OP(Length), "t:T", length, NULL),
    ROW(GLSL_OP(Distance), "t:TT", length, NULL),
    ROW(GLSL_OP(Normalize), "T:T", normalize, NULL),
    ROW(GLSL_OP(FaceForward), "T:TTT", face_forward, NULL),
    ROW(GLSL_OP(Reflect), "T:TT", reflect, NULL),
    ROW(GLSL_OP(Refract), "T:TTt", refract, NULL),
    {0},
};
