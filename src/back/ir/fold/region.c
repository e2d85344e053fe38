/* Folds a whole region: simplifies each instruction, takes the branches whose conditions are known,
 * and removes the results, loop parameters and blocks that merge nothing.
 *
 * Marks are given in program order, so a value with a lesser mark than a construct was computed
 * before that construct. The functions that edit the code return whether they changed it. */
#include "back/ir/edit.h"
#include "back/ir/fold/fold.h"

/* The constant at a pointer into a variable that is never written, or null. */
static IrInst *constant_at(const IrInst *pointer)
{
    if (pointer->op == SpvOpVariable)
        return pointer->flags & IR_PURE && pointer->arg_count ? pointer->args[0] : NULL;
    if (pointer->op != SpvOpAccessChain)
        return NULL;
    IrInst *value = constant_at(pointer->args[0]);
    for (uint32_t i = 1; value && i < pointer->arg_count; i++) {
        const IrInst *index = pointer->args[i];
        bool is_known = value->op == SpvOpConstantComposite && index->op == SpvOpConstant &&
                        index->bits < value->arg_count;
        value = is_known ? value->args[index->bits] : NULL;
    }
    return value;
}

/* The region of an if or a switch that is sure to run, or null. */
static IrRegion *region_taken(const IrInst *inst)
{
    const IrConstruct *construct = inst->construct;
    const IrInst *selector = inst->args[0];
    if (selector->op != SpvOpConstant)
        return construct->regions.count == 1 ? construct->regions.items[0] : NULL;
    if (inst->op == IR_IF)
        return construct->regions.items[!selector->bits];

    uint64_t mask = UINT64_MAX >> (64 - format_width(selector->type->format));
    IR_FOR_REGIONS (region, inst) {
        VEC_FOR (i, &region->values) {
            if ((region->values.items[i] & mask) == selector->bits)
                return region;
        }
    }
    return VEC_LAST(&construct->regions);
}

/* Swaps the sides of `if (!c)`, and turns an if or a switch whose outcome is known into a block. */
static bool prune_branch(IrModule *m, IrInst *inst)
{
    IrRegion **regions = inst->construct->regions.items;
    bool is_negated = inst->op == IR_IF && inst->args[0]->op == SpvOpLogicalNot;
    if (is_negated) {
        IrRegion *if_true = regions[0];
        regions[0] = regions[1];
        regions[1] = if_true;
        inst->args[0] = inst->args[0]->args[0];
    }
    IrRegion *taken = region_taken(inst);
    if (taken) {
        taken->values.count = 0;
        regions[0] = taken;
        inst->construct->regions.count = 1;
        ir_set_op(m, inst, IR_BLOCK);
        inst->arg_count = 0;
    }
    return is_negated || taken;
}

static IrInst *value_on_entry(const IrInst *loop, IrInst *value)
{
    VEC_FOR (i, &loop->construct->parameters) {
        if (loop->construct->parameters.items[i] == value)
            return loop->args[i];
    }
    return value;
}

/* Whether the loop begins with a comparison that makes it exit in its first iteration, as a `for`
 * loop over no elements does. */
static bool leaves_at_once(IrModule *m, const IrInst *loop)
{
    IrInst *comparison = loop->construct->regions.items[0]->first;
    const IrInst *test = comparison->next;
    if (!test || test->op != IR_IF || ir_follow(test->args[0]) != comparison ||
        comparison->arg_count != 2 || !op_is(comparison->op, OP_ARITHMETIC))
        return false;
    IrInst *left = value_on_entry(loop, ir_follow(comparison->args[0]));
    IrInst *right = value_on_entry(loop, ir_follow(comparison->args[1]));
    if (left->op != SpvOpConstant || right->op != SpvOpConstant)
        return false;
    IrInst *holds =
        ir_fold(m, ir_new_inst(m, comparison->op, comparison->type, IR_ARGS(left, right)));
    if (holds->op != SpvOpConstant)
        return false;
    const IrInst *taken = test->construct->regions.items[!holds->bits]->first;
    return taken->op == IR_EXIT && taken->target == loop;
}

/* Makes a loop that exits at once repeat with its first values. prune_parameters then replaces the
 * parameters by those values, so that the test folds and takes the rest of the body with it. */
static void keep_first_values(IrInst *loop)
{
    IrInst *last = loop->construct->regions.items[0]->last;
    for (uint32_t i = 0; last->op == IR_REPEAT && i < last->arg_count; i++)
        last->args[i] = loop->args[i];
}

/* Removes the parameters that keep their first values, and returns whether there were any. A loop
 * that never repeats becomes a block. */
static bool prune_parameters(IrModule *m, IrInst *loop)
{
    IrList *parameters = &loop->construct->parameters;
    IrInst *last = loop->construct->regions.items[0]->last;
    bool repeats = last->op == IR_REPEAT;
    uint32_t kept = 0;
    VEC_FOR (i, parameters) {
        IrInst *parameter = parameters->items[i];
        IrInst *next = repeats ? ir_follow(last->args[i]) : parameter;
        if (next == parameter || next == loop->args[i]) {
            parameter->replacement = loop->args[i];
            continue;
        }
        parameters->items[kept] = parameter;
        loop->args[kept] = loop->args[i];
        last->args[kept++] = next;
    }
    bool is_changed = kept < parameters->count;
    parameters->count = loop->arg_count = kept;
    if (repeats)
        last->arg_count = kept;
    else
        ir_set_op(m, loop, IR_BLOCK);
    return is_changed;
}

