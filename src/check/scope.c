/* Scopes and lookup. A name that the author never declared skips every scope, which is how the
 * commonest names, those of built-in types and intrinsics, are found at once. */
#include "check/checker.h"

/* Walking this many symbols is quicker than hashing. */
enum { MOST_UNINDEXED = 8 };
/* Every member repeats the name of its scope, so a huge one is cut short. */
enum { LONGEST_PREFIX = 600 };

Scope *scope_new(Checker *c, ScopeKind kind, Scope *parent)
{
    Scope *scope = NEW(c->context, Scope);
    scope->kind = kind;
    scope->parent = parent;
    return scope;
}

Scope *scope_push(Checker *c, ScopeKind kind)
{
    c->scope = scope_new(c, kind, c->scope);
    return c->scope;
}

Scope *scope_home(Scope *scope)
{
    while (scope->kind == SCOPE_TEMPLATE)
        scope = scope->parent;
    return scope;
}

const Name *scope_full_name(Checker *c, const Scope *scope, const Name *name)
{
    if (!scope->name || !name)
        return name;
    return name_format(c->context, "%.*s::%s", LONGEST_PREFIX, scope->name->text, name->text);
}

Symbol *scope_find(const Scope *scope, const Name *name)
{
    if (scope->count > MOST_UNINDEXED)
        return map_get(&scope->index, name);
    Symbol *symbol = scope->latest;
    while (symbol && symbol->name != name)
        symbol = symbol->previous;
    return symbol;
}

Symbol *scope_add(Checker *c, Scope *scope, SymbolKind kind, const Name *name, Loc loc)
{
    Symbol *symbol = NEW(c->context, Symbol);
    symbol->kind = kind;
    symbol->name = name;
    symbol->loc = loc;
    symbol->order = ++c->symbol_count;
    symbol->previous = scope->latest;
    scope->latest = symbol;
    bitset_add(c->context, &c->declared, name->id);

    if (scope->count == MOST_UNINDEXED) {
        for (Symbol *earlier = symbol->previous; earlier; earlier = earlier->previous) {
            if (!map_get(&scope->index, earlier->name))
                map_put(c->context, &scope->index, earlier->name, earlier);
        }
    }
    if (++scope->count > MOST_UNINDEXED)
        map_put(c->context, &scope->index, name, symbol);
    return symbol;
}

void report_redefinition(Checker *c, const Name *name, Loc loc, Loc earlier)
{
    diag_error(c->context, loc, "'%s' is already defined", name->text);
    diag_note(c->context, earlier, "the earlier definition is here");
}

static bool names_type_or_scope(const Symbol *symbol)
{
    return symbol->kind == SYMBOL_TYPE || symbol->kind == SYMBOL_TEMPLATE ||
           symbol->kind == SYMBOL_NAMESPACE;
}

Symbol *scope_declare(Checker *c, Scope *scope, SymbolKind kind, const Name *name, Loc loc)
{
    Symbol *earlier = bitset_has(&c->declared, name->id) ? scope_find(scope, name) : NULL;
    Symbol *symbol = scope_add(c, scope, kind, name, loc);
    if (!earlier)
        return symbol;
    if (earlier->is_tag && !names_type_or_scope(symbol))
        symbol->hidden = earlier;
    else if (!earlier->may_repeat)
        report_redefinition(c, name, loc, earlier->loc);
    return symbol;
}

static Symbol *find_visible(const Checker *c, const Scope *scope, const Name *name, LookupKind kind)
{
    Symbol *symbol = scope_find(scope, name);
    if (symbol && scope->kind == SCOPE_NAMESPACE && symbol->order > c->around.horizon &&
        symbol->kind != SYMBOL_FUNCTIONS)
        symbol = symbol->hidden;
    if (symbol && kind == LOOKUP_TYPE && !names_type_or_scope(symbol))
        symbol = symbol->hidden;
    return symbol;
}

