/* Whatever writes to a place: assignments, increments and `out` arguments. */
#include "front/check/declaration/declaration.h"
#include "front/check/expression/expression.h"
#include "front/check/lint/lint.h"
#include "front/types/leaves.h"

#include <string.h>

Variable *root_variable(Expr *place)
{
    const Expr *root = expr_root(place);
    return place->is_place && root->kind == EXPR_VARIABLE ? root->variable : NULL;
}

bool expr_is_groupshared(const Expr *expr)
{
    while (expr_whole(expr))
        expr = expr_whole(expr);
    return expr->kind == EXPR_VARIABLE && (expr->variable->qualifiers & QUALIFIER_GROUPSHARED);
}

void mark_written(Expr *place)
{
    Expr *root = expr_root(place);
    if (root->kind == EXPR_VARIABLE && !place->is_read_only)
        root->variable->is_written = true;
}

static void report_read_only(Checker *c, Expr *target)
{
    Context *context = c->context;
    const Expr *root = expr_root(target);
    if (!root->is_read_only) {
        diag_error(context, target->loc, "cannot modify a 'const' member");
    } else if (root->kind != EXPR_VARIABLE) {
        diag_error(context, target->loc, "cannot modify the contents of a read-only resource");
    } else {
        const Variable *variable = root->variable;
        bool is_uniform = variable->storage == STORAGE_UNIFORM;
        diag_error(context, target->loc, "cannot modify '%s', which is %s", variable->name->text,
                   is_uniform ? "a uniform" : "'const'");
        diag_note(context, variable->loc, "it is declared here");
        if (is_uniform)
            diag_help(context, "a global that the shader changes must be 'static'");
    }
}

static bool repeats_component(const Expr *target)
{
    for (; expr_whole(target); target = expr_whole(target)) {
        if (!target->is_place && expr_whole(target)->is_place)
            return true;
    }
    return false;
}

static void report_no_place(Checker *c, Expr *target)
{
    diag_error(c->context, target->loc, "cannot modify %s",
               repeats_component(target) ? "a swizzle that repeats a component"
                                         : "a value that is not stored in a variable");
    const Expr *root = expr_root(target);
    if (root->kind == EXPR_CALL)
        diag_help(c->context, "'%s' returns a copy, since HLSL has no references",
                  root->call.function->name->text);
}

bool check_writable(Checker *c, Expr *target)
{
    if (expr_failed(target))
        return false;
    if (!target->is_place) {
        report_no_place(c, target);
        return false;
    }
    if (target->is_read_only) {
        report_read_only(c, target);
        return false;
    }
    lint_dxc_write(c, target);
    mark_written(target);
    return true;
}

bool is_repeatable(const Expr *place)
{
    for (; expr_whole(place); place = expr_whole(place)) {
        if (place->kind == EXPR_INDEX && place->binary.right->kind != EXPR_CONSTANT &&
            place->binary.right->kind != EXPR_VARIABLE)
            return false;
        if (place->kind == EXPR_COMMA)
            return false;
    }
    return place->kind == EXPR_VARIABLE;
}

/* Whether a conversion only takes leading leaves from its operand, and changes the type of none. */
static bool keeps_leaves(const Type *from, const Type *to)
{
    if (!type_is_plain(from) || !type_is_plain(to) || !to->leaf_count ||
        to->leaf_count > from->leaf_count)
        return false;
    LeafCursor sources;
    LeafCursor targets;
    leaves_begin(&sources, from);
    leaves_begin(&targets, to);
    for (uint32_t i = 0; i < to->leaf_count; i++) {
        Leaf source = leaves_next(&sources);
        Leaf target = leaves_next(&targets);
        if (source.bit_width || target.bit_width || source.type->scalar != target.type->scalar ||
            source.type->record != target.type->record)
            return false;
    }
    return true;
}

static bool names_component_twice(const Expr *swizzle)
{
    for (uint32_t i = 1; i < swizzle->swizzle.count; i++) {
        if (memchr(swizzle->swizzle.components, swizzle->swizzle.components[i], i))
            return true;
    }
    return false;
}

/* A cast that changes no leaf can be assigned to, as in `(float4)m = 0`, and so can its parts.
 * This marks them as places, once it is known that they are written. */
