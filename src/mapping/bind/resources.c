/* Connects each Resource of the Interface with its global in the IR. The global tells the Resource
 * whether it is live, and the Resource later gives the global its set and binding. */
#include "back/lower/resource/resource.h"
#include "mapping/bind/bind.h"

static bool is_in_module(const Lowerer *l, const void *resource_or_constant)
{
    const IrInst *global = map_get(&l->resources->globals, resource_or_constant);
    return global && (global->flags & (IR_LIVE | IR_KEEP));
}

static bool has_become_combined(const Lowerer *l, const Resource *image)
{
    const IrInst *global = map_get(&l->resources->globals, image);
    const IrType *type = global->type->element;
    return (image->type->kind == TYPE_ARRAY ? type->element : type)->op == SpvOpTypeSampledImage;
}

/* The built-in that a resource is under -fspv-use-descriptor-heap; otherwise zero. */
static uint32_t heap_builtin(const Lowerer *l, const Resource *resource)
{
    if (!l->context->options->resources.native_heaps)
        return 0;
    return resource->origin == ORIGIN_RESOURCE_HEAP  ? SPV_BUILTIN_RESOURCE_HEAP
           : resource->origin == ORIGIN_SAMPLER_HEAP ? SPV_BUILTIN_SAMPLER_HEAP
                                                     : 0;
}

/* Under -fspv-use-descriptor-heap a heap is a built-in with no binding, so it is removed from the
 * Interface. Its counters stay. */
static void unlist_native_heaps(Lowerer *l)
{
    Interface *interface = l->collected->interface;
    uint32_t kept = 0;
    VEC_FOR (i, &interface->resources) {
        Resource *resource = interface->resources.items[i];
        uint32_t builtin = heap_builtin(l, resource);
        if (builtin)
            ir_decorate_word(l->module, descriptor_global(l, resource), SpvDecorationBuiltIn,
                             builtin);
        else
            interface->resources.items[kept++] = resource;
    }
    interface->resources.count = kept;
}

void bind_resource_liveness(Lowerer *l)
{
    Interface *interface = l->collected->interface;
    VEC_FOR (i, &interface->resources) {
        Resource *resource = interface->resources.items[i];
        resource->is_live = is_in_module(l, resource);
        if (resource->counter && is_in_module(l, resource->counter))
            collect_counter(l->collected, resource->counter);
        if (resource->is_live && resource->kind == RESOURCE_SAMPLED_IMAGE &&
            has_become_combined(l, resource))
            resource->kind = RESOURCE_COMBINED_IMAGE_SAMPLER;
    }
    unlist_native_heaps(l);
    VEC_FOR (i, &interface->constants)
        interface->constants.items[i]->is_live = is_in_module(l, interface->constants.items[i]);
}

static void append_arguments(Text *text, const Type *object)
{
    Qualifiers norm = object->element_qualifiers & (QUALIFIER_UNORM | QUALIFIER_SNORM);
    const char *element = type_spelling(text->context, object->element);
    text_format(text, ":<%s%s%s", norm ? qualifier_spelling(norm) : "", norm ? " " : "", element);
    if (object->count)
        text_format(text, ",%u", object->count);
    text_format(text, "%s>", element[strlen(element) - 1] == '>' ? " " : "");
}

/* The HLSL type as -fspv-reflect spells it, such as "structuredbuffer:<Light>". */
static const Name *user_type(const Lowerer *l, const Resource *resource)
{
    Context *context = l->context;
    const Type *type = type_innermost(resource->type);
    if (type->kind == TYPE_STRUCT)
        return name_of(context, resource->kind == RESOURCE_UNIFORM_BUFFER ? "cbuffer" : "tbuffer");

    Text text = {.context = context};
    for (const char *c = object_info(type->object)->name; *c; c++)
        text_append_char(&text, ascii_lower(*c));
    const Annotations *written = map_get(&l->collected->resources->annotations, resource);
    if (type->element && !(written && written->omits_texel))
        append_arguments(&text, type);
    return name_of(context, text_string(&text));
}

static void add_reflection(Lowerer *l, IrInst *global, const Resource *resource)
{
    IrModule *m = l->module;
    IrDetails *details = ir_details(m, global);
    if (resource->origin != ORIGIN_COUNTER && resource->kind != RESOURCE_SAMPLER &&
        !has_rule(l->context, RULE_NO_USER_TYPES))
        ir_add_decoration(m, &details->decorations, SpvDecorationUserTypeGOOGLE,
                          IR_ARGS(ir_literal_string(m, user_type(l, resource))));
    if (resource->counter && resource->counter->is_live)
        ir_add_decoration(m, &details->decorations, SpvDecorationCounterBuffer,
                          IR_ARGS(details->counter));
}

/* Appends the global of a live resource, unless it is there already. The resource may be null. */
static void add_once(Lowerer *l, IrList *globals, Map *added, const Resource *resource)
{
    if (!resource || !resource->is_live || map_get(added, resource))
        return;
    map_put(l->context, added, resource, resource);
    VEC_PUSH(l->context, globals, map_get(&l->resources->globals, resource));
}

/* Lowering makes a resource's variable when the code first names it, but cross compilers such as
 * SPIRV-Cross number their slots in the module's order. So the globals are sorted into the order of
 * declaration: specialization constants, then resources, each after its counter, then the rest. */
static void order_globals(Lowerer *l)
{
    const Interface *interface = l->collected->interface;
    IrList ordered = {0};
    VEC_FOR (i, &interface->constants) {
        if (interface->constants.items[i]->is_live)
            VEC_PUSH(l->context, &ordered,
                     map_get(&l->resources->globals, interface->constants.items[i]));
    }
    Map added = {0};
    VEC_FOR (i, &interface->resources) {
        add_once(l, &ordered, &added, interface->resources.items[i]->counter);
        add_once(l, &ordered, &added, interface->resources.items[i]);
    }
    VEC_FOR (i, &l->module->globals) {
        IrInst *global = l->module->globals.items[i];
        if (!map_get(&l->resources->resources, global) &&
            !ir_decoration_of(global, SpvDecorationSpecId))
            VEC_PUSH(l->context, &ordered, global);
    }
    l->module->globals = ordered;
}

static void decorate_binding(Lowerer *l, IrInst *global, const Resource *resource)
{
    ir_decorate_word(l->module, global, SpvDecorationDescriptorSet, resource->set.value);
    ir_decorate_word(l->module, global, SpvDecorationBinding, resource->binding.value);
}

void bind_resource_numbers(Lowerer *l)
{
    const Interface *interface = l->collected->interface;
    order_globals(l);
    VEC_FOR (i, &interface->resources) {
        const Resource *resource = interface->resources.items[i];
        if (!resource->is_live || !resource_has_descriptor(resource))
            continue;
        IrInst *global = map_get(&l->resources->globals, resource);
        decorate_binding(l, global, resource);
        if (interface->options->reflect_decorations)
            add_reflection(l, global, resource);
    }
    VEC_FOR (i, &l->resources->views) {
        IrInst *view = l->resources->views.items[i].view;
        const Resource *resource = map_get(&l->resources->resources, view);
        if (heap_builtin(l, resource))
            ir_decorate_word(l->module, view, SpvDecorationBuiltIn, heap_builtin(l, resource));
        else
            decorate_binding(l, view, resource);
    }
}
