/* Memory that lives as long as its Context. Allocation never returns null: when memory runs out,
 * the compilation is abandoned. Everything allocated starts as zeros. */
#pragma once

#include "base/common.h"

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
    size_t total;
    bool is_past_limit; /* from then on it may grow, so that the error can be told */
} Arena;

void *arena_allocate(Context *context, size_t size);
/* Not zeroed, so that pages which are never written cost nothing. */
void *arena_allocate_raw(Context *context, size_t size);
void *arena_allocate_array(Context *context, size_t count, size_t size);
void *arena_copy(Context *context, const void *bytes, size_t size);
/* The copy ends in a zero byte. */
char *arena_string(Context *context, const char *text, size_t length);
void arena_release(Arena *arena);

#define NEW(context, Type) ((Type *)arena_allocate(context, sizeof(Type)))
#define NEW_ARRAY(context, Type, count) ((Type *)arena_allocate_array(context, count, sizeof(Type)))