/* The one value that every exit gives a result, if it is also visible after the construct. An
 * undefined value is a value like any other: what a shader reads, and so its interface, does not
 * depend on whether some path leaves a variable unwritten. */
static IrInst *common_value(IrModule *m, const IrInst *inst, uint32_t index)
{
    const IrList *exits = &inst->construct->exits;
    IrInst *common = NULL;
    VEC_FOR (i, exits) {
        IrInst *value = exits->items[i]->args[index];
        if (common && value != common)
            return NULL;
        common = value;
    }
    if (!common)
        return ir_undefined(m, inst->construct->results.items[index]->type);
    return ir_is_placeless(common) || common->mark < inst->mark ? common : NULL;
}

/* Removes each result that has the same value at every exit. */
static bool prune_results(IrModule *m, IrInst *inst)
{
    IrList *results = &inst->construct->results;
    const IrList *exits = &inst->construct->exits;
    uint32_t kept = 0;
    VEC_FOR (i, results) {
        IrInst *result = results->items[i];
        result->mark = ir_next_mark(m);
        result->replacement = common_value(m, inst, i);
        if (result->replacement)
            continue;
        VEC_FOR (j, exits)
            exits->items[j]->args[kept] = exits->items[j]->args[i];
        results->items[kept++] = result;
    }
    bool is_changed = kept < results->count;
    results->count = kept;
    VEC_FOR (j, exits)
        exits->items[j]->arg_count = kept;
    return is_changed;
}

/* Puts a block's code in its place, if nothing leaves it early. */
static bool dissolve_block(IrRegion *region, IrInst *block)
{
    const IrConstruct *construct = block->construct;
    IrRegion *body = construct->regions.items[0];
    IrInst *last = body->last;
    if (construct->exits.count > 1 || (construct->exits.count && construct->exits.items[0] != last))
        return false;

    if (construct->exits.count) {
        VEC_FOR (i, &construct->results)
            construct->results.items[i]->replacement = last->args[i];
        ir_remove(body, last);
    } else {
        ir_truncate(region, block);
    }
    ir_move_tail(body, body->first, region, block);
    ir_remove(region, block);
    return true;
}

/* Drops the unreachable code that follows a construct which nothing exits. */
static bool end_region_at(IrModule *m, IrRegion *region, IrInst *last)
{
    if (last->next->op == SpvOpUnreachable && last->next->loc == NO_LOC)
        return false;
    ir_truncate(region, last);
    ir_place(region, NULL, ir_new_inst(m, SpvOpUnreachable, NULL, IR_NO_ARGS));
    return true;
}

/* What can be done to a construct before its regions are folded. */
static bool prune_construct(IrModule *m, IrInst *inst)
{
    if (inst->op != IR_LOOP)
        return inst->op != IR_BLOCK && prune_branch(m, inst);
    if (leaves_at_once(m, inst))
        keep_first_values(inst);
    return prune_parameters(m, inst) || inst->op == IR_BLOCK;
}

static bool fold_construct(IrModule *m, IrRegion *region, IrInst *inst)
{
    IrConstruct *construct = inst->construct;
    bool is_changed = prune_construct(m, inst);
    construct->exits.count = 0;
    VEC_FOR (i, &construct->parameters)
        construct->parameters.items[i]->mark = ir_next_mark(m);
    IR_FOR_REGIONS (inner, inst)
        is_changed |= ir_fold_region(m, inner);
    if (inst->op == IR_LOOP && prune_parameters(m, inst)) {
        ir_follow_region(m, construct->regions.items[0]);
        is_changed = true;
    }

    if (inst->op == IR_BLOCK && dissolve_block(region, inst))
        return true;
    is_changed |= prune_results(m, inst);
    if (!construct->exits.count)
        is_changed |= end_region_at(m, region, inst);
    else if (inst->op == IR_IF)
        is_changed |= ir_flatten_branch(m, region, inst);
    return is_changed;
}

static bool fold_instruction(IrModule *m, IrRegion *region, IrInst *inst)
{
    IrInst *const *old_args = inst->args; /* a rewrite gives the instruction a new array */
    IrInst *value = inst->op == SpvOpLoad ? constant_at(inst->args[0]) : ir_fold_away(m, inst);
    if (value)
        ir_replace(region, inst, value);
    return value || inst->args != old_args;
}

bool ir_fold_region(IrModule *m, IrRegion *region)
{
    bool is_changed = false;
    IR_FOR (inst, region) {
        ir_follow_args(inst);
        inst->mark = ir_next_mark(m);
        if (ir_is_construct(inst))
            is_changed |= fold_construct(m, region, inst);
        else if (inst->op == IR_EXIT)
            VEC_PUSH(m->context, &inst->target->construct->exits, inst);
        else
            is_changed |= fold_instruction(m, region, inst);
    }
    return is_changed;
}
