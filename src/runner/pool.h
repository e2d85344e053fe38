/* Memory that is freed all at once, and that counts against a limit. */
#pragma once

#include "base/common.h"

typedef struct {
    struct PoolChunk *chunks;
    unsigned char *next;
    size_t left;
    uint64_t used, limit; /* in bytes */
} RunPool;

/* Zeroed, and aligned to 16 bytes. Null if the limit or the host's memory would be exceeded. */
void *run_pool_allocate(RunPool *pool, uint64_t count, uint64_t size);
void run_pool_free(RunPool *pool);
