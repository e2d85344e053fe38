/* Two modules that run side by side. pairs.c finds what answers to what in them, search.c chooses
 * each set of inputs, trial.c runs one module on it, differences.c lists where two runs disagree,
 * and causes.c sifts out what rounding or an undefined result explains. */
#pragma once

#include "programs/cli/compare/values/values.h"
#include "programs/cli/run/session.h"

typedef struct {
    RunSession loaded; /* owns the runner and the program, and runs nothing itself */
    size_t variable_count;
    size_t *partners; /* by variable: the index of the other module's, or one of the values below */
    bool has_constants; /* of specialization */
    StringList flags;   /* of `hlspv run`, that are the same in every run */
    bool uses_waves;
    uint32_t block_count;
    bool *is_reached; /* by block */
} Contender;

#define NO_PARTNER SIZE_MAX
#define LATER_VIEW (SIZE_MAX - 1) /* an earlier variable stands for its resource */

typedef struct {
    Contender sides[2];
    uint64_t group_threads; /* of a compute shader */
    uint64_t work;          /* so far, in steps of a wave */
    uint64_t most_steps;    /* of one wave */
    char *seeds;            /* of the runs in hand, as --seed takes them */
    SeededBytes seeded;     /* by those seeds */
    bool excuses_first;
} Contest;

/* Whether a fault that only this module has is a difference. */
static inline bool answers_for_faults(const Contest *contest, int side)
{
    return side || !contest->excuses_first;
}

/* ---- pairs.c ---- */

/* Fills `partners`, and adds the flags by which both modules get the same seeded values where their
 * names differ. */
void pair_variables(Contest *contest);
/* The index of the resource of the other module's run that answers to one of `side`, or NO_PARTNER.
 */
size_t partner_resource(const Contest *contest, int side, const RunSession *const sessions[2],
                        const RunResource *resource);

/* ---- trial.c ---- */

/* The first seed also chooses among this many dispatches, sizes or counts of vertices. */
enum { RUN_SHAPE_COUNT = 3 };

/* How a run departs from what its flags say. All zeros is in no way. */
typedef struct {
    hlspv_noise_kind noise;
    uint32_t noise_seed, wave_size;
    uint32_t checks;      /* the bit `1 << kind` stops it at a fault of that kind */
    uint32_t extra_steps; /* how many times the usual limit it may go on for */
} TrialTwist;

#define CHECKS_OF_THREADS (1U << HLSPV_FAULT_RACE | 1U << HLSPV_FAULT_BARRIER)

typedef struct {
    RunSession session;
    unsigned char *
        *before; /* by resource: what one that may be written held at the start, or null */
    uint64_t *block_entries;
    bool borrows_runner, has_ended;
    hlspv_fault_kind fault; /* if it has not */
} ValueTrial;

/* The arguments of `hlspv run` for the runs in hand, without the module. They allow every fault but
 * those in `checks`. */
StringList trial_arguments(const Contest *contest, int side, uint32_t checks);
void trial_run(Contest *contest, int side, TrialTwist twist, ValueTrial *trial);
void trial_free(ValueTrial *trial);
/* Appends the first line of why a session failed. */
void print_failure(String *text, const RunSession *session);

/* ---- differences.c ---- */

/* A scalar of one module's run. Its type is null if that module has no such output. */
typedef struct {
    const hlspv_run_type *type;
    size_t resource, element, ordinal; /* the last counts the scalars of the element */
    size_t offset;                     /* in the resource's bytes */
    double value;
    bool is_written; /* it is not what it was before the run */
} OutputScalar;

typedef struct {
    OutputScalar sides[2];
    double gap; /* is above zero unless they are zeros of two signs; may be infinite */
    bool is_explained;
} ValueGap;

typedef struct {
    ValueGap *items;
    size_t count;
    uint64_t numbers, nans; /* of what either run changed: the latter are NaNs in both */
} ValueGaps;

/* The caller frees the items. */
ValueGaps find_gaps(const Contest *contest, const ValueTrial trials[2]);
/* Zero between two NaNs, and infinite between a NaN and a number. */
double number_distance(double first, double second);
/* A scalar's value in another run of the same module; or its own, if that run did not end. */
double scalar_again(const OutputScalar *scalar, const ValueTrial *other);
/* Sets the comparison's output and values. */
void describe_gap(const ValueGap *gap, const ValueTrial trials[2], ValueComparison *comparison);

/* ---- causes.c ---- */

typedef struct {
    ValueVerdict verdict;
    ValueGap example;
    const char *cause; /* of an undefined result, as in "reads a value that nothing set" */
    int side;          /* that has the cause; if they are different, it alone has it */
} GapJudgement;

/* There must be a gap. The list is used up. */
GapJudgement judge_gaps(Contest *contest, ValueGaps *gaps);

/* ---- search.c ---- */

enum { MOST_FAVOURED = 64 };

typedef struct {
    StringList fruitful; /* the seeds that reached new code */
    uint32_t favoured[MOST_FAVOURED], favoured_count, favoured_turn;
    uint32_t tried, last_fruitful;
    bool has_doubt; /* a gap was excused, and other inputs may show that it is real */
} SeedSearch;

/* Reads the modules, and sets `uses_waves` of each. */
void search_begin(SeedSearch *search, Contest *contest);
/* The next seeds to try, to be freed; or null once more are unlikely to tell anything. */
char *search_next(SeedSearch *search, const Contest *contest);
/* Notes the blocks that two runs reached, both of which ended. */
void search_learn(SeedSearch *search, Contest *contest, const ValueTrial trials[2]);
/* The steps in the blocks that were reached, and in all. */
void count_coverage(const Contender *side, uint32_t *reached, uint32_t *total);
