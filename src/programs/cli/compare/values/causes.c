/* Tells a real difference from one that Vulkan allows, by experiment and for each scalar alone.
 *
 * No fixed tolerance can do that. A shader may magnify the last bit of a float a millionfold, or
 * branch on it, while another's output is wrong by a hundredth. So each module runs again with its
 * rounding disturbed, and a gap is put down to rounding only if that very scalar then moves about
 * as far. Undefined results are disturbed in the same way. A gap that nothing moves is real, and
 * so is one that comes of a fault which the other module does not have. */

#include "programs/cli/compare/values/contest.h"

#include <math.h>
#include <stdlib.h>

enum { ROUNDING_TRIALS = 16, UNDEFINED_TRIALS = 3, ROUNDING_MARGIN = 4 };
enum { NOISE_STEPS = 2 }; /* the steps that make noise, for each other one */
#define CLOSED_SHARE 1e-3

typedef struct {
    hlspv_noise_kind noise;
    uint32_t check; /* of the runner, that finds it; or zero */
    const char *cause;
} UndefinedKind;

static const UndefinedKind undefined_kinds[] = {
    {HLSPV_NOISE_UNSET, 1U << HLSPV_FAULT_UNSET, "uses a value that nothing set"},
    {HLSPV_NOISE_INDEX, 1U << HLSPV_FAULT_INDEX, "indexes an array out of its bounds"},
    {HLSPV_NOISE_DIVISION, 1U << HLSPV_FAULT_DIVISION, "divides an integer by zero"},
    {HLSPV_NOISE_CLAMP, 0, "clamps with a lower bound above the upper"},
};

/* A gap of a few units in the last place needs no experiment. */
static bool is_slight(const ValueGap *gap)
{
    const OutputScalar *first = &gap->sides[0], *second = &gap->sides[1];
    if (!isfinite(gap->gap) || first->type->kind != HLSPV_RUN_FLOAT ||
        second->type->kind != HLSPV_RUN_FLOAT)
        return false;
    double share = MIN(first->type->size, second->type->size) < 8 ? 0x1p-21 : 0x1p-50;
    return gap->gap <= share * MAX(first->value, -first->value);
}

/* Marks a gap for drop_explained, and keeps it as the example if it is the gravest so far. */
static void explain(ValueGap *gap, GapJudgement meaning, GapJudgement *judgement)
{
    meaning.example = *gap;
    if (meaning.verdict > judgement->verdict)
        *judgement = meaning;
    gap->is_explained = true;
}

static void drop_explained(ValueGaps *gaps)
{
    size_t kept = 0;
    for (size_t i = 0; i < gaps->count; i++) {
        if (!gaps->items[i].is_explained)
            gaps->items[kept++] = gaps->items[i];
    }
    gaps->count = kept;
}

/* Marks the gaps that one module's run with noise explains. */
static void disturb(Contest *contest, TrialTwist twist, GapJudgement meaning, ValueGaps *gaps,
                    GapJudgement *judgement)
{
    if (!gaps->count)
        return;
    ValueTrial trial;
    twist.extra_steps = NOISE_STEPS;
    trial_run(contest, meaning.side, twist, &trial);
    for (ValueGap *gap = gaps->items; gap < gaps->items + gaps->count; gap++) {
        const OutputScalar *scalar = &gap->sides[meaning.side];
        double shift = number_distance(scalar->value, scalar_again(scalar, &trial));
        /* A NaN that comes or goes is as far off as any value, and says nothing of the others. */
        bool is_far_enough =
            ROUNDING_MARGIN * shift >= gap->gap && (isfinite(shift) || !isfinite(gap->gap));
        if (meaning.verdict == VALUES_ROUNDING ? is_far_enough : shift > 0)
            explain(gap, meaning, judgement);
    }
    trial_free(&trial);
}

static void sift_rounding(Contest *contest, ValueGaps *gaps, GapJudgement *judgement)
{
    GapJudgement meaning = {.verdict = VALUES_ROUNDING};
    for (size_t i = 0; i < gaps->count; i++) {
        if (is_slight(&gaps->items[i]))
            explain(&gaps->items[i], meaning, judgement);
    }
    drop_explained(gaps);
    /* The strength of the noise goes by its seed, and this order tries the stronger ones early. */
    for (uint32_t i = 0; i < ROUNDING_TRIALS; i++) {
        meaning.side = (int)(i % 2);
        disturb(contest, (TrialTwist){.noise = HLSPV_NOISE_ROUNDING, .noise_seed = 7 + 5 * i},
                meaning, gaps, judgement);
        drop_explained(gaps);
    }
}

/* The one of `checks` at which a module stops, or zero. */
static uint32_t find_fault(Contest *contest, int side, uint32_t checks)
{
    ValueTrial trial;
    trial_run(contest, side, (TrialTwist){.checks = checks, .extra_steps = NOISE_STEPS}, &trial);
    uint32_t found = trial.has_ended ? 0 : checks & 1U << trial.fault;
    trial_free(&trial);
    return found;
}

/* Noise may move no gap of a module that has the fault all the same, so the runner's check has the
 * last word on whether the other module is free of it. */
