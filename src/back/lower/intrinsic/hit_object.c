/* dx::HitObject and the reordering of threads, through SPV_EXT_shader_invocation_reorder.
 *
 * SPIR-V cannot copy a hit object: an instruction fills the variable that its first operand names.
 * So each object is made in a temporary, and its value is a load from that. To store the value in a
 * variable, hit_object_move changes the instruction to fill that variable instead. */
#include "back/ir/walk.h"
#include "back/lower/intrinsic/intrinsic.h"
#include "back/lower/resource/resource.h"

static const IrType *hit_type(Lowerer *l)
{
    return ir_opaque_type(l->module, (SpvOp)SPV_OP_TYPE_HIT_OBJECT);
}

/* Emits an instruction that fills a new temporary, which becomes `args[0]`. The load that is
 * returned only identifies the temporary; nothing uses it in the end, and the passes delete it. */
static IrInst *make_hit(Lowerer *l, uint32_t op, uint32_t count, IrInst **args)
{
    args[0] = ir_local(&l->builder, hit_type(l), NULL);
    ir_emit(&l->builder, op, NULL, count, args);
    return ir_load(&l->builder, args[0]);
}

/* Makes an instruction, or each side of an `if`, fill `target` in place of the temporary. Returns
 * false if it does not fill the temporary. */
static bool redirect(IrInst *maker, const IrInst *temporary, IrInst *target)
{
    bool fills = maker->arg_count && maker->args[0] == temporary;
    if (fills)
        maker->args[0] = target;
    if (maker->op == IR_IF) {
        IR_FOR_REGIONS (side, maker)
            fills |= redirect(side->first, temporary, target);
    }
    return fills;
}

bool hit_object_move(Lowerer *l, const Place *place, IrInst *value)
{
    if (value->type != hit_type(l) || value->op != SpvOpLoad || !value->prev)
        return false;
    IrInst *temporary = value->args[0];
    IrInst *target = place_pointer(l, place);
    if (temporary->op != SpvOpVariable || temporary->details || !target ||
        target->op != SpvOpVariable || !redirect(value->prev, temporary, target))
        return false;
    value->args[0] = target;
    return true;
}

/* In a stage that cannot trace rays even the clearing instruction is invalid. It is not needed
 * there, since every use of the object is refused. */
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
    if (type->length)
        refuse_specialized(l, type, "a variable that holds hit objects");
    for (uint32_t i = 0; i < type_part_count(type); i++) {
        lower_count_step(l);
        Place part = place_part(l, place, i);
        if (part.type->holds & HOLDS_HIT)
            hit_object_clear(l, &part);
    }
}

static IrInst *hit_pointer(Lowerer *l, const IntrinsicCall *call)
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

IrInst *lower_hit_nop(Lowerer *l, const IntrinsicCall *call)
{
    (void)call;
    IrInst *args[1];
    return make_hit(l, SPV_OP_HIT_OBJECT_RECORD_EMPTY, COUNT_OF(args), args);
}

IrInst *lower_hit_miss(Lowerer *l, const IntrinsicCall *call)
{
    IrInst *args[7] = {NULL, call->values[0], call->values[1]};
    spread_ray(l, call->values[2], &args[3]);
    return make_hit(l, SPV_OP_HIT_OBJECT_RECORD_MISS, COUNT_OF(args), args);
}

static IrInst *has_committed_hit(IrBuilder *b, IrInst *query)
{
    IrInst *committed = ir_uint(b->module, SpvRayQueryIntersectionRayQueryCommittedIntersectionKHR);
    IrInst *kind =
        ir_emit(b, SpvOpRayQueryGetIntersectionTypeKHR, committed->type, IR_ARGS(query, committed));
    return ir_convert(b, kind, FORMAT_BOOL);
}

/* SPIR-V does not say what a query with no hit gives, so that case is a branch that makes an empty
 * object. The instruction always takes attributes and a hit kind, so the overload without them
 * passes a dummy variable and zero. */
