/* Images: obeys the rules on the operands of image instructions. A texel offset is a constant,
 * except in a gather, and an OpSampledImage is in the same block as its use. Runs after all that
 * could make an offset constant or merge two sampled images. */
#include "passes/pass.h"

static bool is_gather(uint32_t op)
{
    return op == SpvOpImageGather || op == SpvOpImageDrefGather || op == SpvOpImageSparseGather ||
           op == SpvOpImageSparseDrefGather;
}

static bool reads_texels(uint32_t op)
{
    return (op >= SpvOpImageSampleImplicitLod && op <= SpvOpImageRead) ||
           (op >= SpvOpImageSparseSampleImplicitLod && op <= SpvOpImageSparseDrefGather);
}

/* Where the mask of image operands is among the arguments, if it has Offset; otherwise zero. */
static uint32_t find_offset_mask(const IrInst *inst)
{
    for (uint32_t i = 2; reads_texels(inst->op) && i < inst->arg_count; i++) {
        if (inst->args[i]->op == IR_LITERAL)
            return inst->args[i]->bits & SpvImageOperandsOffsetMask ? i : 0;
    }
    return 0;
}

static bool is_offset_constant(const IrInst *inst, uint32_t mask_index)
{
    uint64_t mask = inst->args[mask_index]->bits;
    uint32_t earlier = !!(mask & SpvImageOperandsBiasMask) + !!(mask & SpvImageOperandsLodMask) +
                       2 * !!(mask & SpvImageOperandsGradMask);
    return ir_is_constant(inst->args[mask_index + 1 + earlier]);
}

bool has_variable_offset(const IrInst *inst)
{
    uint32_t mask_index = find_offset_mask(inst);
    return mask_index && !is_gather(inst->op) && !is_offset_constant(inst, mask_index);
}

static void legalize_offset(IrModule *m, IrRegion *region, IrInst *inst, uint32_t mask_index)
{
    if (is_offset_constant(inst, mask_index)) {
        uint32_t swap = SpvImageOperandsOffsetMask | SpvImageOperandsConstOffsetMask;
        inst->args[mask_index] = ir_literal(m, (uint32_t)inst->args[mask_index]->bits ^ swap);
    } else if (!is_gather(inst->op)) {
        IrBuilder b = builder_before(m, region, inst);
        ir_replace(region, inst,
                   ir_refuse(&b, inst->type,
                             "a texel offset must be known at compile time, except in a gather"));
    }
}

static void legalize_region(IrModule *m, IrRegion *region)
{
    IR_FOR (inst, region) {
        ir_follow_args(inst);
        for (uint32_t i = 0; i < inst->arg_count; i++) {
            if (inst->args[i]->op == SpvOpSampledImage && inst->args[i] != inst->prev) {
                inst->args[i] = ir_copy(m, inst->args[i]);
                ir_place(region, inst, inst->args[i]);
            }
        }
        uint32_t mask_index = find_offset_mask(inst);
        if (mask_index)
            legalize_offset(m, region, inst, mask_index);
        if (!ir_is_construct(inst))
            continue;
        IR_FOR_REGIONS (inner, inst)
            legalize_region(m, inner);
    }
}

void pass_images(IrModule *m, IrFunction *function)
{
    legalize_region(m, &function->body);
}
