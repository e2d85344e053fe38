/* Remainders: rewrites each signed remainder as that of the magnitudes, with the dividend's sign.
 * Without the feature maintenance8, OpSRem of a negative operand is poison, and some devices do
 * take the operands as unsigned. A GPU works out a remainder in this way anyhow, so it costs less
 * than `a - a / b * b`. Runs after `fold`, which has computed the constant ones. */
#include "back/passes/pass.h"

/* It is unsigned, so that the most negative number has one too. */
static IrInst *magnitude_of(IrBuilder *b, IrInst *value)
{
    ScalarFormat format = format_of(CLASS_UNSIGNED, format_width(value->type->format));
    return ir_convert(b, ir_glsl(b, GLSLstd450SAbs, value->type, IR_ARGS(value)), format);
}

static void rewrite_remainder(IrBuilder *b, IrInst *remainder)
{
    IrInst *dividend = remainder->args[0];
    IrInst *left = magnitude_of(b, dividend);
    IrInst *right = magnitude_of(b, remainder->args[1]);
    IrInst *rest = ir_bitcast(b, ir_binary(b, OPERATOR_REMAINDER, left, right), remainder->type);
    IrInst *negated = ir_unary(b, OPERATOR_NEGATE, rest);
    IrInst *is_negative = ir_binary(b, OPERATOR_LESS, dividend, ir_zero(b->module, dividend->type));
    ir_rewrite(b->module, remainder, SpvOpSelect, IR_ARGS(is_negative, negated, rest));
}

bool pass_remainders(IrModule *m, IrFunction *function)
{
    if (!census_has_op(&m->census, SpvOpSRem))
        return false;
    bool is_changed = false;
    IR_WALK (at, m, &function->body) {
        if (at.inst->op != SpvOpSRem)
            continue;
        IrBuilder b = builder_before(m, at.region, at.inst);
        rewrite_remainder(&b, at.inst);
        is_changed = true;
    }
    return is_changed;
}
