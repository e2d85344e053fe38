/* Common values, or value numbering: replaces an instruction by an equal one that dominates it, and
 * a load by the value last loaded or stored at its address, if nothing can have changed that since.
 * The earlier instruction ran in every invocation that reaches the later one, so this holds for
 * derivatives too. Wave operations, whose results depend on which invocations are active, are never
 * merged.
 *
 * An instruction's mark is its position in program order, and becomes zero when the walk leaves its
 * region, since it then dominates nothing more. A variable's mark is the position of the latest
 * write to it. So one comparison of marks tells whether an earlier instruction can still be used.
 */
#include "back/ir/fold/fold.h"
#include "back/passes/pass.h"
#include "back/passes/support/hoist.h"

/* The latest of the instructions that compute one value, or that access one address. */
typedef struct {
    IrInst *latest;
    uint32_t hash;
    uint32_t next; /* in the same bucket; zero for none */
} ValueEntry;

typedef struct {
    IrModule *module;
    /* A hash table with chaining. It has room for all of the function from the start. */
    ValueEntry *entries;
    uint32_t *buckets;
    uint32_t entry_count, bucket_mask;
    Hoister hoister;
    /* The positions of the latest instructions that may have written any variable, any variable
     * that is not a local, and any buffer. */
    uint32_t any_written, global_written, buffer_written;
    bool is_changed;
} Numberer;

static bool is_access(const IrInst *inst)
{
    return inst->op == SpvOpLoad || inst->op == SpvOpStore;
}

static uint32_t hash_of(const IrInst *inst)
{
    if (is_access(inst))
        return hash_combine(0, inst->args[0]->id);
    uint64_t sum = inst->type->id;
    /* With a weight of 1, the order of the operands does not change the hash. */
    bool commutes = op_is(inst->op, OP_COMMUTES);
    uint64_t weight = commutes ? 1 : 1000003;
    for (uint32_t i = 0; i < inst->arg_count; i++)
        sum = sum * weight + inst->args[i]->id * (uint64_t)inst->args[i]->id;
    return hash_combine(inst->op, sum);
}

/* Loads and stores of one address count as the same, so that a load finds the latest of either. */
static bool is_same(const IrInst *a, const IrInst *b)
{
    if (is_access(a))
        return is_access(b) && a->args[0] == b->args[0];
    if (a->op != b->op || a->type != b->type || a->arg_count != b->arg_count)
        return false;
    if (op_is(a->op, OP_COMMUTES) && a->args[0] == b->args[1] && a->args[1] == b->args[0])
        return true;
    for (uint32_t i = 0; i < a->arg_count; i++) {
        if (a->args[i] != b->args[i])
            return false;
    }
    return true;
}

/* An entry that has just been made holds the instruction itself. */
static ValueEntry *entry_of(Numberer *n, IrInst *inst)
{
    uint32_t hash = hash_of(inst);
    uint32_t *bucket = &n->buckets[hash & n->bucket_mask];
    for (uint32_t at = *bucket; at; at = n->entries[at].next) {
        if (n->entries[at].hash == hash && is_same(n->entries[at].latest, inst))
            return &n->entries[at];
    }
    n->entries[++n->entry_count] = (ValueEntry){inst, hash, *bucket};
    *bucket = n->entry_count;
    return &n->entries[n->entry_count];
}

static bool is_uniform_block(const IrType *type)
{
    return ir_find_decoration(&ir_without_arrays(type)->decorations, SpvDecorationBlock) != NULL;
}

/* Whether it is a built-in input that a discard or a traced ray can change. RayTmaxKHR, which a
 * reported hit changes, need not be listed: it is Volatile in the one stage that reports hits. */
static bool is_changing_built_in(const IrInst *input)
{
    const IrDecoration *stated = ir_decoration_of(input, SpvDecorationBuiltIn);
    uint64_t built_in = stated ? stated->operands.items[0]->bits : 0;
    return built_in == SpvBuiltInHelperInvocation || built_in == SpvBuiltInSubgroupSize ||
           built_in == SpvBuiltInSubgroupLocalInvocationId;
}

static bool is_read_only(const IrInst *variable)
{
    switch (variable->type->storage) {
    case SpvStorageClassUniformConstant:
    case SpvStorageClassPushConstant: return true;
    case SpvStorageClassInput: return !is_changing_built_in(variable);
    case SpvStorageClassUniform:
        return variable->flags & IR_PURE || is_uniform_block(variable->type->element);
    default: return variable->flags & IR_PURE;
    }
}

/* The earliest position at which an access to this address still tells what is there now. */
static uint32_t unchanged_since(const Numberer *n, IrInst *pointer)
{
    const IrInst *root = ir_pointer_root(pointer);
    if (root->op != SpvOpVariable || root->flags & IR_COHERENT ||
        ir_decoration_of(root, SpvDecorationCoherent) ||
        ir_decoration_of(root, SpvDecorationVolatile))
        return UINT32_MAX;
    if (is_read_only(root))
        return 1;
    if (root->type->storage == SpvStorageClassInput)
        return n->global_written;
    uint32_t since = ir_is_unaliased(root) ? root->mark : n->buffer_written;
    return MAX(since, is_local(root) ? n->any_written : n->global_written);
}