IrInst *lower_hit_from_query(Lowerer *l, const IntrinsicCall *call)
{
    bool has_attributes = call->count > 1;
    if (has_attributes && !ray_data_is_valid(l, call))
        return ir_undefined(l->module, call->type);
    IrInst *attributes = attributes_variable(
        l, has_attributes ? call->values[2]->type : ir_vector_type(l->module, FORMAT_F32, 2));
    if (has_attributes)
        ir_store(&l->builder, attributes, call->values[2]);

    IrBuilder *b = &l->builder;
    IrInst *query = query_pointer(l, call);
    IrInst *zero = ir_uint(l->module, 0);
    IrInst *hit = ir_local(b, hit_type(l), NULL);
    IrOpen branch = ir_open(b, IR_IF, has_committed_hit(b, query));
    ir_enter(b, &branch);
    ir_emit(b, SPV_OP_HIT_OBJECT_RECORD_FROM_QUERY, NULL,
            IR_ARGS(hit, query, zero, attributes, has_attributes ? call->values[1] : zero));
    ir_enter(b, &branch);
    ir_emit(b, SPV_OP_HIT_OBJECT_RECORD_EMPTY, NULL, IR_ARGS(hit));
    ir_close(b, &branch);
    return ir_load(b, hit);
}

static IrInst *send_payload(Lowerer *l, const Place *payload)
{
    IrInst *value = place_load(l, payload);
    IrInst *variable = ray_variable(l, SpvStorageClassRayPayloadKHR, "payload", value->type);
    ir_store(&l->builder, variable, value);
    return variable;
}

IrInst *lower_hit_trace(Lowerer *l, const IntrinsicCall *call)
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

IrInst *lower_hit_invoke(Lowerer *l, const IntrinsicCall *call)
{
    if (!ray_data_is_valid(l, call))
        return NULL;
    IrInst *hit = hit_pointer(l, call);
    IrInst *payload = send_payload(l, &call->places[1]);
    ir_emit(&l->builder, SPV_OP_HIT_OBJECT_EXECUTE_SHADER, NULL, IR_ARGS(hit, payload));
    place_store(l, &call->places[1], ir_load(&l->builder, payload));
    return NULL;
}

IrInst *lower_hit(Lowerer *l, const IntrinsicCall *call)
{
    call->values[0] = hit_pointer(l, call);
    if (call->variant == SPV_OP_HIT_OBJECT_SET_RECORD_INDEX && call->places[0].is_borrowed)
        refuse_change_to_borrowed(l);
    return ray_instruction(l, call, call->count, call->values);
}

/* An object is a hit, a miss or empty. Direct3D defines each method for all three, and SPIR-V only
 * for those that have the property. So a method's instruction is guarded by an `if` that tests the
 * object. */
typedef struct {
    IrInst *hit;
    IrInst *result; /* a local; null if the method gives nothing */
    IrOpen branch;
} Guard;

typedef enum { IF_HIT, IF_HIT_OR_MISS } HitKinds;

/* Opens the branch. `otherwise` is the result when the test fails, or null for a void method. */
static Guard open_guard(Lowerer *l, const IntrinsicCall *call, HitKinds kinds, IrInst *otherwise)
{
    IrBuilder *b = &l->builder;
    Guard guard = {.hit = hit_pointer(l, call)};
    if (otherwise) {
        guard.result = ir_local(b, otherwise->type, NULL);
        ir_store(b, guard.result, otherwise);
    }
    IrInst *test =
        ir_emit(b, kinds == IF_HIT ? SPV_OP_HIT_OBJECT_IS_HIT : SPV_OP_HIT_OBJECT_IS_EMPTY,
                ir_scalar_type(l->module, FORMAT_BOOL), IR_ARGS(guard.hit));
    guard.branch = ir_open(b, IR_IF, kinds == IF_HIT ? test : ir_unary(b, OPERATOR_NOT, test));
    ir_enter(b, &guard.branch);
    return guard;
}

