/* Folding: simplifies an instruction by looking at its operands, for the builder and the passes
 * alike. Folding an instruction never adds another, and except in ir_fold_inexact it never changes
 * what a NaN or an infinity would give. */
#pragma once

#include "back/ir/module.h"

/* Returns a constant or an earlier value that equals the instruction. Otherwise returns null, and
 * may have rewritten the instruction in a simpler form. A rewrite gives it a new array of
 * arguments, and never writes to the old one, which may be the caller's. */
IrInst *ir_fold_away(IrModule *m, IrInst *inst);

/* As ir_fold_away, but gives the instruction itself where that gives null. */
static inline IrInst *ir_fold(IrModule *m, IrInst *inst)
{
    IrInst *value = ir_fold_away(m, inst);
    return value ? value : inst;
}

/* The value of a function of GLSL.std.450, or of a product of a matrix and a vector, whose operands
 * are constants; or null. A GPU might round it differently, so it is not for `precise` values. */
IrInst *ir_fold_inexact(IrModule *m, const IrInst *inst);

/* Folds every instruction and construct of a region, however deep, and follows the replacements
 * there. Returns whether anything changed. */
bool ir_fold_region(IrModule *m, IrRegion *region);

/* The rest is private to this folder. */

/* Computes an instruction whose operands are all constants, or returns null. */
IrInst *ir_fold_constants(IrModule *m, IrInst *inst);
/* As ir_fold_away, for an opcode with the trait OP_COMPOSITE. */
IrInst *ir_fold_composites(IrModule *m, IrInst *inst);
/* Replaces an if by selects where that is cheap, and returns whether it did. The if's list of exits
 * must be complete. */
bool ir_flatten_branch(IrModule *m, IrRegion *region, IrInst *if_inst);
