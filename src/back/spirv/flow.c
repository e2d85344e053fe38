/* Turns the IR's nested constructs into SPIR-V's blocks and branches. Labels and OpPhi first appear
 * here. Each construct gets a merge block, and each exit from it is a branch to that block. The
 * construct's results become phis there, and a loop's parameters become phis in its header. */
#include "back/spirv/emitter.h"

typedef struct {
    Id from;
    const IrInst *exit;
} Edge;

/* The block after a construct, and the branches that lead to it. */
typedef struct {
    Id label;
    VEC(Edge) edges;
} Merge;

typedef struct {
    Emitter *e;
    Id label;          /* of the open block; zero when the last has been ended */
    Map merges;        /* from a construct to its Merge */
    BitSet left_early; /* the constructs that a nested region exits */
    BitSet searched;   /* the IR blocks that find_early_exits has searched */
} BlockEmitter;

static void emit_region(BlockEmitter *f, const IrRegion *region);

static void find_early_exits(BlockEmitter *f, const IrInst *construct)
{
    if (construct->op == IR_BLOCK)
        bitset_add(f->e->context, &f->searched, construct->id);
    IR_FOR_REGIONS (region, construct) {
        IR_FOR (inst, region) {
            if (inst->op == IR_EXIT && inst->target != construct)
                bitset_add(f->e->context, &f->left_early, inst->target->id);
            else if (ir_is_construct(inst))
                find_early_exits(f, inst);
        }
    }
}

/* Whether an IR block is exited from within a nested construct. If not, it needs no construct in
 * SPIR-V, and its code is emitted in line. */
static bool is_left_early(BlockEmitter *f, const IrInst *block)
{
    if (!bitset_has(&f->searched, block->id))
        find_early_exits(f, block);
    return bitset_has(&f->left_early, block->id);
}

static void begin_block(BlockEmitter *f, Id label)
{
    put_words(f->e, SECTION_CODE, SpvOpLabel, WORDS(label));
    f->label = label;
    if (f->e->debug)
        debug_begin_block(f->e);
}

static void end_block(BlockEmitter *f, uint32_t op, uint32_t count, const uint32_t *operands)
{
    put_words(f->e, SECTION_CODE, op, count, operands);
    f->label = 0;
}

static Merge *open_merge(BlockEmitter *f, const IrInst *construct, Id label)
{
    Merge *merge = NEW(f->e->context, Merge);
    merge->label = label;
    map_put(f->e->context, &f->merges, construct, merge);
    return merge;
}

/* Records that the open block takes this exit, and returns the label to branch to. */
static Id take_exit(BlockEmitter *f, const IrInst *exit)
{
    Merge *merge = map_get(&f->merges, exit->target);
    VEC_PUSH(f->e->context, &merge->edges, (Edge){f->label, exit});
    return merge->label;
}

/* Where a construct has one exit, its results are that exit's values, and need no phi. */
static void alias_results(BlockEmitter *f, const IrInst *exit)
{
    const IrList *results = &exit->target->construct->results;
    VEC_FOR (i, results)
        f->e->ids[results->items[i]->id] = value_id(f->e, exit->args[i]);
}

static void emit_phi(Emitter *e, const IrInst *result, uint32_t index, const Merge *merge)
{
    uint32_t start = mark(e);
    Id id = e->ids[result->id] = new_id(e);
    push_words(e, WORDS(type_id(e, result->type), id));
    VEC_FOR (i, &merge->edges) {
        const Edge *edge = &merge->edges.items[i];
        push_words(e, WORDS(value_id(e, edge->exit->args[index]), edge->from));
    }
    put(e, SECTION_CODE, SpvOpPhi, start);
    emit_details(e, id, result);
}

static void begin_merge(BlockEmitter *f, const IrInst *construct, const Merge *merge)
{
    const IrList *results = &construct->construct->results;
    begin_block(f, merge->label);
    if (!merge->edges.count) {
        end_block(f, SpvOpUnreachable, 0, NULL);
    } else if (merge->edges.count == 1) {
        alias_results(f, merge->edges.items[0].exit);
    } else {
        VEC_FOR (i, results)
            emit_phi(f->e, results->items[i], i, merge);
    }
}

/* The exit that is all a region does, or null. */
static const IrInst *lone_exit(const IrRegion *region)
{
    return region->first->op == IR_EXIT ? region->first : NULL;
}

static bool only_exits(const IrRegion *region, const IrInst *construct)
{
    return lone_exit(region) && region->first->target == construct;
}

