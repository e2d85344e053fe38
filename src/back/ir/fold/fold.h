/* Simplifies one instruction by looking at its operands, for the builder and the passes alike.
 * No fold adds an instruction, and ir_fold never changes what a NaN or an infinity would give. */
#pragma once

#include "back/ir/module.h"

/* Whether nothing is known of a value's parts, but that they are its own. */
static inline bool ir_is_opaque(const IrInst *value)
{
    return !ir_is_constant(value) && value->op != SpvOpUndef &&
           value->op != SpvOpCompositeConstruct && value->op != SpvOpCompositeInsert &&
           value->op != SpvOpVectorShuffle;
}

/* A quick test that most instructions fail. Each rule for arithmetic, but those for a select and a
 * bitcast, needs equal operands, or one that is a constant, a constructed vector or the same
 * operation. */
static inline bool ir_may_fold(uint32_t op, uint32_t count, IrInst *const *args)
{
    if (op == SpvOpAccessChain)
        return count != 2 || (args[1]->op == SpvOpConstant && args[1]->bits > INT8_MAX);
    if (op == SpvOpCompositeExtract)
        return !ir_is_opaque(args[0]) || args[1]->bits >= args[0]->type->count;
    OpTraits traits = op_traits(op);
    if (!(traits & OP_ARITHMETIC))
        return traits & OP_COMPOSITE;
    for (uint32_t i = 0; i < count; i++) {
        if (ir_is_constant(args[i]) || args[i]->op == SpvOpCompositeConstruct || args[i]->op == op)
            return true;
    }
    return op == SpvOpSelect || op == SpvOpBitcast || (count == 2 && args[0] == args[1]);
}

/* The rest of ir_fold_away, for an instruction that has passed that test. */
IrInst *ir_fold_further(IrModule *m, IrInst *inst);

/* Returns a constant or an earlier value that equals the instruction, or else null, having perhaps
 * rewritten it. The array of its arguments is never written to. */
static inline IrInst *ir_fold_away(IrModule *m, IrInst *inst)
{
    return ir_may_fold(inst->op, inst->arg_count, inst->args) ? ir_fold_further(m, inst) : NULL;
}

/* As ir_fold_away, but gives the instruction itself where that gives null. */
static inline IrInst *ir_fold(IrModule *m, IrInst *inst)
{
    IrInst *value = ir_fold_away(m, inst);
    return value ? value : inst;
}

/* The value of a function of GLSL.std.450, or of a product of a matrix and a vector, whose operands
 * are constants; or null. A GPU might round it otherwise, so it is not for `precise` values. */
IrInst *ir_fold_inexact(IrModule *m, const IrInst *inst);

/* The part of ir_fold_further that computes constants. */
IrInst *ir_fold_constants(IrModule *m, IrInst *inst);
/* The part of ir_fold_further for OP_COMPOSITE. */
IrInst *ir_fold_composites(IrModule *m, IrInst *inst);
