/* Allocation that ends the process if it fails. */

#include "programs/client/memory.h"
#include "programs/client/print.h"
#include <stdlib.h>

static void *must_have(void *memory)
{
    if (!memory) {
        print_errors("hlspv: error: out of memory\n");
        _Exit(EXIT_USAGE);
    }
    return memory;
}

void *must_reallocate(void *memory, size_t size)
{
    return must_have(realloc(memory, size));
}

void *must_allocate_zeros(size_t count, size_t size)
{
    return must_have(calloc(count + 1, size));
}

/* The capacity is the next power of two, so it need not be stored. */
void *grow_array(void *items, size_t count, size_t item_size)
{
    return count & (count - 1) ? items
                               : must_reallocate(items, (count ? count * 2 : 1) * item_size);
}
