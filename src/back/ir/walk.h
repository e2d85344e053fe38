/* Visiting instructions in program order. */
#pragma once

#include "back/ir/ir.h"

/* How many bytes ahead a walk prefetches. Instructions lie in memory roughly in the order that they
 * were made, so the next ones of a walk are a little further on, and a large function does not fit
 * the processor's caches. */
enum { IR_AHEAD = 2048 };

static inline void ir_prefetch(const IrInst *inst, intptr_t distance)
{
    prefetch(inst, distance, 192);
}

static inline IrInst *ir_next(const IrInst *inst)
{
    ir_prefetch(inst, IR_AHEAD);
    return inst->next;
}

/* Declares `inst` and runs it over one region, without entering the constructs there. */
#define IR_FOR(inst, region) for (IrInst *inst = (region)->first; inst; inst = ir_next(inst))

/* Declares `region` and runs it over the regions of a construct. */
#define IR_FOR_REGIONS(region, inst)                                                          \
    for (IrRegion **region##_at = (inst)->construct->regions.items, *region;                  \
         region##_at < (inst)->construct->regions.items + (inst)->construct->regions.count && \
         (region = *region##_at) != NULL;                                                     \
         region##_at++)

/* A construct that a walk is inside. */
typedef struct {
    IrInst *construct;
    IrRegion *outer;  /* the region that the construct is in */
    uint32_t entered; /* how many of its regions the walk has entered */
} IrLevel;

typedef struct {
    IrInst *inst;
    IrRegion *region;    /* that `inst` is in */
    VEC(IrLevel) levels; /* the outermost first */
    Context *context;
} IrWalk;

/* Declares the IrWalk `at` and runs it over all of a region, however deep: a construct comes before
 * what it holds. The body may remove `at.inst`, and what it puts in front of that is not visited.
 */
#define IR_WALK(at, m, start)                                                              \
    for (IrWalk at = {.inst = (start)->first, .region = (start), .context = (m)->context}; \
         at.inst; ir_walk_step(&at))

/* Steps into a construct, or out of a region that has ended. */
void ir_walk_change_region(IrWalk *at);

static inline void ir_walk_step(IrWalk *at)
{
    if (at->inst->next && !ir_is_construct(at->inst))
        at->inst = ir_next(at->inst);
    else
        ir_walk_change_region(at);
}

/* Whether any instruction in the region, however deep, passes the test. */
static inline bool ir_region_has(const IrModule *m, IrRegion *region, bool test(const IrInst *))
{
    IR_WALK (at, m, region) {
        if (test(at.inst))
            return true;
    }
    return false;
}
