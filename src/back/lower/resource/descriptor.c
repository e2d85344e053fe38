/* Declares the global variable of each resource and specialization constant, with its SPIR-V type,
 * storage class and decorations. Sets and bindings come later, from mapping/bind/. */
#include "back/lower/resource/resource.h"

#include "back/lower/intrinsic/intrinsic.h"

static const IrType *image_type(Lowerer *l, const Type *object, uint32_t format)
{
    static const SpvDim dimensions[] = {
        [DIMENSION_1D] = SpvDim1D,         [DIMENSION_2D] = SpvDim2D,
        [DIMENSION_3D] = SpvDim3D,         [DIMENSION_CUBE] = SpvDimCube,
        [DIMENSION_BUFFER] = SpvDimBuffer, [DIMENSION_SUBPASS] = SpvDimSubpassData,
    };
    const ObjectInfo *info = object_info(object->object);
    bool is_unsampled = (info->traits & TRAIT_WRITABLE) || info->dimension == DIMENSION_SUBPASS;
    IrImage image = {
        .dim = dimensions[info->dimension],
        .depth = 2, /* HLSL does not say */
        .arrayed = (info->traits & TRAIT_ARRAYED) != 0,
        .multisampled = (info->traits & TRAIT_MULTISAMPLED) != 0,
        .sampled = is_unsampled ? 2 : 1,
        .format = (SpvImageFormat)format,
    };
    return ir_image_type(l->module, image_texel_format(object), image);
}

const IrType *descriptor_opaque_type(Lowerer *l, const Type *object)
{
    if (type_is_family(object, FAMILY_IMAGE))
        return image_type(l, object, image_default_format(l->context->options, object).value);
    return ir_opaque_type(l->module, type_is_family(object, FAMILY_SAMPLER)
                                         ? SpvOpTypeSampler
                                         : SpvOpTypeAccelerationStructureKHR);
}

/* Whether storage buffers are declared the old way, as Uniform with the BufferBlock decoration.
 * SPIR-V 1.3 has the StorageBuffer class too, but DXC takes it only from 1.4 on. */
static bool has_buffer_blocks(const Options *options)
{
    return options->spirv <
           SPIRV_VERSION(1, persona_has(options->front.persona, DXC_BUFFERS) ? 4 : 3);
}

static SpvStorageClass storage_class(const Lowerer *l, ResourceKind kind)
{
    switch (kind) {
    case RESOURCE_UNIFORM_BUFFER: return SpvStorageClassUniform;
    case RESOURCE_STORAGE_BUFFER:
        return has_buffer_blocks(l->context->options) ? SpvStorageClassUniform
                                                      : SpvStorageClassStorageBuffer;
    case RESOURCE_PUSH_CONSTANTS: return SpvStorageClassPushConstant;
    case RESOURCE_SHADER_RECORD: return SpvStorageClassShaderRecordBufferKHR;
    default: return SpvStorageClassUniformConstant;
    }
}

static const IrType *mark_block(Lowerer *l, IrType *block, ResourceKind kind, bool is_writable)
{
    bool is_storage = kind == RESOURCE_STORAGE_BUFFER;
    bool is_old_style = is_storage && storage_class(l, kind) == SpvStorageClassUniform;
    ir_add_decoration(l->module, &block->decorations,
                      is_old_style ? SpvDecorationBufferBlock : SpvDecorationBlock, IR_NO_ARGS);
    for (uint32_t i = 0; is_storage && !is_writable && i < block->count; i++)
        ir_add_decoration(l->module, &block->members[i].decorations, SpvDecorationNonWritable,
                          IR_NO_ARGS);
    return block;
}

/* All buffers of one HLSL type share a block type, so that code can use a handle before it is known
 * which buffer that is. `resource` is one such buffer, which names the block, or null. */
