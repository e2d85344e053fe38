/* Images: makes the operands of image instructions legal. A texel offset must be a constant, unless
 * the device allows otherwise, and an OpSampledImage must be in the same block as its use. Runs
 * after every pass that could make an offset constant or merge two sampled images. */
#include "back/ir/offsets.h"
#include "back/passes/pass.h"

/* Sign-extends the low four bits of an offset, which are all that Direct3D reads. */
static IrInst *wrapped_offset(IrBuilder *b, IrInst *offset)
{
    IrInst *rest = ir_number(b->module, offset->type, 32 - 4);
    return ir_binary(b, OPERATOR_SHIFT_RIGHT, ir_binary(b, OPERATOR_SHIFT_LEFT, offset, rest),
                     rest);
}

/* A fetch counts in whole texels of one level, so its offset can join its coordinate. */
static void add_offset_to_coordinate(IrBuilder *b, IrInst *fetch, uint32_t mask_index)
{
    uint32_t index = ir_offset_index(fetch, mask_index);
    IrInst *offset = wrapped_offset(b, fetch->args[index]);
    const IrType *type = fetch->args[1]->type;
    if (offset->type != type) /* the coordinate also has an array layer */
        offset = ir_construct(b, type, IR_ARGS(offset, ir_int(b->module, 0)));
    fetch->args[1] = ir_binary(b, OPERATOR_ADD, fetch->args[1], offset);

    uint32_t mask = (uint32_t)fetch->args[mask_index]->bits & ~(uint32_t)SpvImageOperandsOffsetMask;
    fetch->args[mask_index] = ir_literal(b->module, mask);
    for (fetch->arg_count--; index < fetch->arg_count; index++)
        fetch->args[index] = fetch->args[index + 1];
}

static bool fits_four_bits(const IrInst *constant)
{
    if (constant->op == SpvOpConstant)
        return (uint32_t)constant->bits + 8 < 16;
    for (uint32_t i = 0; i < constant->arg_count; i++) {
        if (!fits_four_bits(constant->args[i]))
            return false;
    }
    return true;
}

/* Changes the operand from Offset to ConstOffset, and warns if it is out of range. A gather draws
 * no warning, since Direct3D and its devices give its offsets six bits. */
static void mark_offset_constant(IrModule *m, IrInst *inst, uint32_t mask_index)
{
    const IrInst *offset = inst->args[ir_offset_index(inst, mask_index)];
    if (!op_is(inst->op, OP_GATHER) && !fits_four_bits(offset)) {
        diag_warning(m->context, WARNING_TEXEL_OFFSET, inst->loc,
                     "this offset is outside -8 to 7, which is all that a device must take");
        diag_help(m->context, "add it to the coordinate");
    }
    uint32_t swap = SpvImageOperandsOffsetMask | SpvImageOperandsConstOffsetMask;
    inst->args[mask_index] = ir_literal(m, (uint32_t)inst->args[mask_index]->bits ^ swap);
}

static bool legalize_offset(IrModule *m, IrRegion *region, IrInst *inst, uint32_t mask_index)
{
    enum { MODEL_WITH_VARYING_OFFSETS = 67 };
    bool is_fetch = inst->op == SpvOpImageFetch || inst->op == SpvOpImageSparseFetch;
    IrBuilder b = builder_before(m, region, inst);
    if (ir_is_offset_constant(inst, mask_index)) {
        mark_offset_constant(m, inst, mask_index);
    } else if (op_is(inst->op, OP_GATHER)) {
        return false; /* a gather may have any offset */
    } else if (is_fetch && m->context->options->shader_model < MODEL_WITH_VARYING_OFFSETS) {
        ir_replace(
            region, inst,
            ir_refuse(
                &b, inst->type,
                "loading with an offset that is not known at compile time needs Shader Model 6.7"));
    } else if (is_fetch) {
        add_offset_to_coordinate(&b, inst, mask_index);
    } else if (m->context->options->variable_offsets) {
        diag_warning(m->context, WARNING_NOT_DXC_OFFSET, inst->loc,
                     "DXC wants this texel offset to be a constant");
        IrInst **offset = &inst->args[ir_offset_index(inst, mask_index)];
        *offset = wrapped_offset(&b, *offset);
    } else {
        ir_replace(region, inst,
                   ir_refuse(&b, inst->type,
                             "sampling with an offset that is not known at compile time needs "
                             "--variable-texel-offsets, and the device feature maintenance8"));
    }
    return true;
}

