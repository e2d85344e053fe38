/* Makes a loop for each format from each row of componentwise.def, and has the few operations that
 * treat all components alike but mix shapes. */
#include <math.h> /* only for its macros: the library does not link libm */

#include "runner/arithmetic/kernel_row.h"

/* Unlike the folder's functions for bits, these three have no loop. */
static ALWAYS_INLINE uint64_t ones_in(uint64_t bits)
{
    bits -= bits >> 1 & 0x5555555555555555;
    bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
    return ((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56;
}

static ALWAYS_INLINE uint64_t length_in_bits(uint64_t bits)
{
    bits |= bits >> 1;
    bits |= bits >> 2;
    bits |= bits >> 4;
    bits |= bits >> 8;
    bits |= bits >> 16;
    return ones_in(bits | bits >> 32);
}

static ALWAYS_INLINE uint64_t reversed(uint64_t bits)
{
    bits = (bits & 0x5555555555555555) << 1 | (bits >> 1 & 0x5555555555555555);
    bits = (bits & 0x3333333333333333) << 2 | (bits >> 2 & 0x3333333333333333);
    bits = (bits & 0x0F0F0F0F0F0F0F0F) << 4 | (bits >> 4 & 0x0F0F0F0F0F0F0F0F);
    bits = (bits & 0x00FF00FF00FF00FF) << 8 | (bits >> 8 & 0x00FF00FF00FF00FF);
    bits = (bits & 0x0000FFFF0000FFFF) << 16 | (bits >> 16 & 0x0000FFFF0000FFFF);
    return bits << 32 | bits >> 32;
}

/* The curve of smoothstep, which takes a NaN as zero. */
#define EASED(Real)                                \
    static ALWAYS_INLINE Real Real##_eased(Real t) \
    {                                              \
        t = t > 0 ? t : 0;                         \
        t = t < 1 ? t : 1;                         \
        return t * t * (3 - 2 * t);                \
    }
EASED(float)
EASED(double)

/* Each kind of row is a list of its formats. `gives` is SAME or TEST. */
#define SAME(format) format
#define TEST(format) BOOL
#define LOOP_OF(name, from, to, ...) LANE_KERNEL(name, from, to, __VA_ARGS__)
#define WIDE_LOOPS(name, letter, gives, ...)                             \
    LOOP_OF(run_##name##_16, letter##16, gives(letter##16), __VA_ARGS__) \
    LOOP_OF(run_##name##_32, letter##32, gives(letter##32), __VA_ARGS__) \
    LOOP_OF(run_##name##_64, letter##64, gives(letter##64), __VA_ARGS__)
#define ALL_LOOPS(name, letter, gives, ...)                           \
    LOOP_OF(run_##name##_8, letter##8, gives(letter##8), __VA_ARGS__) \
    WIDE_LOOPS(name, letter, gives, __VA_ARGS__)

#define UNSIGNED(set, name, ...) INTEGER_ROW(set, name, U, SAME, __VA_ARGS__)
#define UNSIGNED_TEST(set, name, ...) INTEGER_ROW(set, name, U, TEST, __VA_ARGS__)
#define SIGNED(set, name, ...) INTEGER_ROW(set, name, I, SAME, __VA_ARGS__)
#define SIGNED_TEST(set, name, ...) INTEGER_ROW(set, name, I, TEST, __VA_ARGS__)
#define REAL(set, name, ...) REAL_ROW(set, name, F, SAME, __VA_ARGS__)
#define REAL_TEST(set, name, ...) REAL_ROW(set, name, F, TEST, __VA_ARGS__)
#define REAL_BITS(set, name, ...) REAL_ROW(set, name, U, SAME, __VA_ARGS__)

#define INTEGER_ROW(set, ...) ALL_LOOPS(__VA_ARGS__)
#define REAL_ROW(set, ...) WIDE_LOOPS(__VA_ARGS__)
#define LOGICAL(set, name, ...) LANE_KERNEL(run_##name, BOOL, BOOL, __VA_ARGS__)
#include "runner/arithmetic/componentwise.def"
#undef INTEGER_ROW
#undef REAL_ROW
#undef LOGICAL

/* The choice is made with a mask, since a branch would be mispredicted where lanes differ. */
#define SELECT_LOOP(name, Item)                                                       \
    static void name(Item *restrict result, const uint32_t *condition, const Item *a, \
                     const Item *b, size_t count)                                     \
    {                                                                                 \
        for (size_t i = 0; i < count; i++)                                            \
            result[i] = b[i] ^ ((a[i] ^ b[i]) & (0 - (Item)(condition[i] & 1)));      \
    }
SELECT_LOOP(select_narrow, uint32_t)
SELECT_LOOP(select_wide, uint64_t)

static void run_select(const KernelCall *call)
{
    const LaneValue *operands = call->operands;
    bool is_one_condition = scalars_in(operands) == 1;
    size_t parts = is_one_condition ? scalars_in(call->results) : 1;
    size_t count = is_one_condition ? call->lane_count : result_items(call);
    for (size_t i = 0; i < parts; i++) {
        void *result = scalar_lanes(call, call->results, i);
        const void *a = scalar_lanes(call, &operands[1], i);
        const void *b = scalar_lanes(call, &operands[2], i);
        if (has_wide_items(call->results))
            select_wide(result, operands[0].lanes, a, b, count);
        else
            select_narrow(result, operands[0].lanes, a, b, count);
    }
}

static bool fits_select(const KernelCall *call)
{
    const LaneValue *result = call->results;
    for (uint32_t i = 1; i < 3; i++) {
        if (scalars_in(&call->operands[i]) != scalars_in(result) ||
            !formats_are_alike(call->operands[i].shape.format, result->shape.format))
            return false;
    }
    return scalars_in(call->operands) == 1 || scalars_in(call->operands) == scalars_in(result);
}

static void join_bools(const KernelCall *call, LaneLoop *join)
{
    const void *so_far = call->operands[0].lanes;
    for (size_t i = 0; i < scalars_in(call->operands); i++) {
        join(call->results[0].lanes, so_far, scalar_lanes(call, call->operands, i), NULL,
             call->lane_count);
        so_far = call->results[0].lanes;
    }
}

static void run_any(const KernelCall *call)
{
    join_bools(call, run_LogicalOr_loop);
}

static void run_all(const KernelCall *call)
{
    join_bools(call, run_LogicalAnd_loop);
}

#define CORE(name) SpvOp##name
#define GLSL(name) GLSL_OP(name)
#define GIVES_SAME "T:"
#define GIVES_TEST "B:"
#define TAKES_1 "T"
#define TAKES_2 "TT"
#define TAKES_3 "TTT"
#define INTEGER_ROW(set, name, letter, gives, arity, ...) \
    {set(name), ON_INTEGERS, GIVES_##gives TAKES_##arity, \
     .by_width = {run_##name##_8, run_##name##_16, run_##name##_32, run_##name##_64}},
#define REAL_ROW(set, name, letter, gives, arity, ...) \
    {set(name), ON_REALS, GIVES_##gives TAKES_##arity, \
     .by_width = {NULL, run_##name##_16, run_##name##_32, run_##name##_64}},
#define LOGICAL(set, name, arity, ...) \
    {set(name), ON_BOOLS, GIVES_SAME TAKES_##arity, .kernel = run_##name},

const KernelRow componentwise_kernels[] = {
#include "runner/arithmetic/componentwise.def"
    {SpvOpSelect, ON_BOOLS, "?:T??", .kernel = run_select, .fits = fits_select},
    {SpvOpAny, ON_BOOLS, "b:T", READS_WHOLE_OPERANDS, .kernel = run_any},
    {SpvOpAll, ON_BOOLS, "b:T", READS_WHOLE_OPERANDS, .kernel = run_all},
    {0},
};
