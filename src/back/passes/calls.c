/* Calls: the call graph, and what flows along it. A function's summary goes up to its calls before
 * the caller is summarized. What a caller needs goes down once its dead calls are gone, so a
 * function that only they called keeps no resource alive. */
#include "back/passes/pass.h"

static IrFunction *callee_of(const IrInst *inst)
{
    return inst->op == SpvOpFunctionCall ? inst->args[0]->function : NULL;
}

static void add_in_order(IrModule *m, IrFunctions *order, Map *seen, IrFunction *function)
{
    if (map_get(seen, function))
        return;
    map_put(m->context, seen, function, function);
    pass_census(m, function);
    VEC_FOR (i, &function->census.callees)
        add_in_order(m, order, seen, function->census.callees.items[i]);
    VEC_PUSH(m->context, order, function);
}

IrFunctions calls_in_order(IrModule *m)
{
    IrFunctions order = {0};
    Map seen = {0};
    /* Backwards, so that going from callers to callees meets the entries in their own order. */
    for (uint32_t i = m->functions.count; i-- > 0;) {
        if (m->functions.items[i]->is_reached)
            add_in_order(m, &order, &seen, m->functions.items[i]);
    }
    return order;
}

static bool is_seen_by_caller(const IrInst *inst)
{
    switch (inst->op) {
    case IR_EXIT:
    case IR_REPEAT:
    case IR_DEBUG_VALUE:
    case SpvOpReturn:
    case SpvOpReturnValue: return false;
    case IR_LOOP: return true; /* it may be waiting */
    default:
        return !ir_is_construct(inst) && !stored_local(inst) && ir_effect(inst) == EFFECT_CHANGES;
    }
}

void pass_summarize(IrModule *m, IrFunction *function)
{
    bool is_pure = true;
    IR_WALK (at, m, &function->body) {
        if (callee_of(at.inst)) {
            at.inst->flags |= callee_of(at.inst)->call_flags;
            function->census.flags |= at.inst->flags;
        }
        is_pure = is_pure && !is_seen_by_caller(at.inst);
        function->sees_outside |= ir_sees_outside(at.inst);
    }
    uint16_t flags = function->census.flags & IR_PRECISE;
    function->call_flags = is_pure ? flags | IR_PURE : flags;
}

void pass_reach_callees(IrModule *m, IrFunction *function)
{
    IR_WALK (at, m, &function->body) {
        IrFunction *callee = callee_of(at.inst);
        if (!callee)
            continue;
        callee->is_reached = true;
        callee->is_precise |= (at.inst->flags & IR_PRECISE) != 0;
    }
}
