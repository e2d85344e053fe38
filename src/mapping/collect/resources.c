/* Turns uniform variables into resources, in the order in which DXC numbers them: that of their
 * declarations, with $Globals at its first member and a cbuffer after the resources inside it. */
#include "mapping/collect/resource_collector.h"

void list_resource(const Collected *collected, Resource *resource)
{
    Interface *interface = collected->interface;
    LIMIT_CHECK(interface->context, RESOURCES, interface->resources.count + 1, resource->loc);
    VEC_PUSH(interface->context, &interface->resources, resource);
}

Resource *new_resource(Context *context, const Name *name, Loc loc, const Type *type)
{
    Resource *resource = NEW(context, Resource);
    resource->name = name;
    resource->loc = loc;
    resource->type = type;
    resource->count = resource->part_span = 1;
    resource->first_part = resource;
    return resource;
}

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
    origin->resources = add_objects(c, variable);
}

static bool is_uniform(const Variable *variable)
{
    return variable->storage == STORAGE_UNIFORM || variable->storage == STORAGE_SPECIALIZATION;
}

/* Whether each array of resources reserves a binding for every element. In DXC, a single struct of
 * resources anywhere among the globals has that effect on all arrays. */
static bool are_arrays_spread(const Options *options, const VariableList *globals)
{
    if (options->resources.flatten_arrays)
        return true;
    VEC_FOR (i, globals) {
        const Type *type = type_innermost(globals->items[i]->type);
        if (is_uniform(globals->items[i]) && type->kind == TYPE_STRUCT &&
            (type->holds & HOLDS_RESOURCE))
            return !language_has_rule(options->front.language, RULE_GLSLANG_BINDINGS);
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

    if (c.globals)
        finish_globals(&c, globals);
    if (c.options->resources.auto_map && !diag_failed(c.context))
        collect_used_in_text(collected);
}
