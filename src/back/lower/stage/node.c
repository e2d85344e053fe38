/* Work graphs, through SPV_AMDX_shader_enqueue. There each input and output of a node has its own
 * type of payload array, whose decorations say where the records go, so an HLSL type does not
 * determine the SPIR-V type. An output is therefore a place that carries its array type, and a
 * group of records is a pointer to such an array. Neither is ever stored: a variable that is given
 * one becomes an alias of it. */
#include "back/lower/stage/stage.h"
#include "mapping/collect/resources.h"

static void add_numbers(Lowerer *l, IrDecorations *decorations, uint32_t kind, uint32_t count,
                        const uint32_t *numbers)
{
    IrInst *operands[3];
    for (uint32_t i = 0; i < count; i++)
        operands[i] = ir_uint(l->module, numbers[i]);
    ir_add_decoration(l->module, decorations, kind, count, operands);
}

void lower_node_modes(Lowerer *l, const GraphNode *node)
{
    IrModule *m = l->module;
    IrDecorations *modes = &l->ir_entry->modes;
    add_numbers(l, modes, SPV_MODE_SHADER_INDEX, 1, &node->id.index);
    if (node->launch != LAUNCH_BROADCASTING)
        ir_add_decoration(m, modes, SPV_MODE_COALESCING, IR_NO_ARGS);
    else
        add_numbers(l, modes, node->has_fixed_grid ? SPV_MODE_STATIC_GRID : SPV_MODE_MAX_GRID, 3,
                    node->grid);
    if (node->recursion_depth)
        add_numbers(l, modes, SPV_MODE_MAX_NODE_RECURSION, 1, &node->recursion_depth);
    if (node->shares_input_of.name) {
        ir_add_decoration(m, modes, SPV_MODE_SHARES_INPUT_WITH,
                          IR_ARGS(ir_node_name(m, node->shares_input_of.name),
                                  ir_uint(m, node->shares_input_of.index)));
        ir_add_decoration(m, modes, SPV_MODE_IS_API_ENTRY, IR_ARGS(ir_bool(m, false)));
    }
}

/* Types */

static const Layout *record_layout(Lowerer *l, const Type *record)
{
    return node_record_layout(l->collected->interface->layouts, record);
}

static void decorate_once(Lowerer *l, IrDecorations *decorations, uint32_t kind)
{
    if (!ir_find_decoration(decorations, kind))
        ir_add_decoration(l->module, decorations, kind, IR_NO_ARGS);
}

/* Decorates the record's SV_DispatchGrid field, which may be in a nested struct. */
static void mark_grid(Lowerer *l, const Layout *layout)
{
    const Record *record = layout->type->record;
    VEC_FOR (i, &record->fields) {
        const Field *field = &record->fields.items[i];
        if (is_grid_field(field)) {
            IrMember *members = lower_storage_type(l, layout)->members;
            decorate_once(l, &members[storage_member_index(l, layout, i)].decorations,
                          SPV_DECORATION_PAYLOAD_GRID);
        } else if (field->type->kind == TYPE_STRUCT && field->type->leaf_count) {
            mark_grid(l, layout->fields[i].layout);
        }
    }
}

static const IrType *record_type(Lowerer *l, const NodePort *port)
{
    if (!port->record)
        return ir_new_struct_type(l->module, name_of(l->context, "EmptyRecord"), 0);
    const Layout *layout = record_layout(l, port->record);
    IrType *type = (IrType *)lower_storage_type(l, layout);
    if (port->has_grid)
        mark_grid(l, layout);
    if (attribute_find(port->record->record->annotations, ATTRIBUTE_NODE_TRACK_SHARING))
        decorate_once(l, &type->decorations, SPV_DECORATION_TRACK_FINISH_WRITING);
    return type;
}

static void decorate_output(Lowerer *l, IrDecorations *decorations, const NodePort *port)
{
    IrModule *m = l->module;
    ir_add_decoration(m, decorations, SPV_DECORATION_PAYLOAD_NODE_NAME,
                      IR_ARGS(ir_node_name(m, port->target.name)));
    if (port->target.index)
        add_numbers(l, decorations, SPV_DECORATION_PAYLOAD_BASE_INDEX, 1, &port->target.index);
    /* SPIR-V counts an array's size from index 0, not from its base. */
    uint32_t size = (uint32_t)MIN((uint64_t)port->target.index + port->node_count, UINT32_MAX);
    if (port->node_count)
        add_numbers(l, decorations, SPV_DECORATION_PAYLOAD_ARRAY_SIZE, 1, &size);
    if (port->is_sparse)
        ir_add_decoration(m, decorations, SPV_DECORATION_PAYLOAD_SPARSE_ARRAY, IR_NO_ARGS);
}

/* Follows [MaxRecordsSharedWith] to the output that states the limit. If the chain is a cycle, the
 * port keeps its own limit. */
