/* HLSL's operators and conversions as SPIR-V's instructions. */
#include "back/ir/builder.h"
#include "back/ir/edit.h"

_Static_assert(CLASS_FLOAT == 0 && CLASS_SIGNED == 1 && CLASS_UNSIGNED == 2 && CLASS_BOOL == 3,
               "the columns of `opcodes` are in this order");

/* Each operator's opcode for each class of operand, or zero where SPIR-V has none. */
static const uint16_t opcodes[OPERATOR_COUNT][CLASS_COUNT] = {
    [OPERATOR_ADD] = {SpvOpFAdd, SpvOpIAdd, SpvOpIAdd},
    [OPERATOR_SUBTRACT] = {SpvOpFSub, SpvOpISub, SpvOpISub},
    [OPERATOR_MULTIPLY] = {SpvOpFMul, SpvOpIMul, SpvOpIMul},
    [OPERATOR_DIVIDE] = {SpvOpFDiv, SpvOpSDiv, SpvOpUDiv},
    [OPERATOR_REMAINDER] = {SpvOpFRem, SpvOpSRem, SpvOpUMod},
    [OPERATOR_MODULO] = {SpvOpFMod, 0, SpvOpUMod},
    [OPERATOR_SHIFT_LEFT] = {0, SpvOpShiftLeftLogical, SpvOpShiftLeftLogical},
    [OPERATOR_SHIFT_RIGHT] = {0, SpvOpShiftRightArithmetic, SpvOpShiftRightLogical},
    [OPERATOR_BIT_AND] = {0, SpvOpBitwiseAnd, SpvOpBitwiseAnd, SpvOpLogicalAnd},
    [OPERATOR_BIT_OR] = {0, SpvOpBitwiseOr, SpvOpBitwiseOr, SpvOpLogicalOr},
    [OPERATOR_BIT_XOR] = {0, SpvOpBitwiseXor, SpvOpBitwiseXor, SpvOpLogicalNotEqual},
    [OPERATOR_EQUAL] = {SpvOpFOrdEqual, SpvOpIEqual, SpvOpIEqual, SpvOpLogicalEqual},
    [OPERATOR_NOT_EQUAL] = {SpvOpFUnordNotEqual, SpvOpINotEqual, SpvOpINotEqual,
                            SpvOpLogicalNotEqual},
    [OPERATOR_LESS] = {SpvOpFOrdLessThan, SpvOpSLessThan, SpvOpULessThan},
    [OPERATOR_LESS_EQUAL] = {SpvOpFOrdLessThanEqual, SpvOpSLessThanEqual, SpvOpULessThanEqual},
    [OPERATOR_GREATER] = {SpvOpFOrdGreaterThan, SpvOpSGreaterThan, SpvOpUGreaterThan},
    [OPERATOR_GREATER_EQUAL] = {SpvOpFOrdGreaterThanEqual, SpvOpSGreaterThanEqual,
                                SpvOpUGreaterThanEqual},
    [OPERATOR_AND] = {[CLASS_BOOL] = SpvOpLogicalAnd},
    [OPERATOR_OR] = {[CLASS_BOOL] = SpvOpLogicalOr},
    [OPERATOR_NEGATE] = {SpvOpFNegate, SpvOpSNegate},
    [OPERATOR_COMPLEMENT] = {0, SpvOpNot, SpvOpNot, SpvOpLogicalNot},
    [OPERATOR_NOT] = {[CLASS_BOOL] = SpvOpLogicalNot},
};

static const IrType *with_format(IrBuilder *b, const IrType *type, ScalarFormat format)
{
    return ir_vector_type(b->module, format, ir_component_count(type));
}

