/* The unary and binary operators. Both operands of a binary one are converted to a common type,
 * so that later stages never see mixed types. Overloaded operators are tried first, and then the
 * forms that only glslang has. */
#include "front/check/expression/expression.h"
#include "front/check/intrinsic/intrinsic.h"
#include "front/check/lint/lint.h"

static bool needs_integers(Operator op)
{
    return operator_is_shift(op) || operator_is_bitwise(op) || op == OPERATOR_COMPLEMENT;
}

static bool is_scoped_enum(const Type *type)
{
    return type->kind == TYPE_ENUM && type->record->is_scoped_enum;
}

static bool report_operand(Checker *c, Loc loc, Operator op, const Type *type, const char *needed)
{
    diag_error(c->context, loc, "'%s' works on %s, not on '%s'", operator_spelling(op), needed,
               spelling_of(c, type));
    return false;
}

/* Reports an operand that the operator cannot take. */
static inline bool check_operand_type(Checker *c, Loc loc, Operator op, const Type *type)
{
    if (!type_is_numeric(type) || (is_scoped_enum(type) && !operator_is_comparison(op)))
        return report_operand(c, loc, op, type, "numbers");
    if (needs_integers(op) && type_scalar_class(type) == CLASS_FLOAT)
        return report_operand(c, loc, op, type, "integers");
    return true;
}

/* Arithmetic on the values of one enum stays in that enum, so that flags can be combined. */
static Expr *keep_enum(Checker *c, Expr *result, const Type *left, const Type *right)
{
    bool keeps = left->kind == TYPE_ENUM && left == right && result->type->scalar != SCALAR_BOOL;
    return keeps ? convert_to(c, result, left) : result;
}

Expr *check_unary(Checker *c, Loc loc, Operator op, Expr *operand)
{
    if (expr_failed(operand))
        return operand;
    Expr *overloaded = call_operator(c, loc, operator_spelling(op), operand, NULL);
    if (overloaded)
        return overloaded;
    if (!check_operand_type(c, loc, op, operand->type))
        return expr_error(c, loc);

    ScalarKind scalar = operand->type->scalar;
    if (op == OPERATOR_NOT)
        scalar = SCALAR_BOOL;
    else if (scalar == SCALAR_BOOL)
        scalar = SCALAR_INT;
    const Type *type = type_with_scalar(c->context, operand->type, scalar);
    Expr *expr = convert_to(c, operand, type);
    if (op == OPERATOR_PLUS)
        return expr;
    expr = expr_unary(c, EXPR_UNARY, loc, type, expr);
    expr->unary.op = op;
    return keep_enum(c, fold_node(c, expr), operand->type, operand->type);
}

/* A shift has its left operand's type; a literal there takes 32 bits and the count's sign. */
static ScalarKind shift_scalar(ScalarKind left, ScalarKind right)
{
    if (left == SCALAR_LITERAL_INT && right != SCALAR_LITERAL_INT)
        return right == SCALAR_UINT ? SCALAR_UINT : SCALAR_INT;
    return left == SCALAR_BOOL ? SCALAR_INT : left;
}

bool working_scalar(Checker *c, Loc loc, Operator *op, const Type *left, const Type *right,
                    ScalarKind *scalar)
{
    if (!check_operand_type(c, loc, *op, left) || !check_operand_type(c, loc, *op, right))
        return false;
    if (*op == OPERATOR_AND || *op == OPERATOR_OR)
        *scalar = SCALAR_BOOL;
    else if (operator_is_shift(*op))
        *scalar = shift_scalar(left->scalar, right->scalar);
    else
        *scalar = common_scalar(left->scalar, right->scalar);
    lint_dxc_operator(c, loc, *op, *scalar);
    if (*scalar != SCALAR_BOOL)
        return true;

    switch (*op) {
    case OPERATOR_BIT_AND: *op = OPERATOR_AND; break;
    case OPERATOR_BIT_OR: *op = OPERATOR_OR; break;
    case OPERATOR_BIT_XOR: *op = OPERATOR_NOT_EQUAL; break;
    case OPERATOR_AND:
    case OPERATOR_OR:
    case OPERATOR_EQUAL:
    case OPERATOR_NOT_EQUAL: break;
    default: *scalar = SCALAR_INT;
    }
    return true;
}

Expr *reject_vector_condition(Checker *c, Loc loc, const char *op, const Type *type,
                              const char *replacement)
{
    diag_error(c->context, loc, "since HLSL 2021 '%s' needs a scalar condition, not '%s'", op,
               spelling_of(c, type));
    diag_help(c->context, "use '%s' to work on each component, or compile with -HV 2018",
              replacement);
    return expr_error(c, loc);
}

