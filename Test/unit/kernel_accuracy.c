/* The runner's kernels for single numbers, over edge values and seeded ones. They must give the
 * folder's bits where the folder has a result, and otherwise agree with the C library. */
#include "base/arithmetic/elementary.h"
#include "check.h"
#include "random.h"
#include "runner/arithmetic/kernel_row.h"

#include <math.h>

#ifndef ROUNDS
#define ROUNDS 40
#endif
/* An odd count, so that the tail of a vectorized loop runs too. */
enum { LANES = 127 };

static uint64_t seed = 1;

static uint64_t random_bits(uint32_t width)
{
    uint64_t bits = 0;
    for (int i = 0; i < 4; i++)
        bits = bits << 16 | below(&seed, 1 << 16);
    return bits & low_ones(width);
}

static uint64_t random_number(ScalarFormat format)
{
    static const double edges[] = {0,         0.5,       1,        1.5,    2,       2.5,
                                   3,         255,       65504,    65520,  0x1p23,  0x1p31,
                                   0x1p32,    0x1p52,    0x1p63,   0x1p64, 0x1p-14, 0x1p-126,
                                   0x1p-1022, HALF_TURN, INFINITY, NAN};
    uint32_t width = format_width(format);
    double sign = below(&seed, 2) ? 1 : -1;
    uint64_t edge = scalar_from_real(format, sign * edges[below(&seed, COUNT_OF(edges))]).bits;
    switch (below(&seed, 6)) {
    case 0: return edge;
    case 1: return (edge + below(&seed, 3) - 1) & low_ones(width);
    case 2: return scalar_from_real(format, sign * below(&seed, 1 << 24) * 0x1p-24).bits;
    case 3: return scalar_from_real(format, sign * below(&seed, 1 << 24) * 0x1p-18).bits;
    case 4: return random_bits(width) >> below(&seed, width);
    default: return random_bits(width);
    }
}

/* Gives the bits that one lane should have, or false if any will do. */
typedef struct Trial Trial;
struct Trial {
    uint32_t op, arity;
    ScalarFormat from, to;
    bool (*expect)(const Trial *trial, const Scalar *x, Scalar *expected);
    const void *row;
    uint32_t tolerance; /* in units of the last place */
};

static bool is_near(const Trial *trial, Scalar expected, uint64_t got)
{
    if (format_class(trial->to) == CLASS_FLOAT && isnan(scalar_real(expected)))
        return isnan(scalar_real((Scalar){trial->to, got}));
    return MAX(got, expected.bits) - MIN(got, expected.bits) <= trial->tolerance;
}

static void fill_operands(const Trial *trial, const KernelCall *call, uint32_t round)
{
    for (uint32_t lane = 0; lane < LANES; lane++) {
        for (uint32_t i = 0; i < trial->arity; i++)
            set_item_bits(&call->operands[i], lane, random_number(trial->from));
        /* A sum that nearly cancels is the hard case of a fused one. */
        if (trial->op == GLSL_OP(Fma) && lane % 4 == 0)
            set_item_real(&call->operands[2], lane,
                          -item_real(&call->operands[0], lane) *
                              item_real(&call->operands[1], lane));
        /* One far angle or whole exponent would send the whole wave down the slow path. */
        const LaneValue *last = &call->operands[trial->arity - 1];
        double x = trial->from == FORMAT_F32 && round % 2 ? item_real(last, lane) : NAN;
        if (trial->op == GLSL_OP(Pow) ? x == floor(x) : trial->arity == 1 && fabs(x) > 1e6)
            set_item_real(last, lane, below(&seed, 1000000) + 0.5);
    }
}

