/* Follows dependences backwards from chosen instructions, for `dead` and `precise`. */
#include "ir/edit.h"
#include "ir/effects.h"
#include "ir/table.h"

typedef struct {
    IrModule *module;
    uint16_t flag;
    bool (*is_root)(IrInst *);
    /* The construct around an instruction, that of a result or parameter, or a local's stores. */
    Table table;
    IrList pending;
} Tracer;

static inline void reach(Tracer *t, IrInst *inst)
{
    if (inst->flags & t->flag)
        return;
    inst->flags |= t->flag;
    VEC_PUSH(t->module->context, &t->pending, inst);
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
        table_put(&t->table, values->items[i], construct);
        admit(t, values->items[i]);
    }
}

static void note_write(Tracer *t, const IrInst *local, IrInst *writer)
{
    IrList *writers = table_get(&t->table, local);
    VEC_PUSH(t->module->context, writers, writer);
}

static void survey(Tracer *t, const IrRegion *region, IrInst *owner)
{
    table_put(&t->table, region->first, owner);
    IR_FOR (inst, region) {
        inst->mark = region->first->mark;
        admit(t, inst);
        if (ir_only_computes(inst))
            continue;
        if (inst->op == IR_EXIT) {
            VEC_PUSH(t->module->context, &inst->target->construct->exits, inst);
        } else if (stored_local(inst)) {
            note_write(t, stored_local(inst), inst);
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

static void trace_result(Tracer *t, const IrInst *result)
{
    const IrConstruct *construct = result->target->construct;
    uint32_t index = result->mark - construct->results.items[0]->mark;
    VEC_FOR (i, &construct->exits)
        reach(t, construct->exits.items[i]->args[index]);
}

static void trace_parameter(Tracer *t, const IrInst *parameter)
{
    const IrInst *loop = parameter->target;
    const IrInst *last = loop->construct->regions.items[0]->last;
    uint32_t index = parameter->mark - loop->construct->parameters.items[0]->mark;
    reach(t, loop->args[index]);
    if (last->op == IR_REPEAT)
        reach(t, last->args[index]);
}

static void trace(Tracer *t, IrInst *inst)
{
    ir_prefetch(inst, -IR_AHEAD);
    void *known = table_get(&t->table, inst);
    if (known && is_local(inst))
        reach_list(t, known);
    else if (known)
        reach(t, known);

    if (inst->op == IR_RESULT)
        trace_result(t, inst);
    else if (inst->op == IR_PARAMETER)
        trace_parameter(t, inst);
    else if (ir_is_construct(inst))
        reach_list(t, &inst->construct->exits);

    /* What these pass on is reached only through the result or parameter that receives it. */
    if (inst->op != IR_EXIT && inst->op != IR_REPEAT && inst->op != IR_LOOP)
        reach_list(t, &(IrList){inst->args, inst->arg_count, 0});
    for (uint32_t i = 0; inst->details && i < inst->details->decorations.count; i++)
        reach_list(t, &inst->details->decorations.items[i].operands);
}

void flag_sources(IrModule *m, IrFunction *function, uint16_t flag, bool is_root(IrInst *))
{
    Tracer t = {.module = m, .flag = flag, .is_root = is_root, .table = table_begin(m)};
    VEC_FOR (i, &function->locals) {
        table_put(&t.table, function->locals.items[i], NEW(m->context, IrList));
        admit(&t, function->locals.items[i]);
    }
    survey(&t, &function->body, NULL);
    while (t.pending.count)
        trace(&t, VEC_POP(&t.pending));
}