static IrInst *close_guard(Lowerer *l, Guard *guard, IrInst *value)
{
    if (guard->result)
        ir_store(&l->builder, guard->result, value);
    ir_close(&l->builder, &guard->branch);
    return guard->result ? ir_load(&l->builder, guard->result) : NULL;
}

static IrInst *guarded_method(Lowerer *l, const IntrinsicCall *call, HitKinds kinds,
                              IrInst *otherwise)
{
    Guard guard = open_guard(l, call, kinds, otherwise);
    return close_guard(l, &guard, lower_hit(l, call));
}

IrInst *lower_of_hit(Lowerer *l, const IntrinsicCall *call)
{
    return guarded_method(l, call, IF_HIT, ir_zero(l->module, call->type));
}

IrInst *lower_of_hit_or_miss(Lowerer *l, const IntrinsicCall *call)
{
    return guarded_method(l, call, IF_HIT_OR_MISS,
                          call->type ? ir_zero(l->module, call->type) : NULL);
}

/* A miss has no object space, so it gives the ray in world space. */
IrInst *lower_hit_object_ray(Lowerer *l, const IntrinsicCall *call)
{
    IntrinsicCall in_world = *call;
    in_world.variant = call->variant == SPV_OP_HIT_OBJECT_GET_OBJECT_ORIGIN
                           ? SPV_OP_HIT_OBJECT_GET_WORLD_ORIGIN
                           : SPV_OP_HIT_OBJECT_GET_WORLD_DIRECTION;
    return guarded_method(l, call, IF_HIT, lower_of_hit_or_miss(l, &in_world));
}

IrInst *lower_hit_transform(Lowerer *l, const IntrinsicCall *call)
{
    const Type *type = call->expr->type;
    Scalar identity[3 * 4];
    for (uint32_t i = 0; i < COUNT_OF(identity); i++)
        identity[i] = scalar_from_integer(FORMAT_F32, i / type->columns == i % type->columns);
    return guarded_method(l, call, IF_HIT, lower_constant(l, type, identity));
}

IrInst *lower_hit_attributes(Lowerer *l, const IntrinsicCall *call)
{
    if (!ray_data_is_valid(l, call))
        return NULL;
    const Type *type = call->expr->intrinsic.operand_type;
    IrInst *zeros =
        lower_convert(l, ir_uint(l->module, 0), type_scalar(l->context, SCALAR_UINT), type);
    IrInst *variable = attributes_variable(l, zeros->type);
    Guard guard = open_guard(l, call, IF_HIT, zeros);
    ir_emit(&l->builder, SPV_OP_HIT_OBJECT_GET_ATTRIBUTES, NULL, IR_ARGS(guard.hit, variable));
    call->values[1] = close_guard(l, &guard, ir_load(&l->builder, variable));
    return NULL;
}

/* A local root signature's constants are the shader record, which Vulkan reaches by its address. */
IrInst *lower_hit_constant(Lowerer *l, const IntrinsicCall *call)
{
    IrBuilder *b = &l->builder;
    Guard guard = open_guard(l, call, IF_HIT_OR_MISS, ir_zero(l->module, call->type));
    IrInst *halves = ir_emit(b, SPV_OP_HIT_OBJECT_GET_RECORD_HANDLE,
                             ir_vector_type(l->module, FORMAT_U32, 2), IR_ARGS(guard.hit));
    IrInst *record = ir_bitcast(b, halves, ir_scalar_type(l->module, FORMAT_U64));
    IrInst *address =
        ir_binary(b, OPERATOR_ADD, record, ir_convert(b, call->values[1], FORMAT_U64));
    const IrType *pointer =
        ir_pointer_type(l->module, SpvStorageClassPhysicalStorageBuffer, call->type);
    return close_guard(l, &guard,
                       ir_load(b, ir_emit(b, SpvOpConvertUToPtr, pointer, IR_ARGS(address))));
}

IrInst *lower_reorder_by_hint(Lowerer *l, const IntrinsicCall *call)
{
    return ray_instruction(l, call, call->count, call->values);
}