static const IrType *buffer_block(Lowerer *l, const Type *buffer, const Resource *resource)
{
    const IrType *known = map_get(&l->resources->blocks, buffer);
    if (known)
        return known;

    const Layout *contents = collected_contents(l->collected, buffer);
    const Name *name =
        resource ? block_type_name(l->context, resource) : buffer_type_name(l->context, buffer);
    IrType *block;
    if (type_is_family(buffer, FAMILY_CONSTANTS)) {
        block = lower_block_type(l, contents, name);
    } else {
        block = ir_new_struct_type(l->module, name, 1);
        lower_set_stored_member(l, block, 0, NULL, contents, 0);
    }
    map_put(l->context, &l->resources->blocks, buffer, block);
    return mark_block(l, block, resource_kind_of(buffer),
                      object_info(buffer->object)->traits & TRAIT_WRITABLE);
}

static const IrType *counter_block(Lowerer *l)
{
    const Type *count = type_scalar(l->context, SCALAR_INT);
    const IrType *known = map_get(&l->resources->blocks, count);
    if (known)
        return known;

    IrType *block = ir_new_struct_type(l->module, name_of(l->context, "type.ACSBuffer.counter"), 1);
    const Layout *layout = layout_of(l->collected->interface->layouts, count, 0, MEMORY_STORAGE);
    lower_set_stored_member(l, block, 0, name_of(l->context, "counter"), layout, 0);
    map_put(l->context, &l->resources->blocks, count, block);
    return mark_block(l, block, RESOURCE_STORAGE_BUFFER, true);
}

const IrType *descriptor_block_pointer(Lowerer *l, const Type *buffer)
{
    return ir_pointer_type(l->module, storage_class(l, resource_kind_of(buffer)),
                           buffer_block(l, buffer, NULL));
}

const IrType *descriptor_counter_pointer(Lowerer *l)
{
    return ir_pointer_type(l->module, storage_class(l, RESOURCE_STORAGE_BUFFER), counter_block(l));
}

/* The type of one of a resource's descriptors. */
static const IrType *descriptor_type(Lowerer *l, const Resource *resource)
{
    const Type *type = type_innermost(resource->type);
    if (resource->origin == ORIGIN_COUNTER)
        return counter_block(l);
    if (type->kind == TYPE_STRUCT || !resource_has_descriptor(resource)) {
        const Name *name = block_type_name(l->context, resource);
        return mark_block(l, lower_block_type(l, resource->layout, name), resource->kind, false);
    }
    if (resource->layout)
        return buffer_block(l, type, resource);
    if (!type_is_family(type, FAMILY_IMAGE))
        return descriptor_opaque_type(l, type);

    const IrType *image = image_type(l, type, resource->format.value);
    return resource->kind == RESOURCE_COMBINED_IMAGE_SAMPLER
               ? ir_sampled_image_type(l->module, image)
               : image;
}

/* Vulkan's memory model forbids the Coherent decoration. There the emitter reads the flag, and
 * marks each access instead. */
void descriptor_make_coherent(Lowerer *l, IrInst *global)
{
    if (!(global->flags & IR_COHERENT) && !l->context->options->vulkan_memory_model)
        ir_decorate(l->module, global, SpvDecorationCoherent);
    global->flags |= IR_COHERENT;
}

static void decorate(Lowerer *l, IrInst *global, const Resource *resource)
{
    IrModule *m = l->module;
    const Options *options = l->context->options;
    if (resource->attachment_index.reason)
        ir_decorate_word(m, global, SpvDecorationInputAttachmentIndex,
                         resource->attachment_index.value);
    if (resource->layout && !resource->is_writable)
        global->flags |= IR_PURE;
    const Type *object = type_innermost(resource->type);
    if (type_is_family(object, FAMILY_IMAGE) && scalar_kind_is_relaxed(object->element->scalar))
        global->flags |= IR_RELAXED;
    if (resource->is_coherent)
        descriptor_make_coherent(l, global);

    IrDetails *details = ir_details(m, global);
    bool combines_all = options->resources.combined_samplers;
    details->is_combined =
        resource->kind == RESOURCE_SAMPLER && (resource->is_paired || combines_all);
    details->may_combine = resource->kind == RESOURCE_SAMPLED_IMAGE && combines_all;
    lower_inline_spirv_annotations(l, map_get(&l->collected->resources->annotations, resource),
                                   &details->decorations);
}

