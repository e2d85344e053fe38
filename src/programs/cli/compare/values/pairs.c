/* Pairs the variables of two modules: by name, and those that are left over by where a host would
 * find them. So a module still meets its like when its bindings move, or when its names are gone.
 */

#include "programs/cli/compare/values/contest.h"

#include <string.h>

static uint64_t key_of(const hlspv_run_variable *variable)
{
    uintptr_t address = (uintptr_t)variable;
    return hash_add(EMPTY_HASH, &address, sizeof address);
}

typedef uint64_t PairingKey(RunSession *session, const hlspv_run_variable *variable);

static uint64_t name_key(RunSession *session, const hlspv_run_variable *variable)
{
    uint64_t kind = variable->kind;
    return hash_add(hash_text(variable_name(session, variable)), &kind, sizeof kind);
}

/* The views of a heap of descriptors have one name. */
static uint64_t name_and_shape_key(RunSession *session, const hlspv_run_variable *variable)
{
    uint64_t shape = variable_shape(variable);
    return hash_add(name_key(session, variable), &shape, sizeof shape);
}

static uint64_t slot_key(RunSession *session, const hlspv_run_variable *variable)
{
    (void)session;
    uint32_t slot[] = {variable->kind,     variable->set,       variable->binding,
                       variable->location, variable->component, variable->built_in};
    return hash_add(EMPTY_HASH, slot, sizeof slot);
}

static void add_alias(Contest *contest, const hlspv_run_variable *first,
                      const hlspv_run_variable *second)
{
    const char *wanted = variable_name(&contest->sides[0].loaded, first);
    const char *own = variable_name(&contest->sides[1].loaded, second);
    /* Joined to its flag, a name that begins with `@` is not taken for a response file. */
    if (strcmp(own, wanted) != 0 && second->kind != HLSPV_RUN_OUTPUT && !strchr(own, '='))
        list_add(&contest->sides[1].flags, format_new("--seed-as=%s=%s", own, wanted));
}

static const hlspv_run_variable *variable_at(const Contest *contest, int side, size_t index)
{
    return hlspv_program_variable_at(contest->sides[side].loaded.shaders->program, index);
}

static bool is_free(const Contest *contest, const hlspv_run_variable *variable)
{
    return !hash_map_get(&contest->partners, key_of(variable));
}

/* A resource goes by the first of its views, so each later one is paired with itself. */
static void set_views_aside(Contest *contest, int side)
{
    const hlspv_run_variable *variable;
    for (size_t i = 0; (variable = variable_at(contest, side, i)) != NULL; i++) {
        for (size_t j = 0; j < i && is_free(contest, variable); j++) {
            if (variables_share_memory(variable_at(contest, side, j), variable))
                hash_map_put(&contest->partners, key_of(variable), (uintptr_t)variable);
        }
    }
}

static void pair_by(Contest *contest, PairingKey *key)
{
    RunSession *first = &contest->sides[0].loaded, *second = &contest->sides[1].loaded;
    HashMap waiting = {0}; /* from a key to the index of the first module's variable, plus one */
    const hlspv_run_variable *variable;
    for (size_t i = 0; (variable = variable_at(contest, 0, i)) != NULL; i++) {
        if (is_free(contest, variable) && !hash_map_get(&waiting, key(first, variable)))
            hash_map_put(&waiting, key(first, variable), i + 1);
    }
    for (size_t i = 0; (variable = variable_at(contest, 1, i)) != NULL; i++) {
        size_t found = (size_t)hash_map_get(&waiting, key(second, variable));
        const hlspv_run_variable *other = found ? variable_at(contest, 0, found - 1) : NULL;
        if (!other || !is_free(contest, variable) || !is_free(contest, other))
            continue;
        hash_map_put(&contest->partners, key_of(variable), (uintptr_t)other);
        hash_map_put(&contest->partners, key_of(other), (uintptr_t)variable);
        add_alias(contest, other, variable);
    }
    hash_map_free(&waiting);
}

void pair_variables(Contest *contest)
{
    set_views_aside(contest, 0);
    set_views_aside(contest, 1);
    pair_by(contest, name_and_shape_key);
    pair_by(contest, name_key);
    pair_by(contest, slot_key);
}

/* What tells the elements of an array of resources apart, as `[2]`. */
static const char *subscript(const RunResource *resource)
{
    return resource->name + strcspn(resource->name, "[");
}

size_t partner_resource(const Contest *contest, const RunResource *resource,
                        const RunSession *other)
{
    uint64_t partner = hash_map_get(&contest->partners, key_of(resource->variable));
    for (size_t i = 0; i < other->resource_count; i++) {
        const RunResource *candidate = other->resources[i];
        /* The depth buffer belongs to neither module, and both runs have one variable for it. */
        if (((uintptr_t)candidate->variable == partner ||
             candidate->variable == resource->variable) &&
            strcmp(subscript(candidate), subscript(resource)) == 0)
            return i;
    }
    return SIZE_MAX;
}
