/* Name lookup, by the rules of C++: from the innermost scope outwards, through bases and `using
 * namespace` directives, and last among the predeclared names. A name that the source never
 * declared skips every scope, which is how the commonest names, those of built-in types and
 * intrinsics, are found at once.
 *
 * A bare name is one with no `A::` before it. */
#include "front/check/expression/expression.h"

/* One search for a name. */
typedef struct {
    Checker *checker;
    const Name *name;
    LookupKind kind;
    uint32_t horizon;
    bool enters_dependent_bases;
    Symbol *found;
    const Symbol *ambiguous_with; /* another meaning that is as near as `found` */
    bool is_in_template;          /* it is a bare name that a template declares or inherits */
} Lookup;

static Lookup begin_lookup(Checker *c, const Name *name, LookupKind kind)
{
    return (Lookup){.checker = c, .name = name, .kind = kind, .horizon = c->around.horizon};
}

/* The symbol, or a copy of it without the overloads that the horizon hides. */
static Symbol *earlier_overloads(const Lookup *l, Symbol *symbol)
{
    uint32_t count = overloads_before(symbol, l->horizon).count;
    if (count == symbol->functions.count)
        return symbol;
    Symbol *earlier = arena_copy(l->checker->context, symbol, sizeof *symbol);
    earlier->functions.count = count;
    return earlier;
}

/* Looks in this scope alone. If the symbol there is past the horizon, or is no type where one is
 * sought, a struct or an enum that it hides is found instead. */
static Symbol *find_own(const Lookup *l, const Scope *scope)
{
    Symbol *symbol = scope_find(scope, l->name);
    bool has_horizon = scope->kind == SCOPE_NAMESPACE;
    if (symbol && ((has_horizon && symbol->order > l->horizon) ||
                   (l->kind == LOOKUP_TYPE && !symbol_names_type_or_scope(symbol))))
        symbol = map_get(&scope->hidden_tags, l->name);
    if (!symbol || !has_horizon)
        return symbol;
    if (symbol->order > l->horizon)
        return NULL;
    return symbol->kind == SYMBOL_FUNCTIONS ? earlier_overloads(l, symbol) : symbol;
}

/* A member hides those of its bases. A base that depends on a template's parameters was unknown
 * where the template was written, so a bare name does not reach into it. */
static Symbol *find_inherited(const Lookup *l, const Scope *scope, bool is_bare)
{
    if (is_bare && scope->has_dependent_base && !l->enters_dependent_bases)
        return NULL;
    for (const Scope *base = scope->base; base; base = base->base) {
        Symbol *symbol = find_own(l, base);
        if (symbol)
            return symbol;
        if (base->own_name && base->own_name->name == l->name)
            return base->own_name;
    }
    return NULL;
}

/* Adds a meaning that is as near as any found so far. Functions join one set of overloads. */
static void add_result(Lookup *l, Symbol *symbol)
{
    if (!symbol || !l->found) {
        l->found = l->found ? l->found : symbol;
    } else if (symbol->kind == SYMBOL_FUNCTIONS && l->found->kind == SYMBOL_FUNCTIONS) {
        l->found = arena_copy(l->checker->context, l->found, sizeof *symbol);
        l->found->functions = overloads_join(l->checker, l->found->functions, symbol->functions);
    } else if (!symbols_agree(l->found, symbol)) {
        l->ambiguous_with = symbol;
    }
}

static void begin_search(Checker *c)
{
    c->search.count = 0;
    c->search_count++;
}

/* Queues the namespaces that a scope's `using namespace` directives name. Directives may form a
 * cycle, so each namespace is marked as visited. */
static void queue_imports(const Lookup *l, const Scope *scope)
{
    Checker *c = l->checker;
    VEC_FOR (i, &scope->imports) {
        const Import *import = &scope->imports.items[i];
        bool is_late = scope->kind == SCOPE_NAMESPACE && import->order > l->horizon;
        if (is_late || import->scope->last_search == c->search_count)
            continue;
        import->scope->last_search = c->search_count;
        LIMIT_CHECK(c->context, IMPORTS, c->search.count + 1, import->loc);
        VEC_PUSH(c->context, &c->search, import->scope);
    }
}

/* `A::name` follows the directives of a namespace only if it has no such name itself. */
static void find_qualified(Lookup *l, Scope *qualifier)
{
    Checker *c = l->checker;
    l->found = find_own(l, qualifier);
    if (!l->found)
        l->found = find_inherited(l, qualifier, false);
    if (l->found || !qualifier->imports.count)
        return;
    begin_search(c);
    qualifier->last_search = c->search_count;
    queue_imports(l, qualifier);
    VEC_FOR (i, &c->search) {
        Symbol *symbol = find_own(l, c->search.items[i]);
        if (symbol)
            add_result(l, symbol);
        else
            queue_imports(l, c->search.items[i]);
    }
}

static bool encloses(const Scope *outer, const Scope *scope)
{
    while (scope && scope != outer)
        scope = scope->parent;
    return scope;
}

