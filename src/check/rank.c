/* Which types convert to which, how good each conversion is, and what two operands meet in. */
#include "check/checker.h"
#include "types/leaves.h"

/* From the mildest to the worst. A cost counts each in its own bits, so that a sum over arguments
 * compares the worst kind first. */
typedef enum {
    STEP_RESPELL, /* the value is kept, as from an enum to its underlying type */
    STEP_SPREAD,
    STEP_WIDEN,
    STEP_NARROW,
    STEP_CHANGE_SIGN,
    STEP_DESCEND, /* any other, to the type that yields in arithmetic: real to integer to bool */
    STEP_ASCEND,  /* and the other way */
    STEP_TRUNCATE,
} Step;

static ConversionCost cost_of(Step step)
{
    return (ConversionCost)1 << (step * 8);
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

/* Orders the integers, and the reals, by precision. Literals and bool yield to anything. */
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

ScalarKind common_scalar(ScalarKind left, ScalarKind right)
{
    if (left == right)
        return left;
    bool left_is_real = class_of(left) == CLASS_FLOAT;
    if (left_is_real != (class_of(right) == CLASS_FLOAT)) {
        ScalarKind real = left_is_real ? left : right;
        ScalarKind other = left_is_real ? right : left;
        return real == SCALAR_LITERAL_FLOAT && other != SCALAR_LITERAL_INT ? SCALAR_FLOAT : real;
    }
    ScalarKind wider = precision_of(left) >= precision_of(right) ? left : right;
    if (precision_of(wider) == 0)
        return SCALAR_INT;
    bool is_unsigned = class_of(left) == CLASS_UNSIGNED || class_of(right) == CLASS_UNSIGNED;
    return is_unsigned ? unsigned_form(wider) : wider;
}

static bool is_line(const Type *type)
{
    return type->rows == 1 || type->columns == 1;
}

bool shape_converts(const Type *from, const Type *to)
{
    if (from->leaf_count == 1 || to->leaf_count == 1)
        return true;
    if (from->kind == TYPE_MATRIX && to->kind == TYPE_MATRIX)
        return from->rows >= to->rows && from->columns >= to->columns;
    if (is_line(from) && is_line(to))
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

/* Where nothing else decides, 32 bits are best. */
static ConversionCost width_cost(ScalarKind to)
{
    return precision_of(to) == 32 ? 0 : cost_of(STEP_RESPELL);
}

/* A literal fits any type of its class, signed or not. */
static ConversionCost literal_cost(ScalarKind from, ScalarKind to)
{
    bool to_real = class_of(to) == CLASS_FLOAT;
    ConversionCost unusual = width_cost(to);
    if (to == SCALAR_BOOL || (from == SCALAR_LITERAL_FLOAT && !to_real))
        return cost_of(STEP_DESCEND) + unusual;
    if (from == SCALAR_LITERAL_INT && to_real)
        return cost_of(STEP_ASCEND) + unusual;
    return unusual;
}

static ConversionCost scalar_cost(ScalarKind from, ScalarKind to)
{
    if (from == to)
        return 0;
    if (from == SCALAR_LITERAL_INT || from == SCALAR_LITERAL_FLOAT)
        return literal_cost(from, to);

    ConversionCost unusual = width_cost(to);
    ScalarClass source = class_of(from);
    ScalarClass target = class_of(to);
    if (target == CLASS_BOOL || (source == CLASS_FLOAT && target != CLASS_FLOAT))
        return cost_of(STEP_DESCEND) + unusual;
    if (source == CLASS_BOOL || (source != CLASS_FLOAT && target == CLASS_FLOAT))
        return cost_of(STEP_ASCEND) + unusual;
    if (source != CLASS_FLOAT && scalar_kind_is_relaxed(from) != scalar_kind_is_relaxed(to))
        return cost_of(scalar_kind_is_relaxed(to) ? STEP_DESCEND : STEP_ASCEND) + unusual;
    if (precision_of(from) == precision_of(to))
        return cost_of(source == target ? STEP_RESPELL : STEP_CHANGE_SIGN);
    ConversionCost cost = cost_of(precision_of(to) > precision_of(from) ? STEP_WIDEN : STEP_NARROW);
    return cost + unusual + (source == target ? 0 : cost_of(STEP_RESPELL));
}

static ConversionCost numeric_cost(const Checker *c, const Type *from, const Type *to)
{
    if (to->kind == TYPE_ENUM || (from->kind == TYPE_ENUM && from->record->is_scoped_enum) ||
        !shape_converts(from, to))
        return NO_CONVERSION;
    ConversionCost cost = scalar_cost(from->scalar, to->scalar);
    if (from->leaf_count != to->leaf_count)
        return cost + cost_of(from->leaf_count < to->leaf_count ? STEP_SPREAD : STEP_TRUNCATE);
    if (has_rule(c->context, RULE_GLSLANG_RANKING) && from->scalar == SCALAR_BOOL &&
        class_of(to->scalar) == CLASS_FLOAT)
        cost += cost_of(STEP_RESPELL);
    /* To DXC, `float1` is as good as `float`, and `float2x2` as `float4`. */
    bool is_respelt = from->kind != to->kind &&
                      (from->kind == TYPE_ENUM || has_rule(c->context, RULE_GLSLANG_RANKING));
    return is_respelt ? cost + cost_of(STEP_RESPELL) : cost;
}

Function *find_conversion_operator(Checker *c, const Type *from, const Type *to)
{
    if (from->kind != TYPE_STRUCT || !has_rule(c->context, RULE_OPERATOR_OVERLOADING))
        return NULL;
    const Name *name = name_format(c->context, "operator %s", spelling_of(c, to));
    FunctionList found = check_find_methods(c, from, name);
    return found.count ? found.items[0] : NULL;
}

/* Aggregates with the same leaves convert, but since HLSL 2021 no struct that has a name does. */
static bool converts_by_layout(Checker *c, const Type *from, const Type *to)
{
    if (!type_is_aggregate(from) || !type_is_aggregate(to))
        return false;
    bool has_struct = from->kind == TYPE_STRUCT || to->kind == TYPE_STRUCT;
    if (has_struct && !has_rule(c->context, RULE_STRUCTS_CONVERT_BY_LAYOUT) &&
        (to->kind != TYPE_STRUCT || to->record->name))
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
        return cost_sum(conversion_cost(c, from->element, to), cost_of(STEP_RESPELL));
    if (heap_element_fits(from, to))
        return cost_of(STEP_RESPELL);
    uint32_t distance = type_base_distance(from, to);
    if (distance)
        return distance * cost_of(STEP_SPREAD);
    if (converts_by_layout(c, from, to) || find_conversion_operator(c, from, to))
        return cost_of(STEP_DESCEND);
    return NO_CONVERSION;
}

ConversionCost output_cost(Checker *c, const Type *argument, const Type *parameter, bool is_inout)
{
    if (type_base_distance(argument, parameter))
        return conversion_cost(c, argument, parameter);
    ConversionCost in = conversion_cost(c, argument, parameter);
    ConversionCost out = conversion_cost(c, parameter, argument);
    bool spreads = type_is_numeric(parameter) && parameter->leaf_count < argument->leaf_count;
    if ((in == NO_CONVERSION || spreads) && !has_rule(c->context, RULE_LOOSE_OUTPUT_ARGUMENTS))
        return NO_CONVERSION;
    return is_inout ? cost_sum(in, out) : out;
}
