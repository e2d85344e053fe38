/* Adds the operands that say how memory is accessed: the alignment of an access through a buffer
 * address and, under the Vulkan memory model, which invocations must see a write. The IR states
 * coherence once, on the variable, but that model wants it on every load and store. */
#include "back/spirv/emitter.h"

const IrInst *root_of(const IrInst *value)
{
    for (;; value = value->args[0]) {
        switch (value->op) {
        case SpvOpLoad:
            if (value->type->op == SpvOpTypePointer)
                return value;
            break;
        case SpvOpAccessChain:
        case SpvOpImage:
        case SpvOpImageTexelPointer:
        case SpvOpCopyObject: break;
        default: return value;
        }
    }
}

static void push_range(Emitter *e, const IrInst *inst, uint32_t first, uint32_t end)
{
    for (uint32_t i = first; i < end; i++)
        push_operand(e, inst->args[i]);
}

/* The size of the widest scalar in a type. */
static uint32_t natural_alignment(const IrType *type)
{
    type = ir_without_arrays(type);
    if (type->op == SpvOpTypePointer)
        return 8;
    if (type->op != SpvOpTypeStruct)
        return MAX(format_width(type->format) / 8, 1);
    uint32_t alignment = 1;
    for (uint32_t i = 0; i < type->count; i++) {
        uint32_t member = natural_alignment(type->members[i].type);
        alignment = MAX(alignment, member);
    }
    return alignment;
}

/* The id of the scope in which the memory model must make an access visible; zero for none. */
static Id coherence_scope(Emitter *e, const IrInst *inst)
{
    if (!e->options->vulkan_memory_model)
        return 0;
    const IrInst *root = root_of(inst->args[0]);
    if ((inst->flags | root->flags) & IR_COHERENT || ir_decoration_of(root, SpvDecorationCoherent))
        return uint_id(e, SpvScopeQueueFamily);
    bool is_pointer = root->type->op == SpvOpTypePointer;
    if (is_pointer && root->type->storage == SpvStorageClassWorkgroup)
        return uint_id(e, SpvScopeWorkgroup);
    return 0;
}

static bool is_shared_buffer(const IrType *pointer)
{
    return pointer->storage == SpvStorageClassStorageBuffer ||
           pointer->storage == SpvStorageClassUniform || is_buffer_address(pointer);
}

static uint32_t mask_at(const IrInst *inst, uint32_t index)
{
    return index < inst->arg_count ? (uint32_t)inst->args[index]->bits : 0;
}

/* Pushes the operands of a load or a store. `at` is the index of its optional mask of memory
 * operands, and `coherent` is the bit to add to that if the memory is coherent. */
static void push_pointer_access(Emitter *e, const IrInst *inst, uint32_t at, uint32_t coherent)
{
    const IrType *pointer = inst->args[0]->type;
    uint32_t given = mask_at(inst, at);
    uint32_t added = 0;
    bool is_descriptor = pointer->storage == SpvStorageClassUniformConstant;
    Id scope = is_descriptor || given & coherent ? 0 : coherence_scope(e, inst);
    if (is_buffer_address(pointer) && !(given & SpvMemoryAccessAlignedMask))
        added |= SpvMemoryAccessAlignedMask;
    if (scope)
        added |= coherent | SpvMemoryAccessNonPrivatePointerMask;
    if (e->options->vulkan_memory_model && is_shared_buffer(pointer))
        added |= SpvMemoryAccessNonPrivatePointerMask;
    if (e->options->vulkan_memory_model &&
        ir_decoration_of(root_of(inst->args[0]), SpvDecorationVolatile))
        added |= SpvMemoryAccessVolatileMask;

    push_range(e, inst, 0, at);
    if (given | added)
        push(e, given | added);
    if (added & SpvMemoryAccessAlignedMask)
        push(e, MAX(inst->alignment, natural_alignment(pointer->element)));
    push_range(e, inst, at + 1, inst->arg_count);
    if (scope)
        push(e, scope);
}

static void push_texel_access(Emitter *e, const IrInst *inst, uint32_t at, uint32_t coherent)
{
    uint32_t mask = mask_at(inst, at);
    Id scope = coherence_scope(e, inst);
    if (e->options->vulkan_memory_model)
        mask |= SpvImageOperandsNonPrivateTexelMask | (scope ? coherent : 0);
    push_range(e, inst, 0, at);
    if (mask)
        push(e, mask);
    push_range(e, inst, at + 1, inst->arg_count);
    if (scope)
        push(e, scope);
}

void push_operands(Emitter *e, const IrInst *inst)
{
    switch (inst->op) {
    case SpvOpLoad: push_pointer_access(e, inst, 1, SpvMemoryAccessMakePointerVisibleMask); break;
    case SpvOpStore:
        push_pointer_access(e, inst, 2, SpvMemoryAccessMakePointerAvailableMask);
        break;
    case SpvOpImageRead:
    case SpvOpImageSparseRead:
        push_texel_access(e, inst, 2, SpvImageOperandsMakeTexelVisibleMask);
        break;
    case SpvOpImageWrite:
        push_texel_access(e, inst, 3, SpvImageOperandsMakeTexelAvailableMask);
        break;
    case IR_INLINE: push_range(e, inst, 1, inst->arg_count); break;
    default: push_range(e, inst, 0, inst->arg_count);
    }
}
