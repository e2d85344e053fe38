/* Sets of lanes. */
#pragma once

#include "runner/arithmetic/kernel.h"

#define NO_LANES ((LaneMask){{0, 0}})

/* The place of the lowest bit that is set, of which there must be one. */
static inline uint32_t lowest_set_bit(uint64_t bits)
{
#ifdef __GNUC__
    return (uint32_t)__builtin_ctzll(bits);
#else
    return (uint32_t)highest_bit(bits & (0 - bits));
#endif
}

static inline bool lanes_any(LaneMask a)
{
    return (a.words[0] | a.words[1]) != 0;
}

static inline bool lanes_equal(LaneMask a, LaneMask b)
{
    return a.words[0] == b.words[0] && a.words[1] == b.words[1];
}

static inline bool lanes_have(LaneMask a, uint32_t lane)
{
    return (lane < 64 ? a.words[0] : a.words[1]) >> lane % 64 & 1;
}

static inline void lanes_add(LaneMask *a, uint32_t lane)
{
    a->words[lane / 64] |= (uint64_t)1 << lane % 64;
}

static inline LaneMask lanes_and(LaneMask a, LaneMask b)
{
    return (LaneMask){{a.words[0] & b.words[0], a.words[1] & b.words[1]}};
}

static inline LaneMask lanes_or(LaneMask a, LaneMask b)
{
    return (LaneMask){{a.words[0] | b.words[0], a.words[1] | b.words[1]}};
}

static inline LaneMask lanes_without(LaneMask a, LaneMask b)
{
    return (LaneMask){{a.words[0] & ~b.words[0], a.words[1] & ~b.words[1]}};
}

/* The lanes from 0 up to, and not with, `count`. */
static inline LaneMask lanes_below(uint32_t count)
{
    if (count < 64)
        return (LaneMask){{((uint64_t)1 << count) - 1, 0}};
    return (LaneMask){{UINT64_MAX, count < 128 ? ((uint64_t)1 << (count - 64)) - 1 : UINT64_MAX}};
}

/* The lowest lane, or MOST_LANES if there is none. */
static inline uint32_t lanes_first(LaneMask a)
{
    if (a.words[0])
        return lowest_set_bit(a.words[0]);
    return a.words[1] ? 64 + lowest_set_bit(a.words[1]) : MOST_LANES;
}

/* Removes the lowest lane and gives it; false if there is none. */
static inline bool lanes_take(LaneMask *a, uint32_t *lane)
{
    *lane = lanes_first(*a);
    if (a->words[0])
        a->words[0] &= a->words[0] - 1;
    else
        a->words[1] &= a->words[1] - 1;
    return *lane < MOST_LANES;
}

/* Runs a statement for each lane of a mask, upwards. `lane` is the caller's uint32_t. */
#define FOR_LANES(lane, mask) \
    for (LaneMask lane##_left = (mask); lanes_take(&lane##_left, &(lane));)
