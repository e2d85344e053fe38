/* Collects a work graph's node from its function's attributes and parameters: how it is launched,
 * which records it takes, and where its output records go. */
#include "mapping/collect/entries.h"

/* Direct3D's limits. */
enum { LONGEST_GRID_SIDE = 0xFFFF, LARGEST_GRID = 0xFFFFFF, DEEPEST_RECURSION = 32 };

static uint32_t number_in(Context *context, const Attribute *attribute, uint32_t index,
                          uint32_t least, uint32_t most)
{
    int64_t value =
        index < attribute->arguments.count ? attribute_integer(attribute, index) : least;
    if (value >= least && value <= most)
        return (uint32_t)value;
    diag_error(context, attribute->loc, "[%s] takes numbers from %u to %u",
               attribute_name(attribute->kind), least, most);
    return least;
}

static NodeId node_id(Context *context, const Attribute *attribute, const Name *otherwise)
{
    if (!attribute)
        return (NodeId){otherwise, 0};
    return (NodeId){attribute_string(attribute, 0),
                    number_in(context, attribute, 1, 0, UINT32_MAX)};
}

/* The function */

static NodeLaunch launch_of(Context *context, const Attribute *attribute)
{
    for (NodeLaunch launch = 0; attribute && launch < LAUNCH_COUNT; launch++) {
        if (name_is(attribute_string(attribute, 0), node_launch_name(launch)))
            return launch;
    }
    if (attribute) {
        diag_error(context, attribute->loc,
                   "[NodeLaunch] must be \"broadcasting\", \"coalescing\" or \"thread\"");
    }
    return LAUNCH_BROADCASTING;
}

static void collect_grid(Context *context, Entry *entry, const Annotations *annotations)
{
    GraphNode *node = entry->node;
    const Attribute *fixed = attribute_find(annotations, ATTRIBUTE_NODE_DISPATCH_GRID);
    const Attribute *most = attribute_find(annotations, ATTRIBUTE_NODE_MAX_DISPATCH_GRID);
    const Attribute *grid = most ? most : fixed;
    if (!grid) {
        if (node->launch == LAUNCH_BROADCASTING)
            diag_error(context, entry->loc,
                       "a broadcasting node needs [NodeDispatchGrid] or [NodeMaxDispatchGrid]");
        return;
    }
    if (node->launch != LAUNCH_BROADCASTING)
        diag_error(context, grid->loc, "only a broadcasting node has a grid");
    else if (fixed && most)
        diag_error(context, grid->loc,
                   "a node cannot have both [NodeDispatchGrid] and [NodeMaxDispatchGrid]");

    uint64_t size = 1;
    for (uint32_t axis = 0; axis < 3; axis++) {
        node->grid[axis] = number_in(context, grid, axis, 1, LONGEST_GRID_SIDE);
        size *= node->grid[axis];
    }
    if (size > LARGEST_GRID)
        diag_error(context, grid->loc, "a grid has at most %d groups", LARGEST_GRID);
    node->has_fixed_grid = !most;
}

void collect_node(Context *context, EntryOrigin *origin)
{
    const Annotations *annotations = origin->main.function->annotations;
    Entry *entry = origin->entry;
    GraphNode *node = entry->node = NEW(context, GraphNode);
    node->launch = launch_of(context, attribute_find(annotations, ATTRIBUTE_NODE_LAUNCH));
    node->id = node_id(context, attribute_find(annotations, ATTRIBUTE_NODE_ID), entry->name);
    node->shares_input_of =
        node_id(context, attribute_find(annotations, ATTRIBUTE_NODE_SHARE_INPUT_OF), NULL);
    const Attribute *depth = attribute_find(annotations, ATTRIBUTE_NODE_MAX_RECURSION_DEPTH);
    if (depth)
        node->recursion_depth = number_in(context, depth, 0, 0, DEEPEST_RECURSION);
    collect_grid(context, entry, annotations);

    const Attribute *table = attribute_find(annotations, ATTRIBUTE_NODE_LOCAL_ROOT_ARGUMENTS);
    if (table) {
        diag_warning(context, WARNING_VK_IGNORED_FEATURES, table->loc,
                     "[%s] is ignored, for Vulkan has no local root arguments",
                     attribute_name(table->kind));
    }
}

