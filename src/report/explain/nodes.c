/* The explanation of a work graph's node: how it is launched, and its records. */
#include "report/explain/explanation.h"

static const char *id_text(Context *context, NodeId id)
{
    return string_format(context, "node '%s' at index %u", id.name->text, id.index);
}

static const char *launch_text(Context *context, const GraphNode *node)
{
    if (node->launch != LAUNCH_BROADCASTING)
        return node->launch == LAUNCH_THREAD ? "a thread for each record"
                                             : "a group for each batch of records";
    return string_format(context, "%s%u by %u by %u groups for each record",
                         node->has_fixed_grid ? "" : "up to ", node->grid[0], node->grid[1],
                         node->grid[2]);
}

static const char *records_text(Context *context, uint32_t most)
{
    return string_format(context, "up to %u record%s", most, most == 1 ? "" : "s");
}

static const char *output_text(Context *context, const NodePort *port)
{
    Text text = {.context = context};
    if (port->shares_limit_of)
        text_format(&text, "records within the limit of '%s'", port->shares_limit_of->name->text);
    else
        text_append(&text, records_text(context, port->most_records));
    text_format(&text, " for %s", id_text(context, port->target));
    if (port->node_count > 1)
        text_format(&text, " and the %u after it", port->node_count - 1);
    else if (!port->node_count)
        text_append(&text, " and any after it");
    if (port->is_sparse)
        text_append(&text, ", which the graph may lack");
    return text_string(&text);
}

static void add_port(Context *context, StageView *view, const NodePort *port, const char *outcome,
                     Layouts *layouts, uint32_t *span_count)
{
    ExplainedItem item = {.type = type_spelling(context, port->type),
                          .name = port->name->text,
                          .outcome = outcome,
                          .loc = port->loc,
                          .is_live = true};
    if (port->record)
        explain_bytes(context, &item, node_record_layout(layouts, port->record), span_count);
    VEC_PUSH(context, &view->records, item);
}

void explain_node(Context *context, StageView *view, Layouts *layouts, uint32_t *span_count)
{
    const GraphNode *node = view->entry->node;
    VEC_PUSH(context, &view->modes, id_text(context, node->id));
    VEC_PUSH(context, &view->modes, launch_text(context, node));
    if (node->shares_input_of.name) {
        VEC_PUSH(
            context, &view->modes,
            string_format(context, "the input of %s", id_text(context, node->shares_input_of)));
    }
    if (node->recursion_depth) {
        VEC_PUSH(context, &view->modes,
                 string_format(context, "recursion to a depth of %u", node->recursion_depth));
    }
    if (node->input) {
        const char *count = records_text(context, node->input->most_records);
        add_port(context, view, node->input, string_format(context, "%s as input", count), layouts,
                 span_count);
    }
    VEC_FOR (i, &node->outputs) {
        const NodePort *port = node->outputs.items[i];
        add_port(context, view, port, output_text(context, port), layouts, span_count);
    }
}
