/* Makes a Resource for each texture, buffer and sampler in a variable. Vulkan has no structs of
 * descriptors, so a struct is flattened into one for each member. The hidden counters of buffers,
 * and the typed views of the descriptor heaps, are made here too. */
#include "mapping/collect/resource_collector.h"

/* What the resources of one declaration have in common. */
typedef struct {
    const Annotations *annotations;
    Loc loc;
    Qualifiers qualifiers; /* with those of the fields that lead to the present part */
    bool is_struct, flattens_arrays;
    Resource *first; /* its first part */
    uint32_t span;   /* how many bindings its parts take so far */
} ResourceDeclaration;

const Layout *collected_contents(const Collected *collected, const Type *object)
{
    Context *context = collected->interface->context;
    const Type *contents = object->element;
    MemoryKind memory = MEMORY_STORAGE;
    switch (object_info(object->object)->family) {
    case FAMILY_CONSTANTS:
        memory = object->object == OBJECT_CONSTANT_BUFFER ? MEMORY_UNIFORM : MEMORY_TEXTURE;
        break;
    case FAMILY_BYTES:
        contents = type_array(context, type_scalar(context, SCALAR_UINT), 0, NO_LOC);
        break;
    case FAMILY_STRUCTURED: contents = type_array(context, contents, 0, NO_LOC); break;
    default: return NULL;
    }
    return layout_of_contents(collected->interface->layouts, contents, object, memory);
}

static Resource *new_counter(const Collected *collected, Resource *buffer, const Name *name)
{
    Context *context = collected->interface->context;
    const Type *block = type_new_struct(context, name_of(context, "Counter"), buffer->loc);
    Field count = {.name = name_of(context, "count"), .type = type_scalar(context, SCALAR_INT)};
    VEC_PUSH(context, &block->record->fields, count);
    type_complete(context, block);

    Resource *counter = new_resource(context, name, buffer->loc, block);
    if (buffer->type->kind == TYPE_ARRAY)
        counter->type = type_array(context, block, buffer->count, buffer->loc);
    counter->kind = RESOURCE_STORAGE_BUFFER;
    counter->origin = ORIGIN_COUNTER;
    counter->count = buffer->count;
    counter->layout = layout_of(collected->interface->layouts, block, 0, MEMORY_STORAGE);
    counter->owner = buffer;
    counter->is_writable = true;
    return counter;
}

void collect_counter(Collected *collected, Resource *counter)
{
    if (!counter->is_referenced)
        list_resource(collected, counter);
    counter->is_referenced = true;
}

static void add_counter(const ResourceCollector *c, Resource *buffer,
                        const Annotations *annotations)
{
    const Name *name = has_rule(c->context, RULE_GLSLANG_NAMES)
                           ? name_format(c->context, "%s@count", buffer->name->text)
                           : name_format(c->context, "counter.var.%s", buffer->name->text);
    buffer->counter = new_counter(c->collected, buffer, name);

    const Attribute *binding = attribute_find(annotations, ATTRIBUTE_COUNTER_BINDING);
    if (binding)
        buffer->counter->binding =
            attribute_number(c, binding, 0, REASON_BINDING_COUNTER_ATTRIBUTE);
    ObjectKind object = type_innermost(buffer->type)->object;
    if (object == OBJECT_APPEND_BUFFER || object == OBJECT_CONSUME_BUFFER)
        collect_counter(c->collected, buffer->counter);
}

/* Of an object, or of an array of them. */
static Resource *new_object(const Collected *collected, const Name *name, Loc loc, const Type *type)
{
    const Interface *interface = collected->interface;
    const Type *object = type_innermost(type);
    const ObjectInfo *info = object_info(object->object);
    Resource *resource = new_resource(interface->context, name, loc, type);
    for (const Type *level = type; level != object; level = level->element)
        resource->count *= type_default_count(level);
    resource->kind = resource_kind_of(object);
    resource->reg.kind = info->register_kind;
    resource->is_writable = info->traits & TRAIT_WRITABLE;
    resource->layout = collected_contents(collected, object);
    if (info->family == FAMILY_IMAGE)
        resource->format = image_default_format(interface->options, object);
    else if (object->element && (object->element->holds & (HOLDS_RESOURCE | HOLDS_OPAQUE)))
        diag_error(interface->context, loc, "a buffer cannot hold '%s', which contains a resource",
                   type_spelling(interface->context, object->element));
    list_resource(collected, resource);
    return resource;
}

Resource *collect_heap(Collected *collected, const Type *object, bool is_sampler_heap, Loc loc)
{
    Context *context = collected->interface->context;
    ResourceOrigins *origins = collected->resources;
    Map *views = is_sampler_heap ? &origins->sampler_heap : &origins->resource_heap;
    Resource *heap = map_get(views, object);
    if (heap)
        return heap;
    if (context->options->resources.native_heaps &&
        is_sampler_heap != type_is_family(object, FAMILY_SAMPLER))
        diag_error(context, loc, "with -fspv-use-descriptor-heap, the heap of %s cannot hold '%s'",
                   is_sampler_heap ? "samplers" : "resources", type_spelling(context, object));

    const char *name = is_sampler_heap ? "SamplerDescriptorHeap" : "ResourceDescriptorHeap";
    heap = new_object(collected, name_of(context, name), loc, type_array(context, object, 0, loc));
    heap->origin = is_sampler_heap ? ORIGIN_SAMPLER_HEAP : ORIGIN_RESOURCE_HEAP;
    if (object_info(object->object)->traits & TRAIT_COUNTED) {
        if (!origins->heap_counter)
            origins->heap_counter =
                new_counter(collected, heap, name_format(context, "counter.var.%s", name));
        heap->counter = origins->heap_counter;
    }
    map_put(context, views, object, heap);
    return heap;
}

