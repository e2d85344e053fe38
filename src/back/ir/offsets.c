/* Finds the texel offset of an image instruction. Its optional operands follow a literal mask, in
 * the order of the mask's bits: Bias, Lod, Grad (which takes two), and then the offset. */
#include "back/ir/offsets.h"

#include "back/ir/module.h"

uint32_t ir_offset_mask(const IrInst *inst)
{
    for (uint32_t i = 2; op_is(inst->op, OP_READS_TEXELS) && i < inst->arg_count; i++) {
        if (inst->args[i]->op == IR_LITERAL)
            return inst->args[i]->bits & SpvImageOperandsOffsetMask ? i : 0;
    }
    return 0;
}

uint32_t ir_offset_index(const IrInst *inst, uint32_t mask_index)
{
    uint64_t mask = inst->args[mask_index]->bits;
    uint32_t earlier = !!(mask & SpvImageOperandsBiasMask) + !!(mask & SpvImageOperandsLodMask) +
                       2 * !!(mask & SpvImageOperandsGradMask);
    return mask_index + 1 + earlier;
}

bool ir_is_offset_constant(const IrInst *inst, uint32_t mask_index)
{
    return ir_is_constant(inst->args[ir_offset_index(inst, mask_index)]);
}

bool ir_has_variable_offset(const IrInst *inst)
{
    uint32_t mask_index = ir_offset_mask(inst);
    return mask_index && !op_is(inst->op, OP_GATHER) && !ir_is_offset_constant(inst, mask_index);
}
