/* The sources of chosen instructions, called roots, are everything that decides a root's value or
 * whether it runs: its operands, the stores to the locals that it reads, the constructs around it
 * with their exits, and the sources of all those in turn. In other words, a backward slice. */
#pragma once

#include "back/ir/components.h"
#include "back/ir/edit.h"

typedef bool IrIsRoot(const IrInst *inst);

/* What the search knows of one instruction. */
typedef struct IrSource {
    IrInst *inst;
    /* The index of the construct around it, or of a result's or a loop parameter's construct. For a
     * variable, that of its list of writers. */
    uint32_t link;
    Components needed; /* zero if it is no source */
} IrSource;

/* An instruction's mark is its index in `items`, plus `first_mark`. So this holds until another
 * pass or table gives new marks. */
typedef struct {
    IrSource *items;
    uint32_t count, first_mark;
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
    uint32_t index = inst->mark - sources->first_mark;
    return (index < sources->count && sources->items[index].needed) || inst->flags & sources->flag;
}