/* Records a part's position within its declaration. DXC binds the parts as one run. glslang adds
 * the position to any stated number, and then treats each part as a resource of its own. */
static void add_part(const ResourceCollector *c, ResourceDeclaration *declaration, Resource *part)
{
    uint32_t offset = declaration->span;
    part->is_member = declaration->is_struct;
    part->part_offset = offset;
    declaration->span += c->arrays_are_spread ? MAX(part->count, 1) : 1;
    if (has_rule(c->context, RULE_GLSLANG_BINDINGS)) {
        part->reg.number += offset;
        part->binding.value += offset;
        return;
    }
    if (!declaration->first)
        declaration->first = part;
    part->first_part = declaration->first;
    declaration->first->part_span = declaration->span;
}

/* `own` has the annotations of the field that declares the object or, if it is no field, those of
 * the variable. */
static Resource *add_object(ResourceCollector *c, ResourceDeclaration *declaration,
                            const Name *name, const Type *type, const Annotations *own)
{
    Resource *resource = new_object(c->collected, name, declaration->loc, type);
    resource->is_coherent = declaration->qualifiers & QUALIFIER_COHERENT;
    resource->notes = annotations_notes(own);

    const Type *object = type_innermost(type);
    if (own)
        map_put(c->context, &c->collected->resources->annotations, resource, own);
    read_binding(c, resource, declaration->annotations);
    add_part(c, declaration, resource);
    read_combination(c, resource, declaration->annotations);
    if (type_is_family(object, FAMILY_IMAGE))
        read_format(c, resource, own);
    if (resource->kind == RESOURCE_INPUT_ATTACHMENT)
        read_attachment(c, resource, declaration->annotations);
    if (object_info(object->object)->traits & TRAIT_COUNTED)
        add_counter(c, resource, declaration->annotations);
    return resource;
}

static bool stays_whole(const ResourceCollector *c, const ResourceDeclaration *declaration,
                        const Type *type)
{
    const Type *object = type_innermost(type);
    if (!type_is_resource(object))
        return false;
    if (type == object || !type->count || !declaration->flattens_arrays)
        return true;
    ResourceKind kind = resource_kind_of(object);
    return has_rule(c->context, RULE_BUFFER_ARRAYS_STAY) &&
           (kind == RESOURCE_UNIFORM_BUFFER || kind == RESOURCE_STORAGE_BUFFER);
}

static ResourceTree *new_parts(ResourceCollector *c, const ResourceDeclaration *declaration,
                               uint32_t count)
{
    c->part_count += count;
    LIMIT_CHECK(c->context, RESOURCES, c->part_count, declaration->loc);
    return NEW_ARRAY(c->context, ResourceTree, count);
}

static ResourceTree flatten(ResourceCollector *c, ResourceDeclaration *declaration,
                            const Name *name, const Type *type, const Annotations *own)
{
    ResourceTree tree = {0};
    if (!(type->holds & HOLDS_RESOURCE))
        return tree;

    if (stays_whole(c, declaration, type)) {
        tree.resource = add_object(c, declaration, name, type, own);
    } else if (type->kind == TYPE_STRUCT) {
        tree.parts = new_parts(c, declaration, type->record->fields.count);
        VEC_FOR (i, &type->record->fields) {
            const Field *field = &type->record->fields.items[i];
            if (!(field->type->holds & HOLDS_RESOURCE))
                continue;
            bool is_base = i == 0 && type->record->has_base;
            const Name *path =
                is_base ? name : name_format(c->context, "%s.%s", name->text, field->name->text);
            Qualifiers outer = declaration->qualifiers;
            declaration->qualifiers |= field->qualifiers;
            tree.parts[i] = flatten(c, declaration, path, field->type, field->annotations);
            declaration->qualifiers = outer;
        }
    } else if (type->count) {
        tree.parts = new_parts(c, declaration, type->count);
        for (uint32_t i = 0; i < type->count; i++) {
            const Name *path = name_format(c->context, "%s[%u]", name->text, i);
            tree.parts[i] = flatten(c, declaration, path, type->element, own);
        }
    } else {
        diag_error(c->context, declaration->loc,
                   "'%s' is an array of structs that hold resources, so it needs a constant length",
                   name->text);
    }
    return tree;
}

ResourceTree add_objects(ResourceCollector *c, const Variable *variable)
{
    ResourceDeclaration declaration = {
        .annotations = variable->annotations,
        .loc = variable->loc,
        .qualifiers = variable->qualifiers,
        .is_struct = type_innermost(variable->type)->kind == TYPE_STRUCT,
        /* As in DXC, an array that the code never names is not flattened, though it still reserves
         * a binding for each element. */
        .flattens_arrays = c->options->resources.flatten_arrays &&
                           (variable->is_named || has_rule(c->context, RULE_GLSLANG_BINDINGS)),
    };
    return flatten(c, &declaration, variable->full_name, variable->type, variable->annotations);
}
