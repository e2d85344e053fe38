/* The runner's kernels for vectors, matrices and waves, against values worked out from the
 * specifications; and every kernel against shapes that a damaged module might give it. */
#include "check.h"
#include "random.h"
#include "runner/arithmetic/kernel_row.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A value as a list: each scalar in turn, column by column, and within it each lane. */
typedef struct {
    ScalarFormat format;
    uint32_t columns, count;
    double numbers[32];
} Listed;

#define MATRIX(format, columns, ...)                                                \
    {                                                                               \
        FORMAT_##format, columns, sizeof((double[]){__VA_ARGS__}) / sizeof(double), \
        {                                                                           \
            __VA_ARGS__                                                             \
        }                                                                           \
    }
#define OF(format, ...) MATRIX(format, 1, __VA_ARGS__)
#define F(...) OF(F32, __VA_ARGS__)
#define U(...) OF(U32, __VA_ARGS__)
#define I(...) OF(I32, __VA_ARGS__)
#define B(...) OF(BOOL, __VA_ARGS__)

typedef struct {
    uint32_t op;
    Listed operands[MOST_KERNEL_OPERANDS], results[2];
} Example;

#define CORE(name) SpvOp##name
#define GLSL(name) GLSL_OP(name)
#define WAVE(name) SpvOpGroupNonUniform##name
#define ONES 4294967295