static Expr *check_short_circuit(Checker *c, Loc loc, Operator op, Expr *left, Expr *right)
{
    const Type *wide = left->type->leaf_count > 1 ? left->type : right->type;
    if (type_is_numeric(wide) && wide->leaf_count > 1) {
        return reject_vector_condition(c, loc, operator_spelling(op), wide,
                                       op == OPERATOR_AND ? "and(a, b)" : "or(a, b)");
    }
    left = check_condition(c, left);
    right = check_condition(c, right);
    if (expr_failed(left) || expr_failed(right))
        return expr_error(c, loc);
    Expr *expr = expr_binary(c, EXPR_SHORT_CIRCUIT, loc, left->type, left, right);
    expr->binary.op = op;
    return fold_node(c, expr);
}

Expr *reject_operands(Checker *c, Loc loc, const char *op, const Type *left, const Type *right)
{
    return expr_reject(c, loc, "'%s' cannot combine '%s' with '%s'", op, spelling_of(c, left),
                       spelling_of(c, right));
}

/* An enum is an operand as its underlying type, even where it would not convert implicitly. */
static Expr *convert_operand(Checker *c, Expr *operand, const Type *type)
{
    return operand->type->kind == TYPE_ENUM ? convert_to(c, operand, type)
                                            : check_convert(c, operand, type);
}

/* Whether a literal would lose bits in the 32 that a shift gives it. */
static bool is_wide_literal(Expr *expr)
{
    return literal_range_scalar(literal_range((LiteralRange){0}, expr)) == SCALAR_INT64;
}

/* The result of a comparison is a bool, so no context can give its untyped operands a type.
 * Their values decide it. */
static ScalarKind compared_scalar(ScalarKind scalar, Expr *left, Expr *right)
{
    if (!scalar_kind_is_literal(scalar) ||
        (left->kind == EXPR_CONSTANT && right->kind == EXPR_CONSTANT))
        return scalar;
    if (scalar == SCALAR_LITERAL_FLOAT)
        return SCALAR_FLOAT;
    return literal_range_scalar(literal_range(literal_range((LiteralRange){0}, left), right));
}

static Expr *call_intrinsic(Checker *c, Loc loc, const char *name, Expr **arguments, uint32_t count)
{
    Callee callee = {.loc = loc, .name = name_of(c->context, name)};
    return check_intrinsic(c, &callee, (ExprList){.items = arguments, .count = count});
}

static Expr *part_at(Checker *c, Loc loc, Expr *whole, uint32_t position)
{
    if (whole->type->kind == TYPE_STRUCT)
        return select_field(c, loc, whole, position);
    Scalar index = {FORMAT_U32, position};
    return check_index(c, loc, whole,
                       expr_constant(c, loc, type_scalar(c->context, SCALAR_UINT), index), false);
}

/* glslang compares structs and arrays, part by part. A specialized length takes a loop, which
 * lowering makes. */
static Expr *all_equal(Checker *c, Loc loc, Expr *left, Expr *right)
{
    const Type *type = left->type;
    if (!type_is_aggregate(type)) {
        Expr *equal = check_binary(c, loc, OPERATOR_EQUAL, left, right);
        return type->kind == TYPE_SCALAR || expr_failed(equal)
                   ? equal
                   : call_intrinsic(c, equal->loc, "all", &equal, 1);
    }
    const Type *boolean = type_scalar(c->context, SCALAR_BOOL);
    if (type->length) {
        if (type->holds != HOLDS_NUMBERS)
            return reject_operands(c, loc, "==", type, type);
        Expr *equal = expr_binary(c, EXPR_BINARY, loc, boolean, left, right);
        equal->binary.op = OPERATOR_EQUAL;
        return equal;
    }
    LIMIT_CHECK(c->context, VALUE_COMPONENTS, type->leaf_count, loc);
    Expr *all = expr_constant(c, loc, boolean, (Scalar){FORMAT_BOOL, 1});
    for (uint32_t i = 0; i < type_part_count(type) && type->leaf_count; i++) {
        Expr *equal = all_equal(c, loc, part_at(c, loc, left, i), part_at(c, loc, right, i));
        all = i ? check_binary(c, loc, OPERATOR_AND, all, equal) : equal;
    }
    return all;
}

static Expr *compare_aggregates(Checker *c, Loc loc, Operator op, Expr *left, Expr *right)
{
    if (!is_repeatable(left) || !is_repeatable(right))
        return expr_reject(c, loc, "to compare two of '%s', put each in a variable",
                           spelling_of(c, left->type));
    Expr *equal = all_equal(c, loc, left, right);
    return op == OPERATOR_EQUAL ? equal : check_unary(c, loc, OPERATOR_NOT, equal);
}

/* glslang gives a `float4` the shape of a `float2x2` on its right. */
static bool becomes_matrix(const Type *left, const Type *right)
{
    return left->kind == TYPE_VECTOR && left->columns == 4 && right->kind == TYPE_MATRIX &&
           right->rows == 2 && right->columns == 2;
}

/* Whether this is a `*` that glslang takes for a matrix product, as in GLSL, and not for a
 * product of components. */
