/* An allocator that fails once it has given out a number of blocks. Its `user` is a Budget. */
#pragma once

#include <stdlib.h>

typedef struct {
    size_t allowed, live;
} Budget;

static inline void *budget_allocate(void *user, size_t size)
{
    Budget *budget = user;
    if (budget->allowed == 0)
        return NULL;
    budget->allowed--;
    budget->live++;
    return malloc(size);
}

static inline void budget_release(void *user, void *memory)
{
    ((Budget *)user)->live--;
    free(memory);
}
