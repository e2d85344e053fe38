/* How unset bits spread through arithmetic. A result is wholly unset if anything that it is
 * computed from has an unset bit, except where a rule here knows better. A rule is needed wherever
 * correct code works on a value that is partly unset, as it does to fill a struct's bit-fields. */
#include "runner/machine/operation.h"
#include "runner/machine/registers.h"
#include "runner/module/read.h"

/* How many of the first operands an operation only takes bits from, to put them elsewhere. The
 * others say where. Its own kernel then moves the shadows as it moved the values. */
static uint32_t count_moved_operands(uint32_t op)
{
    switch (op) {
    case SpvOpBitFieldInsert: return 2;
    case SpvOpBitFieldSExtract:
    case SpvOpBitFieldUExtract:
    case SpvOpBitReverse:
    case SpvOpShiftLeftLogical:
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic:
    case SpvOpUConvert:
    case SpvOpSConvert:
    case SpvOpBitcast:
    case SpvOpTranspose:
    case SpvOpGroupNonUniformBroadcast:
    case SpvOpGroupNonUniformBroadcastFirst:
    case SpvOpGroupNonUniformBallot:
    case SpvOpGroupNonUniformShuffle:
    case SpvOpGroupNonUniformShuffleXor:
    case SpvOpGroupNonUniformShuffleUp:
    case SpvOpGroupNonUniformShuffleDown:
    case SpvOpGroupNonUniformQuadBroadcast:
    case SpvOpGroupNonUniformQuadSwap:
    case SpvOpGroupNonUniformRotateKHR: return 1;
    default: return 0;
    }
}

static LaneMask unset_in_operands(const Wave *wave, const RunOperation *operation, uint32_t first)
{
    LaneMask unset = NO_LANES;
    for (uint32_t i = first; i < operation->call.operand_count; i++) {
        RunRegister operand = operation->operands[i];
        unset = lanes_or(unset, wave_unset_lanes(wave, operand.row, operand.type->rows));
    }
    return unset;
}

/* Shuffles a value that is nonzero only in the active lanes, and sees who is given zero. */
LaneMask operation_stray_lanes(const Wave *wave, const RunOperation *operation,
                               const KernelCall *call)
{
    uint32_t is_active[MOST_LANES], found[MOST_LANES];
    for (uint32_t lane = 0; lane < call->lane_count; lane++)
        is_active[lane] = lanes_have(call->active, lane);
    KernelCall probe = *call;
    probe.operands[0] = (LaneValue){is_active, {FORMAT_U32, 1, 1}};
    probe.results[0] = (LaneValue){found, {FORMAT_U32, 1, 1}};
    operation->kernel.run(&probe);
    return lanes_without(call->active, wave_nonzero_lanes(wave, found));
}

static void move_shadows(Wave *wave, const RunOperation *operation, KernelCall call, uint32_t moved)
{
    RunRegister result = operation->results[0];
    for (uint32_t i = 0; i < moved; i++) {
        RunRegister operand = operation->operands[i];
        bool was_set = !wave_may_be_unset(wave, operand.row, operand.type->rows);
        wave_open_shadow(wave, operand.row, operand.type->rows);
        if (was_set)
            wave_mark_set(wave, operand.row, operand.type->rows);
        call.operands[i].lanes = wave_shadow(wave, operand.row);
    }
    wave_open_shadow(wave, result.row, result.type->rows);
    call.results[0].lanes = wave_shadow(wave, result.row);
    operation->kernel.run(&call);

    uint32_t width = rows_of_format(result.type->shape.format), lane;
    LaneMask unset = unset_in_operands(wave, operation, moved);
    if (operation->shuffles)
        unset = lanes_or(unset, operation_stray_lanes(wave, operation, &call));
    FOR_LANES (lane, unset) {
        for (uint32_t row = 0; row < result.type->rows; row += width)
            lane_write(wave_shadow(wave, result.row + row), width == 2, lane, UINT64_MAX);
    }
}

/* One scalar of an operand, in one lane. */
typedef struct {
    uint64_t value, unset;
} ShadowedBits;

