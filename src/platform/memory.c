/* Memory in large pages, where the system gives them on request. */

#define _GNU_SOURCE /* NOLINT: the C library's name */

#include "platform/platform.h"

#include <stdlib.h>

#ifdef __linux__

#include <sys/mman.h>

enum { LARGE_PAGE = 2 << 20 };

/* Stands just before a block. */
typedef struct {
    _Alignas(max_align_t) void *start;
    size_t mapped; /* zero if it is from malloc */
} Origin;

/* aligned_alloc would not do: glibc cannot fit such a block into the hole that an equal one has
 * left, so a cache that starts afresh now and then would take several times its memory. */
static Origin *map_large_pages(size_t size)
{
    size_t whole = (size + LARGE_PAGE - 1) / LARGE_PAGE * LARGE_PAGE, mapped = whole + LARGE_PAGE;
    char *start = mmap(NULL, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return NULL;
    Origin *origin = (Origin *)(start + (0 - (uintptr_t)start) % LARGE_PAGE);
    madvise(origin, whole, MADV_HUGEPAGE);
    *origin = (Origin){start, mapped};
    return origin;
}

void *platform_allocate(void *user, size_t size)
{
    (void)user;
    size += sizeof(Origin);
    Origin *origin = size >= LARGE_PAGE ? map_large_pages(size) : malloc(size);
    if (origin && size < LARGE_PAGE)
        origin->mapped = 0;
    return origin ? origin + 1 : NULL;
}

void platform_free(void *user, void *memory)
{
    (void)user;
    Origin *origin = (Origin *)memory - 1;
    if (origin->mapped)
        munmap(origin->start, origin->mapped);
    else
        free(origin);
}

#else

void *platform_allocate(void *user, size_t size)
{
    (void)user;
    return malloc(size);
}

void platform_free(void *user, void *memory)
{
    (void)user;
    free(memory);
}

#endif
