/* Evaluates intrinsics whose arguments are constants. An intrinsic is evaluated only if its
 * result is exact, and so is the same on every GPU. The exception is the elementary functions of
 * a double, such as `sin`: SPIR-V lacks them, so they can only be computed here. */
#include "base/arithmetic/elementary_wide.h"
#include "front/ast/intrinsic.h"
#include "front/check/expression/expression.h"

enum { MOST_OPERANDS = 3 };

/* Computes one component of the result from the corresponding component of each operand. The
 * caller converts it to the result's type. */
typedef Scalar Evaluator(const Scalar *x);

/* For the operators that always have a result. */
static Scalar apply(Operator op, Scalar left, Scalar right)
{
    Scalar result = {0};
    scalar_binary(op, left, right, &result);
    return result;
}

static bool holds(Operator comparison, Scalar left, Scalar right)
{
    return scalar_is_true(apply(comparison, left, right));
}

static bool is_negative(Scalar value)
{
    return holds(OPERATOR_LESS, value, (Scalar){value.format, 0});
}

/* The left operand if the comparison holds, or if the right one is a NaN; otherwise the right. */
static Scalar choose(Operator comparison, Scalar left, Scalar right)
{
    return holds(comparison, left, right) || !holds(OPERATOR_EQUAL, right, right) ? left : right;
}

static Scalar least(const Scalar *x)
{
    return choose(OPERATOR_LESS, x[0], x[1]);
}

static Scalar greatest(const Scalar *x)
{
    return choose(OPERATOR_GREATER, x[0], x[1]);
}

static Scalar clamped(const Scalar *x)
{
    return choose(OPERATOR_LESS, greatest(x), x[2]);
}

static Scalar magnitude(const Scalar *x)
{
    return scalar_magnitude(*x);
}

static Scalar rounded_down(const Scalar *x)
{
    return scalar_whole(*x, -1);
}

static Scalar rounded_up(const Scalar *x)
{
    return scalar_whole(*x, 1);
}

static Scalar truncated(const Scalar *x)
{
    return scalar_whole(*x, 0);
}

static Scalar sign(const Scalar *x)
{
    bool is_positive = holds(OPERATOR_GREATER, *x, (Scalar){x->format, 0});
    return scalar_from_integer(FORMAT_I32, is_positive - is_negative(*x));
}

static Scalar product_plus(const Scalar *x)
{
    return apply(OPERATOR_ADD, apply(OPERATOR_MULTIPLY, x[0], x[1]), x[2]);
}

static Scalar both(const Scalar *x)
{
    return apply(OPERATOR_AND, x[0], x[1]);
}

static Scalar either(const Scalar *x)
{
    return apply(OPERATOR_OR, x[0], x[1]);
}

static Scalar selected(const Scalar *x)
{
    return scalar_is_true(x[0]) ? x[1] : x[2];
}

static Scalar bit_count(const Scalar *x)
{
    return (Scalar){FORMAT_U32, count_bits(x->bits)};
}

/* Of a negative number, it is the first bit that differs from the sign. */
static Scalar first_bit_high(const Scalar *x)
{
    Scalar sought = is_negative(*x) ? scalar_unary(OPERATOR_COMPLEMENT, *x) : *x;
    return scalar_from_integer(FORMAT_I32, highest_bit(sought.bits));
}

static Scalar first_bit_low(const Scalar *x)
{
    return scalar_from_integer(FORMAT_I32, highest_bit(x->bits & (0 - x->bits)));
}

static Scalar reversed(const Scalar *x)
{
    Scalar result = {x->format, 0};
    for (uint32_t i = 0; i < format_width(x->format); i++)
        result.bits = result.bits << 1 | (x->bits >> i & 1);
    return result;
}

static Evaluator *evaluator_of(const Expr *call)
{
    uint32_t row = call->intrinsic.row;
    /* Of untyped literals, DXC evaluates only `min` and `max`. For the other intrinsics it first
     * gives the operands a type, which may round them. */
    if (call->type->scalar == SCALAR_LITERAL_FLOAT && row != INTRINSIC_MIN && row != INTRINSIC_MAX)
        return NULL;
    switch (row) {
    case INTRINSIC_MIN: return least;
    case INTRINSIC_MAX: return greatest;
    case INTRINSIC_CLAMP: return clamped;
    case INTRINSIC_ABS: return magnitude;
    case INTRINSIC_FLOOR: return rounded_down;
    case INTRINSIC_CEIL: return rounded_up;
    case INTRINSIC_TRUNC: return truncated;
    case INTRINSIC_SIGN: return sign;
    /* A GPU may or may not fuse a `mad` of floating-point numbers. */
    case INTRINSIC_MAD: return type_scalar_class(call->type) == CLASS_FLOAT ? NULL : product_plus;
    case INTRINSIC_AND: return both;
    case INTRINSIC_OR: return either;
    case INTRINSIC_SELECT: return selected;
    case INTRINSIC_COUNTBITS: return bit_count;
    case INTRINSIC_FIRSTBITHIGH: return first_bit_high;
    case INTRINSIC_FIRSTBITLOW: return first_bit_low;
    case INTRINSIC_REVERSEBITS: return reversed;
    default: return NULL;
    }
}

