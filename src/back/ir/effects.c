/* Classifies effects by the traits of ops.def, and finds the memory that a pointer leads to. */
#include "back/ir/effects.h"

#include "back/ir/module.h"

static bool is_volatile_load(const IrInst *inst)
{
    return inst->op == SpvOpLoad && inst->arg_count > 1 &&
           inst->args[1]->bits & SpvMemoryAccessVolatileMask;
}

IrEffect ir_effect(const IrInst *inst)
{
    if (!inst->type || is_volatile_load(inst))
        return EFFECT_CHANGES;
    if (op_is(inst->op, OP_PURE))
        return EFFECT_NONE;
    /* A refusal that stands for a value is dropped with that value. */
    bool only_observes =
        op_is(inst->op, OP_OBSERVES) || inst->flags & IR_PURE || inst->op == IR_REFUSAL;
    return only_observes ? EFFECT_OBSERVES : EFFECT_CHANGES;
}

IrInst *ir_pointer_root(IrInst *pointer)
{
    while (pointer->op == SpvOpAccessChain || pointer->op == SpvOpInBoundsAccessChain)
        pointer = pointer->args[0];
    return pointer;
}

bool ir_is_unaliased(const IrInst *root)
{
    SpvStorageClass storage = root->type->storage;
    return root->op == SpvOpVariable &&
           (storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate ||
            storage == SpvStorageClassWorkgroup || storage == SpvStorageClassOutput);
}

/* The variable behind a pointer, an image or a handle, or whatever else the trail ends at. */
static const IrInst *memory_behind(const IrInst *value)
{
    while (value->op == SpvOpAccessChain || value->op == IR_HANDLE ||
           op_is(value->op, OP_OPENS_HANDLE) ||
           (value->op == SpvOpLoad && value->type->op == SpvOpTypeImage))
        value = value->args[0];
    return value;
}

static bool is_written_outside(const IrInst *memory)
{
    /* A handle that is yet to be resolved may be any resource's. */
    if (memory->type->op == IR_TYPE_HANDLE)
        return true;
    uint32_t storage = memory->type->storage;
    return memory->flags & IR_COHERENT || ir_decoration_of(memory, SpvDecorationCoherent) ||
           ir_decoration_of(memory, SpvDecorationVolatile) || storage == SpvStorageClassWorkgroup ||
           storage == SpvStorageClassTaskPayloadWorkgroupEXT ||
           storage == SPV_STORAGE_NODE_PAYLOAD || storage == SpvStorageClassPhysicalStorageBuffer;
}

bool ir_sees_outside(const IrInst *inst)
{
    switch (inst->op) {
    case SpvOpReadClockKHR: return true;
    case SpvOpFunctionCall: return inst->args[0]->function->sees_outside;
    case SpvOpLoad:
    case SpvOpImageRead:
    case SpvOpImageSparseRead: return is_written_outside(memory_behind(inst->args[0]));
    default: return false;
    }
}

bool ir_points_to_constant_buffer(const IrType *pointer)
{
    return (pointer->storage == SpvStorageClassUniform ||
            pointer->storage == SpvStorageClassPushConstant) &&
           ir_find_decoration(&pointer->element->decorations, SpvDecorationBlock);
}

bool ir_is_constant_buffer(const IrInst *value)
{
    return value->op == SpvOpVariable && ir_points_to_constant_buffer(value->type);
}
