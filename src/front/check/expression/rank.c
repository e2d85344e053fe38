/* The rules of implicit conversion: which types convert to which, what each conversion costs in
 * overload resolution, and the common type of two operands. */
#include "front/check/expression/expression.h"
#include "front/check/intrinsic/intrinsic.h"
#include "front/types/leaves.h"

/* What a conversion can involve, from the mildest to the worst. A cost has a field of bits for
 * each step, with the worst in the highest bits. So costs can be added over the arguments of a
 * call, and comparing two sums compares the counts of the worst step first.
 *
 * DXC converts a scalar by way of the common type of the source and the target: up to that type,
 * and then down. `int` to `float` only goes up, and `uint` to `int` only down. The first two
 * steps are not DXC's, and only break what it takes for a tie. */
typedef enum {
    STEP_RESPELL,      /* to a width other than 32, or to another name for the same value */
    STEP_CHANGE_CLASS, /* among bool, integer and real */
    STEP_SPLAT,
    STEP_WIDEN,
    STEP_DOWN_TO_SIGNED,
    STEP_UP_TO_UNSIGNED,
    STEP_DOWN, /* any other way down: narrowing, real to integer, anything to bool */
    STEP_UP,   /* any other way up: integer to real, and from bool or an enum */
    STEP_TRUNCATE,
} ConversionStep;

static ConversionCost cost_of(ConversionStep step)
{
    enum { BITS_PER_STEP = 7 };
    return (ConversionCost)1 << (step * BITS_PER_STEP);
}

ConversionCost cost_rank(ConversionCost cost)
{
    return cost / cost_of(STEP_SPLAT);
}

ConversionCost cost_sum(ConversionCost a, ConversionCost b)
{
    if (a == NO_CONVERSION || b == NO_CONVERSION)
        return NO_CONVERSION;
    return b < NO_CONVERSION - a ? a + b : NO_CONVERSION - 1;
}

static ScalarClass class_of(ScalarKind scalar)
{
    return format_class(scalar_kind_format(scalar));
}

/* Orders the integers, and the floating-point types, by precision. The numbers only serve to
 * compare: a 32-bit `half` is just below `float`, and a `min16` type just below a true 16-bit
 * one. Untyped literals and bool are below every type. */
static uint32_t precision_of(ScalarKind scalar)
{
    switch (scalar) {
    case SCALAR_BOOL:
    case SCALAR_LITERAL_INT:
    case SCALAR_LITERAL_FLOAT: return 0;
    case SCALAR_MIN10FLOAT:
    case SCALAR_MIN12INT: return 12;
    case SCALAR_MIN16FLOAT:
    case SCALAR_MIN16INT:
    case SCALAR_MIN16UINT: return 15;
    case SCALAR_HALF: return 31;
    default: return format_width(scalar_kind_format(scalar));
    }
}

static ScalarKind unsigned_form(ScalarKind scalar)
{
    switch (precision_of(scalar)) {
    case 64: return SCALAR_UINT64;
    case 32: return SCALAR_UINT;
    case 16: return SCALAR_UINT16;
    default: return SCALAR_MIN16UINT;
    }
}

static ScalarKind common_real(ScalarKind left, ScalarKind right)
{
    ScalarKind real = left;
    ScalarKind other = right;
    if (class_of(left) != CLASS_FLOAT ||
        (class_of(right) == CLASS_FLOAT && precision_of(right) > precision_of(left))) {
        real = right;
        other = left;
    }
    if (real == SCALAR_LITERAL_FLOAT)
        return other == SCALAR_LITERAL_INT ? real : SCALAR_FLOAT;
    /* A 32-bit `half` stays a `half` only beside a bool or an untyped literal. */
    return real == SCALAR_HALF && precision_of(other) ? SCALAR_FLOAT : real;
}

const Type *derived_type(Checker *c, const Type *type)
{
    bool widens = type_is_numeric(type) && type->kind != TYPE_SCALAR && type->scalar == SCALAR_HALF;
    return widens ? type_with_scalar(c->context, type, SCALAR_FLOAT) : type;
}

ScalarKind common_scalar(ScalarKind left, ScalarKind right)
{
    if (left == right)
        return left;
    if (class_of(left) == CLASS_FLOAT || class_of(right) == CLASS_FLOAT)
        return common_real(left, right);
    ScalarKind wider = precision_of(left) >= precision_of(right) ? left : right;
    if (precision_of(wider) == 0)
        return SCALAR_INT;
    bool is_unsigned = class_of(left) == CLASS_UNSIGNED || class_of(right) == CLASS_UNSIGNED;
    return is_unsigned ? unsigned_form(wider) : wider;
}

ScalarKind common_scalar_in_c(ScalarKind left, ScalarKind right)
{
    bool left_is_real = class_of(left) == CLASS_FLOAT;
    if (left_is_real != (class_of(right) == CLASS_FLOAT))
        return left_is_real ? left : right;
    if (precision_of(left) == precision_of(right))
        return common_scalar(left, right);
    return precision_of(left) > precision_of(right) ? left : right;
}

static bool is_row_or_column(const Type *type)
{
    return type->rows == 1 || type->columns == 1;
}

