/* The operations by which lanes see one another's values: votes, ballots, shuffles, and
 * derivatives. What is read from an inactive lane, or from beyond the wave, is undefined; here
 * it is zero, and the machine marks it as unset. Within a quad the mask is not asked, since helper
 * lanes take part there. */
#include "runner/arithmetic/kernel_row.h"

static bool is_active(const KernelCall *call, uint64_t lane)
{
    return lane < call->lane_count && mask_includes(&call->active, lane);
}

/* The count of lanes, if none is active. */
static uint32_t first_active(const KernelCall *call)
{
    uint32_t lane = 0;
    while (lane < call->lane_count && !is_active(call, lane))
        lane++;
    return lane;
}

static void add_lane(LaneMask *mask, uint32_t lane, bool is_member)
{
    mask->words[lane / 64] |= (uint64_t)is_member << lane % 64;
}

static void set_ballot(const KernelCall *call, uint32_t lane, const LaneMask *mask)
{
    for (uint32_t i = 0; i < 4; i++)
        set_item_bits(call->results, i * call->lane_count + lane,
                      mask->words[i / 2] >> i % 2 * 32 & UINT32_MAX);
}

static void elect(const KernelCall *call)
{
    uint32_t first = first_active(call);
    for (uint32_t lane = 0; lane < call->lane_count; lane++)
        set_item_bits(call->results, lane, lane == first);
}

/* Each run of `size` lanes votes by itself, and one `deciding` vote settles it. */
static void vote(const KernelCall *call, uint32_t size, bool deciding)
{
    for (uint32_t first = 0; first < call->lane_count; first += size) {
        uint32_t end = MIN(first + size, call->lane_count);
        bool is_decided = false;
        for (uint32_t lane = first; lane < end; lane++)
            is_decided |= is_active(call, lane) && item_bits(call->operands, lane) == deciding;
        for (uint32_t lane = first; lane < end; lane++)
            set_item_bits(call->results, lane, is_decided == deciding);
    }
}

KERNEL_FROM(wave_any, vote, MOST_LANES, true)
KERNEL_FROM(wave_all, vote, MOST_LANES, false)
KERNEL_FROM(quad_any, vote, 4, true)
KERNEL_FROM(quad_all, vote, 4, false)

/* Reals are compared as numbers, so the two zeros agree and a NaN agrees with nothing. */
static bool lanes_agree(const KernelCall *call, uint32_t a, uint32_t b)
{
    const LaneValue *value = call->operands;
    bool is_real = format_class(value->shape.format) == CLASS_FLOAT;
    for (size_t i = 0; i < scalars_in(value) * call->lane_count; i += call->lane_count) {
        if (is_real ? item_real(value, i + a) != item_real(value, i + b)
                    : item_bits(value, i + a) != item_bits(value, i + b))
            return false;
    }
    return true;
}

static void all_equal(const KernelCall *call)
{
    uint32_t first = first_active(call);
    bool all_agree = true;
    for (uint32_t lane = first; lane < call->lane_count; lane++)
        all_agree &= !is_active(call, lane) || lanes_agree(call, first, lane);
    for (uint32_t lane = 0; lane < call->lane_count; lane++)
        set_item_bits(call->results, lane, all_agree);
}

static void partition(const KernelCall *call)
{
    for (uint32_t lane = 0; lane < call->lane_count; lane++) {
        LaneMask alike = {{0}};
        for (uint32_t other = 0; other < call->lane_count; other++)
            add_lane(&alike, other,
                     is_active(call, other) && (other == lane || lanes_agree(call, lane, other)));
        set_ballot(call, lane, &alike);
    }
}

static void ballot(const KernelCall *call)
{
    LaneMask mask = {{0}};
    for (uint32_t lane = 0; lane < call->lane_count; lane++)
        add_lane(&mask, lane, is_active(call, lane) && item_bits(call->operands, lane));
    for (uint32_t lane = 0; lane < call->lane_count; lane++)
        set_ballot(call, lane, &mask);
}

/* The bits of a lane's ballot that stand for the lanes below `end`. */
static LaneMask ballot_below(const KernelCall *call, uint32_t lane, uint32_t end)
{
    LaneMask mask = ballot_in_lane(call, call->operands, lane);
    mask.words[0] &= low_ones(MIN(end, 64));
    mask.words[1] &= low_ones(MAX(end, 64) - 64);
    return mask;
}

/* Without a second operand, each lane asks for its own bit. */
static void ballot_bit(const KernelCall *call)
{
    for (uint32_t lane = 0; lane < call->lane_count; lane++) {
        LaneMask mask = ballot_in_lane(call, call->operands, lane);
        uint64_t asked = call->operand_count == 2 ? item_bits(&call->operands[1], lane) : lane;
        set_item_bits(call->results, lane, asked < MOST_LANES && mask_includes(&mask, asked));
    }
}

