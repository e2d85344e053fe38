/* What all intrinsics share. This file evaluates the arguments, checks that the stage has the
 * intrinsic, calls the function that its row of intrinsics.def names, and stores the `out`
 * arguments. */
#include "back/lower/intrinsic/intrinsic.h"
#include "back/lower/stage/stage.h"
#include "base/diagnostic/advice.h"

/* The last column of a row, which takes one of these forms:
 *
 *     CALL(name, variant)  calls lower_name once
 *     EACH(name, variant)  calls it for each piece of a matrix or a long vector
 *     PLACE(name)          calls name_place, for an intrinsic that gives a place
 *     OP(opcode)           is one SPIR-V instruction for each piece
 *     GLSL(f, s, u)        is one of GLSL.std.450, for floats, signed and unsigned integers
 */
typedef struct {
    ValueLowering *value;
    PlaceLowering *place;
    uint32_t variant;
    uint32_t if_signed, if_unsigned; /* the variants for integers, where `is_by_class` */
    bool is_by_class;
    bool is_by_piece; /* a matrix or a long vector is taken a piece at a time */
} Lowering;

/* A refusal with no result counts as an effect, so it is an error wherever it can be reached. */
static IrInst *refuse_even_unused(Lowerer *l, const IntrinsicCall *call, const char *message)
{
    ir_refuse(&l->builder, NULL, message);
    return call->type ? ir_undefined(l->module, call->type) : NULL;
}

/* Refuses a call. For a derivative or a sample that is an error only if the result is used, since
 * code that several stages share may compute values which some of them ignore. */
static IrInst *refuse(Lowerer *l, const IntrinsicCall *call, const char *message)
{
    Availability stages = intrinsic_availability(call->expr->intrinsic.row);
    if (stages == IN_QUADS || stages == IN_SAMPLING)
        return ir_refuse(&l->builder, call->type, message);
    return refuse_even_unused(l, call, message);
}

static IrInst *refuse_bare_sampler(Lowerer *l, const IntrinsicCall *call)
{
    const char *message =
        string_format(l->context,
                      "the sampler of '%s' holds no texture: call a texture's Sample "
                      "method, or use 'hlspv glslang' with --hlsl-dx9-compatible",
                      intrinsic_name(call->expr->intrinsic.row));
    return refuse_even_unused(l, call, message);
}

static IrInst *lower_no_equivalent(Lowerer *l, const IntrinsicCall *call)
{
    const char *name = intrinsic_name(call->expr->intrinsic.row);
    return refuse(l, call, string_format(l->context, "'%s' has no equivalent in SPIR-V", name));
}

/* Reports an expression that still needs a subscript or a type, such as `texture.mips[0]`. */
static IrInst *lower_unfinished(Lowerer *l, const IntrinsicCall *call)
{
    diag_error(l->context, call->expr->loc, "'%s' is not a value",
               type_spelling(l->context, call->expr->type));
    context_abandon(l->context);
}

