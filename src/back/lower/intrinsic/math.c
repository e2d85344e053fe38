/* The intrinsics of arithmetic, logic and geometry that are more than one instruction, and those of
 * pixel shaders: derivatives, `clip` and IsHelperLane. */
#include "back/lower/intrinsic/intrinsic.h"
#include "back/lower/stage/stage.h"

static bool is_float(const IrInst *value)
{
    return format_class(value->type->format) == CLASS_FLOAT;
}

static IrInst *number_like(Lowerer *l, const IrInst *model, double value)
{
    return ir_number(l->module, model->type, value);
}

static IrInst *multiply(Lowerer *l, IrInst *left, IrInst *right)
{
    return ir_binary(&l->builder, OPERATOR_MULTIPLY, left, right);
}

/* Direct3D's min, max and clamp ignore a NaN operand, as NMin, NMax and NClamp do. With finite math
 * there are no NaNs, and the plain instructions will do. */
static uint32_t allowing_for_finite_math(const Lowerer *l, uint32_t op)
{
    if (!l->context->options->finite_math)
        return op;
    switch (op) {
    case GLSLstd450NMin: return GLSLstd450FMin;
    case GLSLstd450NMax: return GLSLstd450FMax;
    case GLSLstd450NClamp: return GLSLstd450FClamp;
    default: return op;
    }
}

IrInst *lower_glsl(Lowerer *l, const IntrinsicCall *call)
{
    uint32_t op = allowing_for_finite_math(l, call->variant);
    return ir_glsl(&l->builder, op, call->type, call->count, call->values);
}

IrInst *lower_op(Lowerer *l, const IntrinsicCall *call)
{
    return ir_emit(&l->builder, call->variant, call->type, call->count, call->values);
}

IrInst *lower_abs(Lowerer *l, const IntrinsicCall *call)
{
    IrInst *x = call->values[0];
    if (x->type->format == FORMAT_U32 && has_rule(l->context, RULE_ABS_SEES_A_SIGN)) {
        IrBuilder *b = &l->builder;
        x = ir_convert(b, x, FORMAT_I32);
        return ir_convert(b, ir_glsl(b, GLSLstd450SAbs, x->type, IR_ARGS(x)), FORMAT_U32);
    }
    if (format_class(x->type->format) == CLASS_UNSIGNED)
        return x;
    return ir_glsl(&l->builder, is_float(x) ? GLSLstd450FAbs : GLSLstd450SAbs, x->type, IR_ARGS(x));
}

IrInst *lower_sign(Lowerer *l, const IntrinsicCall *call)
{
    IrBuilder *b = &l->builder;
    IrInst *x = call->values[0];
    IrInst *sign =
        format_class(x->type->format) == CLASS_UNSIGNED
            ? ir_convert(b, x, FORMAT_BOOL)
            : ir_glsl(b, is_float(x) ? GLSLstd450FSign : GLSLstd450SSign, x->type, IR_ARGS(x));
    return ir_convert(b, sign, call->type->format);
}

IrInst *lower_fmod(Lowerer *l, const IntrinsicCall *call)
{
    bool floors = has_rule(l->context, RULE_FLOORED_REMAINDERS);
    return ir_binary(&l->builder, floors ? OPERATOR_MODULO : OPERATOR_REMAINDER, call->values[0],
                     call->values[1]);
}

IrInst *lower_mad(Lowerer *l, const IntrinsicCall *call)
{
    if (is_float(call->values[0]))
        return ir_glsl(&l->builder, GLSLstd450Fma, call->type, call->count, call->values);
    IrInst *product = multiply(l, call->values[0], call->values[1]);
    return ir_binary(&l->builder, OPERATOR_ADD, product, call->values[2]);
}

IrInst *lower_saturate(Lowerer *l, const IntrinsicCall *call)
{
    IrInst *x = call->values[0];
    IrInst *zero = number_like(l, x, 0);
    IrInst *one = number_like(l, x, 1);
    return ir_glsl(&l->builder, allowing_for_finite_math(l, GLSLstd450NClamp), x->type,
                   IR_ARGS(x, zero, one));
}

IrInst *lower_reciprocal(Lowerer *l, const IntrinsicCall *call)
{
    IrInst *x = call->values[0];
    return ir_binary(&l->builder, OPERATOR_DIVIDE, number_like(l, x, 1), x);
}

