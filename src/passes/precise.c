/* Precise: a `precise` value is computed as written, and so must be all that it is computed from.
 * Runs before `dead`, because the flag may be on a value of which only a part is used. */
#include "passes/pass.h"

static bool is_precise(IrInst *inst)
{
    return inst->flags & IR_PRECISE;
}

static bool is_precise_or_outcome(IrInst *inst)
{
    return is_precise(inst) || inst->op == SpvOpReturnValue || inst->op == SpvOpFunctionCall ||
           (inst->op == SpvOpStore && !stored_local(inst));
}

void pass_precise(IrModule *m, IrFunction *function)
{
    if (function->is_precise)
        flag_sources(m, function, IR_PRECISE, is_precise_or_outcome);
    else if (function->census.flags & IR_PRECISE)
        flag_sources(m, function, IR_PRECISE, is_precise);
}
