/* Fits a call to one row of intrinsics.def. A row's signature is generic in one type, T, whose
 * TypeClass says what T may be. Each parameter has a Role, which is T, a type derived from T or
 * from the method's object, or a fixed type.
 *
 * Matching deduces T from the arguments, works out each parameter's type from its role, and
 * tests that the argument converts. For `lerp(float3, 1, half)` the common scalar is float and
 * the common shape is a vector of 3, so T is `float3`, and the last two arguments are splatted. */
#include "front/check/intrinsic/match.h"
#include "front/check/declaration/declaration.h"
#include "front/check/expression/expression.h"

static ScalarKind default_scalar(ScalarKind scalar)
{
    if (!scalar_kind_is_literal(scalar))
        return scalar;
    return scalar == SCALAR_LITERAL_INT ? SCALAR_INT : SCALAR_FLOAT;
}

/* Replaces a literal type by its default, and an enum by its underlying type. */
static const Type *default_type(Checker *c, const Type *type)
{
    if (type->kind == TYPE_ENUM)
        return type_scalar(c->context, type->scalar);
    if (type_is_numeric(type) && scalar_kind_is_literal(type->scalar))
        return type_with_scalar(c->context, type, default_scalar(type->scalar));
    return type;
}

/* T's scalar type, given the common scalar of the arguments: `sin(1)` works on a float.
 * SCALAR_COUNT if the class has none that fits. */
static ScalarKind class_scalar(Checker *c, TypeClass type_class, ScalarKind common)
{
    ScalarKind scalar = default_scalar(common);
    ScalarFormat format = scalar_kind_format(scalar);
    bool is_real = format_class(format) == CLASS_FLOAT;
    uint32_t width = format_width(format);
    switch (type_class) {
    case T_BOOL: return SCALAR_BOOL;
    case T_NUMERIC:
    case T_NUMERIC_VECTOR:
    case T_NUMERIC_4: return scalar == SCALAR_BOOL ? SCALAR_INT : scalar;
    case T_INTEGER:
    case T_INTEGER_4: return is_real || scalar == SCALAR_BOOL ? SCALAR_INT : scalar;
    case T_REAL: return is_real ? scalar : SCALAR_FLOAT;
    case T_FLOAT:
    case T_ALGEBRAIC:
    case T_FLOAT_VECTOR:
    case T_FLOAT_3:
    case T_SQUARE: return is_real && width < 64 ? scalar : SCALAR_FLOAT;
    case T_DOUBLE:
        return scalar == SCALAR_DOUBLE || scalar_kind_is_literal(common) ? SCALAR_DOUBLE
                                                                         : SCALAR_COUNT;
    case T_BITS_16:
        if (scalar_kind_is_literal(common) && front_options(c->context)->native_16bit)
            return is_real ? SCALAR_FLOAT16 : SCALAR_INT16;
        return width == 16 ? scalar : SCALAR_COUNT;
    case T_BITS_32:
        if (width == 64 ||
            (scalar == SCALAR_BOOL && !has_rule(c->context, RULE_LOOSE_INTRINSIC_ARGUMENTS)))
            return SCALAR_COUNT;
        if (is_real)
            return SCALAR_FLOAT;
        return format_class(format) == CLASS_UNSIGNED ? SCALAR_UINT : SCALAR_INT;
    case T_UINT_PAIRS: return SCALAR_UINT;
    case T_LONG_WORD:
        return format_class(format) == CLASS_SIGNED && !scalar_kind_is_literal(common)
                   ? SCALAR_INT64
                   : SCALAR_UINT64;
    case T_WORD:
        return format_class(format) == CLASS_SIGNED && !scalar_kind_is_literal(common)
                   ? SCALAR_INT
                   : SCALAR_UINT;
    default: return scalar;
    }
}

static const Type *vector_for(Checker *c, ScalarKind scalar, const Type *shape, uint32_t count)
{
    bool fits =
        shape->kind == TYPE_SCALAR || (shape->kind == TYPE_VECTOR && shape->columns >= count);
    return fits ? type_vector(c->context, scalar, count) : NULL;
}

/* T, given its scalar type and the common shape of the arguments. Null if the class has no such
 * shape. */
