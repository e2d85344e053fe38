/* Hoisting loads of constants out of small ifs, during the walk of `common_values`. */
#pragma once

#include "back/ir/ir.h"

/* How far each constant buffer is known to have been read, at one point of the walk. */
typedef struct {
    Context *context;
    /* From a constant buffer to a stack of loads, each of which read further into it than the one
     * before. A load whose mark is zero is in a region that the walk has left. */
    Map furthest_loads;
} Hoister;

/* Call it for each load that stays, in program order. */
void hoist_note_load(Hoister *h, IrInst *load);
/* Moves in front of an if the loads that can leave it, and returns whether there were any. */
bool hoist_loads(const Hoister *h, IrRegion *region, IrInst *branch);
