/* The bindings that are taken in one descriptor set. They are kept as ranges and not as a bit set,
 * because a binding may be any 32-bit number, and one array may take very many. */
#pragma once

#include "base/context.h"

typedef struct {
    uint64_t start, end; /* `end` is one past the last binding */
} BindingRange;

typedef VEC(BindingRange) BindingRanges;

/* A zeroed one has nothing taken. */
typedef struct {
    BindingRanges merged;  /* sorted, with a gap after each */
    BindingRanges pending; /* taken since the last search, in any order */
} TakenBindings;

/* Marks a run of bindings as taken, whether or not some already are. */
void bindings_take(Context *context, TakenBindings *taken, uint64_t start, uint64_t length);
/* The lowest binding from `start` on that begins a free run of this length. */
uint64_t bindings_lowest_free(Context *context, TakenBindings *taken, uint64_t start,
                              uint64_t length);
