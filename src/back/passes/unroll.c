/* Unroll: copies the body of an [unroll] loop and folds each copy, until a copy no longer repeats.
 * That way no form of loop has to be recognized. A loop is left as it was if a copy's exit test
 * does not fold to a constant. A loop that would grow much, and is legal as it is, is left too,
 * with its hint for the driver. But a driver unrolls only simple loops. So any other may grow more
 * if its counter indexes a local array, which would otherwise stay in slow memory. One whose copies
 * would gain nothing is left whatever its size.
 *
 * A loop around a texel offset that is not yet constant is tried even without the hint, once the
 * hinted ones are done. */
#include "back/ir/fold/fold.h"
#include "back/ir/offsets.h"
#include "back/passes/pass.h"

enum { MOST_ITERATIONS = 4096, MOST_TEST_DEPTH = 4 };
/* How many instructions a loop may become, if unrolling is only asked for, if it turns an array
 * into values, and if it is needed. The instructions of a failed attempt still count against the
 * module's limit, so even a needed one may use only a part of that. */
enum {
    MOST_HINTED_GROWTH = 2048,
    MOST_USEFUL_GROWTH = 32768,
    MOST_NEEDED_GROWTH = MOST_INSTRUCTIONS / 8,
};
enum { MOST_INDEX_TERMS = 64 };

typedef struct {
    IrModule *module;
    IrList tests; /* the conditions that decide whether the loop being tried ends */
    bool is_changed;
} Unroller;

/* While a body is being copied, each original's `replacement` is its latest copy. */
static IrInst *copy_of(IrInst *original)
{
    return original->replacement ? original->replacement : original;
}

static void copy_region(IrModule *m, const IrRegion *from, IrRegion *to);

static void copy_construct(IrModule *m, const IrInst *inst, IrInst *copy)
{
    const IrConstruct *construct = inst->construct;
    VEC_FOR (i, &construct->parameters) {
        IrInst *parameter = construct->parameters.items[i];
        parameter->replacement = ir_add_loop_parameter(m, copy, parameter->type);
        parameter->replacement->flags = parameter->flags;
    }
    VEC_FOR (i, &construct->results) {
        IrInst *result = construct->results.items[i];
        result->replacement = ir_add_result(m, copy, result->type);
        result->replacement->flags = result->flags;
    }
    IR_FOR_REGIONS (region, inst) {
        IrRegion *new_region = ir_add_region(m, copy);
        new_region->values = region->values;
        copy_region(m, region, new_region);
    }
}

static void copy_region(IrModule *m, const IrRegion *from, IrRegion *to)
{
    IR_FOR (inst, from) {
        IrInst *copy = inst->replacement = ir_copy(m, inst);
        for (uint32_t i = 0; i < copy->arg_count; i++)
            copy->args[i] = copy_of(copy->args[i]);
        ir_place(to, NULL, copy);
        if (inst->op == IR_EXIT || inst->op == IR_REPEAT)
            copy->target = copy_of(inst->target);
        else if (ir_is_construct(inst))
            copy_construct(m, inst, copy);
    }
}

static void forget_copies(const IrInst *construct)
{
    VEC_FOR (i, &construct->construct->parameters)
        construct->construct->parameters.items[i]->replacement = NULL;
    VEC_FOR (i, &construct->construct->results)
        construct->construct->results.items[i]->replacement = NULL;
    IR_FOR_REGIONS (region, construct) {
        IR_FOR (inst, region) {
            inst->replacement = NULL;
            if (ir_is_construct(inst))
                forget_copies(inst);
        }
    }
}

/* Adds a condition and its parts to the tests. In `i < 4 && found`, it is enough that `i < 4`
 * becomes constant. */
static void add_test(Unroller *u, IrInst *condition, uint32_t depth)
{
    VEC_PUSH(u->module->context, &u->tests, condition);
    if (depth == MOST_TEST_DEPTH)
        return;
    if (condition->op == IR_RESULT && condition->target->op == IR_IF) {
        add_test(u, condition->target->args[0], depth + 1);
        IR_FOR_REGIONS (region, condition->target) {
            if (region->last->op == IR_EXIT && region->last->arg_count == 1)
                add_test(u, region->last->args[0], depth + 1);
        }
    } else if (op_is(condition->op, OP_CONNECTIVE)) {
        for (uint32_t i = 0; i < condition->arg_count; i++)
            add_test(u, condition->args[i], depth + 1);
    }
}

/* Lists the conditions under which the loop ends. Constructs are marked on the way in, so an exit
 * leaves the loop if its target's mark is at most the loop's. */