static void ballot_count(const KernelCall *call)
{
    for (uint32_t lane = 0; lane < call->lane_count; lane++) {
        uint32_t end = call->group_operation == SpvGroupOperationReduce
                           ? call->lane_count
                           : lane + (call->group_operation == SpvGroupOperationInclusiveScan);
        LaneMask mask = ballot_below(call, lane, end);
        set_item_bits(call->results, lane, count_bits(mask.words[0]) + count_bits(mask.words[1]));
    }
}

static bool reduces_or_scans(const KernelCall *call)
{
    return call->group_operation <= SpvGroupOperationExclusiveScan;
}

/* An empty ballot gives all ones. */
static void ballot_find(const KernelCall *call, bool wants_lowest)
{
    uint64_t ones = low_ones(format_width(call->results[0].shape.format));
    for (uint32_t lane = 0; lane < call->lane_count; lane++) {
        LaneMask mask = ballot_below(call, lane, call->lane_count);
        bool is_in_second = mask.words[1] && !(wants_lowest && mask.words[0]);
        uint64_t word = mask.words[is_in_second];
        int64_t place =
            highest_bit(wants_lowest ? word & (0 - word) : word) + (is_in_second ? 64 : 0);
        set_item_bits(call->results, lane, (uint64_t)place & ones);
    }
}

KERNEL_FROM(ballot_lowest, ballot_find, true)
KERNEL_FROM(ballot_highest, ballot_find, false)

static void copy_lane(const KernelCall *call, uint32_t lane, uint64_t source, bool is_readable)
{
    for (size_t i = 0, items = result_items(call); i < items; i += call->lane_count)
        set_item_bits(call->results, i + lane,
                      is_readable ? item_bits(call->operands, i + (size_t)source) : 0);
}

/* Defines a kernel in which each `lane` reads the one that an expression gives. There, `given` is
 * the lane's second operand. */
#define SHUFFLE(name, is_within_quad, expression)                                            \
    static void name(const KernelCall *call)                                                 \
    {                                                                                        \
        for (uint32_t lane = 0; lane < call->lane_count; lane++) {                           \
            uint64_t given = item_bits(&call->operands[1], lane);                            \
            uint64_t source = expression;                                                    \
            copy_lane(call, lane, source,                                                    \
                      is_within_quad ? source < call->lane_count : is_active(call, source)); \
        }                                                                                    \
    }

/* A third operand is the size of the clusters that rotate, which is a power of two. */
static uint64_t rotated(const KernelCall *call, uint32_t lane, uint64_t distance)
{
    uint64_t size =
        call->operand_count == 3 ? item_bits(&call->operands[2], lane) : call->lane_count;
    return (lane & ~(size - 1)) + ((lane + distance) & (size - 1));
}

SHUFFLE(shuffle, false, given)
SHUFFLE(shuffle_xor, false, lane ^ given)
SHUFFLE(shuffle_up, false, lane - given)
SHUFFLE(shuffle_down, false, lane + given)
SHUFFLE(rotate, false, rotated(call, lane, given))
SHUFFLE(quad_broadcast, true, (lane & ~3U) + given % 4)
SHUFFLE(quad_swap, true, lane ^ (given + 1) % 4)

static void broadcast_first(const KernelCall *call)
{
    uint32_t first = first_active(call);
    for (uint32_t lane = 0; lane < call->lane_count; lane++)
        copy_lane(call, lane, first, first < call->lane_count);
}

/* The bit of a lane's number that changes along each axis of a quad. */
enum { ALONG_X = 1, ALONG_Y = 2 };

/* A fine derivative is taken in the lane's own row or column, and a coarse one in the quad's first.
 */
static double slope(const KernelCall *call, size_t first_item, uint32_t lane, uint32_t axis,
                    bool is_fine)
{
    uint32_t from = lane & ~(is_fine ? axis : 3);
    if (from + axis >= call->lane_count)
        return 0;
    return item_real(call->operands, first_item + from + axis) -
           item_real(call->operands, first_item + from);
}

/* Along both axes, it gives the sum of the two sizes. */
static void derive(const KernelCall *call, uint32_t axes, bool is_fine)
{
    for (size_t i = 0, items = result_items(call); i < items; i += call->lane_count) {
        for (uint32_t lane = 0; lane < call->lane_count; lane++) {
            set_item_real(call->results, i + lane,
                          axes == (ALONG_X | ALONG_Y)
                              ? double_magnitude(slope(call, i, lane, ALONG_X, is_fine)) +
                                    double_magnitude(slope(call, i, lane, ALONG_Y, is_fine))
                              : slope(call, i, lane, axes, is_fine));
        }
    }
}

