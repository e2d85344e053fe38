/* Dispatches on the kind of an expression. There are three ways to lower one: lower_value gives its
 * value, lower_place the storage that it names, and lower_effects only its side effects. Operands
 * are evaluated from left to right; assign.c has the exception.
 *
 * These functions recurse as deep as the source nests, through inlined calls too. Helpers that hold
 * a Place are NEVER_INLINE, so that their locals do not enlarge every frame of that recursion. */
#include "back/lower/intrinsic/intrinsic.h"
#include "back/lower/lowerer.h"

static bool any_has_effects(const ExprList *list)
{
    VEC_FOR (i, list) {
        if (expr_has_effects(list->items[i]))
            return true;
    }
    return false;
}

/* Whether evaluating an expression may change a variable. Any call is assumed to. */
bool expr_has_effects(const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_CONSTANT:
    case EXPR_STRING:
    case EXPR_VARIABLE: return false;
    case EXPR_MEMBER: return expr_has_effects(expr->member.base);
    case EXPR_SWIZZLE: return expr_has_effects(expr->swizzle.base);
    case EXPR_UNARY:
    case EXPR_CONVERT: return expr_has_effects(expr->unary.operand);
    case EXPR_INDEX:
    case EXPR_BINARY:
    case EXPR_SHORT_CIRCUIT:
        return expr_has_effects(expr->binary.left) || expr_has_effects(expr->binary.right);
    case EXPR_CONSTRUCT: return any_has_effects(&expr->list);
    case EXPR_INTRINSIC: return !expr->is_place || any_has_effects(&expr->intrinsic.arguments);
    default: return true;
    }
}

static IrInst *load_expr(Lowerer *l, const Expr *expr)
{
    Place place;
    lower_place_into(l, expr, &place);
    l->builder.loc = expr->loc;
    return place_load(l, &place);
}

static IrInst *lower_conversion(Lowerer *l, const Expr *expr)
{
    if (type_differs_by_bound(expr->unary.operand->type, expr->type)) {
        Place array;
        lower_place_into(l, expr, &array);
        return place_load(l, &array);
    }
    const Expr *operand = expr->unary.operand;
    if (expr->type->kind == TYPE_VOID) {
        lower_effects(l, operand);
        return NULL;
    }
    IrInst *value = lower_value(l, operand);
    l->builder.loc = expr->loc;
    return lower_convert(l, value, operand->type, expr->type);
}

static IrInst *lower_intrinsic_value(Lowerer *l, const Expr *expr)
{
    uint32_t first_id = l->module->inst_count;
    IrInst *value = lower_intrinsic(l, expr);
    if (type_is_numeric(expr->type) && type_scalar_class(expr->type) == CLASS_FLOAT)
        relax_if_new(l, value, expr->type, first_id);
    return value;
}

static IrInst *lower_sequence(Lowerer *l, const Expr *expr)
{
    IrInst *outer = l->core->previous;
    VEC_FOR (i, &expr->list)
        l->core->previous = lower_value(l, expr->list.items[i]);
    IrInst *value = l->core->previous;
    l->core->previous = outer;
    return value;
}

static IrInst *lower_call_value(Lowerer *l, const Expr *expr)
{
    Place result;
    lower_call(l, expr, &result);
    return load_result(l, &result);
}

static IrInst *value_by_kind(Lowerer *l, const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_CONSTANT: return lower_constant(l, expr->type, expr->values);
    case EXPR_STRING: return ir_string_id(l->module, expr->string);
    case EXPR_UNARY: return lower_unary(l, expr);
    case EXPR_BINARY: return lower_operands(l, expr);
    case EXPR_SHORT_CIRCUIT: return lower_short_circuit(l, expr);
    case EXPR_COMMA: lower_effects(l, expr->binary.left); return lower_value(l, expr->binary.right);
    case EXPR_ASSIGN: return lower_assign(l, expr);
    case EXPR_UPDATE: return lower_update(l, expr);
    case EXPR_CONDITIONAL: return lower_conditional(l, expr);
    case EXPR_SELECT: return lower_select_sides(l, expr, lower_value(l, expr->choice.condition));
    case EXPR_CONVERT: return lower_conversion(l, expr);
    case EXPR_CONSTRUCT: return lower_construct(l, expr);
    case EXPR_CALL: return lower_call_value(l, expr);
    case EXPR_INTRINSIC: return lower_intrinsic_value(l, expr);
    case EXPR_SEQUENCE: return lower_sequence(l, expr);
    case EXPR_PREVIOUS: return l->core->previous;
    case EXPR_CASCADE: return lower_cascade(l, expr);
    default: assert(expr->kind != EXPR_ERROR && expr->kind != EXPR_BRACES);
    }
    return load_expr(l, expr);
}

#ifndef NDEBUG
static bool is_same_place(Place first, const Place *second)
{
    return first.kind == second->kind && first.type == second->type &&
           first.value == second->value && first.data == second->data;
}
#endif

/* A fast path for the commonest expression, a variable that is bound already. Returns its place, or
 * null for any other expression. */
