/* Hoist: moves the loads of constants out of a small if that only computes. A driver turns such an
 * if into selects, but not while it has to wait for memory there. It is part of `common_values`,
 * which then merges the loads of one if with those of the next.
 *
 * A descriptor need be valid, and its range long enough, only where the source reads it. So a load
 * from a buffer moves only if every invocation that gets here has read as far into that buffer. */
#include "back/passes/support/hoist.h"

#include "back/passes/pass.h"

enum { MOST_INSTRUCTIONS_IN_A_SIDE = 32 };

/* Whether it points into a constant buffer, by constant indices only. */
static bool is_constant_address(const IrInst *inst)
{
    if (inst->op != SpvOpAccessChain || !ir_is_constant_buffer(inst->args[0]))
        return false;
    for (uint32_t i = 1; i < inst->arg_count; i++) {
        if (inst->args[i]->op != SpvOpConstant)
            return false;
    }
    return true;
}

/* Orders the parts of one composite: a part that lies later in memory gets a greater number. */
static uint64_t position_of(const IrType *composite, uint64_t index)
{
    uint32_t offset;
    bool has_offset =
        composite->op == SpvOpTypeStruct && ir_member_offset(&composite->members[index], &offset);
    return has_offset ? offset : index;
}

/* Whether `address` lies at least as far into its buffer as `other`, so that a bound range which
 * holds the first holds both. The columns of a matrix may be interleaved, so their order says
 * nothing. */
static bool reaches(const IrInst *address, const IrInst *other)
{
    const IrType *type = address->args[0]->type->element;
    for (uint32_t i = 1; i < MIN(address->arg_count, other->arg_count); i++) {
        uint64_t index = address->args[i]->bits, other_index = other->args[i]->bits;
        if (index != other_index)
            return type->op != SpvOpTypeMatrix &&
                   position_of(type, index) > position_of(type, other_index);
        type = ir_part_type(type, (uint32_t)index);
    }
    return address->arg_count <= other->arg_count;
}

/* Whether a load that dominates this point has read at least as far as the address. */
static bool is_within_reach(const Hoister *h, const IrInst *address)
{
    if (is_in_push_constants(address))
        return true;
    IrList *loads = map_get(&h->furthest_loads, address->args[0]);
    while (loads && loads->count && !VEC_LAST(loads)->mark)
        loads->count--;
    return loads && loads->count && reaches(VEC_LAST(loads)->args[0], address);
}

void hoist_note_load(Hoister *h, IrInst *load)
{
    const IrInst *address = load->args[0];
    if (!is_constant_address(address) || is_within_reach(h, address))
        return;
    IrList *loads = map_get(&h->furthest_loads, address->args[0]);
    if (!loads) {
        loads = NEW(h->context, IrList);
        map_put(h->context, &h->furthest_loads, address->args[0], loads);
    }
    VEC_PUSH(h->context, loads, load);
}

/* An access chain reads nothing, so it may always move. A load may move if it is known to be in
 * range. */
static bool is_hoisted(const Hoister *h, const IrInst *inst)
{
    if (inst->op != SpvOpLoad)
        return is_constant_address(inst);
    return is_constant_address(inst->args[0]) && is_within_reach(h, inst->args[0]);
}

static bool only_computes(const Hoister *h, const IrRegion *side, const IrInst *branch)
{
    uint32_t count = 0;
    for (const IrInst *inst = side->first; inst->next; inst = inst->next) {
        if (inst->op == IR_DEBUG_VALUE || inst->op == IR_HANDLE) /* no code comes of these */
            continue;
        if (++count > MOST_INSTRUCTIONS_IN_A_SIDE ||
            !(ir_only_computes(inst) || is_hoisted(h, inst)))
            return false;
    }
    return side->last->op == IR_EXIT && side->last->target == branch;
}

static void hoist_from(const Hoister *h, IrRegion *side, IrRegion *region, IrInst *branch)
{
    for (IrInst *inst = side->first, *next; inst; inst = next) {
        next = inst->next;
        if (is_hoisted(h, inst)) {
            ir_remove(side, inst);
            ir_place(region, branch, inst);
        }
    }
}

bool hoist_loads(const Hoister *h, IrRegion *region, IrInst *branch)
{
    const IrInst *previous = branch->prev;
    IrRegion *const *sides = branch->construct->regions.items;
    if (!(branch->flags & IR_DONT_FLATTEN) && only_computes(h, sides[0], branch) &&
        only_computes(h, sides[1], branch)) {
        hoist_from(h, sides[0], region, branch);
        hoist_from(h, sides[1], region, branch);
    }
    return branch->prev != previous;
}
