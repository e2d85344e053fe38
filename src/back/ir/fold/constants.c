/* Computes instructions whose operands are all constant scalars or vectors. */
#include "back/ir/fold/fold.h"

typedef struct {
    bool is_known;
    uint8_t op;      /* an Operator */
    uint8_t reading; /* how the opcode reads its operands, whatever their types say */
} OpcodeArithmetic;

#define ROW(opcode, op, reading) [SpvOp##opcode] = {true, OPERATOR_##op, CLASS_##reading}

static const OpcodeArithmetic arithmetic[] = {
    ROW(SNegate, NEGATE, SIGNED),
    ROW(FNegate, NEGATE, FLOAT),
    ROW(IAdd, ADD, UNSIGNED),
    ROW(FAdd, ADD, FLOAT),
    ROW(ISub, SUBTRACT, UNSIGNED),
    ROW(FSub, SUBTRACT, FLOAT),
    ROW(IMul, MULTIPLY, UNSIGNED),
    ROW(FMul, MULTIPLY, FLOAT),
    ROW(VectorTimesScalar, MULTIPLY, FLOAT),
    ROW(UDiv, DIVIDE, UNSIGNED),
    ROW(SDiv, DIVIDE, SIGNED),
    ROW(FDiv, DIVIDE, FLOAT),
    ROW(UMod, REMAINDER, UNSIGNED),
    ROW(SRem, REMAINDER, SIGNED),
    ROW(FRem, REMAINDER, FLOAT),
    ROW(FMod, MODULO, FLOAT),
    ROW(LogicalEqual, EQUAL, BOOL),
    ROW(LogicalNotEqual, NOT_EQUAL, BOOL),
    ROW(LogicalOr, OR, BOOL),
    ROW(LogicalAnd, AND, BOOL),
    ROW(LogicalNot, NOT, BOOL),
    ROW(IEqual, EQUAL, UNSIGNED),
    ROW(INotEqual, NOT_EQUAL, UNSIGNED),
    ROW(UGreaterThan, GREATER, UNSIGNED),
    ROW(SGreaterThan, GREATER, SIGNED),
    ROW(UGreaterThanEqual, GREATER_EQUAL, UNSIGNED),
    ROW(SGreaterThanEqual, GREATER_EQUAL, SIGNED),
    ROW(ULessThan, LESS, UNSIGNED),
    ROW(SLessThan, LESS, SIGNED),
    ROW(ULessThanEqual, LESS_EQUAL, UNSIGNED),
    ROW(SLessThanEqual, LESS_EQUAL, SIGNED),
    ROW(FOrdEqual, EQUAL, FLOAT),
    ROW(FUnordNotEqual, NOT_EQUAL, FLOAT),
    ROW(FOrdLessThan, LESS, FLOAT),
    ROW(FOrdGreaterThan, GREATER, FLOAT),
    ROW(FOrdLessThanEqual, LESS_EQUAL, FLOAT),
    ROW(FOrdGreaterThanEqual, GREATER_EQUAL, FLOAT),
    ROW(ShiftRightLogical, SHIFT_RIGHT, UNSIGNED),
    ROW(ShiftRightArithmetic, SHIFT_RIGHT, SIGNED),
    ROW(ShiftLeftLogical, SHIFT_LEFT, UNSIGNED),
    ROW(BitwiseOr, BIT_OR, UNSIGNED),
    ROW(BitwiseXor, BIT_XOR, UNSIGNED),
    ROW(BitwiseAnd, BIT_AND, UNSIGNED),
    ROW(Not, COMPLEMENT, UNSIGNED),
};

/* A scalar constant counts as having its value in every component. */
static Scalar component(const IrInst *constant, uint32_t index)
{
    return ir_scalar_value(constant->op == SpvOpConstant ? constant : constant->args[index]);
}

static Scalar read_as(Scalar value, ScalarClass reading)
{
    if (reading == CLASS_SIGNED || reading == CLASS_UNSIGNED)
        value.format = format_of(reading, format_width(value.format));
    return value;
}

