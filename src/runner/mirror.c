/* Finds the caller's memory that a shader may write, copies it for a thread, and merges the copies.
 */
#include "runner/mirror.h"

#include "runner/image/texel.h"
#include "runner/watch/history.h"

#include <string.h>

/* A range keeps its alignment in a mirror, so the race check sees the same units in both. Mirrors
 * begin at a page of that check, so that theirs can be compared. */
enum { RANGE_ALIGNMENT = 16, MIRROR_ALIGNMENT = HISTORY_PAGE_UNITS * sizeof(uint32_t) };

/* ---- Planning ---- */

/* The race check does not follow what is only read, so no range may be another name for one that is
 * written. */
static bool add_range(MirrorPlan *plan, void *bytes, size_t size, bool is_written)
{
    if (!bytes || !size)
        return true;
    uintptr_t start = (uintptr_t)bytes;
    for (uint32_t i = 0; i < plan->range_count; i++) {
        const ReachedRange *other = &plan->ranges[i];
        uintptr_t other_start = (uintptr_t)other->bytes;
        if ((is_written || other->is_written) && start < other_start + other->size &&
            other_start < start + size)
            return false;
    }
    if (plan->range_count == MOST_RANGES)
        return false;
    uint64_t offset = round_up(plan->size, RANGE_ALIGNMENT) + start % RANGE_ALIGNMENT;
    plan->ranges[plan->range_count++] = (ReachedRange){bytes, size, (size_t)offset, is_written};
    plan->size = is_written ? offset + size : plan->size;
    return true;
}

static bool add_descriptor(MirrorPlan *plan, const hlspv_run_descriptor *descriptor,
                           bool is_written)
{
    const hlspv_run_image *image = descriptor->image;
    /* Nor does it follow texels that are less than whole words. */
    if (image && is_written && (texel_format(image->format)->size | (uintptr_t)image->texels) % 4)
        return false;
    return add_range(plan, descriptor->bytes, descriptor->size, is_written) &&
           (!image || add_range(plan, image->texels, image->size, is_written));
}

static bool has_addresses(const RunModule *module)
{
    for (uint32_t id = 1; id < module->bound; id++) {
        const RunType *type = module->ids[id].type;
        if (type && type->storage == SpvStorageClassPhysicalStorageBuffer)
            return true;
    }
    return false;
}

bool mirror_plan(MirrorPlan *plan, const Machine *machine)
{
    for (uint32_t i = 0; i < machine->program->variable_count; i++) {
        bool is_written = machine->program->variables[i].description.is_written;
        for (uint32_t j = 0; j < machine->bound[i].count; j++) {
            const hlspv_run_descriptor *descriptor = machine->bound[i].elements[j];
            if (descriptor && !add_descriptor(plan, descriptor, is_written))
                return false;
        }
    }
    plan->has_regions = machine->state.region_count && has_addresses(&machine->program->module);
    for (size_t i = 0; plan->has_regions && i < machine->state.region_count; i++) {
        if (!add_range(plan, machine->state.regions[i].bytes, machine->state.regions[i].size, true))
            return false;
    }
    plan->size = round_up(plan->size, MIRROR_ALIGNMENT);
    return true;
}

/* ---- Copying ---- */

/* Returns the copy of the written range that begins at `bytes`. */
static void *copy_range(const MirrorPlan *plan, unsigned char *mirror, void *bytes, size_t size)
{
    for (uint32_t i = 0; size && i < plan->range_count; i++) {
        if (plan->ranges[i].bytes == bytes)
            return memcpy(mirror + plan->ranges[i].offset, bytes, size);
    }
    return bytes;
}

static const hlspv_run_descriptor *copy_descriptor(const MirrorPlan *plan, Machine *machine,
                                                   unsigned char *mirror,
                                                   const hlspv_run_descriptor *descriptor)
{
    hlspv_run_descriptor *copy = machine_allocate(machine, 1, sizeof *copy);
    hlspv_run_image *image = machine_allocate(machine, 1, sizeof *image);
    if (!copy || !image)
        return NULL;
    *copy = *descriptor;
    copy->bytes = copy_range(plan, mirror, copy->bytes, copy->size);
    if (copy->image) {
        *image = *copy->image;
        image->texels = copy_range(plan, mirror, image->texels, image->size);
        copy->image = image;
    }
    return copy;
}

static void copy_regions(const MirrorPlan *plan, Machine *machine, unsigned char *mirror)
{
    hlspv_run_state *state = &machine->state;
    hlspv_run_region *regions = machine_allocate(machine, state->region_count, sizeof *regions);
    for (size_t i = 0; regions && i < state->region_count; i++) {
        regions[i] = state->regions[i];
        regions[i].bytes = copy_range(plan, mirror, regions[i].bytes, regions[i].size);
    }
    state->regions = regions;
}

unsigned char *mirror_attach(const MirrorPlan *plan, Machine *machine)
{
    unsigned char *mirror = machine_allocate(machine, plan->size + MIRROR_ALIGNMENT, 1);
    if (!mirror)
        return NULL;
    mirror += (0 - (uintptr_t)mirror) % MIRROR_ALIGNMENT;
    for (uint32_t i = 0; i < machine->program->variable_count; i++) {
        const BoundDescriptors *bound = &machine->bound[i];
        for (uint32_t j = 0; j < bound->count; j++) {
            if (bound->elements[j] && machine->program->variables[i].description.is_written)
                bound->elements[j] = copy_descriptor(plan, machine, mirror, bound->elements[j]);
        }
    }
    if (plan->has_regions)
        copy_regions(plan, machine, mirror);
    return machine->record->is_raised ? NULL : mirror;
}

/* ---- Merging ---- */

enum { BLOCK_SIZE = 1024 };

static void merge_block(unsigned char *bytes, size_t size, unsigned char *const *mirrors,
                        uint32_t count, size_t offset)
{
    unsigned char before[BLOCK_SIZE];
    memcpy(before, bytes, size);
    for (uint32_t i = 0; i < count; i++) {
        const unsigned char *after = mirrors[i] + offset;
        if (!memcmp(before, after, size))
            continue;
        for (size_t at = 0; at < size; at++)
            bytes[at] ^= before[at] ^ after[at];
    }
}

void mirrors_merge(const MirrorPlan *plan, unsigned char *const *mirrors, uint32_t count)
{
    for (uint32_t i = 0; i < plan->range_count; i++) {
        const ReachedRange *range = &plan->ranges[i];
        for (size_t at = 0; range->is_written && at < range->size; at += BLOCK_SIZE)
            merge_block(range->bytes + at, MIN(range->size - at, (size_t)BLOCK_SIZE), mirrors,
                        count, range->offset + at);
    }
}
