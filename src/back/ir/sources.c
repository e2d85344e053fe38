/* Finds the sources of chosen instructions. A first walk lists the code in program order, and notes
 * the roots. The list is then traced from its end to its start: each needed instruction notes what
 * it needs. Values come before their uses, so nearly all of that still lies ahead, and is traced
 * only once, when all its uses are known. The rest, such as what a loop's next iteration needs,
 * goes on a worklist. */
#include "back/ir/sources.h"

#include "back/ir/interned.h"

#define NO_LINK UINT32_MAX

enum { ITEMS_AHEAD = 16 }; /* how far the trace prefetches */

typedef struct {
    IrModule *module;
    IrIsRoot *is_root;
    bool is_by_component;
    IrSources found;
    uint32_t first_code, ahead; /* where the code starts in the list, and how much is untraced */
    Words pending;
    VEC(Words) writers; /* for each variable */
    IrList partial;     /* vectors that did not need one of their arguments when they were traced */
} Tracer;

static inline uint32_t index_of(const Tracer *t, const IrInst *inst)
{
    return inst->mark - t->found.first_mark;
}

static inline uint32_t add_item(Tracer *t, IrInst *inst, uint32_t link, Components needed)
{
    inst->mark = t->found.first_mark + t->found.count;
    t->found.items[t->found.count] = (IrSource){inst, link, needed};
    return t->found.count++;
}

static inline void reach_item(Tracer *t, uint32_t index, Components wanted)
{
    IrSource *item = &t->found.items[index];
    bool is_late = (index - t->first_code >= t->ahead) & ((wanted & ~item->needed) != 0);
    item->needed |= wanted;
    if (is_late)
        VEC_PUSH(t->module->context, &t->pending, index);
}

static inline void reach(Tracer *t, IrInst *inst, Components wanted)
{
    uint32_t index = index_of(t, inst);
    if (index >= t->found.count) /* the first walk meets no constant, global or parameter */
        index = add_item(t, inst, NO_LINK, 0);
    reach_item(t, index, wanted);
}

/* Whether it is a root may depend on the flag, so the flag is cleared only afterwards. */
static inline uint32_t admit(Tracer *t, IrInst *inst, uint32_t link)
{
    uint32_t index = add_item(t, inst, link, t->is_root(inst) ? ALL_COMPONENTS : 0);
    inst->flags &= (uint16_t)~t->found.flag;
    return index;
}

/* The values get consecutive marks, from which each can later tell its index in the list. */
static void admit_list(Tracer *t, const IrList *values, uint32_t construct)
{
    VEC_FOR (i, values)
        admit(t, values->items[i], construct);
}

static void admit_variable(Tracer *t, IrInst *variable)
{
    uint32_t index = admit(t, variable, t->writers.count);
    VEC_PUSH(t->module->context, &t->writers, (Words){0});
    if (t->found.items[index].needed)
        VEC_PUSH(t->module->context, &t->pending, index);
}

static void note_write(Tracer *t, IrInst *variable, uint32_t writer)
{
    if (index_of(t, variable) >= t->found.count)
        admit_variable(t, variable);
    Words *writers = &t->writers.items[t->found.items[index_of(t, variable)].link];
    VEC_PUSH(t->module->context, writers, writer);
}

/* The first walk. It also lists each construct's exits, and each variable's writers. `owner` is the
 * construct that the region belongs to. */
static void survey(Tracer *t, const IrRegion *region, uint32_t owner)
{
    IR_FOR (inst, region) {
        uint32_t index = admit(t, inst, owner);
        if (ir_only_computes(inst))
            continue;
        if (inst->op == IR_EXIT) {
            VEC_PUSH(t->module->context, &inst->target->construct->exits, inst);
        } else if (stored_unseen(inst)) {
            note_write(t, stored_unseen(inst), index);
        } else if (inst->op == SpvOpFunctionCall) {
            for (uint32_t i = 1; i < inst->arg_count; i++) {
                if (is_local(inst->args[i]))
                    note_write(t, inst->args[i], index);
            }
        } else if (ir_is_construct(inst)) {
            inst->construct->exits.count = 0;
            admit_list(t, &inst->construct->parameters, index);
            IR_FOR_REGIONS (inner, inst)
                survey(t, inner, index);
            admit_list(t, &inst->construct->results, index);
        }
    }
}

