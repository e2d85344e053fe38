/* Evaluates constant expressions. A value is the array of its leaves, the scalars in order, so a
 * field or an element is just a pointer into that array. Null means that the expression is no
 * constant. */
#include "front/check/declaration/declaration.h"
#include "front/check/expression/expression.h"
#include "front/types/leaves.h"

/* Uninitialized room for a value. */
static Scalar *new_leaves(Checker *c, const Type *type)
{
    return allocate_immutable(c->context, MAX(type->leaf_count, 1) * sizeof(Scalar));
}

/* Truncates a value to the width of a bit field, and extends its sign if the field is signed. */
static Scalar cut_to_bits(Scalar value, Leaf field)
{
    if (field.bit_width >= format_width(value.format))
        return value;
    uint64_t sign = (uint64_t)1 << (field.bit_width - 1);
    uint64_t bits = value.bits & (sign * 2 - 1);
    if (type_has_sign_bit(field.type))
        bits = (bits ^ sign) - sign;
    return scalar_convert((Scalar){FORMAT_U64, bits}, value.format);
}

Scalar convert_constant(const Checker *c, Scalar value, const Type *type)
{
    ScalarFormat format = type_format(type);
    if (format == FORMAT_F32 && scalar_kind_is_relaxed(type->scalar) &&
        has_rule(c->context, RULE_HALF_CONSTANTS))
        value = scalar_convert(value, FORMAT_F16);
    return scalar_convert(value, format);
}

/* Converts each leaf, in place, to what the type has at its position. */
static const Scalar *convert_leaves(const Checker *c, const Type *type, Scalar *leaves)
{
    const Type *element = type_innermost(type);
    if (type_is_numeric(element)) {
        for (uint32_t i = 0; i < type->leaf_count; i++)
            leaves[i] = convert_constant(c, leaves[i], element);
        return leaves;
    }
    LeafCursor cursor;
    leaves_begin(&cursor, type);
    for (uint32_t i = 0; i < type->leaf_count; i++) {
        Leaf leaf = leaves_next(&cursor);
        leaves[i] = convert_constant(c, leaves[i], leaf.type);
        if (leaf.bit_width)
            leaves[i] = cut_to_bits(leaves[i], leaf);
    }
    return leaves;
}

/* A short expression of a huge type, such as `(Large)0`, is not evaluated, so that memory stays
 * in proportion to the source. */
static bool is_too_large(const Type *type, uint32_t operand_count)
{
    enum { ALWAYS_AFFORDABLE = 256, LEAVES_PER_OPERAND = 16 };
    return type->leaf_count > ALWAYS_AFFORDABLE + (uint64_t)operand_count * LEAVES_PER_OPERAND;
}

static bool has_bit_fields(const Type *type)
{
    if (!type_is_aggregate(type))
        return false;
    LeafCursor cursor;
    leaves_begin(&cursor, type);
    for (uint32_t i = 0; i < type->leaf_count; i++) {
        if (leaves_next(&cursor).bit_width)
            return true;
    }
    return false;
}

/* A cast between one number and a struct with bit fields works on the words that hold the
 * fields, and not on each field. An array of leaves cannot show that, so such a cast is not
 * evaluated. */
static bool converts_packed_bit_fields(const Type *from, const Type *to, const Scalar *source)
{
    if (type_is_numeric(from))
        return from->leaf_count == 1 && source->bits && has_bit_fields(to);
    return type_is_numeric(to) && to->leaf_count == 1 && has_bit_fields(from);
}

static const Scalar *evaluate_convert(Checker *c, const Expr *expr)
{
    const Type *from = expr->unary.operand->type;
    const Type *to = expr->type;
    const Scalar *source = is_too_large(to, 1) ? NULL : evaluate(c, expr->unary.operand);
    if (!source || converts_packed_bit_fields(from, to, source))
        return NULL;
    bool takes_submatrix = from->kind == TYPE_MATRIX && to->kind == TYPE_MATRIX;
    Scalar *leaves = new_leaves(c, to);
    for (uint32_t i = 0; i < to->leaf_count; i++) {
        uint32_t position = takes_submatrix ? i / to->columns * from->columns + i % to->columns : i;
        leaves[i] = source[from->leaf_count == 1 ? 0 : position];
    }
    return convert_leaves(c, to, leaves);
}

