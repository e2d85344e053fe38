/* Which values may differ between invocations, and which code only some of them may run. */
#pragma once

#include "back/ir/ir.h"

/* The invocations that are compared. */
typedef enum { AMONG_QUAD, AMONG_WAVE, AMONG_GROUP } Among;

typedef struct {
    BitSet varying; /* by id */
    const IrInst *
        *causes;        /* by id: the branch that lets only some invocations get there, or null */
    bool has_converged; /* false if the search was cut short, so that more may vary */
} Uniformity;

/* What to assume of the values that a function gets from others: its parameters, the statics that
 * it shares, and the results of calls and of inline SPIR-V. */
typedef enum { ASSUME_UNIFORM, ASSUME_VARYING } Assumption;

/* What lies at one address is taken to be the same for all, and a discard to part no one. */
Uniformity ir_uniformity(IrModule *m, IrFunction *function, Among among, Assumption assumption);

static inline bool ir_varies(const Uniformity *uniformity, const IrInst *value)
{
    return bitset_has(&uniformity->varying, value->id);
}
