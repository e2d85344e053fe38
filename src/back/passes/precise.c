/* Precise: a `precise` value is computed as written, and so must be all that it is computed from.
 * Runs before `dead`, because the flag may be on a value of which only a part is used. */
#include "back/ir/sources.h"
#include "back/passes/pass.h"

static bool is_precise(const IrInst *inst)
{
    return inst->flags & IR_PRECISE;
}

/* When a caller's precise value depends on this function, all that the caller can see is precise.
 */
static bool is_precise_or_outcome(const IrInst *inst)
{
    return is_precise(inst) || inst->op == SpvOpReturnValue || inst->op == SpvOpFunctionCall ||
           (inst->op == SpvOpStore && !stored_local(inst));
}

static bool defines_precise_value(const IrInst *inst)
{
    if (!ir_is_construct(inst))
        return is_precise(inst);
    const IrConstruct *construct = inst->construct;
    return (inst->flags | ir_flags_of_any(&construct->parameters) |
            ir_flags_of_any(&construct->results)) &
           IR_PRECISE;
}

bool pass_precise(IrModule *m, IrFunction *function)
{
    if (!m->census.has_precise)
        return false;
    if (function->is_precise)
        ir_flag_sources(m, function, IR_PRECISE, is_precise_or_outcome);
    else if (ir_flags_of_any(&function->locals) & IR_PRECISE ||
             ir_region_has(m, &function->body, defines_precise_value))
        ir_flag_sources(m, function, IR_PRECISE, is_precise);
    return false;
}
