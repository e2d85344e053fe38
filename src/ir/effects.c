/* Classifies opcodes. SPIR-V numbers each family in one run, so most are given as ranges. */
#include "ir/effects.h"

#include "ir/module.h"

static bool is_between(uint32_t op, uint32_t first, uint32_t last)
{
    return op >= first && op <= last;
}

static bool is_pure(uint32_t op)
{
    return is_between(op, SpvOpConvertFToU, SpvOpBitCount) ||
           is_between(op, SpvOpVectorExtractDynamic, SpvOpImageDrefGather) ||
           is_between(op, SpvOpImage, SpvOpImageQuerySamples) ||
           is_between(op, SpvOpImageSparseSampleImplicitLod, SpvOpImageSparseTexelsResident) ||
           is_between(op, SpvOpDPdx, SpvOpFwidthCoarse) ||
           is_between(op, SpvOpSDot, SpvOpSUDotAccSat) ||
           is_between(op, IR_HANDLE, IR_HANDLE_COUNTER);
}

static bool only_observes(uint32_t op)
{
    return is_between(op, SpvOpGroupNonUniformElect, SpvOpGroupNonUniformQuadSwap) ||
           is_between(op, SpvOpRayQueryGetRayTMinKHR, SpvOpRayQueryGetIntersectionWorldToObjectKHR);
}

static IrEffect load_effect(const IrInst *load)
{
    bool is_volatile = load->arg_count > 1 && (load->args[1]->bits & SpvMemoryAccessVolatileMask);
    return is_volatile ? EFFECT_CHANGES : EFFECT_OBSERVES;
}

IrEffect ir_effect(const IrInst *inst)
{
    switch (inst->op) {
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpImageTexelPointer:
    case SpvOpArrayLength:
    case SpvOpCopyLogical:
    case IR_AT_VERTEX:
    case SpvOpConvertUToAccelerationStructureKHR: return EFFECT_NONE;
    case SpvOpImageRead:
    case SpvOpImageSparseRead:
    case SpvOpIsHelperInvocationEXT:
    case SpvOpReadClockKHR:
    case SpvOpRayQueryGetIntersectionTypeKHR:
    case SpvOpGroupNonUniformPartitionNV:
    case SPV_OP_GROUP_NON_UNIFORM_QUAD_ALL:
    case SPV_OP_GROUP_NON_UNIFORM_QUAD_ANY: return EFFECT_OBSERVES;
    case IR_REFUSAL: return inst->type ? EFFECT_OBSERVES : EFFECT_CHANGES;
    case SpvOpLoad: return load_effect(inst);
    case IR_GLSL:
        /* These two write through a pointer. */
        return inst->args[0]->bits == GLSLstd450Modf || inst->args[0]->bits == GLSLstd450Frexp
                   ? EFFECT_CHANGES
                   : EFFECT_NONE;
    default: break;
    }
    if (!inst->type)
        return EFFECT_CHANGES;
    if (is_pure(inst->op))
        return EFFECT_NONE;
    return only_observes(inst->op) || inst->flags & IR_PURE ? EFFECT_OBSERVES : EFFECT_CHANGES;
}

bool ir_is_terminator(const IrInst *inst)
{
    switch (inst->op) {
    case IR_EXIT:
    case IR_REPEAT:
    case SpvOpKill:
    case SpvOpReturn:
    case SpvOpReturnValue:
    case SpvOpUnreachable:
    case SpvOpTerminateInvocation:
    case SpvOpIgnoreIntersectionKHR:
    case SpvOpTerminateRayKHR:
    case SpvOpEmitMeshTasksEXT: return true;
    default: return false;
    }
}

bool ir_is_placeless(const IrInst *inst)
{
    return is_between(inst->op, SpvOpConstantTrue, SpvOpSpecConstantOp) ||
           is_between(inst->op, IR_LITERAL, IR_FUNCTION) || inst->op == SpvOpUndef ||
           inst->op == SpvOpString || inst->op == SpvOpExtInstImport || inst->op == SpvOpVariable;
}

bool ir_has_decoration(const IrInst *inst, SpvDecoration decoration)
{
    return inst->details && ir_find_note(&inst->details->decorations, decoration);
}

IrInst *ir_pointer_root(IrInst *pointer)
{
    while (pointer->op == SpvOpAccessChain || pointer->op == SpvOpInBoundsAccessChain)
        pointer = pointer->args[0];
    return pointer;
}