IrInst *ir_unary(IrBuilder *b, Operator op, IrInst *operand)
{
    if (op == OPERATOR_PLUS)
        return operand;
    if (op == OPERATOR_NOT)
        operand = ir_convert(b, operand, FORMAT_BOOL);
    /* OpSNegate of an unsigned number is valid, but naga, the reader of wgpu, refuses it. */
    if (op == OPERATOR_NEGATE && format_class(operand->type->format) == CLASS_UNSIGNED)
        return ir_binary(b, OPERATOR_SUBTRACT, ir_zero(b->module, operand->type), operand);
    uint32_t opcode = opcodes[op][format_class(operand->type->format)];
    assert(opcode);
    return ir_emit(b, opcode, operand->type, 1, &operand);
}

/* SPIR-V can neither add nor order bools. */
static IrInst *binary_as_integers(IrBuilder *b, Operator op, IrInst *left, IrInst *right)
{
    left = ir_convert(b, left, FORMAT_I32);
    right = ir_convert(b, right, FORMAT_I32);
    return ir_convert(b, ir_binary(b, op, left, right), FORMAT_BOOL);
}

/* Vulkan leaves OpSMod undefined for a negative operand, so the modulo is made from the remainder.
 * Where its sign is not the divisor's, the divisor is added: -7 % 3 is -1, and -7 mod 3 is 2. */
static IrInst *signed_modulo(IrBuilder *b, IrInst *left, IrInst *right)
{
    IrInst *zero = ir_zero(b->module, left->type);
    IrInst *remainder = ir_binary(b, OPERATOR_REMAINDER, left, right);
    IrInst *is_divisor_positive = ir_binary(b, OPERATOR_GREATER, right, zero);
    IrInst *signed_as_divisor =
        ir_select(b, is_divisor_positive, remainder, ir_unary(b, OPERATOR_NEGATE, remainder));
    IrInst *signs_differ = ir_binary(b, OPERATOR_LESS, signed_as_divisor, zero);
    return ir_binary(b, OPERATOR_ADD, remainder, ir_select(b, signs_differ, right, zero));
}

IrInst *ir_binary(IrBuilder *b, Operator op, IrInst *left, IrInst *right)
{
    const IrType *type = left->type;
    if (op == OPERATOR_MODULO && format_class(type->format) == CLASS_SIGNED)
        return signed_modulo(b, left, right);
    uint32_t opcode = opcodes[op][format_class(type->format)];
    if (!opcode) {
        assert(type->format == FORMAT_BOOL);
        return binary_as_integers(b, op, left, right);
    }
    if (op == OPERATOR_SHIFT_LEFT || op == OPERATOR_SHIFT_RIGHT) {
        IrInst *mask = ir_number(b->module, right->type, format_width(type->format) - 1);
        right = ir_binary(b, OPERATOR_BIT_AND, right, mask);
    }
    if (operator_is_comparison(op))
        type = with_format(b, type, FORMAT_BOOL);
    return ir_emit(b, opcode, type, IR_ARGS(left, right));
}

void ir_expand_remainder(IrBuilder *b, IrInst *remainder)
{
    IrInst *dividend = remainder->args[0], *divisor = remainder->args[1];
    IrInst *quotient = ir_binary(b, OPERATOR_DIVIDE, dividend, divisor);
    IrInst *product = ir_binary(b, OPERATOR_MULTIPLY, quotient, divisor);
    ir_rewrite(b->module, remainder, SpvOpISub, IR_ARGS(dividend, product));
}

IrInst *ir_scale(IrBuilder *b, IrInst *value, IrInst *scalar)
{
    uint32_t count = ir_component_count(value->type);
    if (count > 1 && format_class(value->type->format) == CLASS_FLOAT)
        return ir_emit(b, SpvOpVectorTimesScalar, value->type, IR_ARGS(value, scalar));
    return ir_binary(b, OPERATOR_MULTIPLY, value, ir_splat(b, scalar, count));
}

static IrInst *convert_integer(IrBuilder *b, IrInst *value, const IrType *type)
{
    uint32_t width = format_width(type->format);
    if (width == format_width(value->type->format))
        return ir_bitcast(b, value, type);
    if (format_class(value->type->format) == CLASS_SIGNED)
        return ir_emit(b, SpvOpSConvert, type, 1, &value);
    /* OpUConvert's result must be unsigned. */
    const IrType *resized = with_format(b, type, format_of(CLASS_UNSIGNED, width));
    return ir_bitcast(b, ir_emit(b, SpvOpUConvert, resized, 1, &value), type);
}

