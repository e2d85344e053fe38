/* For -Wglslang-values, which helps to move a shader from glslang to DXC: warns of each expression
 * whose value under glslang's rules may differ from its value under DXC's. For example, glslang
 * evaluates both sides of `a && f()`, which matters only if `f` has a side effect. The tests are
 * conservative: in doubt, they warn. */
#include "front/ast/intrinsic.h"
#include "front/check/expression/expression.h"
#include "front/check/lint/lint.h"

/* Side effects */

typedef struct {
    Checker *checker;
    Map callees; /* the functions that have been searched, and have no effect */
    /* Within a callee, a change to its own variables is no effect. */
    uint32_t call_depth;
} EffectSearch;

static bool has_effect(EffectSearch *s, const Expr *expr);
static bool statement_has_effect(EffectSearch *s, const Stmt *stmt);

static bool write_is_observable(const EffectSearch *s, const Expr *place)
{
    const Expr *root = expr_root(place);
    return !s->call_depth || root->kind != EXPR_VARIABLE ||
           (root->variable->storage != STORAGE_LOCAL &&
            root->variable->storage != STORAGE_PARAMETER);
}

/* The place that a node writes to as its operand at this position, or null. */
static const Expr *written_operand(const Expr *expr, uint32_t position)
{
    bool writes = false;
    if (expr->kind == EXPR_ASSIGN || expr->kind == EXPR_UPDATE) {
        writes = position == 0;
    } else if (expr->kind == EXPR_CALL) {
        const Variable *parameter = expr->call.function->parameters.items[position];
        writes = (parameter->qualifiers & QUALIFIER_OUT) &&
                 (parameter->is_written || !expr->call.function->body);
    } else if (expr->kind == EXPR_INTRINSIC) {
        uint32_t row = expr->intrinsic.row;
        writes = position == 1 && (row == INTRINSIC_MODF || row == INTRINSIC_FREXP);
    }
    return writes ? expr_operand(expr, position) : NULL;
}

static bool list_has_effect(EffectSearch *s, const StmtList *list)
{
    VEC_FOR (i, list) {
        if (statement_has_effect(s, list->items[i]))
            return true;
    }
    return false;
}

static bool statement_has_effect(EffectSearch *s, const Stmt *stmt)
{
    if (!stmt)
        return false;
    switch (stmt->kind) {
    case STMT_BLOCK: return list_has_effect(s, &stmt->block);
    case STMT_EXPRESSION:
    case STMT_RETURN: return has_effect(s, stmt->expr);
    case STMT_VARIABLE: return has_effect(s, stmt->variable->initializer);
    case STMT_IF:
        VEC_FOR (i, &stmt->branch.arms) {
            const Arm *arm = &stmt->branch.arms.items[i];
            if (has_effect(s, arm->condition) || statement_has_effect(s, arm->body))
                return true;
        }
        return statement_has_effect(s, stmt->branch.otherwise);
    case STMT_LOOP:
        return statement_has_effect(s, stmt->loop.start) || has_effect(s, stmt->loop.condition) ||
               has_effect(s, stmt->loop.step) || statement_has_effect(s, stmt->loop.body);
    case STMT_SWITCH:
        VEC_FOR (i, &stmt->selection.cases) {
            if (list_has_effect(s, &stmt->selection.cases.items[i].body))
                return true;
        }
        return has_effect(s, stmt->selection.selector);
    default: return stmt->kind == STMT_DISCARD;
    }
}

static bool call_has_effect(EffectSearch *s, const Function *function)
{
    enum { DEEPEST_CALL = 8 };
    if (map_get(&s->callees, function))
        return false;
    if (!function->body || s->call_depth == DEEPEST_CALL)
        return true;
    map_put(s->checker->context, &s->callees, function, (void *)function);
    s->call_depth++;
    bool has = statement_has_effect(s, function->body);
    s->call_depth--;
    return has;
}

static bool intrinsic_has_effect(const Expr *call)
{
    uint32_t row = call->intrinsic.row;
    return call->type->kind == TYPE_VOID || row == INTRINSIC_INCREMENT_COUNTER ||
           row == INTRINSIC_DECREMENT_COUNTER || row == INTRINSIC_CONSUME;
}

static bool has_effect(EffectSearch *s, const Expr *expr)
{
    if (!expr)
        return false;
    for (uint32_t i = 0; expr_operand(expr, i); i++) {
        const Expr *written = written_operand(expr, i);
        if ((written && write_is_observable(s, written)) || has_effect(s, expr_operand(expr, i)))
            return true;
    }
    return (expr->kind == EXPR_CALL && call_has_effect(s, expr->call.function)) ||
           (expr->kind == EXPR_INTRINSIC && intrinsic_has_effect(expr));
}