/* clang-format off */
static const Example in_one_lane[] = {
    {CORE(UDiv), {U(7, 7), U(0, 2)}, {U(ONES, 3)}},
    {CORE(UMod), {U(7, 7), U(0, 2)}, {U(ONES, 1)}},
    {CORE(SDiv), {I(7, -2147483648.), I(0, -1)}, {I(0, -2147483648.)}},
    {CORE(SRem), {I(7, -7), I(0, 2)}, {I(0, -1)}},
    {GLSL(SClamp), {OF(I16, -9, 2, 9), OF(I16, -1, -1, -1), OF(I16, 3, 3, 3)}, {OF(I16, -1, 2, 3)}},
    {GLSL(UMin), {I(-1, 2), I(5, 5)}, {I(5, 2)}},
    {GLSL(SMax), {U(ONES, 7), U(5, 5)}, {U(5, 7)}},
    {GLSL(SSign), {OF(I64, -9, 0, 4)}, {OF(I64, -1, 0, 1)}},
    {CORE(ShiftLeftLogical), {OF(U64, 3), U(40)}, {OF(U64, 0x3p40)}},
    {CORE(ShiftRightArithmetic), {I(-64), OF(U64, 3)}, {I(-8)}},
    {CORE(BitCount), {OF(I64, -1)}, {U(64)}},
    {CORE(BitFieldInsert), {U(ONES, 0), U(0x12, 0xFFF), U(8), U(8)}, {U(0xFFFF12FF, 0xFF00)}},
    {CORE(BitFieldInsert), {U(1), U(7), U(0), U(32)}, {U(7)}},
    {CORE(BitFieldUExtract), {U(0xABCD), U(4), U(8)}, {U(0xBC)}},
    {CORE(BitFieldSExtract), {I(0xABCD, 0x7F0), U(4), U(8)}, {I(-0x44, 0x7F)}},
    {CORE(BitFieldSExtract), {I(-1), U(32), U(0)}, {I(0)}},
    {CORE(IAddCarry), {U(ONES, 1), U(3, 2)}, {U(2, 3), U(1, 0)}},
    {CORE(ISubBorrow), {U(1, 5), U(2, 5)}, {U(ONES, 0), U(1, 0)}},
    {CORE(UMulExtended), {U(ONES), U(ONES)}, {U(1), U(ONES - 1)}},
    {CORE(SMulExtended), {I(-2, -1), I(3, -1)}, {I(-6, 1), I(-1, 0)}},
    {CORE(SMulExtended), {OF(I64, -0x1p40), OF(I64, 0x3p30)}, {OF(I64, 0), OF(I64, -192)}},
    {CORE(UDot), {U(0xFF030201), U(0x02020202)}, {U(522)}},
    {CORE(SDot), {U(0xFF030201), U(0x02020202)}, {I(10)}},
    {CORE(SUDot), {OF(I16, -1, 2), OF(U16, 65535, 3)}, {I(-65529)}},
    {CORE(SDotAccSat), {I(-3, 1), I(4, 2), I(-2147483640)}, {I(-2147483648.)}},
    {CORE(UDotAccSat), {U(3, 1), U(4, 2), U(ONES - 5)}, {U(ONES)}},

    {CORE(Select), {B(1, 0), F(1, 2), F(3, 4)}, {F(1, 4)}},
    {CORE(Select), {B(0), OF(F64, 1, 2), OF(F64, 3, 4)}, {OF(F64, 3, 4)}},
    {CORE(Any), {B(0, 0, 1)}, {B(1)}},
    {CORE(All), {B(1, 0, 1)}, {B(0)}},
    {CORE(IsNan), {F(NAN, INFINITY, 1)}, {B(1, 0, 0)}},
    {CORE(IsInf), {OF(F16, NAN, -INFINITY, 65504)}, {B(0, 1, 0)}},
    {CORE(FOrdNotEqual), {F(NAN, 1, 1), F(1, 1, 2)}, {B(0, 0, 1)}},
    {CORE(FUnordEqual), {F(NAN, 1, 1), F(1, 1, 2)}, {B(1, 1, 0)}},
    {CORE(FUnordLessThan), {F(NAN, 1, 1), F(1, 1, 2)}, {B(1, 0, 1)}},
    {CORE(FUnordLessThanEqual), {F(NAN, 1, 3), F(1, 1, 2)}, {B(1, 1, 0)}},
    {CORE(FUnordGreaterThan), {F(NAN, 1, 3), F(1, 1, 2)}, {B(1, 0, 1)}},
    {CORE(FUnordGreaterThanEqual), {F(NAN, 1, 1), F(1, 1, 2)}, {B(1, 1, 0)}},
    {CORE(FSub), {F(INFINITY), F(INFINITY)}, {F(NAN)}},
    {GLSL(NMin), {F(NAN, 1, 3), F(2, NAN, 2)}, {F(2, 1, 2)}},
    {GLSL(NClamp), {F(NAN, -1, 0.5, 3), F(0, 0, 0, 0), F(1, 1, 1, 1)}, {F(0, 0, 0.5, 1)}},
    {GLSL(Fract), {F(-1.25, 2.5)}, {F(0.75, 0.5)}},
    {GLSL(FSign), {F(-3, 0, 2)}, {F(-1, 0, 1)}},
    {GLSL(FMix), {F(2), F(10), F(0.25)}, {F(4)}},
    {GLSL(Step), {F(1, 1, 1), F(0, 1, 2)}, {F(0, 1, 1)}},
    {GLSL(SmoothStep), {F(1, 1, 1), F(5, 5, 5), F(0, 2, 9)}, {F(0, 0.15625, 1)}},
    {GLSL(InverseSqrt), {F(16, 0)}, {F(0.25, INFINITY)}},
    {GLSL(Radians), {F(180)}, {F(HALF_TURN)}},
    {GLSL(Degrees), {F(HALF_TURN)}, {F(180)}},
    {GLSL(Pow), {F(4097, 0, 0, -2, -2), F(2, 0.5, -1, 3, 0.5)}, {F(16785408, 0, INFINITY, -8, NAN)}},
    {GLSL(ModfStruct), {F(-2.5, -3, INFINITY)}, {F(-0.5, -0., 0), F(-2, -3, INFINITY)}},
    {GLSL(FrexpStruct), {F(-12, 0x1p-149)}, {F(-0.75, 0.5), I(4, -148)}},
    {GLSL(Ldexp), {OF(F64, 3, 1), I(-2, 2000)}, {OF(F64, 0.75, INFINITY)}},

    {CORE(QuantizeToF16), {F(2049, 1e6, -0x1p-15)}, {F(2048, INFINITY, -0.)}},
    {CORE(Bitcast), {F(1, -2)}, {U(0x3F800000, 0xC0000000)}},
    {CORE(Bitcast), {U(0x04030201)}, {OF(U8, 1, 2, 3, 4)}},
    {CORE(Bitcast), {OF(U16, 0, 0, 0, 0x4000)}, {OF(F64, 2)}},
    {GLSL(PackDouble2x32), {U(0, 0x3FF80000)}, {OF(F64, 1.5)}},
    {GLSL(UnpackDouble2x32), {OF(F64, 1.5)}, {U(0, 0x3FF80000)}},
    {GLSL(PackHalf2x16), {F(1, -2)}, {U(0xC0003C00)}},
    {GLSL(UnpackHalf2x16), {U(0xC0003C00)}, {F(1, -2)}},
    {GLSL(PackUnorm4x8), {F(-1, 0.2, 0.5, 7)}, {U(0xFF803300)}},
    {GLSL(PackSnorm4x8), {F(-7, 0, 0.25, 1)}, {U(0x7F200081)}},
    {GLSL(PackUnorm2x16), {F(0.2, 1)}, {U(0xFFFF3333)}},
    {GLSL(PackSnorm2x16), {F(-1, 1)}, {U(0x7FFF8001)}},
    {GLSL(UnpackUnorm4x8), {U(0xFF663300)}, {F(0, 0.2, 0.4, 1)}},
    {GLSL(UnpackSnorm4x8), {U(0x7F008180)}, {F(-1, -1, 0, 1)}},
    {GLSL(UnpackUnorm2x16), {U(0xFFFF3333)}, {F(0.2, 1)}},
    {GLSL(UnpackSnorm2x16), {U(0x7FFF8000)}, {F(-1, 1)}},

    {CORE(Dot), {F(1, 2, 3), F(4, 5, 6)}, {F(32)}},
    {CORE(Dot), {OF(F16, 2048, 1, 1), OF(F16, 1, 1, 1)}, {OF(F16, 2048)}},
    {CORE(VectorTimesScalar), {OF(F64, 1, 2), OF(F64, 3)}, {OF(F64, 3, 6)}},
    {CORE(MatrixTimesVector), {MATRIX(F32, 3, 1, 2, 3, 4, 5, 6), F(1, 10, 100)}, {F(531, 642)}},
    {CORE(VectorTimesMatrix), {F(1, 10), MATRIX(F32, 3, 1, 2, 3, 4, 5, 6)}, {F(21, 43, 65)}},
    {CORE(MatrixTimesMatrix), {MATRIX(F32, 3, 1, 2, 3, 4, 5, 6), MATRIX(F32, 2, 1, 10, 100, 0, 1, 0)},
     {MATRIX(F32, 2, 531, 642, 3, 4)}},
    {CORE(OuterProduct), {F(1, 2), F(1, 10, 100)}, {MATRIX(F32, 3, 1, 2, 10, 20, 100, 200)}},
    {CORE(Transpose), {MATRIX(F32, 3, 1, 2, 3, 4, 5, 6)}, {MATRIX(F32, 2, 1, 3, 5, 2, 4, 6)}},
    {GLSL(Determinant), {MATRIX(F32, 4, 1, 0, 2, -1, 3, 0, 0, 5, 2, 1, 4, -3, 1, 0, 5, 0)}, {F(30)}},
    {GLSL(MatrixInverse), {MATRIX(F32, 2, 1, 2, 3, 4)}, {MATRIX(F32, 2, -2, 1, 1.5, -0.5)}},
    {GLSL(MatrixInverse), {MATRIX(F64, 3, 1, 2, 3, 0, 1, 4, 5, 6, 0)},
     {MATRIX(F64, 3, -24, 18, 5, 20, -15, -4, -5, 4, 1)}},
    {GLSL(Cross), {F(1, 2, 3), F(4, 5, 7)}, {F(-1, 5, -3)}},
    {GLSL(Length), {F(2, -3, 6)}, {F(7)}},
    {GLSL(Length), {F(-1e30)}, {F(1e30)}},
    {GLSL(Distance), {F(4, 6), F(1, 2)}, {F(5)}},
    {GLSL(Normalize), {F(3, -4)}, {F(0.6, -0.8)}},
    {GLSL(FaceForward), {F(1, 2), F(1, 0), F(3, 9)}, {F(-1, -2)}},
    {GLSL(FaceForward), {F(1, 2), F(1, 0), F(-3, 9)}, {F(1, 2)}},
    {GLSL(Reflect), {F(3, -4), F(0, 1)}, {F(3, 4)}},
    {GLSL(Refract), {F(0.5, -0.5), F(0, 1), F(0.5)}, {F(0.25, -0.90138781886599732)}},
    {GLSL(Refract), {F(0.5, -0.5), F(0, 1), F(2)}, {F(0, 0)}},
};

