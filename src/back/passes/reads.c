/* Reads: an array that is copied out of a buffer is read only where it is used.
 *
 * Lowering leaves each such copy as one IR_READ. Forwarding turns a part of it, or a load from the
 * local that it was last stored to, into a read of just that part, provided that no store to a
 * buffer can come between. Expanding then copies what is still wanted whole. */
#include "back/passes/pass.h"

/* Where an IR_READ stands. */
typedef struct {
    IrInst *inst;
    IrRegion *region;
    uint32_t epoch;
    bool is_used;
} Read;

/* A local array. */
typedef struct {
    const IrInst *last_write; /* found for all of them, when one is first given an IR_READ */
    /* Once the walk has passed that write, if it stored an IR_READ: */
    IrInst *read;
    const IrRegion *region;
    uint32_t depth;
} LocalCopy;

typedef struct {
    IrModule *module;
    Table table;        /* an IR_READ's Read, a local's LocalCopy */
    uint32_t epoch;     /* counts what may have written to a buffer, in program order */
    bool tracks_writes; /* unless every read is of memory that nothing writes */
    bool is_changed;
    IrList users; /* of the reads that are to be expanded */
} Forwarder;

static bool may_write_buffer(const IrInst *inst)
{
    if (inst->op == SpvOpStore)
        return !ir_is_unaliased(ir_pointer_root(inst->args[0]));
    return !ir_is_construct(inst) && !ir_is_terminator(inst) && inst->op != IR_DEBUG_VALUE &&
           ir_effect(inst) == EFFECT_CHANGES;
}

static void note_read(Forwarder *r, IrInst *read, IrRegion *region, uint32_t epoch)
{
    Read *place = NEW(r->module->context, Read);
    *place = (Read){.inst = read, .region = region, .epoch = epoch};
    table_put(&r->table, read, place);
}

/* What a loop writes anywhere comes before its next iteration. */
static inline void advance(Forwarder *r, const IrWalk *at)
{
    IrInst *inst = at->inst;
    if (inst->op == IR_READ)
        note_read(r, inst, at->region, r->epoch);
    else if (r->tracks_writes && inst->op == IR_LOOP)
        r->epoch += ir_region_has(r->module, inst->construct->regions.items[0], may_write_buffer);
    else if (r->tracks_writes)
        r->epoch += may_write_buffer(inst);
}

static bool is_fresh(const Forwarder *r, const IrInst *read)
{
    const Read *place = table_get(&r->table, read);
    return read->flags & IR_PURE || place->epoch == r->epoch;
}

static IrInst *load_leaf(IrBuilder *b, IrInst *pointer, const IrType *type)
{
    IrInst *value = ir_load(b, pointer);
    return value->type == type ? value : ir_convert(b, value, FORMAT_BOOL);
}

static IrInst *part_pointer(IrBuilder *b, IrInst *pointer, uint32_t index)
{
    return ir_access(b, pointer, ir_uint(b->module, index));
}

/* Reads a part of what `whole` read. Arrays within it wait, as IR_READs of their own. */
static IrInst *read_part(Forwarder *r, IrBuilder *b, const IrInst *whole, IrInst *pointer,
                         const IrType *type)
{
    if (ir_is_array(type)) {
        const Read *place = table_get(&r->table, whole);
        IrInst *read = ir_emit(b, IR_READ, type, IR_ARGS(pointer));
        read->flags = whole->flags;
        note_read(r, read, b->region, place->epoch);
        return read;
    }
    if (type->op != SpvOpTypeStruct)
        return load_leaf(b, pointer, type);
    IrInst **members = NEW_ARRAY(r->module->context, IrInst *, type->count);
    for (uint32_t i = 0; i < type->count; i++)
        members[i] = read_part(r, b, whole, part_pointer(b, pointer, i), type->members[i].type);
    return ir_construct(b, type, type->count, members);
}

/* The pointer that lies in `base` as `pointer` does in its variable. */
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
    return is_local(root) ? table_get(&r->table, root) : NULL;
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

static bool is_within(const IrWalk *at, const LocalCopy *copy)
{
    return at->region == copy->region ||
           (copy->depth < at->levels.count && at->levels.items[copy->depth].outer == copy->region);
}

static void forward_load(Forwarder *r, const IrWalk *at)
{
    IrInst *load = at->inst;
    const LocalCopy *copy = copy_behind(r, load->args[0]);
    if (!copy || !copy->read || !is_within(at, copy) || !is_fresh(r, copy->read))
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
    const Read *place = table_get(&r->table, whole);
    IrBuilder b = builder_before(r->module, place->region, whole);
    IrInst *pointer = part_pointer(&b, whole->args[0], (uint32_t)extract->args[1]->bits);
    ir_replace(at->region, extract, read_part(r, &b, whole, pointer, extract->type));
    r->is_changed = true;
}

