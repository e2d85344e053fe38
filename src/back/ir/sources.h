/* The sources of chosen instructions, called roots, are everything that decides a root's value or
 * whether it runs: its operands, the stores to the locals that it reads, the constructs around it
 * with their exits, and the sources of all those in turn. In other words, a backward slice. */
#pragma once

#include "back/ir/components.h"
#include "back/ir/table.h"

typedef bool IrIsRoot(const IrInst *inst);

/* It is found through marks, so it holds until another pass or table gives new ones. */
typedef struct {
    /* For an instruction, the construct around it. For a result or a loop parameter, its construct.
     * For a variable, the IrList of the instructions that write it. */
    IrTable table;
    VEC(Components) needed; /* beside each item of the table; zero if it is no source */
    uint16_t flag;
    bool has_dropped_operand; /* ir_find_needed has made one undefined */
} IrSources;

/* Sets the flag on the roots and all their sources, and clears it on the rest of the function. */
void ir_flag_sources(IrModule *m, IrFunction *function, uint16_t flag, IrIsRoot *is_root);

/* Likewise, but follows vectors component by component. A value that goes only into components that
 * nothing needs is no source, and its uses there become undefined. The flag may be zero. */
IrSources ir_find_needed(IrModule *m, IrFunction *function, uint16_t flag, IrIsRoot *is_root);

/* A global that was flagged for another function counts as needed too. */
static inline bool ir_is_needed(const IrSources *sources, const IrInst *inst)
{
    return inst->flags & sources->flag ||
           (ir_table_has(&sources->table, inst) &&
            sources->needed.items[ir_table_index(&sources->table, inst)]);
}
