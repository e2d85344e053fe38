/* Folds one instruction: chooses the rules by its opcode, and holds the exact identities, such as
 * `x * 1` and `x & 0`. Those that may change the rounding of a float are in the pass `algebra`. */
#include "back/ir/fold/fold.h"

#include "back/ir/edit.h"
#include "back/ir/effects.h"

/* The scalar constant that is in every component, or null. */
static const IrInst *splat_constant(const IrInst *value)
{
    if (value->op != SpvOpConstantComposite)
        return value->op == SpvOpConstant ? value : NULL;
    for (uint32_t i = 1; i < value->arg_count; i++) {
        if (value->args[i] != value->args[0])
            return NULL;
    }
    return value->type->op == SpvOpTypeVector ? value->args[0] : NULL;
}

static bool is_zero(const IrInst *value)
{
    const IrInst *constant = splat_constant(value);
    return constant && constant->bits == 0;
}

static bool is_one(const IrInst *value)
{
    const IrInst *constant = splat_constant(value);
    return constant && constant->bits == scalar_from_integer(constant->type->format, 1).bits;
}

static bool is_all_ones(const IrInst *value)
{
    const IrInst *constant = splat_constant(value);
    return constant && constant->bits == UINT64_MAX >> (64 - format_width(constant->type->format));
}

/* For an operator whose operands commute: if one is its identity element, as `neutral` tells,
 * returns the other. */
static IrInst *without(const IrInst *inst, bool neutral(const IrInst *))
{
    return neutral(inst->args[1]) ? inst->args[0] : neutral(inst->args[0]) ? inst->args[1] : NULL;
}

/* Likewise, but an `absorbing` operand is itself the result, as zero is in `x * 0`. */
static IrInst *simplify(const IrInst *inst, bool neutral(const IrInst *),
                        bool absorbing(const IrInst *))
{
    for (uint32_t i = 0; i < 2; i++) {
        if (absorbing(inst->args[i]))
            return inst->args[i];
    }
    return without(inst, neutral);
}

static IrInst *fold_select(IrModule *m, IrInst *inst)
{
    IrInst *condition = inst->args[0];
    IrInst *if_true = inst->args[1];
    IrInst *if_false = inst->args[2];
    if (if_true == if_false || is_all_ones(condition))
        return if_true;
    if (is_zero(condition))
        return if_false;
    if (condition->op == SpvOpLogicalNot) {
        ir_rewrite(m, inst, SpvOpSelect, IR_ARGS(condition->args[0], if_false, if_true));
        return fold_select(m, inst);
    }
    if (condition->type != inst->type)
        return NULL;
    if (is_zero(if_false))
        ir_rewrite(m, inst, SpvOpLogicalAnd, IR_ARGS(condition, if_true));
    else if (is_one(if_true))
        ir_rewrite(m, inst, SpvOpLogicalOr, IR_ARGS(condition, if_false));
    return inst->op == SpvOpSelect ? NULL : ir_fold_away(m, inst);
}

/* Whether the value is `c ? 1 : 0`, which comes of converting a bool to a number. */
static bool is_converted_bool(const IrInst *value)
{
    return value->op == SpvOpSelect && is_one(value->args[1]) && is_zero(value->args[2]);
}

/* `(c ? 1 : 0) != 0` is `c`. */
static IrInst *fold_not_equal(const IrInst *inst)
{
    const IrInst *number = inst->args[0];
    return is_converted_bool(number) && is_zero(inst->args[1]) ? number->args[0] : NULL;
}

/* A bitcast of a bitcast is one bitcast, or none. */
static IrInst *fold_bitcast(IrModule *m, IrInst *inst)
{
    IrInst *operand = inst->args[0];
    if (operand->op != SpvOpBitcast || !ir_is_scalar_or_vector(operand->args[0]->type))
        return operand;
    if (operand->args[0]->type != inst->type)
        ir_rewrite(m, inst, SpvOpBitcast, 1, operand->args);
    return operand->args[0];
}

/* `(x & m) & m` is `x & m`, and `1 & (c ? 1 : 0)` needs no mask. With that mask gone, a driver sees
 * that a chain of `&=` joins nothing but conditions. */
static IrInst *fold_mask(const IrInst *inst)
{
    IrInst *operand = inst->args[0];
    if (operand->op == SpvOpBitwiseAnd && operand->args[1] == inst->args[1])
        return operand;
    IrInst *masked = without(inst, is_one);
    return masked && is_converted_bool(masked) ? masked : simplify(inst, is_all_ones, is_zero);
}

static IrInst *without_right_zero(const IrInst *inst)
{
    return is_zero(inst->args[1]) ? inst->args[0] : NULL;
}

/* Folds a division of integers. `0 / x` and `x / x` may ignore that `x` could be zero, because the
 * result is undefined then. */
static IrInst *fold_division(IrModule *m, const IrInst *inst)
{
    if (m->context->options->keeps_faults)
        return NULL;
    bool is_trivial = is_zero(inst->args[0]) || is_one(inst->args[1]);
    if (inst->op == SpvOpSRem || inst->op == SpvOpUMod)
        return is_trivial ? ir_zero(m, inst->type) : NULL;
    if (is_trivial)
        return inst->args[0];
    return inst->args[0] == inst->args[1] ? ir_number(m, inst->type, 1) : NULL;
}

