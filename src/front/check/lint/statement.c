/* Warnings about statements that do nothing, and switches that leave out values of an enum. */
#include "front/ast/intrinsic.h"
#include "front/check/expression/expression.h"
#include "front/check/lint/lint.h"

/* Whether a call of an intrinsic does nothing but give its result. */
static bool only_computes(const Expr *call)
{
    uint32_t row = call->intrinsic.row;
    Receivers receivers = intrinsic_receivers(row);
    Availability availability = intrinsic_availability(row);
    bool is_arithmetic = receivers == ON_NOTHING && intrinsic_class(row) != T_NONE &&
                         intrinsic_class(row) != T_STORED &&
                         (availability == IN_ALL || availability == IN_QUADS);
    if (!is_arithmetic && receivers != ON_SAMPLED && receivers != ON_COMPARED)
        return false;
    const ExprList *arguments = &call->intrinsic.arguments;
    Signature signature =
        intrinsic_signature(row, is_arithmetic ? NULL : arguments->items[0]->type);
    VEC_FOR (i, arguments) {
        if (signature_parameter(&signature, i).flags & (PARAMETER_OUT | PARAMETER_REFERENCE))
            return false;
    }
    return true;
}

static bool must_be_used(const Function *function)
{
    return attribute_find(function->annotations, ATTRIBUTE_NODISCARD) ||
           (function->result->record &&
            attribute_find(function->result->record->annotations, ATTRIBUTE_NODISCARD));
}

static void lint_discarded_call(Checker *c, const Expr *call)
{
    const Function *function = call->call.function;
    if (must_be_used(function) && lint_is_on(c, WARNING_UNUSED_RESULT, call->loc)) {
        diag_warning(c->context, WARNING_UNUSED_RESULT, call->loc,
                     "the result of '%s' is 'nodiscard', and is not used",
                     function->full_name->text);
        diag_help(c->context, "cast it to 'void' if that is meant");
    }
}

static void lint_discarded_comparison(Checker *c, const Expr *expr)
{
    if (!lint_is_on(c, WARNING_UNUSED_COMPARISON, expr->loc))
        return;
    diag_warning(c->context, WARNING_UNUSED_COMPARISON, expr->loc,
                 "the result of this comparison is not used");
    if (expr->binary.op == OPERATOR_EQUAL && expr->binary.left->is_place) {
        diag_help(c->context, "write '=' to assign");
        diag_fix(c->context, expr->loc, "==", "=");
    }
}

static bool does_nothing(const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_CONSTANT:
    case EXPR_VARIABLE:
    case EXPR_MEMBER:
    case EXPR_SWIZZLE:
    case EXPR_UNARY:
    case EXPR_BINARY: return true;
    case EXPR_INDEX: return expr->binary.left->type->kind == TYPE_ARRAY;
    case EXPR_INTRINSIC: return only_computes(expr);
    default: return false;
    }
}

void lint_discarded(Checker *c, const Expr *expr)
{
    if (expr->type->kind == TYPE_VOID || expr_failed(expr))
        return;
    if (expr->kind == EXPR_CALL) {
        lint_discarded_call(c, expr);
        return;
    }
    /* A macro may serve both as a value and as a statement, so what it expands to is not warned
     * of. */
    if (!does_nothing(expr) || expr->is_parenthesized || source_expansion(c->context, expr->loc))
        return;
    if (expr->kind == EXPR_BINARY && operator_is_comparison(expr->binary.op)) {
        lint_discarded_comparison(c, expr);
    } else if (lint_is_on(c, WARNING_UNUSED_VALUE, expr->loc)) {
        diag_warning(c->context, WARNING_UNUSED_VALUE, expr->loc, "%s is not used",
                     expr->kind != EXPR_INTRINSIC
                         ? "this value"
                         : string_format(c->context, "the result of '%s'",
                                         intrinsic_name(expr->intrinsic.row)));
    }
}

/* A Map is keyed by address, so a label's bits are interned as a Name to give equal values one
 * key. */
static const Name *label_key(Checker *c, Scalar value)
{
    return name_intern(c->context, (const char *)&value.bits, sizeof value.bits);
}

void lint_switch(Checker *c, const Stmt *stmt)
{
    const Type *type = stmt->selection.selector->type;
    if (type->kind != TYPE_ENUM || stmt->selection.selector->kind == EXPR_CONSTANT ||
        !lint_is_on(c, WARNING_SWITCH, stmt->loc) || evaluate(c, stmt->selection.selector))
        return;
    Map labels = {0};
    VEC_FOR (i, &stmt->selection.cases) {
        const SwitchCase *group = &stmt->selection.cases.items[i];
        if (group->is_default)
            return;
        VEC_FOR (j, &group->values)
            map_put(c->context, &labels, label_key(c, group->values.items[j]), group);
    }
    const Symbol *first = NULL;
    uint32_t missing = 0;
    for (const Symbol *symbol = type->record->scope->latest; symbol; symbol = symbol->previous) {
        if (symbol->kind == SYMBOL_CONSTANT && !map_get(&labels, label_key(c, symbol->value))) {
            first = symbol;
            missing++;
        }
    }
    if (first) {
        diag_warning(c->context, WARNING_SWITCH, stmt->loc, "this switch has no case for '%s'%s",
                     first->name->text,
                     missing > 1 ? string_format(c->context, " and %u more", missing - 1) : "");
        diag_help(c->context, "add it, or a 'default'");
    }
}
