/* EvaluateAttribute* and GetAttributeAtVertex. SPIR-V needs a pointer to the input variable, but
 * the argument may have come through copies and calls. So they are lowered on the argument's value,
 * and after the passes mapping/bind/input_samples.c traces that value back to its variable. */
#include "back/lower/stage/stage.h"

static IrInst *load_input(Lowerer *l, const IntrinsicCall *call)
{
    if (!l->entry)
        diag_error(l->context, call->expr->loc,
                   "'%s' needs a pixel shader's input, which an exported function does not have",
                   intrinsic_name(call->expr->intrinsic.row));
    l->stages->current->samples_inputs = true;
    return place_load(l, &call->places[0]);
}

IrInst *lower_evaluate_attribute(Lowerer *l, const IntrinsicCall *call)
{
    IrInst *operands[] = {load_input(l, call), call->count > 1 ? call->values[1] : NULL};
    if (call->variant == GLSLstd450InterpolateAtOffset) {
        /* The low four bits of each component are a signed number of sixteenths of a pixel. */
        IrBuilder *b = &l->builder;
        IrInst *offset = ir_convert(b, operands[1], FORMAT_I32);
        IrInst *shift = ir_number(l->module, offset->type, 28);
        offset = ir_binary(b, OPERATOR_SHIFT_LEFT, offset, shift);
        offset = ir_convert(b, ir_binary(b, OPERATOR_SHIFT_RIGHT, offset, shift), FORMAT_F32);
        operands[1] =
            ir_binary(b, OPERATOR_MULTIPLY, offset, ir_number(l->module, offset->type, 1.0 / 16));
    }
    return ir_glsl(&l->builder, call->variant, operands[0]->type, call->count, operands);
}

IrInst *lower_attribute_at_vertex(Lowerer *l, const IntrinsicCall *call)
{
    IrInst *value = load_input(l, call);
    return ir_emit(&l->builder, IR_AT_VERTEX, value->type, IR_ARGS(value, call->values[1]));
}
