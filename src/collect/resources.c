/* Turns uniform variables into resources, in the order in which DXC numbers them: that of their
 * declarations, with $Globals at its first member and a cbuffer after the resources inside it. */
#include "collect/resources.h"

typedef struct {
    Context *context;
    const Options *options;
    Collected *collected;
    Resource *globals, *push_constants;
    Map blocks;             /* from a BufferBlock to its Resource */
    uint32_t part_count;    /* of all that has been flattened */
    bool arrays_are_spread; /* an array takes a binding for each element */
} ResourceCollector;

/* What the resources of one declaration have in common. */
typedef struct {
    const Annotations *annotations;
    Loc loc;
    Qualifiers qualifiers;
    bool is_struct, flattens_arrays;
    Resource *first;
    uint32_t span;
} ResourceDeclaration;

static void list_resource(const Collected *collected, Resource *resource)
{
    Interface *interface = collected->interface;
    LIMIT_CHECK(interface->context, RESOURCES, interface->resources.count + 1, resource->loc);
    VEC_PUSH(interface->context, &interface->resources, resource);
}

static Resource *new_resource(Context *context, const Name *name, Loc loc, const Type *type)
{
    Resource *resource = NEW(context, Resource);
    resource->name = name;
    resource->loc = loc;
    resource->type = type;
    resource->count = resource->part_span = 1;
    resource->first_part = resource;
    return resource;
}

/* Registers and attributes */

static bool is_for_stage(const Name *profile, Stage stage)
{
    return stage != STAGE_LIBRARY && ascii_lower(profile->text[0]) == stage_info(stage)->profile[0];
}

/* The register that gives an offset, or the one that gives a binding. That of this stage's profile
 * goes before the others. */
static const RegisterAnnotation *find_register(const ResourceCollector *c,
                                               const Annotations *annotations, bool offset)
{
    const RegisterAnnotation *first = NULL;
    for (uint32_t i = 0; annotations && i < annotations->registers.count; i++) {
        const RegisterAnnotation *annotation = &annotations->registers.items[i];
        if ((annotation->kind == 'c') != offset)
            continue;
        if (has_rule(c->context, RULE_FIRST_REGISTER) ||
            (annotation->profile && is_for_stage(annotation->profile, c->options->stage)))
            return annotation;
        if (!first)
            first = annotation;
    }
    return first;
}

static Number attribute_number(const ResourceCollector *c, const Attribute *attribute,
                               uint32_t index, Reason reason)
{
    int64_t value = attribute_integer(attribute, index);
    if (value < 0 || value > UINT32_MAX)
        diag_error(c->context, attribute->loc, "[[%s]] takes a number from 0 to %u",
                   attribute_name(attribute->kind), UINT32_MAX);
    return (Number){(uint32_t)value, reason, attribute->loc};
}

static void read_binding(const ResourceCollector *c, Resource *resource,
                         const Annotations *annotations)
{
    const RegisterAnnotation *annotation = find_register(c, annotations, false);
    if (annotation) {
        resource->reg.loc = annotation->loc;
        resource->reg.has_number = annotation->kind != 0;
        resource->reg.has_space = annotation->has_space;
        resource->reg.number = annotation->number;
        resource->reg.space = annotation->space;
        if (annotation->kind)
            resource->reg.kind = annotation->kind;
    }

    const Attribute *binding = attribute_find(annotations, ATTRIBUTE_BINDING);
    if (!binding)
        return;
    if (!binding->omits_binding)
        resource->binding = attribute_number(c, binding, 0, REASON_BINDING_ATTRIBUTE);
    if (binding->arguments.count > 1)
        resource->set = attribute_number(c, binding, 1, REASON_SET_ATTRIBUTE);
    else if (!binding->omits_set && has_rule(c->context, RULE_GLSLANG_SETS))
        resource->set = (Number){0, REASON_SET_OMITTED, binding->loc};
}

