/* Searches a bit set for a run of free numbers, as when bindings or locations are assigned. */
#include "base/bitset.h"

uint32_t bitset_free_run(const BitSet *set, uint32_t start, uint32_t length)
{
    for (uint32_t at = start; at - start < length && at / 64 < set->capacity; at++) {
        if (set->items[at / 64] == UINT64_MAX)
            at |= 63;
        if (bitset_has(set, at))
            start = at + 1;
    }
    return start;
}
