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

static uint64_t name_key(RunSession *session, const hlspv_run_variable *variable)
{
    uint64_t kind = variable->kind;
    return hash_add(hash_text(variable_name(session, variable)), &kind, sizeof kind);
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

static void pair_by(Contest *contest, uint64_t (*key)(RunSession *, const hlspv_run_variable *))
{
    RunSession *first = &contest->sides[0].loaded, *second = &contest->sides[1].loaded;
    HashMap *partners = &contest->partners, waiting = {0};
    const hlspv_run_variable *variable;
    for (size_t i = 0; (variable = hlspv_program_variable_at(first->shaders->program, i)) != NULL;
         i++) {
        if (!hash_map_get(partners, key_of(variable)) &&
            !hash_map_get(&waiting, key(first, variable)))
            hash_map_put(&waiting, key(first, variable), i + 1);
    }
    for (size_t i = 0; (variable = hlspv_program_variable_at(second->shaders->program, i)) != NULL;
         i++) {
        size_t found = (size_t)hash_map_get(&waiting, key(second, variable));
        const hlspv_run_variable *other =
            hlspv_program_variable_at(first->shaders->program, found - 1);
        if (!other || hash_map_get(partners, key_of(variable)) ||
            hash_map_get(partners, key_of(other)))
            continue;
        hash_map_put(partners, key_of(variable), (uintptr_t)other);
        hash_map_put(partners, key_of(other), (uintptr_t)variable);
        add_alias(contest, other, variable);
    }
    hash_map_free(&waiting);
}

void pair_variables(Contest *contest)
{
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