/* As in C++, the names of an imported namespace appear in the nearest namespace that encloses
 * both it and the directive. This adds the results from the queued namespaces, from `first` on,
 * whose names appear in `scope`. */
static void add_imported(Lookup *l, const Scope *scope, uint32_t first)
{
    const Checker *c = l->checker;
    for (uint32_t i = first; scope->kind == SCOPE_NAMESPACE && i < c->search.count; i++) {
        Symbol *symbol = find_own(l, c->search.items[i]);
        if (symbol && encloses(scope, c->search.items[i]))
            add_result(l, symbol);
    }
}

/* A bare name means what the innermost scope that has it says. */
static void find_bare(Lookup *l)
{
    Checker *c = l->checker;
    begin_search(c);
    for (const Scope *scope = c->scope; scope; scope = scope->parent) {
        uint32_t queued = c->search.count;
        if (queued)
            add_imported(l, scope, 0);
        add_result(l, find_own(l, scope));
        if (!l->found && scope->base)
            l->found = find_inherited(l, scope, true);
        if (scope->imports.count) {
            queue_imports(l, scope);
            for (uint32_t i = queued; i < c->search.count; i++)
                queue_imports(l, c->search.items[i]);
            add_imported(l, scope, queued);
        }
        if (l->found) {
            l->is_in_template = scope->is_dependent;
            return;
        }
    }
}

static void find_declared(Lookup *l, Scope *qualifier)
{
    if (!is_declared(l->checker, l->name))
        return;
    if (qualifier)
        find_qualified(l, qualifier);
    else
        find_bare(l);
}

static Symbol *find_builtin_in(const Lookup *l, const Scope *scope)
{
    Checker *c = l->checker;
    return scope->is_predeclared ? predeclared_find(c, scope_full_name(c, scope, l->name)) : NULL;
}

/* Finds a bare name in `vk` or `dx`, if one of them encloses the current scope or has been
 * imported. */
static Symbol *find_imported_builtin(const Lookup *l)
{
    Checker *c = l->checker;
    Symbol *symbol = NULL;
    begin_search(c);
    for (const Scope *scope = c->scope; scope && !symbol; scope = scope->parent) {
        symbol = find_builtin_in(l, scope);
        queue_imports(l, scope);
    }
    for (uint32_t i = 0; !symbol && i < c->search.count; i++) {
        symbol = find_builtin_in(l, c->search.items[i]);
        queue_imports(l, c->search.items[i]);
    }
    return symbol;
}

static Symbol *find(Lookup *l, Scope *qualifier)
{
    Checker *c = l->checker;
    find_declared(l, qualifier);
    Symbol *symbol = l->found;
    if (!symbol && (!qualifier || qualifier == c->global))
        symbol = predeclared_find(c, l->name);
    if (!symbol)
        symbol = qualifier ? find_builtin_in(l, qualifier) : find_imported_builtin(l);
    /* As in DXC, the members of a cbuffer can be named from outside its namespace. */
    if (!symbol && (!qualifier || qualifier == c->global) && l->kind == LOOKUP_ANY)
        symbol = map_get(&c->buffer_members, l->name);
    return symbol;
}

/* A fast path: nearly every bare name means the symbol of that name that was declared last. This
 * walks out to that symbol's scope and tests only the Bloom filters on the way. It returns null
 * if it takes a search to tell: the symbol's scope has ended, a scope in between may have the
 * name too, or a directive or the horizon could change the answer. */
static ALWAYS_INLINE Symbol *find_latest(const Checker *c, const Name *name)
{
    Symbol *symbol = latest_symbol(c, name);
    const Scope *home = symbol ? symbol->home : NULL;
    if (!home)
        return symbol;
    for (const Scope *scope = c->scope; scope != home; scope = scope->parent) {
        if (!scope->parent || scope->name_bits & name_bit(name))
            return NULL;
    }
    if (home->imports.count)
        return NULL;
    uint32_t order = symbol->kind == SYMBOL_FUNCTIONS ? VEC_LAST(&symbol->orders) : symbol->order;
    return home->kind != SCOPE_NAMESPACE || order <= c->around.horizon ? symbol : NULL;
}

Symbol *scope_lookup(Checker *c, Scope *qualifier, const Name *name, LookupKind kind)
{
    Lookup l = begin_lookup(c, name, kind);
    return find(&l, qualifier);
}

static void report_ambiguity(const Lookup *l, Loc loc)
{
    Context *context = l->checker->context;
    diag_warning(context, WARNING_NOT_DXC, loc, "the name '%s' is ambiguous", l->name->text);
    diag_note(context, l->found->loc, "it is taken to mean this");
    diag_note(context, l->ambiguous_with->loc, "but could mean this");
}

