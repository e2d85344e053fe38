/* The top of lowering: it sets up the state, and then lowers a unit's entries and the functions
 * that it exports. */
#include "back/lower/lowerer.h"
#include "back/lower/resource/resource.h"
#include "back/lower/stage/stage.h"

void lower_begin_function(Lowerer *l, IrFunction *function)
{
    l->builder = (IrBuilder){
        .module = l->module, .function = function, .region = &function->body, .loc = function->loc};
    function->is_reached = true;
    l->core->root = (RootFunction){.function = function};
    l->core->current = (CurrentFunction){0};
    statics_initialize(l);
    l->builder.loc = function->loc;
}

void lower_end_function(Lowerer *l)
{
    if (ir_is_reachable(&l->builder))
        ir_emit(&l->builder, SpvOpReturn, NULL, IR_NO_ARGS);
    statics_end(l);
}

static struct CoreState *new_core(Context *context, const Unit *unit)
{
    struct CoreState *core = NEW(context, struct CoreState);
    core->functions = NEW_ARRAY(context, FunctionFacts, unit->functions.count);
    core->variables = NEW_ARRAY(context, VariableState *, unit->variable_count);
    return core;
}

/* Vulkan has no linker, so exported functions are lowered only for the universal target. */
static void lower_exports(Lowerer *l)
{
    l->entry = NULL;
    l->ir_entry = NULL;
    l->stage = STAGE_LIBRARY;
    const FunctionList *functions = &l->collected->unit->functions;
    VEC_FOR (i, functions) {
        const Function *function = functions->items[i];
        if ((function->qualifiers & QUALIFIER_EXPORT) && function->body)
            lower_export(l, function);
    }
}

Lowerer *lower_unit(Context *context, Collected *collected)
{
    Lowerer *l = NEW(context, Lowerer);
    l->context = context;
    l->collected = collected;
    l->module = ir_new_module(context);
    l->builder.module = l->module;
    l->core = new_core(context, collected->unit);

    statics_begin(l);
    resources_begin(l);
    lower_entries(l);
    if (!context->options->vulkan)
        lower_exports(l);
    return l;
}

IrModule *lowered_module(const Lowerer *l)
{
    return l->module;
}
