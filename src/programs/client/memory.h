/* Memory from malloc, for the programs. They have no way to go on without it, so the process ends
 * if there is none. */
#pragma once

#include <stddef.h>

void *must_reallocate(void *memory, size_t size);
void *must_allocate_zeros(size_t count, size_t size);
/* Makes room for one more item in an array that holds `count`, and returns the array. The array
 * must only ever grow through this function. */
void *grow_array(void *items, size_t count, size_t item_size);
