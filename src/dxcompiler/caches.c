/* The caches through which a compilation resumes after the headers of an earlier one. Many callers
 * make a compiler for each shader, so all the compilers that use malloc share their caches. One
 * that has a heap of its own keeps its own, and leaves nothing on that heap when it goes. */

#include "dxcompiler/classes.h"
#include "dxcompiler/system.h"

#include <stdlib.h>

static IdleCaches shared_caches;
static long sharing_compilers;

/* Leaves as many as it is told to. */
static void destroy_idle(IdleCaches *idle, uint32_t spared)
{
    for (uint32_t i = spared; i < MOST_IDLE_CACHES; i++)
        hlspv_cache_destroy(system_exchange(&idle->slots[i], NULL));
}

static void destroy_shared(void)
{
    destroy_idle(&shared_caches, 0);
}

void caches_begin(const Interface *heap)
{
    static void *is_registered;
    if (heap)
        return;
    system_add(&sharing_compilers, 1);
    if (!system_exchange(&is_registered, &shared_caches))
        atexit(destroy_shared); /* which also runs when the library is unloaded */
}

void caches_end(const Interface *heap, IdleCaches *own)
{
    if (heap)
        destroy_idle(own, 0);
    else if (system_add(&sharing_compilers, -1) == 0)
        destroy_idle(&shared_caches, 1);
}

hlspv_cache *caches_take(Interface *heap, IdleCaches *own)
{
    IdleCaches *idle = heap ? own : &shared_caches;
    hlspv_cache *cache = NULL;
    for (uint32_t i = 0; i < MOST_IDLE_CACHES && !cache; i++)
        cache = system_exchange(&idle->slots[i], NULL);
    hlspv_allocator allocator = allocator_for(heap);
    return cache ? cache : hlspv_cache_create(heap ? &allocator : NULL);
}

void caches_give_back(const Interface *heap, IdleCaches *own, hlspv_cache *cache)
{
    IdleCaches *idle = heap ? own : &shared_caches;
    hlspv_cache_forget(cache, NULL); /* the next compilation must see the disk as it is then */
    for (uint32_t i = 0; i < MOST_IDLE_CACHES && cache; i++)
        cache = system_exchange(&idle->slots[i], cache);
    hlspv_cache_destroy(cache);
}
