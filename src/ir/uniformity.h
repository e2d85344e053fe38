/* Which values may differ between invocations, and which code only some of them may run. */
#pragma once

#include "ir/ir.h"

/* The invocations that are compared. */
typedef enum { AMONG_QUAD, AMONG_WAVE, AMONG_GROUP } Among;

typedef struct {
    BitSet varying; /* by id */
    const IrInst *
        *causes;     /* by id: the branch that lets only some invocations get there, or null */
    bool is_settled; /* false if the search was cut short, so that more may vary */
} Uniformity;

/* What lies at one address is taken to be the same for all, and a discard to part no one.
 * `parameters_vary` says what to assume of the function's own. */
Uniformity ir_uniformity(IrModule *m, IrFunction *function, Among among, bool parameters_vary);

static inline bool ir_varies(const Uniformity *uniformity, const IrInst *value)
{
    return bitset_has(&uniformity->varying, value->id);
}
