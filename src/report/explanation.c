/* The explanation of each stage's inputs and outputs, and of what joins the stages. */
#include "report/explanation.h"

void item_add_fact(Context *context, Item *item, const char *what, Reason reason)
{
    if (reason != REASON_NONE)
        VEC_PUSH(context, &item->facts, (Fact){what, reason_sentence(reason)});
}

static const char *run_of(Context *context, const char *noun, uint32_t first, uint32_t count)
{
    if (count > 1)
        return string_format(context, "%ss %u to %u", noun, first, first + count - 1);
    return string_format(context, "%s %u", noun, first);
}

static void explain_builtin(Context *context, Item *item, const Element *element)
{
    const Varying *varying = item->varying;
    const char *name = builtin_words(context, varying->builtin.value);
    item->outcome = string_format(context, "built-in %s", name);
    if (element && varying_is_packed(varying)) {
        item->offset = element->offset;
        item->outcome =
            string_format(context, "%s, %s", item->outcome,
                          run_of(context, "element", element->offset, element->type->leaf_count));
    }
    item_add_fact(context, item, "a built-in", varying->builtin.reason);
}

static void explain_location(Context *context, Item *item)
{
    const Varying *varying = item->varying;
    item->outcome =
        varying->location.reason == REASON_NONE
            ? "dropped, since nothing reads it"
            : run_of(context, "location", varying->location.value, location_count(varying->type));
    item_add_fact(context, item, "no built-in", varying->ordinary);
    item_add_fact(context, item, item->outcome, varying->location.reason);
    item_add_fact(context, item, string_format(context, "component %u", varying->component.value),
                  varying->component.reason);
    item_add_fact(context, item,
                  string_format(context, "blend index %u", varying->blend_index.value),
                  varying->blend_index.reason);
}

/* The element is null for a varying that the compiler added. */
static void add_varying(Context *context, StageView *view, const Varying *varying,
                        const Element *element)
{
    bool is_own = element && element->varying == varying;
    Item item = {.type = type_spelling(context, is_own ? element->type : varying->type),
                 .name = element ? element->path : "(added)",
                 .loc = element ? element->loc : NO_LOC,
                 .is_live = varying->is_live,
                 .varying = varying};
    if (element && !is_own)
        item.name = string_format(context, "%s (a copy of part)", item.name);
    if (element && element->semantic.spelling)
        item.source = element->semantic.spelling->text;
    if (varying_is_builtin(varying))
        explain_builtin(context, &item, element);
    else
        explain_location(context, &item);
    if (varying->is_patch || varying->is_per_primitive)
        item.outcome = string_format(context, "%s, per %s", item.outcome,
                                     varying->is_patch ? "patch" : "primitive");
    if (varying->stream)
        item.outcome = string_format(context, "%s, stream %u", item.outcome, varying->stream);
    item_add_fact(context, &item,
                  string_format(context, "captured in buffer %u at byte %u",
                                varying->xfb_buffer.value, varying->xfb_offset.value),
                  varying->xfb_offset.reason);
    Items *items = varying_is_output(varying) ? &view->outputs : &view->inputs;
    VEC_PUSH(context, items, item);
}

static StageView view_of(Context *context, const Entry *entry)
{
    StageView view = {.entry = entry};
    VEC_FOR (i, &entry->modes) {
        const Mode *mode = &entry->modes.items[i];
        Text text = {.context = context};
        for (uint32_t j = 0; j < mode->count; j++)
            text_format(&text, "%u %s", mode->operands[j], j + 1 < mode->count ? "by " : "");
        text_append(&text, mode_words(mode->kind));
        VEC_PUSH(context, &view.modes, text_string(&text));
    }
    VEC_FOR (i, &entry->elements) {
        const Element *element = entry->elements.items[i];
        if (element->varying)
            add_varying(context, &view, element->varying, element);
    }
    VEC_FOR (i, &entry->varyings) {
        const Varying *varying = entry->varyings.items[i];
        if (varying_is_added(varying))
            add_varying(context, &view, varying, varying->element);
    }
    return view;
}

/* What Vulkan matches an output to an input by; null if the item has nothing. */
static const Name *socket_of(Context *context, const Item *item)
{
    const Varying *varying = item->varying;
    if (varying_is_builtin(varying)) {
        uint32_t builtin =
            varying_is(varying, SpvBuiltInFragCoord) ? SpvBuiltInPosition : varying->builtin.value;
        return name_format(context, "built-in %u %u", builtin, item->offset);
    }
    if (varying->location.reason == REASON_NONE)
        return NULL;
    return name_format(context, "location %u %u", varying->location.value,
                       varying->component.value);
}

static void wire_stage(Context *context, Explanation *explanation, uint32_t stage)
{
    const Items *outputs = &explanation->stages.items[stage - 1].outputs;
    const Items *inputs = &explanation->stages.items[stage].inputs;
    Map sockets = {0};
    VEC_FOR (i, outputs) {
        const Name *socket = socket_of(context, &outputs->items[i]);
        if (socket && !map_get(&sockets, socket))
            map_put(context, &sockets, socket, &outputs->items[i]);
    }
    VEC_FOR (i, inputs) {
        const Name *socket = socket_of(context, &inputs->items[i]);
        const Item *output = socket ? map_get(&sockets, socket) : NULL;
        if (output)
            VEC_PUSH(context, &explanation->wires,
                     (Connection){stage, (uint32_t)(output - outputs->items), i});
    }
}

static bool is_new(Context *context, Map *seen, const char *text)
{
    const Name *name = name_of(context, text);
    bool was_seen = map_get(seen, name) != NULL;
    map_put(context, seen, name, name);
    return !was_seen;
}

static Needs needs_of_all(Context *context, const Modules *modules)
{
    Needs all = {0};
    Map seen = {0};
    VEC_FOR (i, modules) {
        Needs needs = module_needs(context, &modules->items[i].words);
        VEC_FOR (j, &needs.capabilities) {
            Capability capability = needs.capabilities.items[j];
            bool is_given = capability.feature && !*capability.feature;
            if (!is_given && is_new(context, &seen, capability.name))
                VEC_PUSH(context, &all.capabilities, capability);
        }
        VEC_FOR (j, &needs.extensions) {
            if (is_new(context, &seen, needs.extensions.items[j]))
                VEC_PUSH(context, &all.extensions, needs.extensions.items[j]);
        }
    }
    return all;
}

Explanation explanation_of(Context *context, const Modules *modules)
{
    Explanation explanation = {.needs = needs_of_all(context, modules)};
    VEC_FOR (i, modules) {
        const Interface *interface = modules->items[i].interface;
        VEC_FOR (j, &interface->entries)
            VEC_PUSH(context, &explanation.stages, view_of(context, interface->entries.items[j]));
        /* The entries of one library are no pipeline. */
        if (i > 0 && explanation.stages.count == i + 1)
            wire_stage(context, &explanation, i);
    }
    explain_resources(context, modules, &explanation.resources);
    return explanation;
}
