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

static Components needed_by_construct(const IrInst *inst, Components wanted, uint32_t arg_index)
{
    for (uint32_t i = 0; i < arg_index; i++)
        wanted >>= ir_component_count(inst->args[i]->type);
    return wanted & ((1 << ir_component_count(inst->args[arg_index]->type)) - 1);
}

static Components needed_by_shuffle(const IrInst *inst, Components wanted, uint32_t side)
{
    Components needed = 0;
    for (uint32_t i = 0; i < inst->type->count; i++) {
        uint64_t index = inst->args[2 + i]->bits - (side ? inst->args[0]->type->count : 0);
        if (wanted >> i & 1 && index < inst->args[side]->type->count)
            needed |= 1 << index;
    }
    return needed;
}

static Components needed_by_insert(const IrInst *inst, Components wanted, uint32_t arg_index)
{
    Components inserted = (Components)(1 << inst->args[2]->bits);
    return arg_index == 0 ? wanted & inserted : wanted & (Components)~inserted;
}

Components ir_components_needed(const IrInst *inst, Components wanted, uint32_t arg_index)
{
    const IrInst *arg = inst->args[arg_index];
    if (inst->op == SpvOpCompositeExtract && has_components(arg))
        return (Components)(1 << inst->args[1]->bits);
    if (!has_components(inst) || !arg->type)
        return ALL_COMPONENTS;
    wanted &= (1 << inst->type->count) - 1;
    if (inst->op == SpvOpCompositeConstruct && ir_is_scalar_or_vector(arg->type))
        return needed_by_construct(inst, wanted, arg_index);
    if (inst->op == SpvOpCompositeInsert)
        return needed_by_insert(inst, wanted, arg_index);
    if (!has_components(arg))
        return ALL_COMPONENTS;
    if (inst->op == SpvOpVectorShuffle)
        return needed_by_shuffle(inst, wanted, arg_index);
    return arg->type->count == inst->type->count && works_by_component(inst) ? wanted
                                                                             : ALL_COMPONENTS;
}
