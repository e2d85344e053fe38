/* The Interlocked functions and the barriers. HLSL's atomics order no other access, so all are
 * relaxed, in the scope of the invocations that can see the memory. */
#include "back/lower/intrinsic/intrinsic.h"
#include "back/lower/resource/resource.h"

IrInst *device_scope(Lowerer *l)
{
    return ir_uint(l->module,
                   l->context->options->vulkan_memory_model ? SpvScopeQueueFamily : SpvScopeDevice);
}

static bool is_in_workgroup(const IrInst *pointer)
{
    SpvStorageClass storage = pointer->type->storage;
    return storage == SpvStorageClassWorkgroup || storage == SpvStorageClassTaskPayloadWorkgroupEXT;
}

static IrInst *scope_of(Lowerer *l, const IrInst *pointer)
{
    return is_in_workgroup(pointer) ? ir_uint(l->module, SpvScopeWorkgroup) : device_scope(l);
}

IrInst *atomic_update(Lowerer *l, SpvOp op, IrInst *pointer, IrInst *value)
{
    IrInst *scope = scope_of(l, pointer);
    IrInst *relaxed = ir_uint(l->module, SpvMemorySemanticsMaskNone);
    return ir_emit(&l->builder, op, value->type, IR_ARGS(pointer, scope, relaxed, value));
}

static bool is_shared_memory(const IrInst *pointer)
{
    switch (pointer->type->storage) {
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassPhysicalStorageBuffer:
    case SpvStorageClassImage: return true;
    default: return is_in_workgroup(pointer);
    }
}

/* A pointer to the operation's target. Reports an error and returns null if the target is not in
 * memory that invocations share. */
static IrInst *atomic_pointer(Lowerer *l, const IntrinsicCall *call)
{
    bool is_method = intrinsic_receivers(call->expr->intrinsic.row) != ON_NOTHING;
    Place target = is_method ? bytes_word(l, call, call->values[1]) : call->places[0];
    IrInst *pointer = place_pointer(l, &target);
    if (pointer && is_shared_memory(pointer))
        return pointer;
    diag_error(
        l->context, call->expr->loc,
        "'%s' needs a scalar in a buffer or in groupshared memory, or a texel of one component",
        intrinsic_name(call->expr->intrinsic.row));
    if (pointer && (uint32_t)pointer->type->storage == SPV_STORAGE_NODE_PAYLOAD)
        diag_help(l->context, "SPV_AMDX_shader_enqueue has no atomics on the records of a node");
    return NULL;
}

/* Reinterprets the pointer where the operation needs another type: a float as its bits for a
 * comparison, or two words of a byte-address buffer as a 64-bit integer. Reports an error and
 * returns null where SPIR-V cannot. */
static IrInst *view_for(Lowerer *l, const IntrinsicCall *call, IrInst *pointer,
                        const IrType *operand)
{
    ScalarFormat held = pointer->type->element->format;
    ScalarFormat wanted = format_width(operand->format) > format_width(held) ? FORMAT_U64 : held;
    if (held == FORMAT_F32 && call->variant == SpvOpAtomicCompareExchange)
        wanted = FORMAT_U32;
    if (wanted == held)
        return pointer;

    SpvStorageClass storage = pointer->type->storage;
    const IrType *type = ir_pointer_type(l->module, storage, ir_scalar_type(l->module, wanted));
    if (storage == SpvStorageClassPhysicalStorageBuffer)
        return ir_emit(&l->builder, SpvOpBitcast, type, IR_ARGS(pointer));
    if (storage == SpvStorageClassImage) {
        diag_error(l->context, call->expr->loc,
                   "Vulkan cannot compare the bits of a texel that is a float");
        diag_help(l->context, "view the texture as 'uint', and use 'asuint' and 'asfloat'");
        return NULL;
    }
    l->resources->reinterprets = true;
    return ir_emit(&l->builder, IR_REINTERPRET, type, IR_ARGS(pointer));
}

