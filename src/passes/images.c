/* Images: obeys the rules on the operands of image instructions. A texel offset is a constant,
 * except in a gather, and an OpSampledImage is in the same block as its use. Runs after all that
 * could make an offset constant or merge two sampled images. */
#include "ir/offsets.h"
#include "passes/pass.h"

static void legalize_offset(IrModule *m, IrRegion *region, IrInst *inst, uint32_t mask_index)
{
    if (ir_is_offset_constant(inst, mask_index)) {
        uint32_t swap = SpvImageOperandsOffsetMask | SpvImageOperandsConstOffsetMask;
        inst->args[mask_index] = ir_literal(m, (uint32_t)inst->args[mask_index]->bits ^ swap);
    } else if (!op_is(inst->op, OP_GATHER)) {
        IrBuilder b = builder_before(m, region, inst);
        ir_replace(region, inst,
                   ir_refuse(&b, inst->type,
                             "a texel offset must be known at compile time, except in a gather"));
    }
}

void pass_images(IrModule *m, IrFunction *function)
{
    IR_WALK (at, m, &function->body) {
        IrInst *inst = at.inst;
        ir_follow_args(inst);
        for (uint32_t i = 0; i < inst->arg_count; i++) {
            if (inst->args[i]->op == SpvOpSampledImage && inst->args[i] != inst->prev) {
                inst->args[i] = ir_copy(m, inst->args[i]);
                ir_place(at.region, inst, inst->args[i]);
            }
        }
        uint32_t mask_index = ir_offset_mask(inst);
        if (mask_index)
            legalize_offset(m, at.region, inst, mask_index);
    }
}
