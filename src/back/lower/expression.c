/* Expressions, as values and as places. Operands are evaluated from left to right, but for the
 * right side of an assignment, which comes first. */
#include "back/lower/intrinsic/intrinsic.h"
#include "back/lower/lowerer.h"

/* The most nodes that are evaluated needlessly to spare a branch. */
enum { SPECULATION_BUDGET = 12 };

static bool any_has_effects(const ExprList *list)
{
    VEC_FOR (i, list) {
        if (expr_has_effects(list->items[i]))
            return true;
    }
    return false;
}

/* Whether it may change a variable. Any call is taken to. */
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

/* A buffer's descriptor need be valid, and its range long enough, only where the source reads it.
 * A static that is never written may be another name for a part of one. */
static bool is_always_readable(Lowerer *l, const Variable *variable)
{
    if (variable->constant || variable->storage == STORAGE_SPECIALIZATION)
        return true;
    if (variable->storage == STORAGE_STATIC)
        return variable->is_written;
    const Place *binding = binding_of(l, variable);
    return binding->kind && !binding->layout && !binding->is_shared;
}

/* Whether evaluating it where the source would not is both harmless and cheaper than a branch. */
static bool may_speculate(Lowerer *l, const Expr *expr, int *budget)
{
    if (--*budget < 0)
        return false;
    switch (expr->kind) {
    case EXPR_CONSTANT: return true;
    case EXPR_VARIABLE: return is_always_readable(l, expr->variable);
    case EXPR_MEMBER: return may_speculate(l, expr->member.base, budget);
    case EXPR_SWIZZLE: return may_speculate(l, expr->swizzle.base, budget);
    case EXPR_UNARY:
    case EXPR_CONVERT: return may_speculate(l, expr->unary.operand, budget);
    case EXPR_BINARY:
    case EXPR_SHORT_CIRCUIT: {
        return (!operator_divides(expr->binary.op) ||
                type_scalar_class(expr->type) == CLASS_FLOAT) &&
               may_speculate(l, expr->binary.left, budget) &&
               may_speculate(l, expr->binary.right, budget);
    }
    case EXPR_CONSTRUCT:
        VEC_FOR (i, &expr->list) {
            if (!may_speculate(l, expr->list.items[i], budget))
                return false;
        }
        return true;
    default: return false;
    }
}

static bool is_relaxed(const Type *type)
{
    return type_is_numeric(type) && scalar_kind_is_relaxed(type->scalar);
}

static IrInst *relax(IrInst *value, const Type *type)
{
    if (is_relaxed(type) && value->type->format != FORMAT_BOOL)
        mark_value(value, IR_RELAXED);
    return value;
}

/* An operator may fold to one of its operands, which keeps its own precision. */
static IrInst *relax_if_new(const Lowerer *l, IrInst *value, const Type *type, uint32_t first_id)
{
    return value && value->id >= first_id && value->id + 1 == l->module->inst_count
               ? relax(value, type)
               : value;
}

static IrInst *binary_piece(Lowerer *l, Operator op, const Type *type, IrInst *left, IrInst *right)
{
    uint32_t first_id = l->module->inst_count;
    return relax_if_new(l, ir_binary(&l->builder, op, left, right), type, first_id);
}

IrInst *lower_binary(Lowerer *l, Operator op, const Type *type, IrInst *left, IrInst *right)
{
    if (type->kind == TYPE_ARRAY)
        return arrays_equal(l, type, left, right);
    if (!has_pieces(type))
        return binary_piece(l, op, type, left, right);
    IrInst **pieces = new_pieces(l, type);
    for (uint32_t i = 0; i < piece_count(l, type); i++) {
        IrInst *a = piece_of(l, left, type, i);
        pieces[i] = binary_piece(l, op, type, a, piece_of(l, right, type, i));
    }
    if (operator_is_comparison(op))
        type = type_with_scalar(l->context, type, SCALAR_BOOL);
    return join_pieces(l, type, pieces);
}

static IrInst *lower_unary(Lowerer *l, const Expr *expr)
{
    IrInst *operand = lower_value(l, expr->unary.operand);
    l->builder.loc = expr->loc;
    IrInst **pieces = new_pieces(l, expr->type);
    for (uint32_t i = 0; i < piece_count(l, expr->type); i++) {
        IrInst *piece = piece_of(l, operand, expr->type, i);
        uint32_t first_id = l->module->inst_count;
        piece = ir_unary(&l->builder, expr->unary.op, piece);
        pieces[i] = relax_if_new(l, piece, expr->type, first_id);
    }
    return join_pieces(l, expr->type, pieces);
}

static bool scales(Operator op, const Expr *operand)
{
    return op == OPERATOR_MULTIPLY && operand->form == FORM_SPREAD &&
           type_scalar_class(operand->type) == CLASS_FLOAT;
}