static const Type *class_type(Checker *c, TypeClass type_class, ScalarKind scalar,
                              const Type *shape)
{
    Context *context = c->context;

    switch (type_class) {
    case T_NUMERIC_VECTOR:
    case T_FLOAT_VECTOR:
        if (shape->kind == TYPE_MATRIX ||
            (type_class == T_FLOAT_VECTOR && type_is_long_vector(shape)))
            return NULL;
        break;
    case T_FLOAT_3: return vector_for(c, scalar, shape, 3);
    case T_NUMERIC_4:
    case T_INTEGER_4: return vector_for(c, scalar, shape, 4);
    case T_UINT_PAIRS: return type_vector(context, scalar, shape->columns == 4 ? 4 : 2);
    case T_WORD:
    case T_LONG_WORD: return type_scalar(context, scalar);
    case T_MATRIX:
    case T_SQUARE:
        if (shape->kind == TYPE_VECTOR)
            return NULL;
        if (type_class == T_SQUARE && shape->rows != shape->columns) {
            uint32_t size = MIN(shape->rows, shape->columns);
            return type_matrix(context, scalar, size, size);
        }
        break;
    default: break;
    }
    return type_with_scalar(context, shape, scalar);
}

/* A scalar fits any shape. Two vectors or two matrices are cut to what they share. */
static const Type *common_shape(Checker *c, const Type *left, const Type *right)
{
    if (left == right || right->kind == TYPE_SCALAR)
        return left;
    bool splats = left->kind != right->kind || has_rule(c->context, RULE_LOOSE_INTRINSIC_ARGUMENTS);
    if (type_component_count(left) == 1 && splats)
        return right;
    if (type_component_count(right) == 1 && splats)
        return left;
    if (left->kind != right->kind)
        return has_rule(c->context, RULE_LOOSE_INTRINSIC_ARGUMENTS) ? common_type(c, left, right)
                                                                    : NULL;
    if (left->kind == TYPE_VECTOR)
        return left->columns < right->columns ? left : right;
    return type_matrix(c->context, left->scalar, MIN(left->rows, right->rows),
                       MIN(left->columns, right->columns));
}

static bool is_word_class(TypeClass type_class)
{
    return type_class == T_WORD || type_class == T_LONG_WORD;
}

/* Where all the arguments that decide T are untyped integers, their values choose its scalar. If
 * they fit an int the result stays SCALAR_LITERAL_INT, for the class to decide, unless a
 * negative one needs a signed word. */
static ScalarKind literals_scalar(const IntrinsicMatch *match)
{
    LiteralRange range = {0};
    VEC_FOR (i, &match->arguments) {
        if (role_has_scalar_of_t(signature_parameter(&match->signature, i).role))
            range = literal_range(range, match->arguments.items[i]);
    }
    ScalarKind scalar = literal_range_scalar(range);
    bool is_undecided =
        scalar == SCALAR_INT && (range.least == 0 || !is_word_class(intrinsic_class(match->row)));
    return is_undecided ? SCALAR_LITERAL_INT : scalar;
}

/* glslang has `sign` only for signed integers, and the minimum and maximum of a byte-address
 * buffer only for unsigned ones. It converts an argument of the other sign. */
static ScalarKind with_only_sign(Checker *c, uint32_t row, ScalarKind scalar)
{
    if (row == INTRINSIC_SIGN && scalar == SCALAR_UINT)
        return has_rule(c->context, RULE_SIGN_KEEPS_REALS) ? SCALAR_INT : scalar;
    bool compares = row == INTRINSIC_BYTES_MIN || row == INTRINSIC_BYTES_MAX;
    return compares && has_rule(c->context, RULE_UNSIGNED_BYTE_ATOMICS) ? SCALAR_UINT : scalar;
}

