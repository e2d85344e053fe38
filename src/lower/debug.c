/* Scopes and variables, for -fspv-debug=vulkan-with-source. */
#include "lower/lowerer.h"

/* Each store reports the whole variable, which is not worth it for a large one. */
enum { MOST_REPORTED_LEAVES = 256 };

static uint32_t enter_scope(Lowerer *l, IrScope scope)
{
    uint32_t outer = l->builder.scope;
    if (!l->context->options->debug.rich)
        return outer;
    if (l->module->scopes.count == 0)
        VEC_PUSH(l->context, &l->module->scopes, (IrScope){0});
    scope.parent = outer;
    l->builder.scope = l->module->scopes.count;
    LIMIT_CHECK(l->context, INSTRUCTIONS, l->builder.scope, scope.loc);
    VEC_PUSH(l->context, &l->module->scopes, scope);
    return outer;
}

uint32_t debug_enter_function(Lowerer *l, const Function *function, Loc call)
{
    return enter_scope(
        l, (IrScope){.function = function->full_name, .loc = function->loc, .call_loc = call});
}

uint32_t debug_enter_block(Lowerer *l, Loc loc)
{
    return enter_scope(l, (IrScope){.loc = loc});
}

static void report(Lowerer *l, const IrDebugVariable *variable, IrInst *value)
{
    ir_emit(&l->builder, IR_DEBUG_VALUE, NULL, IR_ARGS(value))->debug_variable = variable;
}

void debug_update(Lowerer *l, const Local *local)
{
    report(l, local->debug, ir_load(&l->builder, local->pointer));
}

void debug_declare(Lowerer *l, const Variable *variable, uint32_t number)
{
    const Type *type = variable->type;
    if (!l->context->options->debug.rich || !variable->name || type->holds != HOLDS_NUMBERS ||
        type->leaf_count > MOST_REPORTED_LEAVES)
        return;
    IrDebugVariable *debug = NEW(l->context, IrDebugVariable);
    *debug = (IrDebugVariable){variable->name, variable->loc, l->builder.scope, number};

    const Place *place = &l->core->bindings[variable->id];
    bool is_own = place->local && place->local->pointer == place->value && !place->local->debug;
    if (is_own)
        place->local->debug = debug;
    bool has_value = number ? variable->qualifiers & QUALIFIER_IN : place->is_read_only;
    /* Reading a buffer would give it a binding for the debugger's sake alone. */
    if (has_value && !place->layout && !place->is_shared) {
        l->builder.loc = variable->loc;
        report(l, debug, place_load(l, place));
    }
}