/* A product with a scalar is an instruction of its own, whose constants `algebra` does not merge.
 */
static IrInst *lower_scaling(Lowerer *l, const Type *type, IrInst *value, IrInst *spread)
{
    IrInst *scalar = ir_extract(&l->builder, piece_of(l, spread, type, 0), 0);
    IrInst **pieces = new_pieces(l, type);
    for (uint32_t i = 0; i < piece_count(l, type); i++) {
        IrInst *piece = piece_of(l, value, type, i);
        uint32_t first_id = l->module->inst_count;
        pieces[i] = relax_if_new(l, ir_scale(&l->builder, piece, scalar), type, first_id);
    }
    return join_pieces(l, type, pieces);
}

static IrInst *lower_operands(Lowerer *l, const Expr *expr)
{
    IrInst *left = lower_value(l, expr->binary.left);
    IrInst *right = lower_value(l, expr->binary.right);
    l->builder.loc = expr->loc;
    if (scales(expr->binary.op, expr->binary.right))
        return lower_scaling(l, expr->type, left, right);
    if (scales(expr->binary.op, expr->binary.left))
        return lower_scaling(l, expr->type, right, left);
    return lower_binary(l, expr->binary.op, expr->binary.left->type, left, right);
}

/* One side of a branch: an expression, or a value that is known already. */
typedef struct {
    const Expr *expr;
    IrInst *value;
} Side;

static IrInst *lower_side(Lowerer *l, Side side)
{
    return side.expr ? lower_value(l, side.expr) : side.value;
}

static IrInst *lower_branch(Lowerer *l, const Type *type, IrInst *condition, const Side sides[2])
{
    if (condition->op == SpvOpConstant)
        return lower_side(l, sides[condition->bits ? 0 : 1]);

    IrInst *result =
        type->kind == TYPE_VOID ? NULL : ir_local(&l->builder, lower_type(l, type), NULL);
    IrOpen branch = ir_open(&l->builder, IR_IF, condition);
    for (uint32_t i = 0; i < 2; i++) {
        ir_enter(&l->builder, &branch);
        IrInst *value = lower_side(l, sides[i]);
        if (result)
            store_in_local(l, result, type, value);
    }
    ir_close(&l->builder, &branch);
    return result ? ir_load(&l->builder, result) : NULL;
}

static IrInst *lower_short_circuit(Lowerer *l, const Expr *expr)
{
    int budget = SPECULATION_BUDGET;
    if (may_speculate(l, expr->binary.right, &budget))
        return lower_operands(l, expr);

    IrInst *left = lower_value(l, expr->binary.left);
    bool is_or = expr->binary.op == OPERATOR_OR;
    Side sides[2];
    sides[is_or] = (Side){.expr = expr->binary.right};
    sides[!is_or] = (Side){.value = ir_bool(l->module, is_or)};
    l->builder.loc = expr->loc;
    return lower_branch(l, expr->type, left, sides);
}

static IrInst *select_sides(Lowerer *l, const Expr *expr, IrInst *condition)
{
    IrInst *if_true = lower_value(l, expr->choice.if_true);
    IrInst *if_false = lower_value(l, expr->choice.if_false);
    l->builder.loc = expr->loc;
    const Type *mask = expr->choice.condition->type;
    if (!has_pieces(mask))
        return ir_select(&l->builder, condition, if_true, if_false);

    IrInst **pieces = new_pieces(l, mask);
    for (uint32_t i = 0; i < piece_count(l, mask); i++) {
        IrInst *choices = piece_of(l, condition, mask, i);
        IrInst *true_piece = piece_of(l, if_true, expr->type, i);
        pieces[i] =
            ir_select(&l->builder, choices, true_piece, piece_of(l, if_false, expr->type, i));
    }
    return join_pieces(l, expr->type, pieces);
}

static IrInst *lower_conditional(Lowerer *l, const Expr *expr)
{
    IrInst *condition = lower_value(l, expr->choice.condition);
    int budget = SPECULATION_BUDGET;
    if (condition->op != SpvOpConstant && type_is_numeric(expr->type) && !has_pieces(expr->type) &&
        may_speculate(l, expr->choice.if_true, &budget) &&
        may_speculate(l, expr->choice.if_false, &budget))
        return select_sides(l, expr, condition);

    Side sides[2] = {{.expr = expr->choice.if_true}, {.expr = expr->choice.if_false}};
    l->builder.loc = expr->loc;
    return lower_branch(l, expr->type, condition, sides);
}

/* What a place holds once `value` has been stored to it: a bit field may have cut it short. */
static IrInst *as_stored(Lowerer *l, const Expr *target, IrInst *value)
{
    if (target->kind != EXPR_MEMBER)
        return value;
    const Field *field = &target->member.base->type->record->fields.items[target->member.field];
    if (!field->bit_width || type_format(field->type) == FORMAT_BOOL)
        return value;
    IrInst *slot = bit_field_insert(l, ir_zero(l->module, value->type), field, value);
    return bit_field_extract(l, slot, field);
}