static const Type *deduce_numeric(Checker *c, IntrinsicMatch *match, TypeClass type_class)
{
    ScalarKind scalar = SCALAR_COUNT;
    const Type *shape = NULL;
    uint32_t shape_source = 0; /* an argument to blame for the shape */
    VEC_FOR (i, &match->arguments) {
        Parameter parameter = signature_parameter(&match->signature, i);
        const Type *type = match->arguments.items[i]->type;
        bool gives_scalar = role_has_scalar_of_t(parameter.role);
        bool gives_shape = role_has_shape_of_t(parameter.role);
        if (parameter.flags & PARAMETER_OUT || !(gives_scalar || gives_shape))
            continue;
        match->culprit = i;
        if (!type_is_numeric(type))
            return NULL;
        if (gives_scalar)
            scalar = scalar == SCALAR_COUNT ? type->scalar : common_scalar(scalar, type->scalar);
        if (gives_shape) {
            if (type->kind != TYPE_SCALAR)
                shape_source = i;
            type = default_type(c, type);
            shape = shape ? common_shape(c, shape, type) : type;
            if (!shape)
                return NULL;
        }
    }
    match->depends_on_values = scalar == SCALAR_LITERAL_INT;
    if (match->depends_on_values)
        scalar = literals_scalar(match);
    ScalarKind kind =
        class_scalar(c, type_class, scalar == SCALAR_COUNT ? SCALAR_LITERAL_FLOAT : scalar);
    if (kind == SCALAR_COUNT)
        return NULL;
    kind = with_only_sign(c, match->row, kind);
    match->culprit = shape_source;
    return class_type(c, type_class, kind, shape ? shape : type_scalar(c->context, kind));
}

/* The type of the first argument that is a T, or null. */
static const Type *first_t(IntrinsicMatch *match)
{
    VEC_FOR (i, &match->arguments) {
        Role role = signature_parameter(&match->signature, i).role;
        match->culprit = i;
        if (role == ROLE_T || role == ROLE_TARGET)
            return match->arguments.items[i]->type;
    }
    return NULL;
}

static const Type *deduce_atomic(IntrinsicMatch *match, TypeClass type_class)
{
    const Type *type = first_t(match);
    if (type->kind != TYPE_SCALAR && type->kind != TYPE_ENUM)
        return NULL;
    if (type_scalar_class(type) == CLASS_FLOAT)
        return type_class != T_ATOMIC && type_format(type) == FORMAT_F32 ? type : NULL;
    return type_class != T_ATOMIC_FLOAT && format_width(type_format(type)) >= 32 ? type : NULL;
}

/* The T that a buffer's `Load` or `Store` moves: the template argument, or else the stored
 * value's type, or else `uint`. */
static const Type *deduce_stored(Checker *c, IntrinsicMatch *match, TemplateArguments given)
{
    const Type *type = given.count ? given.items[0].type : first_t(match);
    bool is_word = type && type->kind == TYPE_SCALAR && !given.count &&
                   match->row == INTRINSIC_BYTES_STORE && has_rule(c->context, RULE_STORES_CONVERT);
    if (!type || is_word)
        return type_scalar(c->context, SCALAR_UINT);
    if (type_lacks_size(type))
        return NULL;
    return given.count || type->kind == TYPE_ENUM ? type : default_type(c, type);
}

static const Type *deduce_pointer(Checker *c, const IntrinsicMatch *match, TemplateArguments given)
{
    const Type *from = match->arguments.items[0]->type;
    if (!type_is_family(from, FAMILY_POINTER))
        return NULL;
    uint32_t alignment = given.count > 1 ? (uint32_t)given.items[1].value.bits : 0;
    return type_object(c->context, OBJECT_BUFFER_POINTER, given.items[0].type,
                       given.items[0].qualifiers, alignment);
}

static bool have_one_shape(const Type *left, const Type *right)
{
    return left->rows == right->rows && left->columns == right->columns;
}

/* The two values of a test's check. Neither may be truncated, or a part would go untested. */
static const Type *deduce_compared(Checker *c, IntrinsicMatch *match)
{
    const Type *left = match->arguments.items[1]->type, *right = match->arguments.items[2]->type;
    match->culprit = 2;
    if (!type_is_numeric(left) || (left->kind == TYPE_ENUM && left == right))
        return left == right && type_holds_only_numbers(left) && !type_is_unsized(left) ? left
                                                                                        : NULL;
    bool spreads = type_component_count(left) == 1 || type_component_count(right) == 1;
    if (!spreads && !have_one_shape(left, right))
        return NULL;
    return deduce_numeric(c, match, T_ANY);
}

