/* Hoist: moves the loads of constants out of a small if that only computes. A driver turns such an
 * if into selects, but not while it has to wait for memory there. `common_values` comes next,
 * and merges the loads of one if with those of the next. */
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
        if (++count > MOST_INSTRUCTIONS_IN_A_SIDE ||
            !(ir_is(inst, OP_ARITHMETIC | OP_COMPOSITE) || is_hoisted(inst)))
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

/* A loop that loses its last branch is one that a driver may unroll whole, to many times its size.
 */
static bool is_in_loop(const IrWalk *at)
{
    VEC_FOR (i, &at->levels) {
        if (at->levels.items[i].construct->op == IR_LOOP)
            return true;
    }
    return false;
}

void pass_hoist(IrModule *m, IrFunction *function)
{
    IR_WALK (at, m, &function->body) {
        if (at.inst->op != IR_IF || at.inst->flags & IR_DONT_FLATTEN || is_in_loop(&at))
            continue;
        IrRegion *const *sides = at.inst->construct->regions.items;
        if (only_computes(sides[0], at.inst) && only_computes(sides[1], at.inst)) {
            hoist_from(sides[0], at.region, at.inst);
            hoist_from(sides[1], at.region, at.inst);
        }
    }
}
