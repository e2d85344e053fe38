/* Variables that are views of one resource. A module has a second variable, `NAME.words`, to reach
 * a byte-address buffer by another width. It has one for each type that a heap of descriptors is
 * read as, and some compilers repeat those. */

#include "programs/cli/run/session.h"

#include <string.h>

static const char view_suffix[] = ".words";

static uint64_t add_shape(uint64_t hash, const hlspv_run_type *type, uint32_t *budget)
{
    if (!type || !*budget)
        return hash;
    --*budget;
    uint32_t facts[] = {type->kind, type->count, type_is_number(type) ? type->size : 0};
    hash = add_shape(hash_add(hash, facts, sizeof facts), type->element, budget);
    for (uint32_t i = 0; type->kind == HLSPV_RUN_STRUCT && i < type->count && *budget; i++) {
        const hlspv_run_member *member = &type->members[i];
        hash = add_shape(hash_add(hash, member->name, strlen(member->name)), member->type, budget);
    }
    return hash;
}

uint64_t variable_shape(const hlspv_run_variable *variable)
{
    uint32_t facts[] = {variable->dimension, variable->format, variable->is_arrayed != 0};
    uint32_t budget = 256;
    return add_shape(hash_add(EMPTY_HASH, facts, sizeof facts), variable->type, &budget);
}

size_t viewed_name_length(const hlspv_run_variable *variable)
{
    bool is_view =
        variable->kind == HLSPV_RUN_STORAGE_BUFFER && text_ends_with(variable->name, view_suffix);
    return strlen(variable->name) - (is_view ? strlen(view_suffix) : 0);
}

bool variables_share_memory(const hlspv_run_variable *first, const hlspv_run_variable *second)
{
    size_t length = viewed_name_length(first);
    if (first->kind != second->kind || length != viewed_name_length(second) ||
        memcmp(first->name, second->name, length) != 0)
        return false;
    if (text_ends_with(first->name, "DescriptorHeap") && !second->name[length])
        return variable_shape(first) == variable_shape(second);
    return first->name[length] || second->name[length];
}

bool is_memory_written(const RunShader *shader, const hlspv_run_variable *variable)
{
    bool is_written = variable->is_written;
    const hlspv_run_variable *other;
    for (size_t i = 0;
         !is_written && (other = hlspv_program_variable_at(shader->program, i)) != NULL; i++)
        is_written = other->is_written && variables_share_memory(variable, other);
    return is_written;
}