static const Type *deduce(Checker *c, IntrinsicMatch *match, TemplateArguments given)
{
    TypeClass type_class = intrinsic_class(match->row);
    if (match->row == INTRINSIC_FMA && has_rule(c->context, RULE_LOOSE_INTRINSIC_ARGUMENTS))
        type_class = T_REAL;
    switch (type_class) {
    case T_NONE: return type_void();
    case T_ATOMIC:
    case T_ATOMIC_FLOAT:
    case T_ATOMIC_OR_FLOAT: return deduce_atomic(match, type_class);
    case T_TYPE: return default_type(c, first_t(match));
    case T_COMPARED: return deduce_compared(c, match);
    case T_STORED: return deduce_stored(c, match, given);
    case T_POINTER: return deduce_pointer(c, match, given);
    default: return deduce_numeric(c, match, type_class);
    }
}

static bool takes_template_arguments(TypeClass type_class, TemplateArguments given)
{
    if (!given.count)
        return type_class != T_POINTER;
    if (given.items[0].kind != ARGUMENT_TYPE)
        return false;
    if (given.count == 1)
        return type_class == T_STORED || type_class == T_POINTER;
    return type_class == T_POINTER && given.count == 2 && given.items[1].kind == ARGUMENT_VALUE;
}

/* In `mul`, a vector is a row on the left and a column on the right, and the longer of the two
 * sides that meet is truncated. */
static const Type *factor_type(Checker *c, const IntrinsicMatch *match, uint32_t argument)
{
    const Type *left = default_type(c, match->arguments.items[0]->type);
    const Type *right = default_type(c, match->arguments.items[1]->type);
    const Type *own = argument ? right : left;
    ScalarKind scalar = match->t->scalar;
    if (left->kind == TYPE_SCALAR || right->kind == TYPE_SCALAR)
        return type_with_scalar(c->context, own, scalar);
    uint32_t inner = MIN(left->columns, right->kind == TYPE_MATRIX ? right->rows : right->columns);
    if (own->kind == TYPE_VECTOR)
        return type_vector(c->context, scalar, inner);
    return argument ? type_matrix(c->context, scalar, inner, own->columns)
                    : type_matrix(c->context, scalar, own->rows, inner);
}

static const Type *product_type(Checker *c, const IntrinsicMatch *match)
{
    const Type *left = factor_type(c, match, 0);
    const Type *right = factor_type(c, match, 1);
    ScalarKind scalar = match->t->scalar;
    if (left->kind == TYPE_SCALAR)
        return right;
    if (right->kind == TYPE_SCALAR)
        return left;
    if (left->kind == TYPE_VECTOR) {
        return right->kind == TYPE_VECTOR ? type_scalar(c->context, scalar)
                                          : type_vector(c->context, scalar, right->columns);
    }
    return right->kind == TYPE_VECTOR ? type_vector(c->context, scalar, left->rows)
                                      : type_matrix(c->context, scalar, left->rows, right->columns);
}

static const Type *plain_object(Checker *c, ObjectKind kind)
{
    return type_object(c->context, kind, NULL, 0, 0);
}

const Type *match_parameter_type(Checker *c, const IntrinsicMatch *match, uint32_t argument)
{
    Role role = signature_parameter(&match->signature, argument).role;
    const Type *own = match->arguments.items[argument]->type;
    switch (role) {
    case ROLE_OBJECT: return own;
    case ROLE_FACTOR: return factor_type(c, match, argument);
    case ROLE_SAMPLER: return plain_object(c, OBJECT_SAMPLER);
    case ROLE_COMPARER: return plain_object(c, OBJECT_COMPARISON_SAMPLER);
    case ROLE_ANY_SAMPLER:
        return type_is_family(own, FAMILY_SAMPLER) ? own : plain_object(c, OBJECT_SAMPLER);
    case ROLE_SCENE: return plain_object(c, OBJECT_ACCELERATION_STRUCTURE);
    case ROLE_RAY: return check_builtin_struct(c, "RayDesc");
    case ROLE_HIT: return plain_object(c, OBJECT_HIT);
    case ROLE_QUERY: return type_is_family(own, FAMILY_RAY_QUERY) ? own : NULL;
    case ROLE_STRING: return type_string();
    case ROLE_POINTER: return own;
    case ROLE_RESOURCE:
        return type_is_resource(own) || receivers_include(ON_RECORD, own) ||
                       receivers_include(ON_RECORDS, own)
                   ? own
                   : NULL;
    case ROLE_TOLERANCE:
        if (own->kind == TYPE_SCALAR || (type_is_numeric(own) && have_one_shape(own, match->t)))
            return default_type(c, own);
        return NULL;
    case ROLE_REST: return type_is_numeric(own) ? default_type(c, own) : NULL;
    default: return role_type(c->context, role, match->t, match->object);
    }
}