static void make_casts_places(Expr *target)
{
    bool is_cast = target->kind == EXPR_CONVERT;
    Expr *whole = is_cast ? target->unary.operand : expr_whole(target);
    if (target->is_place || !whole || (is_cast && !keeps_leaves(whole->type, target->type)) ||
        (target->kind == EXPR_SWIZZLE && names_component_twice(target)))
        return;
    make_casts_places(whole);
    target->is_place = whole->is_place;
    target->is_read_only |= whole->is_read_only;
}

/* The result of `a = b`, `a += b`, `++a` or `b, a` is `a` itself. Where that result is written
 * to, it becomes a comma that has the side effect and then names the place: `(a = b) = c`
 * becomes `(a = b, a) = c`. */
static Expr *as_place(Checker *c, Expr *target)
{
    make_casts_places(target);
    Expr *effect = target;
    Expr *place = NULL;
    if (target->kind == EXPR_COMMA) {
        effect = target->binary.left;
        place = target->binary.right;
    } else if (target->kind == EXPR_ASSIGN) {
        place = target->binary.left;
    } else if (target->kind == EXPR_UPDATE && !target->update.yields_old) {
        place = target->update.target;
    }
    while (place && effect == target && place->kind == EXPR_COMMA)
        place = place->binary.right;
    if (!place || !place->is_place || (effect == target && !is_repeatable(place)))
        return target;

    Expr *comma = expr_binary(c, EXPR_COMMA, target->loc, place->type, effect, place);
    comma->is_place = true;
    comma->is_read_only = place->is_read_only;
    return comma;
}

/* The reads of a `const` variable above may have been folded already, unless its type has a
 * method that can change it. */
static void lint_dxc_changed_constant(Checker *c, Loc loc, const Variable *variable)
{
    if (!variable->constant || type_can_change_itself(variable->type))
        return;
    diag_warning(c->context, WARNING_CHANGED_CONSTANT, loc,
                 "the method may change the constant '%s', and code above may not see that",
                 variable->name->text);
    diag_help(c->context, "remove its 'const', or pass a copy");
}

Expr *as_method_reference(Checker *c, Expr *value)
{
    value = as_place(c, value);
    Expr *root = expr_root(value);
    if (root->kind == EXPR_VARIABLE && value->is_place &&
        root->variable->storage != STORAGE_UNIFORM &&
        root->variable->storage != STORAGE_SPECIALIZATION) {
        lint_dxc_changed_constant(c, value->loc, root->variable);
        root->variable->is_written = true;
        root->variable->constant = NULL;
    }
    return value;
}

Expr *check_output(Checker *c, Expr *argument, const Type *type, bool is_inout)
{
    argument = as_place(c, argument);
    if (type_base_distance(argument->type, type))
        argument = check_base(c, argument->loc, argument, type);
    /* A resource is passed `inout` to write its contents, which changes no variable. */
    if (is_inout && argument->type == type && type_is_resource(type_innermost(type))) {
        mark_written(argument);
        return argument;
    }
    if (!check_writable(c, argument))
        return expr_error(c, argument->loc);
    if (output_cost(c, argument->type, type, is_inout) == NO_CONVERSION) {
        return expr_reject(c, argument->loc, "cannot pass '%s' for an '%s %s'",
                           spelling_of(c, argument->type), is_inout ? "inout" : "out",
                           spelling_of(c, type));
    }
    return argument;
}

Expr *check_assign(Checker *c, Loc loc, Expr *target, Expr *value)
{
    Expr *place = as_place(c, target);
    if (!check_writable(c, place))
        return expr_error(c, loc);
    lint_assignment(c, loc, place, value);
    lint_assignment_order(c, loc, place, value);
    value = check_convert(c, value, place->type);
    if (expr_failed(value))
        return value;
    return expr_binary(c, EXPR_ASSIGN, loc, place->type, place, value);
}

/* Whether `*=` is glslang's product of a vector or a matrix with a square matrix. */
static bool is_product(Checker *c, Operator op, const Type *target, const Type *operand)
{
    if (op != OPERATOR_MULTIPLY || operand->kind != TYPE_MATRIX ||
        !has_rule(c->context, RULE_PRODUCTS_BY_OPERATOR))
        return false;
    if (target->kind == TYPE_MATRIX)
        return target->rows == target->columns ||
               (operand->rows == target->rows && operand->columns == target->rows);
    return target->kind == TYPE_VECTOR && operand->rows == target->columns &&
           operand->columns == target->columns;
}