static bool passes(Trial trial)
{
    LaneArray arrays[4];
    KernelCall call = {.result_count = 1, .operand_count = trial.arity, .lane_count = LANES};
    call.results[0] = (LaneValue){&arrays[3], {trial.to, 1, 1}};
    for (uint32_t i = 0; i < trial.arity; i++)
        call.operands[i] = (LaneValue){&arrays[i], {trial.from, 1, 1}};
    Kernel *kernel = trial.op < FIRST_GLSL_KERNEL
                         ? kernel_for_op(trial.op, &call).run
                         : kernel_for_glsl(trial.op - FIRST_GLSL_KERNEL, &call).run;
    uint32_t compared = 0;
    for (uint32_t round = 0; kernel && round < ROUNDS; round++) {
        fill_operands(&trial, &call, round);
        kernel(&call);
        for (uint32_t lane = 0; lane < LANES; lane++) {
            Scalar x[3];
            Scalar expected;
            for (uint32_t i = 0; i < 3; i++)
                x[i] =
                    (Scalar){trial.from, i < trial.arity ? item_bits(&call.operands[i], lane) : 0};
            if (!trial.expect(&trial, x, &expected))
                continue;
            compared++;
            if (is_near(&trial, expected, item_bits(call.results, lane)))
                continue;
            fprintf(stderr, "op %#x from format %d to %d: %a, %a, %a gave %a, not %a\n", trial.op,
                    trial.from, trial.to, scalar_real(x[0]), scalar_real(x[1]), scalar_real(x[2]),
                    scalar_real((Scalar){trial.to, item_bits(call.results, lane)}),
                    scalar_real(expected));
            return false;
        }
    }
    return compared > 0;
}

static bool expect_operator(const Trial *trial, const Scalar *x, Scalar *expected)
{
    Operator op = *(const Operator *)trial->row;
    *expected = scalar_unary(op, x[0]);
    return trial->arity == 1 || scalar_binary(op, x[0], x[1], expected);
}

static void check_operators(void)
{
    static const struct {
        Operator op;
        uint32_t opcodes[CLASS_COUNT];
    } rows[] = {
        {OPERATOR_ADD, {SpvOpFAdd, SpvOpIAdd, SpvOpIAdd}},
        {OPERATOR_SUBTRACT, {SpvOpFSub, SpvOpISub, SpvOpISub}},
        {OPERATOR_MULTIPLY, {SpvOpFMul, SpvOpIMul, SpvOpIMul}},
        {OPERATOR_DIVIDE, {SpvOpFDiv, SpvOpSDiv, SpvOpUDiv}},
        {OPERATOR_REMAINDER, {SpvOpFRem, SpvOpSRem, SpvOpUMod}},
        {OPERATOR_MODULO, {SpvOpFMod, SpvOpSMod, SpvOpUMod}},
        {OPERATOR_SHIFT_LEFT, {0, SpvOpShiftLeftLogical, SpvOpShiftLeftLogical}},
        {OPERATOR_SHIFT_RIGHT, {0, SpvOpShiftRightArithmetic, SpvOpShiftRightLogical}},
        {OPERATOR_BIT_AND, {0, SpvOpBitwiseAnd, SpvOpBitwiseAnd, SpvOpLogicalAnd}},
        {OPERATOR_BIT_OR, {0, SpvOpBitwiseOr, SpvOpBitwiseOr, SpvOpLogicalOr}},
        {OPERATOR_BIT_XOR, {0, SpvOpBitwiseXor, SpvOpBitwiseXor}},
        {OPERATOR_EQUAL, {SpvOpFOrdEqual, SpvOpIEqual, SpvOpIEqual, SpvOpLogicalEqual}},
        {OPERATOR_NOT_EQUAL,
         {SpvOpFUnordNotEqual, SpvOpINotEqual, SpvOpINotEqual, SpvOpLogicalNotEqual}},
        {OPERATOR_LESS, {SpvOpFOrdLessThan, SpvOpSLessThan, SpvOpULessThan}},
        {OPERATOR_LESS_EQUAL, {SpvOpFOrdLessThanEqual, SpvOpSLessThanEqual, SpvOpULessThanEqual}},
        {OPERATOR_GREATER, {SpvOpFOrdGreaterThan, SpvOpSGreaterThan, SpvOpUGreaterThan}},
        {OPERATOR_GREATER_EQUAL,
         {SpvOpFOrdGreaterThanEqual, SpvOpSGreaterThanEqual, SpvOpUGreaterThanEqual}},
        {OPERATOR_NEGATE, {SpvOpFNegate, SpvOpSNegate, SpvOpSNegate}},
        {OPERATOR_COMPLEMENT, {0, SpvOpNot, SpvOpNot, SpvOpLogicalNot}},
    };
    for (uint32_t i = 0; i < COUNT_OF(rows); i++) {
        for (ScalarFormat format = 0; format < FORMAT_COUNT; format++) {
            uint32_t opcode = rows[i].opcodes[format_class(format)];
            ScalarFormat to = operator_is_comparison(rows[i].op) ? FORMAT_BOOL : format;
            if (opcode)
                CHECK(passes((Trial){opcode, rows[i].op < OPERATOR_PLUS ? 2 : 1, format, to,
                                     expect_operator, &rows[i].op, 0}));
        }
    }
}