/* Lanes 0 and 5 are inactive, and their results are not compared. */
enum { WAVE_LANES = 8, ACTIVE_LANES = 0xDE };
#define EACH(x) x, x, x, x, x, x, x, x
#define BALLOT(...) U(__VA_ARGS__, EACH(0), EACH(0), EACH(0))
#define DIGITS 9, 3, 1, 4, 1, 5, 2, 6
#define GROUP(name) SpvGroupOperation##name

static const struct {
    uint32_t group_operation;
    Example example;
} in_a_wave[] = {
    {0, {WAVE(Elect), {{0}}, {B(0, 1, 0, 0, 0, 0, 0, 0)}}},
    {0, {WAVE(Any), {B(1, 0, 0, 0, 0, 1, 0, 0)}, {B(EACH(0))}}},
    {0, {WAVE(All), {B(0, 1, 1, 1, 1, 0, 1, 1)}, {B(EACH(1))}}},
    {0, {SPV_OP_GROUP_NON_UNIFORM_QUAD_ANY, {B(1, 0, 0, 0, 0, 0, 1, 0)}, {B(0, 0, 0, 0, 1, 1, 1, 1)}}},
    {0, {SPV_OP_GROUP_NON_UNIFORM_QUAD_ALL, {B(0, 1, 1, 1, 0, 1, 1, 1)}, {B(1, 1, 1, 1, 0, 0, 0, 0)}}},
    {0, {WAVE(AllEqual), {F(7, 0, -0., 0, 0, 7, 0, 0)}, {B(EACH(1))}}},
    {0, {WAVE(AllEqual), {U(EACH(1), DIGITS)}, {B(EACH(0))}}},
    {0, {WAVE(Ballot), {B(1, 1, 0, 0, 1, 1, 0, 1)}, {BALLOT(EACH(0x92))}}},
    {0, {WAVE(PartitionNV), {U(DIGITS)}, {BALLOT(0, 2, 0x14, 8, 0x14, 0, 0x40, 0x80)}}},
    {0, {WAVE(InverseBallot), {BALLOT(EACH(0x92))}, {B(0, 1, 0, 0, 1, 0, 0, 1)}}},
    {0, {WAVE(BallotBitExtract), {BALLOT(EACH(0x12)), U(DIGITS)}, {B(0, 0, 1, 1, 1, 0, 0, 0)}}},
    {0, {WAVE(BallotFindLSB), {BALLOT(EACH(0xF94))}, {U(EACH(2))}}},
    {0, {WAVE(BallotFindMSB), {BALLOT(EACH(0xF54))}, {U(EACH(6))}}},
    {GROUP(Reduce), {WAVE(BallotBitCount), {BALLOT(EACH(0xF92))}, {U(EACH(3))}}},
    {GROUP(InclusiveScan), {WAVE(BallotBitCount), {BALLOT(EACH(0x92))}, {U(0, 1, 1, 1, 2, 2, 2, 3)}}},
    {GROUP(ExclusiveScan), {WAVE(BallotBitCount), {BALLOT(EACH(0x92))}, {U(0, 0, 1, 1, 1, 2, 2, 2)}}},
    {0, {WAVE(BroadcastFirst), {OF(F64, DIGITS, EACH(7))}, {OF(F64, EACH(3), EACH(7))}}},
    {0, {WAVE(Broadcast), {U(DIGITS), U(EACH(7))}, {U(EACH(6))}}},
    {0, {WAVE(Shuffle), {U(DIGITS), U(0, 7, 6, 5, 3, 0, 99, 1)}, {U(0, 6, 2, 0, 4, 0, 0, 3)}}},
    {0, {WAVE(ShuffleXor), {U(DIGITS), U(EACH(1))}, {U(0, 0, 4, 1, 0, 0, 6, 2)}}},
    {0, {WAVE(ShuffleUp), {U(DIGITS), U(EACH(2))}, {U(0, 0, 0, 3, 1, 0, 1, 0)}}},
    {0, {WAVE(ShuffleDown), {U(DIGITS), U(EACH(2))}, {U(0, 4, 1, 0, 2, 0, 0, 0)}}},
    {0, {WAVE(RotateKHR), {U(DIGITS), U(EACH(3))}, {U(0, 1, 0, 2, 6, 0, 3, 1)}}},
    {0, {WAVE(RotateKHR), {U(DIGITS), U(EACH(3)), U(EACH(4))}, {U(0, 0, 3, 1, 6, 0, 0, 2)}}},
    {0, {WAVE(QuadBroadcast), {U(DIGITS), U(EACH(3))}, {U(4, 4, 4, 4, 6, 6, 6, 6)}}},
    {0, {WAVE(QuadSwap), {U(DIGITS), U(EACH(0))}, {U(3, 9, 4, 1, 5, 1, 6, 2)}}},
    {0, {WAVE(QuadSwap), {U(DIGITS), U(EACH(1))}, {U(1, 4, 9, 3, 2, 6, 1, 5)}}},
    {0, {WAVE(QuadSwap), {U(DIGITS), U(EACH(2))}, {U(4, 1, 3, 9, 6, 2, 5, 1)}}},
    {0, {CORE(DPdxCoarse), {F(DIGITS)}, {F(-6, -6, -6, -6, 4, 4, 4, 4)}}},
    {0, {CORE(DPdyCoarse), {F(DIGITS)}, {F(-8, -8, -8, -8, 1, 1, 1, 1)}}},
    {0, {CORE(DPdxFine), {F(DIGITS)}, {F(-6, -6, 3, 3, 4, 4, 4, 4)}}},
    {0, {CORE(DPdyFine), {F(DIGITS)}, {F(-8, 1, -8, 1, 1, 1, 1, 1)}}},
    {0, {CORE(FwidthFine), {F(DIGITS)}, {F(14, 7, 11, 4, 5, 5, 5, 5)}}},
    {0, {CORE(Fwidth), {F(DIGITS)}, {F(14, 14, 14, 14, 5, 5, 5, 5)}}},
    {GROUP(Reduce), {WAVE(IAdd), {U(DIGITS, EACH(1))}, {U(EACH(17), EACH(6))}}},
    {GROUP(InclusiveScan), {WAVE(FAdd), {F(DIGITS)}, {F(0, 3, 4, 8, 9, 0, 11, 17)}}},
    {GROUP(ExclusiveScan), {WAVE(FMul), {OF(F16, DIGITS)}, {OF(F16, 0, 1, 3, 3, 12, 0, 12, 24)}}},
    {GROUP(ExclusiveScan), {WAVE(SMin), {I(DIGITS)}, {I(0, 2147483647, 3, 1, 1, 0, 1, 1)}}},
    {GROUP(ExclusiveScan), {WAVE(SMax), {OF(I16, DIGITS)}, {OF(I16, 0, -32768, 3, 3, 4, 0, 4, 4)}}},
    {GROUP(ExclusiveScan), {WAVE(BitwiseAnd), {U(DIGITS)}, {U(0, ONES, 3, 1, 0, 0, 0, 0)}}},
    {GROUP(ExclusiveScan), {WAVE(LogicalAnd), {B(0, 1, 1, 0, 1, 1, 1, 1)}, {B(0, 1, 1, 1, 0, 0, 0, 0)}}},
    {GROUP(Reduce), {WAVE(FMin), {F(0, NAN, 5, 2, NAN, 0, 3, 4)}, {F(EACH(2))}}},
    {GROUP(Reduce), {WAVE(UMax), {I(9, 3, -1, 4, 1, 5, 2, 6)}, {I(EACH(-1))}}},
    {GROUP(ClusteredReduce), {WAVE(IAdd), {U(DIGITS), U(EACH(2))}, {U(0, 3, 5, 5, 1, 0, 8, 8)}}},
    {GROUP(PartitionedReduceNV), {WAVE(IMul), {U(DIGITS), BALLOT(85, 170, 85, 170, 85, 170, 85, 170)},
                                  {U(0, 72, 2, 72, 2, 0, 2, 72)}}},
    {GROUP(PartitionedExclusiveScanNV), {WAVE(IAdd), {U(DIGITS), BALLOT(85, 170, 85, 170, 85, 170, 85, 170)},
                                         {U(0, 0, 0, 3, 1, 0, 2, 7)}}},
};
/* clang-format on */