IrInst *lower_atomic(Lowerer *l, const IntrinsicCall *call)
{
    IrBuilder *b = &l->builder;
    uint32_t next = call->values[0] ? 2 : 1; /* after the target, or the buffer and the address */
    const IrType *operand_type = call->values[next]->type;
    IrInst *pointer = atomic_pointer(l, call);
    if (pointer)
        pointer = view_for(l, call, pointer, operand_type);
    if (!pointer)
        return NULL;
    const IrType *type = pointer->type->element;
    IrInst *operand = ir_bitcast(b, call->values[next++], type);
    SpvOp op = (SpvOp)call->variant;
    IrInst *original = NULL;
    if (!call->values[0] && call->places[0].is_missing) {
        if (op == SpvOpAtomicCompareExchange)
            next++; /* skip its second value */
        original = ir_zero(l->module, type);
    } else if (op == SpvOpAtomicCompareExchange) {
        IrInst *value = ir_bitcast(b, call->values[next++], type);
        IrInst *scope = scope_of(l, pointer);
        IrInst *relaxed = ir_uint(l->module, SpvMemorySemanticsMaskNone);
        original = ir_emit(b, op, type, IR_ARGS(pointer, scope, relaxed, relaxed, value, operand));
    } else {
        if (format_class(operand_type->format) == CLASS_UNSIGNED)
            op = op == SpvOpAtomicSMin   ? SpvOpAtomicUMin
                 : op == SpvOpAtomicSMax ? SpvOpAtomicUMax
                                         : op;
        original = atomic_update(l, op, pointer, operand);
    }
    if (next < call->count)
        call->values[next] = ir_bitcast(b, original, operand_type);
    return NULL;
}

static void emit_barrier(Lowerer *l, uint32_t fence, bool reaches_device)
{
    uint32_t memory = 0;
    if (fence & FENCE_DEVICE)
        memory |= SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsImageMemoryMask;
    if (fence & FENCE_GROUP && stage_is_among(l, IN_GROUPS))
        memory |= SpvMemorySemanticsWorkgroupMemoryMask;
    if (memory)
        memory |= SpvMemorySemanticsAcquireReleaseMask;
    if (memory && l->context->options->vulkan_memory_model)
        memory |= SpvMemorySemanticsMakeAvailableMask | SpvMemorySemanticsMakeVisibleMask;
    IrInst *group = ir_uint(l->module, SpvScopeWorkgroup);
    IrInst *scope = reaches_device || !stage_is_among(l, IN_GROUPS) ? device_scope(l) : group;
    IrInst *semantics = ir_uint(l->module, memory);
    if (fence & FENCE_WAIT)
        ir_emit(&l->builder, SpvOpControlBarrier, NULL, IR_ARGS(group, scope, semantics));
    else if (memory)
        ir_emit(&l->builder, SpvOpMemoryBarrier, NULL, IR_ARGS(scope, semantics));
}

IrInst *lower_barrier(Lowerer *l, const IntrinsicCall *call)
{
    emit_barrier(l, call->variant, call->variant & FENCE_DEVICE);
    return NULL;
}

IrInst *lower_flagged_barrier(Lowerer *l, const IntrinsicCall *call)
{
    bool names_resource = call_argument_type(call, 0)->kind == TYPE_OBJECT;
    uint64_t memory = names_resource ? BARRIER_UAV_MEMORY : call->values[0]->bits;
    uint64_t semantics = call->values[1]->bits;
    if (semantics & BARRIER_GROUP_SYNC && !stage_is_among(l, IN_GROUPS))
        return ir_refuse(&l->builder, NULL, "'GROUP_SYNC' needs a stage that runs in groups");
    uint32_t fence = (memory & ~(uint64_t)BARRIER_GROUP_SHARED_MEMORY ? FENCE_DEVICE : 0) |
                     (memory & BARRIER_GROUP_SHARED_MEMORY ? FENCE_GROUP : 0) |
                     (semantics & BARRIER_GROUP_SYNC ? FENCE_WAIT : 0);
    emit_barrier(l, fence, semantics & (BARRIER_DEVICE_SCOPE | BARRIER_REORDER_SCOPE));
    return NULL;
}