IrInst *lower_log10(Lowerer *l, const IntrinsicCall *call)
{
    const double log10_of_2 = 0.30102999566398120;
    IrInst *log2 = ir_glsl(&l->builder, GLSLstd450Log2, call->type, IR_ARGS(call->values[0]));
    return ir_scale(&l->builder, log2,
                    ir_constant(l->module, scalar_from_real(log2->type->format, log10_of_2)));
}

/* HLSL's exponent is a float, so this cannot be GLSL's Ldexp. */
IrInst *lower_ldexp(Lowerer *l, const IntrinsicCall *call)
{
    IrInst *scale = ir_glsl(&l->builder, GLSLstd450Exp2, call->type, IR_ARGS(call->values[1]));
    return multiply(l, call->values[0], scale);
}

/* Emits an instruction that gives a pair. Returns the first, and the `out` argument gets the
 * second. */
static IrInst *split(Lowerer *l, const IntrinsicCall *call, uint32_t op, ScalarFormat second)
{
    IrBuilder *b = &l->builder;
    const IrType *second_type = ir_vector_type(l->module, second, ir_component_count(call->type));
    const IrType *pair_type = ir_pair_type(l->module, call->type, second_type);
    IrInst *pair = ir_glsl(b, op, pair_type, IR_ARGS(call->values[0]));
    call->values[1] = ir_convert(b, ir_extract(b, pair, 1), call->type->format);
    return ir_extract(b, pair, 0);
}

IrInst *lower_frexp(Lowerer *l, const IntrinsicCall *call)
{
    return split(l, call, GLSLstd450FrexpStruct, FORMAT_I32);
}

IrInst *lower_modf(Lowerer *l, const IntrinsicCall *call)
{
    return split(l, call, GLSLstd450ModfStruct, call->type->format);
}

IrInst *lower_sincos(Lowerer *l, const IntrinsicCall *call)
{
    IrInst *x = call->values[0];
    call->values[1] = ir_glsl(&l->builder, GLSLstd450Sin, x->type, IR_ARGS(x));
    call->values[2] = ir_glsl(&l->builder, GLSLstd450Cos, x->type, IR_ARGS(x));
    return NULL;
}

IrInst *lower_is_finite(Lowerer *l, const IntrinsicCall *call)
{
    IrBuilder *b = &l->builder;
    IrInst *is_nan = ir_emit(b, SpvOpIsNan, call->type, IR_ARGS(call->values[0]));
    IrInst *is_infinite = ir_emit(b, SpvOpIsInf, call->type, IR_ARGS(call->values[0]));
    return ir_unary(b, OPERATOR_NOT, ir_binary(b, OPERATOR_OR, is_nan, is_infinite));
}

IrInst *lower_is_normal(Lowerer *l, const IntrinsicCall *call)
{
    IrBuilder *b = &l->builder;
    IrInst *x = call->values[0];
    ScalarFormat format = x->type->format;
    double least = format == FORMAT_F16 ? 0x1p-14 : format == FORMAT_F32 ? 0x1p-126 : 0x1p-1022;
    IrInst *size = ir_glsl(b, GLSLstd450FAbs, x->type, IR_ARGS(x));
    IrInst *is_large = ir_binary(b, OPERATOR_GREATER_EQUAL, size, number_like(l, x, least));
    return ir_binary(b, OPERATOR_AND, is_large, lower_is_finite(l, call));
}

/* Whether all or any components of a bool scalar, vector or matrix are true. */
static IrInst *reduce_bools(Lowerer *l, SpvOp op, IrInst *value, const Type *type)
{
    IrBuilder *b = &l->builder;
    IrInst *result = NULL;
    for (uint32_t row = 0; row < piece_count(l, type); row++) {
        IrInst *truth = piece_of(l, value, type, row);
        if (ir_component_count(truth->type) > 1)
            truth = ir_emit(b, op, truth->type->element, IR_ARGS(truth));
        result =
            row ? ir_binary(b, op == SpvOpAll ? OPERATOR_AND : OPERATOR_OR, result, truth) : truth;
    }
    return result;
}

IrInst *lower_all_or_any(Lowerer *l, const IntrinsicCall *call)
{
    return reduce_bools(l, (SpvOp)call->variant, call->values[0], call_argument_type(call, 0));
}

IrInst *lower_select(Lowerer *l, const IntrinsicCall *call)
{
    return ir_select(&l->builder, call->values[0], call->values[1], call->values[2]);
}