static const NodePort *limit_owner(const GraphNode *node, const NodePort *port)
{
    const NodePort *owner = port;
    for (uint32_t i = 0; owner->shares_limit_of && i < node->outputs.count; i++)
        owner = owner->shares_limit_of;
    return owner->shares_limit_of ? port : owner;
}

static const IrType *array_type(Lowerer *l, const NodePort *port)
{
    Map *known = &l->stages->current->payload_arrays;
    IrType *array = map_get(known, port);
    if (array)
        return array;
    array = ir_new_payload_array_type(l->module, record_type(l, port));
    map_put(l->context, known, port, array);

    const NodePort *owner = limit_owner(l->entry->node, port);
    add_numbers(l, &array->decorations, SPV_DECORATION_NODE_MAX_PAYLOADS, 1, &owner->most_records);
    if (owner != port) {
        ir_add_decoration(l->module, &array->decorations, SPV_DECORATION_NODE_SHARES_LIMITS,
                          IR_ARGS(ir_type_operand(l->module, array_type(l, owner))));
    }
    if (port->target.name)
        decorate_output(l, &array->decorations, port);
    return array;
}

/* Places. For an output, `data` is the type of its array, and `value` is the index of its node. */

static IrInst *refuse_copy(Lowerer *l, const Place *place)
{
    return ir_refuse(&l->builder, lower_type(l, place->type),
                     "a node's output cannot be copied; pass it to a function instead");
}

static const PlaceKind OUTPUT = {.load = refuse_copy};

Place node_port_place(Lowerer *l, const NodePort *port, const Type *type)
{
    const IrType *array = array_type(l, port);
    if (port->target.name)
        return (Place){
            .kind = &OUTPUT, .type = type, .value = ir_uint(l->module, 0), .data = array};
    IrInst *input =
        ir_global(l->module, (SpvStorageClass)SPV_STORAGE_NODE_PAYLOAD, array, port->name);
    input->flags |= IR_KEEP;
    VEC_PUSH(l->context, &l->ir_entry->kept, input);
    return place_of_value(input, type);
}

/* The call's object, which must lead back to a parameter of the node. */
static const Place *object_of(Lowerer *l, const IntrinsicCall *call)
{
    const Place *place = &call->places[0];
    if (place->kind == &OUTPUT ||
        (place_is_value(place) && place->value->type->op == SpvOpTypePointer))
        return place;
    diag_error(l->context, call->expr->loc,
               "cannot tell which input or output this '%s' belongs to",
               type_spelling(l->context, place->type));
    diag_help(l->context, "give the variable its value where it is declared");
    context_abandon(l->context);
}

/* Methods */

Place node_place(Lowerer *l, const IntrinsicCall *call)
{
    Place node = *object_of(l, call);
    node.type = call->expr->type;
    node.value = call->values[1];
    return node;
}

Place record_place(Lowerer *l, const IntrinsicCall *call)
{
    IrInst *index = call->count > 1 ? call->values[1] : ir_uint(l->module, 0);
    IrInst *pointer = ir_access(&l->builder, object_of(l, call)->value, index);
    Place place = place_in_memory(pointer, call->expr->type, record_layout(l, call->expr->type));
    place.is_read_only = call->expr->is_read_only;
    place.is_shared = !place.is_read_only;
    return place;
}

IrInst *lower_records(Lowerer *l, const IntrinsicCall *call)
{
    return ir_emit(&l->builder, call->variant, call->type, IR_ARGS(object_of(l, call)->value));
}

/* The specification wants the array type as the operand, but spirv-val wants a value of that type,
 * which is what DXC gives. */
IrInst *lower_node_is_valid(Lowerer *l, const IntrinsicCall *call)
{
    const Place *output = object_of(l, call);
    return ir_emit(&l->builder, SPV_OP_IS_NODE_PAYLOAD_VALID, call->type,
                   IR_ARGS(ir_undefined(l->module, output->data), output->value));
}

IrInst *lower_allocate_records(Lowerer *l, const IntrinsicCall *call)
{
    const Place *output = object_of(l, call);
    const IrType *pointer =
        ir_pointer_type(l->module, (SpvStorageClass)SPV_STORAGE_NODE_PAYLOAD, output->data);
    return ir_emit(&l->builder, SPV_OP_ALLOCATE_NODE_PAYLOADS, pointer,
                   IR_ARGS(ir_uint(l->module, call->variant), call->values[1], output->value));
}

IrInst *lower_increment_count(Lowerer *l, const IntrinsicCall *call)
{
    IrInst *records = lower_allocate_records(l, call);
    ir_emit(&l->builder, SPV_OP_ENQUEUE_NODE_PAYLOADS, NULL, IR_ARGS(records));
    return NULL;
}
