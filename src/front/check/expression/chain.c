/* Long chains of operators. `a + b + c + ...` is flat to its author, but as a tree it is as deep
 * as it is long, and every later stage walks trees by recursion. So past a modest depth, each
 * further operator is an item of an EXPR_SEQUENCE, in which EXPR_PREVIOUS is the value of the
 * item before:
 *
 *     (a + ... + x), PREVIOUS + y, PREVIOUS + z
 *
 * A long chain of `?:` likewise becomes one EXPR_CASCADE. */
#include "front/check/expression/expression.h"

enum { DEEPEST_CHAIN = 128 };

bool chain_is_long(const Expr *operand)
{
    return operand->depth >= DEEPEST_CHAIN && !operand->is_place;
}

static void append(Checker *c, Expr *list, Expr *item)
{
    VEC_PUSH(c->context, &list->list, item);
    expr_adopt(c, list, item);
}

/* The operand itself if it is such a list already, and otherwise a new one that begins with it. */
static Expr *as_list(Checker *c, ExprKind kind, Expr *operand)
{
    if (operand->kind == kind)
        return operand;
    Expr *list = expr_new(c, kind, operand->loc, operand->type);
    append(c, list, operand);
    return list;
}

Expr *chain_cut(Checker *c, Expr **operand)
{
    /* Untyped literals get their type from operands still to come, so a chain of them stays a tree.
     */
    if (!chain_is_long(*operand) || type_is_literal((*operand)->type))
        return NULL;
    Expr *sequence = as_list(c, EXPR_SEQUENCE, check_default_type(c, *operand));
    *operand = expr_new(c, EXPR_PREVIOUS, sequence->loc, sequence->type);
    return sequence;
}

Expr *chain_resume(Checker *c, Expr *sequence, Expr *next)
{
    if (!sequence || expr_failed(next))
        return next;
    next = check_default_type(c, next);
    append(c, sequence, next);
    sequence->type = next->type;
    sequence->loc = next->loc;
    return sequence;
}

Expr *chain_choice(Checker *c, Loc loc, Expr *condition, Expr *if_true, Expr *if_false)
{
    Expr *cascade = as_list(c, EXPR_CASCADE, if_false);
    append(c, cascade, if_true);
    append(c, cascade, condition);
    cascade->loc = loc;
    return cascade;
}
