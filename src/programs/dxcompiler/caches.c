/* The caches through which a compilation resumes after the headers of an earlier one. Many callers
 * make a compiler for each shader, so all the compilers that use malloc share their caches. One
 * that has a heap of its own keeps its own, and leaves nothing on that heap when it goes. */

#include "platform/atomic.h"
#include "programs/dxcompiler/classes.h"

#include <stdlib.h>

static CachePool shared_caches;
static long sharing_compilers;

static void destroy_shared(void)
{
    cache_pool_drain(&shared_caches, 0);
}

void caches_begin(const ComInterface *heap)
{
    static long is_registered;
    if (heap)
        return;
    platform_add(&sharing_compilers, 1);
    if (!platform_exchange(&is_registered, true))
        atexit(destroy_shared); /* which also runs when the library is unloaded */
}

/* When the last compiler goes, one shared cache is kept for the next. */
void caches_end(const ComInterface *heap, CachePool *own)
{
    if (heap)
        cache_pool_drain(own, 0);
    else if (platform_add(&sharing_compilers, -1) == 0)
        cache_pool_drain(&shared_caches, 1);
}

hlspv_cache *caches_take(ComInterface *heap, CachePool *own)
{
    hlspv_allocator storage;
    return cache_pool_take(heap ? own : &shared_caches, allocator_for(heap, &storage));
}

void caches_give_back(const ComInterface *heap, CachePool *own, hlspv_cache *cache)
{
    hlspv_cache_forget(cache, NULL); /* the next compilation must see the disk as it is then */
    cache_pool_give(heap ? own : &shared_caches, cache);
}