/* A loop's test, `if (c) {} else break`, is one conditional branch with no merge block of its own.
 * Returns false if the `if` is not of that form. */
static bool emit_loop_test(BlockEmitter *f, const IrInst *inst)
{
    IrRegion *const *sides = inst->construct->regions.items;
    uint32_t stays = only_exits(sides[0], inst) ? 0 : 1;
    const IrInst *leaves = lone_exit(sides[1 - stays]);
    if (!only_exits(sides[stays], inst) || !leaves || leaves->target->op != IR_LOOP)
        return false;
    Id targets[2];
    targets[stays] = new_id(f->e);
    targets[1 - stays] = take_exit(f, leaves);
    end_block(f, SpvOpBranchConditional,
              WORDS(value_id(f->e, inst->args[0]), targets[0], targets[1]));
    begin_block(f, targets[stays]);
    alias_results(f, sides[stays]->first);
    return true;
}

static uint32_t selection_control(const IrInst *inst)
{
    if (inst->flags & IR_FLATTEN)
        return SpvSelectionControlFlattenMask;
    return inst->flags & IR_DONT_FLATTEN ? SpvSelectionControlDontFlattenMask : 0;
}

/* Returns a label for each region of an if or a switch. The last region that does nothing but exit
 * uses the merge block's label. Only one may, since a phi has one value for each predecessor. */
static Id *region_labels(BlockEmitter *f, const IrInst *inst, const Merge *merge)
{
    const IrConstruct *construct = inst->construct;
    Id *labels = NEW_ARRAY(f->e->context, Id, construct->regions.count);
    for (uint32_t i = construct->regions.count; i-- > 0;) {
        const IrRegion *region = construct->regions.items[i];
        bool goes_straight = !merge->edges.count && only_exits(region, inst);
        labels[i] = goes_straight ? take_exit(f, region->first) : new_id(f->e);
    }
    return labels;
}

static void emit_switch(BlockEmitter *f, const IrInst *inst, Id selector, const Id *labels)
{
    Emitter *e = f->e;
    const IrConstruct *construct = inst->construct;
    uint32_t start = mark(e);
    uint32_t cases = 0;
    push_words(e, WORDS(selector, labels[construct->regions.count - 1]));
    for (uint32_t i = 0; i + 1 < construct->regions.count; i++) {
        const IrRegion *region = construct->regions.items[i];
        cases += region->values.count;
        VEC_FOR (j, &region->values) {
            ScalarFormat format = inst->args[0]->type->format;
            push_scalar(e, scalar_from_integer(format, (int64_t)region->values.items[j]));
            push(e, labels[i]);
        }
    }
    LIMIT_CHECK(e->context, SWITCH_CASES, cases, inst->loc);
    put(e, SECTION_CODE, SpvOpSwitch, start);
}

/* Emits an if, a switch, or a block that is left early, which is a switch with only a default. */
static void emit_selection(BlockEmitter *f, const IrInst *inst)
{
    Emitter *e = f->e;
    Merge *merge = open_merge(f, inst, new_id(e));
    const Id *labels = region_labels(f, inst, merge);
    Id selector = inst->op == IR_BLOCK ? uint_id(e, 0) : value_id(e, inst->args[0]);
    put_words(e, SECTION_CODE, SpvOpSelectionMerge, WORDS(merge->label, selection_control(inst)));
    if (inst->op == IR_IF)
        put_words(e, SECTION_CODE, SpvOpBranchConditional, WORDS(selector, labels[0], labels[1]));
    else
        emit_switch(f, inst, selector, labels);

    VEC_FOR (i, &inst->construct->regions) {
        if (labels[i] != merge->label) {
            begin_block(f, labels[i]);
            emit_region(f, inst->construct->regions.items[i]);
        }
    }
    begin_merge(f, inst, merge);
}

static void emit_loop(BlockEmitter *f, const IrInst *loop);

static void emit_step(BlockEmitter *f, const IrInst *inst)
{
    Emitter *e = f->e;
    if (inst->loc)
        e->loc = inst->loc;
    if (e->debug && inst->op != IR_BLOCK)
        debug_locate(e, inst);

    if (inst->op == IR_EXIT) {
        record_operands(e, inst);
        if (map_get(&f->merges, inst->target))
            end_block(f, SpvOpBranch, WORDS(take_exit(f, inst)));
        else
            alias_results(f, inst);
    } else if (inst->op == IR_LOOP) {
        emit_loop(f, inst);
    } else if (inst->op == IR_BLOCK && !is_left_early(f, inst)) {
        emit_region(f, inst->construct->regions.items[0]);
    } else if (ir_is_construct(inst)) {
        if (inst->op != IR_IF || !emit_loop_test(f, inst))
            emit_selection(f, inst);
    } else {
        emit_instruction(e, inst);
        if (!inst->next)
            f->label = 0;
    }
}

