/* Finds which output feeds which input in an explained pipeline. Each row of a varying becomes a
 * Port, and a Wire joins two ports that have the same location or built-in. That is how Vulkan
 * matches them, so the diagram shows what the device will do. */
#include "report/explain/explanation.h"

/* The subscripts that reach a row, such as "[1][2]". */
static const char *subscripts(Context *context, const Type *type, uint32_t row)
{
    Text text = {.context = context};
    for (; type->kind == TYPE_ARRAY; type = type->element) {
        text_format(&text, "[%u]", row / row_count(type->element));
        row %= row_count(type->element);
    }
    if (row_count(type) > 1)
        text_format(&text, "[%u]", row);
    return text_string(&text);
}

static void place_builtin(Context *context, Port *port, const Type *type, uint32_t row)
{
    const ExplainedItem *item = port->item;
    const Varying *varying = item->varying;
    uint32_t builtin =
        varying_is(varying, SpvBuiltInFragCoord) ? SpvBuiltInPosition : varying->builtin.value;
    uint32_t first = 0;
    if (item->element && varying_is_packed(varying)) {
        uint32_t width = row_type(context, type)->leaf_count;
        first = item->element->offset + row * width;
        port->outcome = string_format(context, "built-in %s, %s", builtin_words(context, builtin),
                                      range_text(context, "element", first, width));
    }
    port->match_key = name_format(context, "built-in %u %u", builtin, first);
}

static void place_location(Context *context, Port *port, const Type *type, uint32_t row)
{
    const Varying *varying = port->item->varying;
    uint32_t width = location_count(row_type(context, type));
    uint32_t first = varying->location.value + row * width;
    port->outcome = range_text(context, "location", first, width);
    if (varying->component.reason)
        port->outcome =
            string_format(context, "%s, component %u", port->outcome, varying->component.value);
    port->match_key = name_format(context, "location %u %u", first, varying->component.value);
}

static void add_ports(Context *context, Ports *ports, const ExplainedItem *item)
{
    const Varying *varying = item->varying;
    const Type *type = item->element ? item->element->type : varying->type;
    bool has_rows = varying->location.reason || (item->element && varying_is_packed(varying));
    for (uint32_t row = 0; row < (has_rows ? row_count(type) : 1); row++) {
        Port port = {item, item->name, item->source, item->outcome, NULL};
        if (has_rows)
            port.name = string_format(context, "%s%s", item->name, subscripts(context, type, row));
        if (row && item->element && item->source)
            port.semantic = semantic_advance(context, item->element->semantic, row).spelling->text;
        if (varying_is_builtin(varying))
            place_builtin(context, &port, type, row);
        else if (varying->location.reason)
            place_location(context, &port, type, row);
        VEC_PUSH(context, ports, port);
    }
}

static void wire_stage(Context *context, Explanation *explanation, uint32_t stage)
{
    const Ports *outputs = &explanation->stages.items[stage - 1].output_ports;
    const Ports *inputs = &explanation->stages.items[stage].input_ports;
    Map outputs_by_key = {0};
    VEC_FOR (i, outputs) {
        const Name *match_key = outputs->items[i].match_key;
        if (match_key && !map_get(&outputs_by_key, match_key))
            map_put(context, &outputs_by_key, match_key, &outputs->items[i]);
    }
    VEC_FOR (i, inputs) {
        const Name *match_key = inputs->items[i].match_key;
        const Port *output = match_key ? map_get(&outputs_by_key, match_key) : NULL;
        if (output)
            VEC_PUSH(context, &explanation->wires,
                     (Wire){stage, (uint32_t)(output - outputs->items), i});
    }
}

void explain_wires(Context *context, Explanation *explanation)
{
    VEC_FOR (i, &explanation->stages) {
        StageView *view = &explanation->stages.items[i];
        VEC_FOR (j, &view->inputs)
            add_ports(context, &view->input_ports, &view->inputs.items[j]);
        VEC_FOR (j, &view->outputs)
            add_ports(context, &view->output_ports, &view->outputs.items[j]);
        if (i && explanation->is_pipeline)
            wire_stage(context, explanation, i);
    }
}