KERNEL_FROM(coarse_x, derive, ALONG_X, false)
KERNEL_FROM(coarse_y, derive, ALONG_Y, false)
KERNEL_FROM(coarse_width, derive, ALONG_X | ALONG_Y, false)
KERNEL_FROM(fine_x, derive, ALONG_X, true)
KERNEL_FROM(fine_y, derive, ALONG_Y, true)
KERNEL_FROM(fine_width, derive, ALONG_X | ALONG_Y, true)

#define ROW(op, classes, signature, function)                         \
    {                                                                 \
        op, classes, signature, READS_OTHER_LANES, .kernel = function \
    }

const KernelRow exchange_kernels[] = {
    ROW(SpvOpGroupNonUniformElect, ON_BOOLS, "b:", elect),
    ROW(SpvOpGroupNonUniformAny, ON_BOOLS, "b:b", wave_any),
    ROW(SpvOpGroupNonUniformAll, ON_BOOLS, "b:b", wave_all),
    ROW(SPV_OP_GROUP_NON_UNIFORM_QUAD_ANY, ON_BOOLS, "b:b", quad_any),
    ROW(SPV_OP_GROUP_NON_UNIFORM_QUAD_ALL, ON_BOOLS, "b:b", quad_all),
    ROW(SpvOpGroupNonUniformAllEqual, ON_ANYTHING, "b:T", all_equal),
    ROW(SpvOpGroupNonUniformPartitionNV, ON_ANYTHING, "M:T", partition),
    ROW(SpvOpGroupNonUniformBallot, ON_BOOLS, "M:b", ballot),
    ROW(SpvOpGroupNonUniformInverseBallot, ON_INTEGERS, "b:M", ballot_bit),
    ROW(SpvOpGroupNonUniformBallotBitExtract, ON_INTEGERS, "b:Mi", ballot_bit),
    {SpvOpGroupNonUniformBallotBitCount, ON_INTEGERS, "i:M", READS_OTHER_LANES,
     .kernel = ballot_count, .fits = reduces_or_scans},
    ROW(SpvOpGroupNonUniformBallotFindLSB, ON_INTEGERS, "i:M", ballot_lowest),
    ROW(SpvOpGroupNonUniformBallotFindMSB, ON_INTEGERS, "i:M", ballot_highest),
    ROW(SpvOpGroupNonUniformBroadcastFirst, ON_ANYTHING, "T:T", broadcast_first),
    ROW(SpvOpGroupNonUniformBroadcast, ON_ANYTHING, "T:Ti", shuffle),
    ROW(SpvOpGroupNonUniformShuffle, ON_ANYTHING, "T:Ti", shuffle),
    ROW(SpvOpGroupNonUniformShuffleXor, ON_ANYTHING, "T:Ti", shuffle_xor),
    ROW(SpvOpGroupNonUniformShuffleUp, ON_ANYTHING, "T:Ti", shuffle_up),
    ROW(SpvOpGroupNonUniformShuffleDown, ON_ANYTHING, "T:Ti", shuffle_down),
    ROW(SpvOpGroupNonUniformRotateKHR, ON_ANYTHING, "T:Ti", rotate),
    ROW(SpvOpGroupNonUniformRotateKHR, ON_ANYTHING, "T:Tii", rotate),
    ROW(SpvOpGroupNonUniformQuadBroadcast, ON_ANYTHING, "T:Ti", quad_broadcast),
    ROW(SpvOpGroupNonUniformQuadSwap, ON_ANYTHING, "T:Ti", quad_swap),
    /* Where the shader does not choose, a derivative is coarse, as in Direct3D. */
    ROW(SpvOpDPdx, ON_REALS, "T:T", coarse_x),
    ROW(SpvOpDPdy, ON_REALS, "T:T", coarse_y),
    ROW(SpvOpFwidth, ON_REALS, "T:T", coarse_width),
    ROW(SpvOpDPdxCoarse, ON_REALS, "T:T", coarse_x),
    ROW(SpvOpDPdyCoarse, ON_REALS, "T:T", coarse_y),
    ROW(SpvOpFwidthCoarse, ON_REALS, "T:T", coarse_width),
    ROW(SpvOpDPdxFine, ON_REALS, "T:T", fine_x),
    ROW(SpvOpDPdyFine, ON_REALS, "T:T", fine_y),
    ROW(SpvOpFwidthFine, ON_REALS, "T:T", fine_width),
    {0},
};