static void read_format(const ResourceCollector *c, Resource *resource,
                        const Annotations *annotations)
{
    const Attribute *attribute = attribute_find(annotations, ATTRIBUTE_IMAGE_FORMAT);
    if (!attribute)
        return;

    const char *name = attribute_string(attribute, 0)->text;
    const Type *image = type_innermost(resource->type);
    uint32_t format;
    if (!image_format_find(name, &format)) {
        diag_error(c->context, attribute->loc, "unknown image format '%s'", name);
        Speller speller = {.word = name};
        for (uint32_t i = 0; image_format_name(i); i++)
            speller_offer(&speller, image_format_name(i));
        diag_suggest(c->context, &speller);
    } else if (resource->is_writable && !image_format_fits(format, image)) {
        diag_error(c->context, resource->loc, "an image of format '%s' cannot hold texels of '%s'",
                   name, type_spelling(c->context, image->element));
    } else if (resource->is_writable) {
        resource->format = (Number){format, REASON_FORMAT_ATTRIBUTE, attribute->loc};
    }
}

static void read_attachment(const ResourceCollector *c, Resource *resource,
                            const Annotations *annotations)
{
    const Attribute *index = attribute_find(annotations, ATTRIBUTE_INPUT_ATTACHMENT_INDEX);
    if (index) {
        resource->attachment_index = attribute_number(c, index, 0, REASON_ATTACHMENT_ATTRIBUTE);
        return;
    }
    diag_warning(c->context, WARNING_MISSING_ATTACHMENT_INDEX, resource->loc,
                 "'%s' does not say which attachment it reads", resource->name->text);
    diag_help(c->context, "put [[vk::input_attachment_index(N)]] before it");
}

static void read_combination(const ResourceCollector *c, Resource *resource,
                             const Annotations *annotations)
{
    bool is_forced =
        c->options->resources.combined_samplers && has_rule(c->context, RULE_ALL_TEXTURES_COMBINE);
    resource->is_paired = attribute_find(annotations, ATTRIBUTE_COMBINED_IMAGE_SAMPLER) != NULL;
    if (resource->kind == RESOURCE_SAMPLED_IMAGE && (resource->is_paired || is_forced))
        resource->kind = RESOURCE_COMBINED_IMAGE_SAMPLER;
}

/* Makes a block push constants or a shader record if an attribute asks, and returns that. */
static const Attribute *read_block_kind(ResourceCollector *c, Resource *block,
                                        const Annotations *annotations)
{
    const Attribute *push = attribute_find(annotations, ATTRIBUTE_PUSH_CONSTANT);
    const Attribute *attribute =
        push ? push : attribute_find(annotations, ATTRIBUTE_SHADER_RECORD_EXT);
    if (!attribute)
        attribute = attribute_find(annotations, ATTRIBUTE_SHADER_RECORD_NV);
    if (!attribute)
        return NULL;

    block->kind = push ? RESOURCE_PUSH_CONSTANTS : RESOURCE_SHADER_RECORD;
    if (push && c->push_constants) {
        diag_error(c->context, push->loc, "a shader has only one block of push constants");
        diag_note(c->context, c->push_constants->loc, "'%s' is the first",
                  c->push_constants->name->text);
        diag_help(c->context, "put the members of both in one struct");
    }
    if (push)
        c->push_constants = block;
    return attribute;
}

/* Objects */

static MemoryKind block_memory(const Resource *block)
{
    switch (block->kind) {
    case RESOURCE_PUSH_CONSTANTS: return MEMORY_PUSH;
    case RESOURCE_SHADER_RECORD: return MEMORY_STORAGE;
    case RESOURCE_STORAGE_BUFFER: return MEMORY_TEXTURE;
    default: return block->origin == ORIGIN_GLOBALS ? MEMORY_GLOBALS : MEMORY_UNIFORM;
    }
}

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
        resource->count *= level->count;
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
    if (is_sampler_heap && context->options->resources.native_heaps &&
        !type_is_family(object, FAMILY_SAMPLER))
        diag_error(context, loc,
                   "with -fspv-use-descriptor-heap, the heap of samplers cannot hold '%s'",
                   type_spelling(context, object));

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

