/* Tails: removes the early exits from blocks, which mostly come of `return` in an inlined function.
 *
 *     if (c) return x;        becomes        if (c) return x;
 *     rest;                                  else { rest; }
 *
 * Once the if is the last thing in its block, an exit from the block can be an exit from the if,
 * and likewise for any other construct that ends a block. A block with no early exit is then
 * dissolved, which saves a switch, and the flags that `exits` would add. Every instruction is still
 * run by the same set of invocations as before. */
#include "back/ir/fold/fold.h"
#include "back/passes/pass.h"

/* Moving code into an else deepens it. Beyond this, early exits stay. */
enum { MOST_DEPTH = 64 };

typedef struct {
    IrModule *module;
    uint32_t deepest; /* the greatest depth of nesting in the block being arranged */
    bool has_block, is_changed;
} Arranger;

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

static void absorb_exits(Arranger *a, IrRegion *region, IrInst *block, uint32_t depth);

/* Makes the exits from the block that are inside the construct name the construct instead, and ends
 * the region with one exit that hands on its results. The construct must have no exits of its own
 * left. */
static void take_exits(Arranger *a, IrRegion *region, IrInst *construct, IrInst *block,
                       uint32_t depth)
{
    IrModule *m = a->module;
    IrList *exits = &construct->construct->exits;
    IrList *results = &construct->construct->results;
    exits->count = results->count = 0;
    if (construct->op != IR_IF)
        find_exits(m, construct, block, exits);
    for (uint32_t i = 0; construct->op == IR_IF && i < 2; i++) {
        IrRegion *side = construct->construct->regions.items[i];
        absorb_exits(a, side, block, depth + 1);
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

/* Removes the early exits from a region whose end is also the end of the block. */
static void absorb_exits(Arranger *a, IrRegion *region, IrInst *block, uint32_t depth)
{
    IrInst *inst = region->first;
    while (inst && !(ir_is_construct(inst) && has_exit_to(inst, block)))
        inst = inst->next;
    if (!inst || depth > MOST_DEPTH)
        return;

    if (inst->op == IR_BLOCK) { /* arranging it has changed its exits */
        inst->construct->exits.count = 0;
        find_exits(a->module, inst, inst, &inst->construct->exits);
    }
    uint32_t exit_count = inst->construct->exits.count;
    if (is_exit_to(inst->next, block))
        skip_to_exit(a->module, inst);
    else if (inst->op == IR_IF && exit_count == 1)
        move_into_side(region, inst);
    else if (exit_count)
        return;
    a->is_changed = true;
    a->deepest = MAX(a->deepest, depth + 1);
    take_exits(a, region, inst, block, depth);
}

/* Inner blocks go first, and the lists of exits are made on the way. Returns a bound on how deep
 * the constructs in the region now nest. */
static uint32_t arrange_region(Arranger *a, IrRegion *region, uint32_t depth)
{
    uint32_t height = 0;
    IR_FOR (inst, region) {
        if (inst->op == IR_EXIT)
            VEC_PUSH(a->module->context, &inst->target->construct->exits, inst);
        if (!ir_is_construct(inst))
            continue;
        inst->construct->exits.count = 0;
        uint32_t own = 0;
        IR_FOR_REGIONS (inner, inst) {
            uint32_t within = arrange_region(a, inner, depth + 1);
            own = MAX(own, within + 1);
        }
        if (inst->op == IR_BLOCK) {
            a->deepest = depth + own;
            a->has_block = true;
            absorb_exits(a, inst->construct->regions.items[0], inst, a->deepest);
            own = a->deepest - depth;
        }
        height = MAX(height, own);
    }
    return height;
}

bool pass_tails(IrModule *m, IrFunction *function)
{
    if (!census_has_op(&m->census, IR_BLOCK))
        return false;
    Arranger a = {.module = m};
    arrange_region(&a, &function->body, 0);
    if (!a.has_block)
        return false;
    /* Folding follows the replacements, and dissolves each block that has no early exit left. */
    return ir_fold_region(m, &function->body) || a.is_changed;
}
