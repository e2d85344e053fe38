/* Which values may differ between invocations, and which code only some of them may run. */
#pragma once

#include "back/ir/ir.h"

/* The invocations that are compared. */
typedef enum { AMONG_QUAD, AMONG_WAVE, AMONG_GROUP, AMONG_COUNT } Among;

typedef struct {
    BitSet varying; /* the ids of the values that may differ */
    /* By an instruction's id: the branch that lets only some invocations reach it, or null. */
    const IrInst **causes;
    bool has_converged; /* false if the search was cut short, so that more may vary */
} Uniformity;

/* What to assume of the values that a function gets from others: its parameters, the statics that
 * it shares, and the results of calls and of inline SPIR-V. */
typedef enum { ASSUME_UNIFORM, ASSUME_VARYING } Assumption;

/* A load from a uniform address is taken to be uniform, and a discard is not taken to make control
 * flow diverge. */
Uniformity ir_uniformity(IrModule *m, IrFunction *function, Among among, Assumption assumption);

static inline bool ir_varies(const Uniformity *uniformity, const IrInst *value)
{
    return bitset_has(&uniformity->varying, value->id);
}
