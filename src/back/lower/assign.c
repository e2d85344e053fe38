/* Assignments, compound assignments, increments and decrements. The right side is evaluated before
 * the target's place, except in a dialect with RULE_TARGETS_FIRST. */
#include "back/lower/lowerer.h"

/* The value of an assignment is what its target then holds, and a bit field truncates. */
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

/* Whether an assignment can be done by making its target an alias of the right side, as a ray query
 * or a node's record needs. A binding is fixed at compile time, so the assignment must not stand in
 * a branch or a loop that the variable outlives. */
static bool may_rename(Lowerer *l, const Expr *target)
{
    return is_bound_by_name(target->type) && target->kind == EXPR_VARIABLE &&
           target->variable->storage == STORAGE_LOCAL &&
           (l->builder.depth == l->core->current.frame->depth ||
            l->builder.depth == variable_state(l, target->variable)->depth);
}

/* Evaluates both sides in the dialect's order. Sets the target's place, and returns the value. */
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

IrInst *lower_assign(Lowerer *l, const Expr *expr)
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

/* Applies the operator of `target op= operand` in the operand's type, and converts back. */
static IrInst *updated_value(Lowerer *l, const Expr *expr, IrInst *old, IrInst *operand)
{
    const Type *stored = expr->update.target->type;
    const Type *working = expr->update.operand->type;
    if (expr->update.is_product)
        return matrix_multiply(l, stored, operand, working, old, stored);
    IrInst *left = lower_convert(l, old, stored, working);
    IrInst *value = is_scaling(expr->update.op, expr->update.operand)
                        ? lower_scaling(l, working, left, operand)
                        : lower_binary(l, expr->update.op, working, left, operand);
    return lower_convert(l, value, working, stored);
}

IrInst *lower_update(Lowerer *l, const Expr *expr)
{
    Place target;
    IrInst *operand = lower_sides(l, expr->update.target, &target, expr->update.operand);
    l->builder.loc = expr->loc;
    IrInst *old = place_load(l, &target);
    IrInst *value = updated_value(l, expr, old, operand);
    place_store(l, &target, value);
    return expr->update.yields_old ? old : as_stored(l, expr->update.target, value);
}
