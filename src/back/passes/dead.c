/* Dead code: keeps what has an effect, what that uses, and the constructs around both, and so sets
 * IR_LIVE on the globals. A store to a local or a confined variable counts only if that is read,
 * and a loop if it may never end or may be waiting. Vectors are followed component by component.
 * At -O0 unused values stay too, unless the function has one that cannot be compiled.
 *
 * Thinning is the same, but early. Most members of an engine's structs are copied about and never
 * read, and they would be more than half of the work of the passes in between. */
#include "back/passes/pass.h"

/* Whether it is a number that each turn of the loop steps by a constant. */
static bool is_counter(const IrInst *loop, const IrInst *value)
{
    const IrList *parameters = &loop->construct->parameters;
    const IrInst *last = loop->construct->regions.items[0]->last;
    for (uint32_t i = 0; last->op == IR_REPEAT && i < parameters->count; i++) {
        const IrInst *next = last->args[i];
        if (parameters->items[i] == value)
            return value->type->format != FORMAT_BOOL && ir_only_computes(next) &&
                   next->arg_count == 2 && next->args[0] == value && ir_is_constant(next->args[1]);
    }
    return false;
}

/* The constructs around an instruction, from the innermost, that are within the loop at hand. */
typedef struct Enclosure {
    const IrInst *construct;
    const struct Enclosure *outer;
} Enclosure;

static bool encloses(const Enclosure *enclosure, const IrInst *construct)
{
    while (enclosure && enclosure->construct != construct)
        enclosure = enclosure->outer;
    return enclosure != NULL;
}

static uint32_t count_ways_out(const IrRegion *region, const Enclosure *within)
{
    uint32_t count = region->last->op == IR_EXIT && !encloses(within, region->last->target);
    IR_FOR (inst, region) {
        if (!ir_is_construct(inst))
            continue;
        IR_FOR_REGIONS (inner, inst)
            count += count_ways_out(inner, &(Enclosure){inst, within});
    }
    return count;
}

/* Whether it begins by testing a counter, as a plain `for` loop does, and has no other way out. One
 * that has may be waiting, and count only so that it can give up. */
static bool is_counted(const IrInst *loop)
{
    const IrInst *test = loop->construct->regions.items[0]->first;
    while (test && !ir_is_construct(test))
        test = test->next;
    if (!test || test->op != IR_IF)
        return false;
    bool leaves = false;
    IR_FOR_REGIONS (arm, test)
        leaves |= arm->last->op == IR_EXIT && arm->last->target == loop && arm->first == arm->last;
    const IrInst *comparison = test->args[0];
    return leaves && comparison->arg_count == 2 && is_counter(loop, comparison->args[0]) &&
           count_ways_out(loop->construct->regions.items[0], NULL) == 1;
}

/* A loop that sees what changes outside may be waiting for it. Keeps each such loop, from
 * this construct inwards, and says whether there is such a read. */
static bool keep_waiting_loops(IrInst *construct)
{
    bool may_wait = false;
    IR_FOR_REGIONS (region, construct) {
        IR_FOR (inst, region)
            may_wait |= ir_is_construct(inst) ? keep_waiting_loops(inst) : ir_sees_outside(inst);
    }
    if (construct->op == IR_LOOP)
        construct->flags |=
            may_wait && !is_counted(construct) ? IR_SEARCHED | IR_KEEP : IR_SEARCHED;
    return may_wait;
}

static bool loop_stays(IrInst *loop)
{
    if (!(loop->flags & IR_SEARCHED))
        keep_waiting_loops(loop);
    return loop->flags & IR_KEEP || loop->next->op == SpvOpUnreachable;
}

static bool is_store_kept(const IrInst *store)
{
    const IrInst *variable = stored_unseen(store);
    return !variable || (variable->details && variable->details->keeps_stores);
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
    case SpvOpStore: return is_store_kept(inst);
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

/* `resolve` warns of such a load even if it is unused. */
static bool may_read_unassigned(IrInst *inst)
{
    const IrInst *root = inst->op == SpvOpLoad ? ir_pointer_root(inst->args[0]) : NULL;
    return root && root->op == IR_HANDLE_POINTER && root->args[0]->op != IR_HANDLE;
}

/* What `precise`, `resolve` and the search for waiting loops look for stays too. This is the first
 * to meet an instruction since `split`, so it follows the replacements. */
static bool may_matter(IrInst *inst)
{
    ir_follow_args(inst);
    return inst->flags & IR_PRECISE || inst->op == IR_LOOP || may_read_unassigned(inst) ||
           has_effect(inst);
}

typedef struct {
    IrModule *module;
    IrCensus *census;
    uint16_t flag; /* of what stays */
} Sweeper;

static void keep_args(const Sweeper *s, IrInst *jump, const IrList *receivers)
{
    jump->arg_count = 0;
    VEC_FOR (i, receivers) {
        if (receivers->items[i]->flags & s->flag)
            jump->args[jump->arg_count++] = jump->args[i];
    }
}

static void keep_values(const Sweeper *s, IrList *list)
{
    uint32_t kept = 0;
    VEC_FOR (i, list) {
        IrInst *value = list->items[i];
        if (value->flags & s->flag)
            list->items[kept++] = value;
        value->flags &= (uint16_t)~IR_USED;
    }
    list->count = kept;
}

static bool stays(const Sweeper *s, const IrInst *inst)
{
    if (inst->op != IR_DEBUG_VALUE)
        return inst->flags & s->flag || !inst->next;
    const IrInst *value = inst->arg_count ? inst->args[0] : NULL;
    return !value ||
           (!value->type->holds_handle && (value->flags & s->flag || ir_is_constant(value)));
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

static void sweep(const Sweeper *s, IrRegion *region)
{
    IR_FOR (inst, region) {
        if (!stays(s, inst)) {
            if (inst->op == IR_DEBUG_VALUE)
                report_parts(s->module, region, inst);
            ir_remove(region, inst);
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
        inst->flags &= (uint16_t)~IR_USED;
        if (s->flag == IR_LIVE) {
            s->census->may_be_refused |= may_be_refused(inst);
            s->census->may_need_agreement |= may_need_agreement(inst);
        }
    }
}

static void keep_sources(IrModule *m, IrFunction *function, uint16_t flag, bool is_root(IrInst *))
{
    Sweeper s = {m, &function->census, flag};
    flag_needed(m, function, flag, is_root);
    sweep(&s, &function->body);
    keep_values(&s, &function->locals);
}

void pass_thin(IrModule *m, IrFunction *function)
{
    keep_sources(m, function, IR_USED, may_matter);
}

void pass_dead(IrModule *m, IrFunction *function)
{
    bool keeps_values =
        m->context->options->no_optimization && !ir_region_has(m, &function->body, is_refusal);
    keep_sources(m, function, IR_LIVE, keeps_values ? has_effect_or_value : has_effect);
}