/* glslang counts on from what is stated, and then treats each part as a resource of its own. */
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

/* `own` is the annotations of the field that it is, or else those of the declaration. */
static Resource *add_object(ResourceCollector *c, ResourceDeclaration *declaration,
                            const Name *name, const Type *type, const Annotations *own)
{
    Resource *resource = new_object(c->collected, name, declaration->loc, type);
    resource->is_coherent = declaration->qualifiers & QUALIFIER_COHERENT;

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
            tree.parts[i] = flatten(c, declaration, path, field->type, field->annotations);
        }
    } else if (type->count) {
        tree.parts = new_parts(c, declaration, type->count);
        for (uint32_t i = 0; i < type->count; i++) {
            const Name *path = name_format(c->context, "%s[%u]", name->text, i);
            tree.parts[i] = flatten(c, declaration, path, type->element, own);
        }
    } else {
        diag_error(c->context, declaration->loc,
                   "'%s' is an array of structs that hold resources, so it needs a length",
                   name->text);
    }
    return tree;
}

/* Blocks */

static Resource *new_block(const ResourceCollector *c, const Name *name, Loc loc,
                           ResourceOrigin origin)
{
    Resource *block = new_resource(c->context, name, loc, type_new_struct(c->context, name, loc));
    block->origin = origin;
    block->type->record->is_globals = origin == ORIGIN_GLOBALS;
    block->reg.kind = 'b';
    return block;
}

static void lay_out_block(const ResourceCollector *c, Resource *block, const Type *type)
{
    Layouts *layouts = c->collected->interface->layouts;
    block->layout = type_is_family(block->type, FAMILY_CONSTANTS)
                        ? layout_of_contents(layouts, type, block->type, block_memory(block))
                        : layout_of(layouts, type, 0, block_memory(block));
}

static void finish_buffer_block(ResourceCollector *c, const BufferBlock *source)
{
    Resource *block = map_get(&c->blocks, source);
    if (!block)
        return;
    if (source->is_texture) {
        block->kind = RESOURCE_STORAGE_BUFFER;
        block->reg.kind = 't';
    }
    if (!read_block_kind(c, block, source->annotations))
        read_binding(c, block, source->annotations);
    type_complete(c->context, block->type);
    lay_out_block(c, block, block->type);
    list_resource(c->collected, block);
}

static Resource *block_for(ResourceCollector *c, const Variable *variable)
{
    const BufferBlock *source = variable->block;
    if (source) {
        if (!map_get(&c->blocks, source))
            map_put(c->context, &c->blocks, source,
                    new_block(c, source->name, source->loc, ORIGIN_BLOCK));
        return map_get(&c->blocks, source);
    }
    if (!c->globals) {
        const char *name = has_rule(c->context, RULE_GLSLANG_NAMES) ? "$Global" : "$Globals";
        c->globals = new_block(c, name_of(c->context, name), variable->loc, ORIGIN_GLOBALS);
        list_resource(c->collected, c->globals);
    }
    return c->globals;
}

static void read_offset(const ResourceCollector *c, Field *field, const Variable *variable)
{
    const Annotations *annotations = variable->annotations;
    const Attribute *attribute = attribute_find(annotations, ATTRIBUTE_OFFSET);
    const RegisterAnnotation *row = variable->block ? NULL : find_register(c, annotations, true);
    field->has_offset = true;
    if (attribute)
        field->offset = attribute_number(c, attribute, 0, REASON_OFFSET_STATED).value;
    else if (annotations && annotations->packoffset_loc)
        field->offset = annotations->packoffset;
    else if (row)
        field->offset = MIN(row->number, UINT32_MAX / 16) * 16;
    else
        field->has_offset = false;

    TypeKind kind = field->type->kind;
    bool starts_row = kind == TYPE_MATRIX || kind == TYPE_ARRAY || kind == TYPE_STRUCT;
    if (!attribute && starts_row && field->offset % 16) {
        diag_error(c->context, annotations->packoffset_loc,
                   "'%s' is a '%s', so it must start a register", variable->name->text,
                   type_spelling(c->context, field->type));
        field->has_offset = false;
    }
}

