/* If-conversion: replaces an if that only chooses values by selects. A few instructions of its
 * sides may be computed ahead of it, provided that they can neither fault nor tell which
 * invocations are active. */
#include "back/ir/edit.h"
#include "back/ir/effects.h"
#include "back/ir/fold/fold.h"

enum { MOST_HOISTED = 4 };

static bool is_harmless(const IrInst *inst)
{
    return inst->op == IR_HANDLE || (ir_only_computes(inst) && !op_is(inst->op, OP_MAY_FAULT));
}

/* Whether a side has at most `most` instructions before its terminator, all harmless. */
static bool is_flat(const IrRegion *side, uint32_t most)
{
    const IrInst *inst = side->first;
    for (; inst->next && most && is_harmless(inst); most--)
        inst = inst->next;
    return !inst->next;
}

static bool can_flatten(const IrModule *m, const IrInst *branch)
{
    const IrConstruct *construct = branch->construct;
    if (construct->exits.count != 2 || branch->flags & IR_DONT_FLATTEN)
        return false;
    VEC_FOR (i, &construct->results) {
        const IrType *type = construct->results.items[i]->type;
        if (!ir_is_scalar_or_vector(type) && type->op != IR_TYPE_HANDLE)
            return false;
    }
    uint32_t most = m->context->options->no_optimization ? 0 : MOST_HOISTED;
    return is_flat(construct->regions.items[0], most) && is_flat(construct->regions.items[1], most);
}

bool ir_flatten_branch(IrModule *m, IrRegion *region, IrInst *branch)
{
    if (!can_flatten(m, branch))
        return false;
    IR_FOR_REGIONS (side, branch) {
        ir_remove(side, side->last);
        ir_move_tail(side, side->first, region, branch);
    }

    const IrConstruct *construct = branch->construct;
    const IrInst *previous = branch->prev;
    IrBuilder b = builder_before(m, region, branch);
    VEC_FOR (i, &construct->results) {
        IrInst *result = construct->results.items[i];
        b.flags = result->flags;
        result->replacement = ir_select(&b, branch->args[0], construct->exits.items[0]->args[i],
                                        construct->exits.items[1]->args[i]);
    }
    /* ir_fold_region needs marks in program order on the selects too. */
    for (IrInst *added = branch->prev; added != previous; added = added->prev)
        added->mark = ir_next_mark(m);
    ir_remove(region, branch);
    return true;
}