/* Whether the target can name another object from here on: that takes straight-line code. */
static bool may_rename(Lowerer *l, const Expr *target)
{
    return is_bound_by_name(target->type) && target->kind == EXPR_VARIABLE &&
           target->variable->storage == STORAGE_LOCAL &&
           (l->builder.depth == l->core->routine.frame->depth ||
            l->builder.depth == variable_state(l, target->variable)->depth);
}

/* Finds the place and the value of an assignment, in the order of the language. */
static IrInst *lower_sides(Lowerer *l, const Expr *target, Place *place, const Expr *value)
{
    if (has_rule(l->context, RULE_TARGETS_FIRST)) {
        lower_place_into(l, target, place);
        return lower_value(l, value);
    }
    IrInst *result = lower_value(l, value);
    lower_place_into(l, target, place);
    return result;
}

static IrInst *lower_assign(Lowerer *l, const Expr *expr)
{
    if (may_rename(l, expr->binary.left)) {
        variable_alias(l, expr->binary.left->variable, expr->binary.right);
        return lower_value(l, expr->binary.left);
    }
    Place target;
    IrInst *value = lower_sides(l, expr->binary.left, &target, expr->binary.right);
    l->builder.loc = expr->loc;
    place_store(l, &target, value);
    return as_stored(l, expr->binary.left, value);
}

static IrInst *updated_value(Lowerer *l, const Expr *expr, IrInst *old, IrInst *operand)
{
    const Type *stored = expr->update.target->type;
    const Type *working = expr->update.operand->type;
    if (expr->update.is_product)
        return matrix_multiply(l, stored, operand, working, old, stored);
    IrInst *left = lower_convert(l, old, stored, working);
    IrInst *value = scales(expr->update.op, expr->update.operand)
                        ? lower_scaling(l, working, left, operand)
                        : lower_binary(l, expr->update.op, working, left, operand);
    return lower_convert(l, value, working, stored);
}

static IrInst *lower_update(Lowerer *l, const Expr *expr)
{
    Place target;
    IrInst *operand = lower_sides(l, expr->update.target, &target, expr->update.operand);
    l->builder.loc = expr->loc;
    IrInst *old = place_load(l, &target);
    IrInst *value = updated_value(l, expr, old, operand);
    place_store(l, &target, value);
    return expr->update.yields_old ? old : as_stored(l, expr->update.target, value);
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
    if (is_relaxed(expr->type) && type_scalar_class(expr->type) == CLASS_FLOAT)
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

static void lower_choice_into(Lowerer *l, IrInst *result, const Expr *choice, IrInst *block)
{
    IrInst *value = lower_value(l, choice);
    if (result)
        store_in_local(l, result, choice->type, value);
    ir_exit(&l->builder, block);
}

/* SPIR-V bounds nesting, so the tests stand in a row, and each leaves a block around them all. */
static IrInst *lower_cascade(Lowerer *l, const Expr *expr)
{
    IrInst *result = expr->type->kind == TYPE_VOID
                         ? NULL
                         : ir_local(&l->builder, lower_type(l, expr->type), NULL);
    IrOpen block = ir_open(&l->builder, IR_BLOCK, NULL);
    ir_enter(&l->builder, &block);
    for (uint32_t i = expr->list.count - 1; i; i -= 2) {
        IrOpen branch = ir_open(&l->builder, IR_IF, lower_value(l, expr->list.items[i]));
        ir_enter(&l->builder, &branch);
        lower_choice_into(l, result, expr->list.items[i - 1], block.inst);
        ir_close(&l->builder, &branch);
    }
    lower_choice_into(l, result, expr->list.items[0], block.inst);
    ir_close(&l->builder, &block);
    return result ? ir_load(&l->builder, result) : NULL;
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
    case EXPR_SELECT: return select_sides(l, expr, lower_value(l, expr->choice.condition));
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

/* The place of a variable that is bound already, which is the commonest expression; or null. */
static const Place *bound_place(const Lowerer *l, const Expr *expr)
{
    const VariableState *state =
        expr->kind == EXPR_VARIABLE ? l->core->variables[expr->variable->id] : NULL;
    return state && state->binding.kind ? &state->binding : NULL;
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

/* From the place of an expression's operand to its own. */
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

static void find_element(Lowerer *l, const Expr *expr, Place *place)
{
    lower_place_into(l, expr->binary.left, place);
    if (place->is_rvalue && expr_has_effects(expr->binary.right))
        read_now(l, place);
    narrow_place(l, expr, lower_value(l, expr->binary.right), place);
}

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

/* Returns false if the expression is no place. */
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

/* A heap's element that is given no type is nothing, but its index may have effects. */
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
