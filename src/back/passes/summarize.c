/* Summarize: tells a function's callers what a call of it does: whether it is pure, whether it is
 * precise, and whether it reads what other invocations change. Callees are summarized before their
 * callers, so this first copies each callee's flags onto its calls. */
#include "back/passes/pass.h"

/* Whether the instruction has an effect that outlasts the call. */
static bool is_seen_by_caller(const IrInst *inst)
{
    switch (inst->op) {
    case IR_EXIT:
    case IR_REPEAT:
    case IR_DEBUG_VALUE:
    case SpvOpReturn:
    case SpvOpReturnValue: return false;
    case IR_LOOP: return true; /* it may be waiting for another invocation */
    default:
        return !ir_is_construct(inst) && !stored_local(inst) && ir_effect(inst) == EFFECT_CHANGES;
    }
}

bool pass_summarize(IrModule *m, IrFunction *function)
{
    if (m->functions.count == 1) /* nothing calls it */
        return false;
    bool is_pure = true;
    IR_WALK (at, m, &function->body) {
        if (callee_of(at.inst)) {
            at.inst->flags |= callee_of(at.inst)->call_flags;
            function->call_flags |= at.inst->flags & IR_PRECISE;
        }
        is_pure = is_pure && !is_seen_by_caller(at.inst);
        function->sees_outside |= ir_sees_outside(at.inst);
    }
    if (is_pure)
        function->call_flags |= IR_PURE;
    return false;
}
