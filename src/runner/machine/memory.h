/* Finding the bytes that pointers lead to, in groupshared memory, buffers and regions. */
#pragma once

#include "base/byte_order.h"
#include "runner/machine/registers.h"

/* One access by the active lanes of a wave. */
typedef struct {
    LaneAccess access; /* for the scalar in hand */
    LaneMask wanted;
    bool is_watched;
    bool is_whole; /* every lane of the wave takes part, and is within bounds */
    const uint32_t *pointers;
    uint64_t least_room;
    unsigned char *starts[MOST_LANES];
    uint64_t rooms[MOST_LANES]; /* the bytes from each start to the end of its memory */
    unsigned char *places[MOST_LANES];
} MemoryReach;

/* Runs a statement for each `lane` of `reach->access`. A whole wave gets a plain loop, which is far
 * quicker than to pick the lanes out of a mask. */
#define FOR_REACHED_LANES(wave, reach, statement)                                             \
    do {                                                                                      \
        if ((reach)->is_whole) {                                                              \
            for (size_t lane = 0, lane_count = (wave)->lane_count; lane < lane_count; lane++) \
                statement;                                                                    \
        } else {                                                                              \
            uint32_t lane;                                                                    \
            FOR_LANES (lane, (reach)->access.lanes)                                           \
                statement;                                                                    \
        }                                                                                     \
    } while (0)

/* Follows the pointer of each of some lanes, to a value whose scalars end within `extent` bytes.
 * False if the wave has stopped. */
bool memory_begin(Wave *wave, MemoryReach *reach, RunRegister pointer, MemoryAccessKind kind,
                  LaneMask lanes, uint32_t extent);
/* Fills `reach->access` for one scalar of the pointee. A lane for which that is out of bounds is at
 * fault, or else is left out. False if the wave has stopped. */
bool memory_reach_scalar(Wave *wave, MemoryReach *reach, uint32_t offset, uint32_t size,
                         const void *stored);

/* Each size is spelled out, so that it becomes one load or store and no call. */
static inline uint64_t memory_read(const unsigned char *place, uint32_t size)
{
    switch (size) {
    case 4: return load_le(place, 4);
    case 8: return load_le(place, 8);
    case 2: return load_le(place, 2);
    default: return *place;
    }
}

static inline void memory_write(unsigned char *place, uint32_t size, uint64_t value)
{
    if (size == 4)
        store_le(place, 4, value);
    else if (size == 8)
        store_le(place, 8, value);
    else if (size == 2)
        store_le(place, 2, value);
    else
        *place = (unsigned char)value;
}

/* The shadow of a place in groupshared memory. */
static inline unsigned char *memory_shadow(const Machine *machine, const unsigned char *place)
{
    return machine->shared_unset + (place - machine->shared);
}