static Kernel *kernel_of(uint32_t op, const KernelCall *call)
{
    return op < FIRST_GLSL_KERNEL ? kernel_for_op(op, call).run
                                  : kernel_for_glsl(op - FIRST_GLSL_KERNEL, call).run;
}

/* The memory is no larger than it must be, so that a sanitizer sees a kernel that leaves it. */
static LaneValue allocate(ValueShape shape, uint32_t lanes)
{
    LaneValue value = {NULL, shape};
    value.lanes = calloc(scalars_in(&value) * lanes, has_wide_items(&value) ? 8 : 4);
    return value;
}

static void release(const KernelCall *call)
{
    for (uint32_t i = 0; i < call->operand_count; i++)
        free(call->operands[i].lanes);
    for (uint32_t i = 0; i < call->result_count; i++)
        free(call->results[i].lanes);
}

static uint64_t listed_bits(const Listed *listed, size_t index)
{
    return scalar_from_real(listed->format, listed->numbers[index]).bits;
}

static LaneValue room_for(const Listed *listed, uint32_t lanes)
{
    return allocate(
        (ValueShape){listed->format, listed->count / lanes / listed->columns, listed->columns},
        lanes);
}

static bool holds(const Example *example, KernelCall call)
{
    for (uint32_t i = 0; i < MOST_KERNEL_OPERANDS && example->operands[i].count; i++) {
        call.operands[call.operand_count++] = room_for(&example->operands[i], call.lane_count);
        for (uint32_t n = 0; n < example->operands[i].count; n++)
            set_item_bits(&call.operands[i], n, listed_bits(&example->operands[i], n));
    }
    for (uint32_t i = 0; i < 2 && example->results[i].count; i++)
        call.results[call.result_count++] = room_for(&example->results[i], call.lane_count);
    Kernel *kernel = kernel_of(example->op, &call);
    bool is_right = kernel;
    if (kernel)
        kernel(&call);
    for (uint32_t i = 0; i < call.result_count; i++) {
        for (uint32_t n = 0; n < example->results[i].count; n++)
            is_right &= !mask_includes(&call.active, n % call.lane_count) ||
                        item_bits(&call.results[i], n) == listed_bits(&example->results[i], n);
    }
    if (!is_right)
        fprintf(stderr, "op %#x, of %g...\n", example->op, example->operands[0].numbers[0]);
    release(&call);
    return is_right;
}