static ShadowedBits read_bits(const Wave *wave, RunRegister operand, uint32_t component,
                              uint32_t lane)
{
    uint32_t width = rows_of_format(operand.type->shape.format);
    uint32_t row = operand.row + component * width % operand.type->rows;
    return (ShadowedBits){lane_read(wave_row(wave, row), width == 2, lane),
                          wave->has_unset[row] ? lane_read(wave_shadow(wave, row), width == 2, lane)
                                               : 0};
}

static uint64_t combine_bits(uint32_t op, ShadowedBits a, ShadowedBits b)
{
    uint64_t either = a.unset | b.unset;
    switch (op) {
    case SpvOpBitwiseAnd:
    case SpvOpLogicalAnd: return either & (a.value | a.unset) & (b.value | b.unset);
    case SpvOpBitwiseOr:
    case SpvOpLogicalOr: return either & (~a.value | a.unset) & (~b.value | b.unset);
    case SpvOpBitwiseXor:
    case SpvOpNot: return either;
    case SpvOpIMul: return (a.value | a.unset) && (b.value | b.unset) ? either | (0 - either) : 0;
    case SpvOpIAdd:
    case SpvOpISub: return either | (0 - either); /* a carry goes only upwards */
    case SpvOpIEqual:
    case SpvOpINotEqual: return either && !((a.value ^ b.value) & ~either);
    default: return either ? UINT64_MAX : 0;
    }
}

static void spread_by_component(Wave *wave, const RunOperation *operation, RunRegister result)
{
    ScalarFormat format = result.type->shape.format;
    uint32_t width = rows_of_format(format), lane;
    uint64_t all = UINT64_MAX >> (64 - format_width(format));
    LaneMask lanes = lanes_and(unset_in_operands(wave, operation, 0), wave->active);
    wave_open_shadow(wave, result.row, result.type->rows);
    for (uint32_t component = 0; component < result.type->rows / width; component++) {
        FOR_LANES (lane, lanes) {
            ShadowedBits first = read_bits(wave, operation->operands[0], component, lane),
                         rest = {0};
            for (uint32_t i = 1; i < operation->call.operand_count; i++) {
                ShadowedBits bits = read_bits(wave, operation->operands[i], component, lane);
                rest = (ShadowedBits){bits.value, rest.unset | bits.unset};
            }
            lane_write(wave_shadow(wave, result.row + component * width), width == 2, lane,
                       combine_bits(operation->op, first, rest) & all);
        }
    }
}

static LaneMask unset_in_scalar(const Wave *wave, RunRegister operand, uint32_t scalar)
{
    uint32_t width = rows_of_format(operand.type->shape.format);
    return wave_unset_lanes(wave, operand.row + scalar * width, width);
}

/* The lanes in which one scalar of a product reads an unset one. A vector on the left of a matrix
 * is a row, and so is the right side of an outer product. */
static LaneMask unset_in_terms(const Wave *wave, const RunOperation *operation, uint32_t scalar)
{
    RunRegister left = operation->operands[0], right = operation->operands[1];
    bool is_cross = operation->kernel.reach == READS_OTHER_COMPONENTS;
    ValueShape shape = left.type->shape;
    if (operation->op == SpvOpVectorTimesMatrix)
        shape = (ValueShape){shape.format, 1, shape.rows};
    LaneMask unset = NO_LANES;
    for (uint32_t i = 0; i < (is_cross ? 2 : shape.columns); i++) {
        uint32_t other = (scalar + 1 + i) % 3;
        uint32_t in_row = is_cross ? other : i * shape.rows + scalar % shape.rows;
        uint32_t in_column = is_cross ? other : scalar / shape.rows * shape.columns + i;
        unset = lanes_or(unset, unset_in_scalar(wave, left, in_row));
        unset = lanes_or(unset, unset_in_scalar(wave, right, in_column));
    }
    return unset;
}

static void spread_through_product(Wave *wave, const RunOperation *operation, RunRegister result)
{
    uint32_t width = rows_of_format(result.type->shape.format);
    for (uint32_t scalar = 0; scalar < result.type->rows / width; scalar++)
        wave_mark_unset(wave, result.row + scalar * width, width,
                        unset_in_terms(wave, operation, scalar));
}