static Symbol *join_overloads(Checker *c, const Symbol *first, const Symbol *second)
{
    Symbol *joined = arena_copy(c->context, first, sizeof *first);
    joined->functions.capacity = joined->functions.count; /* so that growing it makes a copy */
    VEC_FOR (i, &second->functions)
        VEC_PUSH(c->context, &joined->functions, second->functions.items[i]);
    return joined;
}

/* Namespaces may import each other in a cycle, so each search marks where it has been. */
static Symbol *find_in_imports(Checker *c, Scope *start, const Name *name, LookupKind kind)
{
    Symbol *found = NULL;
    start->last_search = ++c->search_count;
    c->search.count = 0;
    VEC_PUSH(c->context, &c->search, start);
    VEC_FOR (i, &c->search) {
        const Scope *scope = c->search.items[i];
        LIMIT_CHECK(c->context, IMPORTS, i, start->latest ? start->latest->loc : NO_LOC);
        Symbol *symbol = find_visible(c, scope, name, kind);
        if (symbol && !found && (symbol->kind != SYMBOL_FUNCTIONS || scope->kind == SCOPE_STRUCT))
            return symbol;
        if (symbol && symbol->kind == SYMBOL_FUNCTIONS)
            found = found ? join_overloads(c, found, symbol) : symbol;
        VEC_FOR (j, &scope->imports) {
            Scope *imported = scope->imports.items[j];
            if (imported->last_search != c->search_count) {
                imported->last_search = c->search_count;
                VEC_PUSH(c->context, &c->search, imported);
            }
        }
    }
    return found;
}

static Symbol *find_with_imports(Checker *c, Scope *scope, const Name *name, LookupKind kind)
{
    return scope->imports.count ? find_in_imports(c, scope, name, kind)
                                : find_visible(c, scope, name, kind);
}

static Symbol *find_declared(Checker *c, Scope *qualifier, const Name *name, LookupKind kind)
{
    if (!bitset_has(&c->declared, name->id))
        return NULL;
    if (qualifier)
        return find_with_imports(c, qualifier, name, kind);
    for (Scope *scope = c->scope; scope; scope = scope->parent) {
        Symbol *symbol = find_with_imports(c, scope, name, kind);
        if (symbol)
            return symbol;
    }
    return NULL;
}

Symbol *scope_lookup(Checker *c, Scope *qualifier, const Name *name, LookupKind kind)
{
    Symbol *symbol = find_declared(c, qualifier, name, kind);
    if (!symbol && (!qualifier || qualifier == c->global))
        symbol = predeclared_find(c, name);
    if (!symbol && c->vulkan && (qualifier ? qualifier == c->vulkan : c->sees_vulkan))
        symbol = predeclared_find(c, scope_full_name(c, c->vulkan, name));
    return symbol;
}

static void offer_symbols(const Scope *scope, Speller *speller)
{
    for (const Symbol *symbol = scope->latest; symbol; symbol = symbol->previous)
        speller_offer(speller, symbol->name->text);
}

static void offer_scope(const Scope *scope, Speller *speller)
{
    offer_symbols(scope, speller);
    VEC_FOR (i, &scope->imports)
        offer_symbols(scope->imports.items[i], speller);
}

void report_undeclared(Checker *c, Loc loc, Scope *qualifier, const Name *name, const char *what)
{
    if (qualifier == c->unknown)
        return;
    if (qualifier && qualifier->name)
        diag_error(c->context, loc, "'%s' has no %s '%s'", qualifier->name->text, what, name->text);
    else
        diag_error(c->context, loc, "unknown %s '%s'", what, name->text);
    if (c->context->diagnostics.trial_depth)
        return;

    Speller speller = {.word = name->text};
    if (qualifier && qualifier == c->vulkan) {
        speller.word = scope_full_name(c, qualifier, name)->text;
        predeclared_offer_names(c, &speller);
    } else if (qualifier) {
        offer_scope(qualifier, &speller);
    } else {
        for (const Scope *scope = c->scope; scope; scope = scope->parent)
            offer_scope(scope, &speller);
        predeclared_offer_names(c, &speller);
    }
    diag_suggest(c->context, &speller);
}