static const Place *bound_place(Lowerer *l, const Expr *expr)
{
    const VariableState *state =
        expr->kind == EXPR_VARIABLE ? l->core->variables[expr->variable->id] : NULL;
    if (!state || !state->binding.kind)
        return NULL;
    /* find_place gives the same place, and its caller changes only that of an rvalue. */
    assert(expr->is_place && is_same_place(variable_place(l, expr->variable), &state->binding));
    return &state->binding;
}

IrInst *lower_value(Lowerer *l, const Expr *expr)
{
    lower_descend(l, expr->loc);
    const Place *bound = bound_place(l, expr);
    IrInst *value = bound ? place_load(l, bound) : value_by_kind(l, expr);
    lower_ascend(l);
    return value;
}

static NEVER_INLINE void read_now(Lowerer *l, Place *place)
{
    *place = place_of_value(place_load(l, place), place->type);
}

/* Replaces the place of an expression's operand by that of its element, member or swizzle. */
static NEVER_INLINE void narrow_place(Lowerer *l, const Expr *expr, IrInst *index, Place *place)
{
    l->builder.loc = expr->loc;
    if (index)
        *place = place_index(l, place, index);
    else if (expr->kind == EXPR_MEMBER)
        *place = place_member(l, place, expr->member.field);
    else
        *place = place_swizzle(l, place, expr);
}

/* Finds the place of `a[i]`. If `a` is a deferred load and `i` has effects, the load comes
 * first. */
static void find_element(Lowerer *l, const Expr *expr, Place *place)
{
    lower_place_into(l, expr->binary.left, place);
    if (place->is_rvalue && expr_has_effects(expr->binary.right))
        read_now(l, place);
    narrow_place(l, expr, lower_value(l, expr->binary.right), place);
}

/* Finds the place of a cast that is written to, or of an array that only gains or loses its
 * bound. */
static NEVER_INLINE void find_converted(Lowerer *l, const Expr *expr, Place *place)
{
    lower_place_into(l, expr->unary.operand, place);
    if (expr->is_place)
        *place = place_view(l, place, expr->type);
    else
        place->type = expr->type;
}

static NEVER_INLINE void find_intrinsic(Lowerer *l, const Expr *expr, Place *place)
{
    *place = lower_intrinsic_place(l, expr);
}

/* Returns false if the expression names no storage. */
static bool find_place(Lowerer *l, const Expr *expr, Place *place)
{
    switch (expr->kind) {
    case EXPR_VARIABLE: *place = variable_place(l, expr->variable); return true;
    case EXPR_MEMBER: lower_place_into(l, expr->member.base, place); break;
    case EXPR_SWIZZLE: lower_place_into(l, expr->swizzle.base, place); break;
    case EXPR_INDEX: find_element(l, expr, place); return true;
    case EXPR_COMMA:
        lower_effects(l, expr->binary.left);
        lower_place_into(l, expr->binary.right, place);
        return true;
    case EXPR_CALL: lower_call(l, expr, place); return true;
    case EXPR_INTRINSIC: find_intrinsic(l, expr, place); return true;
    case EXPR_CONVERT:
        if (!expr->is_place && !type_differs_by_bound(expr->unary.operand->type, expr->type))
            return false;
        find_converted(l, expr, place);
        return true;
    default: return false;
    }
    narrow_place(l, expr, NULL, place);
    return true;
}

void lower_place_into(Lowerer *l, const Expr *expr, Place *place)
{
    lower_descend(l, expr->loc);
    const Place *bound = bound_place(l, expr);
    if (bound)
        *place = *bound;
    else if (!find_place(l, expr, place))
        *place = place_of_value(value_by_kind(l, expr), expr->type);
    else if (!expr->is_place && !place->is_read_only && !(expr->type->holds & HOLDS_OPAQUE))
        place->is_rvalue = true;
    lower_ascend(l);
}

Place lower_place(Lowerer *l, const Expr *expr)
{
    Place place;
    lower_place_into(l, expr, &place);
    return place;
}

/* Whether an assignment copies a struct or an array from one place to another. */
static bool is_plain_copy(const Expr *expr)
{
    return expr->kind == EXPR_ASSIGN && type_is_aggregate(expr->type) &&
           expr->binary.right->is_place && !expr_has_effects(expr->binary.left);
}

static NEVER_INLINE void lower_copy(Lowerer *l, const Expr *expr)
{
    Place source, target;
    lower_place_into(l, expr->binary.right, &source);
    lower_place_into(l, expr->binary.left, &target);
    l->builder.loc = expr->loc;
    place_copy(l, &target, &source);
}

/* In the statement `ResourceDescriptorHeap[i++];` the element has no type and so no value, but its
 * index must still be evaluated. */
static void lower_subscripts(Lowerer *l, ExprList subscripts)
{
    VEC_FOR (i, &subscripts)
        lower_effects(l, subscripts.items[i]);
}

void lower_effects(Lowerer *l, const Expr *expr)
{
    Place unused;
    if (is_plain_copy(expr))
        lower_copy(l, expr);
    else if (expr->is_place)
        lower_place_into(l, expr, &unused);
    else if (expr->kind == EXPR_INTRINSIC && expr->intrinsic.row == INTRINSIC_UNFINISHED)
        lower_subscripts(l, expr->intrinsic.arguments);
    else
        lower_value(l, expr);
}
