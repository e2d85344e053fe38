/* Lasting memory is the part of a cache that outlives each compilation: names, the text of files,
 * and the saved work of front/resume. Compilations that share a Lasting get the same Name for the
 * same word, and the same Locs for the same file, which is what lets them compare saved tokens. The
 * price is that a name's id, and the order of two files' Locs, depend on earlier compilations, so
 * no output may depend on either. */
#pragma once

#include "base/context.h"

typedef struct Slab Slab;

/* A bump allocator, in slabs, for the checker's data that never changes once it is built, such as
 * function bodies. A snapshot copies the arena, but only takes ownership of these slabs. */
typedef struct {
    Slab *taken, *free; /* `taken` are those that no snapshot owns yet, the newest first */
    char *next, *end;
    size_t allowance; /* bytes that may still be taken; zero if no snapshot can be made */
} ImmutableMemory;

typedef struct Lasting {
    Context context;   /* only its arena and its names are used */
    Context *borrower; /* the compilation that is abandoned if that memory runs out */
    Set texts;         /* the text of each file that has been read; see source.c */
    ImmutableMemory immutable;
    /* Locs up to this one have been given to those texts. */
    Loc next_source_loc;
    uint32_t job_number; /* counts the compilations that have borrowed it, with this one */
    uint32_t inherited_name_count; /* how many names there were when this compilation began */
    /* Statistics: the tokens that did not have to be preprocessed again, and parsed again. */
    uint64_t replayed_tokens, resumed_tokens;
    /* A compilation was abandoned halfway through changing it, as when memory ran out, so the next
     * one resets it. */
    bool is_tainted;
} Lasting;

/* Whether the compilation should go on without keeping any more of its work. */
static inline bool lasting_is_full(const Lasting *lasting)
{
    return lasting->context.arena.total > 192 << 20;
}

/* Returns the slabs taken since the last call, which the caller now owns. Nothing more is allocated
 * in them. */
Slab *immutable_close(ImmutableMemory *immutable);
/* Takes back slabs that nothing points to any more. */
void immutable_release(ImmutableMemory *immutable, Slab *slabs);
/* For assertions: changes if the bytes of the slabs do. */
uint32_t immutable_hash(const Slab *slabs);
/* The slow path of allocate_immutable. It falls back on the arena if no slab may be taken. */
void *allocate_immutable_slowly(Context *context, size_t size);

/* Memory, not zeroed, for data that never changes once the top-level declaration that made it has
 * ended. The arena would be correct too, but such data is half of the checker's memory, and each
 * snapshot would copy and compare it. */
static inline void *allocate_immutable(Context *context, size_t size)
{
    if (!context->lasting)
        return arena_allocate_raw(context, size);
    ImmutableMemory *immutable = &context->lasting->immutable;
    char *memory = immutable->next;
    if (arena_padded(size) >= (uintptr_t)immutable->end - (uintptr_t)memory)
        return allocate_immutable_slowly(context, size);
    immutable->next += arena_padded(size);
    prefetch(memory, ARENA_AHEAD, 1);
    return memory;
}

#define NEW_IMMUTABLE(context, Type) \
    ((Type *)memset(allocate_immutable(context, sizeof(Type)), 0, sizeof(Type)))

/* As VEC_RESERVE, in immutable memory. The vector must be empty, and its items are not zeroed. */
#define RESERVE_IMMUTABLE(context, vector, needed) \
    ((vector)->capacity = (needed),                \
     (void)((vector)->items =                      \
                allocate_immutable(context, (vector)->capacity * sizeof *(vector)->items)))

/* As VEC_PUSH, but the first four items are in immutable memory. Few lists grow longer, and those
 * move to the arena. */
#define PUSH_IMMUTABLE(context, vector, ...)                               \
    ((vector)->capacity ? (void)0 : RESERVE_IMMUTABLE(context, vector, 4), \
     VEC_PUSH(context, vector, __VA_ARGS__))

/* The Context in which to allocate what later compilations may use. */
static inline Context *lasting_home(Context *context)
{
    return context->lasting ? &context->lasting->context : context;
}