static bool is_glsl_product(Checker *c, Operator op, const Type *left, const Type *right)
{
    if (op != OPERATOR_MULTIPLY || !has_rule(c->context, RULE_PRODUCTS_BY_OPERATOR) ||
        !type_is_numeric(left) || !type_is_numeric(right))
        return false;
    if (left->kind == TYPE_MATRIX && right->kind == TYPE_MATRIX)
        return left->rows == right->columns;
    return becomes_matrix(left, right) ||
           (!common_type(c, left, right) &&
            (left->kind == TYPE_MATRIX ? left->rows : left->columns) == right->columns);
}

static Expr *transposed(Checker *c, Expr *value)
{
    return value->type->kind == TYPE_MATRIX ? call_intrinsic(c, value->loc, "transpose", &value, 1)
                                            : value;
}

/* The product is `mul(right, left)`. It is built as the transpose of `mul` of the transposes, so
 * that the left operand is still evaluated first. */
static Expr *check_glsl_product(Checker *c, Loc loc, Expr *left, Expr *right)
{
    if (common_type(c, left->type, right->type))
        lint_glslang_value(c->context, RULE_PRODUCTS_BY_OPERATOR, loc);
    if (becomes_matrix(left->type, right->type))
        left = convert_to(c, left, type_with_scalar(c->context, right->type, left->type->scalar));
    left = transposed(c, left);
    right = transposed(c, right);
    return transposed(c, call_intrinsic(c, loc, "mul", (Expr *[]){left, right}, 2));
}

static Expr *check_arithmetic(Checker *c, Loc loc, Operator written, Expr *left, Expr *right)
{
    if (operator_is_shift(written) && !type_is_literal(right->type) && is_wide_literal(left))
        left = check_default_type(c, left);
    if (operator_is_bitwise(written) && as_bools(left)->type->scalar == SCALAR_BOOL &&
        as_bools(right)->type->scalar == SCALAR_BOOL) {
        left = as_bools(left);
        right = as_bools(right);
    }

    Operator op = written;
    ScalarKind scalar;
    if (!working_scalar(c, loc, &op, left->type, right->type, &scalar))
        return expr_error(c, loc);
    const Type *shape = common_type(c, left->type, right->type);
    bool has_scoped = is_scoped_enum(left->type) || is_scoped_enum(right->type);
    if (!shape || (has_scoped && left->type != right->type))
        return reject_operands(c, loc, operator_spelling(written), left->type, right->type);

    lint_binary(c, loc, written, left, right);
    lint_literal_overflow(c, loc, written, left, right);
    if ((written == OPERATOR_AND || written == OPERATOR_OR) && shape->leaf_count == 1)
        lint_eager_operand(c, right);
    /* The count takes the shift's scalar type here, with no warning, since no value is being
     * narrowed. */
    if (operator_is_shift(op))
        right = convert_to(c, right, type_with_scalar(c->context, right->type, scalar));
    bool compares = operator_is_comparison(op);
    const Type *type = type_with_scalar(c->context, shape,
                                        compares ? compared_scalar(scalar, left, right) : scalar);
    const Type *result = compares ? type_with_scalar(c->context, shape, SCALAR_BOOL) : type;
    Expr *first = convert_operand(c, left, type);
    Expr *second = convert_operand(c, right, type);
    Expr *expr = expr_binary(c, EXPR_BINARY, loc, result, first, second);
    expr->binary.op = op == OPERATOR_REMAINDER ? remainder_operator(c, loc, first, second) : op;
    expr = fold_node(c, expr);
    /* Bools are combined as bools, which is cheaper, but the result is an int. */
    if (operator_is_bitwise(written) && scalar == SCALAR_BOOL)
        return convert_to(c, expr, type_with_scalar(c->context, shape, SCALAR_INT));
    return keep_enum(c, expr, left->type, right->type);
}

static Expr *apply_binary(Checker *c, Loc loc, Operator op, Expr *left, Expr *right)
{
    Expr *overloaded = call_operator(c, loc, operator_spelling(op), left, right);
    if (overloaded)
        return overloaded;
    if (type_is_aggregate(left->type) && left->type == right->type &&
        has_rule(c->context, RULE_AGGREGATE_EQUALITY) &&
        (op == OPERATOR_EQUAL || op == OPERATOR_NOT_EQUAL))
        return compare_aggregates(c, loc, op, left, right);
    if ((op == OPERATOR_AND || op == OPERATOR_OR) && has_rule(c->context, RULE_SHORT_CIRCUIT))
        return check_short_circuit(c, loc, op, left, right);
    if (is_glsl_product(c, op, left->type, right->type))
        return check_glsl_product(c, loc, left, right);
    return check_arithmetic(c, loc, op, left, right);
}

Expr *check_binary(Checker *c, Loc loc, Operator op, Expr *left, Expr *right)
{
    if (expr_failed(left) || expr_failed(right))
        return expr_error(c, loc);
    Expr *sequence = chain_cut(c, &left);
    return chain_resume(c, sequence, apply_binary(c, loc, op, left, right));
}