static void add_member(ResourceCollector *c, const Variable *variable, UniformOrigin *origin)
{
    Resource *block = block_for(c, variable);
    const Attribute *binding = attribute_find(variable->annotations, ATTRIBUTE_BINDING);
    if (binding && !(variable->type->holds & HOLDS_RESOURCE)) {
        diag_error(c->context, binding->loc, "'%s' is a member of '%s', so it has no binding",
                   variable->name->text, block->name->text);
        diag_help(c->context, "declare it in a cbuffer, and put [[vk::binding]] before that");
    }
    if (variable->type->kind == TYPE_ARRAY && !variable->type->count)
        diag_error(c->context, variable->loc, "the array '%s' needs a length",
                   variable->name->text);

    Field field = {
        .name = variable->full_name,
        .type = variable->type,
        .qualifiers = variable->qualifiers | (variable->has_rows_within ? QUALIFIER_ROW_MAJOR : 0),
        .loc = variable->loc,
        .annotations = variable->annotations,
        .states_order = has_rule(c->context, RULE_INHERITED_ORDER),
    };
    read_offset(c, &field, variable);
    origin->block = block;
    origin->field = block->type->record->fields.count;
    VEC_PUSH(c->context, &block->type->record->fields, field);
}

/* A struct or a ConstantBuffer that is all the push constants, or a shader record. */
static bool add_whole_block(ResourceCollector *c, const Variable *variable, UniformOrigin *origin)
{
    if (!variable->annotations || !variable->annotations->attributes.count)
        return false;
    Resource *block = new_resource(c->context, variable->full_name, variable->loc, variable->type);
    const Attribute *attribute = read_block_kind(c, block, variable->annotations);
    if (!attribute)
        return false;

    const Type *contents = variable->type;
    if (type_is_family(contents, FAMILY_CONSTANTS)) {
        contents = contents->element;
        origin->resources.resource = block;
        map_put(c->context, &c->collected->resources->unbound, variable->type, block);
    } else {
        origin->block = block;
        origin->field = WHOLE_BLOCK;
    }
    if (contents->kind != TYPE_STRUCT || (contents->holds & (HOLDS_RESOURCE | HOLDS_OPAQUE)))
        diag_error(c->context, attribute->loc,
                   "[[%s]] needs a struct without resources, not a '%s'",
                   attribute_name(attribute->kind), type_spelling(c->context, contents));
    else
        lay_out_block(c, block, contents);
    list_resource(c->collected, block);
    return true;
}

/* Variables */

static SpecConstant *add_constant(ResourceCollector *c, const Variable *variable)
{
    const Attribute *id = attribute_find(variable->annotations, ATTRIBUTE_CONSTANT_ID);
    const Expr *value = variable->initializer;
    SpecConstant *constant = NEW(c->context, SpecConstant);
    constant->name = variable->full_name;
    constant->loc = variable->loc;
    constant->type = variable->type;
    constant->id = attribute_number(c, id, 0, REASON_NONE).value;

    if (variable->type->kind != TYPE_SCALAR && variable->type->kind != TYPE_ENUM)
        diag_error(c->context, variable->loc, "a specialization constant is a scalar, not a '%s'",
                   type_spelling(c->context, variable->type));
    else if (!value || value->kind != EXPR_CONSTANT)
        diag_error(c->context, value ? value->loc : variable->loc,
                   "the specialization constant '%s' needs a default that is a plain constant",
                   variable->name->text);
    else
        constant->value = value->values[0];
    VEC_PUSH(c->context, &c->collected->interface->constants, constant);
    return constant;
}

