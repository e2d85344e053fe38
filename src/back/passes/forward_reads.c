/* Forward reads: an array that is copied out of a buffer is read only where it is used.
 *
 *     float4 copy[64] = buffer.items;     becomes     return buffer.items[i];
 *     return copy[i];
 *
 * Lowering leaves each such copy as one IR_READ. This pass turns an extract from an IR_READ, or a
 * load from the local that an IR_READ was last stored to, into a load of just that part from the
 * buffer. The second is safe only if no write to a buffer can come between. `expand_reads` later
 * makes the copies that are still wanted whole. */
#include "back/passes/pass.h"
#include "back/passes/support/reads.h"

/* What is known of a local array. */
typedef struct {
    /* In program order. It is found for all locals at once, at the first store of an IR_READ. */
    const IrInst *last_write;
    /* These are set once the walk has passed that write, if it stored an IR_READ. */
    IrInst *read;
    const IrRegion *region;
    uint32_t depth;
} LocalCopy;

typedef struct {
    IrModule *module;
    ReadTracker reads; /* its table also has each local array's LocalCopy */
    bool is_changed;
} Forwarder;

/* Reads a part of what `whole` read. An array within that part becomes an IR_READ of its own. */
static IrInst *read_part(Forwarder *r, IrBuilder *b, const IrInst *whole, IrInst *pointer,
                         const IrType *type)
{
    if (ir_is_array(type)) {
        const BufferRead *entry = ir_table_get(&r->reads.table, whole);
        IrInst *read = ir_emit(b, IR_READ, type, IR_ARGS(pointer));
        read->flags = whole->flags;
        reads_add(&r->reads, read, b->region, entry->epoch);
        return read;
    }
    if (type->op != SpvOpTypeStruct)
        return load_leaf(b, pointer, type);
    IrInst **members = NEW_ARRAY(r->module->context, IrInst *, type->count);
    for (uint32_t i = 0; i < type->count; i++)
        members[i] = read_part(r, b, whole, part_pointer(b, pointer, i), type->members[i].type);
    return ir_construct(b, type, type->count, members);
}

/* Applies to `base` the indices that lead from a variable to `pointer`. */
static IrInst *rebase(IrBuilder *b, const IrInst *pointer, IrInst *base)
{
    if (pointer->op == SpvOpVariable)
        return base;
    IrInst *result = rebase(b, pointer->args[0], base);
    for (uint32_t i = 1; i < pointer->arg_count; i++)
        result = ir_access(b, result, pointer->args[i]);
    return result;
}

static LocalCopy *copy_behind(const Forwarder *r, IrInst *pointer)
{
    const IrInst *root = ir_pointer_root(pointer);
    return is_local(root) ? ir_table_get(&r->reads.table, root) : NULL;
}

static void find_last_writes(Forwarder *r, IrFunction *function)
{
    IR_WALK (at, r->module, &function->body) {
        IrInst *inst = at.inst;
        bool may_write =
            inst->op != SpvOpLoad && inst->op != SpvOpAccessChain && !ir_only_computes(inst);
        for (uint32_t i = 0; may_write && i < inst->arg_count; i++) {
            LocalCopy *copy = copy_behind(r, inst->args[i]);
            if (copy)
                copy->last_write = inst;
        }
    }
}

static void forward_store(Forwarder *r, IrFunction *function, const IrWalk *at)
{
    IrInst *const *args = at->inst->args;
    LocalCopy *copy = args[1]->op == IR_READ && is_local(args[0]) ? copy_behind(r, args[0]) : NULL;
    if (copy && !copy->last_write)
        find_last_writes(r, function);
    if (copy && copy->last_write == at->inst)
        *copy = (LocalCopy){at->inst, args[1], at->region, at->levels.count};
}

/* Whether the walk is in the region of the store, or deeper, so that the store must have run. */
static bool is_within(const IrWalk *at, const LocalCopy *copy)
{
    return at->region == copy->region ||
           (copy->depth < at->levels.count && at->levels.items[copy->depth].outer == copy->region);
}

static void forward_load(Forwarder *r, const IrWalk *at)
{
    IrInst *load = at->inst;
    const LocalCopy *copy = copy_behind(r, load->args[0]);
    if (!copy || !copy->read || !is_within(at, copy) || !reads_is_fresh(&r->reads, copy->read))
        return;
    IrBuilder b = builder_before(r->module, at->region, load);
    IrInst *pointer = rebase(&b, load->args[0], copy->read->args[0]);
    ir_replace(at->region, load, read_part(r, &b, copy->read, pointer, load->type));
    r->is_changed = true;
}

/* The part is read where the whole was, so it is the same whatever has been stored since. */
static void forward_extract(Forwarder *r, const IrWalk *at)
{
    IrInst *extract = at->inst;
    IrInst *whole = extract->args[0];
    const BufferRead *entry = ir_table_get(&r->reads.table, whole);
    IrBuilder b = builder_before(r->module, entry->region, whole);
    IrInst *pointer = part_pointer(&b, whole->args[0], (uint32_t)extract->args[1]->bits);
    ir_replace(at->region, extract, read_part(r, &b, whole, pointer, extract->type));
    r->is_changed = true;
}

bool pass_forward_reads(IrModule *m, IrFunction *function)
{
    if (!has_reads(m, function))
        return false;
    Forwarder r = {.module = m, .reads.table = ir_table_begin(m)};
    VEC_FOR (i, &function->locals) {
        IrInst *local = function->locals.items[i];
        if (ir_is_array(local->type->element) && is_plain_local(local))
            ir_table_put(&r.reads.table, local, NEW(m->context, LocalCopy));
    }
    IR_WALK (at, m, &function->body) {
        if (r.is_changed)
            ir_follow_args(at.inst);
        reads_advance(&r.reads, &at);
        if (at.inst->op == SpvOpStore)
            forward_store(&r, function, &at);
        else if (at.inst->op == SpvOpLoad)
            forward_load(&r, &at);
        else if (at.inst->op == SpvOpCompositeExtract && at.inst->args[0]->op == IR_READ)
            forward_extract(&r, &at);
    }
    return r.is_changed;
}
