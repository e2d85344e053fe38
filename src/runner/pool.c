/* A pool is a chain of chunks from calloc. Small requests share one, and a large one has its own.
 */
#include "runner/pool.h"

#include <stdlib.h>

/* Under AddressSanitizer a forbidden gap follows each request, so that an overrun is seen. */
#ifdef __SANITIZE_ADDRESS__
enum { GAP = 64 };
#else
enum { GAP = 0 };
#endif

enum { ALIGNMENT = 16, CHUNK_SIZE = 16384 };

struct PoolChunk {
    struct PoolChunk *next;
};

static unsigned char *add_chunk(RunPool *pool, size_t size)
{
    struct PoolChunk *chunk = calloc(1, size + 2 * ALIGNMENT);
    if (!chunk)
        return NULL;
    chunk->next = pool->chunks;
    pool->chunks = chunk;
    unsigned char *start = (unsigned char *)(chunk + 1);
    return start + (0 - (uintptr_t)start) % ALIGNMENT;
}

static unsigned char *take(RunPool *pool, size_t bytes)
{
    if (bytes > CHUNK_SIZE / 4)
        return add_chunk(pool, bytes);
    if (bytes > pool->left) {
        unsigned char *fresh = add_chunk(pool, CHUNK_SIZE);
        if (!fresh)
            return NULL;
        pool->next = fresh;
        pool->left = CHUNK_SIZE;
    }
    pool->next += bytes;
    pool->left -= bytes;
    return pool->next - bytes;
}

void *run_pool_allocate(RunPool *pool, uint64_t count, uint64_t size)
{
    if (size && count > SIZE_MAX / 2 / size)
        return NULL;
    size_t bytes = (size_t)round_up(MAX(count * size, 1), ALIGNMENT);
    if (pool->used + bytes > pool->limit)
        return NULL;
    pool->used += bytes;
    unsigned char *memory = take(pool, bytes + GAP);
    if (!memory)
        return NULL;
    FORBID_MEMORY(memory + count * size, bytes + GAP - count * size);
    return memory;
}

void run_pool_free(RunPool *pool)
{
    for (struct PoolChunk *chunk = pool->chunks, *next; chunk; chunk = next) {
        next = chunk->next;
        free(chunk);
    }
    *pool = (RunPool){.limit = pool->limit};
}
