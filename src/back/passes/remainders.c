/* Remainders: rewrites each signed remainder as `a - a / b * b`. Without the feature maintenance8,
 * OpSRem of a negative operand is poison, and some devices do take the operands as unsigned. Runs
 * after `fold`, which has computed the constant ones. */
#include "back/passes/pass.h"

bool pass_remainders(IrModule *m, IrFunction *function)
{
    if (!census_has_op(&m->census, SpvOpSRem))
        return false;
    bool is_changed = false;
    IR_WALK (at, m, &function->body) {
        if (at.inst->op != SpvOpSRem)
            continue;
        IrBuilder b = builder_before(m, at.region, at.inst);
        ir_expand_remainder(&b, at.inst);
        is_changed = true;
    }
    return is_changed;
}