/* The type of the whole variable, given that of `one` descriptor. Vulkan's arrays of descriptors
 * have one dimension, so those with several are flattened. */
static const IrType *descriptors_type(Lowerer *l, const Resource *resource, const IrType *one)
{
    const Type *type = resource->origin == ORIGIN_COUNTER ? resource->owner->type : resource->type;
    if (resource->type->kind != TYPE_ARRAY)
        return one;
    if (type->length && type->element->kind != TYPE_ARRAY)
        return lower_array_type(l, type, one, 0);
    refuse_specialized(l, type, "an array of resources with several dimensions");
    return ir_array_type(l->module, one, resource->count, 0);
}

IrInst *descriptor_global(Lowerer *l, Resource *resource)
{
    IrInst *global = map_get(&l->resources->globals, resource);
    if (global)
        return global;

    /* A counter must be declared before the buffer whose decoration names it. */
    IrInst *counter = resource->counter ? descriptor_global(l, resource->counter) : NULL;

    const IrType *type = descriptor_type(l, resource);
    type = descriptors_type(l, resource, type);
    global = ir_global(l->module, storage_class(l, resource->kind), type,
                       unqualified_name(l->context, resource->name));
    global->loc = resource->loc;
    map_put(l->context, &l->resources->globals, resource, global);
    map_put(l->context, &l->resources->resources, global, resource);
    decorate(l, global, resource);
    ir_details(l->module, global)->counter = counter;
    return global;
}

static const IrType *view_block(Lowerer *l, const IrType *word)
{
    IrType *block = ir_new_struct_type(l->module, name_of(l->context, "Words"), 1);
    const IrType *words = ir_array_type(l->module, word, 0, format_width(word->format) / 8);
    ir_set_member(block, 0, words, name_of(l->context, "data"));
    ir_set_offset(l->module, &block->members[0], 0);
    return mark_block(l, block, RESOURCE_STORAGE_BUFFER, true);
}

IrInst *descriptor_view(Lowerer *l, IrInst *buffer, const IrType *word)
{
    VEC_FOR (i, &l->resources->views) {
        const BufferView *known = &l->resources->views.items[i];
        if (known->buffer == buffer && known->word == word)
            return known->view;
    }
    const Resource *resource = map_get(&l->resources->resources, buffer);
    const IrType *type = view_block(l, word);
    type = descriptors_type(l, resource, type);
    IrInst *view = ir_global(l->module, buffer->type->storage, type,
                             name_format(l->context, "%s.words", resource->name->text));
    view->loc = buffer->loc;
    view->flags |= IR_LIVE;
    ir_decorate(l->module, view, SpvDecorationAliased);
    if (!ir_decoration_of(buffer, SpvDecorationAliased))
        ir_decorate(l->module, buffer, SpvDecorationAliased);
    map_put(l->context, &l->resources->resources, view, resource);
    VEC_PUSH(l->context, &l->resources->views, (BufferView){buffer, view, word});
    return view;
}

IrInst *descriptor_constant(Lowerer *l, const SpecConstant *constant)
{
    IrInst *value = map_get(&l->resources->globals, constant);
    if (!value) {
        value = ir_spec_constant(l->module, constant->value,
                                 unqualified_name(l->context, constant->name));
        ir_decorate_word(l->module, value, SpvDecorationSpecId, constant->id);
        map_put(l->context, &l->resources->globals, constant, value);
    }
    return value;
}

void resources_begin(Lowerer *l)
{
    const Interface *interface = l->collected->interface;
    l->resources = NEW(l->context, struct ResourceState);
    if (!interface->options->resources.preserve)
        return;
    /* Declares even the unused resources, as the flag asks. DXC leaves out the members of
     * structs. */
    VEC_FOR (i, &interface->resources) {
        Resource *resource = interface->resources.items[i];
        l->builder.loc = resource->loc;
        if (resource_has_descriptor(resource) && !resource->is_member &&
            !resource_is_abolished(l->context, resource))
            descriptor_global(l, resource)->flags |= IR_KEEP;
    }
    l->builder.loc = NO_LOC;
}