/* Records */

bool is_grid_field(const Field *field)
{
    return field->annotations && field->annotations->semantic &&
           ascii_equal_any_case(field->annotations->semantic->text, "SV_DispatchGrid");
}

static bool can_be_grid(const Type *type)
{
    const Type *number = type->kind == TYPE_ARRAY ? type->element : type;
    return (number->kind == TYPE_SCALAR || type->kind == TYPE_VECTOR) && type->leaf_count <= 3 &&
           (number->scalar == SCALAR_UINT || number->scalar == SCALAR_UINT16);
}

static void find_grid(Context *context, const Type *record, const Field **found)
{
    VEC_FOR (i, &record->record->fields) {
        const Field *field = &record->record->fields.items[i];
        if (!is_grid_field(field)) {
            if (field->type->kind == TYPE_STRUCT && field->type->leaf_count)
                find_grid(context, field->type, found);
            continue;
        }
        if (*found)
            diag_error(context, field->loc, "a record has only one 'SV_DispatchGrid'");
        else if (!can_be_grid(field->type))
            diag_error(context, field->loc, "'SV_DispatchGrid' is one to three unsigned integers");
        *found = field;
    }
}

/* Parameters */

static NodeLaunch launch_for_input(const Type *input)
{
    if (object_info(input->object)->traits & TRAIT_ARRAYED)
        return LAUNCH_COALESCING;
    return input->object == OBJECT_THREAD_INPUT || input->object == OBJECT_RW_THREAD_INPUT
               ? LAUNCH_THREAD
               : LAUNCH_BROADCASTING;
}

static void refuse_attribute(Context *context, const Variable *parameter, AttributeKind kind,
                             const char *place)
{
    const Attribute *attribute = attribute_find(parameter->annotations, kind);
    if (attribute)
        diag_error(context, attribute->loc, "[%s] applies only to %s", attribute_name(kind), place);
}

static void collect_input(Context *context, GraphNode *node, NodePort *port,
                          const Variable *parameter)
{
    const Type *type = parameter->type;
    if (node->input) {
        diag_error(context, parameter->loc, "a node has only one input");
    } else if (launch_for_input(type) != node->launch) {
        diag_error(context, parameter->loc, "'%s' is for a %s node, and this is a %s one",
                   object_info(type->object)->name, node_launch_name(launch_for_input(type)),
                   node_launch_name(node->launch));
    }
    if (type->element && type->object != OBJECT_RW_DISPATCH_INPUT &&
        attribute_find(type->element->record->annotations, ATTRIBUTE_NODE_TRACK_SHARING))
        diag_error(
            context, parameter->loc,
            "only an 'RWDispatchNodeInputRecord' can have a record with [NodeTrackRWInputSharing]");
    if (node->launch != LAUNCH_COALESCING)
        refuse_attribute(context, parameter, ATTRIBUTE_MAX_RECORDS, "outputs and coalesced inputs");
    refuse_attribute(context, parameter, ATTRIBUTE_MAX_RECORDS_SHARED_WITH, "outputs");
    refuse_attribute(context, parameter, ATTRIBUTE_ALLOW_SPARSE_NODES, "outputs");
    node->input = port;
}

static void collect_output(Context *context, GraphNode *node, NodePort *port,
                           const Variable *parameter)
{
    const Annotations *annotations = parameter->annotations;
    const Attribute *size = attribute_find(annotations, ATTRIBUTE_NODE_ARRAY_SIZE);
    bool is_unbounded = attribute_find(annotations, ATTRIBUTE_UNBOUNDED_SPARSE_NODES);
    bool is_array = object_info(parameter->type->object)->traits & TRAIT_ARRAYED;
    port->target = node_id(context, attribute_find(annotations, ATTRIBUTE_NODE_ID), port->name);
    port->is_sparse = is_unbounded || attribute_find(annotations, ATTRIBUTE_ALLOW_SPARSE_NODES);
    port->node_count = is_array ? 0 : 1;
    if (size && (uint32_t)attribute_integer(size, 0) != UINT32_MAX)
        port->node_count = number_in(context, size, 0, 1, UINT32_MAX);
    if (size && is_unbounded && port->node_count)
        diag_error(context, size->loc,
                   "an output with [UnboundedSparseNodes] cannot have a [NodeArraySize]");
    VEC_PUSH(context, &node->outputs, port);
}

