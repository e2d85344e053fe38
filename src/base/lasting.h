/* What outlives a compilation, so that the next can use its work: names and the text of files.
 * Compilations that share a Lasting get the same Name for the same word, and the same Locs for the
 * same file. So neither a name's id nor the order of two files' Locs may decide anything. */
#pragma once

#include "base/context.h"

typedef struct Slab Slab;

/* Memory that snapshots point to and do not copy. */
typedef struct {
    Slab *taken, *free; /* the first are those that no snapshot has yet, the newest first */
    char *next, *end;
    size_t allowance; /* how much more the compilation may take; zero unless it is on the bench */
} ImmutableMemory;

typedef struct Lasting {
    Context context; /* its memory and its names */
    Context *user;   /* the compilation that is abandoned if that memory runs out */
    Set texts;       /* see source.c */
    ImmutableMemory immutable;
    Loc next_start;
    uint32_t use_count;                       /* of compilations so far, with this one */
    uint32_t inherited_names;                 /* how many there were when this one began */
    uint64_t replayed_tokens, resumed_tokens; /* that were not preprocessed, or not parsed, again */
    bool is_spoiled; /* it holds something that no later compilation may see */
} Lasting;

/* Whether the compilation should go on without keeping any more of its work. */
static inline bool lasting_is_full(const Lasting *lasting)
{
    return lasting->context.arena.total > 192 << 20;
}

/* Hands over the slabs that have been taken. Nothing more is put in them. */
Slab *immutable_close(ImmutableMemory *immutable);
/* Takes back slabs that nothing points to any more. */
void immutable_release(ImmutableMemory *immutable, Slab *slabs);
/* For assertions: changes if the bytes of the slabs do. */
uint32_t immutable_hash(const Slab *slabs);
/* What allocate_immutable does when the current slab will not do. */
void *allocate_immutable_slowly(Context *context, size_t size);

/* Raw memory for what never changes once the outermost declaration that made it has ended. The
 * arena would do, but half of it would then be copied and compared for nothing. */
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

/* As VEC_RESERVE, for a vector that is empty. Its room is not cleared. */
#define RESERVE_IMMUTABLE(context, vector, needed) \
    ((vector)->capacity = (needed),                \
     (void)((vector)->items =                      \
                allocate_immutable(context, (vector)->capacity * sizeof *(vector)->items)))

/* As VEC_PUSH. Most lists stay short, and so need none of the arena. */
#define PUSH_IMMUTABLE(context, vector, ...)                               \
    ((vector)->capacity ? (void)0 : RESERVE_IMMUTABLE(context, vector, 4), \
     VEC_PUSH(context, vector, __VA_ARGS__))

/* The Context in which to allocate what later compilations may use. */
static inline Context *lasting_home(Context *context)
{
    return context->lasting ? &context->lasting->context : context;
}