bool pass_forward_reads(IrModule *m, IrFunction *function)
{
    Forwarder r = {
        .module = m, .table = table_begin(m), .tracks_writes = function->census.has_other_reads};
    VEC_FOR (i, &function->locals) {
        IrInst *local = function->locals.items[i];
        if (ir_is_array(local->type->element) && is_plain_local(local))
            table_put(&r.table, local, NEW(m->context, LocalCopy));
    }
    IR_WALK (at, m, &function->body) {
        if (r.is_changed)
            ir_follow_args(at.inst);
        advance(&r, &at);
        if (at.inst->op == SpvOpStore)
            forward_store(&r, function, &at);
        else if (at.inst->op == SpvOpLoad)
            forward_load(&r, &at);
        else if (at.inst->op == SpvOpCompositeExtract && at.inst->args[0]->op == IR_READ)
            forward_extract(&r, &at);
    }
    return r.is_changed;
}

static uint64_t leaf_count(const IrType *type)
{
    if (type->op != SpvOpTypeStruct)
        return type->element ? type->count * leaf_count(type->element) : 1;
    uint64_t count = 0;
    for (uint32_t i = 0; i < type->count; i++)
        count += leaf_count(type->members[i].type);
    return count;
}

static bool is_moved_by_loop(const IrType *type)
{
    return ir_is_array(type) && type->count > 1 && leaf_count(type) > MOST_UNROLLED_LEAVES;
}

static IrInst *load_whole(IrBuilder *b, IrInst *pointer, const IrType *type);

static void copy_whole(IrBuilder *b, IrInst *to, IrInst *from)
{
    const IrType *type = to->type->element;
    if (is_moved_by_loop(type)) {
        IrCount each = ir_open_count(b, ir_uint(b->module, type->count));
        IrInst *source = ir_access(b, from, each.index);
        copy_whole(b, ir_access(b, to, each.index), source);
        ir_close_count(b, &each);
    } else {
        ir_store(b, to, load_whole(b, from, type));
    }
}

static IrInst *load_whole(IrBuilder *b, IrInst *pointer, const IrType *type)
{
    if (is_moved_by_loop(type)) {
        IrInst *copy = ir_local(b, type, NULL);
        copy_whole(b, copy, pointer);
        return ir_load(b, copy);
    }
    if (!ir_is_array(type) && type->op != SpvOpTypeStruct)
        return load_leaf(b, pointer, type);
    IrInst **parts = NEW_ARRAY(b->module->context, IrInst *, type->count);
    for (uint32_t i = 0; i < type->count; i++)
        parts[i] = load_whole(b, part_pointer(b, pointer, i), ir_part_type(type, i));
    return ir_construct(b, type, type->count, parts);
}

static IrBuilder builder_in(IrModule *m, IrFunction *function, IrRegion *region, IrInst *inst)
{
    IrBuilder b = builder_before(m, region, inst);
    b.function = function;
    return b;
}

/* A large array that is only stored goes straight to its place, with no temporary. */
static void copy_directly(Forwarder *r, IrFunction *function)
{
    IR_WALK (at, r->module, &function->body) {
        IrInst *inst = at.inst;
        advance(r, &at);
        if (inst->op == SpvOpStore && inst->args[1]->op == IR_READ && is_fresh(r, inst->args[1]) &&
            is_moved_by_loop(inst->args[1]->type)) {
            IrBuilder b = builder_in(r->module, function, at.region, inst);
            copy_whole(&b, inst->args[0], inst->args[1]->args[0]);
            ir_remove(at.region, inst);
            continue;
        }
        for (uint32_t i = 0; i < inst->arg_count; i++) {
            if (inst->args[i]->op != IR_READ)
                continue;
            ((Read *)table_get(&r->table, inst->args[i]))->is_used = true;
            if (!r->users.count || VEC_LAST(&r->users) != inst)
                VEC_PUSH(r->module->context, &r->users, inst);
        }
    }
}

void pass_expand_reads(IrModule *m, IrFunction *function)
{
    Forwarder r = {
        .module = m, .table = table_begin(m), .tracks_writes = function->census.has_other_reads};
    copy_directly(&r, function);
    VEC_FOR (i, &r.table.items) {
        const Read *read = r.table.items.items[i];
        IrBuilder b = builder_in(m, function, read->region, read->inst);
        ir_replace(read->region, read->inst,
                   read->is_used ? load_whole(&b, read->inst->args[0], read->inst->type) : NULL);
    }
    VEC_FOR (i, &r.users)
        ir_follow_args(r.users.items[i]);
}
