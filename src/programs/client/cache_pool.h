/* A pool of caches, for a compiler object that many threads may call at once. A cache serves one
 * job at a time, so a call takes one out of the pool and gives it back afterwards. Each slot
 * changes by one atomic exchange, and so needs no lock. */
#pragma once

#include "hlspv/hlspv.h"
#include "platform/atomic.h"

enum { MOST_IDLE_CACHES = 64 };

/* All zeros is empty. */
typedef struct {
    void *idle[MOST_IDLE_CACHES];
} CachePool;

/* Takes an idle cache, or makes one. Returns null if there is no memory; a job then runs without a
 * cache. */
static inline hlspv_cache *cache_pool_take(CachePool *pool, const hlspv_allocator *allocator)
{
    hlspv_cache *cache = NULL;
    for (size_t i = 0; i < MOST_IDLE_CACHES && !cache; i++)
        cache = platform_exchange_pointer(&pool->idle[i], NULL);
    return cache ? cache : hlspv_cache_create(allocator);
}

/* The cache's job must have been destroyed. The cache goes into the first slot, and each cache that
 * is displaced moves one slot on, so the most recently used are taken first. */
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
