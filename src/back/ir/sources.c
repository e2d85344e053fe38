/* Follows dependences backwards from chosen instructions, for `dead` and `precise`. */
#include "back/ir/components.h"
#include "back/ir/edit.h"
#include "back/ir/effects.h"
#include "back/ir/table.h"

typedef struct {
    IrModule *module;
    uint16_t flag;
    bool (*is_root)(IrInst *);
    bool is_by_component;
    /* The construct around an instruction, that of a result or parameter, or a variable's stores.
     */
    Table table;
    VEC(Components) reached; /* beside each item of the table, for a vector */
    IrList pending;
    IrList partial; /* vectors that did not need one of their arguments when they were traced */
} Tracer;

static void enter(Tracer *t, IrInst *inst, void *item)
{
    table_put(&t->table, inst, item);
    VEC_PUSH(t->module->context, &t->reached, 0);
}

/* Null for a value that is traced whole. */
static inline Components *components_reached(const Tracer *t, const IrInst *value)
{
    bool is_tracked = t->is_by_component && value->mark > t->table.base && has_components(value);
    return is_tracked ? &t->reached.items[value->mark - t->table.base - 1] : NULL;
}

/* A vector is traced again each time that more of it is reached. */
static inline void reach_components(Tracer *t, IrInst *inst, Components wanted)
{
    Components *reached = components_reached(t, inst);
    if (reached ? !(wanted & ~*reached) : inst->flags & t->flag)
        return;
    if (reached)
        *reached |= wanted;
    inst->flags |= t->flag;
    VEC_PUSH(t->module->context, &t->pending, inst);
}

static inline void reach(Tracer *t, IrInst *inst)
{
    reach_components(t, inst, ALL_COMPONENTS);
}

/* The flag also says what has been reached, so a root that has it already loses it first. */
static inline void admit(Tracer *t, IrInst *inst)
{
    bool is_root = t->is_root(inst);
    inst->flags &= (uint16_t)~t->flag;
    if (is_root)
        reach(t, inst);
}

/* Their marks are consecutive, so that each can tell its place in the list. */
static void admit_list(Tracer *t, const IrList *values, IrInst *construct)
{
    VEC_FOR (i, values) {
        enter(t, values->items[i], construct);
        admit(t, values->items[i]);
    }
}

static void admit_variable(Tracer *t, IrInst *variable)
{
    enter(t, variable, NEW(t->module->context, IrList));
    admit(t, variable);
}

static void note_write(Tracer *t, IrInst *variable, IrInst *writer)
{
    if (!table_get(&t->table, variable))
        admit_variable(t, variable);
    IrList *writers = table_get(&t->table, variable);
    VEC_PUSH(t->module->context, writers, writer);
}

static void survey(Tracer *t, const IrRegion *region, IrInst *owner)
{
    enter(t, region->first, owner);
    IR_FOR (inst, region) {
        if (has_components(inst))
            enter(t, inst, owner);
        else
            inst->mark = region->first->mark;
        admit(t, inst);
        if (ir_only_computes(inst))
            continue;
        if (inst->op == IR_EXIT) {
            VEC_PUSH(t->module->context, &inst->target->construct->exits, inst);
        } else if (stored_unseen(inst)) {
            note_write(t, stored_unseen(inst), inst);
        } else if (inst->op == SpvOpFunctionCall) {
            for (uint32_t i = 1; i < inst->arg_count; i++) {
                if (is_local(inst->args[i]))
                    note_write(t, inst->args[i], inst);
            }
        } else if (ir_is_construct(inst)) {
            inst->construct->exits.count = 0;
            admit_list(t, &inst->construct->parameters, inst);
            admit_list(t, &inst->construct->results, inst);
            IR_FOR_REGIONS (inner, inst)
                survey(t, inner, inst);
        }
    }
}

static void reach_list(Tracer *t, const IrList *list)
{
    VEC_FOR (i, list)
        reach(t, list->items[i]);
}

static void trace_result(Tracer *t, const IrInst *result, Components wanted)
{
    const IrConstruct *construct = result->target->construct;
    uint32_t index = result->mark - construct->results.items[0]->mark;
    VEC_FOR (i, &construct->exits)
        reach_components(t, construct->exits.items[i]->args[index], wanted);
}

static void trace_parameter(Tracer *t, const IrInst *parameter, Components wanted)
{
    const IrInst *loop = parameter->target;
    const IrInst *last = loop->construct->regions.items[0]->last;
    uint32_t index = parameter->mark - loop->construct->parameters.items[0]->mark;
    reach_components(t, loop->args[index], wanted);
    if (last->op == IR_REPEAT)
        reach_components(t, last->args[index], wanted);
}

static void trace_args(Tracer *t, IrInst *inst, Components wanted)
{
    bool may_need_less =
        t->is_by_component && (has_components(inst) || inst->op == SpvOpCompositeExtract);
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        Components needed = may_need_less ? ir_components_needed(inst, wanted, i) : ALL_COMPONENTS;
        if (needed)
            reach_components(t, inst->args[i], needed);
        else
            VEC_PUSH(t->module->context, &t->partial, inst);
    }
}

static void trace(Tracer *t, IrInst *inst)
{
    ir_prefetch(inst, -IR_AHEAD);
    void *known = table_get(&t->table, inst);
    if (known && inst->op == SpvOpVariable)
        reach_list(t, known);
    else if (known)
        reach(t, known);

    const Components *reached = components_reached(t, inst);
    Components wanted = reached ? *reached : ALL_COMPONENTS;
    if (inst->op == IR_RESULT)
        trace_result(t, inst, wanted);
    else if (inst->op == IR_PARAMETER)
        trace_parameter(t, inst, wanted);
    else if (ir_is_construct(inst))
        reach_list(t, &inst->construct->exits);

    /* What these pass on is reached only through the result or parameter that receives it. */
    if (inst->op != IR_EXIT && inst->op != IR_REPEAT && inst->op != IR_LOOP)
        trace_args(t, inst, wanted);
    for (uint32_t i = 0; inst->details && i < inst->details->decorations.count; i++)
        reach_list(t, &inst->details->decorations.items[i].operands);
}

static void trace_function(Tracer *t, IrFunction *function)
{
    t->table = table_begin(t->module);
    VEC_FOR (i, &function->locals)
        admit_variable(t, function->locals.items[i]);
    survey(t, &function->body, NULL);
    while (t->pending.count)
        trace(t, VEC_POP(&t->pending));
}

void flag_sources(IrModule *m, IrFunction *function, uint16_t flag, bool is_root(IrInst *))
{
    trace_function(&(Tracer){.module = m, .flag = flag, .is_root = is_root}, function);
}

void flag_needed(IrModule *m, IrFunction *function, uint16_t flag, bool is_root(IrInst *))
{
    Tracer t = {.module = m, .flag = flag, .is_root = is_root, .is_by_component = true};
    trace_function(&t, function);
    VEC_FOR (i, &t.partial) {
        IrInst *vector = t.partial.items[i];
        for (IrInst **arg = vector->args; arg < vector->args + vector->arg_count; arg++) {
            if (!((*arg)->flags & flag) && !ir_is_constant(*arg))
                *arg = ir_undefined(m, (*arg)->type);
        }
    }
}