/* clang-format off */
#define CALL(name, given) {.value = lower_##name, .variant = (given)}
#define EACH(name, given) {.value = lower_##name, .variant = (given), .is_by_piece = true}
#define PLACE(name) {.place = name##_place}
#define OP(opcode) EACH(op, SpvOp##opcode)
#define GLSL(f, s, u)                                                               \
    {.value = lower_glsl, .variant = GLSLstd450##f, .if_signed = GLSLstd450##s,     \
     .if_unsigned = GLSLstd450##u, .is_by_class = true, .is_by_piece = true}
/* clang-format on */

static const Lowering lowerings[INTRINSIC_COUNT] = {
#define INTRINSIC(id, name, receivers, type_class, signature, stages, model, lowering) lowering,
#include "front/ast/intrinsics.def"
#undef INTRINSIC
};

static uint32_t variant_of(const Lowering *lowering, const Expr *expr)
{
    if (!lowering->is_by_class)
        return lowering->variant;
    ScalarClass scalar_class = type_scalar_class(expr->intrinsic.operand_type);
    return scalar_class == CLASS_FLOAT    ? lowering->variant
           : scalar_class == CLASS_SIGNED ? lowering->if_signed
                                          : lowering->if_unsigned;
}

/* Stages. */

#define IN(stage) (1U << STAGE_##stage)

static uint32_t stage_mask(Availability stages)
{
    const uint32_t groups = IN(COMPUTE) | IN(NODE) | IN(MESH) | IN(AMPLIFICATION);
    const uint32_t hits = IN(ANY_HIT) | IN(CLOSEST_HIT);
    const uint32_t tracing = IN(RAY_GENERATION) | IN(CLOSEST_HIT) | IN(MISS);
    switch (stages) {
    case IN_PIXEL: return IN(PIXEL);
    case IN_QUADS:
    case IN_SAMPLING: return IN(PIXEL) | groups;
    case IN_GROUPS:
    case IN_GROUP_WAVES: return groups;
    case IN_HULL: return IN(HULL);
    case IN_NODE: return IN(NODE);
    case IN_MESH: return IN(MESH);
    case IN_AMPLIFICATION: return IN(AMPLIFICATION);
    case IN_RAY_PIPELINE: return tracing | hits | IN(INTERSECTION) | IN(CALLABLE);
    case IN_RAY_GENERATION: return IN(RAY_GENERATION);
    case IN_TRACING: return tracing;
    case IN_CALLING: return tracing | IN(CALLABLE);
    case IN_RAY: return hits | IN(INTERSECTION) | IN(MISS);
    case IN_OBJECT: return hits | IN(INTERSECTION);
    case IN_HIT: return hits;
    case IN_INTERSECTION: return IN(INTERSECTION);
    case IN_ANY_HIT: return IN(ANY_HIT);
    default: return UINT32_MAX;
    }
}

bool stage_is_among(const Lowerer *l, Availability stages)
{
    if (l->stage == STAGE_LIBRARY)
        return stages != IN_HULL && stages != IN_MESH && stages != IN_AMPLIFICATION;
    return stage_mask(stages) >> l->stage & 1;
}

/* The message for why the stage or the target lacks an intrinsic, or null if it has it. */
static const char *refusal(Lowerer *l, uint32_t row)
{
    const Options *options = l->context->options;
    Availability stages = intrinsic_availability(row);
    if ((stages == IN_WAVES || stages == IN_GROUP_WAVES) && options->spirv < SPIRV_VERSION(1, 3)) {
        return string_format(l->context, "'%s' needs %svulkan1.1 or later", intrinsic_name(row),
                             advised_flag(l->context, ADVICE_TARGET));
    }
    if (stage_is_among(l, stages) ||
        (stages == IN_SAMPLING && has_rule(l->context, RULE_SAMPLING_ANYWHERE)))
        return NULL;
    return string_format(l->context, "'%s' is not available in %s shaders%s", intrinsic_name(row),
                         stage_name(l->stage),
                         stages == IN_SAMPLING ? ", which have no derivatives to choose a level by"
                                               : "");
}

/* Arguments. */

/* A call being lowered. It is in the arena, so that the stack frames of nested calls stay small. */
typedef struct {
    IntrinsicCall call;
    Signature signature;
    const Lowering *lowering;
} PendingCall;

static const Type *object_of(const Expr *expr)
{
    bool is_method = intrinsic_receivers(expr->intrinsic.row) != ON_NOTHING;
    return is_method ? expr->intrinsic.arguments.items[0]->type : NULL;
}

static PendingCall *begin_call(Lowerer *l, const Expr *expr)
{
    PendingCall *pending = NEW(l->context, PendingCall);
    IntrinsicCall *call = &pending->call;
    pending->signature = intrinsic_signature(expr->intrinsic.row, object_of(expr));
    pending->lowering = &lowerings[expr->intrinsic.row];
    call->expr = expr;
    call->variant = variant_of(pending->lowering, expr);
    call->signature = &pending->signature;
    call->count = expr->intrinsic.arguments.count;
    call->values = NEW_ARRAY(l->context, IrInst *, call->count);
    return pending;
}

/* Zero for an argument that is passed by value. */
static uint32_t argument_flags(const IntrinsicCall *call, uint32_t argument)
{
    return signature_parameter(call->signature, argument).flags & ~(uint32_t)PARAMETER_OPTIONAL;
}

static void evaluate_arguments(Lowerer *l, IntrinsicCall *call)
{
    for (uint32_t i = 0; i < call->count; i++) {
        const Expr *argument = call->expr->intrinsic.arguments.items[i];
        if (argument_flags(call, i)) {
            if (!call->places)
                call->places = NEW_ARRAY(l->context, Place, call->count);
            lower_place_into(l, argument, &call->places[i]);
        } else if (argument->type->kind != TYPE_STRING) {
            call->values[i] = lower_value(l, argument);
        }
    }
    l->builder.loc = call->expr->loc;
}

static const Type *output_type(Lowerer *l, const IntrinsicCall *call, uint32_t argument)
{
    return role_type(l->context, signature_parameter(call->signature, argument).role,
                     call->expr->intrinsic.operand_type, object_of(call->expr));
}

static void store_outputs(Lowerer *l, const IntrinsicCall *call)
{
    for (uint32_t i = 0; call->places && i < call->count; i++) {
        if (argument_flags(call, i) != PARAMETER_OUT || !call->values[i])
            continue;
        const Place *place = &call->places[i];
        place_store(l, place,
                    lower_convert(l, call->values[i], output_type(l, call, i), place->type));
    }
}

/* Calls the lowering once for each piece of the operands, and joins the results and the outputs. */
static NEVER_INLINE IrInst *lower_by_piece(Lowerer *l, const IntrinsicCall *call,
                                           ValueLowering *lower)
{
    const Type *t = call->expr->intrinsic.operand_type;
    const Type *result = call->expr->type;
    IrInst *values[MOST_INTRINSIC_PARAMETERS];
    IrInst **outputs[MOST_INTRINSIC_PARAMETERS];
    IrInst **results = new_pieces(l, t);
    for (uint32_t i = 0; i < call->count; i++)
        outputs[i] = new_pieces(l, t);
    IntrinsicCall piece = *call;
    piece.values = values;
    for (uint32_t n = 0; n < piece_count(l, t); n++) {
        piece.type = call->type ? piece_type(l, result, n) : NULL;
        for (uint32_t i = 0; i < call->count; i++) {
            values[i] = call->values[i];
            if (values[i] && role_has_shape_of_t(signature_parameter(call->signature, i).role))
                values[i] = piece_of(l, values[i], call_argument_type(call, i), n);
        }
        results[n] = lower(l, &piece);
        for (uint32_t i = 0; i < call->count; i++)
            outputs[i][n] = values[i];
    }
    for (uint32_t i = 0; i < call->count; i++) {
        if (argument_flags(call, i))
            call->values[i] = join_pieces(l, output_type(l, call, i), outputs[i]);
    }
    return call->type ? join_pieces(l, result, results) : NULL;
}

static IrInst *finish_call(Lowerer *l, PendingCall *pending)
{
    IntrinsicCall *call = &pending->call;
    const Lowering *lowering = pending->lowering;
    const Expr *expr = call->expr;
    if (lowering->place) {
        Place place = lowering->place(l, call);
        return place_load(l, &place);
    }
    if (expr->type->kind != TYPE_VOID && expr->intrinsic.row != INTRINSIC_UNFINISHED)
        call->type = lower_type(l, expr->type);
    if (intrinsic_lacks_texture(expr->intrinsic.row, &expr->intrinsic.arguments))
        return refuse_bare_sampler(l, call);
    const char *message = refusal(l, expr->intrinsic.row);
    if (message)
        return refuse(l, call, message);

    const Type *t = expr->intrinsic.operand_type;
    bool is_by_piece = lowering->is_by_piece && has_pieces(t);
    IrInst *result =
        is_by_piece ? lower_by_piece(l, call, lowering->value) : lowering->value(l, call);
    store_outputs(l, call);
    return result;
}

IrInst *lower_intrinsic(Lowerer *l, const Expr *expr)
{
    PendingCall *pending = begin_call(l, expr);
    evaluate_arguments(l, &pending->call);
    return finish_call(l, pending);
}

Place lower_intrinsic_place(Lowerer *l, const Expr *expr)
{
    PendingCall *pending = begin_call(l, expr);
    evaluate_arguments(l, &pending->call);
    if (pending->lowering->place)
        return pending->lowering->place(l, &pending->call);
    return place_of_value(finish_call(l, pending), expr->type);
}
