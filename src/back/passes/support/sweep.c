/* The sweep of a mark and sweep: ir/sources.c finds what is needed, and this removes the other
 * instructions, locals, results and loop parameters. */
#include "back/passes/support/sweep.h"

static bool is_store_kept(const IrInst *store)
{
    const IrInst *variable = stored_unseen(store);
    return !variable || (variable->details && variable->details->keeps_stores);
}

bool has_effect(const IrInst *inst)
{
    if (ir_only_computes(inst))
        return false;
    switch (inst->op) {
    case IR_IF:
    case IR_SWITCH:
    case IR_BLOCK:
    case IR_EXIT:
    case IR_REPEAT:
    case IR_PARAMETER:
    case IR_RESULT:
    case IR_DEBUG_VALUE:
    case SpvOpUnreachable:
    case SpvOpVariable: return false;
    case IR_LOOP:
        return inst->flags & IR_KEEP ||
               inst->next->op == SpvOpUnreachable; /* waits, or never ends */
    case SpvOpStore: return is_store_kept(inst);
    default: return ir_effect(inst) == EFFECT_CHANGES;
    }
}

typedef struct {
    IrModule *module;
    IrSources needed;
    bool is_changed;
} Sweeper;

/* Drops the arguments of an exit, a repeat or a loop whose result or parameter is not needed. */
static void keep_args(const Sweeper *s, IrInst *jump, const IrList *receivers)
{
    jump->arg_count = 0;
    VEC_FOR (i, receivers) {
        if (ir_is_needed(&s->needed, receivers->items[i]))
            jump->args[jump->arg_count++] = jump->args[i];
    }
}

static void keep_values(Sweeper *s, IrList *list)
{
    uint32_t kept = 0;
    VEC_FOR (i, list) {
        IrInst *value = list->items[i];
        if (ir_is_needed(&s->needed, value))
            list->items[kept++] = value;
    }
    s->is_changed |= kept < list->count;
    list->count = kept;
}

/* A terminator always stays. A debug value keeps nothing alive, and stays only if its value does.
 */
static bool stays(const Sweeper *s, const IrInst *inst)
{
    if (inst->op != IR_DEBUG_VALUE)
        return ir_is_needed(&s->needed, inst) || !inst->next;
    const IrInst *value = inst->arg_count ? inst->args[0] : NULL;
    return !value || (!value->type->holds_handle &&
                      (ir_is_needed(&s->needed, value) || ir_is_constant(value)));
}

/* A composite that only a debugger wants is never built, but each of its parts can have a
 * debug value. Those are placed after the old one, so the sweep comes to them next. */
static void report_parts(IrModule *m, IrRegion *region, const IrInst *report)
{
    const IrInst *whole = report->args[0];
    if (whole->op != SpvOpCompositeConstruct || whole->arg_count != whole->type->count)
        return;
    for (uint32_t i = whole->arg_count; i-- > 0;) {
        IrInst *part = ir_copy(m, report);
        part->args[0] = whole->args[i];
        ir_append_args(m, part, IR_ARGS(ir_uint(m, i)));
        ir_place(region, report->next, part);
    }
}

static void sweep(Sweeper *s, IrRegion *region)
{
    IR_FOR (inst, region) {
        if (!stays(s, inst)) {
            if (inst->op == IR_DEBUG_VALUE)
                report_parts(s->module, region, inst);
            ir_remove(region, inst);
            s->is_changed = true;
            continue;
        }
        if (inst->op == IR_EXIT) {
            keep_args(s, inst, &inst->target->construct->results);
        } else if (inst->op == IR_REPEAT) {
            keep_args(s, inst, &inst->target->construct->parameters);
        } else if (ir_is_construct(inst)) {
            IR_FOR_REGIONS (inner, inst)
                sweep(s, inner);
            if (inst->op == IR_LOOP)
                keep_args(s, inst, &inst->construct->parameters);
            keep_values(s, &inst->construct->parameters);
            keep_values(s, &inst->construct->results);
        }
    }
}

bool remove_unneeded(IrModule *m, IrFunction *function, uint16_t flag, IrIsRoot *is_root)
{
    Sweeper s = {.module = m, .needed = ir_find_needed(m, function, flag, is_root)};
    sweep(&s, &function->body);
    keep_values(&s, &function->locals);
    return s.is_changed || s.needed.has_dropped_operand;
}
