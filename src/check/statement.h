/* Builds statements. */
#pragma once

#include "check/declaration.h"

Stmt *stmt_new(Checker *c, StmtKind kind, Loc loc);
Stmt *check_block_statement(Checker *c, Loc loc, StmtList statements);
Stmt *check_expression_statement(Checker *c, Expr *expr);
void check_variable_statement(Checker *c, Variable *variable, StmtList *into);
/* For `if (int x = value)`: takes the initializer from the variable, and assigns it instead. */
Expr *check_condition_variable(Checker *c, Variable *variable);
/* `break`, `continue` or `discard`. */
Stmt *check_jump(Checker *c, StmtKind kind, Loc loc);
/* The value may be null. */
Stmt *check_return(Checker *c, Loc loc, Expr *value);

/* A switch while its cases are being read. */
typedef struct {
    Stmt *stmt;
    Map labels; /* from a value's bits to its expression */
    Loc default_loc;
    StmtList unreachable; /* what stands before the first label */
} OpenSwitch;

OpenSwitch *check_begin_switch(Checker *c, Loc loc, Expr *selector);
/* The value is null for `default`. */
void check_case(Checker *c, OpenSwitch *open, Loc loc, Expr *value);
/* Where the next statement of the switch belongs. */
StmtList *check_switch_body(OpenSwitch *open);
/* The variables that were declared before its first label are appended to `declarations`. */
Stmt *check_end_switch(Checker *c, OpenSwitch *open, StmtList *declarations);

/* Whether control can reach the end of the statement. */
bool statement_can_finish(Checker *c, const Stmt *stmt);

/* The message may be null. */
void check_static_assert(Checker *c, Loc loc, Expr *condition, const Expr *message);
