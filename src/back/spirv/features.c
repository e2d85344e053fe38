/* Requires the capabilities that the grammar cannot tell from an instruction's words alone, since
 * they depend on a type, a storage class or the stage. For example, an atomic needs Int64Atomics
 * only if its operand has 64 bits. */
#include "back/spirv/emitter.h"

static void require_if(Emitter *e, bool condition, SpvCapability capability)
{
    if (condition)
        require_capability(e, capability);
}

void require_for_image(Emitter *e, const IrType *type)
{
    const IrImage *image = &type->image;
    bool is_storage = image->sampled == 2;
    require_if(e, format_width(type->element->format) == 64, SpvCapabilityInt64ImageEXT);
    if (image->dim == SpvDimSubpassData) {
        require_capability(e, SpvCapabilityInputAttachment);
        return;
    }
    require_if(e, image->dim == SpvDim1D,
               is_storage ? SpvCapabilityImage1D : SpvCapabilitySampled1D);
    require_if(e, image->dim == SpvDimBuffer,
               is_storage ? SpvCapabilityImageBuffer : SpvCapabilitySampledBuffer);
    if (image->dim == SpvDimCube && image->arrayed)
        imply_capability(e,
                         is_storage ? SpvCapabilityImageCubeArray : SpvCapabilitySampledCubeArray);
    require_if(e, is_storage && image->multisampled, SpvCapabilityStorageImageMultisample);
    require_if(e, is_storage && image->multisampled && image->arrayed, SpvCapabilityImageMSArray);
}

static bool holds_16_bits(const IrType *type)
{
    type = ir_without_arrays(type);
    if (op_is(type->op, OP_NUMERIC_TYPE))
        return format_width(type->format) == 16;
    for (uint32_t i = 0; type->op == SpvOpTypeStruct && i < type->count; i++) {
        if (holds_16_bits(type->members[i].type))
            return true;
    }
    return false;
}

static bool is_storage_buffer(const IrType *pointer)
{
    const IrType *block = ir_without_arrays(pointer->element);
    return pointer->storage == SpvStorageClassStorageBuffer || is_buffer_address(pointer) ||
           ir_find_decoration(&block->decorations, SpvDecorationBufferBlock);
}

static void require_16_bit_storage(Emitter *e, const IrType *pointer)
{
    if (!e->options->front.native_16bit || !holds_16_bits(pointer->element))
        return;
    SpvStorageClass storage = pointer->storage;
    if (is_storage_buffer(pointer)) {
        require_capability(e, SpvCapabilityStorageBuffer16BitAccess);
        return;
    }
    if (storage == SpvStorageClassShaderRecordBufferKHR)
        imply_capability(e, SpvCapabilityStorageBuffer16BitAccess);
    require_if(e, storage == SpvStorageClassUniform,
               SpvCapabilityUniformAndStorageBuffer16BitAccess);
    require_if(e, storage == SpvStorageClassPushConstant, SpvCapabilityStoragePushConstant16);
    require_if(e, storage == SpvStorageClassInput || storage == SpvStorageClassOutput,
               SpvCapabilityStorageInputOutput16);
}

void require_for_global(Emitter *e, const IrInst *global)
{
    require_16_bit_storage(e, global->type);
    require_if(e, global->type->element->op == SpvOpTypeRuntimeArray,
               SpvCapabilityRuntimeDescriptorArray);
}

/* The capabilities for indexing an array of one kind of descriptor. */
typedef struct {
    SpvCapability dynamic, non_uniform;
} Indexing;

