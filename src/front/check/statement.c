/* Builds statements, and works out whether control can flow off their end. */
#include "front/check/declaration/declaration.h"
#include "front/check/expression/expression.h"
#include "front/check/lint/lint.h"

struct OpenSwitch {
    Stmt *stmt;
    Map labels; /* from a value's bits to its expression */
    Loc default_loc;
    const Scope *outside;
    bool has_skipped_initializer;
    StmtList unreachable; /* what stands before the first label */
};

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

static Stmt *stmt_new(Checker *c, StmtKind kind, Loc loc)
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
        StmtList both = {0};
        VEC_PUSH(c->context, &both, check_expression_statement(c, value));
        VEC_PUSH(c->context, &both, stmt);
        return check_block_statement(c, loc, both);
    }
    return stmt;
}

static Expr *check_selector(Checker *c, Expr *selector)
{
    selector = check_default_type(c, selector);
    const Type *type = selector->type;
    if (type->kind == TYPE_ERROR || type->kind == TYPE_ENUM)
        return selector;
    if (!type_is_numeric(type) || type_component_count(type) != 1) {
        diag_error(c->context, selector->loc, "a switch needs an integer scalar, not '%s'",
                   type_spelling(c->context, type));
        return expr_error(c, selector->loc);
    }
    ScalarClass scalar_class = type_scalar_class(type);
    if (scalar_class == CLASS_BOOL && lint_is_on(c, WARNING_SWITCH_BOOL, selector->loc))
        diag_warning(c->context, WARNING_SWITCH_BOOL, selector->loc,
                     "this switch decides by a 'bool'");
    bool is_integer = scalar_class == CLASS_SIGNED || scalar_class == CLASS_UNSIGNED;
    return check_convert(c, selector,
                         type_scalar(c->context, is_integer ? type->scalar : SCALAR_INT));
}

OpenSwitch *check_begin_switch(Checker *c, Loc loc, Expr *selector)
{
    OpenSwitch *open = NEW(c->context, OpenSwitch);
    open->stmt = stmt_new(c, STMT_SWITCH, loc);
    open->stmt->selection.selector = check_selector(c, selector);
    open->outside = c->scope;
    frame_push(c);
    c->enclosure.in_switch = true;
    return open;
}

static void add_label(Checker *c, OpenSwitch *open, SwitchCase *group, Expr *value)
{
    const Type *type = open->stmt->selection.selector->type;
    int64_t number = 0;
    if (!check_constant_integer(c, value, "a case's value", &number) || type->kind == TYPE_ERROR)
        return;
    Scalar label = scalar_from_integer(type_format(type), number);
    const Name *key = name_intern(c->context, (const char *)&label.bits, sizeof label.bits);
    const Expr *earlier = map_get(&open->labels, key);
    if (earlier) {
        diag_error(c->context, value->loc, "this switch already has a case for %lld",
                   (long long)number);
        diag_note(c->context, earlier->loc, "the earlier case is here");
        return;
    }
    map_put(c->context, &open->labels, key, value);
    VEC_PUSH(c->context, &group->values, label);
}

/* A local of the switch that is in scope here, and whose declaration runs code; or null. */
static const Variable *initialized_local(const Checker *c, const OpenSwitch *open)
{
    for (const Scope *scope = c->scope; scope != open->outside; scope = scope->parent) {
        for (const Symbol *symbol = scope->latest; symbol; symbol = symbol->previous) {
            if (symbol->kind != SYMBOL_VARIABLE || symbol->may_repeat)
                continue;
            const Variable *variable = symbol->variable;
            if (variable->storage == STORAGE_LOCAL &&
                (variable->initializer || type_is_family(variable->type, FAMILY_RAY_QUERY)))
                return variable;
        }
    }
    return NULL;
}

/* DXC has C++'s rule that no jump passes an initialization. One warning is enough for a switch. */
static void lint_dxc_skipped_initializer(Checker *c, OpenSwitch *open, Loc label)
{
    if (open->has_skipped_initializer || !warning_is_on(c->context, WARNING_NOT_DXC, label))
        return;
    const Variable *variable = initialized_local(c, open);
    if (!variable)
        return;
    open->has_skipped_initializer = true;
    diag_warning(c->context, WARNING_NOT_DXC, label,
                 "DXC does not let a switch jump past the initialization of '%s'",
                 variable->name->text);
    diag_note(c->context, variable->loc, "it is declared here");
    diag_help(c->context, "put braces around the statements that use it");
}

void check_case(Checker *c, OpenSwitch *open, Loc loc, Expr *value)
{
    lint_dxc_skipped_initializer(c, open, loc);
    Stmt *stmt = open->stmt;
    if (!stmt->selection.cases.count || VEC_LAST(&stmt->selection.cases).body.count)
        VEC_PUSH(c->context, &stmt->selection.cases, (SwitchCase){0});
    SwitchCase *group = &VEC_LAST(&stmt->selection.cases);
    if (value) {
        add_label(c, open, group, value);
    } else if (open->default_loc) {
        diag_error(c->context, loc, "this switch already has a 'default'");
        diag_note(c->context, open->default_loc, "the earlier one is here");
    } else {
        open->default_loc = loc;
        group->is_default = true;
    }
}

