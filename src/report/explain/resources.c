/* The explanation of resources and their bindings. */
#include "mapping/interface/resource.h"
#include "report/explain/explanation.h"

static const char *register_text(Context *context, const Register *reg)
{
    if (reg->has_number && reg->has_space)
        return string_format(context, "register(%c%u, space%u)", reg->kind, reg->number,
                             reg->space);
    if (reg->has_number)
        return string_format(context, "register(%c%u)", reg->kind, reg->number);
    return reg->has_space ? string_format(context, "register(space%u)", reg->space) : NULL;
}

static const char *declared_type(Context *context, const Resource *resource)
{
    if (resource->origin == ORIGIN_BLOCK || resource->origin == ORIGIN_GLOBALS)
        return resource->kind == RESOURCE_STORAGE_BUFFER ? "tbuffer" : "cbuffer";
    return resource->origin == ORIGIN_COUNTER ? "counter" : type_spelling(context, resource->type);
}

static ExplainedItem resource_item(Context *context, const Resource *resource)
{
    ExplainedItem item = {.type = declared_type(context, resource),
                          .name = resource->name->text,
                          .source = register_text(context, &resource->reg),
                          .outcome = resource_kind_name(resource->kind),
                          .loc = resource->loc,
                          .is_live = resource->is_live};
    const char *set = string_format(context, "set %u", resource->set.value);
    const char *binding = string_format(context, "binding %u", resource->binding.value);
    if (resource->binding.reason != REASON_NONE)
        item.outcome = string_format(context, "%s at %s, %s", item.outcome, set, binding);
    item_add_outcome_fact(context, &item, set, resource->set.reason);
    item_add_outcome_fact(context, &item, binding, resource->binding.reason);
    if (resource->format.reason != REASON_NONE)
        item_add_fact(
            context, &item,
            string_format(context, "format %s", image_format_name(resource->format.value)),
            resource->format.reason);
    item_add_fact(context, &item,
                  string_format(context, "input attachment %u", resource->attachment_index.value),
                  resource->attachment_index.reason);
    return item;
}

static ExplainedItem constant_item(Context *context, const SpecConstant *constant)
{
    Text outcome = {.context = context};
    text_format(&outcome, "specialization constant %u, by default ", constant->id);
    scalar_print(&outcome, constant->value);
    return (ExplainedItem){.type = type_spelling(context, constant->type),
                           .name = constant->name->text,
                           .outcome = text_string(&outcome),
                           .loc = constant->loc,
                           .is_live = constant->is_live};
}

/* Adds the item unless an earlier stage has added an equal one, and returns whether it was added.
 * `indices` maps each item's description to its index. */
static bool add_once(Context *context, ExplainedItems *items, Map *indices, ExplainedItem item)
{
    const Name *key = name_format(context, "%s %s %s", item.type, item.name, item.outcome);
    const uint32_t *earlier = map_get(indices, key);
    if (earlier) {
        items->items[*earlier].is_live |= item.is_live;
        return false;
    }
    map_put(context, indices, key, arena_copy(context, &items->count, sizeof items->count));
    VEC_PUSH(context, items, item);
    return true;
}

void explain_resources(Context *context, const Modules *modules, ExplainedItems *items)
{
    Map indices = {0};
    uint32_t span_count = 0;
    VEC_FOR (i, modules) {
        const Interface *interface = modules->items[i].interface;
        VEC_FOR (j, &interface->resources) {
            const Resource *resource = interface->resources.items[j];
            if (resource_is_listed(resource) &&
                add_once(context, items, &indices, resource_item(context, resource)) &&
                resource->layout)
                explain_bytes(context, &VEC_LAST(items), resource->layout, &span_count);
        }
        VEC_FOR (j, &interface->constants)
            add_once(context, items, &indices,
                     constant_item(context, interface->constants.items[j]));
    }
}