#define INDEXING(kind)                                     \
    ((Indexing){SpvCapability##kind##ArrayDynamicIndexing, \
                SpvCapability##kind##ArrayNonUniformIndexing})

static Indexing indexing_of(const IrType *pointer, const IrType *descriptor)
{
    if (descriptor->op == SpvOpTypeStruct)
        return is_storage_buffer(pointer) ? INDEXING(StorageBuffer) : INDEXING(UniformBuffer);
    if (descriptor->op != SpvOpTypeImage)
        return INDEXING(SampledImage);
    bool is_storage = descriptor->image.sampled == 2;
    if (descriptor->image.dim == SpvDimSubpassData)
        return INDEXING(InputAttachment);
    if (descriptor->image.dim == SpvDimBuffer)
        return is_storage ? INDEXING(StorageTexelBuffer) : INDEXING(UniformTexelBuffer);
    return is_storage ? INDEXING(StorageImage) : INDEXING(SampledImage);
}

/* For an access chain, which may lead into an array of descriptors. */
static void require_descriptor_indexing(Emitter *e, const IrInst *chain)
{
    const IrInst *array = chain->args[0];
    if (array->op != SpvOpVariable || chain->arg_count < 2 ||
        op_is(chain->args[1]->op, OP_CONSTANT) ||
        !(ir_decoration_of(array, SpvDecorationBinding) || is_native_heap(e, array)))
        return;
    const IrType *descriptor = ir_without_arrays(array->type->element);
    if (descriptor == array->type->element || descriptor->op == SpvOpTypeAccelerationStructureKHR)
        return;
    if (descriptor->op == SpvOpTypeSampledImage)
        descriptor = descriptor->element;
    Indexing indexing = indexing_of(array->type, descriptor);
    imply_capability(e, indexing.dynamic);
    if (chain->flags & IR_NON_UNIFORM)
        imply_capability(e, indexing.non_uniform);
}

/* DXC declares the capability for non-uniform indexing only where a descriptor is loaded, which a
 * buffer's never is. So it is required here, and elsewhere only implied. */
static void require_for_load(Emitter *e, const IrInst *load)
{
    const IrInst *chain = load->args[0];
    const IrType *descriptor =
        load->type->op == SpvOpTypeSampledImage ? load->type->element : load->type;
    bool is_descriptor = descriptor->op == SpvOpTypeImage || descriptor->op == SpvOpTypeSampler;
    if (is_descriptor && chain->op == SpvOpAccessChain && chain->flags & IR_NON_UNIFORM &&
        !is_native_heap(e, chain->args[0]))
        require_capability(e, indexing_of(chain->type, descriptor).non_uniform);
}

static void require_format(Emitter *e, const IrInst *access, SpvCapability without_format)
{
    const IrType *type = access->args[0]->type;
    require_if(e,
               type->op == SpvOpTypeImage && !type->is_inline &&
                   type->image.format == SpvImageFormatUnknown &&
                   type->image.dim != SpvDimSubpassData,
               without_format);
}

static void check_atomic_format(Emitter *e, const IrInst *texel_pointer)
{
    const IrType *image = texel_pointer->args[0]->type->element;
    uint32_t format = image->image.format;
    if (image->is_inline || format == SpvImageFormatR32i || format == SpvImageFormatR32ui ||
        format == SpvImageFormatR32f || format == SpvImageFormatR64ui ||
        format == SpvImageFormatR64i)
        return;
    diag_error(e->context, texel_pointer->loc, "the format of this image allows no atomics");
    diag_note(e->context, root_of(texel_pointer)->loc, "it is declared here");
    diag_help(e->context,
              "state one channel of 32 or 64 bits, as in [[vk::image_format(\"r32ui\")]]");
}

static void require_scope(Emitter *e, const IrInst *inst, uint32_t index)
{
    if (e->options->vulkan_memory_model && index < inst->arg_count)
        require_if(
            e, inst->args[index]->op == SpvOpConstant && inst->args[index]->bits == SpvScopeDevice,
            SpvCapabilityVulkanMemoryModelDeviceScope);
}

static void require_by_width(Emitter *e, const IrType *type, SpvCapability half,
                             SpvCapability single, SpvCapability twice)
{
    uint32_t width =
        type->op == SpvOpTypeFloat && !type->is_inline ? format_width(type->format) : 0;
    require_if(e, width == 16, half);
    require_if(e, width == 32, single);
    require_if(e, width == 64, twice);
}

static void require_for_atomic(Emitter *e, const IrInst *inst)
{
    const IrType *value = inst->args[0]->type->element;
    require_scope(e, inst, 1);
    require_if(e, value && value->op == SpvOpTypeInt && format_width(value->format) == 64,
               SpvCapabilityInt64Atomics);
    if (inst->op == SpvOpAtomicFAddEXT)
        require_by_width(e, inst->type, SpvCapabilityAtomicFloat16AddEXT,
                         SpvCapabilityAtomicFloat32AddEXT, SpvCapabilityAtomicFloat64AddEXT);
    else if (inst->op == SpvOpAtomicFMinEXT || inst->op == SpvOpAtomicFMaxEXT)
        require_by_width(e, inst->type, SpvCapabilityAtomicFloat16MinMaxEXT,
                         SpvCapabilityAtomicFloat32MinMaxEXT, SpvCapabilityAtomicFloat64MinMaxEXT);
}

static void require_for_group_arithmetic(Emitter *e, const IrInst *inst)
{
    uint64_t operation = inst->args[1]->bits;
    require_if(e,
               operation == SpvGroupOperationReduce ||
                   operation == SpvGroupOperationInclusiveScan ||
                   operation == SpvGroupOperationExclusiveScan,
               SpvCapabilityGroupNonUniformArithmetic);
    require_if(e, operation == SpvGroupOperationClusteredReduce,
               SpvCapabilityGroupNonUniformClustered);
}

static void require_for_dot_product(Emitter *e, const IrInst *inst)
{
    const IrType *input = inst->args[0]->type;
    if (input->op != SpvOpTypeVector)
        require_capability(e, SpvCapabilityDotProductInput4x8BitPacked);
    else if (input->count == 4 && format_width(input->format) == 8)
        require_capability(e, SpvCapabilityDotProductInput4x8Bit);
    else
        require_capability(e, SpvCapabilityDotProductInputAll);
}

/* The bits that a value may have, as far as the constants in its ORs and selects show. */
static uint64_t visible_bits(const IrInst *value, uint32_t depth)
{
    if (value->op == SpvOpConstant || value->op == SpvOpSpecConstant)
        return value->bits;
    if (!depth ||
        (value->op != SpvOpBitwiseOr && value->op != SpvOpSelect && value->op != SpvOpBitcast))
        return 0;
    uint64_t bits = 0;
    for (uint32_t i = 0; i < value->arg_count; i++)
        bits |= visible_bits(value->args[i], depth - 1);
    return bits;
}

static void require_for_ray_flags(Emitter *e, const IrInst *inst, uint32_t index)
{
    enum { DEEPEST_SEARCH = 6 };
    uint64_t flags = index < inst->arg_count ? visible_bits(inst->args[index], DEEPEST_SEARCH) : 0;
    if (flags & (SpvRayFlagsSkipTrianglesKHRMask | SpvRayFlagsSkipAABBsKHRMask))
        imply_capability(e, SpvCapabilityRayTraversalPrimitiveCullingKHR);
    require_if(e, flags & SpvRayFlagsForceOpacityMicromap2StateEXTMask,
               (SpvCapability)SPV_CAPABILITY_OPACITY_MICROMAP);
}

/* This also runs on inline SPIR-V, which may be malformed, so it assumes only that the first
 * operand exists and has a type. */
static void require_for_operands(Emitter *e, const IrInst *inst)
{
    OpTraits traits = op_traits(inst->op);
    if (traits & OP_ATOMIC)
        require_for_atomic(e, inst);
    else if (traits & OP_WAVE_ARITHMETIC && inst->arg_count > 1)
        require_for_group_arithmetic(e, inst);
    else if (traits & OP_INTEGER_DOT && !inst->args[0]->type->is_inline)
        require_for_dot_product(e, inst);
    else if (inst->op == SpvOpControlBarrier)
        require_scope(e, inst, 1);
    else if (inst->op == SpvOpMemoryBarrier)
        require_scope(e, inst, 0);
    else if (inst->op == SpvOpImageRead || inst->op == SpvOpImageSparseRead)
        require_format(e, inst, SpvCapabilityStorageImageReadWithoutFormat);
    else if (inst->op == SpvOpImageWrite)
        require_format(e, inst, SpvCapabilityStorageImageWriteWithoutFormat);
    else if (inst->op == SpvOpTraceRayKHR || inst->op == SPV_OP_HIT_OBJECT_RECORD_MISS)
        require_for_ray_flags(e, inst, 1);
    else if (inst->op == SpvOpRayQueryInitializeKHR || inst->op == SPV_OP_HIT_OBJECT_TRACE_RAY)
        require_for_ray_flags(e, inst, 2);
}

static void require_for_inline(Emitter *e, const IrInst *inst)
{
    IrInst meant = {.op = (uint16_t)inst->args[0]->bits,
                    .type = inst->type,
                    .args = inst->args + 1,
                    .arg_count = inst->arg_count - 1};
    if (meant.arg_count && meant.args[0]->type)
        require_for_operands(e, &meant);
}

void require_for_inst(Emitter *e, const IrInst *inst)
{
    if (!inst->arg_count || (!inst->args[0]->type && !ir_is_glsl(inst) && inst->op != IR_INLINE))
        return;
    switch (inst->op) {
    case SpvOpAccessChain: require_descriptor_indexing(e, inst); break;
    case SpvOpImageTexelPointer: check_atomic_format(e, inst); break;
    case IR_GLSL:
    case IR_INTERPOLATE: require_glsl(e, (uint32_t)inst->args[0]->bits); break;
    case IR_INLINE: require_for_inline(e, inst); break;
    case SpvOpLoad:
    case SpvOpStore:
        if (inst->op == SpvOpLoad)
            require_for_load(e, inst);
        if (is_buffer_address(inst->args[0]->type))
            require_16_bit_storage(e, inst->args[0]->type);
        break;
    default: require_for_operands(e, inst);
    }
}

/* Layer and ViewportIndex began as a geometry shader's, and other stages got them later. */
static void require_layered(Emitter *e, SpvExecutionModel model, bool is_viewport)
{
    bool precedes_geometry =
        model == SpvExecutionModelVertex || model == SpvExecutionModelTessellationEvaluation;
    if (model == SpvExecutionModelGeometry || model == SpvExecutionModelFragment)
        require_capability(e, is_viewport ? SpvCapabilityMultiViewport : SpvCapabilityGeometry);
    else if (precedes_geometry && e->options->spirv < SPIRV_VERSION(1, 5))
        require_capability(e, SpvCapabilityShaderViewportIndexLayerEXT);
    else if (precedes_geometry)
        require_capability(e, is_viewport ? SpvCapabilityShaderViewportIndex
                                          : SpvCapabilityShaderLayer);
}

void require_for_builtin(Emitter *e, SpvExecutionModel model, uint32_t builtin)
{
    if (builtin == SpvBuiltInLayer || builtin == SpvBuiltInViewportIndex)
        require_layered(e, model, builtin == SpvBuiltInViewportIndex);
    bool tessellates = model == SpvExecutionModelTessellationControl ||
                       model == SpvExecutionModelTessellationEvaluation;
    if (builtin == SpvBuiltInPointSize && (tessellates || model == SpvExecutionModelGeometry))
        imply_capability(e, tessellates ? SpvCapabilityTessellationPointSize
                                        : SpvCapabilityGeometryPointSize);
    require_row(e, grammar_find(OPERAND_BuiltIn, builtin));
}