IrInst *ir_convert(IrBuilder *b, IrInst *value, ScalarFormat format)
{
    static const uint16_t from_float[] = {
        [CLASS_FLOAT] = SpvOpFConvert,
        [CLASS_SIGNED] = SpvOpConvertFToS,
        [CLASS_UNSIGNED] = SpvOpConvertFToU,
    };
    static const uint16_t to_float[] = {
        [CLASS_FLOAT] = SpvOpFConvert,
        [CLASS_SIGNED] = SpvOpConvertSToF,
        [CLASS_UNSIGNED] = SpvOpConvertUToF,
    };

    if (value->type->format == format)
        return value;
    IrModule *m = b->module;
    const IrType *type = with_format(b, value->type, format);
    ScalarClass from = format_class(value->type->format);
    ScalarClass to = format_class(format);
    if (to == CLASS_BOOL)
        return ir_binary(b, OPERATOR_NOT_EQUAL, value, ir_zero(m, value->type));
    if (from == CLASS_BOOL)
        return ir_select(b, value, ir_number(m, type, 1), ir_zero(m, type));
    if (from == CLASS_FLOAT || to == CLASS_FLOAT)
        return ir_emit(b, from == CLASS_FLOAT ? from_float[to] : to_float[from], type, 1, &value);
    return convert_integer(b, value, type);
}

IrInst *ir_bitcast(IrBuilder *b, IrInst *value, const IrType *type)
{
    return value->type == type ? value : ir_emit(b, SpvOpBitcast, type, 1, &value);
}

/* For an array whose length is specialized, and whose parts therefore cannot be listed. */
static IrInst *select_by_branch(IrBuilder *b, IrInst *condition, IrInst *if_true, IrInst *if_false)
{
    IrInst *chosen = ir_local(b, if_true->type, NULL);
    IrOpen branch = ir_open(b, IR_IF, condition);
    ir_enter(b, &branch);
    ir_store(b, chosen, if_true);
    ir_enter(b, &branch);
    ir_store(b, chosen, if_false);
    ir_close(b, &branch);
    return ir_load(b, chosen);
}

static IrInst *select_parts(IrBuilder *b, IrInst *condition, IrInst *if_true, IrInst *if_false)
{
    const IrType *type = if_true->type;
    if (type->op == SpvOpTypeArray && !type->count)
        return select_by_branch(b, condition, if_true, if_false);
    bool is_shared = condition->type->op == SpvOpTypeBool;
    IrInst **parts = NEW_ARRAY(b->module->context, IrInst *, type->count);
    for (uint32_t i = 0; i < type->count; i++) {
        IrInst *part_condition = is_shared ? condition : ir_extract(b, condition, i);
        IrInst *true_part = ir_extract(b, if_true, i);
        parts[i] = ir_select(b, part_condition, true_part, ir_extract(b, if_false, i));
    }
    return ir_construct(b, type, type->count, parts);
}

IrInst *ir_select(IrBuilder *b, IrInst *condition, IrInst *if_true, IrInst *if_false)
{
    if (condition->op == SpvOpConstant)
        return condition->bits ? if_true : if_false;

    const IrType *type = if_true->type;
    if (type->op == SpvOpTypeMatrix || type->op == SpvOpTypeArray || type->op == SpvOpTypeStruct)
        return select_parts(b, condition, if_true, if_false);
    if (type->op == SpvOpTypeVector && condition->type->op == SpvOpTypeBool &&
        b->module->context->options->spirv < SPIRV_VERSION(1, 4))
        condition = ir_splat(b, condition, type->count);
    return ir_emit(b, SpvOpSelect, type, IR_ARGS(condition, if_true, if_false));
}
