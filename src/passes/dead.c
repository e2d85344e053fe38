/* Dead code: keeps what has an effect, what that uses, and the constructs around both, and so sets
 * IR_LIVE on the globals. A store to a local counts only if the local is read, and a loop
 * if it may never end or may be waiting.
 * At -O0 unused values stay too, unless the function has one that cannot be compiled. */
#include "passes/pass.h"

static bool sees_other_threads(const IrInst *inst)
{
    if (inst->op != SpvOpLoad && inst->op != SpvOpImageRead)
        return false;
    IrInst *source = inst->args[0];
    if (inst->op == SpvOpImageRead && source->op == SpvOpLoad)
        source = source->args[0];
    const IrInst *root = ir_pointer_root(source);
    return root->flags & IR_COHERENT || ir_decoration_of(root, SpvDecorationVolatile) ||
           root->type->storage == SpvStorageClassWorkgroup ||
           root->type->storage == SpvStorageClassPhysicalStorageBuffer;
}

/* A loop that reads what another thread writes may be waiting for it. Keeps each such loop, from
 * this construct inwards, and says whether there is such a read. */
static bool keep_waiting_loops(IrInst *construct)
{
    bool may_wait = false;
    IR_FOR_REGIONS (region, construct) {
        IR_FOR (inst, region)
            may_wait |= ir_is_construct(inst) ? keep_waiting_loops(inst) : sees_other_threads(inst);
    }
    if (construct->op == IR_LOOP)
        construct->flags |= may_wait ? IR_SEARCHED | IR_KEEP : IR_SEARCHED;
    return may_wait;
}

static bool loop_stays(IrInst *loop)
{
    if (!(loop->flags & IR_SEARCHED))
        keep_waiting_loops(loop);
    return loop->flags & IR_KEEP || loop->next->op == SpvOpUnreachable;
}

static bool has_effect(IrInst *inst)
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
    case IR_LOOP: return loop_stays(inst);
    case SpvOpStore: return !stored_local(inst);
    default: return ir_effect(inst) == EFFECT_CHANGES;
    }
}

static bool is_refusal(const IrInst *inst)
{
    return inst->op == IR_REFUSAL;
}

static bool has_effect_or_value(IrInst *inst)
{
    if (has_effect(inst))
        return true;
    return inst->type && !inst->type->holds_handle && !is_reference(inst->type) &&
           inst->op != IR_RESULT && inst->op != IR_PARAMETER;
}

static bool is_live(const IrInst *inst)
{
    return inst->flags & IR_LIVE;
}

static void keep_live_args(IrInst *jump, const IrList *receivers)
{
    jump->arg_count = 0;
    VEC_FOR (i, receivers) {
        if (is_live(receivers->items[i]))
            jump->args[jump->arg_count++] = jump->args[i];
    }
}

static void keep_live(IrList *list)
{
    uint32_t kept = 0;
    VEC_FOR (i, list) {
        if (is_live(list->items[i]))
            list->items[kept++] = list->items[i];
    }
    list->count = kept;
}

static bool stays(const IrInst *inst)
{
    if (inst->op != IR_DEBUG_VALUE)
        return is_live(inst) || !inst->next;
    const IrInst *value = inst->arg_count ? inst->args[0] : NULL;
    return !value || (!value->type->holds_handle && (is_live(value) || ir_is_constant(value)));
}

/* A composite that only a debugger wants is never built, but its parts can be reported. The new
 * reports follow the old, so the sweep comes to them next. */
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

static void sweep(IrModule *m, IrCensus *census, IrRegion *region)
{
    IR_FOR (inst, region) {
        if (!stays(inst)) {
            if (inst->op == IR_DEBUG_VALUE)
                report_parts(m, region, inst);
            ir_remove(region, inst);
            continue;
        }
        if (inst->op == IR_EXIT) {
            keep_live_args(inst, &inst->target->construct->results);
        } else if (inst->op == IR_REPEAT) {
            keep_live_args(inst, &inst->target->construct->parameters);
        } else if (ir_is_construct(inst)) {
            IR_FOR_REGIONS (inner, inst)
                sweep(m, census, inner);
            if (inst->op == IR_LOOP)
                keep_live_args(inst, &inst->construct->parameters);
            keep_live(&inst->construct->parameters);
            keep_live(&inst->construct->results);
        }
        census->may_be_refused |= may_be_refused(inst);
        census->may_need_agreement |= may_need_agreement(inst);
    }
}

void pass_dead(IrModule *m, IrFunction *function)
{
    bool keeps_values =
        m->context->options->no_optimization && !ir_region_has(m, &function->body, is_refusal);
    flag_sources(m, function, IR_LIVE, keeps_values ? has_effect_or_value : has_effect);
    sweep(m, &function->census, &function->body);
    keep_live(&function->locals);
}
