/* Finds two commands of a list that write one file. It keeps hashes and not paths, so that a long
 * list costs a few bytes for each output. */

#include "cli/batch.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct Claim {
    uint64_t path; /* its hash; zero in a free slot */
    uint32_t command, line_number;
} Claim;

static Claim *slot_for(const Claims *claims, uint64_t path)
{
    size_t at = (size_t)(path >> 32) % claims->capacity;
    while (claims->slots[at].path && claims->slots[at].path != path)
        at = (at + 1) % claims->capacity;
    return &claims->slots[at];
}

static void make_room(Claims *claims)
{
    if (claims->count < claims->capacity / 4 * 3)
        return;
    Claims old = *claims;
    claims->capacity = old.capacity / 2 * 3 + 1021;
    claims->slots = must_allocate_zeros(claims->capacity, sizeof *claims->slots);
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.slots[i].path)
            *slot_for(claims, old.slots[i].path) = old.slots[i];
    }
    free(old.slots);
}

/* Returns the first claim on the path, which may be this one. */
static const Claim *claim(Claims *claims, const char *path, Claim wanted)
{
    char *tidy = tidy_new(path);
    wanted.path = hash_text(tidy) | 1;
    free(tidy);
    make_room(claims);
    Claim *slot = slot_for(claims, wanted.path);
    if (!slot->path) {
        *slot = wanted;
        claims->count++;
    }
    return slot;
}

/* A command that is only repeated loses nothing, and neither does a device. */
void claims_add(Claims *claims, const hlspv_job *plan, const char *command, uint64_t line_number,
                String *problem)
{
    Claim wanted = {.command = (uint32_t)hash_text(command), .line_number = (uint32_t)line_number};
    const hlspv_output *output;
    for (size_t i = 0; !problem->length && (output = hlspv_output_at(plan, i)) != NULL; i++) {
        const Claim *first = output->path ? claim(claims, output->path, wanted) : &wanted;
        if (!output->path || first->command == wanted.command || is_stream(output->path))
            continue;
        string_print(problem,
                     "this and line %" PRIu32 " would overwrite one another in '%s'\n"
                     "  help: give each output a name of its own",
                     first->line_number, output->path);
    }
}
