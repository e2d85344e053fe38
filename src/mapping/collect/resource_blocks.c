/* The blocks that hold uniform numbers: cbuffers, tbuffers, $Globals, push constants and shader
 * records. */
#include "mapping/collect/resource_collector.h"

static MemoryKind block_memory(const Resource *block)
{
    switch (block->kind) {
    case RESOURCE_PUSH_CONSTANTS: return MEMORY_PUSH;
    case RESOURCE_SHADER_RECORD: return MEMORY_STORAGE;
    case RESOURCE_STORAGE_BUFFER: return MEMORY_TEXTURE;
    default: return block->origin == ORIGIN_GLOBALS ? MEMORY_GLOBALS : MEMORY_UNIFORM;
    }
}

/* Makes the block push constants or a shader record if an attribute asks for that. Returns the
 * attribute, or null. */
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
        diag_warning(c->context, WARNING_NOT_DXC, push->loc,
                     "DXC allows only one block of push constants, and '%s' is the first",
                     c->push_constants->name->text);
    }
    if (push)
        c->push_constants = block;
    return attribute;
}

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

void finish_buffer_block(ResourceCollector *c, const BufferBlock *source)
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

void add_member(ResourceCollector *c, const Variable *variable, UniformOrigin *origin)
{
    Resource *block = block_for(c, variable);
    const Attribute *binding = attribute_find(variable->annotations, ATTRIBUTE_BINDING);
    if (binding && !(variable->type->holds & HOLDS_RESOURCE)) {
        diag_error(c->context, binding->loc, "'%s' is a member of '%s', so it has no binding",
                   variable->name->text, block->name->text);
        diag_help(c->context, "declare it in a cbuffer, and put [[vk::binding]] before that");
    }
    if (type_is_unsized(variable->type))
        diag_error(c->context, variable->loc, "the array '%s' needs a length",
                   variable->name->text);

    Field field = {
        .name = variable->full_name,
        .type = variable->type,
        .qualifiers = variable->qualifiers | (variable->has_rows_within ? QUALIFIER_ROW_MAJOR : 0),
        .loc = variable->loc,
        .annotations = variable->annotations,
        .notes = annotations_notes(variable->annotations),
        .states_order = has_rule(c->context, RULE_INHERITED_ORDER),
    };
    read_offset(c, &field, variable);
    origin->block = block;
    origin->field = block->type->record->fields.count;
    VEC_PUSH(c->context, &block->type->record->fields, field);
}

bool add_whole_block(ResourceCollector *c, const Variable *variable, UniformOrigin *origin)
{
    if (!variable->annotations || !variable->annotations->attributes.count)
        return false;
    Resource *block = new_resource(c->context, variable->full_name, variable->loc, variable->type);
    const Attribute *attribute = read_block_kind(c, block, variable->annotations);
    if (!attribute)
        return false;
    block->notes = annotations_notes(variable->annotations);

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

void finish_globals(const ResourceCollector *c, const VariableList *globals)
{
    read_globals_binding(c, globals);
    type_complete(c->context, c->globals->type);
    lay_out_block(c, c->globals, c->globals->type);
}
