/* Ray tracing pipelines and ray queries, and the intrinsics that read a built-in variable. */
#include "back/lower/intrinsic/intrinsic.h"
#include "back/lower/resource/resource.h"
#include "back/lower/stage/stage.h"

/* A payload, callable data or hit attributes go to another shader through a global variable. There
 * is one for each storage class and type, and each call copies its argument in and out. */
struct IntrinsicState {
    Map outgoing;  /* from the type of the pointer to the variable */
    Map locations; /* from a variable to the location by which SPV_NV_ray_tracing names it */
    const IrEntry *reporter; /* the latest entry to report a hit, and the type it reported */
    const Type *reported;
};

static struct IntrinsicState *state_of(Lowerer *l)
{
    if (!l->intrinsics)
        l->intrinsics = NEW(l->context, struct IntrinsicState);
    return l->intrinsics;
}

/* SPV_NV_ray_tracing came first, and differs in a few instructions. */
static bool is_nv(const Lowerer *l)
{
    const Options *options = l->context->options;
    return options_name_extension(options, "SPV_NV_ray_tracing") &&
           !options_name_extension(options, "SPV_KHR_ray_tracing");
}

static IrInst *read_builtin(Lowerer *l, const IntrinsicCall *call, const IrType *type)
{
    SpvBuiltIn builtin = (SpvBuiltIn)call->variant;
    bool is_hit = stage_is(l->stage, STAGE_TAKES_HIT);
    if (builtin == SpvBuiltInRayTmaxKHR && is_hit && is_nv(l))
        builtin = SpvBuiltInHitTNV;
    return ir_load(&l->builder, stage_builtin_input(l, builtin, type));
}

static const Type *transform_type(Lowerer *l)
{
    return type_matrix(l->context, SCALAR_FLOAT, 4, 3);
}

/* The type that SPIR-V gives for the call's result. Each transform is a float4x3, and a triangle's
 * positions are an array. */
static const IrType *given_type(Lowerer *l, const IntrinsicCall *call)
{
    if (call->expr->type->kind == TYPE_MATRIX)
        return lower_type(l, transform_type(l));
    if (call->signature->result == ROLE_POSITIONS)
        return ir_array_type(l->module, call->type->members[0].type, call->type->count, 0);
    return call->type;
}

/* Converts a value of given_type to the type that HLSL declares. */
static IrInst *as_declared(Lowerer *l, const IntrinsicCall *call, IrInst *given)
{
    IrBuilder *b = &l->builder;
    if (given->type == call->type)
        return given;
    if (call->signature->result != ROLE_POSITIONS)
        return matrix_transpose(l, given, transform_type(l));
    return ir_construct(
        b, call->type,
        IR_ARGS(ir_extract(b, given, 0), ir_extract(b, given, 1), ir_extract(b, given, 2)));
}

IrInst *lower_builtin(Lowerer *l, const IntrinsicCall *call)
{
    return as_declared(l, call, read_builtin(l, call, given_type(l, call)));
}

IrInst *ray_instruction(Lowerer *l, const IntrinsicCall *call, uint32_t count, IrInst *const *args)
{
    IrInst *given = ir_emit(&l->builder, call->variant, given_type(l, call), count, args);
    return call->type ? as_declared(l, call, given) : NULL;
}

IrInst *ray_variable(Lowerer *l, SpvStorageClass storage, const char *name, const IrType *type)
{
    Map *outgoing = &state_of(l)->outgoing;
    const IrType *key = ir_pointer_type(l->module, storage, type);
    IrInst *variable = map_get(outgoing, key);
    if (!variable) {
        variable = ir_global(l->module, storage, type, name_of(l->context, name));
        map_put(l->context, outgoing, key, variable);
    }
    return variable;
}

/* Stores the value in the variable of its type and storage class, and returns that. */
static IrInst *send(Lowerer *l, SpvStorageClass storage, const char *name, IrInst *value)
{
    IrInst *variable = ray_variable(l, storage, name, value->type);
    ir_store(&l->builder, variable, value);
    return variable;
}

bool ray_data_is_valid(Lowerer *l, const IntrinsicCall *call)
{
    const Type *type = call->expr->intrinsic.operand_type;
    if (type->kind == TYPE_STRUCT && !(type->holds & (HOLDS_RESOURCE | HOLDS_OPAQUE)))
        return true;
    diag_error(l->context, call->expr->loc, "'%s' needs a struct of numbers, not '%s'",
               intrinsic_name(call->expr->intrinsic.row), type_spelling(l->context, type));
    return false;
}

/* The location of a variable, which is numbered on first use. */
static IrInst *location_of(Lowerer *l, IrInst *variable)
{
    Map *locations = &state_of(l)->locations;
    IrInst *location = map_get(locations, variable);
    if (!location) {
        location = ir_uint(l->module, locations->count);
        ir_decorate_word(l->module, variable, SpvDecorationLocation, locations->count);
        map_put(l->context, locations, variable, location);
    }
    return location;
}

/* Emits TraceRay or CallShader. The last argument is copied to its global, which is the last
 * operand, and copied back afterwards. */
static IrInst *exchange(Lowerer *l, const IntrinsicCall *call, SpvOp op, uint32_t count,
                        IrInst **args)
{
    if (!ray_data_is_valid(l, call))
        return NULL;
    const Place *place = &call->places[call->count - 1];
    IrInst *value = place_load(l, place);
    IrInst *variable = op == SpvOpTraceRayKHR
                           ? send(l, SpvStorageClassRayPayloadKHR, "payload", value)
                           : send(l, SpvStorageClassCallableDataKHR, "callable", value);
    args[count - 1] = is_nv(l) ? location_of(l, variable) : variable;
    if (is_nv(l))
        op = op == SpvOpTraceRayKHR ? SpvOpTraceNV : SpvOpExecuteCallableNV;
    ir_emit(&l->builder, op, NULL, count, args);
    place_store(l, place, ir_load(&l->builder, variable));
    return NULL;
}

