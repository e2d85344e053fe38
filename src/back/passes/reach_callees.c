/* Reach callees: marks the functions that this one still calls, and tells them whether a precise
 * value depends on them. Runs after `dead`, so that a function which only dead code called is
 * dropped, and keeps no resource alive. */
#include "back/passes/pass.h"

bool pass_reach_callees(IrModule *m, IrFunction *function)
{
    if (!census_has_op(&m->census, SpvOpFunctionCall))
        return false;
    IR_WALK (at, m, &function->body) {
        IrFunction *callee = callee_of(at.inst);
        if (!callee)
            continue;
        callee->is_reached = true;
        callee->is_precise |= (at.inst->flags & IR_PRECISE) != 0;
    }
    return false;
}
