/* Emits the descriptor heaps of SPV_EXT_descriptor_heap. In the IR a heap is several arrays of
 * descriptors, one for each type that the shader reads from it. Here those become one untyped
 * variable, and each access names the array type that it indexes. */
#include "back/spirv/emitter.h"

static uint32_t builtin_of(const IrInst *global)
{
    const IrDecoration *builtin = ir_decoration_of(global, SpvDecorationBuiltIn);
    return builtin && builtin->operands.count ? (uint32_t)builtin->operands.items[0]->bits : 0;
}

bool is_native_heap(const Emitter *e, const IrInst *value)
{
    return e->options->resources.native_heaps && value->op == SpvOpVariable &&
           (builtin_of(value) == SPV_BUILTIN_RESOURCE_HEAP ||
            builtin_of(value) == SPV_BUILTIN_SAMPLER_HEAP);
}

/* Declares a type that has one operand. */
static Id declare_type(Emitter *e, uint32_t op, uint32_t operand)
{
    uint32_t start = mark(e);
    push_words(e, WORDS(0, operand));
    return put_interned(e, SECTION_DECLARATIONS, op, start, 0);
}

static Id declare_constant(Emitter *e, uint32_t op, ScalarFormat format, uint32_t count,
                           const uint32_t *operands)
{
    uint32_t start = mark(e);
    push_words(e, WORDS(scalar_type_id(e, format), 0));
    push_words(e, count, operands);
    return put_interned(e, SECTION_DECLARATIONS, op, start, 1);
}

static Id untyped_pointer(Emitter *e, SpvStorageClass storage)
{
    return declare_type(e, SPV_OP_TYPE_UNTYPED_POINTER, storage);
}

static Id size_of(Emitter *e, Id descriptor)
{
    return declare_constant(e, SPV_OP_CONSTANT_SIZE_OF, FORMAT_U32, WORDS(descriptor));
}

/* The default stride of the resource heap. As in Direct3D every slot has room for any resource, so
 * this is the larger of an image's and a buffer's descriptor, which only the driver knows. An
 * acceleration structure's descriptor is as large as a buffer's. */
static Id largest_resource(Emitter *e)
{
    uint32_t start = mark(e);
    Id texel = scalar_type_id(e, FORMAT_F32);
    push_words(e, WORDS(0, texel, SpvDim2D, 2, false, false, 1, SpvImageFormatUnknown));
    Id image = size_of(e, put_interned(e, SECTION_DECLARATIONS, SpvOpTypeImage, start, 0));
    Id buffer = size_of(e, declare_type(e, SPV_OP_TYPE_BUFFER, SpvStorageClassUniform));
    Id is_larger = declare_constant(e, SpvOpSpecConstantOp, FORMAT_BOOL,
                                    WORDS(SpvOpUGreaterThan, image, buffer));
    return declare_constant(e, SpvOpSpecConstantOp, FORMAT_U32,
                            WORDS(SpvOpSelect, is_larger, image, buffer));
}

static Id stride_of(Emitter *e, const IrInst *heap)
{
    const ResourceOptions *options = &e->options->resources;
    bool holds_samplers = builtin_of(heap) == SPV_BUILTIN_SAMPLER_HEAP;
    uint32_t given = holds_samplers ? options->sampler_heap_stride : options->resource_heap_stride;
    if (given)
        return uint_id(e, given);
    if (!holds_samplers)
        return largest_resource(e);
    uint32_t start = mark(e);
    push(e, 0);
    return size_of(e, put_interned(e, SECTION_DECLARATIONS, SpvOpTypeSampler, start, 0));
}

static bool holds_buffers(const IrInst *heap)
{
    return heap->type->storage != SpvStorageClassUniformConstant;
}

static Id declare_slots(Emitter *e, const IrInst *heap)
{
    Id descriptor = holds_buffers(heap) ? declare_type(e, SPV_OP_TYPE_BUFFER, heap->type->storage)
                                        : type_id(e, heap->type->element->element);
    Id stride = stride_of(e, heap);
    Id array = new_id(e);
    put_words(e, SECTION_DECLARATIONS, SpvOpTypeRuntimeArray, WORDS(array, descriptor));
    put_words(e, SECTION_DECORATIONS, SpvOpDecorateId,
              WORDS(array, SPV_DECORATION_ARRAY_STRIDE_ID, stride));
    return array;
}