StmtList *check_switch_body(OpenSwitch *open)
{
    Stmt *stmt = open->stmt;
    return stmt->selection.cases.count ? &VEC_LAST(&stmt->selection.cases).body
                                       : &open->unreachable;
}

Stmt *check_end_switch(Checker *c, OpenSwitch *open, StmtList *before)
{
    frame_pop(c);
    VEC_FOR (i, &open->unreachable) {
        Stmt *stmt = open->unreachable.items[i];
        if (stmt->kind != STMT_VARIABLE)
            continue;
        if (stmt->variable->storage == STORAGE_LOCAL && !stmt->variable->constant)
            stmt->variable->initializer = NULL;
        VEC_PUSH(c->context, before, stmt);
    }
    lint_switch(c, open->stmt);
    return open->stmt;
}

void report_stray_label(Checker *c, Loc loc, const char *label)
{
    if (c->enclosure.in_switch) {
        diag_error(c->context, loc, "'%s' inside a nested statement is not supported", label);
        diag_help(c->context, "put every label directly inside the braces of its switch");
    } else {
        diag_error(c->context, loc, "'%s' is not inside a switch", label);
    }
}

/* The ways in which control can leave a statement, other than by returning. */
typedef uint32_t Exits;
enum { EXIT_END = 1, EXIT_BREAK = 2, EXIT_CONTINUE = 4 };

static Exits exits_of(Checker *c, const Stmt *stmt);

static bool is_always(Checker *c, const Expr *condition, bool truth)
{
    const Scalar *value = evaluate(c, condition);
    return value && scalar_is_true(*value) == truth;
}

static Exits exits_of_list(Checker *c, const StmtList *list)
{
    Exits exits = EXIT_END;
    for (uint32_t i = 0; i < list->count && (exits & EXIT_END); i++)
        exits = (exits & ~(Exits)EXIT_END) | exits_of(c, list->items[i]);
    return exits;
}

static Exits exits_of_branch(Checker *c, const Stmt *stmt)
{
    Exits exits = 0;
    VEC_FOR (i, &stmt->branch.arms) {
        const Arm *arm = &stmt->branch.arms.items[i];
        const Scalar *known = evaluate(c, arm->condition);
        if (known && scalar_is_true(*known))
            return exits | exits_of(c, arm->body);
        if (!known)
            exits |= exits_of(c, arm->body);
    }
    return exits | (stmt->branch.otherwise ? exits_of(c, stmt->branch.otherwise) : EXIT_END);
}

static Exits exits_of_loop(Checker *c, const Stmt *stmt)
{
    Exits body = exits_of(c, stmt->loop.body);
    bool reaches_test = !stmt->loop.tests_last || (body & (EXIT_END | EXIT_CONTINUE));
    bool is_endless = !stmt->loop.condition || is_always(c, stmt->loop.condition, true);
    return (body & EXIT_BREAK) || (reaches_test && !is_endless) ? EXIT_END : 0;
}

static Exits exits_of_switch(Checker *c, const Stmt *stmt)
{
    const Expr *selector = stmt->selection.selector;
    const Scalar *known = evaluate(c, selector);
    Exits exits = 0;
    Exits last = EXIT_END;
    uint32_t labels = 0;
    bool is_covered = false;
    VEC_FOR (i, &stmt->selection.cases) {
        const SwitchCase *group = &stmt->selection.cases.items[i];
        last = exits_of_list(c, &group->body);
        exits |= last;
        labels += group->values.count;
        is_covered |= group->is_default;
        VEC_FOR (j, &group->values)
            is_covered |= known && known->bits == group->values.items[j].bits;
    }
    if (selector->type->kind == TYPE_ENUM && labels >= selector->type->record->scope->count)
        is_covered = true;
    bool ends = !is_covered || (last & EXIT_END) || (exits & EXIT_BREAK);
    return (exits & EXIT_CONTINUE) | (ends ? EXIT_END : 0);
}

static Exits exits_of(Checker *c, const Stmt *stmt)
{
    switch (stmt->kind) {
    case STMT_BLOCK: return exits_of_list(c, &stmt->block);
    case STMT_IF: return exits_of_branch(c, stmt);
    case STMT_LOOP: return exits_of_loop(c, stmt);
    case STMT_SWITCH: return exits_of_switch(c, stmt);
    case STMT_BREAK: return EXIT_BREAK;
    case STMT_CONTINUE: return EXIT_CONTINUE;
    case STMT_RETURN:
    case STMT_DISCARD: return 0;
    default: return EXIT_END;
    }
}

bool statement_can_finish(Checker *c, const Stmt *stmt)
{
    /* Most bodies end in `return`, and need no walk. */
    if (stmt->kind == STMT_BLOCK && stmt->block.count &&
        VEC_LAST(&stmt->block)->kind == STMT_RETURN) {
        assert(!(exits_of(c, stmt) & EXIT_END));
        return false;
    }
    return exits_of(c, stmt) & EXIT_END;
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
