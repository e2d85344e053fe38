/* Tails: rids blocks of early exits where the code can be arranged so that they are not needed.
 * What follows `if (c) return x;` moves into the else, and a construct that a block ends with takes
 * over the exits from that block. `fold` then dissolves the block, which saves a switch, and the
 * flags that `exits` would add. No invocation runs anything in other company than before. */
#include "passes/pass.h"

/* Moving code into an else deepens it. Beyond this, early exits stay. */
enum { MOST_DEPTH = 64 };

static bool is_exit_to(const IrInst *inst, const IrInst *target)
{
    return inst->op == IR_EXIT && inst->target == target;
}

static void find_exits(IrModule *m, const IrInst *within, const IrInst *target, IrList *exits)
{
    IR_FOR_REGIONS (region, within) {
        IR_FOR (inst, region) {
            if (is_exit_to(inst, target))
                VEC_PUSH(m->context, exits, inst);
            else if (ir_is_construct(inst))
                find_exits(m, inst, target, exits);
        }
    }
}

/* Turns each exit from the construct into a copy of the one that follows the construct. */
static void skip_to_exit(IrModule *m, IrInst *construct)
{
    const IrInst *onward = construct->next;
    const IrList *results = &construct->construct->results;
    VEC_FOR (i, results)
        results->items[i]->mark = i;
    VEC_FOR (i, &construct->construct->exits) {
        IrInst *exit = construct->construct->exits.items[i];
        IrInst *const *given = exit->args;
        ir_rewrite(m, exit, IR_EXIT, onward->arg_count, onward->args);
        exit->target = onward->target;
        for (uint32_t j = 0; j < exit->arg_count; j++) {
            IrInst *value = ir_follow(exit->args[j]);
            bool is_result = value->op == IR_RESULT && value->target == construct;
            exit->args[j] = is_result ? given[value->mark] : value;
        }
    }
}

/* Moves what follows an if to the end of the one side that leads there. */
static void move_into_side(IrRegion *region, IrInst *branch)
{
    IrRegion *const *sides = branch->construct->regions.items;
    IrRegion *side = sides[!is_exit_to(sides[0]->last, branch)];
    VEC_FOR (i, &branch->construct->results)
        branch->construct->results.items[i]->replacement = side->last->args[i];
    ir_remove(side, side->last);
    ir_move_tail(region, branch->next, side, NULL);
}

static void absorb_exits(IrModule *m, IrRegion *region, IrInst *block, uint32_t depth);

/* The construct now ends its region, and has no exits of its own. It takes those from the block. */
static void take_exits(IrModule *m, IrRegion *region, IrInst *construct, IrInst *block,
                       uint32_t depth)
{
    IrList *exits = &construct->construct->exits;
    IrList *results = &construct->construct->results;
    exits->count = results->count = 0;
    if (construct->op != IR_IF)
        find_exits(m, construct, block, exits);
    for (uint32_t i = 0; construct->op == IR_IF && i < 2; i++) {
        IrRegion *side = construct->construct->regions.items[i];
        absorb_exits(m, side, block, depth + 1);
        if (is_exit_to(side->last, block))
            VEC_PUSH(m->context, exits, side->last);
    }
    VEC_FOR (i, exits)
        exits->items[i]->target = construct;
    VEC_FOR (i, &block->construct->results) {
        const IrInst *result = block->construct->results.items[i];
        ir_add_result(m, construct, result->type)->flags = result->flags;
    }
    ir_truncate(region, construct);
    IrBuilder b = builder_before(m, region, construct);
    b.before = NULL;
    ir_emit(&b, IR_EXIT, NULL, results->count, results->items)->target = block;
}

static bool has_exit_to(const IrInst *within, const IrInst *target)
{
    IR_FOR_REGIONS (region, within) {
        IR_FOR (inst, region) {
            if (is_exit_to(inst, target) || (ir_is_construct(inst) && has_exit_to(inst, target)))
                return true;
        }
    }
    return false;
}

/* Works on a region after which the block has nothing more to do. */
static void absorb_exits(IrModule *m, IrRegion *region, IrInst *block, uint32_t depth)
{
    IrInst *inst = region->first;
    while (inst && !(ir_is_construct(inst) && has_exit_to(inst, block)))
        inst = inst->next;
    if (!inst || depth > MOST_DEPTH)
        return;

    uint32_t exit_count = inst->construct->exits.count;
    if (is_exit_to(inst->next, block))
        skip_to_exit(m, inst);
    else if (inst->op == IR_IF && exit_count == 1)
        move_into_side(region, inst);
    else if (exit_count)
        return;
    take_exits(m, region, inst, block, depth);
}

static uint32_t height_of(const IrInst *construct)
{
    uint32_t height = 0;
    IR_FOR_REGIONS (region, construct) {
        IR_FOR (inst, region) {
            uint32_t inner = ir_is_construct(inst) ? height_of(inst) : 0;
            height = MAX(height, inner);
        }
    }
    return height + 1;
}

/* Inner blocks go first. Each construct's list of exits is kept true. */
static bool arrange_region(IrModule *m, IrRegion *region, uint32_t depth)
{
    bool has_block = false;
    IR_FOR (inst, region) {
        if (!ir_is_construct(inst))
            continue;
        IR_FOR_REGIONS (inner, inst)
            has_block |= arrange_region(m, inner, depth + 1);
        if (inst->op != IR_BLOCK)
            continue;
        absorb_exits(m, inst->construct->regions.items[0], inst, depth + height_of(inst));
        inst->construct->exits.count = 0;
        find_exits(m, inst, inst, &inst->construct->exits);
        has_block = true;
    }
    return has_block;
}

bool pass_tails(IrModule *m, IrFunction *function)
{
    ir_find_exits(m, &function->body);
    bool has_block = arrange_region(m, &function->body, 0);
    if (has_block)
        ir_follow_region(m, &function->body);
    return has_block;
}
