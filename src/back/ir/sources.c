/* Finds the sources of chosen instructions with a worklist. A first walk gives every instruction an
 * entry in the table, and puts the roots on the list. Tracing an instruction from the list then
 * adds all that it depends on. */
#include "back/ir/sources.h"

typedef struct {
    IrModule *module;
    IrIsRoot *is_root;
    bool is_by_component;
    IrSources found;
    IrList pending;
    IrList partial; /* vectors that did not need one of their arguments when they were traced */
} Tracer;

static inline void add_entry(Tracer *t, IrInst *inst, void *item)
{
    ir_table_put(&t->found.table, inst, item);
    VEC_PUSH(t->module->context, &t->found.needed, 0);
}

static inline Components *components_needed(const Tracer *t, const IrInst *value)
{
    return &t->found.needed.items[ir_table_index(&t->found.table, value)];
}

static void add_needed(Tracer *t, IrInst *inst, Components wanted)
{
    /* The first walk meets no constant, global or function parameter. */
    if (!ir_table_has(&t->found.table, inst))
        add_entry(t, inst, NULL);
    *components_needed(t, inst) |=
        t->is_by_component && has_components(inst) ? wanted : ALL_COMPONENTS;
    inst->flags |= t->found.flag;
    VEC_PUSH(t->module->context, &t->pending, inst);
}

/* A vector is traced again each time that more of its components turn out to be needed. */
static inline void reach_components(Tracer *t, IrInst *inst, Components wanted)
{
    if (!ir_table_has(&t->found.table, inst) || wanted & ~*components_needed(t, inst))
        add_needed(t, inst, wanted);
}

static inline void reach(Tracer *t, IrInst *inst)
{
    reach_components(t, inst, ALL_COMPONENTS);
}

/* Gives an instruction its entry, and starts from it if it is a root. That may depend on the flag,
 * so the flag is cleared only afterwards. */
static inline void admit(Tracer *t, IrInst *inst, void *item)
{
    add_entry(t, inst, item);
    bool is_root = t->is_root(inst);
    inst->flags &= (uint16_t)~t->found.flag;
    if (is_root)
        reach(t, inst);
}

/* The values get consecutive marks, from which each can later tell its index in the list. */
static void admit_list(Tracer *t, const IrList *values, IrInst *construct)
{
    VEC_FOR (i, values)
        admit(t, values->items[i], construct);
}

static void admit_variable(Tracer *t, IrInst *variable)
{
    admit(t, variable, NEW(t->module->context, IrList));
}

static void note_write(Tracer *t, IrInst *variable, IrInst *writer)
{
    if (!ir_table_get(&t->found.table, variable))
        admit_variable(t, variable);
    IrList *writers = ir_table_get(&t->found.table, variable);
    VEC_PUSH(t->module->context, writers, writer);
}

/* The first walk. It also lists each construct's exits, and each variable's writers. `owner` is the
 * construct that the region belongs to. */
static void survey(Tracer *t, const IrRegion *region, IrInst *owner)
{
    IR_FOR (inst, region) {
        admit(t, inst, owner);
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
    void *known = ir_table_get(&t->found.table, inst);
    if (known && inst->op == SpvOpVariable)
        reach_list(t, known);
    else if (known)
        reach(t, known);

    Components wanted = *components_needed(t, inst);
    if (inst->op == IR_RESULT)
        trace_result(t, inst, wanted);
    else if (inst->op == IR_PARAMETER)
        trace_parameter(t, inst, wanted);
    else if (ir_is_construct(inst))
        reach_list(t, &inst->construct->exits);

    /* An argument of one of these is needed only if the result or parameter that receives it is. */
    if (inst->op != IR_EXIT && inst->op != IR_REPEAT && inst->op != IR_LOOP)
        trace_args(t, inst, wanted);
    for (uint32_t i = 0; inst->details && i < inst->details->decorations.count; i++)
        reach_list(t, &inst->details->decorations.items[i].operands);
}

static void trace_function(Tracer *t, IrFunction *function)
{
    t->found.table = ir_table_begin(t->module);
    VEC_FOR (i, &function->locals)
        admit_variable(t, function->locals.items[i]);
    survey(t, &function->body, NULL);
    while (t->pending.count)
        trace(t, VEC_POP(&t->pending));
}

void ir_flag_sources(IrModule *m, IrFunction *function, uint16_t flag, IrIsRoot *is_root)
{
    trace_function(&(Tracer){.module = m, .found.flag = flag, .is_root = is_root}, function);
}

IrSources ir_find_needed(IrModule *m, IrFunction *function, uint16_t flag, IrIsRoot *is_root)
{
    Tracer t = {.module = m, .found.flag = flag, .is_root = is_root, .is_by_component = true};
    trace_function(&t, function);
    VEC_FOR (i, &t.partial) {
        IrInst *vector = t.partial.items[i];
        for (IrInst **arg = vector->args; arg < vector->args + vector->arg_count; arg++) {
            if (ir_is_needed(&t.found, *arg) || ir_is_constant(*arg) || (*arg)->op == SpvOpUndef)
                continue;
            *arg = ir_undefined(m, (*arg)->type);
            t.found.has_dropped_operand = true;
        }
    }
    return t.found;
}
