/* Hoist: moves the loads of constants out of a small if that only computes. A driver turns such an
 * if into selects, but not while it has to wait for memory there. It is part of `common_values`,
 * which then merges the loads of one if with those of the next. */
#include "passes/pass.h"

enum { MOST_INSTRUCTIONS_IN_A_SIDE = 32 };

/* A fixed place in a constant buffer, which is there to be read whichever way the branch goes. */
static bool is_constant_address(const IrInst *inst)
{
    if (inst->op != SpvOpAccessChain || !ir_is_constant_buffer(inst->args[0]))
        return false;
    for (uint32_t i = 1; i < inst->arg_count; i++) {
        if (inst->args[i]->op != SpvOpConstant)
            return false;
    }
    return true;
}

static bool is_hoisted(const IrInst *inst)
{
    return is_constant_address(inst->op == SpvOpLoad ? inst->args[0] : inst);
}

static bool only_computes(const IrRegion *side, const IrInst *branch)
{
    uint32_t count = 0;
    for (const IrInst *inst = side->first; inst->next; inst = inst->next) {
        if (inst->op == IR_DEBUG_VALUE || inst->op == IR_HANDLE) /* no code comes of these */
            continue;
        if (++count > MOST_INSTRUCTIONS_IN_A_SIDE || !(ir_only_computes(inst) || is_hoisted(inst)))
            return false;
    }
    return side->last->op == IR_EXIT && side->last->target == branch;
}

static void hoist_from(IrRegion *side, IrRegion *region, IrInst *branch)
{
    for (IrInst *inst = side->first, *next; inst; inst = next) {
        next = inst->next;
        if (is_hoisted(inst)) {
            ir_remove(side, inst);
            ir_place(region, branch, inst);
        }
    }
}

void hoist_loads(IrRegion *region, IrInst *branch)
{
    IrRegion *const *sides = branch->construct->regions.items;
    if (!(branch->flags & IR_DONT_FLATTEN) && only_computes(sides[0], branch) &&
        only_computes(sides[1], branch)) {
        hoist_from(sides[0], region, branch);
        hoist_from(sides[1], region, branch);
    }
}
