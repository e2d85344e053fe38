/* Tracks which IR_READs are still fresh during a walk. */
#include "back/passes/support/reads.h"

static bool is_read(const IrInst *inst)
{
    return inst->op == IR_READ;
}

bool has_reads(const IrModule *m, IrFunction *function)
{
    return census_has_op(&m->census, IR_READ) && ir_region_has(m, &function->body, is_read);
}

static bool may_write_buffer(const IrInst *inst)
{
    if (inst->op == SpvOpStore)
        return !ir_is_unaliased(ir_pointer_root(inst->args[0]));
    return !ir_is_construct(inst) && !ir_is_terminator(inst) && inst->op != IR_DEBUG_VALUE &&
           ir_effect(inst) == EFFECT_CHANGES;
}

void reads_add(ReadTracker *reads, IrInst *read, IrRegion *region, uint32_t epoch)
{
    BufferRead *entry = NEW(reads->table.module->context, BufferRead);
    *entry = (BufferRead){.inst = read, .region = region, .epoch = epoch};
    ir_table_put(&reads->table, read, entry);
}

/* A write anywhere in a loop comes before the next iteration, so it counts at the loop's start. */
void reads_advance(ReadTracker *reads, const IrWalk *at)
{
    IrInst *inst = at->inst;
    if (inst->op == IR_READ)
        reads_add(reads, inst, at->region, reads->epoch);
    else if (inst->op == IR_LOOP)
        reads->epoch +=
            ir_region_has(reads->table.module, inst->construct->regions.items[0], may_write_buffer);
    else
        reads->epoch += may_write_buffer(inst);
}

bool reads_is_fresh(const ReadTracker *reads, const IrInst *read)
{
    const BufferRead *entry = ir_table_get(&reads->table, read);
    return read->flags & IR_PURE || entry->epoch == reads->epoch;
}

IrInst *load_leaf(IrBuilder *b, IrInst *pointer, const IrType *type)
{
    IrInst *value = ir_load(b, pointer);
    return value->type == type ? value : ir_convert(b, value, FORMAT_BOOL);
}