static const Scalar *evaluate_construct(Checker *c, const Expr *expr)
{
    if (is_too_large(expr->type, expr->list.count))
        return NULL;
    Scalar *leaves = new_leaves(c, expr->type);
    uint32_t count = 0;
    VEC_FOR (i, &expr->list) {
        const Expr *item = expr->list.items[i];
        const Scalar *source = evaluate(c, item);
        if (!source)
            return NULL;
        for (uint32_t j = 0; j < item->type->leaf_count; j++)
            leaves[count++] = source[j];
    }
    return convert_leaves(c, expr->type, leaves);
}

static const Scalar *evaluate_member(Checker *c, const Expr *expr)
{
    const Expr *base = expr->member.base;
    const Scalar *whole = evaluate(c, base);
    return whole ? whole + base->type->record->fields.items[expr->member.field].first_leaf : NULL;
}

static const Scalar *evaluate_index(Checker *c, const Expr *expr)
{
    const Scalar *whole = evaluate(c, expr->binary.left);
    const Scalar *index = whole ? evaluate(c, expr->binary.right) : NULL;
    if (!index || index->bits > UINT32_MAX)
        return NULL;
    uint64_t first = index->bits * expr->type->leaf_count;
    return first < expr->binary.left->type->leaf_count ? whole + first : NULL;
}

static const Scalar *evaluate_swizzle(Checker *c, const Expr *expr)
{
    const Scalar *whole = evaluate(c, expr->swizzle.base);
    if (!whole)
        return NULL;
    Scalar *leaves = new_leaves(c, expr->type);
    for (uint32_t i = 0; i < expr->swizzle.count; i++) {
        uint32_t component = expr->swizzle.components[i];
        leaves[i] = whole[component / 4 * expr->swizzle.base->type->columns + component % 4];
    }
    return leaves;
}

static const Scalar *evaluate_unary(Checker *c, const Expr *expr)
{
    const Scalar *operand = evaluate(c, expr->unary.operand);
    if (!operand)
        return NULL;
    Scalar *leaves = new_leaves(c, expr->type);
    for (uint32_t i = 0; i < expr->type->leaf_count; i++)
        leaves[i] = scalar_unary(expr->unary.op, operand[i]);
    return leaves;
}

static const Scalar *evaluate_binary(Checker *c, const Expr *expr)
{
    const Scalar *left = evaluate(c, expr->binary.left);
    const Scalar *right = left ? evaluate(c, expr->binary.right) : NULL;
    if (!right)
        return NULL;
    Scalar *leaves = new_leaves(c, expr->type);
    for (uint32_t i = 0; i < expr->type->leaf_count; i++) {
        if (!scalar_binary(expr->binary.op, left[i], right[i], &leaves[i]))
            return NULL;
    }
    return leaves;
}

static const Scalar *evaluate_short_circuit(Checker *c, const Expr *expr)
{
    const Scalar *left = evaluate(c, expr->binary.left);
    if (!left || scalar_is_true(*left) == (expr->binary.op == OPERATOR_OR))
        return left;
    return evaluate(c, expr->binary.right);
}

static const Scalar *evaluate_choice(Checker *c, const Expr *expr)
{
    const Scalar *condition = evaluate(c, expr->choice.condition);
    if (!condition)
        return NULL;
    if (expr->kind == EXPR_CONDITIONAL)
        return evaluate(c,
                        scalar_is_true(*condition) ? expr->choice.if_true : expr->choice.if_false);

    const Scalar *if_true = evaluate(c, expr->choice.if_true);
    const Scalar *if_false = if_true ? evaluate(c, expr->choice.if_false) : NULL;
    if (!if_false)
        return NULL;
    Scalar *leaves = new_leaves(c, expr->type);
    for (uint32_t i = 0; i < expr->type->leaf_count; i++)
        leaves[i] = scalar_is_true(condition[i]) ? if_true[i] : if_false[i];
    return leaves;
}

static const Scalar *evaluate_sequence(Checker *c, const Expr *expr)
{
    const Scalar *outer = c->previous;
    const Scalar *value = evaluate(c, expr->list.items[0]);
    for (uint32_t i = 1; value && i < expr->list.count; i++) {
        c->previous = value;
        value = evaluate(c, expr->list.items[i]);
    }
    c->previous = outer;
    return value;
}

/* The list is the last alternative, and then pairs of a value and its condition, with the first
 * in the source last. */
static const Scalar *evaluate_cascade(Checker *c, const Expr *expr)
{
    for (uint32_t i = expr->list.count - 1; i; i -= 2) {
        const Scalar *condition = evaluate(c, expr->list.items[i]);
        if (!condition || scalar_is_true(*condition))
            return condition ? evaluate(c, expr->list.items[i - 1]) : NULL;
    }
    return evaluate(c, expr->list.items[0]);
}

