/* Algebra: treats floats as real numbers, so that `x / 4` is `x * 0.25` and `x - x` is 0. Vulkan
 * allows that where a value is not `precise`, so this runs after `precise`. Drivers do as much, but
 * each rewrite can move the last bit of a result. So that results match theirs, these are just the
 * rewrites that DXC and glslang make, and one of `clamp` that is exact.
 *
 * A rule returns null if it does not apply, the instruction itself if it has rewritten that in
 * place, and otherwise the value that replaces it. */
#include <math.h>

#include "back/ir/fold/fold.h"
#include "back/passes/pass.h"

typedef struct {
    IrBuilder builder; /* in front of the instruction at hand */
    /* Zero until count_uses has run. After that, a value's mark is this plus its number of uses. */
    uint32_t no_uses;
    bool is_changed, has_new_constants, has_common_factors;
} AlgebraRewriter;

/* Sums and products obey the same rules, each with an operation and its inverse. */
typedef struct {
    SpvOp operation, inverse;
} InversePair;

static const InversePair sums = {SpvOpFAdd, SpvOpFSub};
static const InversePair products = {SpvOpFMul, SpvOpFDiv};

/* A value of the form `c + x`, `c - x`, `c * x` or `c / x`, where `c` is a constant. `is_inverse`
 * says that `x` is subtracted or divided by. */
typedef struct {
    IrInst *constant; /* null if the value has no such form */
    IrInst *variable; /* null if it is just the constant */
    bool is_inverse;
} ConstantTerm;

/* A precise instruction must stay as written, and a decoration from inline SPIR-V would be lost. */
static bool may_rewrite(const IrInst *inst)
{
    return !(inst->flags & IR_PRECISE) && !(inst->details && inst->details->decorations.count);
}

static bool is_a(const IrInst *value, uint32_t op)
{
    return value->op == op && may_rewrite(value);
}

static bool is_constant(const IrInst *value)
{
    return value->op == SpvOpConstant ||
           (value->op == SpvOpConstantComposite && !ir_is_long_vector(value->type));
}

static double component(const IrInst *constant, uint32_t index)
{
    return scalar_real(
        ir_scalar_value(constant->op == SpvOpConstant ? constant : constant->args[index]));
}

/* How many components of a value are known to be this number. */
static uint32_t count_equal(const IrInst *value, double number)
{
    uint32_t count = 0;
    for (uint32_t i = 0; is_constant(value) && i < ir_component_count(value->type); i++)
        count += component(value, i) == number;
    return count;
}

static bool is_all(const IrInst *value, double number)
{
    return is_constant(value) && count_equal(value, number) == ir_component_count(value->type);
}

static IrInst *rewrite_as(AlgebraRewriter *r, IrInst *inst, SpvOp op, IrInst *left, IrInst *right)
{
    ir_rewrite(r->builder.module, inst, op, IR_ARGS(left, right));
    return inst;
}

/* An instruction that absorbs an operand's computation stays relaxed only if that operand was. The
 * operand's own inputs need not fit 16 bits, even if the instruction's result does. */
static void inherit_precision(IrInst *inst, const IrInst *operand)
{
    if (!is_constant(operand) && !(operand->flags & IR_RELAXED))
        inst->flags &= (uint16_t)~IR_RELAXED;
}

static IrInst *compute(AlgebraRewriter *r, SpvOp op, IrInst *left, IrInst *right)
{
    return ir_emit(&r->builder, op, left->type, IR_ARGS(left, right));
}

static IrInst *negative(AlgebraRewriter *r, IrInst *value)
{
    return ir_unary(&r->builder, OPERATOR_NEGATE, value);
}

/* Null if the new constant would overflow, or be a denormal that a device may flush to zero. */
static IrInst *combine_constants(AlgebraRewriter *r, SpvOp op, IrInst *left, IrInst *right)
{
    IrInst *constant = compute(r, op, left, right);
    double least = constant->type->format == FORMAT_F32 ? 0x1p-126 : 0x1p-1022;
    for (uint32_t i = 0; i < ir_component_count(constant->type); i++) {
        double value = component(constant, i);
        if (!isfinite(value) || (value != 0 && value > -least && value < least))
            return NULL;
    }
    return constant;
}

static IrInst *reciprocal_of(AlgebraRewriter *r, IrInst *constant)
{
    IrInst *one = ir_number(r->builder.module, constant->type, 1);
    return combine_constants(r, SpvOpFDiv, one, constant);
}

static IrInst *times_reciprocal(AlgebraRewriter *r, IrInst *dividend, IrInst *divisor)
{
    IrInst *reciprocal = reciprocal_of(r, divisor);
    return reciprocal ? combine_constants(r, SpvOpFMul, dividend, reciprocal) : NULL;
}

