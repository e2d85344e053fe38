/* A mirror is one thread's own copy of all the caller's memory that a shader may write. */
#pragma once

#include "runner/machine/machine.h"

enum { MOST_RANGES = 256 };

/* Memory of the caller's that the shader can reach. */
typedef struct {
    unsigned char *bytes;
    size_t size, offset; /* the offset is in a mirror, which has the range if it is written */
    bool is_written;
} ReachedRange;

/* All the mirrors of a dispatch are laid out alike. */
typedef struct {
    ReachedRange ranges[MOST_RANGES];
    uint32_t range_count;
    uint64_t size;
    bool has_regions;
} MirrorPlan;

/* The plan starts as zeros. False if the memory cannot be mirrored. */
bool mirror_plan(MirrorPlan *plan, const Machine *machine);
/* Makes a mirror, and points a new machine's descriptors at it. Null if memory runs out. */
unsigned char *mirror_attach(const MirrorPlan *plan, Machine *machine);
/* Gives the caller each byte that a mirror has changed. No two may have changed the same one. */
void mirrors_merge(const MirrorPlan *plan, unsigned char *const *mirrors, uint32_t count);