IrInst *lower_dot(Lowerer *l, const IntrinsicCall *call)
{
    return dot_product(l, call_argument_type(call, 0), call->values[0], call->values[1]);
}

IrInst *lower_dst(Lowerer *l, const IntrinsicCall *call)
{
    IrBuilder *b = &l->builder;
    IrInst *left_y = ir_extract(b, call->values[0], 1);
    IrInst *y = multiply(l, left_y, ir_extract(b, call->values[1], 1));
    IrInst *z = ir_extract(b, call->values[0], 2);
    IrInst *w = ir_extract(b, call->values[1], 3);
    return ir_construct(b, call->type, IR_ARGS(number_like(l, y, 1), y, z, w));
}

IrInst *lower_lit(Lowerer *l, const IntrinsicCall *call)
{
    IrBuilder *b = &l->builder;
    IrInst *n_dot_l = call->values[0];
    IrInst *n_dot_h = call->values[1];
    const IrType *type = n_dot_l->type;
    IrInst *zero = ir_number(l->module, type, 0);
    IrInst *one = ir_number(l->module, type, 1);
    IrInst *diffuse = ir_glsl(b, GLSLstd450FMax, type, IR_ARGS(n_dot_l, zero));
    IrInst *least = ir_glsl(b, GLSLstd450FMin, type, IR_ARGS(n_dot_l, n_dot_h));
    IrInst *is_dark = ir_binary(b, OPERATOR_LESS, least, zero);
    IrInst *highlight = has_rule(l->context, RULE_LIT_MULTIPLIES)
                            ? ir_binary(b, OPERATOR_MULTIPLY, n_dot_h, call->values[2])
                            : ir_glsl(b, GLSLstd450Pow, type, IR_ARGS(n_dot_h, call->values[2]));
    IrInst *specular = ir_select(b, is_dark, zero, highlight);
    return ir_construct(b, call->type, IR_ARGS(one, diffuse, specular, one));
}

IrInst *lower_mul(Lowerer *l, const IntrinsicCall *call)
{
    return matrix_multiply(l, call->expr->type, call->values[0], call_argument_type(call, 0),
                           call->values[1], call_argument_type(call, 1));
}

IrInst *lower_transpose(Lowerer *l, const IntrinsicCall *call)
{
    const Type *type = call_argument_type(call, 0);
    return type->kind == TYPE_MATRIX ? matrix_transpose(l, call->values[0], type) : call->values[0];
}

IrInst *lower_determinant(Lowerer *l, const IntrinsicCall *call)
{
    if (call_argument_type(call, 0)->rows == 1)
        return call->values[0];
    return ir_glsl(&l->builder, GLSLstd450Determinant, call->type, IR_ARGS(call->values[0]));
}

/* Vulkan has derivatives of 32-bit floats only. */
IrInst *lower_derivative(Lowerer *l, const IntrinsicCall *call)
{
    IrBuilder *b = &l->builder;
    IrInst *x = ir_convert(b, call->values[0], FORMAT_F32);
    return ir_convert(b, ir_emit(b, call->variant, x->type, IR_ARGS(x)), call->type->format);
}

IrInst *lower_clip(Lowerer *l, const IntrinsicCall *call)
{
    IrBuilder *b = &l->builder;
    const Type *type = call_argument_type(call, 0);
    IrInst *zero = ir_zero(l->module, call->values[0]->type);
    IrInst *below = lower_binary(l, OPERATOR_LESS, type, call->values[0], zero);
    IrInst *is_clipped =
        reduce_bools(l, SpvOpAny, below, type_with_scalar(l->context, type, SCALAR_BOOL));
    IrOpen branch = ir_open(b, IR_IF, is_clipped);
    ir_enter(b, &branch);
    lower_discard(l);
    ir_close(b, &branch);
    return NULL;
}

IrInst *lower_is_helper_lane(Lowerer *l, const IntrinsicCall *call)
{
    if (!stage_is_among(l, IN_PIXEL))
        return ir_bool(l->module, false);
    /* From SPIR-V 1.6 on the built-in is volatile, and asks the device for no feature. */
    if (l->context->options->spirv >= SPIRV_VERSION(1, 6))
        return ir_load(&l->builder, stage_builtin_input(l, SpvBuiltInHelperInvocation, call->type));
    l->core->has_asked_if_helper = true;
    return ir_emit(&l->builder, SpvOpIsHelperInvocationEXT, call->type, IR_NO_ARGS);
}
