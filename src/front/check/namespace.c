/* Namespaces, their aliases, and the two kinds of `using` that bring names from one to another. */
#include "front/check/checker.h"
#include "front/check/sighting.h"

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
    SIGHT(c, SIGHTING_USE, loc, name, .symbol = symbol);
    frame_push(c);
    c->scope = symbol->scope;
}

void check_end_namespace(Checker *c)
{
    frame_pop(c);
}

static bool names_namespace(Checker *c, const Named *named)
{
    if (!named->symbol)
        report_undeclared(c, named->loc, named->qualifier, named->name, "namespace");
    else if (named->symbol->kind != SYMBOL_NAMESPACE)
        diag_error(c->context, named->loc, "'%s' is not a namespace", named->name->text);
    return named->symbol && named->symbol->kind == SYMBOL_NAMESPACE;
}

static void import_namespace(Checker *c, Loc loc, Scope *imported)
{
    VEC_FOR (i, &c->scope->imports) {
        if (c->scope->imports.items[i].scope == imported)
            return;
    }
    LIMIT_CHECK(c->context, IMPORTS, c->scope->imports.count + 1, loc);
    VEC_PUSH(c->context, &c->scope->imports, (Import){imported, ++c->symbol_count, loc});
    c->scope->name_bits = UINT64_MAX;
}

void check_using_namespace(Checker *c, const Named *named)
{
    if (names_namespace(c, named))
        import_namespace(c, named->loc, named->symbol->scope);
}

void check_namespace_alias(Checker *c, Loc loc, const Name *alias, const Named *named)
{
    if (!names_namespace(c, named))
        return;
    const Symbol *earlier = scope_find(c->scope, alias);
    if (!earlier || !symbols_agree(earlier, named->symbol))
        scope_declare(c, c->scope, SYMBOL_NAMESPACE, alias, loc)->scope = named->symbol->scope;
}

/* As in C++, `using A::f` brings in the overloads that there are now, and none that come later. */
static void use_functions(Checker *c, const Named *named)
{
    const Symbol *earlier = scope_find(c->scope, named->name);
    FunctionList own = {0};
    if (earlier && earlier->kind == SYMBOL_FUNCTIONS)
        own = earlier->functions;
    FunctionList all = overloads_join(c, own, named->symbol->functions);
    for (uint32_t i = own.count; i < all.count; i++)
        scope_add_function(c, c->scope, named->loc, all.items[i]);
}

/* Declares a copy of the symbol, which keeps the meaning of the original but has its own name
 * and position in the current scope. */
static void use_symbol(Checker *c, const Named *named)
{
    const Symbol *source = named->symbol;
    Symbol *symbol = scope_declare(c, c->scope, source->kind, named->name, named->loc);
    Symbol place = *symbol;
    *symbol = *source;
    symbol->name = place.name;
    symbol->home = place.home;
    symbol->order = place.order;
    symbol->previous = place.previous;
}

/* `using A::S` also brings in a struct or an enum `S` that a variable or a function hides in A. */
static void use_hidden_tag(Checker *c, const Named *named)
{
    const Scope *home = named->symbol->home;
    const Symbol *tag = home ? map_get(&home->hidden_tags, named->name) : NULL;
    if (tag && scope_would_hide_tag(c->scope, named->name))
        map_put(c->context, &c->scope->hidden_tags, named->name, tag);
}

void check_using_name(Checker *c, const Named *named)
{
    const Symbol *source = named->symbol;
    const Symbol *earlier = scope_find(c->scope, named->name);
    if (!source) {
        report_undeclared(c, named->loc, named->qualifier, named->name, "name");
    } else if (source->kind == SYMBOL_INTRINSIC || source->kind == SYMBOL_PREDECLARED) {
        /* Built-in functions and values are found by their full names, so they cannot be copied
         * into a scope. All the predeclared names of their namespace are imported instead. */
        if (named->qualifier && named->qualifier->is_predeclared)
            import_namespace(c, named->loc, predeclared_scope(c, named->qualifier->name));
    } else if (source->kind == SYMBOL_FUNCTIONS) {
        use_functions(c, named);
        use_hidden_tag(c, named);
    } else if (source->is_tag && scope_would_hide_tag(c->scope, named->name)) {
        map_put(c->context, &c->scope->hidden_tags, named->name, source);
    } else if (!earlier || !symbols_agree(earlier, source)) {
        use_symbol(c, named);
        use_hidden_tag(c, named);
    }
}
