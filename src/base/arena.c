/* A bump allocator over chunks that grow with the compilation. */
#include "base/context.h"

#include <stdlib.h>
#include <string.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(memory, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(memory, size) ((void)0)
#endif

/* Faulting in one huge page costs no more than fifty small ones, and even a small shader touches as
 * many. So each chunk, with its headers, is a whole number of huge pages. */
enum { FIRST_CHUNK = (2 << 20) - 64, LATER_CHUNK = (4 << 20) - 64 };
/* Aligning a chunk to a huge page wastes address space, so a large compilation takes fewer and
 * larger chunks. */
enum { LARGE_COMPILATION = 64 << 20, LARGEST_CHUNK = (16 << 20) - 64 };

static_assert(offsetof(Context, arena) == 0, "arena_allocate_raw casts a Context to its arena");

typedef struct Chunk {
    struct Chunk *older;
    uint64_t size;
} Chunk;

/* Where the arena was allocating before a detour into another block. It is stored at the start of
 * that block. */
typedef struct Bookmark {
    struct Bookmark *older;
    char *next, *end;
} Bookmark;

static size_t room(const Arena *arena)
{
    return (uintptr_t)arena->end - (uintptr_t)arena->next;
}

static _Noreturn void run_out(Context *context)
{
    context->is_out_of_memory = true;
    context_abandon(context);
}

/* Enforces the limit on memory, which grows with the length of the source. So a long shader
 * compiles, while a short one cannot exhaust memory through templates or anything else that the
 * other limits overlook. */
static void limit_memory(Context *context, size_t size)
{
    enum { EARNED_BY_A_BYTE = 64 };
    Arena *arena = &context->arena;
    uint64_t earned = (uint64_t)EARNED_BY_A_BYTE * context->source_bytes;
    uint64_t most = earned + ((uint64_t)MOST_MEGABYTES << 20) + arena->grace;
    if (!context->sources.count || (uint64_t)arena->total + size <= most)
        return;
    arena->grace += LARGEST_CHUNK;
    limit_exceeded(context, LIMIT_MEGABYTES, NO_LOC);
}

static char *new_chunk(Context *context, size_t size)
{
    limit_memory(context, size);
    context_poll(context);
    Arena *arena = &context->arena;
    const Allocator *allocator = &arena->allocator;
    Chunk *chunk = allocator->allocate ? allocator->allocate(allocator->user, sizeof *chunk + size)
                                       : malloc(sizeof *chunk + size);
    if (!chunk)
        run_out(context);
    *chunk = (Chunk){arena->chunks, size};
    arena->chunks = chunk;
    arena->total += size;
    ASAN_POISON_MEMORY_REGION(chunk + 1, size);
    return (char *)(chunk + 1);
}

static char *take_from_new_chunk(Context *context, size_t size)
{
    Arena *arena = &context->arena;
    size_t chunk_size = arena->next || size > FIRST_CHUNK / 4 ? LATER_CHUNK : FIRST_CHUNK;
    /* A large block stands alone, so that the rest of the current chunk is not lost. */
    if (size > chunk_size / 4)
        return new_chunk(context, size);
    if (arena->total > LARGE_COMPILATION)
        chunk_size = LARGEST_CHUNK;
    char *memory = new_chunk(context, chunk_size);
    arena->next = memory + size;
    arena->end = memory + chunk_size;
    return memory;
}

void *arena_allocate_slowly(Context *context, size_t size)
{
    Arena *arena = &context->arena;
    if (size > INT32_MAX)
        run_out(context);
    size_t padded = arena_padded(size);
    while (arena->bookmark && padded >= room(arena)) {
        arena->next = arena->bookmark->next;
        arena->end = arena->bookmark->end;
        arena->bookmark = arena->bookmark->older;
    }
    char *memory = arena->next;
    if (padded < room(arena))
        arena->next += padded;
    else
        memory = take_from_new_chunk(context, padded);
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    return memory;
}

void *arena_allocate_array(Context *context, size_t count, size_t size)
{
    if (count > INT32_MAX || (uint64_t)count * size > INT32_MAX)
        run_out(context);
    return arena_allocate(context, count * size);
}

void *arena_copy(Context *context, const void *bytes, size_t size)
{
    void *copy = arena_allocate_raw(context, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_string(Context *context, const char *text, size_t length)
{
    char *copy = arena_allocate_raw(context, length + 1);
    if (length)
        memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

void arena_continue_in(Arena *arena, void *memory, size_t size)
{
    arena->next = memory;
    arena->end = arena->next + size;
    arena->bookmark = NULL;
}

void arena_begin_in(Arena *arena, void *memory, size_t size)
{
    assert(!arena->total);
    arena_continue_in(arena, memory, size);
    arena->total = size;
}

void arena_detour(Arena *arena, void *memory, size_t size)
{
    Bookmark *bookmark = memory;
    ASAN_UNPOISON_MEMORY_REGION(bookmark, sizeof *bookmark);
    *bookmark = (Bookmark){arena->bookmark, arena->next, arena->end};
    arena_continue_in(arena, bookmark + 1, size - sizeof *bookmark);
    arena->bookmark = bookmark;
}

void arena_give_back(Arena *arena, void *memory, size_t size)
{
    enum { PAGE = 4096 };
    if (size < PAGE)
        return;
    ASAN_POISON_MEMORY_REGION(memory, size);
    arena_detour(arena, memory, size);
}

size_t arena_used(const Arena *arena)
{
    return arena->total - room(arena);
}

void arena_release(Arena *arena)
{
    const Allocator allocator = arena->allocator;
    for (Chunk *chunk = arena->chunks, *older; chunk; chunk = older) {
        older = chunk->older;
        ASAN_UNPOISON_MEMORY_REGION(chunk + 1, chunk->size);
        if (allocator.release)
            allocator.release(allocator.user, chunk);
        else
            free(chunk);
    }
    *arena = (Arena){.allocator = allocator};
}

void *vector_grow(Context *context, const void *items, uint32_t *capacity, uint32_t needed,
                  size_t item_size)
{
    uint64_t doubled = MAX((uint64_t)*capacity * 2, item_size > 16 ? 2 : 4);
    uint64_t count = MAX(doubled, needed);
    if (count * item_size > INT32_MAX)
        run_out(context);
    size_t old_size = *capacity * item_size;
    size_t size = (size_t)count * item_size;
    char *grown = arena_allocate_raw(context, size);
    *capacity = (uint32_t)count;
    if (old_size)
        memcpy(grown, items, old_size);
    memset(grown + old_size, 0, size - old_size);
    return grown;
}