static ConstantTerm term_of(AlgebraRewriter *r, const InversePair *pair, IrInst *value)
{
    if (is_constant(value))
        return (ConstantTerm){.constant = value};
    if (!is_a(value, pair->operation) && !is_a(value, pair->inverse))
        return (ConstantTerm){0};
    IrInst *left = value->args[0];
    IrInst *right = value->args[1];
    if (is_constant(left))
        return (ConstantTerm){left, right, value->op == pair->inverse};
    if (!is_constant(right) || value->op == SpvOpFDiv)
        return (ConstantTerm){0};
    return (ConstantTerm){value->op == SpvOpFSub ? negative(r, right) : right, left, false};
}

static IrInst *rewrite_as_term(AlgebraRewriter *r, IrInst *inst, const InversePair *pair,
                               ConstantTerm term)
{
    return term.is_inverse ? rewrite_as(r, inst, pair->inverse, term.constant, term.variable)
                           : rewrite_as(r, inst, pair->operation, term.variable, term.constant);
}

/* `(x * 3) * 7` is `x * 21`, and `(x + 3) - (y + 7)` is `(x - y) + -4`. */
static IrInst *merge_constants(AlgebraRewriter *r, IrInst *inst, const InversePair *pair)
{
    ConstantTerm left = term_of(r, pair, inst->args[0]);
    ConstantTerm right = term_of(r, pair, inst->args[1]);
    if (!left.constant || !right.constant || (!left.variable && !right.variable))
        return NULL;
    right.is_inverse ^= inst->op == pair->inverse;
    bool leads_left = left.variable && (!right.variable || !left.is_inverse || right.is_inverse);
    ConstantTerm merged = leads_left ? left : right;
    ConstantTerm other = leads_left ? right : left;
    merged.constant = inst->op == SpvOpFDiv && other.variable
                          ? times_reciprocal(r, left.constant, right.constant)
                          : combine_constants(r, inst->op, left.constant, right.constant);
    if (!merged.constant)
        return NULL;
    if (other.variable) {
        SpvOp op = merged.is_inverse == other.is_inverse ? pair->operation : pair->inverse;
        merged.variable = compute(r, op, merged.variable, other.variable);
    }
    inherit_precision(inst, inst->args[0]);
    inherit_precision(inst, inst->args[1]);
    return rewrite_as_term(r, inst, pair, merged);
}

/* `(x - y) + y` and `(x / y) * y` are `x`. */
static IrInst *cancel_inverse(const IrInst *inst, const InversePair *pair)
{
    for (uint32_t side = 0; side < 2; side++) {
        const IrInst *operand = inst->args[side];
        if (is_a(operand, pair->inverse) && operand->args[1] == inst->args[1 - side])
            return operand->args[0];
    }
    return NULL;
}

/* What is left of a product without this factor, or null. */
static IrInst *cofactor(const IrInst *product, const IrInst *factor)
{
    if (!is_a(product, SpvOpFMul))
        return NULL;
    IrInst *const *args = product->args;
    return args[0] == factor ? args[1] : args[1] == factor ? args[0] : NULL;
}

/* DXC counts the decoration of a relaxed value as a use. */
static bool has_one_use(const AlgebraRewriter *r, const IrInst *value)
{
    return r->no_uses && value->mark == r->no_uses + 1 && !(value->flags & IR_RELAXED);
}

/* `x * y + x * z` is `x * (y + z)`, if that spares both products. */
static IrInst *factor_out(AlgebraRewriter *r, IrInst *sum)
{
    const IrInst *left = sum->args[0];
    const IrInst *right = sum->args[1];
    for (uint32_t side = 0; side < 2 && is_a(left, SpvOpFMul); side++) {
        IrInst *factor = left->args[side];
        IrInst *other = cofactor(right, factor);
        r->has_common_factors |= other != NULL;
        if (other && has_one_use(r, left) && has_one_use(r, right)) {
            inherit_precision(sum, left);
            return rewrite_as(r, sum, SpvOpFMul, factor,
                              compute(r, sum->op, left->args[1 - side], other));
        }
    }
    return NULL;
}

/* DXC neither cancels 16-bit floats nor merges their constants. */
static bool is_half_precision(const IrInst *inst)
{
    return inst->type->format == FORMAT_F16;
}

static IrInst *reassociate(AlgebraRewriter *r, IrInst *inst, const InversePair *pair)
{
    if (is_half_precision(inst))
        return NULL;
    IrInst *value = inst->op == pair->operation ? cancel_inverse(inst, pair) : NULL;
    return value ? value : merge_constants(r, inst, pair);
}

