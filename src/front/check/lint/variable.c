/* Warnings about variables that hide others, are never used, or are initialized from themselves. */
#include "front/check/declaration/declaration.h"
#include "front/check/lint/lint.h"

static void lint_leaked_variable(Checker *c, Loc loc, const Name *name)
{
    const Symbol *earlier = scope_find(c->scope, name);
    if (earlier && earlier->kind == SYMBOL_VARIABLE &&
        lint_is_on(c, WARNING_FOR_REDEFINITION, loc)) {
        diag_warning(c->context, WARNING_FOR_REDEFINITION, loc,
                     "'%s' is declared again in one scope, since before HLSL 2021 a loop's "
                     "variable outlives it",
                     name->text);
        diag_note(c->context, earlier->loc, "from here on it hides this one");
    }
}

void lint_shadowing(Checker *c, Loc loc, const Name *name)
{
    if (c->enclosure.in_leaking_for)
        lint_leaked_variable(c, loc, name);
    if (!lint_is_on(c, WARNING_SHADOW, loc) || scope_find(c->scope, name))
        return;
    const Symbol *outer = scope_lookup(c, NULL, name, LOOKUP_ANY);
    if (!outer ||
        !(outer->kind == SYMBOL_VARIABLE || (outer->kind == SYMBOL_FIELD && check_this(c))))
        return;
    diag_warning(c->context, WARNING_SHADOW, loc, "'%s' hides %s of that name", name->text,
                 outer->kind == SYMBOL_FIELD  ? "a member"
                 : outer->variable->is_global ? "a global"
                                              : "a local");
    diag_note(c->context, outer->loc, "it is declared here");
}

/* The node at which an expression reads the variable, or null. A subexpression that may write the
 * variable first is skipped. */
static const Expr *find_read(const Expr *expr, const Variable *variable)
{
    if (expr->kind == EXPR_VARIABLE)
        return expr->variable == variable ? expr : NULL;
    if (expr->kind == EXPR_ASSIGN || expr->kind == EXPR_COMMA)
        return NULL;
    bool is_call = expr->kind == EXPR_CALL || expr->kind == EXPR_INTRINSIC;
    for (uint32_t i = 0; expr_operand(expr, i); i++) {
        const Expr *operand = expr_operand(expr, i);
        if (is_call && operand->is_place && variable->is_written)
            continue;
        const Expr *read = find_read(operand, variable);
        if (read)
            return read;
    }
    return NULL;
}

void lint_initializer(Checker *c, const Variable *variable)
{
    if (!variable->is_named || variable->storage != STORAGE_LOCAL)
        return;
    const Expr *read = find_read(variable->initializer, variable);
    /* DXC looks only at scalars, and takes `int x = x` to mean that no value is wanted. */
    bool is_dxc = variable->type->kind == TYPE_SCALAR && read != variable->initializer;
    Warning warning = is_dxc ? WARNING_SELF_INITIALIZED : WARNING_UNINITIALIZED;
    if (read && lint_is_on(c, warning, read->loc)) {
        diag_warning(c->context, warning, read->loc, "'%s' is read in its own initializer",
                     variable->name->text);
        diag_help(c->context, "its name already hides any outer '%s' here", variable->name->text);
    }
}

static void lint_unused(Checker *c, Warning warning, const Variable *variable)
{
    if (!variable->is_named && variable->type->kind != TYPE_ERROR &&
        !attribute_find(variable->annotations, ATTRIBUTE_MAYBE_UNUSED) &&
        lint_is_on(c, warning, variable->loc))
        diag_warning(c->context, warning, variable->loc, "'%s' is never used",
                     variable->name->text);
}

static Warning unused_warning(const Variable *variable)
{
    return variable->storage == STORAGE_PARAMETER ? WARNING_UNUSED_PARAMETER
                                                  : WARNING_UNUSED_VARIABLE;
}

/* A scope lists its symbols newest first, so they are reversed to warn in the order of the
 * source. */
void lint_unused_variables(Checker *c, const Scope *scope)
{
    VariableList unused = {0};
    for (const Symbol *symbol = scope->latest; symbol; symbol = symbol->previous) {
        if (symbol->kind != SYMBOL_VARIABLE || symbol->variable->is_named)
            continue;
        if (lint_is_on(c, unused_warning(symbol->variable), symbol->loc))
            VEC_PUSH(c->context, &unused, symbol->variable);
    }
    while (unused.count) {
        const Variable *variable = VEC_POP(&unused);
        lint_unused(c, unused_warning(variable), variable);
    }
}

static void lint_unused_constants(Checker *c)
{
    VEC_FOR (i, &c->unit->globals) {
        const Variable *variable = c->unit->globals.items[i];
        if (variable->storage == STORAGE_STATIC && variable->constant && !variable->is_named &&
            variable->full_name == variable->name && is_in_main_file(c, variable->loc))
            lint_unused(c, WARNING_UNUSED_CONSTANT, variable);
    }
}

static void lint_unused_functions(Checker *c)
{
    VEC_FOR (i, &c->unit->functions) {
        const Function *function = c->unit->functions.items[i];
        if ((function->qualifiers & QUALIFIER_STATIC) && !function->state->is_named &&
            !function->annotations && function->state->home->kind == SCOPE_NAMESPACE &&
            is_in_main_file(c, function->loc)) {
            diag_warning(c->context, WARNING_UNUSED_FUNCTION, function->loc, "'%s' is never called",
                         function->full_name->text);
        }
    }
}

/* Unused declarations are warned of only in the main file, since a header declares more than any
 * one shader uses. */
void lint_unused_globals(Checker *c)
{
    if (lint_is_on(c, WARNING_UNUSED_CONSTANT, NO_LOC))
        lint_unused_constants(c);
    if (lint_is_on(c, WARNING_UNUSED_FUNCTION, NO_LOC))
        lint_unused_functions(c);
}
