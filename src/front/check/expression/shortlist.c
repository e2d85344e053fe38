/* Narrows a very long list of overloads to those worth weighing, since weighing each at each call
 * would be quadratic. Overloads are filed by the kin of each parameter's type, and an argument
 * converts only to a few kin. */
#include "front/check/declaration/declaration.h"
#include "front/check/expression/expression.h"
#include "front/check/template/template.h"

/* The overloads whose parameter at one position is of one kin. */
typedef struct {
    uint32_t position;
    const void *kin;
    FunctionList functions;
} Shelf;

typedef struct {
    uint32_t filed; /* how many of the list have been filed */
    Set shelves;
    FunctionList variadic; /* whose parameters have no fixed positions */
} Catalogue;

static const void *kin_by_layout(const Type *type)
{
    return MAP_KEY(type->leaf_count);
}

/* All numbers are one kin, and so are the aggregates of one size that convert by their layout.
 * So are the types that depend on a template's parameters, which any argument may fit. */
static const void *kin_of(const Checker *c, const Type *type)
{
    if (type_is_unknown(type))
        return type_error();
    if (type_is_numeric(type) && type->kind != TYPE_ENUM)
        return NULL;
    return type_is_aggregate(type) && takes_any_layout(c, type) ? kin_by_layout(type) : type;
}

static bool is_shelf(const void *item, const void *key)
{
    const Shelf *a = item;
    const Shelf *b = key;
    return a->position == b->position && a->kin == b->kin;
}

static uint32_t hash_shelf(const Shelf *shelf)
{
    return hash_combine(shelf->position, (uintptr_t)shelf->kin);
}

static void file(Checker *c, Catalogue *catalogue, Function *function)
{
    VariableList parameters = function_written_parameters(function);
    VEC_FOR (i, &parameters) {
        if (expanded_pattern(parameters.items[i]->type)) {
            VEC_PUSH(c->context, &catalogue->variadic, function);
            return;
        }
    }
    VEC_FOR (i, &parameters) {
        Shelf key = {.position = i, .kin = kin_of(c, parameters.items[i]->type)};
        Shelf *shelf = set_find(&catalogue->shelves, hash_shelf(&key), is_shelf, &key);
        if (!shelf) {
            shelf = arena_copy(c->context, &key, sizeof key);
            set_add(c->context, &catalogue->shelves, hash_shelf(&key), shelf);
        }
        VEC_PUSH(c->context, &shelf->functions, function);
    }
}

/* Returns how many overloads are on a shelf, and adds them to `into` unless that is null. */
static uint32_t take_shelf(Checker *c, const Catalogue *catalogue, Shelf key, FunctionList *into)
{
    const Shelf *shelf = set_find(&catalogue->shelves, hash_shelf(&key), is_shelf, &key);
    if (!shelf)
        return 0;
    for (uint32_t i = 0; into && i < shelf->functions.count; i++)
        VEC_PUSH(c->context, into, shelf->functions.items[i]);
    return shelf->functions.count;
}

/* As take_shelf, for each shelf that an argument may fit. UINT32_MAX if it may fit any. */
static uint32_t take_fitting(Checker *c, const Catalogue *catalogue, uint32_t position,
                             const Type *type, FunctionList *into)
{
    if (type->kind == TYPE_OBJECT)
        return UINT32_MAX;
    uint32_t count = take_shelf(c, catalogue, (Shelf){position, type_error(), {0}}, into);
    if (type->kind == TYPE_ENUM)
        count += take_shelf(c, catalogue, (Shelf){position, NULL, {0}}, into);
    if (type_is_aggregate(type) && !takes_any_layout(c, type))
        count += take_shelf(c, catalogue, (Shelf){position, kin_by_layout(type), {0}}, into);
    for (; type; type = type->kind == TYPE_STRUCT ? type_base(type) : NULL) {
        if (type->kind == TYPE_STRUCT && type->record->conversions.count)
            return UINT32_MAX;
        count += take_shelf(c, catalogue, (Shelf){position, kin_of(c, type), {0}}, into);
    }
    return count;
}

/* Null the first time that a list is met, for it may have been made for this call alone. */
static Catalogue *catalogue_of(Checker *c, FunctionList candidates)
{
    Catalogue *catalogue = map_get(&c->catalogues, candidates.items);
    if (!catalogue) {
        map_put(c->context, &c->catalogues, candidates.items, NEW(c->context, Catalogue));
        return NULL;
    }
    while (catalogue->filed < candidates.count)
        file(c, catalogue, candidates.items[catalogue->filed++]);
    return catalogue->filed == candidates.count ? catalogue : NULL;
}

FunctionList shortlist(Checker *c, FunctionList candidates, ExprList arguments)
{
    /* A loose `out` argument fits by a conversion the other way, which no shelf describes. */
    Catalogue *catalogue =
        has_rule(c->context, RULE_LOOSE_OUTPUT_ARGUMENTS) ? NULL : catalogue_of(c, candidates);
    if (!catalogue)
        return candidates;
    uint32_t fewest = MANY_OVERLOADS;
    uint32_t best = arguments.count;
    VEC_FOR (i, &arguments) {
        uint32_t count = take_fitting(c, catalogue, i, arguments.items[i]->type, NULL);
        if (count < fewest) {
            fewest = count;
            best = i;
        }
    }
    if (best == arguments.count || catalogue->variadic.count > MANY_OVERLOADS)
        return candidates;
    FunctionList chosen = {0};
    VEC_FOR (i, &catalogue->variadic)
        VEC_PUSH(c->context, &chosen, catalogue->variadic.items[i]);
    take_fitting(c, catalogue, best, arguments.items[best]->type, &chosen);
    return chosen;
}
