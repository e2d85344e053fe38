/* Follows the components of vectors backwards through one instruction. */
#include "back/ir/components.h"

static bool works_by_component(const IrInst *inst)
{
    if (inst->op != IR_GLSL) {
        return inst->op == SpvOpSelect || inst->op == SpvOpVectorTimesScalar ||
               inst->op == SpvOpBitcast ||
               (op_is(inst->op, OP_ON_FLOATS | OP_ON_INTEGERS | OP_ON_BOOLS) &&
                !op_is(inst->op, OP_MAY_FAULT));
    }
    switch (inst->args[0]->bits) {
    case GLSLstd450Cross:
    case GLSLstd450Normalize:
    case GLSLstd450FaceForward:
    case GLSLstd450Reflect:
    case GLSLstd450Refract: return false;
    default: return true;
    }
}

static void find_in_construct(const IrInst *inst, Components wanted, Components *needed)
{
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        uint32_t count = ir_component_count(inst->args[i]->type);
        if (ir_is_scalar_or_vector(inst->args[i]->type))
            needed[i] = wanted & ((1 << count) - 1);
        wanted >>= count;
    }
}

static void find_in_shuffle(const IrInst *inst, Components wanted, Components *needed)
{
    uint32_t first_count = inst->args[0]->type->count;
    if (!has_components(inst->args[0]) || !has_components(inst->args[1]))
        return;
    uint32_t both = 0; /* the components of the second vector follow those of the first */
    for (uint32_t i = 0; i < inst->type->count; i++) {
        uint64_t index = inst->args[2 + i]->bits;
        if (index != UINT32_MAX)
            both |= (wanted >> i & 1U) << index;
    }
    needed[0] = both & ((1 << first_count) - 1);
    needed[1] = (Components)(both >> first_count);
}

static void find_in_insert(const IrInst *inst, Components wanted, Components *needed)
{
    Components inserted = (Components)(1 << inst->args[2]->bits);
    needed[0] = wanted & inserted;
    needed[1] = wanted & (Components)~inserted;
}

static void find_in_operands(const IrInst *inst, Components wanted, Components *needed)
{
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        if (has_components(inst->args[i]) && inst->args[i]->type->count == inst->type->count)
            needed[i] = wanted;
    }
}

ArgumentComponents ir_components_needed(const IrInst *inst, Components wanted)
{
    ArgumentComponents needed = {{ALL_COMPONENTS, ALL_COMPONENTS, ALL_COMPONENTS, ALL_COMPONENTS}};
    if (inst->op == SpvOpCompositeExtract && has_components(inst->args[0]))
        needed.of[0] = (Components)(1 << inst->args[1]->bits);
    if (!has_components(inst))
        return needed;
    Components all = (Components)((1 << inst->type->count) - 1);
    wanted &= all;
    if (inst->op == SpvOpVectorShuffle)
        find_in_shuffle(inst, wanted, needed.of);
    else if (inst->op == SpvOpCompositeInsert)
        find_in_insert(inst, wanted, needed.of);
    else if (wanted == all)
        return needed;
    else if (inst->op == SpvOpCompositeConstruct)
        find_in_construct(inst, wanted, needed.of);
    else if (works_by_component(inst))
        find_in_operands(inst, wanted, needed.of);
    return needed;
}
