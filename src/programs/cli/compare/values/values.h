/* Whether two modules compute the same values. Both run as `hlspv run --seed N` would run them, and
 * what they write is compared. The work is bounded, and the result depends on the modules alone. */
#pragma once

#include "programs/cli/cli.h"

/* The words are not changed, and may be damaged. A null entry is the module's only one. */
typedef struct {
    const uint32_t *words;
    size_t word_count;
    const char *entry;
} ValueModule;

/* From the least grave to the most. Only the last is a failure. */
typedef enum {
    VALUES_UNCHECKED, /* one could not be run, or neither wrote anything */
    VALUES_EQUAL,     /* in the code that was reached */
    VALUES_ROUNDING,  /* they differ by no more than the rounding of floats explains */
    VALUES_UNDEFINED, /* they differ only where the source does what has no defined result */
    VALUES_DIFFERENT
} ValueVerdict;

/* Each pair is in the order of the modules. The strings may hold any bytes of a module's names. */
typedef struct {
    ValueVerdict verdict;
    String reason; /* one line that says why; it may be empty if they are equal or different */

    /* The gravest difference, unless they are unchecked or equal. For each module, `hlspv run`
     * with these arguments and then the module's file prints its value on that output's line. If
     * the difference is that one of them stops, they show that instead. */
    String output; /* as in `SV_Target0[2, 1]` */
    String values[2];
    StringList arguments[2];

    uint32_t run_count; /* the sets of inputs on which both ran to the end */
    uint32_t reached[2],
        total[2]; /* instructions, in the blocks that those runs entered and in all */
} ValueComparison;

/* A fault that only one module has is a difference, unless it is the first's and `excuses_first`.
 * Any number of threads may call this at once. It prints nothing, and touches no file. */
ValueComparison values_compare(const ValueModule modules[2], bool excuses_first);
void value_comparison_free(ValueComparison *comparison);