static void find_tests(Unroller *u, const IrInst *loop, IrInst *construct)
{
    construct->mark = ir_next_mark(u->module);
    IR_FOR_REGIONS (region, construct) {
        const IrInst *last = region->last;
        bool leaves = last->op != IR_EXIT || last->target->mark <= loop->mark;
        if (leaves && (construct->op == IR_IF || construct->op == IR_SWITCH))
            add_test(u, construct->args[0], 0);
        IR_FOR (inst, region) {
            if (ir_is_construct(inst))
                find_tests(u, loop, inst);
        }
    }
}

static bool is_any_test_known(const Unroller *u)
{
    VEC_FOR (i, &u->tests) {
        IrInst *copy = u->tests.items[i]->replacement;
        if (copy && ir_follow(copy)->op == SpvOpConstant)
            return true;
    }
    return false;
}

static bool awaits_unrolling(const IrInst *inst)
{
    return inst->op == IR_LOOP && (inst->flags & (IR_UNROLL | IR_TOO_LARGE)) == IR_UNROLL;
}

/* The loops that await unrolling in the copies will grow in their turn. So copies that have more
 * room only for being useful must have it for those too. */
static bool is_too_large(uint32_t size, uint32_t awaiting_loops, uint32_t room)
{
    if (room == MOST_USEFUL_GROWTH && size > MOST_HINTED_GROWTH)
        return size + (uint64_t)awaiting_loops * MOST_HINTED_GROWTH > room;
    return size > room;
}

/* Appends the folded iterations to `copies`, and returns whether it came to the loop's end. */
static bool copy_iterations(Unroller *u, IrInst *loop, IrRegion *copies, uint32_t room)
{
    IrModule *m = u->module;
    const IrList *parameters = &loop->construct->parameters;
    const IrInst *jump = loop;
    uint32_t size = 0, awaiting_loops = 0;
    for (uint32_t n = 0; n <= MOST_ITERATIONS && m->inst_count < MOST_INSTRUCTIONS / 2; n++) {
        VEC_FOR (i, parameters)
            parameters->items[i]->replacement = jump->args[i];
        IrRegion iteration = {0};
        copy_region(m, loop->construct->regions.items[0], &iteration);
        ir_fold_region(m, &iteration);
        IR_WALK (at, m, &iteration) {
            size++;
            awaiting_loops += awaits_unrolling(at.inst);
        }
        ir_move_tail(&iteration, iteration.first, copies, NULL);

        jump = copies->last;
        if (jump->op != IR_REPEAT)
            return true;
        if (!is_any_test_known(u))
            return false;
        if (n && is_too_large(size, awaiting_loops, room)) {
            loop->flags |= IR_TOO_LARGE;
            return false;
        }
        ir_remove(copies, copies->last);
    }
    loop->flags &= (uint16_t)~IR_UNROLL; /* too long for us, and for a driver */
    return false;
}

/* The loop becomes a block, so its exits and results stay as they are. */
static bool unroll(Unroller *u, IrInst *loop, uint32_t room)
{
    u->tests.count = 0;
    find_tests(u, loop, loop);
    IrRegion copies = {0};
    if (!copy_iterations(u, loop, &copies, room)) {
        forget_copies(loop);
        return false;
    }
    *loop->construct->regions.items[0] = copies;
    loop->construct->parameters.count = loop->arg_count = 0;
    ir_set_op(u->module, loop, IR_BLOCK);
    loop->flags = 0;
    u->is_changed = true;
    return true;
}

/* Whether making this instruction's operands constant may spare the module a device feature, a
 * branch or an error. */
static bool wants_constants(const IrInst *inst)
{
    uint32_t mask_index = ir_offset_mask(inst);
    if (mask_index)
        return !ir_is_offset_constant(inst, mask_index);
    if (inst->op == IR_HANDLE)
        return inst->arg_count > 1 && !ir_is_constant(inst->args[1]);
    return inst->op == IR_INLINE || (inst->op == SpvOpSelect && inst->type->holds_handle);
}

/* Whether the value comes of nothing but constants and the counters of [unroll] loops. It looks at
 * no more than `*terms` instructions. */
static bool is_counted(const IrInst *value, uint32_t *terms)
{
    if (ir_is_constant(value))
        return true;
    if (value->op == IR_PARAMETER)
        return value->target->flags & IR_UNROLL;
    if (!ir_only_computes(value) || !*terms)
        return false;
    --*terms;
    for (uint32_t i = 0; i < value->arg_count; i++) {
        if (!is_counted(value->args[i], terms))
            return false;
    }
    return true;
}

static bool indexes_local_by_counter(const IrInst *inst)
{
    if (inst->op != SpvOpAccessChain || inst->type->storage != SpvStorageClassFunction)
        return false;
    for (uint32_t i = 1; i < inst->arg_count; i++) {
        uint32_t terms = MOST_INDEX_TERMS;
        if (!ir_is_constant(inst->args[i]) && is_counted(inst->args[i], &terms))
            return true;
    }
    return false;
}

static bool is_sum(uint32_t op)
{
    return op == SpvOpIAdd || op == SpvOpISub;
}

