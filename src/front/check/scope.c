/* Scopes, and declaring symbols in them. A scope is a list of symbols with the latest first, and
 * gains a hash table when it grows. Also the error for an undeclared name. */
#include "front/check/declaration/declaration.h"
#include "front/check/sighting.h"

/* The full name of every member repeats that of its scope, so the prefix is cut to this length
 * to keep memory linear. */
enum { LONGEST_PREFIX = 600 };

/* The most symbols that a scope has without a hash table. A block may have more, since its names
 * are nearly always found with no search. */
static uint32_t most_unindexed(const Scope *scope)
{
    return scope->kind == SCOPE_BLOCK ? 32 : 8;
}

Scope *scope_new(Checker *c, ScopeKind kind, Scope *parent)
{
    Scope *scope = NEW(c->context, Scope);
    scope->kind = kind;
    scope->parent = parent;
    scope->is_dependent = parent && parent->is_dependent;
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

bool in_explicit_specialization(const Scope *scope)
{
    return scope->kind == SCOPE_TEMPLATE && !scope->count;
}

static Text spell_in_full(Checker *c, const Scope *scope, const Name *name)
{
    Text text = {.context = c->context};
    text_append_bytes(&text, scope->name->text, MIN(scope->name->length, LONGEST_PREFIX));
    text_append(&text, "::");
    text_append_bytes(&text, name->text, name->length);
    return text;
}

const Name *scope_full_name(Checker *c, const Scope *scope, const Name *name)
{
    if (!scope->name || !name)
        return name;
    Text text = spell_in_full(c, scope, name);
    return name_intern(c->context, text.bytes, text.length);
}

const Name *scope_variable_name(Checker *c, const Scope *scope, const Name *name)
{
    if (scope->kind != SCOPE_STRUCT || !scope->name || !name)
        return scope_full_name(c, scope, name);
    Text text = spell_in_full(c, scope, name);
    return name_unlisted(c->context, text.bytes, text.length);
}

Symbol *scope_find(const Scope *scope, const Name *name)
{
    if (!(scope->name_bits & name_bit(name)))
        return NULL;
    if (scope->index.count)
        return map_get(&scope->index, name);
    Symbol *symbol = scope->latest;
    while (symbol && symbol->name != name)
        symbol = symbol->previous;
    return symbol;
}

/* Adds the latest symbol to the scope's hash table, and the first time all the earlier ones too. */
static void index_latest(Checker *c, Scope *scope)
{
    Symbol *unindexed = scope->index.count ? NULL : scope->latest->previous;
    map_put(c->context, &scope->index, scope->latest->name, scope->latest);
    for (Symbol *symbol = unindexed; symbol; symbol = symbol->previous) {
        if (!map_get(&scope->index, symbol->name))
            map_put(c->context, &scope->index, symbol->name, symbol);
    }
}

/* The symbol of a field or a variable never changes once it is declared, so snapshots can share it.
 */
static Symbol *allocate_symbol(Checker *c, SymbolKind kind)
{
    if (kind == SYMBOL_FIELD || kind == SYMBOL_VARIABLE)
        return allocate_immutable(c->context, sizeof(Symbol));
    return arena_allocate_raw(c->context, sizeof(Symbol));
}

Symbol *scope_add(Checker *c, Scope *scope, SymbolKind kind, const Name *name, Loc loc)
{
    VEC_RESERVE(c->context, &c->latest, name->id + 1);
    Symbol *symbol = allocate_symbol(c, kind);
    *symbol = (Symbol){.kind = kind,
                       .name = name,
                       .home = scope,
                       .loc = loc,
                       .order = ++c->symbol_count,
                       .previous = scope->latest};
    c->latest.items[name->id] = scope->latest = symbol;
    scope->name_bits |= name_bit(name);
    SIGHT(c, SIGHTING_DECLARATION, loc, name, .symbol = symbol);
    if (++scope->count > most_unindexed(scope))
        index_latest(c, scope);
    return symbol;
}

void report_redefinition(Checker *c, const Name *name, Loc loc, Loc earlier)
{
    diag_error(c->context, loc, "'%s' is already defined", name->text);
    diag_note(c->context, earlier, "the earlier definition is here");
}

bool symbol_names_type_or_scope(const Symbol *symbol)
{
    return symbol->kind == SYMBOL_TYPE || symbol->kind == SYMBOL_TEMPLATE ||
           symbol->kind == SYMBOL_NAMESPACE || symbol->kind == SYMBOL_PACK;
}

static bool can_hide_tag(SymbolKind kind)
{
    switch (kind) {
    case SYMBOL_VARIABLE:
    case SYMBOL_FUNCTIONS:
    case SYMBOL_CONSTANT:
    case SYMBOL_FIELD: return true;
    default: return false;
    }
}

bool scope_would_hide_tag(const Scope *scope, const Name *name)
{
    const Symbol *symbol = scope_find(scope, name);
    return symbol && can_hide_tag(symbol->kind) && !map_get(&scope->hidden_tags, name);
}

Symbol *scope_declare(Checker *c, Scope *scope, SymbolKind kind, const Name *name, Loc loc)
{
    Symbol *earlier = is_declared(c, name) ? scope_find(scope, name) : NULL;
    Symbol *symbol = scope_add(c, scope, kind, name, loc);
    if (!earlier)
        return symbol;
    if (earlier->is_tag && !symbol_names_type_or_scope(symbol))
        map_put(c->context, &scope->hidden_tags, name, earlier);
    else if (!earlier->may_repeat)
        report_redefinition(c, name, loc, earlier->loc);
    return symbol;
}

void scope_add_function(Checker *c, Scope *scope, Loc loc, Function *function)
{
    SIGHT(c, SIGHTING_SIGNATURE, function->loc, function->name, .function = function);
    Symbol *symbol = scope_find(scope, function->name);
    if (!symbol || symbol->kind != SYMBOL_FUNCTIONS)
        symbol = scope_declare(c, scope, SYMBOL_FUNCTIONS, function->name, loc);
    VEC_PUSH(c->context, &symbol->functions, function);
    VEC_PUSH(c->context, &symbol->orders, symbol->orders.count ? ++c->symbol_count : symbol->order);
}

bool symbols_agree(const Symbol *first, const Symbol *second)
{
    if (first->kind != second->kind)
        return false;
    switch (first->kind) {
    case SYMBOL_VARIABLE: return first->variable == second->variable;
    case SYMBOL_TYPE: return first->type == second->type;
    case SYMBOL_TEMPLATE: return first->generic == second->generic;
    case SYMBOL_NAMESPACE: return first->scope == second->scope;
    default: return first->loc == second->loc;
    }
}

FunctionList overloads_before(const Symbol *symbol, uint32_t horizon)
{
    FunctionList functions = symbol->functions;
    while (functions.count && symbol->orders.items[functions.count - 1] > horizon)
        functions.count--;
    return functions;
}

FunctionList overloads_join(Checker *c, FunctionList first, FunctionList second)
{
    if (!first.count || first.items == second.items)
        return first.count > second.count ? first : second;
    if (!second.count)
        return first;
    FunctionList joined = first;
    VEC_COPY(c->context, &joined);
    /* Marks the functions of the first list, so that duplicates are found in linear time. */
    c->join_count++;
    VEC_FOR (i, &first)
        first.items[i]->state->last_join = c->join_count;
    VEC_FOR (i, &second) {
        if (second.items[i]->state->last_join != c->join_count)
            VEC_PUSH(c->context, &joined, second.items[i]);
    }
    return joined;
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
        offer_symbols(scope->imports.items[i].scope, speller);
    if (scope->base)
        offer_symbols(scope->base, speller);
}

void report_undeclared(Checker *c, Loc loc, Scope *qualifier, const Name *name, const char *what)
{
    if (qualifier == c->unknown)
        return;
    if (qualifier && qualifier->name)
        diag_error(c->context, loc, "'%s' has no %s '%s'", qualifier->name->text, what, name->text);
    else
        diag_error(c->context, loc, "unknown %s '%s'", what, name->text);
    if (c->context->diagnostics.trial_depth ||
        (!qualifier && explain_foreign_name(c->context, loc, name)))
        return;

    Speller speller = {.word = name->text};
    if (qualifier && qualifier->is_predeclared) {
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
