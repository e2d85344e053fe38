/* Decides which values get RelaxedPrecision. Lowering marks the variables, members and arithmetic
 * that have min16 types. An instruction that only loads, extracts or rearranges such values
 * inherits the mark here. */
#include "back/spirv/emitter.h"

static bool is_relaxed(const Emitter *e, const IrInst *value)
{
    return bitset_has(&e->relaxed, value->id);
}

/* Whether an access chain or an extraction passes through a relaxed member. Its indices start at
 * argument 1, as constants or as literals. */
static bool reaches_relaxed_member(const IrInst *inst, const IrType *type)
{
    for (uint32_t i = 1; i < inst->arg_count && type && !type->is_inline; i++) {
        uint32_t index = type->op == SpvOpTypeStruct ? (uint32_t)inst->args[i]->bits : 0;
        if (ir_member_is_relaxed(type, index))
            return true;
        type = ir_part_type(type, index);
    }
    return false;
}

static bool takes_only_relaxed(const Emitter *e, const IrInst *inst, uint32_t first, uint32_t end)
{
    for (uint32_t i = first; i < end; i++) {
        if (!is_relaxed(e, inst->args[i]))
            return false;
    }
    return first < end;
}

static bool inherits_precision(const Emitter *e, const IrInst *inst)
{
    switch (inst->op) {
    case SpvOpAccessChain:
        return is_relaxed(e, inst->args[0]) ||
               reaches_relaxed_member(inst, inst->args[0]->type->element);
    case SpvOpCompositeExtract:
        return is_relaxed(e, inst->args[0]) || reaches_relaxed_member(inst, inst->args[0]->type);
    case SpvOpLoad:
    case SpvOpCopyObject:
    case SpvOpVectorExtractDynamic:
    case SpvOpSampledImage:
    case SpvOpImage: return is_relaxed(e, inst->args[0]);
    case SpvOpVectorShuffle:
    case SpvOpCompositeInsert: return takes_only_relaxed(e, inst, 0, 2);
    case SpvOpSelect: return takes_only_relaxed(e, inst, 1, 3);
    case SpvOpCompositeConstruct: return takes_only_relaxed(e, inst, 0, inst->arg_count);
    default: return op_is(inst->op, OP_READS_TEXELS) && is_relaxed(e, inst->args[0]);
    }
}

/* The decoration applies only to 32-bit numbers, and to variables and images of them. */
static bool can_be_decorated(const IrInst *inst)
{
    const IrType *type = inst->type;
    if (type->op == SpvOpTypePointer && inst->op == SpvOpVariable)
        type = type->element;
    type = ir_without_arrays(type);
    if (type->is_inline)
        return false;
    if (type->op == SpvOpTypeSampledImage && inst->op != SpvOpSampledImage)
        type = type->element;
    if (type->op == SpvOpTypeImage)
        type = type->element;
    return op_is(type->op, OP_NUMERIC_TYPE) && format_width(type->format) == 32 &&
           type->format != FORMAT_BOOL;
}

bool decide_precision(Emitter *e, const IrInst *inst)
{
    /* Most modules have nothing relaxed to inherit from, so `has_relaxed` spares the search. */
    assert(e->has_relaxed || !inherits_precision(e, inst));
    if (!(inst->flags & IR_RELAXED) && !(e->has_relaxed && inherits_precision(e, inst)))
        return false;
    e->has_relaxed = true;
    bitset_add(e->context, &e->relaxed, inst->id);
    return can_be_decorated(inst);
}