static uint64_t seed = 1;

/* Most are like the last, since few operations take shapes that have nothing in common. */
static ValueShape random_shape(ValueShape last)
{
    static const ValueShape usual[] = {{FORMAT_BOOL, 1, 1}, {FORMAT_U32, 1, 1}, {FORMAT_U32, 4, 1}};
    switch (below(&seed, 10)) {
    case 0: return (ValueShape){(ScalarFormat)below(&seed, FORMAT_COUNT), last.rows, last.columns};
    case 1: return (ValueShape){last.format, 1 + below(&seed, 5), 1};
    case 2: return (ValueShape){last.format, 1 + below(&seed, 4), 1 + below(&seed, 4)};
    case 3: return usual[below(&seed, COUNT_OF(usual))];
    default: return last;
    }
}

/* Runs a kernel on any bits. It must write every item of its results, and within their formats. */
static bool keeps_contract(Kernel *kernel, KernelCall *call)
{
    for (uint32_t i = 0; i < call->operand_count + call->result_count; i++) {
        bool is_result = i >= call->operand_count;
        LaneValue *value = is_result ? &call->results[i - call->operand_count] : &call->operands[i];
        *value = allocate(value->shape, call->lane_count);
        for (size_t n = 0; n < scalars_in(value) * call->lane_count; n++) {
            uint64_t bits = (seed * (n + 1) ^ below(&seed, 256)) >> below(&seed, 64);
            set_item_bits(value, n,
                          is_result ? 0xBAD0BAD0
                                    : bits & low_ones(format_width(value->shape.format)));
        }
    }
    kernel(call);
    bool is_kept = true;
    for (const LaneValue *value = call->results; value < call->results + call->result_count;
         value++) {
        for (size_t n = 0; n < scalars_in(value) * call->lane_count; n++)
            is_kept &= item_bits(value, n) != 0xBAD0BAD0 &&
                       item_bits(value, n) <= low_ones(format_width(value->shape.format));
    }
    release(call);
    return is_kept;
}

