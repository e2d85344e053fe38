/* If-conversion: replaces an if that only chooses values by selects. A few instructions of its
 * sides may be computed ahead of it, provided that they can neither fault nor tell which
 * invocations are active. */
#include "back/ir/edit.h"
#include "back/ir/effects.h"
#include "back/ir/fold/fold.h"

enum { MOST_HOISTED = 4 };

/* A handle only names a resource. The pass `resolve` later turns a select of handles into legal
 * code. */
static bool is_harmless(const IrInst *inst)
{
    return inst->op == IR_HANDLE || (ir_only_computes(inst) && !op_is(inst->op, OP_MAY_FAULT));
}

/* Whether a side has at most `most` instructions before its terminator, all harmless. */
static bool can_hoist(const IrRegion *side, uint32_t most)
{
    const IrInst *inst = side->first;
    for (; inst->next && most && is_harmless(inst); most--)
        inst = inst->next;
    return !inst->next;
}

/* Sides that can be hoisted hold no construct, so if the `if` has two exits, they are the sides'
 * terminators. The exits are listed in program order, which puts the true side's first. */
static bool can_flatten(const IrModule *m, const IrInst *if_inst)
{
    const IrConstruct *construct = if_inst->construct;
    if (construct->exits.count != 2 || if_inst->flags & IR_DONT_FLATTEN)
        return false;
    bool chooses_handle = false;
    VEC_FOR (i, &construct->results) {
        const IrType *type = construct->results.items[i]->type;
        if (!ir_is_scalar_or_vector(type) && type->op != IR_TYPE_HANDLE)
            return false;
        chooses_handle |= type->op == IR_TYPE_HANDLE;
    }
    /* An unset condition is a fault at a branch, while a select only passes it on. */
    if (m->context->options->keeps_faults && !chooses_handle)
        return false;
    /* -O0 moves no instruction, so there only an `if` with empty sides goes. */
    uint32_t most = m->context->options->no_optimization ? 0 : MOST_HOISTED;
    return can_hoist(construct->regions.items[0], most) &&
           can_hoist(construct->regions.items[1], most);
}

bool ir_flatten_branch(IrModule *m, IrRegion *region, IrInst *if_inst)
{
    if (!can_flatten(m, if_inst))
        return false;
    IR_FOR_REGIONS (side, if_inst) {
        ir_remove(side, side->last);
        ir_move_tail(side, side->first, region, if_inst);
    }

    const IrConstruct *construct = if_inst->construct;
    const IrInst *previous = if_inst->prev;
    IrBuilder b = builder_before(m, region, if_inst);
    VEC_FOR (i, &construct->results) {
        IrInst *result = construct->results.items[i];
        b.flags = result->flags;
        result->replacement = ir_select(&b, if_inst->args[0], construct->exits.items[0]->args[i],
                                        construct->exits.items[1]->args[i]);
    }
    /* ir_fold_region tells by a value's mark whether it was computed before a construct. So the
     * selects need marks above those of all that precedes them; their order among themselves does
     * not matter. */
    for (IrInst *added = if_inst->prev; added != previous; added = added->prev)
        added->mark = ir_next_mark(m);
    ir_remove(region, if_inst);
    return true;
}
