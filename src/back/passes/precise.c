/* Precise: a `precise` value is computed as written, and so must be all that it is computed from.
 * Runs before `dead`, because the flag may be on a value of which only a part is used. */
#include "back/passes/pass.h"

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

/* A round is needed for each shared variable that a value passes through. Past this many, every
 * such variable is taken to be precise, which is safe and keeps the time linear. */
enum { MOST_CAREFUL_ROUNDS = 8 };

static bool is_shared_by_functions(const IrInst *variable)
{
    return is_internal(variable) && variable->details && !variable->details->is_confined;
}

static bool has_variables_to_follow(const IrModule *m, const IrFunctions *functions)
{
    bool has_precise = false, shares = false;
    VEC_FOR (i, functions)
        has_precise |= (functions->items[i]->census.flags & IR_PRECISE) != 0;
    for (uint32_t i = 0; has_precise && i < m->globals.count; i++)
        shares |= is_shared_by_functions(m->globals.items[i]);
    return shares;
}

/* Whether it may write a shared variable that a precise value is computed from. */
static bool feeds_precise_global(const IrInst *inst, bool takes_all)
{
    if (inst->op == SpvOpFunctionCall && inst->args[0]->function->call_flags & IR_PRECISE)
        return true;
    for (uint32_t i = 0; ir_effect(inst) == EFFECT_CHANGES && i < inst->arg_count; i++) {
        const IrInst *root = ir_pointer_root(inst->args[i]);
        if (is_shared_by_functions(root) && (takes_all || root->flags & IR_PRECISE))
            return true;
    }
    return false;
}

/* Says whether it found any that were not flagged yet. */
static bool flag_writers(IrModule *m, IrFunction *function, bool takes_all)
{
    bool is_changed = false;
    IR_WALK (at, m, &function->body) {
        if (is_precise(at.inst) || !feeds_precise_global(at.inst, takes_all))
            continue;
        at.inst->flags |= IR_PRECISE;
        function->census.flags |= IR_PRECISE;
        function->call_flags |= IR_PRECISE;
        is_changed = true;
    }
    return is_changed;
}

static void flag_callees(IrModule *m, IrFunction *function)
{
    IR_WALK (at, m, &function->body) {
        if (at.inst->op == SpvOpFunctionCall && is_precise(at.inst))
            at.inst->args[0]->function->is_precise = true;
    }
}

/* The list has callees first. What is needed goes down it, and who supplies that goes up. */
void pass_precise_globals(IrModule *m, const IrFunctions *functions)
{
    bool is_due = has_variables_to_follow(m, functions);
    for (uint32_t round = 0; is_due; round++) {
        for (uint32_t i = functions->count; i-- > 0;) {
            pass_precise(m, functions->items[i]);
            flag_callees(m, functions->items[i]);
        }
        is_due = false;
        VEC_FOR (i, functions)
            is_due |= flag_writers(m, functions->items[i], round >= MOST_CAREFUL_ROUNDS);
    }
}
