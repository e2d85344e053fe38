/* Remembers which line of a list writes each file. That catches two commands with one output, and
 * lets a command wait for an earlier one that generates its source with -P. */

#include "programs/cli/batch/batch.h"

#include <inttypes.h>
#include <stdlib.h>

/* The last part of a path is enough, since a false match only makes a task wait. */
static uint64_t hash_name(const char *path)
{
    char *followed = follow_links(path);
    uint64_t hash = hash_add_any_case(EMPTY_HASH, path_name(followed ? followed : path));
    free(followed);
    return hash;
}

/* The map holds the hash of the first command to claim the file in its high half, and that
 * command's line number in its low half. The same command may claim a file twice, since it writes
 * the same bytes. */
static void claim(Claims *claims, const char *path, Claimant claimant, String *problem)
{
    uint64_t identity = output_identity(path, true);
    if (!identity)
        return;
    uint64_t ours = hash_text(claimant.command) << 32 | (uint32_t)claimant.line_number;
    uint64_t first = hash_map_get(&claims->outputs, identity);
    if (!first)
        hash_map_put(&claims->outputs, identity, ours);
    else if (first >> 32 != ours >> 32)
        string_print(problem,
                     "this and line %" PRIu32 " would overwrite one another in '%s'\n"
                     "  help: give each output a name of its own",
                     (uint32_t)first, path);
}

void claims_add(Claims *claims, const hlspv_job *plan, Claimant claimant, String *problem)
{
    const hlspv_output *output;
    for (size_t i = 0; !problem->length && (output = hlspv_output_at(plan, i)) != NULL; i++) {
        claim(claims, output->path, claimant, problem);
        if (output->path && output->kind == HLSPV_OUTPUT_PREPROCESSED)
            hash_map_put(&claims->generated, hash_name(output->path), claimant.task_number);
    }
}

uint64_t claims_generator(const Claims *claims, const char *path)
{
    return hash_map_get(&claims->generated, hash_name(path));
}

void claims_free(Claims *claims)
{
    hash_map_free(&claims->outputs);
    hash_map_free(&claims->generated);
}