/* A component and its field are unset together, so the two halves of a word stay apart. */
static void spread_through_packing(Wave *wave, const RunOperation *operation, RunRegister result)
{
    RunRegister operand = operation->operands[0];
    bool packs = result.type->shape.rows == 1;
    uint32_t count = (packs ? operand : result).type->shape.rows, lane;
    uint32_t width = format_width((packs ? result : operand).type->shape.format);
    uint64_t field = UINT64_MAX >> (64 - width / count);
    wave_open_shadow(wave, result.row, result.type->rows);
    FOR_LANES (lane, unset_in_operands(wave, operation, 0)) {
        uint64_t packed = packs ? 0 : read_bits(wave, operand, 0, lane).unset;
        for (uint32_t i = 0; i < count; i++) {
            uint64_t bits = field << i * width / count;
            if (packs && read_bits(wave, operand, i, lane).unset)
                packed |= bits;
            else if (!packs && packed & bits)
                wave_shadow(wave, result.row + i)[lane] = UINT32_MAX;
        }
        if (packs)
            lane_write(wave_shadow(wave, result.row), width == 64, lane, packed);
    }
}

/* The lanes whose results depend on any of the given ones. */
static LaneMask find_readers(const RunOperation *operation, const KernelCall *call, LaneMask unset)
{
    uint32_t op = operation->op, cluster = MOST_LANES, lane;
    if (op >= SpvOpDPdx && op <= SpvOpFwidthCoarse)
        cluster = 4;
    else if (call->group_operation == SpvGroupOperationClusteredReduce && call->operand_count == 2)
        cluster = MAX(*(const uint32_t *)call->operands[1].lanes, 1);
    else if (op >= SpvOpGroupNonUniformInverseBallot && op <= SpvOpGroupNonUniformBallotFindMSB)
        return unset;
    LaneMask readers = NO_LANES;
    FOR_LANES (lane, lanes_and(unset, call->active)) {
        uint32_t first = lane / cluster * cluster, end = MIN(first + cluster, MOST_LANES);
        if (call->group_operation == SpvGroupOperationInclusiveScan)
            first = lane;
        else if (call->group_operation == SpvGroupOperationExclusiveScan)
            first = lane + 1;
        readers = lanes_or(readers, lanes_without(lanes_below(end), lanes_below(first)));
    }
    return readers;
}

static void spread_across_lanes(Wave *wave, const RunOperation *operation, const KernelCall *call)
{
    RunRegister result = operation->results[0], value = operation->operands[0];
    bool is_by_component = value.type == result.type && call->operand_count == 1;
    uint32_t width =
        is_by_component ? rows_of_format(result.type->shape.format) : result.type->rows;
    for (uint32_t row = 0; row < result.type->rows; row += width) {
        LaneMask unset = is_by_component ? wave_unset_lanes(wave, value.row + row, width)
                                         : unset_in_operands(wave, operation, 0);
        wave_mark_unset(wave, result.row + row, width, find_readers(operation, call, unset));
    }
}

void operation_spread_unset(Wave *wave, const RunOperation *operation, const KernelCall *call)
{
    uint32_t moved = count_moved_operands(operation->op);
    for (uint32_t i = 0; i < call->result_count; i++) {
        RunRegister result = operation->results[i];
        if (moved)
            move_shadows(wave, operation, *call, moved);
        else if (operation->kernel.reach == READS_SAME_COMPONENT)
            spread_by_component(wave, operation, result);
        else if (operation->kernel.reach == READS_ROW_AND_COLUMN ||
                 operation->kernel.reach == READS_OTHER_COMPONENTS)
            spread_through_product(wave, operation, result);
        else if (operation->kernel.reach == READS_PACKED_FIELD)
            spread_through_packing(wave, operation, result);
        else if (operation->kernel.reach == READS_OTHER_LANES)
            spread_across_lanes(wave, operation, call);
        else
            wave_mark_unset(wave, result.row, result.type->rows,
                            unset_in_operands(wave, operation, 0));
        wave_settle_shadow(wave, result.row, result.type->rows);
    }
}
