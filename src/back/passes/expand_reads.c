/* Expand reads: turns each IR_READ that `forward_reads` has left into loads. The buffer's type has
 * a layout and the value's has none, so SPIR-V cannot load it whole. A small array is loaded leaf
 * by leaf, and a large one by a loop. */
#include "back/passes/pass.h"
#include "back/passes/support/reads.h"

typedef struct {
    IrModule *module;
    ReadTracker reads;
    IrList users; /* the instructions that have an IR_READ as an operand */
} ReadExpander;

static uint64_t leaf_count(const IrType *type)
{
    if (type->op != SpvOpTypeStruct)
        return type->element ? type->count * leaf_count(type->element) : 1;
    uint64_t count = 0;
    for (uint32_t i = 0; i < type->count; i++)
        count += leaf_count(type->members[i].type);
    return count;
}

static bool is_large_array(const IrType *type)
{
    return ir_is_array(type) && ir_is_moved_by_loop(type->count, leaf_count(type));
}

static IrInst *load_whole(IrBuilder *b, IrInst *pointer, const IrType *type);

static void copy_whole(IrBuilder *b, IrInst *to, IrInst *from)
{
    const IrType *type = to->type->element;
    if (is_large_array(type)) {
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
    if (is_large_array(type)) {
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

/* Copies a large array that is only stored straight to its destination, with no temporary, and
 * notes which reads have other uses. */
static void copy_directly(ReadExpander *r, IrFunction *function)
{
    IR_WALK (at, r->module, &function->body) {
        IrInst *inst = at.inst;
        reads_advance(&r->reads, &at);
        if (inst->op == SpvOpStore && inst->args[1]->op == IR_READ &&
            reads_is_fresh(&r->reads, inst->args[1]) && is_large_array(inst->args[1]->type)) {
            IrBuilder b = builder_in(r->module, function, at.region, inst);
            copy_whole(&b, inst->args[0], inst->args[1]->args[0]);
            ir_remove(at.region, inst);
            continue;
        }
        for (uint32_t i = 0; i < inst->arg_count; i++) {
            if (inst->args[i]->op != IR_READ)
                continue;
            ((BufferRead *)ir_table_get(&r->reads.table, inst->args[i]))->is_used = true;
            if (!r->users.count || VEC_LAST(&r->users) != inst)
                VEC_PUSH(r->module->context, &r->users, inst);
        }
    }
}

bool pass_expand_reads(IrModule *m, IrFunction *function)
{
    if (!has_reads(m, function))
        return false;
    ReadExpander r = {.module = m, .reads.table = ir_table_begin(m)};
    copy_directly(&r, function);
    VEC_FOR (i, &r.reads.table.items) {
        const BufferRead *read = r.reads.table.items.items[i];
        IrBuilder b = builder_in(m, function, read->region, read->inst);
        ir_replace(read->region, read->inst,
                   read->is_used ? load_whole(&b, read->inst->args[0], read->inst->type) : NULL);
    }
    VEC_FOR (i, &r.users)
        ir_follow_args(r.users.items[i]);
    return true;
}
