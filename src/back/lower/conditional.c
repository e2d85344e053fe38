/* The operators that may skip an operand: `&&`, `||` and `?:`. Each becomes an `if` that stores its
 * result in a local, which the passes promote. Where the operands that might be skipped are cheap
 * and harmless, they are evaluated anyway ("speculated"), and one OpSelect or logical instruction
 * does. */
#include "back/lower/lowerer.h"

/* The most AST nodes that are speculated to spare a branch. */
enum { SPECULATION_BUDGET = 12 };

/* Whether a variable may be loaded where the source does not read it. A buffer may not: its
 * descriptor need be valid, and its range long enough, only where the source reads it. Nor may a
 * static that is never written, which can be an alias of a part of a buffer. */
static bool is_always_readable(Lowerer *l, const Variable *variable)
{
    if (variable->constant || variable->storage == STORAGE_SPECIALIZATION)
        return true;
    if (variable->storage == STORAGE_STATIC)
        return variable->is_written;
    const Place *binding = binding_of(l, variable);
    return binding->kind && !binding->layout && !binding->is_shared;
}

/* Whether evaluating an expression that the source would skip is harmless, and cheaper than a
 * branch. An integer division is not harmless, since its divisor may be zero. */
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

/* One side of a branch: an expression, or a value that is known already. */
typedef struct {
    const Expr *expr;
    IrInst *value;
} BranchSide;

static IrInst *lower_side(Lowerer *l, BranchSide side)
{
    return side.expr ? lower_value(l, side.expr) : side.value;
}

static IrInst *lower_branch(Lowerer *l, const Type *type, IrInst *condition,
                            const BranchSide sides[2])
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

IrInst *lower_short_circuit(Lowerer *l, const Expr *expr)
{
    int budget = SPECULATION_BUDGET;
    if (may_speculate(l, expr->binary.right, &budget))
        return lower_operands(l, expr);

    IrInst *left = lower_value(l, expr->binary.left);
    bool is_or = expr->binary.op == OPERATOR_OR;
    BranchSide sides[2];
    sides[is_or] = (BranchSide){.expr = expr->binary.right};
    sides[!is_or] = (BranchSide){.value = ir_bool(l->module, is_or)};
    l->builder.loc = expr->loc;
    return lower_branch(l, expr->type, left, sides);
}

IrInst *lower_select_sides(Lowerer *l, const Expr *expr, IrInst *condition)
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

IrInst *lower_conditional(Lowerer *l, const Expr *expr)
{
    IrInst *condition = lower_value(l, expr->choice.condition);
    int budget = SPECULATION_BUDGET;
    if (condition->op != SpvOpConstant && type_is_numeric(expr->type) && !has_pieces(expr->type) &&
        may_speculate(l, expr->choice.if_true, &budget) &&
        may_speculate(l, expr->choice.if_false, &budget))
        return lower_select_sides(l, expr, condition);

    BranchSide sides[2] = {{.expr = expr->choice.if_true}, {.expr = expr->choice.if_false}};
    l->builder.loc = expr->loc;
    return lower_branch(l, expr->type, condition, sides);
}

/* Evaluates one choice of a cascade, stores it in `result` unless that is null, and exits the
 * block. */
static void lower_choice_into(Lowerer *l, IrInst *result, const Expr *choice, IrInst *block)
{
    IrInst *value = lower_value(l, choice);
    if (result)
        store_in_local(l, result, choice->type, value);
    ir_exit(&l->builder, block);
}

/* Lowers a long chain `a ? b : c ? d : e`. SPIR-V limits nesting, so the `if`s stand one after
 * another in a block, and the one that is taken exits the block. */
IrInst *lower_cascade(Lowerer *l, const Expr *expr)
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