/* RayDesc's members are in the order of the instructions' operands. */
void spread_ray(Lowerer *l, IrInst *ray, IrInst **operands)
{
    for (uint32_t i = 0; i < 4; i++)
        operands[i] = ir_extract(&l->builder, ray, i);
}

void trace_operands(Lowerer *l, const IntrinsicCall *call, IrInst **operands)
{
    operands[0] = resource_load(l, call->values[0], call_argument_type(call, 0));
    operands[1] = call->values[1];
    for (uint32_t i = 2; i < 6; i++)
        operands[i] = call->values[i];
    spread_ray(l, call->values[6], &operands[6]);
}

IrInst *lower_trace_ray(Lowerer *l, const IntrinsicCall *call)
{
    IrInst *args[11];
    trace_operands(l, call, args);
    return exchange(l, call, SpvOpTraceRayKHR, COUNT_OF(args), args);
}

IrInst *lower_call_shader(Lowerer *l, const IntrinsicCall *call)
{
    IrInst *args[2] = {call->values[0]};
    return exchange(l, call, SpvOpExecuteCallableKHR, COUNT_OF(args), args);
}

IrInst *lower_report_hit(Lowerer *l, const IntrinsicCall *call)
{
    struct IntrinsicState *state = state_of(l);
    const Type *type = call_argument_type(call, 2);
    if (l->ir_entry && state->reporter == l->ir_entry && state->reported != type) {
        diag_error(l->context, call->expr->loc,
                   "this shader already reports '%s', and Vulkan allows it one type of attributes",
                   type_spelling(l->context, state->reported));
    }
    state->reporter = l->ir_entry;
    state->reported = type;
    if (ray_data_is_valid(l, call))
        send(l, SpvStorageClassHitAttributeKHR, "attributes", call->values[2]);
    return ir_emit(&l->builder, SpvOpReportIntersectionKHR, call->type, 2, call->values);
}

IrInst *lower_end_hit(Lowerer *l, const IntrinsicCall *call)
{
    uint32_t op = call->variant;
    if (is_nv(l))
        op = op == SpvOpTerminateRayKHR ? SpvOpTerminateRayNV : SpvOpIgnoreIntersectionNV;
    ir_emit(&l->builder, op, NULL, IR_NO_ARGS);
    return NULL;
}

/* Ray queries. */

IrInst *query_pointer(Lowerer *l, const IntrinsicCall *call)
{
    IrInst *pointer = place_pointer(l, &call->places[0]);
    if (!pointer) {
        diag_error(l->context, call->expr->loc, "'%s' needs a RayQuery that is a variable",
                   intrinsic_name(call->expr->intrinsic.row));
        context_abandon(l->context);
    }
    return pointer;
}

/* Adds the execution mode that VK_KHR_opacity_micromap needs, but only if that extension is named.
 * VK_EXT_opacity_micromap needs no mode, and a device that has only it would refuse one. */
static void allow_micromaps(Lowerer *l)
{
    if (l->ir_entry && options_name_extension(l->context->options, "SPV_KHR_opacity_micromap") &&
        !ir_find_decoration(&l->ir_entry->modes, SPV_MODE_OPACITY_MICROMAP))
        ir_add_decoration(l->module, &l->ir_entry->modes, SPV_MODE_OPACITY_MICROMAP,
                          IR_ARGS(ir_bool(l->module, true)));
}

IrInst *lower_query_start(Lowerer *l, const IntrinsicCall *call)
{
    uint32_t flags = call_argument_type(call, 0)->count;
    if (flags & QUERY_ALLOWS_MICROMAPS)
        allow_micromaps(l);
    IrInst *args[8] = {query_pointer(l, call)};
    args[1] = resource_load(l, call->values[1], call_argument_type(call, 1));
    args[2] = ir_binary(&l->builder, OPERATOR_BIT_OR, call->values[2],
                        ir_uint(l->module, flags & ~(uint32_t)QUERY_ALLOWS_MICROMAPS));
    args[3] = call->values[3];
    spread_ray(l, call->values[4], &args[4]);
    ir_emit(&l->builder, SpvOpRayQueryInitializeKHR, NULL, COUNT_OF(args), args);
    return NULL;
}

IrInst *lower_query(Lowerer *l, const IntrinsicCall *call)
{
    call->values[0] = query_pointer(l, call);
    return ray_instruction(l, call, call->count, call->values);
}

IrInst *lower_query_non_opaque(Lowerer *l, const IntrinsicCall *call)
{
    IrInst *query = query_pointer(l, call);
    IrInst *is_opaque = ir_emit(&l->builder, SpvOpRayQueryGetIntersectionCandidateAABBOpaqueKHR,
                                call->type, IR_ARGS(query));
    return ir_unary(&l->builder, OPERATOR_NOT, is_opaque);
}

static IrInst *read_intersection(Lowerer *l, const IntrinsicCall *call,
                                 SpvRayQueryIntersection which)
{
    IrInst *query = query_pointer(l, call);
    return ray_instruction(l, call, IR_ARGS(query, ir_uint(l->module, which)));
}

IrInst *lower_candidate(Lowerer *l, const IntrinsicCall *call)
{
    return read_intersection(l, call, SpvRayQueryIntersectionRayQueryCandidateIntersectionKHR);
}

IrInst *lower_committed(Lowerer *l, const IntrinsicCall *call)
{
    return read_intersection(l, call, SpvRayQueryIntersectionRayQueryCommittedIntersectionKHR);
}