static ConversionCost argument_cost(Checker *c, const IntrinsicMatch *match, uint32_t argument)
{
    const Type *own = match->arguments.items[argument]->type;
    const Type *wanted = match_parameter_type(c, match, argument);
    if (own == wanted)
        return 0;
    if (!wanted)
        return NO_CONVERSION;
    Parameter parameter = signature_parameter(&match->signature, argument);
    if (parameter.flags & PARAMETER_OUT)
        return conversion_cost(c, wanted, own);
    bool is_exact_size =
        parameter.role == ROLE_FLOAT || (parameter.role == ROLE_TEXEL_COORD && wanted->columns > 1);
    if (is_exact_size && !has_rule(c->context, RULE_LOOSE_INTRINSIC_ARGUMENTS) &&
        type_component_count(own) > type_component_count(wanted))
        return NO_CONVERSION;
    return conversion_cost(c, own, wanted);
}

static Mismatch fit(Checker *c, IntrinsicMatch *match, TemplateArguments given)
{
    const Signature *signature = &match->signature;
    uint32_t count = match->arguments.count;
    if (count < signature->required || (count > signature->count && !signature->is_variadic))
        return MISMATCH_COUNT;
    if (!takes_template_arguments(intrinsic_class(match->row), given))
        return MISMATCH_TEMPLATE;
    match->t = deduce(c, match, given);
    if (!match->t)
        return MISMATCH_CLASS;
    for (match->culprit = 0; match->culprit < count; match->culprit++) {
        ConversionCost cost = argument_cost(c, match, match->culprit);
        if (cost == NO_CONVERSION)
            return MISMATCH_ARGUMENT;
        match->cost += cost;
    }
    return MISMATCH_NONE;
}

/* The Direct3D 9 sampler that a function such as `tex2D` takes. */
static ObjectKind legacy_sampler_of(Receivers receivers)
{
    switch (receivers) {
    case ON_LEGACY_1D: return OBJECT_LEGACY_SAMPLER_1D;
    case ON_LEGACY_2D: return OBJECT_LEGACY_SAMPLER_2D;
    case ON_LEGACY_3D: return OBJECT_LEGACY_SAMPLER_3D;
    default: assert(receivers == ON_LEGACY_CUBE); return OBJECT_LEGACY_SAMPLER_CUBE;
    }
}

IntrinsicMatch match_row(Checker *c, uint32_t row, TemplateArguments given, ExprList arguments)
{
    IntrinsicMatch match = {.row = row, .arguments = arguments};
    Receivers receivers = intrinsic_receivers(row);
    if (intrinsic_lacks_texture(row, &arguments)) {
        match.object = plain_object(c, legacy_sampler_of(receivers));
    } else if (receivers != ON_NOTHING) {
        if (!arguments.count || !receivers_include(receivers, arguments.items[0]->type))
            return match;
        match.object = arguments.items[0]->type;
    }
    match.signature = intrinsic_signature(row, match.object);
    match.mismatch = fit(c, &match, given);
    return match;
}

static NEVER_INLINE Expr *check_constant_argument(Checker *c, Expr *argument, Role role)
{
    const char *what = role == ROLE_ALIGNMENT ? "an alignment" : "this argument";
    int64_t value = 0;
    if (!check_constant_integer(c, argument, what, &value))
        return expr_error(c, argument->loc);
    if (role == ROLE_ALIGNMENT && (value <= 0 || value & (value - 1))) {
        diag_error(c->context, argument->loc, "an alignment must be a power of two");
        return expr_error(c, argument->loc);
    }
    return expr_constant(c, argument->loc, type_scalar(c->context, SCALAR_UINT),
                         scalar_from_integer(FORMAT_U32, value));
}

/* Whatever the sign of an atomic's integer, a real operand first becomes a signed integer for a
 * minimum or a maximum, and an unsigned one for the rest. */
