/* What an instruction does besides giving a result. */
#include "ir/effects.h"

#include "ir/module.h"

static bool is_volatile_load(const IrInst *inst)
{
    return inst->op == SpvOpLoad && inst->arg_count > 1 &&
           inst->args[1]->bits & SpvMemoryAccessVolatileMask;
}

IrEffect ir_other_effect(const IrInst *inst)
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

bool ir_is_constant_buffer(const IrInst *value)
{
    const IrType *pointer = value->type;
    return value->op == SpvOpVariable &&
           (pointer->storage == SpvStorageClassUniform ||
            pointer->storage == SpvStorageClassPushConstant) &&
           ir_find_decoration(&pointer->element->decorations, SpvDecorationBlock);
}
