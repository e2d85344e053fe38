/* The caches of a compiler object that many threads may call at once. A call takes one and gives it
 * back, so that no two share it. It needs only the public API. */
#pragma once

#include "hlspv/hlspv.h"
#include "platform/atomic.h"

enum { MOST_IDLE_CACHES = 64 };

/* All zeros is empty. */
typedef struct {
    void *idle[MOST_IDLE_CACHES];
} CachePool;

/* Makes a cache if none is idle. Null if there is no memory, which a job takes for no cache. */
static inline hlspv_cache *cache_pool_take(CachePool *pool, const hlspv_allocator *allocator)
{
    hlspv_cache *cache = NULL;
    for (size_t i = 0; i < MOST_IDLE_CACHES && !cache; i++)
        cache = platform_exchange_pointer(&pool->idle[i], NULL);
    return cache ? cache : hlspv_cache_create(allocator);
}

/* Its job must have been destroyed. */
static inline void cache_pool_give(CachePool *pool, hlspv_cache *cache)
{
    for (size_t i = 0; i < MOST_IDLE_CACHES && cache; i++)
        cache = platform_exchange_pointer(&pool->idle[i], cache);
    hlspv_cache_destroy(cache);
}

/* Destroys the idle caches, all but the first `spared`. */
static inline void cache_pool_drain(CachePool *pool, size_t spared)
{
    for (size_t i = spared; i < MOST_IDLE_CACHES; i++)
        hlspv_cache_destroy(platform_exchange_pointer(&pool->idle[i], NULL));
}
