/* The places of uniform variables, and the operations on a resource's handle. One uniform of the
 * source may be several things in SPIR-V: its numbers lie in a block such as $Globals, and each
 * resource in it is a global of its own. The places here put those together again. */
#include "back/lower/resource/resource.h"

static IrInst *referenced_global(Lowerer *l, Resource *resource)
{
    resource->is_referenced = true;
    return descriptor_global(l, resource);
}

/* The index is null for a resource that is no array. */
static IrInst *new_handle(Lowerer *l, Resource *resource, IrInst *index)
{
    IrInst *args[] = {referenced_global(l, resource), index};
    return ir_emit(&l->builder, IR_HANDLE, ir_handle_type(l->module), index ? 2 : 1, args);
}

/* The resource that a handle names. Null if only the passes can tell, as for a handle from a
 * local. */
static Resource *resource_of_handle(const Lowerer *l, const IrInst *handle)
{
    return handle->op == IR_HANDLE ? map_get(&l->resources->resources, handle->args[0]) : NULL;
}

/* Builds the value of a struct or an array from its parts. */
static IrInst *load_parts(Lowerer *l, const Place *place)
{
    const Type *type = place->type;
    refuse_specialized(l, type, "copied");
    LIMIT_CHECK(l->context, VALUE_COMPONENTS, type->leaf_count, l->builder.loc);

    IrList leaves = {0};
    for (uint32_t i = 0; i < type_part_count(type); i++) {
        Place part = place_part(l, place, i);
        lower_flatten(l, place_load(l, &part), part.type, &leaves);
    }
    IrInst *const *next = leaves.items;
    return lower_unflatten(l, type, &next);
}

/* The place of an array of descriptors, or of a row of one with several dimensions. `data` is its
 * Resource, and `value` is the flattened index so far, or null. */

static Place index_descriptors(Lowerer *l, const Place *place, IrInst *index);
static const PlaceKind descriptors_kind = {.load = load_parts, .index = index_descriptors};

static Place descriptors_place(Lowerer *l, Resource *resource, const Type *type, IrInst *index)
{
    if (type->kind != TYPE_ARRAY)
        return place_of_value(new_handle(l, resource, index), type);
    return (Place){.kind = &descriptors_kind,
                   .type = type,
                   .value = index,
                   .data = resource,
                   .is_read_only = true};
}

static Place index_descriptors(Lowerer *l, const Place *place, IrInst *index)
{
    IrBuilder *b = &l->builder;
    if (place->value) {
        IrInst *start = ir_binary(b, OPERATOR_MULTIPLY, ir_convert(b, place->value, FORMAT_U32),
                                  ir_uint(l->module, place->type->count));
        index = ir_binary(b, OPERATOR_ADD, start, ir_convert(b, index, FORMAT_U32));
    }
    return descriptors_place(l, (Resource *)place->data, place->type->element, index);
}

/* A struct or an array that was flattened: its resources are variables of their own, and its
 * numbers, if it has any, lie in a block. */

typedef struct {
    const ResourceTree *resources;
    Place numbers; /* has no kind if there are none */
} Flattened;

static Place flattened_member(Lowerer *l, const Place *place, uint32_t field);
static Place flattened_index(Lowerer *l, const Place *place, IrInst *index);
static const PlaceKind flattened_kind = {
    .load = load_parts, .member = flattened_member, .index = flattened_index};

static Place uniform_place(Lowerer *l, const Type *type, Flattened parts)
{
    if (parts.resources->resource)
        return descriptors_place(l, parts.resources->resource, type, NULL);
    if (parts.resources->parts)
        return (Place){.kind = &flattened_kind,
                       .type = type,
                       .data = arena_copy(l->context, &parts, sizeof parts),
                       .is_read_only = true};
    if (parts.numbers.kind)
        return parts.numbers;
    return place_of_value(ir_undefined(l->module, lower_type(l, type)), type);
}

static Place flattened_member(Lowerer *l, const Place *place, uint32_t field)
{
    const Flattened *whole = place->data;
    Flattened part = {.resources = &whole->resources->parts[field]};
    if (whole->numbers.kind && whole->numbers.layout->fields[field].layout)
        part.numbers = place_member(l, &whole->numbers, field);
    return uniform_place(l, place->type->record->fields.items[field].type, part);
}

static Place flattened_index(Lowerer *l, const Place *place, IrInst *index)
{
    /* A variable index cannot choose among globals. It may become a constant by unrolling, so the
     * array is copied to a local, which the passes can then split. */
    if (index->op != SpvOpConstant || index->bits >= place->type->count) {
        Place copy = place_new_local(l, place->type, NULL);
        place_store(l, &copy, load_parts(l, place));
        return place_index(l, &copy, index);
    }

    const Flattened *whole = place->data;
    Flattened part = {.resources = &whole->resources->parts[index->bits]};
    if (whole->numbers.kind)
        part.numbers = place_index(l, &whole->numbers, index);
    return uniform_place(l, place->type->element, part);
}

static Place block_place(Lowerer *l, Resource *block)
{
    Place place = place_in_memory(referenced_global(l, block), block->layout->type, block->layout);
    place.is_read_only = true;
    return place;
}

