/* dx::HitObject and the reordering of threads, as SPV_EXT_shader_invocation_reorder has them.
 *
 * SPIR-V cannot copy a hit object: an instruction fills the variable that its first operand names.
 * So each is made in a temporary, and a store of it redirects that instruction to the target. */
#include "lower/intrinsic/intrinsic.h"
#include "lower/resource/resource.h"

static const IrType *hit_type(Lowerer *l)
{
    return ir_opaque_type(l->module, (SpvOp)SPV_OP_TYPE_HIT_OBJECT);
}

/* The first argument is left for the temporary. The load only stands for the value, and dies. */
static IrInst *make_hit(Lowerer *l, uint32_t op, uint32_t count, IrInst **args)
{
    args[0] = ir_local(&l->builder, hit_type(l), NULL);
    ir_emit(&l->builder, op, NULL, count, args);
    return ir_load(&l->builder, args[0]);
}

bool hit_object_move(Lowerer *l, const Place *place, IrInst *value)
{
    if (value->type != hit_type(l) || value->op != SpvOpLoad || !value->prev)
        return false;
    IrInst *maker = value->prev;
    IrInst *temporary = value->args[0];
    IrInst *target = place_pointer(l, place);
    if (temporary->op != SpvOpVariable || temporary->details || !maker->arg_count ||
        maker->args[0] != temporary || !target || target->op != SpvOpVariable)
        return false;
    maker->args[0] = target;
    value->args[0] = target;
    return true;
}

/* A stage that traces no rays may not even clear one, and need not, as every use is refused. */
void hit_object_clear(Lowerer *l, const Place *place)
{
    if (!stage_is_among(l, IN_TRACING))
        return;
    const Type *type = place->type;
    if (type->kind == TYPE_OBJECT) {
        ir_emit(&l->builder, SPV_OP_HIT_OBJECT_RECORD_EMPTY, NULL,
                IR_ARGS(place_pointer(l, place)));
        return;
    }
    for (uint32_t i = 0; i < type_part_count(type); i++) {
        lower_count_step(l);
        Place part = place_part(l, place, i);
        if (part.type->holds & HOLDS_HIT)
            hit_object_clear(l, &part);
    }
}

static IrInst *hit_pointer(Lowerer *l, const Call *call)
{
    const Place *place = &call->places[0];
    IrInst *pointer = place_pointer(l, place);
    if (pointer)
        return pointer;
    if (place_is_value(place) && place->value->op == SpvOpLoad)
        return place->value->args[0];
    diag_error(l->context, call->expr->loc, "'%s' needs a HitObject that is a variable",
               intrinsic_name(call->expr->intrinsic.row));
    context_abandon(l->context);
}

static IrInst *attributes_variable(Lowerer *l, const IrType *type)
{
    return ray_variable(l, (SpvStorageClass)SPV_STORAGE_HIT_OBJECT_ATTRIBUTE, "attributes", type);
}

IrInst *lower_hit_nop(Lowerer *l, const Call *call)
{
    (void)call;
    IrInst *args[1];
    return make_hit(l, SPV_OP_HIT_OBJECT_RECORD_EMPTY, COUNT_OF(args), args);
}

IrInst *lower_hit_miss(Lowerer *l, const Call *call)
{
    IrInst *args[7] = {NULL, ray_flags(l, call->values[0], 0), call->values[1]};
    spread_ray(l, call->values[2], &args[3]);
    return make_hit(l, SPV_OP_HIT_OBJECT_RECORD_MISS, COUNT_OF(args), args);
}

IrInst *lower_hit_from_query(Lowerer *l, const Call *call)
{
    bool has_attributes = call->count > 1;
    if (has_attributes && !ray_data_is_valid(l, call))
        return ir_undefined(l->module, call->type);
    IrInst *attributes = attributes_variable(
        l, has_attributes ? call->values[2]->type : ir_vector_type(l->module, FORMAT_F32, 2));
    if (has_attributes)
        ir_store(&l->builder, attributes, call->values[2]);
    IrInst *args[] = {NULL, query_pointer(l, call), ir_uint(l->module, 0), attributes,
                      has_attributes ? call->values[1] : NULL};
    return make_hit(l, SPV_OP_HIT_OBJECT_RECORD_FROM_QUERY, has_attributes ? 5 : 4, args);
}

static IrInst *send_payload(Lowerer *l, const Place *payload)
{
    IrInst *value = place_load(l, payload);
    IrInst *variable = ray_variable(l, SpvStorageClassRayPayloadKHR, "payload", value->type);
    ir_store(&l->builder, variable, value);
    return variable;
}

IrInst *lower_hit_trace(Lowerer *l, const Call *call)
{
    if (!ray_data_is_valid(l, call))
        return ir_undefined(l->module, call->type);
    const Place *payload = &call->places[call->count - 1];
    IrInst *args[12];
    trace_operands(l, call, &args[1]);
    args[11] = send_payload(l, payload);
    IrInst *hit = make_hit(l, SPV_OP_HIT_OBJECT_TRACE_RAY, COUNT_OF(args), args);
    place_store(l, payload, ir_load(&l->builder, args[11]));
    return hit;
}

IrInst *lower_hit_invoke(Lowerer *l, const Call *call)
{
    if (!ray_data_is_valid(l, call))
        return NULL;
    IrInst *hit = hit_pointer(l, call);
    IrInst *payload = send_payload(l, &call->places[1]);
    ir_emit(&l->builder, SPV_OP_HIT_OBJECT_EXECUTE_SHADER, NULL, IR_ARGS(hit, payload));
    place_store(l, &call->places[1], ir_load(&l->builder, payload));
    return NULL;
}

IrInst *lower_hit(Lowerer *l, const Call *call)
{
    call->values[0] = hit_pointer(l, call);
    if (call->variant == SPV_OP_HIT_OBJECT_SET_RECORD_INDEX && call->places[0].is_borrowed)
        refuse_change_to_borrowed(l);
    return ray_instruction(l, call, call->count, call->values);
}

IrInst *lower_hit_attributes(Lowerer *l, const Call *call)
{
    if (!ray_data_is_valid(l, call))
        return NULL;
    IrInst *variable = attributes_variable(l, lower_type(l, call->expr->intrinsic.operand_type));
    ir_emit(&l->builder, SPV_OP_HIT_OBJECT_GET_ATTRIBUTES, NULL,
            IR_ARGS(hit_pointer(l, call), variable));
    call->values[1] = ir_load(&l->builder, variable);
    return NULL;
}

/* A local root signature's constants are the shader record, which Vulkan reaches by its address. */
IrInst *lower_hit_constant(Lowerer *l, const Call *call)
{
    IrBuilder *b = &l->builder;
    IrInst *halves =
        ir_emit(b, SPV_OP_HIT_OBJECT_GET_RECORD_HANDLE, ir_vector_type(l->module, FORMAT_U32, 2),
                IR_ARGS(hit_pointer(l, call)));
    IrInst *record = ir_bitcast(b, halves, ir_scalar_type(l->module, FORMAT_U64));
    IrInst *address =
        ir_binary(b, OPERATOR_ADD, record, ir_convert(b, call->values[1], FORMAT_U64));
    const IrType *pointer =
        ir_pointer_type(l->module, SpvStorageClassPhysicalStorageBuffer, call->type);
    return ir_load(b, ir_emit(b, SpvOpConvertUToPtr, pointer, IR_ARGS(address)));
}

IrInst *lower_reorder_by_hint(Lowerer *l, const Call *call)
{
    return ray_instruction(l, call, call->count, call->values);
}
