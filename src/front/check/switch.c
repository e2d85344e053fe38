/* Builds a switch statement label by label, as the parser meets them. Labels with no statement
 * between them share one SwitchCase. */
#include "front/check/expression/expression.h"
#include "front/check/lint/lint.h"

struct OpenSwitch {
    Stmt *stmt;
    Map labels; /* the expression of each label, by its value */
    Loc default_loc;
    const Scope *outside;
    bool has_skipped_initializer;
    StmtList unreachable; /* what stands before the first label */
};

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
                     "this switch selects on a 'bool'");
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
    /* A Map's key is a pointer, which may be too small for 64 bits, so the bits are interned as
     * a name. */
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
    /* What stands before the first label never runs, but its variables are in scope in the
     * cases. They move out before the switch, without their initializers. */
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
