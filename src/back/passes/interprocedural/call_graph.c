/* Orders functions by a depth-first search of their calls. Shaders cannot recurse, so the search
 * meets no cycle. */
#include "back/passes/interprocedural/interprocedural.h"
#include "back/passes/pass.h"

/* A call counts as precise if anything in the callee's source is. That is noted here, before the
 * passes, so that it does not depend on what they fold away. */
static void add_in_order(IrModule *m, IrFunctions *order, Map *seen, IrFunction *function)
{
    if (map_get(seen, function))
        return;
    map_put(m->context, seen, function, function);
    if (m->census.has_precise || census_has_op(&m->census, SpvOpFunctionCall)) {
        uint16_t flags =
            ir_flags_of_any(&function->parameters) | ir_flags_of_any(&function->locals);
        IR_WALK (at, m, &function->body) {
            flags |= at.inst->flags;
            if (callee_of(at.inst))
                add_in_order(m, order, seen, callee_of(at.inst));
        }
        function->call_flags = flags & IR_PRECISE;
    }
    VEC_PUSH(m->context, order, function);
}

IrFunctions order_callees_first(IrModule *m)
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
