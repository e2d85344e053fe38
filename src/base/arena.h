/* The arena: memory that lives as long as its Context, and is freed all at once. Allocation never
 * returns null: when memory runs out, the compilation is abandoned. Memory is zeroed, except by the
 * functions named `raw`. */
#pragma once

#include "base/common.h"

#include <string.h>

#ifdef __has_feature
#if __has_feature(address_sanitizer) && !defined(__SANITIZE_ADDRESS__)
#define __SANITIZE_ADDRESS__ 1 /* NOLINT: GCC's name for it, which Clang lacks */
#endif
#endif
/* Under AddressSanitizer each allocation gets a gap after it, as one from malloc would. */
#ifdef __SANITIZE_ADDRESS__
enum { ARENA_GAP = 8 };
#else
enum { ARENA_GAP = 0 };
#endif

/* How many bytes ahead the steps that allocate most prefetch the arena, so that their writes do not
 * miss the cache. */
enum { ARENA_AHEAD = 1024 };

/* Where an arena gets its chunks. With null functions, that is malloc and free. */
typedef struct {
    void *(*allocate)(void *user, size_t size);
    void (*release)(void *user, void *memory);
    void *user;
} Allocator;

typedef struct {
    Allocator allocator;
    struct Chunk *chunks;
    char *next, *end;
    /* where to continue after a detour; see arena_detour */
    struct Bookmark *bookmark;
    size_t total;
    size_t grace; /* bytes allowed beyond the limit, so that the error can be reported */
} Arena;

/* The slow path of arena_allocate_raw, for when the current chunk may be too small. */
void *arena_allocate_slowly(Context *context, size_t size);

/* The room that an allocation takes. */
static inline size_t arena_padded(size_t size)
{
    return (size + ARENA_GAP + 7) & ~(size_t)7;
}

/* Not zeroed, so that pages which are never written cost nothing. */
static inline void *arena_allocate_raw(Context *context, size_t size)
{
    Arena *arena = (Arena *)context;
    char *memory = arena->next;
    if (ARENA_GAP != 0 || size > INT32_MAX ||
        arena_padded(size) >= (uintptr_t)arena->end - (uintptr_t)memory)
        return arena_allocate_slowly(context, size);
    arena->next += arena_padded(size);
    return memory;
}

static inline void *arena_allocate(Context *context, size_t size)
{
    return memset(arena_allocate_raw(context, size), 0, size);
}

void *arena_allocate_array(Context *context, size_t count, size_t size);
void *arena_copy(Context *context, const void *bytes, size_t size);
/* The copy ends in a zero byte. */
char *arena_string(Context *context, const char *text, size_t length);
/* Makes the arena allocate from this block, which the caller owns, until the block is full. */
void arena_continue_in(Arena *arena, void *memory, size_t size);
/* Gives an empty arena this block, which the caller owns, in place of its first chunk. */
void arena_begin_in(Arena *arena, void *memory, size_t size);
/* As arena_continue_in, but once the block is full, the arena goes on from where it is now. */
void arena_detour(Arena *arena, void *memory, size_t size);
/* Recycles a dead block of the arena. It is allocated from next, which avoids the page faults of
 * fresh memory. */
void arena_give_back(Arena *arena, void *memory, size_t size);
/* How many bytes of its chunks are taken. */
size_t arena_used(const Arena *arena);
void arena_release(Arena *arena);

#define NEW(context, Type) ((Type *)arena_allocate(context, sizeof(Type)))
#define NEW_ARRAY(context, Type, count) ((Type *)arena_allocate_array(context, count, sizeof(Type)))
