/* Memory that is freed all at once, and that counts against a limit. */
#pragma once

#include "base/arena.h" /* for __SANITIZE_ADDRESS__ under Clang */

/* Under AddressSanitizer a forbidden row follows each register, so that an overrun is seen. */
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
enum { GUARD_ROWS = 1 };
#define FORBID_MEMORY(memory, size) ASAN_POISON_MEMORY_REGION(memory, size)
#define HAS_FORBIDDEN_MEMORY(memory, size) (__asan_region_is_poisoned(memory, size) != NULL)
#else
enum { GUARD_ROWS = 0 };
#define FORBID_MEMORY(memory, size) ((void)0)
#define HAS_FORBIDDEN_MEMORY(memory, size) false
#endif

typedef struct {
    struct PoolChunk *chunks;
    unsigned char *next;
    size_t left;
    uint64_t used, limit; /* in bytes */
} RunPool;

/* Zeroed, and aligned to 16 bytes. Null if the limit or the host's memory would be exceeded. */
void *run_pool_allocate(RunPool *pool, uint64_t count, uint64_t size);
void run_pool_free(RunPool *pool);
