/* A side table from instructions to whatever a pass knows of them.
 *
 * An instruction's `mark` is its index in the table, plus the table's base. Marks only ever grow,
 * so any mark from an earlier pass is at most the base and reads as "absent": nothing has to be
 * cleared. While a table is being filled, nothing else may give marks. */
#pragma once

#include "back/ir/edit.h"

typedef struct {
    IrModule *module;
    uint32_t base;
    VEC(void *) items;
} IrTable;

static inline IrTable ir_table_begin(IrModule *m)
{
    return (IrTable){.module = m, .base = m->mark_count};
}

static inline bool ir_table_has(const IrTable *table, const IrInst *inst)
{
    return inst->mark > table->base;
}

/* Of an instruction that the table has. Items are numbered in the order that they were put. */
static inline uint32_t ir_table_index(const IrTable *table, const IrInst *inst)
{
    return inst->mark - table->base - 1;
}

/* Null if the instruction is absent. */
static inline void *ir_table_get(const IrTable *table, const IrInst *inst)
{
    return ir_table_has(table, inst) ? table->items.items[ir_table_index(table, inst)] : NULL;
}

static inline void ir_table_put(IrTable *table, IrInst *inst, void *item)
{
    inst->mark = ir_next_mark(table->module);
    VEC_PUSH(table->module->context, &table->items, item);
}