/* The caller discards a result of another type than the instruction's. */
static IrInst *fold_identity(IrModule *m, IrInst *inst)
{
    IrInst *first = inst->args[0];
    switch (inst->op) {
    case SpvOpIAdd:
    case SpvOpBitwiseXor:
    case SpvOpLogicalNotEqual: return without(inst, is_zero);
    case SpvOpLogicalEqual: return without(inst, is_one);
    case SpvOpISub:
        return first == inst->args[1] ? ir_zero(m, inst->type) : without_right_zero(inst);
    case SpvOpFSub: return without_right_zero(inst);
    case SpvOpShiftLeftLogical:
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic: return is_zero(first) ? first : without_right_zero(inst);
    case SpvOpFDiv: return is_one(inst->args[1]) ? first : NULL;
    case SpvOpSDiv:
    case SpvOpUDiv:
    case SpvOpSRem:
    case SpvOpUMod: return fold_division(m, inst);
    case SpvOpULessThan: return is_zero(inst->args[1]) ? ir_zero(m, inst->type) : NULL;
    case SpvOpFMul: return without(inst, is_one);
    case SpvOpIMul: return simplify(inst, is_one, is_zero);
    case SpvOpBitwiseAnd:
    case SpvOpLogicalAnd: return fold_mask(inst);
    case SpvOpBitwiseOr:
    case SpvOpLogicalOr: return simplify(inst, is_zero, is_all_ones);
    case SpvOpSNegate:
    case SpvOpFNegate:
    case SpvOpNot:
    case SpvOpLogicalNot: return first->op == inst->op ? first->args[0] : NULL;
    case SpvOpINotEqual:
    case SpvOpFUnordNotEqual: return fold_not_equal(inst);
    case SpvOpBitcast: return fold_bitcast(m, inst);
    case SpvOpSelect: return fold_select(m, inst);
    default: return NULL;
    }
}

/* Replaces a negative constant index by zero. Unrolling can leave one in code that is never
 * reached, and SPIR-V refuses it even there. As an unsigned number it is valid and still out of
 * bounds, which is what --keep-faults wants. */
static void fold_indices(IrModule *m, IrInst *chain)
{
    for (uint32_t i = 1; i < chain->arg_count; i++) {
        const IrInst *index = chain->args[i];
        if (index->op != SpvOpConstant || index->bits <= INT8_MAX ||
            scalar_integer(ir_scalar_value(index)) >= 0)
            continue;
        ir_rewrite(m, chain, chain->op, chain->arg_count, chain->args);
        uint32_t wrapped = (uint32_t)scalar_integer(ir_scalar_value(index));
        chain->args[i] = ir_uint(m, m->context->options->keeps_faults ? wrapped : 0);
    }
}

static IrInst *fold_by_traits(IrModule *m, IrInst *inst)
{
    if (op_is(inst->op, OP_COMPOSITE))
        return ir_fold_composites(m, inst);
    if (!ir_is_scalar_or_vector(inst->type))
        return inst->op == SpvOpSelect ? fold_select(m, inst) : NULL;

    IrInst *value = ir_fold_constants(m, inst);
    return value ? value : fold_identity(m, inst);
}

static IrInst *apply_rules(IrModule *m, IrInst *inst)
{
    if (inst->op == SpvOpAccessChain) {
        fold_indices(m, inst);
        return NULL;
    }
    if (!op_is(inst->op, OP_ARITHMETIC | OP_COMPOSITE))
        return NULL;
    /* A decoration from inline SPIR-V would be lost if the instruction were replaced. */
    if (inst->type->is_inline || (inst->details && inst->details->decorations.count))
        return NULL;
    IrInst *value = fold_by_traits(m, inst);
    if (!value || value->type != inst->type)
        return NULL;
    if (inst->flags & IR_PRECISE && !ir_is_placeless(value))
        value->flags |= IR_PRECISE;
    return value;
}

static bool has_known_parts(const IrInst *value)
{
    return ir_is_constant(value) || value->op == SpvOpUndef ||
           value->op == SpvOpCompositeConstruct || value->op == SpvOpCompositeInsert ||
           value->op == SpvOpVectorShuffle;
}

/* A quick test that spares most instructions the rules. Except for a select and a bitcast, every
 * rule for arithmetic needs two equal operands, or an operand that is a constant, a constructed
 * vector or the same operation. A new rule that needs anything else must be added here too. */
static bool may_fold(const IrInst *inst)
{
    uint32_t op = inst->op, count = inst->arg_count;
    IrInst *const *args = inst->args;
    if (op == SpvOpAccessChain)
        return count != 2 || (args[1]->op == SpvOpConstant && args[1]->bits > INT8_MAX);
    if (op == SpvOpCompositeExtract)
        return has_known_parts(args[0]) || args[1]->bits >= args[0]->type->count;
    OpTraits traits = op_traits(op);
    if (!(traits & OP_ARITHMETIC))
        return traits & OP_COMPOSITE;
    for (uint32_t i = 0; i < count; i++) {
        if (ir_is_constant(args[i]) || args[i]->op == SpvOpCompositeConstruct || args[i]->op == op)
            return true;
    }
    return op == SpvOpSelect || op == SpvOpBitcast || (count == 2 && args[0] == args[1]);
}

/* Debug builds try the rules on whatever `may_fold` turns away, so that none is silently skipped.
 */
static void assert_no_rule_applies(IrModule *m, const IrInst *inst)
{
#ifdef NDEBUG
    (void)m;
    (void)inst;
#else
    IrInst copy = *inst;
    const IrInst *value = apply_rules(m, &copy);
    assert(!value && copy.op == inst->op && copy.args == inst->args);
#endif
}

IrInst *ir_fold_away(IrModule *m, IrInst *inst)
{
    if (may_fold(inst))
        return apply_rules(m, inst);
    assert_no_rule_applies(m, inst);
    return NULL;
}