/* For the operators that always have a result. */
static Scalar apply(Operator op, Scalar left, Scalar right)
{
    Scalar result = {0};
    scalar_binary(op, left, right, &result);
    return result;
}

static Scalar least(Scalar a, Scalar b, ScalarClass reading)
{
    return apply(OPERATOR_LESS, read_as(b, reading), read_as(a, reading)).bits ? b : a;
}

static Scalar greatest(Scalar a, Scalar b, ScalarClass reading)
{
    return apply(OPERATOR_LESS, read_as(a, reading), read_as(b, reading)).bits ? b : a;
}

static bool is_nan(Scalar value)
{
    return apply(OPERATOR_NOT_EQUAL, value, value).bits;
}

/* Computes log2 and exp2 where argument and result are whole numbers, as when they give a shift or
 * the size of a cluster. */
static bool compute_binary_power(bool is_logarithm, Scalar x, Scalar *result)
{
    double real = scalar_real(x);
    if (!(real >= 0 && real < 0x1p63) || real != (double)(uint64_t)real)
        return false;
    uint64_t number = (uint64_t)real;
    if (is_logarithm ? count_bits(number) != 1 : number >= 63)
        return false;
    *result =
        scalar_from_integer(x.format, is_logarithm ? highest_bit(number) : (int64_t)1 << number);
    return true;
}

/* Computes the functions of GLSL.std.450 that every GPU computes exactly. inexact.c has others. */
static bool compute_glsl(uint32_t op, const Scalar *x, Scalar *result)
{
    if (is_nan(x[0]) || is_nan(x[1]) || is_nan(x[2]))
        return false;
    switch (op) {
    case GLSLstd450FAbs: *result = scalar_magnitude(x[0]); break;
    case GLSLstd450SAbs: *result = scalar_magnitude(read_as(x[0], CLASS_SIGNED)); break;
    case GLSLstd450Trunc: *result = scalar_whole(x[0], 0); break;
    case GLSLstd450Floor: *result = scalar_whole(x[0], -1); break;
    case GLSLstd450Ceil: *result = scalar_whole(x[0], 1); break;
    case GLSLstd450Log2: return compute_binary_power(true, x[0], result);
    case GLSLstd450Exp2: return compute_binary_power(false, x[0], result);
    case GLSLstd450FindUMsb:
        *result = scalar_from_integer(x[0].format, highest_bit(x[0].bits));
        break;
    case GLSLstd450FindILsb:
        *result = scalar_from_integer(x[0].format, highest_bit(x[0].bits & (0 - x[0].bits)));
        break;
    case GLSLstd450FMin:
    case GLSLstd450NMin: *result = least(x[0], x[1], CLASS_FLOAT); break;
    case GLSLstd450SMin: *result = least(x[0], x[1], CLASS_SIGNED); break;
    case GLSLstd450UMin: *result = least(x[0], x[1], CLASS_UNSIGNED); break;
    case GLSLstd450FMax:
    case GLSLstd450NMax: *result = greatest(x[0], x[1], CLASS_FLOAT); break;
    case GLSLstd450SMax: *result = greatest(x[0], x[1], CLASS_SIGNED); break;
    case GLSLstd450UMax: *result = greatest(x[0], x[1], CLASS_UNSIGNED); break;
    case GLSLstd450FClamp:
    case GLSLstd450NClamp:
        *result = least(greatest(x[0], x[1], CLASS_FLOAT), x[2], CLASS_FLOAT);
        break;
    case GLSLstd450SClamp:
        *result = least(greatest(x[0], x[1], CLASS_SIGNED), x[2], CLASS_SIGNED);
        break;
    case GLSLstd450UClamp:
        *result = least(greatest(x[0], x[1], CLASS_UNSIGNED), x[2], CLASS_UNSIGNED);
        break;
    default: return false;
    }
    return true;
}