static const Scalar *evaluate_components(Checker *c, const Expr *call, Evaluator *evaluator)
{
    const ExprList *arguments = &call->intrinsic.arguments;
    const Scalar *operands[MOST_OPERANDS];
    VEC_FOR (i, arguments) {
        operands[i] = evaluate(c, arguments->items[i]);
        if (!operands[i])
            return NULL;
    }
    Scalar *leaves = NEW_ARRAY(c->context, Scalar, call->type->leaf_count);
    for (uint32_t leaf = 0; leaf < call->type->leaf_count; leaf++) {
        Scalar x[MOST_OPERANDS];
        VEC_FOR (i, arguments)
            x[i] = operands[i][arguments->items[i]->type->leaf_count > 1 ? leaf : 0];
        leaves[leaf] = scalar_convert(evaluator(x), type_format(call->type));
    }
    return leaves;
}

/* The bit casts, such as `asuint`. */
static const Scalar *evaluate_bits(Checker *c, const Expr *call)
{
    const Scalar *operand = evaluate(c, call->intrinsic.arguments.items[0]);
    if (!operand)
        return NULL;
    Scalar *leaves = NEW_ARRAY(c->context, Scalar, call->type->leaf_count);
    for (uint32_t i = 0; i < call->type->leaf_count; i++)
        leaves[i] = (Scalar){type_format(call->type), operand[i].bits};
    return leaves;
}

static const Scalar *evaluate_all_or_any(Checker *c, const Expr *call, Operator op)
{
    const Expr *argument = call->intrinsic.arguments.items[0];
    const Scalar *operand = evaluate(c, argument);
    if (!operand)
        return NULL;
    Scalar result = {FORMAT_BOOL, op == OPERATOR_AND};
    for (uint32_t i = 0; i < argument->type->leaf_count; i++)
        result = apply(op, result, scalar_convert(operand[i], FORMAT_BOOL));
    return arena_copy(c->context, &result, sizeof result);
}

static const struct {
    uint32_t row;
    WideFunction function;
} elementary_functions[] = {
#define ROW(id)                   \
    {                             \
        INTRINSIC_##id, WIDE_##id \
    }
    ROW(SQRT), ROW(RSQRT), ROW(EXP),     ROW(EXP2),    ROW(LOG),   ROW(LOG2), ROW(LOG10),
    ROW(SIN),  ROW(COS),   ROW(TAN),     ROW(ASIN),    ROW(ACOS),  ROW(ATAN), ROW(SINH),
    ROW(COSH), ROW(TANH),  ROW(DEGREES), ROW(RADIANS), ROW(ATAN2), ROW(POW),  ROW(LDEXP),
#undef ROW
};

/* A result that is a NaN does not count as a constant. */
static const Scalar *evaluate_elementary(Checker *c, const Expr *call, WideFunction function)
{
    const ExprList *arguments = &call->intrinsic.arguments;
    const Scalar *first = evaluate(c, arguments->items[0]);
    const Scalar *second = first && arguments->count > 1 ? evaluate(c, arguments->items[1]) : first;
    if (!second)
        return NULL;
    Scalar result = scalar_from_real(
        FORMAT_F64, elementary_wide(function, scalar_real(*first), scalar_real(*second)));
    return holds(OPERATOR_EQUAL, result, result) ? arena_copy(c->context, &result, sizeof result)
                                                 : NULL;
}

const Scalar *evaluate_intrinsic(Checker *c, const Expr *expr)
{
    uint32_t row = expr->intrinsic.row;
    if (intrinsic_class(row) == T_BITS_32 || intrinsic_class(row) == T_BITS_16)
        return evaluate_bits(c, expr);
    if (row == INTRINSIC_ALL || row == INTRINSIC_ANY)
        return evaluate_all_or_any(c, expr, row == INTRINSIC_ALL ? OPERATOR_AND : OPERATOR_OR);
    bool is_double = expr->type->kind == TYPE_SCALAR && expr->type->scalar == SCALAR_DOUBLE;
    for (uint32_t i = 0; is_double && i < COUNT_OF(elementary_functions); i++) {
        if (elementary_functions[i].row == row)
            return evaluate_elementary(c, expr, elementary_functions[i].function);
    }
    Evaluator *evaluator = evaluator_of(expr);
    return evaluator ? evaluate_components(c, expr, evaluator) : NULL;
}
