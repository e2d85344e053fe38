/* Simplifies one instruction by looking at its operands, for the builder and the passes alike.
 * No fold adds an instruction, and ir_fold never changes what a NaN or an infinity would give. */
#pragma once

#include "ir/module.h"

/* The part of ir_fold_away for OP_ARITHMETIC and OP_COMPOSITE. */
IrInst *ir_fold_computation(IrModule *m, IrInst *inst);
/* The part of ir_fold_away for an access chain. Unrolling can leave a negative index where it is
 * never reached, and SPIR-V refuses one. */
void ir_fold_indices(IrModule *m, IrInst *chain);

/* Returns a constant or an earlier value that equals the instruction, or else null, having perhaps
 * rewritten it. The array of its arguments is never written to. */
static inline IrInst *ir_fold_away(IrModule *m, IrInst *inst)
{
    if (inst->op == SpvOpAccessChain)
        ir_fold_indices(m, inst);
    return op_is(inst->op, OP_ARITHMETIC | OP_COMPOSITE) ? ir_fold_computation(m, inst) : NULL;
}

/* As ir_fold_away, but gives the instruction itself where that gives null. */
static inline IrInst *ir_fold(IrModule *m, IrInst *inst)
{
    IrInst *value = ir_fold_away(m, inst);
    return value ? value : inst;
}

/* As ir_fold, but also with the algebra of real numbers that DXC uses and Vulkan allows where a
 * value is not `precise`. So it is for after the pass that finds what is. */
IrInst *ir_fold_loosely(IrModule *m, IrInst *inst);

/* The part of ir_fold_computation that computes constants. */
IrInst *ir_fold_constants(IrModule *m, IrInst *inst);
/* The part of ir_fold_computation for OP_COMPOSITE. */
IrInst *ir_fold_composites(IrModule *m, IrInst *inst);
