/* Growable arrays in the arena. All zeros is an empty vector. The macros evaluate the vector more
 * than once, and growing moves the items. */
#pragma once

#include "base/arena.h"

#define VEC(Type)                 \
    struct {                      \
        Type *items;              \
        uint32_t count, capacity; \
    }

/* Returns a copy of the items with more room, and updates the capacity. The new room is zeroed, so
 * a vector can serve as a table by index, up to its capacity. */
void *vector_grow(Context *context, const void *items, uint32_t *capacity, uint32_t needed,
                  size_t item_size);

#define VEC_RESERVE(context, vector, needed)                                                   \
    ((vector)->capacity < (needed)                                                             \
         ? (void)((vector)->items = vector_grow(context, (vector)->items, &(vector)->capacity, \
                                                needed, sizeof *(vector)->items))              \
         : (void)0)

/* Evaluating the item must not push to the same vector. */
#define VEC_PUSH(context, vector, ...)                  \
    (VEC_RESERVE(context, vector, (vector)->count + 1), \
     (vector)->items[(vector)->count] = (__VA_ARGS__), (void)(vector)->count++)

/* After a vector has been copied by assignment, gives the copy items of its own, so that it can be
 * changed. */
#define VEC_COPY(context, vector)                                                         \
    ((vector)->capacity = (vector)->count,                                                \
     (void)((vector)->items = (vector)->count                                             \
                                  ? arena_copy(context, (vector)->items,                  \
                                               (vector)->count * sizeof *(vector)->items) \
                                  : NULL))

#define VEC_LAST(vector) ((vector)->items[(vector)->count - 1])
#define VEC_POP(vector) ((vector)->items[--(vector)->count])

/* Declares `index` and runs it over the vector, including items pushed meanwhile. */
#define VEC_FOR(index, vector) for (uint32_t index = 0; index < (vector)->count; index++)

typedef VEC(uint32_t) Words;
typedef VEC(const char *) Strings;