/* Records what an instruction with an effect may have written. */
static void note_writes(Numberer *n, const IrInst *inst)
{
    if (inst->op != SpvOpStore)
        n->global_written = inst->mark;
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        const IrType *type = inst->args[i]->type;
        if (!type || (type->op != SpvOpTypePointer && (i || inst->op != SpvOpStore)))
            continue;
        IrInst *root = ir_pointer_root(inst->args[i]);
        if (ir_is_unaliased(root))
            root->mark = inst->mark;
        else if (root->op == SpvOpVariable)
            n->buffer_written = inst->mark;
        else
            n->any_written = n->global_written = inst->mark;
    }
}

/* Returns the stored value, for a load to use. DXC forwards nothing through shared memory, so it
 * keeps every store to a shared variable that is loaded. Such stores are kept here too, because an
 * engine expects to find the resources that feed them in the module. */
static IrInst *forward_store(const IrInst *store)
{
    const IrInst *root = ir_pointer_root(store->args[0]);
    if (root->type->storage == SpvStorageClassWorkgroup && root->details)
        root->details->keeps_stores = true;
    return store->args[1];
}

/* An earlier value that equals the instruction, or else the instruction, which becomes the latest.
 */
static IrInst *known_value(Numberer *n, IrInst *inst)
{
    ValueEntry *entry = entry_of(n, inst);
    IrInst *earlier = entry->latest;
    if (earlier == inst)
        return inst;
    uint32_t since = inst->op == SpvOpLoad ? unchanged_since(n, inst->args[0]) : 1;
    if (earlier->mark >= since && earlier->op == SpvOpStore)
        return forward_store(earlier);
    if (earlier->mark >= since && !((earlier->flags ^ inst->flags) & ~IR_PRECISE)) {
        earlier->flags |= inst->flags; /* its operands are the same, so they are precise already */
        return earlier;
    }
    entry->latest = inst;
    return inst;
}

static IrInst *number(Numberer *n, IrInst *inst)
{
    IrEffect effect = ir_effect(inst);
    bool is_plain_access = is_access(inst) && inst->arg_count == (inst->op == SpvOpLoad ? 1 : 2) &&
                           !(inst->flags & IR_COHERENT);
    if (effect == EFFECT_CHANGES) {
        note_writes(n, inst);
        if (is_plain_access)
            entry_of(n, inst)->latest = inst;
        return inst;
    }
    IrInst *value = ir_fold(n->module, inst);
    bool is_decorated = inst->details && inst->details->decorations.count;
    if (value != inst || is_decorated || (effect == EFFECT_OBSERVES && !is_plain_access))
        return value;
    return known_value(n, inst);
}

static void number_region(Numberer *n, IrRegion *region, bool is_in_loop);

static void number_inst(Numberer *n, IrRegion *region, IrInst *inst)
{
    ir_follow_args(inst);
    inst->mark = ir_next_mark(n->module);
    IrInst *const *old_args = inst->args; /* folding may give the instruction a new array */
    IrInst *value = inst->next && inst->op != IR_DEBUG_VALUE ? number(n, inst) : inst;
    if (value != inst)
        ir_replace(region, inst, value);
    else if (inst->op == SpvOpLoad)
        hoist_note_load(&n->hoister, inst);
    n->is_changed |= value != inst || inst->args != old_args;
}

static void number_construct(Numberer *n, IrRegion *region, IrInst *inst, bool is_in_loop)
{
    /* Nothing is hoisted within a loop. Once a loop has lost its last branch, a driver may unroll
     * it whole, to many times its size. */
    if (inst->op == IR_IF && !is_in_loop) {
        const IrInst *previous = inst->prev;
        n->is_changed |= hoist_loads(&n->hoister, region, inst);
        for (IrInst *load = previous ? previous->next : region->first; load != inst;
             load = load->next)
            number_inst(n, region, load);
    }
    ir_follow_args(inst);
    inst->mark = ir_next_mark(n->module);
    if (inst->op == IR_LOOP) /* a write later in the loop precedes the next iteration */
        n->any_written = n->global_written = inst->mark;
    IR_FOR_REGIONS (inner, inst) {
        number_region(n, inner, is_in_loop || inst->op == IR_LOOP);
        IR_FOR (left, inner)
            left->mark = 0;
    }
}

static void number_region(Numberer *n, IrRegion *region, bool is_in_loop)
{
    IR_FOR (inst, region) {
        if (ir_is_construct(inst))
            number_construct(n, region, inst, is_in_loop);
        else
            number_inst(n, region, inst);
    }
}

bool pass_common_values(IrModule *m, IrFunction *function)
{
    Numberer n = {.module = m, .hoister.context = m->context};
    uint32_t size = 0;
    IR_WALK (at, m, &function->body)
        size++;
    n.entries = arena_allocate_raw(m->context, ((size_t)size + 1) * sizeof *n.entries);
    n.bucket_mask = (4U << highest_bit(size)) - 1;
    n.buckets = NEW_ARRAY(m->context, uint32_t, n.bucket_mask + 1);
    n.any_written = n.global_written = ir_next_mark(m);
    number_region(&n, &function->body, false);
    return n.is_changed;
}