static Symbol *find_member(Checker *c, const Type *type, const Name *name, SymbolKind kind)
{
    if (type->kind != TYPE_STRUCT)
        return NULL;
    Symbol *symbol = find_declared(c, type->record->scope, name, LOOKUP_ANY);
    return symbol && symbol->kind == kind ? symbol : NULL;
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
    if (!symbol || symbol->kind != SYMBOL_FIELD || symbol->through)
        return false;
    *index = symbol->field;
    return true;
}

FunctionList check_find_functions(Checker *c, const Name *name)
{
    const Symbol *symbol = find_declared(c, NULL, name, LOOKUP_ANY);
    return symbol && symbol->kind == SYMBOL_FUNCTIONS ? symbol->functions : (FunctionList){0};
}

void check_begin_namespace(Checker *c, Loc loc, const Name *name)
{
    Symbol *symbol = scope_find(c->scope, name);
    if (!symbol && c->scope == c->global)
        symbol = predeclared_find(c, name);
    if (!symbol || symbol->kind != SYMBOL_NAMESPACE) {
        symbol = scope_declare(c, c->scope, SYMBOL_NAMESPACE, name, loc);
        symbol->scope = scope_new(c, SCOPE_NAMESPACE, c->scope);
        symbol->scope->name = scope_full_name(c, c->scope, name);
    }
    frame_push(c);
    c->scope = symbol->scope;
    c->sees_vulkan |= c->scope == c->vulkan;
}

void check_end_namespace(Checker *c)
{
    frame_pop(c);
}

static void add_import(Checker *c, Loc loc, Scope *imported)
{
    VEC_FOR (i, &c->scope->imports) {
        if (c->scope->imports.items[i] == imported)
            return;
    }
    LIMIT_CHECK(c->context, IMPORTS, c->scope->imports.count + 1, loc);
    VEC_PUSH(c->context, &c->scope->imports, imported);
}

static bool names_namespace(Checker *c, const Named *named)
{
    if (!named->symbol)
        report_undeclared(c, named->loc, named->qualifier, named->name, "namespace");
    else if (named->symbol->kind != SYMBOL_NAMESPACE)
        diag_error(c->context, named->loc, "'%s' is not a namespace", named->name->text);
    return named->symbol && named->symbol->kind == SYMBOL_NAMESPACE;
}

void check_using_namespace(Checker *c, const Named *named)
{
    if (names_namespace(c, named)) {
        add_import(c, named->loc, named->symbol->scope);
        c->sees_vulkan |= named->symbol->scope == c->vulkan;
    }
}

void check_namespace_alias(Checker *c, Loc loc, const Name *alias, const Named *named)
{
    if (names_namespace(c, named))
        scope_declare(c, c->scope, SYMBOL_NAMESPACE, alias, loc)->scope = named->symbol->scope;
}

void check_using_name(Checker *c, const Named *named)
{
    const Symbol *source = named->symbol;
    if (!source) {
        report_undeclared(c, named->loc, named->qualifier, named->name, "name");
        return;
    }
    Symbol *symbol = scope_find(c->scope, named->name);
    if (symbol == source || source->kind == SYMBOL_FIELD)
        return;
    if (source->kind == SYMBOL_INTRINSIC || source->kind == SYMBOL_PREDECLARED) {
        c->sees_vulkan |= named->qualifier == c->vulkan;
        return;
    }
    if (symbol && symbol->kind == SYMBOL_FUNCTIONS && source->kind == SYMBOL_FUNCTIONS) {
        symbol->functions = join_overloads(c, symbol, source)->functions;
        return;
    }
    if (symbol && symbol->loc == source->loc)
        return; /* said twice */

    symbol = scope_declare(c, c->scope, source->kind, named->name, named->loc);
    Symbol place = *symbol;
    *symbol = *source;
    symbol->name = place.name;
    symbol->order = place.order;
    symbol->previous = place.previous;
    if (symbol->kind == SYMBOL_FUNCTIONS)
        symbol->functions.capacity = symbol->functions.count;
}