static bool expect_conversion(const Trial *trial, const Scalar *x, Scalar *expected)
{
    *expected = scalar_convert(x[0], trial->to);
    return true;
}

static void check_conversions(void)
{
    static const uint32_t opcodes[3][3] = {{SpvOpFConvert, SpvOpConvertFToS, SpvOpConvertFToU},
                                           {SpvOpConvertSToF, SpvOpSConvert, SpvOpSConvert},
                                           {SpvOpConvertUToF, SpvOpUConvert, SpvOpUConvert}};
    for (ScalarFormat from = FORMAT_I8; from < FORMAT_COUNT; from++) {
        for (ScalarFormat to = FORMAT_I8; to < FORMAT_COUNT; to++)
            CHECK(passes((Trial){opcodes[format_class(from)][format_class(to)], 1, from, to,
                                 expect_conversion, NULL, 0}));
    }
}

static bool expect_bits(const Trial *trial, const Scalar *x, Scalar *expected)
{
    uint32_t width = format_width(trial->from);
    uint64_t bits = x[0].bits;
    int64_t a = scalar_integer(x[0]);
    uint64_t value = 0;
    switch (trial->op) {
    case SpvOpBitCount: value = count_bits(bits); break;
    case GLSL_OP(FindILsb): value = (uint64_t)highest_bit(bits & (0 - bits)); break;
    case GLSL_OP(FindUMsb): value = (uint64_t)highest_bit(bits); break;
    case GLSL_OP(FindSMsb): value = (uint64_t)highest_bit((uint64_t)(a < 0 ? ~a : a)); break;
    case GLSL_OP(SAbs): value = scalar_magnitude(x[0]).bits; break;
    default:
        for (uint32_t i = 0; i < width; i++)
            value = value << 1 | (bits >> i & 1);
    }
    *expected = (Scalar){trial->to, value & low_ones(width)};
    return true;
}

static void check_bits(void)
{
    static const uint32_t ops[] = {SpvOpBitCount,     SpvOpBitReverse,   GLSL_OP(FindILsb),
                                   GLSL_OP(FindUMsb), GLSL_OP(FindSMsb), GLSL_OP(SAbs)};
    for (uint32_t i = 0; i < COUNT_OF(ops); i++) {
        for (ScalarFormat format = FORMAT_I8; format <= FORMAT_I64; format += 2)
            CHECK(passes((Trial){ops[i], 1, format, format, expect_bits, NULL, 0}));
    }
}

typedef struct {
    uint32_t op;
    double (*library)(double), (*folder)(double);
} FunctionRow;

static bool expect_library(const Trial *trial, const Scalar *x, Scalar *expected)
{
    *expected =
        scalar_from_real(trial->to, ((const FunctionRow *)trial->row)->library(scalar_real(x[0])));
    return true;
}

static bool expect_folder(const Trial *trial, const Scalar *x, Scalar *expected)
{
    double real = scalar_real(x[0]);
    *expected = scalar_from_real(
        trial->to, isfinite(real) ? ((const FunctionRow *)trial->row)->folder(real) : NAN);
    return isfinite(scalar_real(*expected));
}

static bool expect_of_several(const Trial *trial, const Scalar *x, Scalar *expected)
{
    double a = scalar_real(x[0]), b = scalar_real(x[1]), c = scalar_real(x[2]);
    double value = trial->op == GLSL_OP(Atan2) ? atan2(a, b)
                   : trial->op == GLSL_OP(Pow) ? pow(a, b)
                   : trial->to == FORMAT_F32   ? fmaf((float)a, (float)b, (float)c)
                                               : fma(a, b, c);
    *expected = scalar_from_real(trial->to, value);
    /* Vulkan defines fewer powers than C does. */
    return trial->op != GLSL_OP(Pow) || (a > 0 && isfinite(a) && isfinite(b));
}

