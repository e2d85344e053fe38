/* Builds statements, other than switches, and checks where each may stand. */
#include "front/check/declaration/declaration.h"
#include "front/check/expression/expression.h"
#include "front/check/lint/lint.h"

void check_begin_scope(Checker *c)
{
    frame_push(c);
    scope_push(c, SCOPE_BLOCK);
}

void check_end_scope(Checker *c)
{
    lint_unused_variables(c, c->scope);
    frame_pop(c);
}

Stmt *stmt_new(Checker *c, StmtKind kind, Loc loc)
{
    Stmt *stmt = NEW_IMMUTABLE(c->context, Stmt);
    stmt->kind = kind;
    stmt->loc = loc;
    return stmt;
}

Stmt *check_block_statement(Checker *c, Loc loc, StmtList statements)
{
    Stmt *stmt = stmt_new(c, STMT_BLOCK, loc);
    stmt->block = statements;
    return stmt;
}

Stmt *check_governed(Checker *c, Loc loc, StmtList statements)
{
    if (statements.count == 1 && statements.items[0]->kind != STMT_VARIABLE)
        return statements.items[0];
    return check_block_statement(c, loc, statements);
}

void check_statement_attributes(Checker *c, Stmt *stmt, const Annotations *annotations)
{
    if (stmt)
        stmt->annotations = check_annotations(
            c, annotations, stmt->kind == STMT_LOOP ? SUBJECT_LOOP : SUBJECT_BRANCH);
    else
        check_add_function_attributes(c, check_annotations(c, annotations, SUBJECT_STATEMENT));
}

Stmt *check_expression_statement(Checker *c, Expr *expr)
{
    lint_discarded(c, expr);
    Stmt *stmt = stmt_new(c, STMT_EXPRESSION, expr->loc);
    stmt->expr = check_default_type(c, expr);
    return stmt;
}

void check_variable_statement(Checker *c, Variable *variable, StmtList *into)
{
    if (type_innermost(variable->type)->kind == TYPE_STRING)
        return;
    if (!variable->initializer && variable->storage == STORAGE_LOCAL && c->function)
        PUSH_IMMUTABLE(c->context, &c->function->state->unset, variable);
    Stmt *stmt = stmt_new(c, STMT_VARIABLE, variable->loc);
    stmt->variable = variable;
    PUSH_IMMUTABLE(c->context, into, stmt);
}

Expr *check_condition_variable(Checker *c, Variable *variable)
{
    Expr *value = variable->initializer;
    if (!value)
        return expr_error(c, variable->loc);
    if (variable->constant)
        return check_variable(c, variable->loc, variable);

    Qualifiers qualifiers = variable->qualifiers;
    variable->initializer = NULL;
    /* The assignment stands for the initializer, so it may write even a `const` variable. */
    variable->qualifiers &= ~(Qualifiers)QUALIFIER_CONST;
    Expr *assignment =
        check_assign(c, variable->loc, check_variable(c, variable->loc, variable), value);
    variable->qualifiers = qualifiers;
    return assignment;
}

const Annotations *check_arm_attributes(Checker *c, const Annotations *annotations)
{
    return check_annotations(c, annotations, SUBJECT_BRANCH);
}

Stmt *check_if(Checker *c, Arm first)
{
    Stmt *stmt = stmt_new(c, STMT_IF, first.loc);
    RESERVE_IMMUTABLE(c->context, &stmt->branch.arms, 1);
    check_else_if(c, stmt, first);
    return stmt;
}

void check_else_if(Checker *c, Stmt *stmt, Arm arm)
{
    VEC_PUSH(c->context, &stmt->branch.arms, arm);
}

void check_else(Stmt *stmt, Stmt *otherwise)
{
    stmt->branch.otherwise = otherwise;
}

void check_begin_loop(Checker *c)
{
    frame_push(c);
    c->enclosure.in_loop = true;
}

Stmt *check_end_loop(Checker *c, Loc loc, LoopParts loop)
{
    frame_pop(c);
    Stmt *stmt = stmt_new(c, STMT_LOOP, loc);
    stmt->loop = loop;
    if (loop.step)
        lint_discarded(c, loop.step);
    return stmt;
}

/* Before HLSL 2021, what the first clause declares belongs to the scope around the loop. */
void check_begin_for_start(Checker *c)
{
    frame_push(c);
    c->enclosure.in_leaking_for = has_rule(c->context, RULE_FOR_VARIABLES_LEAK);
    if (c->enclosure.in_leaking_for)
        c->scope = c->scope->parent;
}

Stmt *check_end_for_start(Checker *c, StmtList start, StmtList *before)
{
    bool leaks = c->enclosure.in_leaking_for;
    frame_pop(c);
    if (start.count == 1 && !leaks)
        return start.items[0];
    VEC_FOR (i, &start)
        VEC_PUSH(c->context, before, start.items[i]);
    return NULL;
}

Stmt *check_jump(Checker *c, StmtKind kind, Loc loc)
{
    if (kind == STMT_BREAK && !c->enclosure.in_loop && !c->enclosure.in_switch)
        diag_error(c->context, loc, "'break' is not inside a loop or a switch");
    if (kind == STMT_CONTINUE && !c->enclosure.in_loop)
        diag_error(c->context, loc, "'continue' is not inside a loop");
    return stmt_new(c, kind, loc);
}

Stmt *check_return(Checker *c, Loc loc, Expr *value)
{
    const Function *function = c->function;
    if (function->state->deduces_result)
        check_deduce_result(c, loc, value);
    const Type *result = function->result;
    Stmt *stmt = stmt_new(c, STMT_RETURN, loc);
    if (result->kind == TYPE_ERROR || (value && value->kind == EXPR_ERROR))
        return stmt;

    if (result->kind != TYPE_VOID && value) {
        lint_coherence(c, value, function->qualifiers);
        if (value->kind == EXPR_BRACES)
            lint_dxc_extension(c, value->loc, "lists in braces after 'return'");
        stmt->expr = value->kind == EXPR_BRACES ? check_initializer(c, &result, value)
                                                : check_convert(c, value, result);
    } else if (result->kind != TYPE_VOID) {
        diag_error(c->context, loc, "'%s' must return a value of type '%s'",
                   function->full_name->text, type_spelling(c->context, result));
    } else if (value && (value->kind == EXPR_BRACES || value->type->kind != TYPE_VOID)) {
        diag_error(c->context, loc, "'%s' returns 'void', so it cannot return a value",
                   function->full_name->text);
    } else if (value) {
        /* `return f();` in a void function becomes `f(); return;`. */
        StmtList both = {0};
        VEC_PUSH(c->context, &both, check_expression_statement(c, value));
        VEC_PUSH(c->context, &both, stmt);
        return check_block_statement(c, loc, both);
    }
    return stmt;
}

void check_static_assert(Checker *c, Loc loc, Expr *condition, const Expr *message)
{
    condition = check_condition(c, condition);
    if (condition->type->kind == TYPE_ERROR)
        return;
    const Scalar *value = evaluate(c, condition);
    if (!value)
        diag_error(c->context, condition->loc, "a static assertion needs a constant condition");
    else if (!scalar_is_true(*value) && message && message->kind == EXPR_STRING)
        diag_error(c->context, loc, "static assertion failed: %s", message->string->text);
    else if (!scalar_is_true(*value))
        diag_error(c->context, loc, "static assertion failed");
}
