/* What `forward_reads` and `expand_reads` share. Both move a read of a buffer later in the code, so
 * both must know whether the buffer can have been written meanwhile. A walk counts the instructions
 * that may write any buffer, and a read is still fresh while that count, the epoch, is unchanged.
 */
#pragma once

#include "back/ir/table.h"

typedef struct {
    IrInst *inst; /* an IR_READ */
    IrRegion *region;
    uint32_t epoch;
    bool is_used; /* set by `expand_reads` */
} BufferRead;

typedef struct {
    IrTable table; /* from an IR_READ to its BufferRead */
    uint32_t epoch;
} ReadTracker;

bool has_reads(const IrModule *m, IrFunction *function);
/* Call it for each instruction, in program order. */
void reads_advance(ReadTracker *reads, const IrWalk *at);
/* For an IR_READ that a pass has made, and that the walk will not come to. */
void reads_add(ReadTracker *reads, IrInst *read, IrRegion *region, uint32_t epoch);
/* Whether the buffer still holds, at this point of the walk, what the IR_READ saw. */
bool reads_is_fresh(const ReadTracker *reads, const IrInst *read);

/* Loads a scalar, a vector or a matrix as `type`. A buffer holds bools as integers. */
IrInst *load_leaf(IrBuilder *b, IrInst *pointer, const IrType *type);

static inline IrInst *part_pointer(IrBuilder *b, IrInst *pointer, uint32_t index)
{
    return ir_access(b, pointer, ir_uint(b->module, index));
}
