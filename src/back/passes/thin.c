/* Thin: an early and cautious `dead`. Most members of an engine's structs are copied about and
 * never read, and once `split` has given each a variable they would be more than half of the work
 * of the later passes. Unlike `dead`, this keeps all that a later pass still has to see, and does
 * not mark globals as live. */
#include "back/passes/pass.h"
#include "back/passes/support/sweep.h"

/* Whether it loads from a buffer that may never have been assigned. `resolve` warns of such a load
 * even if it is unused. */
static bool may_read_unassigned(const IrInst *inst)
{
    const IrInst *root = inst->op == SpvOpLoad ? ir_pointer_root(inst->args[0]) : NULL;
    return root && root->op == IR_HANDLE_POINTER && root->args[0]->op != IR_HANDLE;
}

/* Precise values stay for `precise`, and loops for `dead` to judge. */
static bool may_matter(const IrInst *inst)
{
    return inst->flags & IR_PRECISE || inst->op == IR_LOOP || may_read_unassigned(inst) ||
           has_effect(inst);
}

bool pass_thin(IrModule *m, IrFunction *function)
{
    return remove_unneeded(m, function, 0, may_matter);
}