static uint32_t channel_count(SpvImageFormat format)
{
    switch (format) {
    case SpvImageFormatR32f:
    case SpvImageFormatR16f:
    case SpvImageFormatR16:
    case SpvImageFormatR8:
    case SpvImageFormatR16Snorm:
    case SpvImageFormatR8Snorm:
    case SpvImageFormatR32i:
    case SpvImageFormatR16i:
    case SpvImageFormatR8i:
    case SpvImageFormatR32ui:
    case SpvImageFormatR16ui:
    case SpvImageFormatR8ui:
    case SpvImageFormatR64i:
    case SpvImageFormatR64ui: return 1;
    case SpvImageFormatRg32f:
    case SpvImageFormatRg16f:
    case SpvImageFormatRg16:
    case SpvImageFormatRg8:
    case SpvImageFormatRg16Snorm:
    case SpvImageFormatRg8Snorm:
    case SpvImageFormatRg32i:
    case SpvImageFormatRg16i:
    case SpvImageFormatRg8i:
    case SpvImageFormatRg32ui:
    case SpvImageFormatRg16ui:
    case SpvImageFormatRg8ui: return 2;
    case SpvImageFormatR11fG11fB10f: return 3;
    default: return 4;
    }
}

/* Drops the components of a written texel that the image's format lacks. Lowering pads each texel
 * to four, not knowing the format, and a driver would spend a register on each. */
static bool trim_texel(IrModule *m, IrRegion *region, IrInst *write)
{
    uint32_t count = channel_count(write->args[0]->type->image.format);
    IrBuilder b = builder_before(m, region, write);
    if (count >= ir_component_count(write->args[2]->type))
        return false;
    write->args[2] = ir_slice(&b, write->args[2], 0, count);
    return true;
}

/* Gives the instruction its own copy of each OpSampledImage that is not right in front of it. */
static bool copy_sampled_images(IrModule *m, IrRegion *region, IrInst *inst)
{
    bool is_changed = false;
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        if (inst->args[i]->op == SpvOpSampledImage && inst->args[i] != inst->prev) {
            inst->args[i] = ir_copy(m, inst->args[i]);
            ir_place(region, inst, inst->args[i]);
            is_changed = true;
        }
    }
    return is_changed;
}

/* An image is the first operand, except perhaps of an instruction from inline SPIR-V. */
static bool may_use_image(const IrInst *inst)
{
    if (ir_only_computes(inst) || !inst->arg_count)
        return false;
    return op_is(inst->op, OP_READS_TEXELS) || inst->op == SpvOpImageWrite ||
           inst->args[0]->op == SpvOpSampledImage || inst->op == IR_INLINE ||
           inst->op == SpvOpExtInst;
}

bool pass_images(IrModule *m, IrFunction *function)
{
    bool is_changed = false;
    IR_WALK (at, m, &function->body) {
        IrInst *inst = at.inst;
        if (is_changed)
            ir_follow_args(inst);
        if (!may_use_image(inst))
            continue;
        is_changed |= copy_sampled_images(m, at.region, inst);
        if (inst->op == SpvOpImageWrite)
            is_changed |= trim_texel(m, at.region, inst);
        uint32_t mask_index = ir_offset_mask(inst);
        if (mask_index)
            is_changed |= legalize_offset(m, at.region, inst, mask_index);
    }
    return is_changed;
}