static bool compute_conversion(uint32_t op, Scalar value, ScalarFormat format, Scalar *result)
{
    switch (op) {
    case SpvOpConvertSToF:
    case SpvOpSConvert: *result = scalar_convert(read_as(value, CLASS_SIGNED), format); return true;
    case SpvOpConvertUToF:
    case SpvOpUConvert:
        *result = scalar_convert(read_as(value, CLASS_UNSIGNED), format);
        return true;
    case SpvOpConvertFToU:
    case SpvOpConvertFToS:
    case SpvOpFConvert: *result = scalar_convert(value, format); return true;
    case SpvOpBitcast: *result = value; return format_width(value.format) == format_width(format);
    default: return false;
    }
}

/* One component of the result. Only its bits count: the format is the instruction's. */
static bool compute(const IrInst *inst, const Scalar *x, Scalar *result)
{
    if (inst->op == IR_GLSL)
        return compute_glsl((uint32_t)inst->args[0]->bits, x, result);
    if (inst->op == SpvOpBitCount) {
        result->bits = count_bits(x[0].bits);
        return true;
    }
    if (inst->op == SpvOpSelect) {
        *result = x[0].bits ? x[1] : x[2];
        return true;
    }
    if (inst->op == SpvOpSRem && !x[1].bits) { /* undefined, and zero is DXC's choice */
        result->bits = 0;
        return true;
    }
    if (inst->op >= COUNT_OF(arithmetic) || !arithmetic[inst->op].is_known)
        return compute_conversion(inst->op, x[0], inst->type->format, result);

    const OpcodeArithmetic *row = &arithmetic[inst->op];
    if (inst->arg_count == 2)
        return scalar_binary(row->op, read_as(x[0], row->reading), read_as(x[1], row->reading),
                             result);
    *result = scalar_unary(row->op, read_as(x[0], row->reading));
    return true;
}

/* Computes a dot product, `any` or `all`. */
static IrInst *reduce(IrModule *m, const IrInst *inst)
{
    Scalar total = {0};
    Operator join = inst->op == SpvOpDot   ? OPERATOR_ADD
                    : inst->op == SpvOpAny ? OPERATOR_OR
                                           : OPERATOR_AND;
    for (uint32_t i = 0; i < ir_component_count(inst->args[0]->type); i++) {
        Scalar term = component(inst->args[0], i);
        if (inst->op == SpvOpDot)
            term = apply(OPERATOR_MULTIPLY, term, component(inst->args[1], i));
        total = i ? apply(join, total, term) : term;
    }
    return ir_constant(m, total);
}

IrInst *ir_fold_constants(IrModule *m, IrInst *inst)
{
    uint32_t first = inst->op == IR_GLSL;
    uint32_t operand_count = inst->arg_count - first;
    IrInst *const *operands = inst->args + first;
    if (operand_count > 3)
        return NULL;
    for (uint32_t i = 0; i < operand_count; i++) {
        if (!ir_is_constant(operands[i]) || !ir_is_scalar_or_vector(operands[i]->type))
            return NULL;
    }
    if (inst->op == SpvOpDot || inst->op == SpvOpAny || inst->op == SpvOpAll)
        return reduce(m, inst);

    if (ir_is_long_vector(inst->type))
        return NULL;

    IrInst *parts[4] = {0};
    uint32_t count = ir_component_count(inst->type);
    for (uint32_t c = 0; c < count; c++) {
        Scalar x[3] = {{0}};
        Scalar result;
        for (uint32_t i = 0; i < operand_count; i++) {
            if (operands[i]->op != SpvOpConstant && operands[i]->arg_count != count)
                return NULL;
            x[i] = component(operands[i], c);
        }
        if (!compute(inst, x, &result))
            return NULL;
        parts[c] = ir_constant(m, (Scalar){inst->type->format, result.bits});
    }
    return count == 1 ? parts[0] : ir_constant_composite(m, inst->type, parts);
}