Place resource_place(Lowerer *l, const Variable *variable)
{
    const UniformOrigin *origin = map_get(&l->collected->resources->uniforms, variable);
    if (origin->constant)
        return place_of_value(descriptor_constant(l, origin->constant), variable->type);

    if (variable->type->holds & HOLDS_OPAQUE) {
        diag_error(l->context, variable->loc, "'%s' is a uniform, which a '%s' cannot be",
                   variable->name->text, type_spelling(l->context, variable->type));
        diag_help(l->context, "declare it static");
    }

    Flattened parts = {.resources = &origin->resources};
    if (origin->block && (origin->field == WHOLE_BLOCK || layout_takes_memory(variable->type))) {
        Place block = block_place(l, origin->block);
        parts.numbers =
            origin->field == WHOLE_BLOCK ? block : place_member(l, &block, origin->field);
    }
    return uniform_place(l, variable->type, parts);
}

static IrInst *block_pointer(Lowerer *l, IrInst *handle, const Type *buffer)
{
    return ir_emit(&l->builder, IR_HANDLE_POINTER, descriptor_block_pointer(l, buffer),
                   IR_ARGS(handle));
}

/* The push constants or shader record that a ConstantBuffer's handle stands for, or null. Their
 * layout differs from a uniform buffer's, so this cannot wait for the passes to resolve the handle.
 * If the handle is unknown, its type decides, and no other resource may then have that type. */
static Resource *unbound_block(Lowerer *l, const IrInst *handle, const Type *buffer)
{
    Resource *known = resource_of_handle(l, handle);
    if (known)
        return resource_has_descriptor(known) ? NULL : known;

    Resource *block = map_get(&l->collected->resources->unbound, buffer);
    const Interface *interface = l->collected->interface;
    for (uint32_t i = 0; block && i < interface->resources.count; i++) {
        const Resource *other = interface->resources.items[i];
        if (other == block || type_innermost(other->type) != buffer)
            continue;
        diag_error(l->context, l->builder.loc, "cannot tell whether this is the %s '%s' or '%s'",
                   resource_kind_name(block->kind), block->name->text, other->name->text);
        diag_help(l->context, "copy the struct that the buffer holds, rather than the buffer");
        break;
    }
    return block;
}

Place resource_contents(Lowerer *l, IrInst *handle, const Type *buffer)
{
    Resource *unbound = unbound_block(l, handle, buffer);
    if (unbound)
        return block_place(l, unbound);

    IrInst *pointer = block_pointer(l, handle, buffer);
    if (!type_is_family(buffer, FAMILY_CONSTANTS))
        pointer = ir_access(&l->builder, pointer, ir_uint(l->module, 0));
    const Layout *layout = collected_contents(l->collected, buffer);
    Place place = place_in_memory(pointer, layout->type, layout);
    place.is_shared = object_info(buffer->object)->traits & TRAIT_WRITABLE;
    place.is_read_only = !place.is_shared;
    return place;
}

IrInst *resource_length(Lowerer *l, IrInst *handle, const Type *buffer)
{
    IrInst *block = block_pointer(l, handle, buffer);
    return ir_emit(&l->builder, SpvOpArrayLength, ir_scalar_type(l->module, FORMAT_U32),
                   IR_ARGS(block, ir_literal(l->module, 0)));
}

IrInst *resource_counter(Lowerer *l, IrInst *handle)
{
    const Resource *buffer = resource_of_handle(l, handle);
    if (buffer && buffer->counter)
        collect_counter(l->collected, buffer->counter);
    IrInst *block =
        ir_emit(&l->builder, IR_HANDLE_COUNTER, descriptor_counter_pointer(l), IR_ARGS(handle));
    return ir_access(&l->builder, block, ir_uint(l->module, 0));
}

IrInst *resource_load(Lowerer *l, IrInst *handle, const Type *type)
{
    return ir_emit(&l->builder, IR_HANDLE_LOAD, descriptor_opaque_type(l, type), IR_ARGS(handle));
}

IrInst *resource_image_pointer(Lowerer *l, IrInst *handle, const Type *type)
{
    const IrType *pointer =
        ir_pointer_type(l->module, SpvStorageClassUniformConstant, descriptor_opaque_type(l, type));
    return ir_emit(&l->builder, IR_HANDLE_POINTER, pointer, IR_ARGS(handle));
}

static void make_heap_coherent(Lowerer *l, Resource *heap)
{
    heap->is_coherent = true;
    descriptor_make_coherent(l, descriptor_global(l, heap));
}

IrInst *resource_from_heap(Lowerer *l, const Type *type, IrInst *index, bool is_sampler_heap)
{
    Resource *heap = collect_heap(l->collected, type, is_sampler_heap, l->builder.loc);
    if (map_get(&l->resources->coherent, type))
        make_heap_coherent(l, heap);
    return new_handle(l, heap, index);
}

void resource_note_coherent(Lowerer *l, const Type *type)
{
    const Type *object = type_innermost(type);
    Resource *heap = map_get(&l->collected->resources->resource_heap, object);
    map_put(l->context, &l->resources->coherent, object, object);
    if (heap)
        make_heap_coherent(l, heap);
}