/* In glslang the right side of a compound assignment first takes the left side's scalar type, so
 * `i *= 0.5` multiplies by 0. */
static Expr *convert_first(Checker *c, Loc loc, Operator op, const Type *target, Expr *operand)
{
    if (!has_rule(c->context, RULE_UPDATES_CONVERT_FIRST) || operator_is_shift(op) ||
        !type_is_numeric(target) || !type_is_numeric(operand->type) || target->kind == TYPE_ENUM ||
        target->scalar == SCALAR_BOOL)
        return operand;
    lint_converted_update(c, loc, op, target, operand);
    return convert_to(c, operand, type_with_scalar(c->context, operand->type, target->scalar));
}

/* A compound assignment, an increment or a decrement. `yields_old` is for the postfix forms. */
static Expr *check_update(Checker *c, Loc loc, Operator op, Expr *target, Expr *operand,
                          bool yields_old)
{
    Expr *place = as_place(c, target);
    bool is_arithmetic = op != OPERATOR_BIT_AND && op != OPERATOR_BIT_OR && op != OPERATOR_BIT_XOR;
    ScalarKind scalar;
    if (!working_scalar(c, loc, &op, place->type, operand->type, &scalar) ||
        !check_writable(c, place))
        return expr_error(c, loc);
    if (place->type->scalar == SCALAR_BOOL && is_arithmetic)
        lint_dxc_extension(c, loc, "compound arithmetic on a 'bool'");
    if (place->type->kind == TYPE_ENUM && operand->type != place->type)
        return expr_reject(c, loc,
                           "the enum '%s' can be combined in place only with its own values",
                           spelling_of(c, place->type));
    lint_binary(c, loc, op, place, operand);
    if (operator_is_shift(op))
        operand = convert_to(c, operand, type_with_scalar(c->context, operand->type, scalar));
    bool multiplies = is_product(c, op, place->type, operand->type);
    bool is_square = place->type->kind == TYPE_MATRIX && place->type->rows == place->type->columns;
    if (multiplies && is_square)
        lint_glslang_value(c->context, RULE_PRODUCTS_BY_OPERATOR, loc);
    if (!multiplies || is_square)
        operand = check_convert(c, operand, type_with_scalar(c->context, place->type, scalar));
    if (expr_failed(operand))
        return operand;
    lint_update(c, loc, place, operand);
    lint_assignment_order(c, loc, place, operand);

    Expr *expr = expr_new(c, EXPR_UPDATE, loc, place->type);
    expr->update.op = op == OPERATOR_REMAINDER ? remainder_operator(c, loc, place, operand) : op;
    expr->update.is_product = multiplies;
    expr->update.yields_old = yields_old;
    expr->update.target = place;
    expr->update.operand = operand;
    expr_adopt(c, expr, place);
    expr_adopt(c, expr, operand);
    return expr;
}

Expr *check_compound_assign(Checker *c, Loc loc, Operator op, Expr *target, Expr *value)
{
    if (expr_failed(target) || expr_failed(value))
        return expr_error(c, loc);
    if (target->type->kind == TYPE_STRUCT) {
        const char *spelling = string_format(c->context, "%s=", operator_spelling(op));
        Expr *overloaded = call_operator(c, loc, spelling, target, value);
        if (overloaded)
            return overloaded;
    }
    return check_update(c, loc, op, target, convert_first(c, loc, op, target->type, value), false);
}

Expr *check_increment(Checker *c, Loc loc, Operator op, bool is_postfix, Expr *target)
{
    if (expr_failed(target))
        return target;
    if (!type_is_numeric(target->type) ||
        (target->type->scalar == SCALAR_BOOL && !has_rule(c->context, RULE_BOOL_INCREMENT))) {
        return expr_reject(c, loc, "'%s' works on numbers, not on '%s'",
                           op == OPERATOR_ADD ? "++" : "--", spelling_of(c, target->type));
    }
    const Type *literal = type_scalar(c->context, SCALAR_LITERAL_INT);
    Expr *one = expr_constant(c, loc, literal, (Scalar){FORMAT_I64, 1});
    return check_update(c, loc, op, target, one, is_postfix);
}
