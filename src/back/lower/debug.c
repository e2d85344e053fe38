/* Records scopes and variables in the IR, for -fspv-debug=vulkan-with-source. Most variables end up
 * as SSA values, which a debugger cannot find in memory. So each is announced where it is declared,
 * and each store is followed by an IR_DEBUG_VALUE that gives the part which changed. */
#include "back/ir/edit.h"
#include "back/lower/lowerer.h"

/* A larger variable is not loaded only to report its value. It mostly stays in memory, where a
 * debugger can read it. */
enum { MOST_REPORTED_LEAVES = 256 };

static uint32_t enter_scope(Lowerer *l, IrScope scope)
{
    uint32_t outer = l->builder.scope;
    if (!l->context->options->debug.rich)
        return outer;
    scope.parent = outer;
    l->builder.scope = l->module->scopes.count;
    LIMIT_CHECK(l->context, INSTRUCTIONS, l->builder.scope, scope.loc);
    VEC_PUSH(l->context, &l->module->scopes, scope);
    return outer;
}

NEVER_INLINE uint32_t debug_enter_function(Lowerer *l, const Function *function, Loc call)
{
    return enter_scope(
        l, (IrScope){.function = function->full_name, .loc = function->loc, .call_loc = call});
}

uint32_t debug_enter_block(Lowerer *l, Loc loc)
{
    return enter_scope(l, (IrScope){.loc = loc});
}

static void report(Lowerer *l, const IrDebugVariable *variable, uint32_t count, IrInst *const *args)
{
    ir_emit(&l->builder, IR_DEBUG_VALUE, NULL, count, args)->debug_variable = variable;
}

/* Appends the indices that lead from a variable to a pointer. Returns false at the first that is
 * not a constant. */
static bool find_path(Lowerer *l, const IrInst *pointer, IrList *path)
{
    if (pointer->op != SpvOpAccessChain)
        return true;
    if (!find_path(l, pointer->args[0], path))
        return false;
    for (uint32_t i = 1; i < pointer->arg_count; i++) {
        if (pointer->args[i]->op != SpvOpConstant)
            return false;
        VEC_PUSH(l->context, path, ir_uint(l->module, (uint32_t)pointer->args[i]->bits));
    }
    return true;
}

void debug_stored(Lowerer *l, IrInst *pointer, IrInst *value)
{
    IrInst *part = ir_pointer_root(pointer);
    const IrDebugVariable *variable = part->details ? part->details->debug_variable : NULL;
    if (!variable)
        return;
    IrList args = {0};
    VEC_PUSH(l->context, &args, value);
    if (!find_path(l, pointer, &args)) {
        /* Reports the whole array instead, since it may not stay in memory: unrolling can make the
         * index a constant. */
        if (variable->leaf_count > MOST_REPORTED_LEAVES)
            return;
        for (uint32_t i = 1; i < args.count; i++)
            part = ir_access(&l->builder, part, args.items[i]);
        args.items[0] = ir_load(&l->builder, part);
    }
    report(l, variable, args.count, args.items);
}

/* Whether the place can be loaded only for the debugger, with no side effect and no error. */
static bool can_report(const Place *place)
{
    const Type *type = place->type;
    if (place->is_shared || place->is_write_only || type->leaf_count > MOST_REPORTED_LEAVES ||
        !(type->holds & HOLDS_NUMBERS))
        return false;
    return type->holds == HOLDS_NUMBERS || place_is_value(place) ||
           (place_is_memory(place) && !place->layout && !(type->holds & HOLDS_OPAQUE));
}

NEVER_INLINE void debug_declare(Lowerer *l, const Variable *variable, const Place *place,
                                uint32_t number)
{
    if (!l->context->options->debug.rich || !variable->name)
        return;
    IrDebugVariable *debug = NEW(l->context, IrDebugVariable);
    *debug = (IrDebugVariable){.name = variable->name,
                               .type = lower_type(l, variable->type),
                               .leaf_count = variable->type->leaf_count,
                               .loc = variable->loc,
                               .scope = l->builder.scope,
                               .argument_number = number};
    if (place_is_memory(place) && is_local(place->value) &&
        !ir_details(l->module, place->value)->debug_variable) {
        debug->memory = place->value;
        place->value->details->debug_variable = debug;
    }

    l->builder.loc = variable->loc;
    report(l, debug, IR_NO_ARGS);
    bool has_value = number ? variable->qualifiers & QUALIFIER_IN
                            : place->is_read_only || variable->storage == STORAGE_STATIC;
    if (has_value && can_report(place))
        report(l, debug, IR_ARGS(place_load(l, place)));
}