/* A name that means nothing else may mean a member of a dependent base. */
static Symbol *find_in_dependent_bases(Lookup *l, Loc loc)
{
    l->enters_dependent_bases = true;
    find_declared(l, NULL);
    if (l->found) {
        Context *context = l->checker->context;
        diag_warning(context, WARNING_NOT_DXC, loc,
                     "'%s' is a member of a base that depends on the template's parameters",
                     l->name->text);
        diag_help(context, "put 'this.' or the base's name and '::' before it");
    }
    return l->found;
}

/* How a symbol that a template declares depends on the template's parameters. As in DXC, a field
 * is as dependent as `this`. */
static Dependence dependence_of(const Symbol *symbol)
{
    if (symbol->kind == SYMBOL_VARIABLE)
        return (Dependence)symbol->variable->dependence;
    if (!symbol->has_fixed_type)
        return DEPENDS_IN_TYPE;
    return symbol->kind == SYMBOL_CONSTANT ? DEPENDS_IN_VALUE : DEPENDS_NOT;
}

static bool is_declared_in_template(const Symbol *symbol)
{
    return symbol->home && symbol->home->is_dependent;
}

#ifndef NDEBUG
/* Whether the full search gives the answer that find_latest gave. */
static bool search_agrees(Checker *c, const Name *name, const Symbol *latest)
{
    Lookup l = begin_lookup(c, name, LOOKUP_ANY);
    return find(&l, NULL) == latest && !l.ambiguous_with &&
           l.is_in_template == is_declared_in_template(latest);
}
#endif

Symbol *scope_lookup_plain(Checker *c, Named *named)
{
    Symbol *symbol = find_latest(c, named->name);
    assert(!symbol || search_agrees(c, named->name, symbol));
    if (symbol && is_declared_in_template(symbol)) {
        named->dependence = dependence_of(symbol);
        c->around.has_named_dependent |= named->dependence != DEPENDS_NOT;
    }
    return symbol;
}

Symbol *scope_lookup_written(Checker *c, Named *named, LookupKind kind)
{
    Lookup l = begin_lookup(c, named->name, kind);
    Symbol *symbol = find(&l, named->qualifier);
    if (l.ambiguous_with)
        report_ambiguity(&l, named->loc);
    if (!symbol && !named->qualifier && c->scope->is_dependent)
        symbol = find_in_dependent_bases(&l, named->loc);
    if (l.is_in_template)
        named->dependence = l.enters_dependent_bases ? DEPENDS_IN_TYPE : dependence_of(symbol);
    c->around.has_named_dependent |= named->dependence != DEPENDS_NOT;
    return symbol;
}

FunctionList scope_lookup_later(Checker *c, const Named *named)
{
    Lookup l = begin_lookup(c, named->name, LOOKUP_ANY);
    l.horizon = UINT32_MAX;
    if (c->around.horizon != l.horizon)
        find_declared(&l, named->qualifier);
    return l.found && l.found->kind == SYMBOL_FUNCTIONS ? l.found->functions : (FunctionList){0};
}

static Symbol *find_member(Checker *c, const Type *type, const Name *name, SymbolKind kind)
{
    if (type->kind != TYPE_STRUCT)
        return NULL;
    Lookup l = begin_lookup(c, name, LOOKUP_ANY);
    find_declared(&l, type->record->scope);
    return l.found && l.found->kind == kind ? l.found : NULL;
}

FunctionList check_find_methods(Checker *c, const Type *type, const Name *name)
{
    const Symbol *symbol = find_member(c, type, name, SYMBOL_FUNCTIONS);
    return symbol ? symbol->functions : (FunctionList){0};
}

Variable *check_find_static(Checker *c, const Type *type, const Name *name)
{
    const Symbol *symbol = find_member(c, type, name, SYMBOL_VARIABLE);
    return symbol ? symbol->variable : NULL;
}

Expr *check_data_member(Checker *c, Loc loc, Expr *object, const Name *name)
{
    /* A field of an unnamed struct member is reached through that member. Most files have none,
     * and skip the lookup. */
    while (c->unnamed_members) {
        const Symbol *symbol = find_member(c, object->type, name, SYMBOL_FIELD);
        if (!symbol || !symbol->through)
            break;
        object = check_member(c, loc, object, symbol->through);
    }
    return check_member(c, loc, object, name);
}

bool check_is_data_member(Checker *c, const Type *type, const Name *name)
{
    return find_member(c, type, name, SYMBOL_FIELD) || check_find_static(c, type, name);
}

bool check_find_field(const Type *type, const Name *name, uint32_t *index)
{
    const Symbol *symbol = scope_find(type->record->scope, name);
    if (!symbol || symbol->kind != SYMBOL_FIELD || symbol->through || symbol->type != type)
        return false;
    *index = symbol->field;
    return true;
}

FunctionList check_find_functions(Checker *c, const Name *name, ExprList arguments)
{
    Lookup l = begin_lookup(c, name, LOOKUP_ANY);
    find_declared(&l, NULL);
    bool are_functions = l.found && l.found->kind == SYMBOL_FUNCTIONS;
    return with_associated_functions(c, are_functions ? l.found->functions : (FunctionList){0},
                                     name, arguments, true);
}
