/* Computes functions of constants, such as `sin(1.0)`, whose rounding differs from GPU to GPU. It
 * computes just those that DXC does, in DXC's order of operations, so that both compilers give the
 * same constant. */
#include <math.h>

#include "back/ir/fold/fold.h"
#include "base/arithmetic/elementary.h"

static float component(const IrInst *constant, uint32_t index)
{
    if (constant->op == SpvOpConstantComposite)
        constant = constant->args[index];
    return (float)scalar_real(ir_scalar_value(constant));
}

/* A product is rounded before it is added, whatever the processor could fuse. */
static double product(double a, double b)
{
    return scalar_real(scalar_from_real(FORMAT_F32, a * b));
}

/* Returns NaN for a function that is not computed here, and so is left to the driver. */
static double glsl_value(uint64_t function, const float *x)
{
    switch (function) {
    case GLSLstd450Sqrt: return elementary_sqrt(x[0]);
    case GLSLstd450Exp: return elementary_exp(x[0]);
    case GLSLstd450Exp2: return elementary_exp2(x[0]);
    case GLSLstd450Log: return elementary_log(x[0]);
    case GLSLstd450Log2: return elementary_log2(x[0]);
    case GLSLstd450Pow: return elementary_pow(x[0], x[1]);
    case GLSLstd450Sin: return elementary_sin(x[0]);
    case GLSLstd450Cos: return elementary_cos(x[0]);
    case GLSLstd450Tan: return elementary_tan(x[0]);
    case GLSLstd450Asin: return elementary_asin(x[0]);
    case GLSLstd450Acos: return elementary_acos(x[0]);
    case GLSLstd450Atan: return elementary_atan(x[0]);
    case GLSLstd450Atan2: return elementary_atan2(x[0], x[1]);
    case GLSLstd450FMix: return product(x[0], (float)(1 - x[2])) + product(x[1], x[2]);
    default: return NAN;
    }
}

static double glsl_component(const IrInst *inst, uint32_t index)
{
    float x[3] = {0};
    for (uint32_t i = 1; i < inst->arg_count; i++) {
        x[i - 1] = component(inst->args[i], index);
        if (!isfinite(x[i - 1]))
            return NAN;
    }
    return glsl_value(inst->args[0]->bits, x);
}

/* One component of the product of a matrix and a vector, in either order. */
static double transformed_component(const IrInst *inst, uint32_t index)
{
    bool is_matrix_first = inst->op == SpvOpMatrixTimesVector;
    const IrInst *matrix = inst->args[!is_matrix_first];
    const IrInst *vector = inst->args[is_matrix_first];
    float sum = 0;
    for (uint32_t i = 0; i < vector->arg_count; i++) {
        float element =
            is_matrix_first ? component(matrix->args[i], index) : component(matrix->args[index], i);
        sum = (float)(sum + product(element, component(vector, i)));
    }
    return sum;
}

static bool has_float_constants(const IrInst *inst)
{
    for (uint32_t i = inst->op == IR_GLSL; i < inst->arg_count; i++) {
        const IrInst *operand = inst->args[i];
        if ((operand->op != SpvOpConstant && operand->op != SpvOpConstantComposite) ||
            operand->type->format != FORMAT_F32)
            return false;
    }
    return true;
}

IrInst *ir_fold_inexact(IrModule *m, const IrInst *inst)
{
    if (!has_float_constants(inst) || !ir_is_scalar_or_vector(inst->type) ||
        ir_is_long_vector(inst->type))
        return NULL;
    IrInst *parts[4] = {0};
    uint32_t count = ir_component_count(inst->type);
    for (uint32_t i = 0; i < count; i++) {
        double real =
            inst->op == IR_GLSL ? glsl_component(inst, i) : transformed_component(inst, i);
        Scalar value = scalar_from_real(FORMAT_F32, real);
        if (!isfinite(scalar_real(value)))
            return NULL;
        parts[i] = ir_constant(m, value);
    }
    return count == 1 ? parts[0] : ir_constant_composite(m, inst->type, parts);
}
