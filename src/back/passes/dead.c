/* Dead code: keeps what has an effect, what that uses, and the constructs around both, and sets
 * IR_LIVE on the globals that are still used. A loop with no effect stays only if it never ends, or
 * may be waiting for another invocation.
 *
 * At -O0 unused values stay too, unless the function has a refusal: an unused value that cannot be
 * compiled must not become an error. With --keep-faults, so do the stores that nothing reads. */
#include "back/passes/pass.h"
#include "back/passes/support/sweep.h"

/* Whether the value is a parameter of the loop that each iteration steps by a constant. */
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
typedef struct EnclosingConstruct {
    const IrInst *construct;
    const struct EnclosingConstruct *outer;
} EnclosingConstruct;

static bool encloses(const EnclosingConstruct *enclosure, const IrInst *construct)
{
    while (enclosure && enclosure->construct != construct)
        enclosure = enclosure->outer;
    return enclosure != NULL;
}

/* How many exits in the region go to the loop at hand, or beyond it. */
static uint32_t count_loop_exits(const IrRegion *region, const EnclosingConstruct *within)
{
    uint32_t count = region->last->op == IR_EXIT && !encloses(within, region->last->target);
    IR_FOR (inst, region) {
        if (!ir_is_construct(inst))
            continue;
        IR_FOR_REGIONS (inner, inst)
            count += count_loop_exits(inner, &(EnclosingConstruct){inst, within});
    }
    return count;
}

/* Whether the loop begins by testing a counter, as a plain `for` loop does, and has no other exit.
 * A loop with a second exit may be waiting, and count only so that it can time out. */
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
           count_loop_exits(loop->construct->regions.items[0], NULL) == 1;
}

/* Sets IR_KEEP on each loop that may be spinning until another invocation writes something. Returns
 * whether the region is in a loop and reads anything that can change in that way. */
static bool keep_waiting_loops(const IrRegion *region, bool is_in_loop)
{
    bool may_wait = false;
    IR_FOR (inst, region) {
        if (!ir_is_construct(inst)) {
            may_wait |= is_in_loop && ir_sees_outside(inst);
            continue;
        }
        bool may_wait_within = false;
        IR_FOR_REGIONS (inner, inst)
            may_wait_within |= keep_waiting_loops(inner, is_in_loop || inst->op == IR_LOOP);
        if (inst->op == IR_LOOP && may_wait_within && !is_counted(inst))
            inst->flags |= IR_KEEP;
        may_wait |= may_wait_within;
    }
    return may_wait;
}

static bool is_refusal(const IrInst *inst)
{
    return inst->op == IR_REFUSAL;
}

static bool has_effect_or_value(const IrInst *inst)
{
    if (has_effect(inst))
        return true;
    return inst->type && !inst->type->holds_handle && !is_reference(inst->type) &&
           inst->op != IR_RESULT && inst->op != IR_PARAMETER;
}

/* A store that nothing reads may still have a bad index, or race with another. */
static bool may_show_fault(const IrInst *inst)
{
    if (inst->op != SpvOpStore || has_effect(inst))
        return has_effect_or_value(inst);
    const IrType *whole = ir_pointer_root(inst->args[0])->type->element;
    return !whole->holds_handle && !is_reference(whole);
}

bool pass_dead(IrModule *m, IrFunction *function)
{
    if (census_has_op(&m->census, IR_LOOP))
        keep_waiting_loops(&function->body, false);
    const Options *options = m->context->options;
    IrIsRoot *is_root = has_effect;
    if (options->no_optimization && !ir_region_has(m, &function->body, is_refusal))
        is_root = options->keeps_faults ? may_show_fault : has_effect_or_value;
    return remove_unneeded(m, function, IR_LIVE, is_root);
}