bool shape_converts(const Type *from, const Type *to)
{
    if (from->leaf_count == 1 || to->leaf_count == 1)
        return true;
    if (from->kind == TYPE_MATRIX && to->kind == TYPE_MATRIX)
        return from->rows >= to->rows && from->columns >= to->columns;
    if (is_row_or_column(from) && is_row_or_column(to))
        return from->leaf_count >= to->leaf_count;
    return from->leaf_count == to->leaf_count;
}

static const Type *common_shape(const Type *left, const Type *right)
{
    if (right->leaf_count == 1)
        return left->leaf_count > 1 || right->kind == TYPE_SCALAR ? left : right;
    if (left->leaf_count == 1)
        return right;
    if (shape_converts(right, left))
        return left;
    return shape_converts(left, right) ? right : NULL;
}

const Type *common_type(Checker *c, const Type *left, const Type *right)
{
    if (!type_is_numeric(left) || !type_is_numeric(right))
        return NULL;
    const Type *shape = common_shape(left, right);
    ScalarKind scalar = common_scalar(left->scalar, right->scalar);
    return shape ? type_with_scalar(c->context, shape, scalar) : NULL;
}

bool leaves_convert(Checker *c, const Type *from, const Type *to, bool must_be_equal)
{
    if (must_be_equal ? from->leaf_count != to->leaf_count : from->leaf_count < to->leaf_count)
        return false;
    if (!must_be_equal && type_is_plain(from) && type_is_plain(to))
        return true;
    if (to->leaf_count > MOST_VALUE_COMPONENTS)
        return false;

    LIMIT_CHECK(c->context, MATCHED_COMPONENTS, c->matched_components += to->leaf_count, NO_LOC);
    LeafCursor sources;
    LeafCursor targets;
    leaves_begin(&sources, from);
    leaves_begin(&targets, to);
    for (uint32_t i = 0; i < to->leaf_count; i++) {
        const Type *source = leaves_next(&sources).type;
        const Type *target = leaves_next(&targets).type;
        bool are_numbers = type_is_numeric(source) && type_is_numeric(target);
        if (are_numbers ? must_be_equal && source->scalar != target->scalar : source != target)
            return false;
    }
    return true;
}

/* As class_of, but signed and unsigned are one. */
static ScalarClass family_of(ScalarKind scalar)
{
    return class_of(scalar) == CLASS_UNSIGNED ? CLASS_SIGNED : class_of(scalar);
}

static ConversionCost cost_up(ScalarKind from, ScalarKind common)
{
    if (from == common)
        return 0;
    if (family_of(from) != family_of(common))
        return cost_of(STEP_UP);
    /* A literal fits any type of its family that has a fixed width. */
    if (scalar_kind_is_literal(from))
        return scalar_kind_is_relaxed(common) ? cost_of(STEP_UP) : 0;
    if (class_of(from) != class_of(common) && scalar_kind_is_relaxed(from))
        return cost_of(STEP_UP);
    return cost_of(precision_of(from) < precision_of(common) ? STEP_WIDEN : STEP_UP_TO_UNSIGNED);
}

static ConversionCost cost_down(ScalarKind common, ScalarKind to)
{
    if (common == to)
        return 0;
    bool changes_sign = family_of(common) == family_of(to) && !scalar_kind_is_relaxed(to) &&
                        precision_of(common) == precision_of(to);
    return cost_of(changes_sign ? STEP_DOWN_TO_SIGNED : STEP_DOWN);
}

/* A conversion is better if it keeps the kind of number, then an integer's sign and whether its
 * width is fixed, and then if it gives 32 bits. */
static ConversionCost tie_breaker(ScalarKind from, ScalarKind to)
{
    if (from == to)
        return 0;
    uint32_t respellings = precision_of(to) != 32;
    uint32_t class_changes = 0;
    if (family_of(from) != family_of(to)) {
        class_changes = to == SCALAR_BOOL ? 2 : 1;
    } else if (family_of(to) == CLASS_SIGNED && !scalar_kind_is_literal(from)) {
        respellings += class_of(from) != class_of(to) ? 2 : 0;
        respellings += scalar_kind_is_relaxed(from) != scalar_kind_is_relaxed(to) ? 2 : 0;
    }
    return class_changes * cost_of(STEP_CHANGE_CLASS) + respellings * cost_of(STEP_RESPELL);
}

static ConversionCost scalar_cost(const Type *from, ScalarKind to)
{
    ScalarKind common = common_scalar(from->scalar, to);
    ConversionCost up = from->kind == TYPE_ENUM ? cost_of(STEP_UP) : cost_up(from->scalar, common);
    return up + cost_down(common, to) + tie_breaker(from->scalar, to);
}

bool numbers_convert(const Type *from, const Type *to)
{
    return to->kind != TYPE_ENUM && !(from->kind == TYPE_ENUM && from->record->is_scoped_enum) &&
           shape_converts(from, to);
}