void lint_eager_operand(Checker *c, const Expr *operand)
{
    if (glslang_value_is_wanted(c->context, RULE_BOTH_SIDES_ALWAYS_RUN, operand->loc) &&
        has_effect(&(EffectSearch){.checker = c}, operand))
        lint_glslang_value(c->context, RULE_BOTH_SIDES_ALWAYS_RUN, operand->loc);
}

/* The order of an assignment's sides, and of a call's arguments */

/* The variable or the resource that a place lies in, or null. */
static const Variable *variable_under(const Expr *place)
{
    const Expr *root = expr_root(place);
    if (root->kind == EXPR_INTRINSIC && root->is_place)
        return variable_under(expr_operand(root, 0));
    return root->kind == EXPR_VARIABLE ? root->variable : NULL;
}

static bool may_change(Checker *c, const Expr *expr, const Variable *variable)
{
    for (uint32_t i = 0; expr_operand(expr, i); i++) {
        const Expr *written = written_operand(expr, i);
        if ((written && variable_under(written) == variable) ||
            may_change(c, expr_operand(expr, i), variable))
            return true;
    }
    bool is_out_of_reach =
        variable->storage == STORAGE_LOCAL || variable->storage == STORAGE_PARAMETER ||
        (variable->storage == STORAGE_UNIFORM && type_is_plain(variable->type)) ||
        variable->constant;
    return expr->kind == EXPR_CALL && !is_out_of_reach &&
           call_has_effect(&(EffectSearch){.checker = c}, expr->call.function);
}

/* Whether `reader` may read a variable that `writer` changes. */
static bool depends_on(Checker *c, const Expr *reader, const Expr *writer)
{
    if (reader->kind == EXPR_VARIABLE)
        return may_change(c, writer, reader->variable);
    for (uint32_t i = 0; expr_operand(reader, i); i++) {
        if (depends_on(c, expr_operand(reader, i), writer))
            return true;
    }
    return false;
}

/* Whether it matters which of `target[index]` and `value` is evaluated first, as in `a[i] = i++`.
 * In every kind of subscript, the intrinsics for buffers and images too, operand 0 is the object
 * and the rest are indices. */
static bool indices_interfere(Checker *c, const Expr *target, const Expr *value)
{
    if (target->kind == EXPR_VARIABLE)
        return false;
    for (uint32_t i = 1; expr_operand(target, i); i++) {
        const Expr *index = expr_operand(target, i);
        if (depends_on(c, index, value) || depends_on(c, value, index))
            return true;
    }
    return expr_operand(target, 0) && indices_interfere(c, expr_operand(target, 0), value);
}

void lint_assignment_order(Checker *c, Loc loc, const Expr *target, const Expr *value)
{
    if (glslang_value_is_wanted(c->context, RULE_TARGETS_FIRST, loc) &&
        indices_interfere(c, target, value))
        lint_glslang_value(c->context, RULE_TARGETS_FIRST, loc);
}

void lint_argument_order(Checker *c, const Expr *call)
{
    if (!glslang_value_is_wanted(c->context, RULE_ARGUMENTS_READ_LAST, call->loc))
        return;
    const ExprList *arguments = &call->call.arguments;
    VEC_FOR (i, arguments) {
        const Expr *argument = arguments->items[i];
        if (call->call.function->parameters.items[i]->qualifiers &
            (QUALIFIER_CONST | QUALIFIER_OUT))
            continue;
        const Variable *variable = variable_under(argument);
        bool is_changed = false;
        for (uint32_t later = i + 1; variable && later < arguments->count; later++)
            is_changed |= may_change(c, arguments->items[later], variable);
        if (is_changed)
            lint_glslang_value(c->context, RULE_ARGUMENTS_READ_LAST, argument->loc);
    }
}

/* Arithmetic */

static bool may_be_negative(Checker *c, const Expr *expr)
{
    ScalarClass scalar_class = type_scalar_class(expr->type);
    if (scalar_class == CLASS_UNSIGNED || scalar_class == CLASS_BOOL)
        return false;
    const Scalar *values = evaluate(c, expr);
    for (uint32_t i = 0; values && i < expr->type->leaf_count; i++) {
        if (scalar_real(values[i]) < 0)
            return true;
    }
    return !values;
}

void lint_floored_remainder(Checker *c, Loc loc, const Expr *dividend, const Expr *divisor)
{
    if (glslang_value_is_wanted(c->context, RULE_FLOORED_REMAINDERS, loc) &&
        (may_be_negative(c, dividend) || may_be_negative(c, divisor)))
        lint_glslang_value(c->context, RULE_FLOORED_REMAINDERS, loc);
}

