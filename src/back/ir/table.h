/* Facts about instructions that a walk keeps on the side. */
#pragma once

#include "back/ir/module.h"

/* What a pass knows of instructions, found by their marks. One table is in use at a time. */
typedef struct {
    IrModule *module;
    uint32_t base;
    VEC(void *) items;
} Table;

static inline Table table_begin(IrModule *m)
{
    return (Table){.module = m, .base = m->mark_count};
}

static inline void *table_get(const Table *table, const IrInst *inst)
{
    return inst->mark > table->base ? table->items.items[inst->mark - table->base - 1] : NULL;
}

static inline void table_put(Table *table, IrInst *inst, void *item)
{
    inst->mark = ir_next_mark(table->module);
    VEC_PUSH(table->module->context, &table->items, item);
}
