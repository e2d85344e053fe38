/* What orders the accesses of two threads. docs/hidden-faults.md states the rules.
 *
 * Each group has a clock, which every access and barrier advances. For each wave, a few times on it
 * say how much of that wave's past the other threads may rely on. That is coarser than a vector
 * clock, and errs only towards silence. */
#pragma once

#include "runner/watch/history.h"

typedef enum { MEMORY_SHARED, MEMORY_BUFFER, MEMORY_KINDS } RaceMemory;

/* Each is the time of the latest such event, or zero. */
typedef struct {
    uint32_t fenced[MEMORY_KINDS];    /* a barrier for that memory */
    uint32_t synced[MEMORY_KINDS];    /* such a barrier, at or before one where the group met */
    uint32_t published[MEMORY_KINDS]; /* such a barrier, before an atomic */
    uint32_t wave_operation, atomic, shared_store;
    LaneMask storers[MEMORY_KINDS]; /* the lanes that have stored there */
} WaveTimes;

typedef enum { STORE_UNSEEN, STORE_LISTED, STORE_PUBLISHED } StoreProgress;

/* A read of shared memory that is not in the history yet. */
typedef struct {
    PastAccess record;
    LaneMask lanes;
    uint32_t size;
} DeferredRead;

/* A machine's `watch`. */
typedef struct {
    AccessHistory history;
    uint32_t group, clock;
    uint32_t met; /* when the group last met at a barrier */
    WaveTimes *waves;
    uint32_t wave_count, wave_shift;
    bool has_used_device_atomic; /* in this group */

    /* What one group publishes to later ones is remembered for each store of the program, so that
     * it does not grow with the groups. The list has the steps that this group has run, and the
     * first `fenced_count` of them came before a device barrier. */
    uint8_t *store_progress; /* by step */
    uint32_t *listed_stores;
    uint32_t listed_count, fenced_count, published_count;

    /* Shared memory is mostly written between two barriers, and only read between the next two.
     * Such reads race with nothing before them, and the next barrier orders them before all that
     * follows. So they wait here, and reach the history only if a store comes first. */
    bool has_open_shared_store; /* which no barrier has ordered */
    DeferredRead *deferred;
    unsigned char **deferred_places; /* a wave's worth for each */
    uint32_t deferred_count;
} ThreadOrder;

/* The access in hand. Its thread is the first of its wave. */
typedef struct {
    PastAccess record;
    MemoryAccessKind kind;
    RaceMemory memory;
    bool is_coherent;
} PresentAccess;

void order_note_atomic(ThreadOrder *order, const Wave *wave, RaceMemory memory);
void order_note_store(ThreadOrder *order, const Wave *wave, const PresentAccess *store,
                      LaneMask lanes);
/* The part of order_holds for what no barrier of the whole group has ordered. */
bool order_holds_without_meeting(const ThreadOrder *order, const PastAccess *past, bool was_read,
                                 const PresentAccess *present);

/* Whether an access by another thread is sure to come before the present one. */
static ALWAYS_INLINE bool order_holds(const ThreadOrder *order, const PastAccess *past,
                                      bool was_read, const PresentAccess *present)
{
    const WaveTimes *theirs = &order->waves[past->thread >> order->wave_shift];
    /* Each group has shared memory of its own. */
    bool is_settled = past->group != order->group
                          ? present->memory == MEMORY_SHARED
                          : past->time < (was_read ? order->met : theirs->synced[present->memory]);
    return is_settled || order_holds_without_meeting(order, past, was_read, present);
}

/* A clock that has run out stays there, and nothing more is checked in that group. */
static inline uint32_t order_tick(ThreadOrder *order)
{
    order->clock += order->clock < UINT32_MAX;
    return order->clock;
}