static void check_any_shapes(const KernelRow *table)
{
    static const uint32_t lane_counts[] = {1, 3, 4, 8, 32, MOST_LANES};
    uint32_t runs = 0;
    bool is_kept = true;
    for (const KernelRow *row = table; row->op; row++) {
        for (uint32_t attempt = 0; attempt < 200; attempt++) {
            KernelCall call = {.result_count = (uint32_t)strcspn(row->signature, ":"),
                               .lane_count = lane_counts[below(&seed, COUNT_OF(lane_counts))],
                               .active = {{seed, ~seed}}};
            call.operand_count = (uint32_t)strlen(row->signature) - call.result_count - 1;
            call.group_operation = below(&seed, 10);
            ValueShape shape =
                random_shape((ValueShape){(ScalarFormat)below(&seed, FORMAT_COUNT), 1, 1});
            for (uint32_t i = 0; i < call.operand_count; i++)
                call.operands[i].shape = random_shape(shape);
            for (uint32_t i = 0; i < call.result_count; i++)
                call.results[i].shape = random_shape(shape);
            Kernel *kernel = kernel_of(row->op, &call);
            runs += kernel != NULL;
            is_kept &= !kernel || keeps_contract(kernel, &call);
        }
    }
    CHECK(is_kept && runs > 100);
}

int main(void)
{
    for (uint32_t i = 0; i < COUNT_OF(in_one_lane); i++)
        CHECK(holds(&in_one_lane[i], (KernelCall){.lane_count = 1, .active = {{1}}}));
    for (uint32_t i = 0; i < COUNT_OF(in_a_wave); i++) {
        KernelCall call = {.lane_count = WAVE_LANES,
                           .active = {{ACTIVE_LANES}},
                           .group_operation = in_a_wave[i].group_operation};
        CHECK(holds(&in_a_wave[i].example, call));
    }
    check_any_shapes(componentwise_kernels);
    check_any_shapes(transcendental_kernels);
    check_any_shapes(integer_kernels);
    check_any_shapes(conversion_kernels);
    check_any_shapes(linear_kernels);
    check_any_shapes(exchange_kernels);
    check_any_shapes(reduction_kernels);
    return check_status();
}
