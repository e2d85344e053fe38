/* Remainders: without the feature maintenance8, OpSRem of a negative operand is poison, and some
 * devices do take the operands as unsigned. So each that `fold` has left is written out. */
#include "back/passes/pass.h"

void pass_remainders(IrModule *m, IrFunction *function)
{
    IR_WALK (at, m, &function->body) {
        if (at.inst->op != SpvOpSRem)
            continue;
        ir_follow_args(at.inst);
        IrBuilder b = builder_before(m, at.region, at.inst);
        ir_expand_remainder(&b, at.inst);
    }
}