static void sift_undefined(Contest *contest, const UndefinedKind *kind, ValueGaps *gaps,
                           GapJudgement *judgement)
{
    GapJudgement found[2] = {{0}};
    for (uint32_t i = 0; i < 2 * UNDEFINED_TRIALS; i++) {
        int side = (int)(i % 2);
        GapJudgement meaning = {.verdict = VALUES_UNDEFINED, .cause = kind->cause, .side = side};
        disturb(contest, (TrialTwist){.noise = kind->noise, .noise_seed = 1 + i / 2}, meaning, gaps,
                &found[side]);
    }
    drop_explained(gaps);
    for (int side = 0; side < 2; side++) {
        if (found[side].cause && !found[!side].cause && answers_for_faults(contest, side) &&
            !find_fault(contest, !side, kind->check))
            found[side].verdict = VALUES_DIFFERENT;
        if (found[side].verdict > judgement->verdict)
            *judgement = found[side];
    }
}

/* Compilers differ in what they make of a NaN, but a shader that is wrong often makes one too. So a
 * gap is put down to those only if it closes once both modules get the same number in their place.
 */
static void sift_not_finite(Contest *contest, ValueGaps *gaps, GapJudgement *judgement)
{
    if (!gaps->count)
        return;
    ValueTrial trials[2];
    TrialTwist twist = {
        .noise = HLSPV_NOISE_NOT_FINITE, .noise_seed = 1, .extra_steps = NOISE_STEPS};
    for (int side = 0; side < 2; side++)
        trial_run(contest, side, twist, &trials[side]);
    GapJudgement meaning = {.verdict = VALUES_UNDEFINED,
                            .cause = "computes with a NaN, an infinity or a negative zero"};
    for (size_t i = 0; i < gaps->count; i++) {
        const OutputScalar *sides = gaps->items[i].sides;
        double first = scalar_again(&sides[0], &trials[0]),
               second = scalar_again(&sides[1], &trials[1]);
        meaning.side = number_distance(first, sides[0].value) == 0;
        bool has_moved = !meaning.side || number_distance(second, sides[1].value) > 0;
        if (has_moved && number_distance(first, second) <= CLOSED_SHARE * number_distance(first, 0))
            explain(&gaps->items[i], meaning, judgement);
    }
    drop_explained(gaps);
    trial_free(&trials[0]);
    trial_free(&trials[1]);
}

/* Null if the threads of a module are not at fault in how they meet. The runner seeks races only in
 * compute shaders. Another that has no operation on waves can feel their size only through one. */
static const char *find_race(Contest *contest, int side)
{
    static const char race[] = "has a race between its threads";
    if (!contest->sides[side].loaded.compute)
        return contest->sides[side].uses_waves ? NULL : race;
    uint32_t found = find_fault(contest, side, CHECKS_OF_THREADS);
    return !found                            ? NULL
           : found == 1U << HLSPV_FAULT_RACE ? race
                                             : "has a barrier that some threads miss";
}

/* A race changes what is written far more often than where. So it answers for a number that only
 * one module writes only if the other writes it too in another order. */
static bool race_explains(const ValueGap *gap, int side, const ValueTrial *trial)
{
    const OutputScalar *own = &gap->sides[side];
    if (own->is_written)
        return gap->sides[!side].is_written;
    return number_distance(own->value, scalar_again(own, trial)) > 0;
}

/* In waves of another size, the threads meet in another order. That is only one of many orders, so
 * where it moves one gap of an output, the race answers for that whole output. */
static void sift_races(Contest *contest, int side, ValueGaps *gaps, GapJudgement *judgement)
{
    GapJudgement meaning = {.verdict = VALUES_UNDEFINED, .side = side};
    meaning.cause = gaps->count ? find_race(contest, side) : NULL;
    for (uint32_t size = 4; meaning.cause && size <= 128 && gaps->count; size *= 32) {
        ValueTrial trial;
        trial_run(contest, side, (TrialTwist){.wave_size = size}, &trial);
        bool *is_racy = must_allocate_zeros(trial.session.resource_count + 1, sizeof *is_racy);
        for (size_t i = 0; i < gaps->count && trial.has_ended; i++) {
            const OutputScalar *scalar = &gaps->items[i].sides[side];
            is_racy[scalar->resource] |=
                number_distance(scalar->value, scalar_again(scalar, &trial)) > 0;
        }
        for (size_t i = 0; i < gaps->count && trial.has_ended; i++) {
            const OutputScalar *scalar = &gaps->items[i].sides[side];
            if (scalar->type && is_racy[scalar->resource] &&
                race_explains(&gaps->items[i], side, &trial))
                explain(&gaps->items[i], meaning, judgement);
        }
        drop_explained(gaps);
        free(is_racy);
        trial_free(&trial);
    }
}

GapJudgement judge_gaps(Contest *contest, ValueGaps *gaps)
{
    GapJudgement judgement = {0};
    sift_rounding(contest, gaps, &judgement);
    sift_not_finite(contest, gaps, &judgement);
    for (size_t kind = 0; kind < COUNT_OF(undefined_kinds); kind++)
        sift_undefined(contest, &undefined_kinds[kind], gaps, &judgement);
    for (int side = 0; side < 2; side++)
        sift_races(contest, side, gaps, &judgement);
    if (gaps->count)
        judgement = (GapJudgement){.verdict = VALUES_DIFFERENT, .example = gaps->items[0]};
    return judgement;
}
