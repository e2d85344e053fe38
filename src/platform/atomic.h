/* The atomic operations that hlspv needs. MSVC has no usable <stdatomic.h>, so these are each
 * compiler's built-ins. Every one both acquires and releases: what a thread wrote before it,
 * another sees after its own operation on the same place. */
#pragma once

#ifdef _MSC_VER
#include <intrin.h>
#endif

/* NOLINTBEGIN(readability-non-const-parameter): the built-ins write through `place`. */

/* Stores the value, and returns the one that it replaced. */
static inline long platform_exchange(long *place, long value)
{
#ifdef _MSC_VER
    return _InterlockedExchange(place, value);
#else
    return __atomic_exchange_n(place, value, __ATOMIC_ACQ_REL);
#endif
}

static inline void *platform_exchange_pointer(void **place, void *value)
{
#ifdef _MSC_VER
    return _InterlockedExchangePointer(place, value);
#else
    return __atomic_exchange_n(place, value, __ATOMIC_ACQ_REL);
#endif
}

/* Adds the amount, and returns the sum. */
static inline long platform_add(long *place, long amount)
{
#ifdef _MSC_VER
    return _InterlockedExchangeAdd(place, amount) + amount;
#else
    return __atomic_add_fetch(place, amount, __ATOMIC_ACQ_REL);
#endif
}

/* NOLINTEND(readability-non-const-parameter) */