static void check_heap(Emitter *e, const IrInst *heap)
{
    if (e->options->spirv < SPIRV_VERSION(1, 4)) {
        diag_error(e->context, heap->loc, "-fspv-use-descriptor-heap needs SPIR-V 1.4");
        diag_help(e->context, "compile with -fspv-target-env=vulkan1.3");
    } else if (heap->type->element->element->op == SpvOpTypeSampledImage) {
        diag_error(e->context, heap->loc, "a heap cannot hold a combined image sampler");
    } else if (!holds_buffers(heap) && ir_decoration_of(heap, SpvDecorationCoherent)) {
        diag_error(e->context, heap->loc,
                   "a globallycoherent texture from a heap needs -fspv-use-vulkan-memory-model");
    }
}

Id declare_heap(Emitter *e, const IrInst *heap)
{
    check_heap(e, heap);
    require_capability(e, SPV_CAPABILITY_DESCRIPTOR_HEAP);
    require_capability(e, SPV_CAPABILITY_UNTYPED_POINTERS);
    Id *slots = NEW(e->context, Id);
    *slots = declare_slots(e, heap);
    map_put(e->context, &e->heap_slots, heap, slots);

    Id *id = &e->heap_ids[builtin_of(heap) == SPV_BUILTIN_SAMPLER_HEAP];
    if (*id)
        return *id;
    Id type = untyped_pointer(e, SpvStorageClassUniformConstant);
    *id = new_id(e);
    put_words(e, SECTION_DECLARATIONS, SPV_OP_UNTYPED_VARIABLE,
              WORDS(type, *id, SpvStorageClassUniformConstant));
    put_words(e, SECTION_DECORATIONS, SpvOpDecorate,
              WORDS(*id, SpvDecorationBuiltIn, builtin_of(heap)));
    emit_name(e, *id, heap->details->name);
    return *id;
}

static Id point_into_buffer(Emitter *e, const IrInst *chain, Id slot)
{
    static const SpvDecoration kept[] = {SpvDecorationCoherent, SpvDecorationAliased};
    const IrInst *heap = chain->args[0];
    uint32_t start = mark(e);
    push_words(e, WORDS(0, heap->type->storage, type_id(e, heap->type->element->element)));
    Id type = put_interned(e, SECTION_DECLARATIONS, SpvOpTypePointer, start, 0);
    Id buffer = new_id(e);
    put_words(e, SECTION_CODE, SPV_OP_BUFFER_POINTER, WORDS(type, buffer, slot));
    for (uint32_t i = 0; i < COUNT_OF(kept); i++) {
        if (ir_decoration_of(heap, kept[i]))
            put_words(e, SECTION_DECORATIONS, SpvOpDecorate, WORDS(buffer, kept[i]));
    }
    if (chain->arg_count == 2)
        return buffer;

    Id id = new_id(e);
    start = mark(e);
    push_words(e, WORDS(type_id(e, chain->type), id, buffer));
    for (uint32_t i = 2; i < chain->arg_count; i++)
        push_operand(e, chain->args[i]);
    put(e, SECTION_CODE, SpvOpAccessChain, start);
    return id;
}

static Id point_into_heap(Emitter *e, const IrInst *chain)
{
    const IrInst *heap = chain->args[0];
    Id variable = value_id(e, heap);
    const Id *slots = map_get(&e->heap_slots, heap);
    Id type = untyped_pointer(e, SpvStorageClassUniformConstant);
    Id index = value_id(e, chain->args[1]);
    Id slot = new_id(e);
    put_words(e, SECTION_CODE, SPV_OP_UNTYPED_ACCESS_CHAIN,
              WORDS(type, slot, *slots, variable, index));
    return holds_buffers(heap) ? point_into_buffer(e, chain, slot) : slot;
}

static Id point_to_texel(Emitter *e, const IrInst *pointer)
{
    uint32_t start = mark(e);
    Id type = untyped_pointer(e, SpvStorageClassImage);
    Id id = new_id(e);
    push_words(e, WORDS(type, id, type_id(e, pointer->args[0]->type->element)));
    push_operands(e, pointer);
    put(e, SECTION_CODE, SPV_OP_UNTYPED_TEXEL_POINTER, start);
    return id;
}

Id emit_heap_access(Emitter *e, const IrInst *inst)
{
    if (inst->op == SpvOpAccessChain && is_native_heap(e, inst->args[0]))
        return point_into_heap(e, inst);
    if (inst->op == SpvOpImageTexelPointer && is_native_heap(e, root_of(inst)))
        return point_to_texel(e, inst);
    return 0;
}