/* `-x * -y` is `x * y`, and `-x * 3` is `x * -3`, which lets the other rules see `x`. */
static IrInst *absorb_signs(AlgebraRewriter *r, IrInst *inst)
{
    IrInst *left = inst->args[0];
    IrInst *right = inst->args[1];
    bool is_left_negated = is_a(left, SpvOpFNegate);
    bool is_right_negated = is_a(right, SpvOpFNegate);
    if ((is_left_negated && (is_right_negated || is_constant(right))) ||
        (is_right_negated && is_constant(left)))
        return rewrite_as(r, inst, inst->op, negative(r, left), negative(r, right));
    return NULL;
}

static IrInst *simplify_negation(AlgebraRewriter *r, IrInst *inst)
{
    IrInst *operand = inst->args[0];
    const InversePair *pair =
        operand->op == SpvOpFAdd || operand->op == SpvOpFSub ? &sums : &products;
    ConstantTerm term = term_of(r, pair, operand);
    if (!term.variable)
        return NULL;
    term.constant = negative(r, term.constant);
    term.is_inverse ^= pair == &sums;
    inherit_precision(inst, operand);
    return rewrite_as_term(r, inst, pair, term);
}

static IrInst *simplify_sum(AlgebraRewriter *r, IrInst *inst)
{
    for (uint32_t side = 2; side-- > 0;) {
        IrInst *other = inst->args[1 - side];
        if (is_all(inst->args[side], 0))
            return other;
        if (is_a(inst->args[side], SpvOpFNegate))
            return rewrite_as(r, inst, SpvOpFSub, other, inst->args[side]->args[0]);
    }
    IrInst *value = reassociate(r, inst, &sums);
    return value ? value : factor_out(r, inst);
}

static IrInst *simplify_difference(AlgebraRewriter *r, IrInst *inst)
{
    IrInst *left = inst->args[0];
    IrInst *right = inst->args[1];
    if (is_all(right, 0))
        return left;
    if (is_all(left, 0))
        return negative(r, right);
    if (left == right)
        return ir_zero(r->builder.module, inst->type);
    if (is_a(right, SpvOpFNegate))
        return rewrite_as(r, inst, SpvOpFAdd, left, right->args[0]);
    if (is_a(left, SpvOpFNegate) && is_constant(right))
        return rewrite_as(r, inst, SpvOpFSub, negative(r, right), left->args[0]);
    IrInst *value = reassociate(r, inst, &sums);
    return value ? value : factor_out(r, inst);
}

/* Zero, if either factor of the product is zero; otherwise null. */
static IrInst *zero_product(AlgebraRewriter *r, const IrInst *inst)
{
    for (uint32_t side = 0; side < 2; side++) {
        IrInst *factor = inst->args[side];
        if (is_all(factor, 0))
            return factor->type == inst->type ? factor : ir_zero(r->builder.module, inst->type);
    }
    return NULL;
}

static IrInst *simplify_product(AlgebraRewriter *r, IrInst *inst)
{
    IrInst *value = zero_product(r, inst);
    if (!value)
        value = absorb_signs(r, inst);
    return value ? value : reassociate(r, inst, &products);
}

static IrInst *simplify_quotient(AlgebraRewriter *r, IrInst *inst)
{
    IrInst *dividend = inst->args[0];
    IrInst *divisor = inst->args[1];
    if (is_all(dividend, 0))
        return dividend;
    if (dividend == divisor)
        return ir_number(r->builder.module, inst->type, 1);
    if (!is_half_precision(inst) && cofactor(dividend, divisor))
        return cofactor(dividend, divisor);
    if (!is_half_precision(inst) && is_constant(divisor)) {
        IrInst *reciprocal = reciprocal_of(r, divisor);
        return reciprocal ? rewrite_as(r, inst, SpvOpFMul, dividend, reciprocal) : NULL;
    }
    return absorb_signs(r, inst) ? inst : reassociate(r, inst, &products);
}

/* A dot product with a unit axis, such as (0, 1, 0), is one component of the other vector. */
static IrInst *simplify_dot(AlgebraRewriter *r, IrInst *inst)
{
    for (uint32_t side = 0; side < 2 && !is_half_precision(inst); side++) {
        const IrInst *axis = inst->args[side];
        uint32_t count = axis->type->count;
        for (uint32_t i = 0; i < count && count_equal(axis, 0) == count - 1; i++) {
            if (component(axis, i) == 1)
                return ir_extract(&r->builder, inst->args[1 - side], i);
        }
    }
    return zero_product(r, inst);
}

static bool is_clamp_up_to_one(const IrInst *value)
{
    return is_a(value, IR_GLSL) && value->args[0]->bits == GLSLstd450NClamp &&
           is_all(value->args[3], 1);
}

