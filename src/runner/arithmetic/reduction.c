/* Reductions and scans over a wave, its clusters or its partitions. Values are joined with the
 * folder's arithmetic, from the lowest active lane to the highest. */
#include <math.h> /* only for its macros: the library does not link libm */

#include "runner/arithmetic/kernel_row.h"

typedef struct {
    Operator op; /* LESS is the minimum, and GREATER the maximum */
    ScalarFormat format;
} Reduction;

/* What a lane gets if no lane comes before it. */
static uint64_t identity_of(Reduction reduction)
{
    switch (reduction.op) {
    case OPERATOR_MULTIPLY: return scalar_from_integer(reduction.format, 1).bits;
    case OPERATOR_BIT_AND: return scalar_from_integer(reduction.format, -1).bits;
    case OPERATOR_LESS: return scalar_from_real(reduction.format, INFINITY).bits;
    case OPERATOR_GREATER: return scalar_from_real(reduction.format, -INFINITY).bits;
    default: return 0;
    }
}

static uint64_t joined(Reduction reduction, uint64_t total, uint64_t next)
{
    Scalar old = {reduction.format, total};
    Scalar result;
    scalar_binary(reduction.op, (Scalar){reduction.format, next}, old, &result);
    if (reduction.op != OPERATOR_LESS && reduction.op != OPERATOR_GREATER)
        return result.bits;
    Scalar is_nan;
    scalar_binary(OPERATOR_NOT_EQUAL, old, old, &is_nan);
    return result.bits || is_nan.bits ? next : total;
}

/* Reduces or scans one scalar over a set of active lanes, and gives each of them its result. */
static void reduce_set(const KernelCall *call, Reduction reduction, size_t first_item,
                       const uint8_t *lanes, uint32_t count)
{
    uint32_t operation = call->group_operation;
    bool is_inclusive = operation == SpvGroupOperationInclusiveScan ||
                        operation == SpvGroupOperationPartitionedInclusiveScanNV;
    bool is_exclusive = operation == SpvGroupOperationExclusiveScan ||
                        operation == SpvGroupOperationPartitionedExclusiveScanNV;
    uint64_t total = identity_of(reduction);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t before = total;
        uint64_t next = item_bits(call->operands, first_item + lanes[i]);
        total = i ? joined(reduction, total, next) : next;
        set_item_bits(call->results, first_item + lanes[i], is_exclusive ? before : total);
    }
    for (uint32_t i = 0; i < count && !is_inclusive && !is_exclusive; i++)
        set_item_bits(call->results, first_item + lanes[i], total);
}

/* Takes the lanes of the set that begins with `first` out of those that wait, and lists them. */
static uint32_t take_set(const KernelCall *call, uint32_t first, LaneMask *waiting, uint8_t *lanes)
{
    LaneMask members = *waiting;
    uint64_t end = call->lane_count;
    if (call->group_operation == SpvGroupOperationClusteredReduce)
        end = MIN(end - 1, first | (item_bits(&call->operands[1], first) - 1)) + 1;
    else if (call->operand_count == 2)
        members = ballot_in_lane(call, &call->operands[1], first);

    uint32_t count = 0;
    for (uint32_t lane = first; lane < end; lane++) {
        if (lane == first || (mask_includes(waiting, lane) && mask_includes(&members, lane))) {
            waiting->words[lane / 64] ^= (uint64_t)1 << lane % 64;
            lanes[count++] = (uint8_t)lane;
        }
    }
    return count;
}

static void reduce(const KernelCall *call, Operator op, ScalarClass reading)
{
    Reduction reduction = {op, format_read_as(call->operands, reading)};
    size_t items = result_items(call);
    for (size_t i = 0; i < items; i++)
        set_item_bits(call->results, i, 0);
    LaneMask waiting = call->active;
    for (uint32_t lane = 0; lane < call->lane_count; lane++) {
        if (!mask_includes(&waiting, lane))
            continue;
        uint8_t lanes[MOST_LANES];
        uint32_t count = take_set(call, lane, &waiting, lanes);
        for (size_t i = 0; i < items; i += call->lane_count)
            reduce_set(call, reduction, i, lanes, count);
    }
}

static bool is_over_wave(const KernelCall *call)
{
    return call->group_operation <= SpvGroupOperationExclusiveScan;
}

static bool is_clustered(const KernelCall *call)
{
    return call->group_operation == SpvGroupOperationClusteredReduce;
}

static bool is_partitioned(const KernelCall *call)
{
    return call->group_operation >= SpvGroupOperationPartitionedReduceNV &&
           call->group_operation <= SpvGroupOperationPartitionedExclusiveScanNV;
}

/* clang-format off */
#define REDUCTIONS(X)                              \
    X(IAdd,       ON_INTEGERS, ADD,      UNSIGNED) \
    X(FAdd,       ON_REALS,    ADD,      FLOAT)    \
    X(IMul,       ON_INTEGERS, MULTIPLY, UNSIGNED) \
    X(FMul,       ON_REALS,    MULTIPLY, FLOAT)    \
    X(SMin,       ON_INTEGERS, LESS,     SIGNED)   \
    X(UMin,       ON_INTEGERS, LESS,     UNSIGNED) \
    X(FMin,       ON_REALS,    LESS,     FLOAT)    \
    X(SMax,       ON_INTEGERS, GREATER,  SIGNED)   \
    X(UMax,       ON_INTEGERS, GREATER,  UNSIGNED) \
    X(FMax,       ON_REALS,    GREATER,  FLOAT)    \
    X(BitwiseAnd, ON_INTEGERS, BIT_AND,  UNSIGNED) \
    X(BitwiseOr,  ON_INTEGERS, BIT_OR,   UNSIGNED) \
    X(BitwiseXor, ON_INTEGERS, BIT_XOR,  UNSIGNED) \
    X(LogicalAnd, ON_BOOLS,    BIT_AND,  BOOL)     \
    X(LogicalOr,  ON_BOOLS,    BIT_OR,   BOOL)     \
    X(LogicalXor, ON_BOOLS,    BIT_XOR,  BOOL)

#define DEFINE_KERNEL(name, classes, op, reading) \
    KERNEL_FROM(reduce_##name, reduce, OPERATOR_##op, CLASS_##reading)
#define ROW(name, classes, signature, test) \
    {SpvOpGroupNonUniform##name, classes, signature, READS_OTHER_LANES, .kernel = reduce_##name, .fits = test},
#define ROWS(name, classes, op, reading)     \
    ROW(name, classes, "T:T", is_over_wave)  \
    ROW(name, classes, "T:Ti", is_clustered) \
    ROW(name, classes, "T:TM", is_partitioned)

REDUCTIONS(DEFINE_KERNEL)

const KernelRow reduction_kernels[] = {REDUCTIONS(ROWS) {0}};
/* clang-format on */