static void check_exact_functions(void)
{
    static const FunctionRow rows[] = {
        {GLSL_OP(Floor), floor, NULL}, {GLSL_OP(Ceil), ceil, NULL},
        {GLSL_OP(Trunc), trunc, NULL}, {GLSL_OP(RoundEven), rint, NULL},
        {GLSL_OP(FAbs), fabs, NULL},   {GLSL_OP(Sqrt), sqrt, NULL},
    };
    for (ScalarFormat format = FORMAT_F16; format <= FORMAT_F64; format++) {
        for (uint32_t i = 0; i < COUNT_OF(rows); i++)
            CHECK(passes((Trial){rows[i].op, 1, format, format, expect_library, &rows[i], 0}));
        CHECK(passes((Trial){GLSL_OP(Fma), 3, format, format, expect_of_several, NULL, 0}));
    }
}

/* The library's double, rounded, is off by one where the true value is next to a tie. */
static void check_inexact_functions(void)
{
    static const FunctionRow rows[] = {
        {GLSL_OP(Exp), exp, elementary_exp},
        {GLSL_OP(Exp2), exp2, elementary_exp2},
        {GLSL_OP(Log), log, elementary_log},
        {GLSL_OP(Log2), log2, elementary_log2},
        {GLSL_OP(Sin), sin, elementary_sin},
        {GLSL_OP(Cos), cos, elementary_cos},
        {GLSL_OP(Tan), tan, elementary_tan},
        {GLSL_OP(Asin), asin, elementary_asin},
        {GLSL_OP(Acos), acos, elementary_acos},
        {GLSL_OP(Atan), atan, elementary_atan},
        {GLSL_OP(Sqrt), sqrt, elementary_sqrt},
        {GLSL_OP(Sinh), sinh, NULL},
        {GLSL_OP(Cosh), cosh, NULL},
        {GLSL_OP(Tanh), tanh, NULL},
        {GLSL_OP(Asinh), asinh, NULL},
        {GLSL_OP(Acosh), acosh, NULL},
        {GLSL_OP(Atanh), atanh, NULL},
    };
    for (ScalarFormat format = FORMAT_F16; format <= FORMAT_F32; format++) {
        for (uint32_t i = 0; i < COUNT_OF(rows); i++) {
            CHECK(passes((Trial){rows[i].op, 1, format, format, expect_library, &rows[i], 1}));
            if (rows[i].folder && format == FORMAT_F32)
                CHECK(passes((Trial){rows[i].op, 1, format, format, expect_folder, &rows[i], 0}));
        }
        CHECK(passes((Trial){GLSL_OP(Atan2), 2, format, format, expect_of_several, NULL, 1}));
        CHECK(passes((Trial){GLSL_OP(Pow), 2, format, format, expect_of_several, NULL, 1}));
    }
}

static bool is_same(double a, double b)
{
    return double_to_bits(a) == double_to_bits(b) || (isnan(a) && isnan(b));
}

static void check_doubles(void)
{
    bool roots_agree = true, scalings_agree = true, fractions_agree = true;
    for (uint32_t i = 0; i < ROUNDS * LANES; i++) {
        double x = double_from_bits(random_number(FORMAT_F64));
        int shift = (int)below(&seed, 4400) - 2200;
        int expected;
        int32_t exponent;
        roots_agree &= is_same(double_root_by_digits(x), sqrt(x));
        scalings_agree &= is_same(double_scaled(x, shift), ldexp(x, shift));
        fractions_agree &= is_same(double_fraction(x, &exponent), frexp(x, &expected));
        fractions_agree &= exponent == (isfinite(x) ? expected : 0);
    }
    CHECK(roots_agree);
    CHECK(scalings_agree);
    CHECK(fractions_agree);
    /* The product is a tie between two floats, which an addend too small for a double decides. */
    CHECK((float)float_fused(4097, 4097, 0x1p-60F) == 16785410.0F);
    CHECK((float)float_fused(4097, 4097, -0x1p-60F) == 16785408.0F);
}

int main(void)
{
    check_operators();
    check_conversions();
    check_bits();
    check_exact_functions();
    check_inexact_functions();
    check_doubles();
    return check_status();
}