static bool is_scaling(uint32_t op)
{
    return op == SpvOpIMul || op == SpvOpUDiv || op == SpvOpSDiv || op == SpvOpShiftLeftLogical ||
           op == SpvOpShiftRightLogical || op == SpvOpShiftRightArithmetic;
}

/* Whether each iteration applies such an operation to a counter and a constant. */
static bool has_step(const IrInst *loop, bool is_step(uint32_t op))
{
    const IrInst *repeat = loop->construct->regions.items[0]->last;
    for (uint32_t i = 0; repeat->op == IR_REPEAT && i < repeat->arg_count; i++) {
        const IrInst *next = repeat->args[i];
        if (is_step(next->op) && ir_is_constant(next->args[1]) &&
            next->args[0] == loop->construct->parameters.items[i])
            return true;
    }
    return false;
}

/* A driver does not count the iterations of `k *= 2`, nor unroll a loop before one within it. */
static bool is_useful_to_unroll(IrModule *m, const IrInst *loop)
{
    IrRegion *body = loop->construct->regions.items[0];
    bool is_simple = has_step(loop, is_sum) && !ir_region_has(m, body, awaits_unrolling);
    return !is_simple && ir_region_has(m, body, indexes_local_by_counter);
}

static bool is_unhinted_loop(const IrInst *inst)
{
    return inst->op == IR_LOOP && !(inst->flags & IR_UNROLL);
}

/* A refusal may stand in a branch that no iteration takes. */
static bool may_gain_by_constants(const IrInst *inst)
{
    return wants_constants(inst) || inst->op == IR_REFUSAL ||
           (inst->op == SpvOpAccessChain && inst->type->storage == SpvStorageClassFunction);
}

/* Unrolling `k *= 2` around a loop that stays only repeats that loop, as in a bitonic sort of
 * shared memory: the code grows manifold and does the same work. DXC leaves such a loop too. */
static bool is_futile_to_unroll(IrModule *m, const IrInst *loop)
{
    IrRegion *body = loop->construct->regions.items[0];
    return has_step(loop, is_scaling) && !has_step(loop, is_sum) &&
           ir_region_has(m, body, is_unhinted_loop) &&
           !ir_region_has(m, body, may_gain_by_constants);
}

static uint32_t room_for(IrModule *m, const IrInst *loop)
{
    if (ir_region_has(m, loop->construct->regions.items[0], wants_constants))
        return MOST_NEEDED_GROWTH;
    /* Loops that are only useful must leave the module room for those that are needed. */
    if (m->inst_count < MOST_INSTRUCTIONS / 4 && is_useful_to_unroll(m, loop))
        return MOST_USEFUL_GROWTH;
    return MOST_HINTED_GROWTH;
}

/* Inner loops go first, so that an outer one is judged by its full size. One whose bound waits on
 * an outer loop has its turn in the next round. */
static void unroll_hinted(Unroller *u, const IrRegion *region)
{
    IR_FOR (inst, region) {
        if (!ir_is_construct(inst))
            continue;
        IR_FOR_REGIONS (inner, inst)
            unroll_hinted(u, inner);
        if (awaits_unrolling(inst) && !is_futile_to_unroll(u->module, inst))
            unroll(u, inst, room_for(u->module, inst));
    }
}

/* DXC unrolls only on request, so it would refuse the offset in a loop that has no hint. */
static bool unroll_for_offset(Unroller *u, IrInst *loop)
{
    bool is_hinted = loop->flags & IR_UNROLL;
    if (!unroll(u, loop, MOST_NEEDED_GROWTH))
        return false;
    if (!is_hinted) {
        diag_warning(u->module->context, WARNING_NOT_DXC_OFFSET, loop->loc,
                     "DXC wants [unroll] on this loop, to make a texel offset in it constant");
    }
    return true;
}

/* Unrolls the loops around variable texel offsets, inner ones first since that may be enough.
 * Returns whether the region still has such an offset. */
static bool unroll_needed(Unroller *u, const IrRegion *region)
{
    bool is_needed = false;
    IR_FOR (inst, region) {
        is_needed |= ir_has_variable_offset(inst);
        if (!ir_is_construct(inst))
            continue;
        bool is_needed_within = false;
        IR_FOR_REGIONS (inner, inst)
            is_needed_within |= unroll_needed(u, inner);
        is_needed |= is_needed_within && !(inst->op == IR_LOOP && unroll_for_offset(u, inst));
    }
    return is_needed;
}

bool pass_unroll(IrModule *m, IrFunction *function)
{
    if (!census_has_op(&m->census, IR_LOOP))
        return false;
    Unroller u = {.module = m};
    unroll_hinted(&u, &function->body);
    if (!u.is_changed)
        unroll_needed(&u, &function->body);
    return u.is_changed;
}
