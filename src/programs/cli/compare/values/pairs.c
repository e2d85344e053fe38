/* Pairs the variables of two modules: by name, and those that are left over by where a host would
 * find them. So a module still meets its like when its bindings move, or when its names are gone.
 */

#include "programs/cli/compare/values/contest.h"

#include <stdlib.h>
#include <string.h>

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

/* A resource goes by the first of its views. */
static void list_variables(Contest *contest, int side)
{
    Contender *own = &contest->sides[side];
    while (variable_at(contest, side, own->variable_count))
        own->variable_count++;
    own->partners =
        run_keep(&own->loaded, must_allocate_zeros(own->variable_count + 1, sizeof *own->partners));
    for (size_t i = 0; i < own->variable_count; i++) {
        const hlspv_run_variable *variable = variable_at(contest, side, i);
        own->has_constants |= variable->kind == HLSPV_RUN_SPECIALIZATION;
        own->partners[i] = NO_PARTNER;
        for (size_t j = 0; j < i && variable->kind < HLSPV_RUN_INPUT; j++) {
            if (variables_share_memory(variable_at(contest, side, j), variable))
                own->partners[i] = LATER_VIEW;
        }
    }
}

static void pair_by(Contest *contest, PairingKey *key_of)
{
    Contender *first = &contest->sides[0], *second = &contest->sides[1];
    HashMap waiting = {0}; /* from a key to the index of the first module's variable, plus one */
    for (size_t i = first->variable_count; i--;) {
        if (first->partners[i] == NO_PARTNER)
            hash_map_put(&waiting, key_of(&first->loaded, variable_at(contest, 0, i)), i + 1);
    }
    for (size_t i = 0; i < second->variable_count; i++) {
        const hlspv_run_variable *variable = variable_at(contest, 1, i);
        size_t found = (size_t)hash_map_get(&waiting, key_of(&second->loaded, variable));
        if (!found || second->partners[i] != NO_PARTNER || first->partners[found - 1] != NO_PARTNER)
            continue;
        first->partners[found - 1] = i;
        second->partners[i] = found - 1;
        add_alias(contest, variable_at(contest, 0, found - 1), variable);
    }
    hash_map_free(&waiting);
}

/* Of an open array, these are the scalars of one element. */
static KeyedScalars variable_scalars(const hlspv_run_variable *variable)
{
    enum { MOST_BYTES = 1 << 20 };
    if (!variable->type)
        return (KeyedScalars){0};
    const hlspv_run_type *array = open_array(variable->type, &(size_t){0});
    uint64_t size = (uint64_t)variable->type->size + (array ? array->stride : 0);
    return list_scalars(variable->type, (size_t)MIN(size, MOST_BYTES), false);
}

/* Members may move, and one variable may have more. But if each has some that the other lacks, they
 * were most likely renamed, or their names were stripped. */
static bool members_meet_by_name(const hlspv_run_variable *first, const hlspv_run_variable *second)
{
    KeyedScalars lists[2] = {variable_scalars(first), variable_scalars(second)};
    HashMap keys = {0};
    size_t common = 0;
    for (size_t i = 0; i < lists[0].count; i++)
        hash_map_put(&keys, lists[0].items[i].key, 1);
    for (size_t i = 0; i < lists[1].count; i++)
        common += (size_t)hash_map_get(&keys, lists[1].items[i].key);
    hash_map_free(&keys);
    free(lists[0].items);
    free(lists[1].items);
    return common >= MIN(lists[0].count, lists[1].count);
}

static bool all_meet_by_name(const Contest *contest)
{
    const Contender *first = &contest->sides[0];
    for (size_t i = 0; i < first->variable_count; i++) {
        const hlspv_run_variable *partner = variable_at(contest, 1, first->partners[i]);
        if (partner && !members_meet_by_name(variable_at(contest, 0, i), partner))
            return false;
    }
    return true;
}

void pair_variables(Contest *contest)
{
    list_variables(contest, 0);
    list_variables(contest, 1);
    pair_by(contest, name_and_shape_key);
    pair_by(contest, name_key);
    pair_by(contest, slot_key);
    if (all_meet_by_name(contest))
        return;
    for (int side = 0; side < 2; side++)
        list_add(&contest->sides[side].flags, format_new("--seed-by-order"));
}

/* What tells the elements of an array of resources apart, as `[2]`. */
static const char *subscript(const RunResource *resource)
{
    return resource->name + strcspn(resource->name, "[");
}

size_t partner_resource(const Contest *contest, int side, const RunSession *const sessions[2],
                        const RunResource *resource)
{
    /* The depth buffer belongs to neither module, and both runs have one variable for it. */
    const hlspv_run_variable *partner = resource->variable;
    const Contender *own = &contest->sides[side];
    for (size_t i = 0; i < own->variable_count; i++) {
        if (hlspv_program_variable_at(sessions[side]->shaders->program, i) == resource->variable)
            partner =
                hlspv_program_variable_at(sessions[!side]->shaders->program, own->partners[i]);
    }
    for (size_t i = 0; i < sessions[!side]->resource_count; i++) {
        const RunResource *candidate = sessions[!side]->resources[i];
        if (candidate->variable == partner &&
            strcmp(subscript(candidate), subscript(resource)) == 0)
            return i;
    }
    return NO_PARTNER;
}