const NodePort *collect_port(Context *context, GraphNode *node, const Variable *parameter)
{
    const Type *type = parameter->type;
    uint32_t traits = object_info(type->object)->traits;
    const Attribute *most = attribute_find(parameter->annotations, ATTRIBUTE_MAX_RECORDS);
    NodePort *port = NEW(context, NodePort);
    *port = (NodePort){
        .name = parameter->name ? parameter->name : name_of(context, ""),
        .type = type,
        .loc = parameter->loc,
        .record = type->element,
        .most_records = most ? number_in(context, most, 0, 0, UINT32_MAX) : 1,
    };
    const Field *grid = NULL;
    if (port->record)
        find_grid(context, port->record, &grid);
    port->has_grid = grid;

    if (traits & TRAIT_NODE_INPUT)
        collect_input(context, node, port, parameter);
    else if (traits & TRAIT_NODE_OUTPUT)
        collect_output(context, node, port, parameter);
    else
        diag_error(context, parameter->loc,
                   "output records cannot be a parameter: get them from one of the node's outputs");
    if (!(traits & TRAIT_NODE_OUTPUT) || !(traits & TRAIT_ARRAYED)) {
        refuse_attribute(context, parameter, ATTRIBUTE_NODE_ARRAY_SIZE, "arrays of outputs");
        refuse_attribute(context, parameter, ATTRIBUTE_UNBOUNDED_SPARSE_NODES, "arrays of outputs");
    }
    return port;
}

static void share_limit(Context *context, const GraphNode *node, NodePort *port,
                        const Annotations *annotations)
{
    const Attribute *shared = attribute_find(annotations, ATTRIBUTE_MAX_RECORDS_SHARED_WITH);
    if (!shared)
        return;
    VEC_FOR (i, &node->outputs) {
        if (node->outputs.items[i]->name == attribute_string(shared, 0))
            port->shares_limit_of = node->outputs.items[i];
    }
    if (!port->shares_limit_of || port->shares_limit_of == port)
        diag_error(context, shared->loc, "[MaxRecordsSharedWith] must name another output");
    else if (attribute_find(annotations, ATTRIBUTE_MAX_RECORDS))
        diag_error(context, shared->loc,
                   "an output cannot have both [MaxRecords] and [MaxRecordsSharedWith]");
}

/* A thread-launch node has no group, and so no system values. A coalescing node has no grid, and so
 * only those that number the threads within its group. */
static void check_system_values(Context *context, const Entry *entry)
{
    NodeLaunch launch = entry->node->launch;
    VEC_FOR (i, &entry->elements) {
        const Element *element = entry->elements.items[i];
        const Varying *varying = element->varying;
        bool is_local = !varying || varying_is(varying, SpvBuiltInLocalInvocationId) ||
                        varying_is(varying, SpvBuiltInLocalInvocationIndex);
        if (varying && (launch == LAUNCH_THREAD || (launch == LAUNCH_COALESCING && !is_local))) {
            diag_error(context, element->loc, "a %s node has no '%s'", node_launch_name(launch),
                       varying_label(varying));
        }
    }
}

void finish_node(Context *context, const EntryOrigin *origin)
{
    const Entry *entry = origin->entry;
    const GraphNode *node = entry->node;
    const VariableList *parameters = &origin->main.function->parameters;
    uint32_t outputs = 0;
    VEC_FOR (i, parameters) {
        const NodePort *port = origin->main.parameters[i].port;
        if (outputs < node->outputs.count && port == node->outputs.items[outputs])
            share_limit(context, node, node->outputs.items[outputs++],
                        parameters->items[i]->annotations);
    }
    if (node->grid[0] && !node->has_fixed_grid && !(node->input && node->input->has_grid)) {
        diag_error(context, entry->loc,
                   "[NodeMaxDispatchGrid] needs an input record that has an 'SV_DispatchGrid'");
    }
    check_system_values(context, entry);
}