void lint_literal_overflow(Checker *c, Loc loc, Operator op, const Expr *left, const Expr *right)
{
    if (!glslang_value_is_wanted(c->context, RULE_WRAPPING_LITERALS, loc) ||
        left->kind != EXPR_CONSTANT || right->kind != EXPR_CONSTANT || left->form == FORM_CAST ||
        left->type != type_scalar(c->context, SCALAR_INT) || right->type != left->type)
        return;
    Scalar narrow;
    Scalar wide;
    if (scalar_binary(op, left->values[0], right->values[0], &narrow) &&
        scalar_binary(op, scalar_convert(left->values[0], FORMAT_I64),
                      scalar_convert(right->values[0], FORMAT_I64), &wide) &&
        scalar_integer(narrow) != scalar_integer(wide))
        lint_glslang_value(c->context, RULE_WRAPPING_LITERALS, loc);
}

/* Whether the expression is a constant that keeps its value in this format. */
static bool is_exact_constant(Checker *c, const Expr *expr, ScalarFormat format)
{
    const Scalar *values = evaluate(c, expr);
    for (uint32_t i = 0; values && i < expr->type->leaf_count; i++) {
        if (scalar_real(scalar_convert(values[i], format)) != scalar_real(values[i]))
            return false;
    }
    return values;
}

void lint_converted_update(Checker *c, Loc loc, Operator op, const Type *target,
                           const Expr *operand)
{
    if (!glslang_value_is_wanted(c->context, RULE_UPDATES_CONVERT_FIRST, loc))
        return;
    ScalarFormat own = type_format(target);
    ScalarFormat common = scalar_kind_format(common_scalar(target->scalar, operand->type->scalar));
    /* The low bits of a sum or a product of integers are the same in any type. */
    bool differs = format_class(common) == CLASS_FLOAT ? !is_exact_constant(c, operand, own)
                                                       : operator_divides(op);
    if (common != own && differs)
        lint_glslang_value(c->context, RULE_UPDATES_CONVERT_FIRST, loc);
}

/* The rule of glslang's that gives this call another value than DXC would, or RULE_COUNT. */
static Rule rule_of_call(const Expr *call, ExprList written)
{
    switch (call->intrinsic.row) {
    case INTRINSIC_LIT: return RULE_LIT_MULTIPLIES;
    case INTRINSIC_ABS:
        return call->type->scalar == SCALAR_UINT ? RULE_ABS_SEES_A_SIGN : RULE_COUNT;
    case INTRINSIC_COUNTBITS:
    case INTRINSIC_FIRSTBITHIGH:
    case INTRINSIC_FIRSTBITLOW:
        return call->type->scalar == SCALAR_INT ? RULE_BIT_COUNTS_KEEP_SIGN : RULE_COUNT;
    case INTRINSIC_BYTES_SIZE: return RULE_SIZES_IN_WORDS;
    case INTRINSIC_WAVE_PREFIX_SUM:
    case INTRINSIC_WAVE_PREFIX_PRODUCT: return RULE_INCLUSIVE_PREFIXES;
    case INTRINSIC_SIGN: {
        ScalarClass given = type_scalar_class(written.items[0]->type);
        return given == CLASS_FLOAT || given == CLASS_UNSIGNED ? RULE_SIGN_KEEPS_REALS : RULE_COUNT;
    }
    case INTRINSIC_BYTES_MIN:
    case INTRINSIC_BYTES_MAX:
        return type_scalar_class(written.items[2]->type) == CLASS_SIGNED
                   ? RULE_UNSIGNED_BYTE_ATOMICS
                   : RULE_COUNT;
    case INTRINSIC_BYTES_STORE: {
        const Type *given = written.items[2]->type;
        ScalarFormat format = given->kind == TYPE_SCALAR ? type_format(given) : FORMAT_U32;
        bool keeps_bits = format == FORMAT_U32 || format == FORMAT_I32 || format == FORMAT_BOOL;
        return keeps_bits || given == call->intrinsic.operand_type ? RULE_COUNT
                                                                   : RULE_STORES_CONVERT;
    }
    default: return RULE_COUNT;
    }
}

void lint_glslang_intrinsic(Checker *c, const Expr *call, ExprList written)
{
    if (call->intrinsic.row == INTRINSIC_FMOD)
        lint_floored_remainder(c, call->loc, written.items[0], written.items[1]);
    Rule rule = rule_of_call(call, written);
    if (rule != RULE_COUNT)
        lint_glslang_value(c->context, rule, call->loc);
}