/* Stops before `end`, or where control cannot reach. */
static void emit_steps(BlockEmitter *f, const IrInst *first, const IrInst *end)
{
    for (const IrInst *inst = first; inst != end && f->label; inst = ir_next(inst))
        emit_step(f, inst);
}

static void emit_region(BlockEmitter *f, const IrRegion *region)
{
    emit_steps(f, region->first, NULL);
}

/* If a loop ends with a block and then straight code, that code can be its continue construct, and
 * the block's exits plain branches to it. Returns that block, or null. */
static const IrInst *continue_block(BlockEmitter *f, const IrRegion *body)
{
    if (body->last->op != IR_REPEAT)
        return NULL;
    const IrInst *inst = body->last;
    while (inst && !ir_is_construct(inst))
        inst = inst->prev;
    return inst && inst->op == IR_BLOCK && is_left_early(f, inst) ? inst : NULL;
}

static uint32_t loop_control(const IrInst *loop)
{
    if (loop->flags & IR_DONT_UNROLL)
        return SpvLoopControlDontUnrollMask;
    return loop->flags & IR_UNROLL ? SpvLoopControlUnrollMask : 0;
}

enum { LOOP_PHI_WORDS = 7, LOOP_PHI_REPEATED_VALUE = 5 };

/* Emits the phis of a loop's header. The values from the back edge have no ids yet, so each phi
 * names itself there until emit_loop patches it. Returns the offset of the first in the code. */
static uint32_t emit_loop_phis(Emitter *e, const IrInst *loop, Id before, Id latch)
{
    uint32_t start = e->sections[SECTION_CODE].count;
    VEC_FOR (i, &loop->construct->parameters) {
        const IrInst *parameter = loop->construct->parameters.items[i];
        Id type = type_id(e, parameter->type);
        Id first = value_id(e, loop->args[i]);
        Id id = e->ids[parameter->id] = new_id(e);
        put_words(e, SECTION_CODE, SpvOpPhi, WORDS(type, id, first, before, id, latch));
        emit_details(e, id, parameter);
    }
    return start;
}

/* Emits a loop's body, and leaves its continue block open. Returns whether that is reached. */
static bool emit_loop_body(BlockEmitter *f, const IrRegion *body, Id latch)
{
    const IrInst *repeat = body->last->op == IR_REPEAT ? body->last : NULL;
    const IrInst *block = continue_block(f, body);
    emit_steps(f, body->first, block ? block : repeat);
    if (block && f->label) {
        const Merge *merge = open_merge(f, block, latch);
        emit_region(f, block->construct->regions.items[0]);
        if (merge->edges.count) {
            begin_merge(f, block, merge);
            emit_steps(f, block->next, repeat);
            return true;
        }
    }
    bool repeats = f->label != 0;
    if (repeats)
        end_block(f, SpvOpBranch, WORDS(latch));
    begin_block(f, latch);
    return repeats;
}

static void emit_loop(BlockEmitter *f, const IrInst *loop)
{
    Emitter *e = f->e;
    const IrRegion *body = loop->construct->regions.items[0];
    Id before = f->label;
    Id header = new_id(e);
    Id first = new_id(e);
    Id latch = new_id(e);
    const Merge *merge = open_merge(f, loop, new_id(e));

    end_block(f, SpvOpBranch, WORDS(header));
    begin_block(f, header);
    uint32_t phis = emit_loop_phis(e, loop, before, latch);
    put_words(e, SECTION_CODE, SpvOpLoopMerge, WORDS(merge->label, latch, loop_control(loop)));
    end_block(f, SpvOpBranch, WORDS(first));
    begin_block(f, first);

    if (emit_loop_body(f, body, latch)) {
        for (uint32_t i = 0; i < body->last->arg_count; i++) {
            Id next = value_id(e, body->last->args[i]);
            e->sections[SECTION_CODE].items[phis + i * LOOP_PHI_WORDS + LOOP_PHI_REPEATED_VALUE] =
                next;
        }
    }
    end_block(f, SpvOpBranch, WORDS(header));
    begin_merge(f, loop, merge);
}

void emit_body(Emitter *e, const IrRegion *body, Id first_label)
{
    BlockEmitter f = {.e = e, .label = first_label};
    emit_region(&f, body);
}
