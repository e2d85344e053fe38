/* Argument-dependent lookup: as in C++, a call `f(x)` also finds the functions `f` in the
 * namespace of the type of x, of its bases, and of its template arguments. Checker.search is the
 * work list of the structs and enums that have been met. */
#include "front/check/declaration/declaration.h"
#include "front/check/template/template.h"

typedef struct {
    Checker *checker;
    const Name *name;
    uint32_t horizon;
    FunctionList functions;
    bool has_builtin; /* a vector, a matrix or an object, which belong to the global namespace */
} Association;

/* Says whether this search has yet to visit the scope. */
static bool visit(Checker *c, Scope *scope)
{
    bool is_new = scope->last_search != c->search_count;
    scope->last_search = c->search_count;
    return is_new;
}

static FunctionList functions_in(const Association *a, const Scope *scope)
{
    const Symbol *symbol = scope_find(scope, a->name);
    if (!symbol || symbol->kind != SYMBOL_FUNCTIONS)
        return (FunctionList){0};
    return overloads_before(symbol, a->horizon);
}

static void associate_namespace(Association *a, Scope *scope)
{
    while (scope->kind != SCOPE_NAMESPACE)
        scope = scope->parent;
    if (visit(a->checker, scope))
        a->functions = overloads_join(a->checker, a->functions, functions_in(a, scope));
}

/* Queues the structs and enums that the type is made from. */
static void associate_type(Association *a, const Type *type)
{
    Checker *c = a->checker;
    for (; type; type = type->element) {
        a->has_builtin |=
            type->kind == TYPE_VECTOR || type->kind == TYPE_MATRIX || type->kind == TYPE_OBJECT;
        if (type->record && visit(c, type->record->scope))
            VEC_PUSH(c->context, &c->search, type->record->scope);
    }
}

static void associate_arguments(Association *a, TemplateArguments arguments)
{
    VEC_FOR (i, &arguments) {
        const TemplateArgument *argument = &arguments.items[i];
        if (argument->kind == ARGUMENT_TYPE)
            associate_type(a, argument->type);
        else if (argument->kind == ARGUMENT_PACK)
            associate_arguments(a, argument->pack->arguments);
    }
}

static void associate_record(Association *a, Scope *scope)
{
    associate_namespace(a, scope);
    if (scope->base)
        associate_type(a, scope->base->type);
    if (scope->type->record->instance)
        associate_arguments(a, scope->type->record->instance->arguments);
}

static bool has_same_parameters(FunctionList functions, const Function *function)
{
    VEC_FOR (i, &functions) {
        if (same_parameters(functions.items[i], function))
            return true;
    }
    return false;
}

/* Adds the global functions, except those that have the parameters of one already found. A
 * namespace often repeats a global function for a type such as `float3`, and the call then means
 * the namespace's own and is not ambiguous. */
static void associate_builtins(Association *a)
{
    Checker *c = a->checker;
    FunctionList globals = functions_in(a, c->global);
    if (!globals.count || globals.items == a->functions.items || !a->functions.count) {
        associate_namespace(a, c->global);
        return;
    }
    FunctionList others = {0};
    VEC_FOR (i, &globals) {
        if (!has_same_parameters(a->functions, globals.items[i]))
            VEC_PUSH(c->context, &others, globals.items[i]);
    }
    a->functions = overloads_join(c, a->functions, others);
}

FunctionList with_associated_functions(Checker *c, FunctionList functions, const Name *name,
                                       ExprList arguments, bool is_dependent)
{
    if (!is_declared(c, name))
        return functions;
    Association a = {.checker = c, .name = name, .functions = functions};
    a.horizon = is_dependent && c->scope->is_dependent ? UINT32_MAX : c->around.horizon;
    c->search.count = 0;
    c->search_count++;
    VEC_FOR (i, &arguments)
        associate_type(&a, arguments.items[i]->type);
    VEC_FOR (i, &c->search)
        associate_record(&a, c->search.items[i]);
    if (a.has_builtin)
        associate_builtins(&a);
    return a.functions;
}