static void add_variable(ResourceCollector *c, const Variable *variable)
{
    UniformOrigin *origin = NEW(c->context, UniformOrigin);
    map_put(c->context, &c->collected->resources->uniforms, variable, origin);
    if (variable->storage == STORAGE_SPECIALIZATION) {
        origin->constant = add_constant(c, variable);
        return;
    }
    if (!variable->name || add_whole_block(c, variable, origin))
        return;

    /* An empty struct takes no memory, but its block still takes a binding. */
    bool is_empty = type_innermost(variable->type)->kind == TYPE_STRUCT && !variable->type->holds;
    if (is_empty || layout_takes_memory(variable->type))
        add_member(c, variable, origin);
    ResourceDeclaration declaration = {
        .annotations = variable->annotations,
        .loc = variable->loc,
        .qualifiers = variable->qualifiers,
        .is_struct = type_innermost(variable->type)->kind == TYPE_STRUCT,
        /* As in DXC, an array that nothing names keeps its bindings, but stays an array. */
        .flattens_arrays = c->options->resources.flatten_arrays &&
                           (variable->is_named || has_rule(c->context, RULE_GLSLANG_BINDINGS)),
    };
    origin->resources =
        flatten(c, &declaration, variable->full_name, variable->type, variable->annotations);
}

/* glslang's attribute for the binding of $Global can stand on any global. */
static void read_globals_binding(const ResourceCollector *c, const VariableList *globals)
{
    VEC_FOR (i, globals) {
        const Attribute *binding =
            attribute_find(globals->items[i]->annotations, ATTRIBUTE_GLOBALS_BINDING);
        if (!binding)
            continue;
        c->globals->binding = attribute_number(c, binding, 0, REASON_BINDING_GLOBALS_ATTRIBUTE);
        if (binding->arguments.count > 1)
            c->globals->set = attribute_number(c, binding, 1, REASON_SET_GLOBALS_ATTRIBUTE);
    }
}

static bool is_uniform(const Variable *variable)
{
    return variable->storage == STORAGE_UNIFORM || variable->storage == STORAGE_SPECIALIZATION;
}

/* In DXC, one struct of resources makes every array leave room for its elements. */
static bool are_arrays_spread(const Options *options, const VariableList *globals)
{
    if (options->resources.flatten_arrays)
        return true;
    VEC_FOR (i, globals) {
        const Type *type = type_innermost(globals->items[i]->type);
        if (is_uniform(globals->items[i]) && type->kind == TYPE_STRUCT &&
            (type->holds & HOLDS_RESOURCE))
            return !language_has_rule(options->language, RULE_GLSLANG_BINDINGS);
    }
    return false;
}

void collect_resources(Collected *collected)
{
    Interface *interface = collected->interface;
    const VariableList *globals = &collected->unit->globals;
    ResourceCollector c = {
        .context = interface->context,
        .options = interface->options,
        .collected = collected,
        .arrays_are_spread = are_arrays_spread(interface->options, globals),
    };
    collected->resources = NEW(c.context, ResourceOrigins);
    interface->layouts = layouts_new(c.context);

    VEC_FOR (i, globals) {
        const Variable *variable = globals->items[i];
        const BufferBlock *block = variable->block;
        if (is_uniform(variable))
            add_variable(&c, variable);
        if (block && block->members.count && VEC_LAST(&block->members) == variable)
            finish_buffer_block(&c, block);
    }
    VariableList parameters = collected_uniform_parameters(collected);
    VEC_FOR (i, &parameters)
        add_variable(&c, parameters.items[i]);

    if (c.globals) {
        read_globals_binding(&c, globals);
        type_complete(c.context, c.globals->type);
        lay_out_block(&c, c.globals, c.globals->type);
    }
    if (c.options->resources.auto_map && !diag_failed(c.context))
        collect_used_in_text(collected);
}
