/* The explanation of resources: their bindings, and their buffers byte by byte. */
#include "interface/resource.h"
#include "report/explanation.h"

#include <stdlib.h>

typedef struct {
    Context *context;
    Item *item;
    uint32_t end; /* of the bytes accounted for */
    uint32_t span_count;
} Survey;

static void add_span(Survey *s, Span span)
{
    LIMIT_CHECK(s->context, REPORTED_MEMBERS, ++s->span_count, span.loc);
    if (span.offset > s->end)
        VEC_PUSH(s->context, &s->item->spans,
                 (Span){.offset = s->end, .size = span.offset - s->end});
    if (span.size)
        VEC_PUSH(s->context, &s->item->spans, span);
    s->end = MAX(s->end, span.offset + span.size);
}

static const char *stored_type(Context *context, const Layout *layout)
{
    const char *type = type_spelling(context, layout->type);
    if (layout->type->kind == TYPE_ARRAY)
        return string_format(context, "%s, an element every %u bytes", type, layout->stride);
    if (layout->type->kind == TYPE_MATRIX && layout->stride)
        return string_format(context, "%s, a %s every %u bytes", type,
                             layout->is_row_major ? "row" : "column", layout->stride);
    return type;
}

static int compare_offsets(const void *left, const void *right)
{
    const LayoutField *a = *(const LayoutField *const *)left;
    const LayoutField *b = *(const LayoutField *const *)right;
    if (a->offset.value != b->offset.value)
        return a->offset.value < b->offset.value ? -1 : 1;
    return (a > b) - (a < b);
}

static void survey(Survey *s, const Layout *layout, Span span);

/* packoffset may put the fields in any order. */
static void survey_fields(Survey *s, const Layout *layout, Span whole)
{
    const Record *record = layout->type->record;
    const LayoutField **order = NEW_ARRAY(s->context, const LayoutField *, record->fields.count);
    VEC_FOR (i, &record->fields)
        order[i] = &layout->fields[i];
    qsort((void *)order, record->fields.count, sizeof *order, compare_offsets);
    VEC_FOR (i, &record->fields) {
        const LayoutField *place = order[i];
        const Field *field = &record->fields.items[place - layout->fields];
        if (!place->layout || !field->name)
            continue;
        survey(s, place->layout,
               (Span){.offset = whole.offset + place->offset.value,
                      .member = string_format(s->context, "%s%s%s", whole.member,
                                              *whole.member ? "." : "", field->name->text),
                      .why = place->offset.reason ? reason_sentence(place->offset.reason) : NULL,
                      .loc = field->loc});
    }
}

static void survey(Survey *s, const Layout *layout, Span span)
{
    if (layout->type->kind == TYPE_STRUCT) {
        survey_fields(s, layout, span);
        return;
    }
    span.size = layout->size;
    span.type = stored_type(s->context, layout);
    add_span(s, span);
}

/* Of an unsized array, one element is shown. */
static void survey_buffer(Survey *s, const Layout *layout)
{
    bool repeats = layout->type->kind == TYPE_ARRAY;
    s->end = 0;
    survey(s, repeats ? layout->element : layout,
           (Span){.member = repeats ? "[i]" : "", .loc = s->item->loc});
    if (repeats)
        add_span(s, (Span){.offset = layout->stride});
}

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

static Item resource_item(Context *context, const Resource *resource)
{
    Item item = {.type = declared_type(context, resource),
                 .name = resource->name->text,
                 .source = register_text(context, &resource->reg),
                 .outcome = resource_kind_name(resource->kind),
                 .loc = resource->loc,
                 .is_live = resource->is_live};
    const char *set = string_format(context, "set %u", resource->set.value);
    const char *binding = string_format(context, "binding %u", resource->binding.value);
    if (resource->binding.reason != REASON_NONE)
        item.outcome = string_format(context, "%s at %s, %s", item.outcome, set, binding);
    item_add_fact(context, &item, set, resource->set.reason);
    item_add_fact(context, &item, binding, resource->binding.reason);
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

static Item constant_item(Context *context, const SpecConstant *constant)
{
    Text outcome = {.context = context};
    text_format(&outcome, "specialization constant %u, by default ", constant->id);
    scalar_print(&outcome, constant->value);
    return (Item){.type = type_spelling(context, constant->type),
                  .name = constant->name->text,
                  .outcome = text_string(&outcome),
                  .loc = constant->loc,
                  .is_live = constant->is_live};
}

/* Adds the item, unless an earlier stage has it too. Returns whether it did. */
static bool add_once(Context *context, Items *items, Map *places, Item item)
{
    const Name *key = name_format(context, "%s %s %s", item.type, item.name, item.outcome);
    const uint32_t *earlier = map_get(places, key);
    if (earlier) {
        items->items[*earlier].is_live |= item.is_live;
        return false;
    }
    map_put(context, places, key, arena_copy(context, &items->count, sizeof items->count));
    VEC_PUSH(context, items, item);
    return true;
}

void explain_resources(Context *context, const Modules *modules, Items *items)
{
    Map places = {0};
    Survey s = {.context = context};
    VEC_FOR (i, modules) {
        const Interface *interface = modules->items[i].interface;
        VEC_FOR (j, &interface->resources) {
            const Resource *resource = interface->resources.items[j];
            if (resource_is_listed(resource) &&
                add_once(context, items, &places, resource_item(context, resource)) &&
                resource->layout) {
                s.item = &VEC_LAST(items);
                survey_buffer(&s, resource->layout);
            }
        }
        VEC_FOR (j, &interface->constants)
            add_once(context, items, &places,
                     constant_item(context, interface->constants.items[j]));
    }
}
