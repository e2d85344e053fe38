/* A set of bindings as sorted ranges. New ranges wait until the next search, and are then merged in
 * ascending order, so that each insertion has few others to move. */
#include "mapping/interface/binding_ranges.h"

#include <stdlib.h>
#include <string.h>

/* The first range that ends at or after the binding. */
static uint32_t first_reaching(const BindingRanges *ranges, uint64_t binding)
{
    uint32_t low = 0;
    for (uint32_t high = ranges->count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (ranges->items[middle].end < binding)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Inserts a range, and joins it with those that it overlaps or touches. */
static void merge(Context *context, BindingRanges *ranges, BindingRange merged)
{
    uint32_t first = first_reaching(ranges, merged.start);
    uint32_t after = first;
    for (; after < ranges->count && ranges->items[after].start <= merged.end; after++) {
        merged.start = MIN(merged.start, ranges->items[after].start);
        merged.end = MAX(merged.end, ranges->items[after].end);
    }
    VEC_RESERVE(context, ranges, ranges->count + 1);
    memmove(&ranges->items[first + 1], &ranges->items[after],
            (ranges->count - after) * sizeof(BindingRange));
    ranges->items[first] = merged;
    ranges->count = ranges->count + 1 - (after - first);
}

void bindings_take(Context *context, TakenBindings *taken, uint64_t start, uint64_t length)
{
    VEC_PUSH(context, &taken->pending, (BindingRange){start, start + length});
}

static int compare_starts(const void *left, const void *right)
{
    const BindingRange *a = left;
    const BindingRange *b = right;
    return a->start < b->start ? -1 : a->start > b->start;
}

uint64_t bindings_lowest_free(Context *context, TakenBindings *taken, uint64_t start,
                              uint64_t length)
{
    if (taken->pending.count > 1)
        qsort(taken->pending.items, taken->pending.count, sizeof(BindingRange), compare_starts);
    VEC_FOR (i, &taken->pending)
        merge(context, &taken->merged, taken->pending.items[i]);
    taken->pending.count = 0;

    const BindingRanges *ranges = &taken->merged;
    for (uint32_t i = first_reaching(ranges, start);
         i < ranges->count && ranges->items[i].start < start + length; i++)
        start = ranges->items[i].end;
    return start;
}
