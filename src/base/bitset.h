/* Sets of small numbers. All zeros is an empty set, and it grows as needed. */
#pragma once

#include "base/vector.h"

typedef VEC(uint64_t) BitSet;

static inline bool bitset_has(const BitSet *set, uint32_t number)
{
    return number / 64 < set->capacity && (set->items[number / 64] >> (number % 64) & 1);
}

static inline void bitset_add(Context *context, BitSet *set, uint32_t number)
{
    VEC_RESERVE(context, set, number / 64 + 1);
    set->items[number / 64] |= (uint64_t)1 << (number % 64);
}

/* The lowest number, from `start` on, that begins `length` numbers outside the set. */
uint32_t bitset_free_run(const BitSet *set, uint32_t start, uint32_t length);