static Expr *atomic_operand(Checker *c, const IntrinsicMatch *match, Expr *operand)
{
    if (type_scalar_class(operand->type) != CLASS_FLOAT ||
        type_scalar_class(match->t) == CLASS_FLOAT)
        return operand;
    bool is_signed = match->row == INTRINSIC_ATOMIC_MIN || match->row == INTRINSIC_ATOMIC_MAX;
    ScalarKind scalar = is_signed ? SCALAR_INT : SCALAR_UINT;
    if (format_width(type_format(match->t)) == 64)
        scalar = is_signed ? SCALAR_INT64 : SCALAR_UINT64;
    return check_convert(c, operand, type_scalar(c->context, scalar));
}

static Expr *build_argument(Checker *c, const IntrinsicMatch *match, uint32_t index)
{
    Expr *argument = match->arguments.items[index];
    Parameter parameter = signature_parameter(&match->signature, index);
    bool changes_state = parameter.role == ROLE_OBJECT && parameter.flags & PARAMETER_REFERENCE &&
                         argument->is_place && !argument->is_read_only;
    const Type *type = match_parameter_type(c, match, index);
    TypeClass type_class = intrinsic_class(match->row);
    bool is_reference = parameter.flags & PARAMETER_REFERENCE;
    /* Unlike a function's, an intrinsic's scalar output may be spread over a vector. */
    if (parameter.flags & PARAMETER_OUT && !is_reference && type_is_numeric(argument->type))
        type = argument->type;
    if (parameter.flags & PARAMETER_OUT || changes_state)
        return check_output(c, argument, type, is_reference);
    if (parameter.role == ROLE_CONSTANT || parameter.role == ROLE_ALIGNMENT)
        return check_constant_argument(c, argument, parameter.role);
    if (parameter.role == ROLE_T && (type_class == T_ATOMIC || type_class == T_ATOMIC_OR_FLOAT))
        argument = atomic_operand(c, match, argument);
    return type == argument->type ? argument : check_convert(c, argument, type);
}

Expr *intrinsic_node(Checker *c, Loc loc, uint32_t row, const Type *type, ExprList arguments)
{
    Expr *expr = expr_new(c, EXPR_INTRINSIC, loc, type);
    expr->intrinsic.row = row;
    expr->intrinsic.operand_type = type;
    expr->intrinsic.arguments = arguments;
    VEC_FOR (i, &arguments) {
        if (arguments.items[i]->type->kind == TYPE_ERROR)
            return expr_error(c, loc);
        expr_adopt(c, expr, arguments.items[i]);
    }
    return expr;
}

/* The subscripts and the other accessors of objects name storage, so they are places. */
static void mark_place(Expr *expr, const Type *object)
{
    switch (expr->intrinsic.row) {
    case INTRINSIC_POINTER_GET: expr->is_place = true; break;
    case INTRINSIC_TEXEL:
    case INTRINSIC_MIP_TEXEL:
    case INTRINSIC_SAMPLE_TEXEL:
    case INTRINSIC_ELEMENT:
    case INTRINSIC_RECORD:
    case INTRINSIC_RECORD_AT:
    case INTRINSIC_CONTENTS:
        expr->is_place = true;
        expr->is_read_only = !(object_info(object->object)->traits & TRAIT_WRITABLE);
        break;
    case INTRINSIC_ELEMENT_LOAD: /* a place, so that only the part that is used is read */
        expr->is_place = expr->is_read_only = true;
        break;
    default: break;
    }
}

/* As with an operator, a floating-point result of untyped literals alone is an untyped literal,
 * so `double d = sqrt(2.0)` has a double's precision. */
static bool gives_literal(const IntrinsicMatch *match)
{
    TypeClass type_class = intrinsic_class(match->row);
    if (match->signature.result != ROLE_T || match->t->kind != TYPE_SCALAR ||
        match->t->scalar != SCALAR_FLOAT || intrinsic_availability(match->row) != IN_ALL ||
        !(type_class == T_ANY || type_class == T_NUMERIC || type_class == T_REAL ||
          type_class == T_FLOAT || type_class == T_ALGEBRAIC))
        return false;
    VEC_FOR (i, &match->arguments) {
        if (signature_parameter(&match->signature, i).role == ROLE_T &&
            !type_is_literal(match->arguments.items[i]->type))
            return false;
    }
    return true;
}

