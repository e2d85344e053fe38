/* Generic access to an expression's operands, so that a walk need not know every kind of node. */
#include "front/ast/ast.h"

static Expr *item_at(const ExprList *list, uint32_t index)
{
    return index < list->count ? list->items[index] : NULL;
}

static Expr *one_of(uint32_t index, Expr *first, Expr *second, Expr *third)
{
    Expr *const operands[] = {first, second, third, NULL};
    return operands[MIN(index, 3)];
}

Expr *expr_operand(const Expr *expr, uint32_t index)
{
    switch (expr->kind) {
    case EXPR_ERROR:
    case EXPR_CONSTANT:
    case EXPR_STRING:
    case EXPR_VARIABLE:
    case EXPR_PREVIOUS: break;
    case EXPR_MEMBER: return one_of(index, expr->member.base, NULL, NULL);
    case EXPR_SWIZZLE: return one_of(index, expr->swizzle.base, NULL, NULL);
    case EXPR_UNARY:
    case EXPR_CONVERT: return one_of(index, expr->unary.operand, NULL, NULL);
    case EXPR_INDEX:
    case EXPR_BINARY:
    case EXPR_SHORT_CIRCUIT:
    case EXPR_COMMA:
    case EXPR_ASSIGN: return one_of(index, expr->binary.left, expr->binary.right, NULL);
    case EXPR_UPDATE: return one_of(index, expr->update.target, expr->update.operand, NULL);
    case EXPR_CONDITIONAL:
    case EXPR_SELECT:
        return one_of(index, expr->choice.condition, expr->choice.if_true, expr->choice.if_false);
    case EXPR_CONSTRUCT:
    case EXPR_BRACES:
    case EXPR_SEQUENCE: return item_at(&expr->list, index);
    case EXPR_CASCADE: return item_at(&expr->list, expr->list.count - 1 - index);
    case EXPR_CALL: return item_at(&expr->call.arguments, index);
    case EXPR_INTRINSIC: return item_at(&expr->intrinsic.arguments, index);
    }
    return NULL;
}

Expr *expr_whole(const Expr *part)
{
    switch (part->kind) {
    case EXPR_MEMBER: return part->member.base;
    case EXPR_INDEX: return part->binary.left;
    case EXPR_SWIZZLE: return part->swizzle.base;
    case EXPR_COMMA: return part->is_place ? part->binary.right : NULL;
    case EXPR_CONVERT: return part->is_place ? part->unary.operand : NULL;
    default: return NULL;
    }
}

Expr *expr_root(const Expr *part)
{
    while (expr_whole(part))
        part = expr_whole(part);
    return (Expr *)part;
}

bool expr_lies_in_parameter(const Expr *expr)
{
    const Expr *root = expr_root(expr);
    return root->kind == EXPR_VARIABLE && root->variable->storage == STORAGE_PARAMETER;
}