static const Scalar *evaluate_variable(Checker *c, const Variable *variable)
{
    c->provisional_reads += variable->is_provisional || type_can_change_itself(variable->type);
    return variable->constant;
}

static NEVER_INLINE const Scalar *evaluate_other(Checker *c, const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_VARIABLE: return evaluate_variable(c, expr->variable);
    case EXPR_MEMBER: return evaluate_member(c, expr);
    case EXPR_INDEX: return evaluate_index(c, expr);
    case EXPR_SWIZZLE: return evaluate_swizzle(c, expr);
    case EXPR_UNARY: return evaluate_unary(c, expr);
    case EXPR_BINARY: return evaluate_binary(c, expr);
    case EXPR_SHORT_CIRCUIT: return evaluate_short_circuit(c, expr);
    case EXPR_COMMA: return evaluate(c, expr->binary.left) ? evaluate(c, expr->binary.right) : NULL;
    case EXPR_CONDITIONAL:
    case EXPR_SELECT: return evaluate_choice(c, expr);
    case EXPR_CONVERT: return evaluate_convert(c, expr);
    case EXPR_CONSTRUCT: return evaluate_construct(c, expr);
    case EXPR_CALL: return evaluate_call(c, expr);
    case EXPR_INTRINSIC: return evaluate_intrinsic(c, expr);
    case EXPR_SEQUENCE: return evaluate_sequence(c, expr);
    case EXPR_PREVIOUS: return c->previous;
    case EXPR_CASCADE: return evaluate_cascade(c, expr);
    default: return NULL;
    }
}

const Scalar *evaluate(Checker *c, const Expr *expr)
{
    c->constant_steps += c->constant_depth > 0;
    if (!type_is_plain(expr->type))
        return NULL;
    return expr->kind == EXPR_CONSTANT ? expr->values : evaluate_other(c, expr);
}

static bool is_known(const Expr *expr)
{
    return expr->kind == EXPR_CONSTANT || (expr->kind == EXPR_VARIABLE && expr->variable->constant);
}

/* Looks one level down and no further, so that checking a tree takes linear time. */
static bool has_known_operands(const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_SWIZZLE: return is_known(expr->swizzle.base);
    case EXPR_UNARY: return is_known(expr->unary.operand);
    /* A cast to an aggregate, such as `(Large)0`, is smaller unfolded. */
    case EXPR_CONVERT: return type_is_numeric(expr->type) && is_known(expr->unary.operand);
    case EXPR_CONDITIONAL:
    case EXPR_SELECT:
        return is_known(expr->choice.condition) && is_known(expr->choice.if_true) &&
               is_known(expr->choice.if_false);
    case EXPR_CONSTRUCT:
        VEC_FOR (i, &expr->list) {
            if (!is_known(expr->list.items[i]))
                return false;
        }
        return true;
    default: return is_known(expr->binary.left) && is_known(expr->binary.right);
    }
}

static Expr *become_constant(Expr *expr, const Scalar *values)
{
    if (!values)
        return expr;
    Expr constant = {.kind = EXPR_CONSTANT, .loc = expr->loc, .type = expr->type, .values = values};
    return memcpy(expr, &constant, expr_size(EXPR_CONSTANT));
}

Expr *fold_required(Checker *c, Expr *expr)
{
    return become_constant(expr, evaluate(c, expr));
}

Expr *fold(Checker *c, Expr *expr)
{
    uint32_t earlier_reads = c->provisional_reads;
    const Scalar *values = evaluate(c, expr);
    return c->provisional_reads == earlier_reads ? become_constant(expr, values) : expr;
}

Expr *fold_node(Checker *c, Expr *expr)
{
    return has_known_operands(expr) ? fold(c, expr) : expr;
}

bool check_constant_integer(Checker *c, Expr *expr, const char *what, int64_t *value)
{
    if (expr_failed(expr))
        return false;
    const Type *type = expr->type;
    if (!type_is_numeric(type) || type->leaf_count > 1 || type_scalar_class(type) == CLASS_FLOAT) {
        diag_error(c->context, expr->loc, "%s must be an integer, not '%s'", what,
                   spelling_of(c, type));
        return false;
    }
    const Scalar *known = evaluate(c, expr);
    if (!known) {
        diag_error(c->context, expr->loc, "%s must be a constant", what);
        if (expr->kind == EXPR_VARIABLE && expr->variable->storage == STORAGE_UNIFORM)
            diag_help(c->context, "a global is a uniform unless it is declared 'static const'");
        return false;
    }
    *value = scalar_integer(*known);
    return true;
}