static const Type *with_record(Checker *c, const IntrinsicMatch *match, ObjectKind kind)
{
    return type_object(c->context, kind, match->object->element, match->object->element_qualifiers,
                       0);
}

static const Type *result_type(Checker *c, const IntrinsicMatch *match)
{
    switch (match->signature.result) {
    case ROLE_PRODUCT: return product_type(c, match);
    case ROLE_HIT: return plain_object(c, OBJECT_HIT);
    case ROLE_NODE:
        return with_record(c, match,
                           match->object->element ? OBJECT_NODE_OUTPUT : OBJECT_EMPTY_OUTPUT);
    case ROLE_THREAD_RECORDS: return with_record(c, match, OBJECT_THREAD_RECORDS);
    case ROLE_GROUP_RECORDS: return with_record(c, match, OBJECT_GROUP_RECORDS);
    case ROLE_POSITIONS: return check_builtin_struct(c, "BuiltInTrianglePositions");
    default: return role_type(c->context, match->signature.result, match->t, match->object);
    }
}

/* Whether derived_type applies to the result. It does not to `Load<T>`, which keeps the type
 * that was named. */
static bool derives_result(const IntrinsicMatch *match)
{
    Role role = match->signature.result;
    return role == ROLE_GATHERED ||
           (role_has_scalar_of_t(role) && intrinsic_class(match->row) != T_STORED);
}

/* glslang gives these the type of their operand, and not the one in their signature. */
static bool keeps_operand_type(Checker *c, const IntrinsicMatch *match)
{
    switch (match->row) {
    case INTRINSIC_SIGN:
        return type_scalar_class(match->t) == CLASS_FLOAT &&
               has_rule(c->context, RULE_SIGN_KEEPS_REALS);
    case INTRINSIC_COUNTBITS:
    case INTRINSIC_FIRSTBITHIGH:
    case INTRINSIC_FIRSTBITLOW:
        return match->t->scalar == SCALAR_INT && has_rule(c->context, RULE_BIT_COUNTS_KEEP_SIGN);
    default: return false;
    }
}

Expr *match_build(Checker *c, Loc loc, IntrinsicMatch *match)
{
    if (gives_literal(match))
        match->t = type_scalar(c->context, SCALAR_LITERAL_FLOAT);
    ExprList arguments = {.count = match->arguments.count};
    RESERVE_IMMUTABLE(c->context, &arguments, arguments.count);
    VEC_FOR (i, &arguments)
        arguments.items[i] = build_argument(c, match, i);

    const Type *result = keeps_operand_type(c, match) ? match->t : result_type(c, match);
    if (derives_result(match))
        result = derived_type(c, result);
    if (match->t->kind == TYPE_STRUCT && !check_complete(c, loc, match->t))
        return expr_error(c, loc);
    if (result->kind == TYPE_STRUCT && !check_complete(c, loc, result))
        return expr_error(c, loc);
    Expr *expr = intrinsic_node(c, loc, match->row, result, arguments);
    if (expr->kind == EXPR_INTRINSIC) {
        expr->intrinsic.operand_type = match->t;
        mark_place(expr, match->object);
    }
    return expr;
}

const char *type_class_description(TypeClass type_class)
{
    switch (type_class) {
    case T_INTEGER:
    case T_UINT_PAIRS:
    case T_WORD:
    case T_LONG_WORD: return "integers";
    case T_DOUBLE: return "doubles";
    case T_BITS_16: return "16-bit numbers";
    case T_BITS_32: return "32-bit numbers";
    case T_NUMERIC_VECTOR: return "vectors";
    case T_FLOAT_VECTOR: return "vectors of up to four";
    case T_FLOAT_3: return "vectors of three";
    case T_NUMERIC_4:
    case T_INTEGER_4: return "vectors of four";
    case T_MATRIX:
    case T_SQUARE: return "a matrix";
    case T_ATOMIC: return "an integer of 32 or 64 bits";
    case T_ATOMIC_FLOAT: return "a float";
    case T_ATOMIC_OR_FLOAT: return "a float, or an integer of 32 or 64 bits";
    case T_COMPARED: return "two values of one shape that hold only numbers";
    case T_STORED: return "a type that holds only numbers";
    case T_POINTER: return "a vk::BufferPointer";
    default: return "scalars, vectors or matrices of matching shapes";
    }
}
