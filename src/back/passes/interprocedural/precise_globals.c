/* When a precise value is computed from a variable that several functions share, whatever any of
 * them stores there must be precise too. `precise` sees one function at a time, so this alternates
 * it with a search for such stores, until that finds no more. */
#include "back/passes/interprocedural/interprocedural.h"
#include "back/passes/pass.h"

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
        has_precise |= (functions->items[i]->call_flags & IR_PRECISE) != 0;
    for (uint32_t i = 0; has_precise && i < m->globals.count; i++)
        shares |= is_shared_by_functions(m->globals.items[i]);
    return shares;
}

/* Whether the instruction may write a shared variable that a precise value is computed from. */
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

/* Returns whether it found a writer that was not flagged yet. */
static bool flag_writers(IrModule *m, IrFunction *function, bool takes_all)
{
    bool is_changed = false;
    IR_WALK (at, m, &function->body) {
        if (at.inst->flags & IR_PRECISE || !feeds_precise_global(at.inst, takes_all))
            continue;
        at.inst->flags |= IR_PRECISE;
        function->call_flags |= IR_PRECISE;
        is_changed = true;
    }
    return is_changed;
}

static void flag_callees(IrModule *m, IrFunction *function)
{
    IR_WALK (at, m, &function->body) {
        if (at.inst->op == SpvOpFunctionCall && at.inst->flags & IR_PRECISE)
            at.inst->args[0]->function->is_precise = true;
    }
}

/* Each round first goes from callers to callees, flagging the variables that precise values read.
 * It then goes from callees to callers, flagging the stores and calls that write those variables.
 */
void spread_precise_through_globals(IrModule *m, const IrFunctions *functions)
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