/* `clamp(x, saturate(y), 1)` is `saturate(max(x, saturate(y)))`, even for a NaN. A GPU saturates
 * for free, but a driver finds this only in the FClamp that DXC writes, and not in our NClamp. */
static IrInst *saturate_maximum(AlgebraRewriter *r, IrInst *clamp)
{
    IrInst *low = clamp->args[2];
    if (!is_clamp_up_to_one(low) || !is_all(low->args[2], 0))
        return NULL;
    IrInst *greater =
        ir_glsl(&r->builder, GLSLstd450NMax, clamp->type, IR_ARGS(clamp->args[1], low));
    greater->flags |= clamp->flags & IR_RELAXED;
    ir_rewrite(r->builder.module, clamp, IR_GLSL,
               IR_ARGS(clamp->args[0], greater, low->args[2], low->args[3]));
    return clamp;
}

static IrInst *simplify_function(AlgebraRewriter *r, IrInst *inst)
{
    if (is_clamp_up_to_one(inst))
        return saturate_maximum(r, inst);
    if (inst->args[0]->bits == GLSLstd450FMix && is_all(inst->args[3], 0))
        return inst->args[1];
    if (inst->args[0]->bits == GLSLstd450FMix && is_all(inst->args[3], 1))
        return inst->args[2];
    return ir_fold_inexact(r->builder.module, inst);
}

static IrInst *apply_rules(AlgebraRewriter *r, IrInst *inst)
{
    switch (inst->op) {
    case SpvOpFNegate: return simplify_negation(r, inst);
    case SpvOpFAdd: return simplify_sum(r, inst);
    case SpvOpFSub: return simplify_difference(r, inst);
    case SpvOpFMul: return simplify_product(r, inst);
    case SpvOpFDiv: return simplify_quotient(r, inst);
    case SpvOpDot: return simplify_dot(r, inst);
    case SpvOpVectorTimesScalar: return zero_product(r, inst);
    case SpvOpVectorTimesMatrix:
    case SpvOpMatrixTimesVector: return ir_fold_inexact(r->builder.module, inst);
    case IR_GLSL: return simplify_function(r, inst);
    default: return NULL;
    }
}

/* Gives the next instruction to visit, which is the first that a rule has added or rewritten. */
static IrInst *visit(AlgebraRewriter *r, IrRegion *region, IrInst *inst)
{
    IrModule *m = r->builder.module;
    const IrInst *previous = inst->prev;
    IrInst *value = r->is_changed ? ir_fold_away(m, inst) : NULL;
    if (!value && may_rewrite(inst) && !inst->type->is_inline) {
        r->builder = builder_before(m, region, inst);
        value = apply_rules(r, inst);
    }
    if (!value)
        return ir_next(inst);
    r->is_changed = true;
    r->has_new_constants |= ir_is_constant(value);
    if (value != inst)
        ir_replace(region, inst, value);
    return previous ? previous->next : region->first;
}

static void rewrite(AlgebraRewriter *r, IrRegion *region)
{
    for (IrInst *inst = region->first; inst;) {
        if (r->is_changed)
            ir_follow_args(inst);
        if (ir_is_construct(inst)) {
            IR_FOR_REGIONS (inner, inst)
                rewrite(r, inner);
        }
        inst = ir_only_computes(inst) ? visit(r, region, inst) : ir_next(inst);
    }
}

/* Counts the uses of each value in its mark, up to two, and returns the mark that stands for none.
 * Debug values do not count. */
static uint32_t count_uses(IrModule *m, IrFunction *function)
{
    uint32_t no_uses = m->mark_count;
    m->mark_count += 2;
    IR_WALK (at, m, &function->body) {
        for (uint32_t i = 0; at.inst->op != IR_DEBUG_VALUE && i < at.inst->arg_count; i++) {
            IrInst *value = at.inst->args[i];
            value->mark = value->mark > no_uses ? no_uses + 2 : no_uses + 1;
        }
    }
    return no_uses;
}

bool pass_algebra(IrModule *m, IrFunction *function)
{
    const Options *options = m->context->options;
    if (options->ieee_strict || options->denormals != DENORMALS_ANY)
        return false;
    AlgebraRewriter r = {.builder.module = m};
    rewrite(&r, &function->body);
    if (r.has_new_constants) {
        ir_fold_region(m, &function->body);
        rewrite(&r, &function->body);
    }
    /* Factoring needs to know which products have one use, so the dead uses must go first. */
    if (r.has_common_factors) {
        pass_thin(m, function);
        r.no_uses = count_uses(m, function);
        rewrite(&r, &function->body);
    }
    return r.is_changed || r.has_common_factors; /* `thin` may have removed code */
}