static ConversionCost numeric_cost(const Checker *c, const Type *from, const Type *to)
{
    if (!numbers_convert(from, to))
        return NO_CONVERSION;
    ConversionCost cost = scalar_cost(from, to->scalar);
    if (from->leaf_count != to->leaf_count)
        return cost + cost_of(from->leaf_count < to->leaf_count ? STEP_SPLAT : STEP_TRUNCATE);
    /* To DXC, `float1` is as good as `float`, and `float2x2` as `float4`. */
    if (!has_rule(c->context, RULE_GLSLANG_RANKING))
        return cost;
    if (from->scalar == SCALAR_BOOL && class_of(to->scalar) == CLASS_FLOAT)
        cost += cost_of(STEP_RESPELL);
    return from->kind != to->kind ? cost + cost_of(STEP_RESPELL) : cost;
}

/* The cost of converting the result of an `operator T()` to the wanted type. As in C++, no
 * second operator takes part. */
static ConversionCost cost_after(const Checker *c, const Type *result, const Type *to, bool is_cast)
{
    if (result == to)
        return 0;
    if (type_is_numeric(result) && type_is_numeric(to)) {
        ConversionCost cost = numeric_cost(c, result, to);
        bool needs_cast = cost == NO_CONVERSION && shape_converts(result, to);
        return needs_cast && is_cast ? NO_CONVERSION - 1 : cost;
    }
    uint32_t distance = type_base_distance(result, to);
    return distance ? distance * cost_of(STEP_SPLAT) : NO_CONVERSION;
}

OperatorConversion find_conversion_operator(const Checker *c, const Type *from, const Type *to,
                                            bool is_cast)
{
    OperatorConversion best = {.cost = NO_CONVERSION};
    for (; from && from->kind == TYPE_STRUCT; from = type_base(from)) {
        VEC_FOR (i, &from->record->conversions) {
            Function *method = from->record->conversions.items[i];
            ConversionCost cost = cost_after(c, method->result, to, is_cast);
            if (cost < best.cost)
                best = (OperatorConversion){.method = method, .cost = cost};
            else if (cost == best.cost && best.method && method->result != best.method->result)
                best.tied = method;
        }
    }
    return best;
}

/* Whether an aggregate takes, with no cast, any other that has the same leaves. */
static bool takes_any_layout(const Checker *c, const Type *type)
{
    return type->kind == TYPE_ARRAY || !type->record->name ||
           has_rule(c->context, RULE_STRUCTS_CONVERT_BY_LAYOUT);
}

/* Since HLSL 2021 a struct converts by its layout only to one that has no name. */
static bool converts_by_layout(Checker *c, const Type *from, const Type *to)
{
    if (!type_is_aggregate(from) || !type_is_aggregate(to) || !takes_any_layout(c, to))
        return false;
    if (from->kind == TYPE_STRUCT && to->kind == TYPE_ARRAY &&
        !has_rule(c->context, RULE_STRUCTS_CONVERT_BY_LAYOUT))
        return false;
    return to->leaf_count > 0 && leaves_convert(c, from, to, true);
}

ConversionCost conversion_cost(Checker *c, const Type *from, const Type *to)
{
    if (from == to || from->kind == TYPE_ERROR || to->kind == TYPE_ERROR)
        return 0;
    if (type_is_numeric(from) && type_is_numeric(to))
        return numeric_cost(c, from, to);
    if (type_is_family(from, FAMILY_CONSTANTS) && to->kind != TYPE_OBJECT)
        return cost_sum(conversion_cost(c, from->element, to), cost_of(STEP_SPLAT));
    if (heap_element_fits(from, to)) {
        bool is_usual_heap =
            (from->object == OBJECT_HEAP_SAMPLER) == type_is_family(to, FAMILY_SAMPLER);
        return cost_of(is_usual_heap ? STEP_RESPELL : STEP_DOWN);
    }
    if (type_differs_by_bound(from, to))
        return cost_of(STEP_RESPELL);
    uint32_t distance = type_base_distance(from, to);
    if (distance)
        return distance * cost_of(STEP_SPLAT);
    /* As in C++, an operator is worse than any conversion that the language has. */
    OperatorConversion own = find_conversion_operator(c, from, to, false);
    if (own.method)
        return cost_sum(own.cost, 2 * cost_of(STEP_TRUNCATE));
    return converts_by_layout(c, from, to) ? cost_of(STEP_DOWN) : NO_CONVERSION;
}

/* The value is converted back to the argument's type after the call. Outside glslang's rules
 * even an `out` argument must also convert to the parameter's type, and may not be larger than
 * it. */
ConversionCost output_cost(Checker *c, const Type *argument, const Type *parameter, bool is_inout)
{
    if (type_base_distance(argument, parameter))
        return conversion_cost(c, argument, parameter);
    ConversionCost in = conversion_cost(c, argument, parameter);
    ConversionCost out = conversion_cost(c, parameter, argument);
    bool splats = type_is_numeric(parameter) && parameter->leaf_count < argument->leaf_count;
    if ((in == NO_CONVERSION || splats) && !has_rule(c->context, RULE_LOOSE_OUTPUT_ARGUMENTS))
        return NO_CONVERSION;
    return is_inout ? cost_sum(in, out) : out;
}