static void reach_list(Tracer *t, const IrList *list)
{
    VEC_FOR (i, list)
        reach(t, list->items[i], ALL_COMPONENTS);
}

static void trace_result(Tracer *t, const IrInst *result, Components wanted)
{
    const IrConstruct *construct = result->target->construct;
    uint32_t index = result->mark - construct->results.items[0]->mark;
    VEC_FOR (i, &construct->exits)
        reach(t, construct->exits.items[i]->args[index], wanted);
}

static void trace_parameter(Tracer *t, const IrInst *parameter, Components wanted)
{
    const IrInst *loop = parameter->target;
    const IrInst *last = loop->construct->regions.items[0]->last;
    uint32_t index = parameter->mark - loop->construct->parameters.items[0]->mark;
    reach(t, loop->args[index], wanted);
    if (last->op == IR_REPEAT)
        reach(t, last->args[index], wanted);
}

static inline void trace_args(Tracer *t, IrInst *inst, Components wanted)
{
    uint32_t i = 0;
    if (t->is_by_component && (has_components(inst) || inst->op == SpvOpCompositeExtract)) {
        ArgumentComponents needed = ir_components_needed(inst, wanted);
        for (; i < MIN(inst->arg_count, COUNT_OF(needed.of)); i++) {
            if (needed.of[i])
                reach(t, inst->args[i], needed.of[i]);
            else
                VEC_PUSH(t->module->context, &t->partial, inst);
        }
    }
    for (; i < inst->arg_count; i++)
        reach(t, inst->args[i], ALL_COMPONENTS);
}

static inline void trace(Tracer *t, IrSource item)
{
    IrInst *inst = item.inst;
    inst->flags |= t->found.flag;
    if (item.link != NO_LINK && inst->op == SpvOpVariable) {
        VEC_FOR (i, &t->writers.items[item.link])
            reach_item(t, t->writers.items[item.link].items[i], ALL_COMPONENTS);
    } else if (item.link != NO_LINK) {
        reach_item(t, item.link, ALL_COMPONENTS);
    }

    if (inst->op == IR_RESULT)
        trace_result(t, inst, item.needed);
    else if (inst->op == IR_PARAMETER)
        trace_parameter(t, inst, item.needed);
    else if (ir_is_construct(inst))
        reach_list(t, &inst->construct->exits);

    /* An argument of one of these is needed only if the result or parameter that receives it is. */
    if (inst->op != IR_EXIT && inst->op != IR_REPEAT && inst->op != IR_LOOP)
        trace_args(t, inst, item.needed);
    for (uint32_t i = 0; inst->details && i < inst->details->decorations.count; i++)
        reach_list(t, &inst->details->decorations.items[i].operands);
}

/* Room for an item for each instruction of the module. All searches use the same. */
static IrSource *room_for_items(IrModule *m)
{
    struct IrInterned *kept = m->interned;
    if (kept->source_capacity < m->inst_count) {
        kept->source_capacity = m->inst_count + m->inst_count / 4;
        kept->sources = arena_allocate_raw(m->context, kept->source_capacity * sizeof(IrSource));
    }
    return kept->sources;
}

static void trace_function(Tracer *t, IrFunction *function)
{
    t->found.items = room_for_items(t->module);
    t->found.first_mark = t->module->mark_count + 1;
    VEC_RESERVE(t->module->context, &t->writers, function->locals.count);
    VEC_FOR (i, &function->locals)
        admit_variable(t, function->locals.items[i]);
    t->first_code = t->found.count;
    survey(t, &function->body, NO_LINK);
    t->ahead = t->found.count - t->first_code;
    while (t->pending.count || t->ahead) {
        uint32_t index = t->pending.count ? VEC_POP(&t->pending) : t->first_code + --t->ahead;
        prefetch(t->found.items[index - MIN(index, ITEMS_AHEAD)].inst, 0, 128);
        if (t->found.items[index].needed)
            trace(t, t->found.items[index]);
    }
    t->module->mark_count += t->found.count;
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
