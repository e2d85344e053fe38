/* Hashes of paths and other text, and a map that has them for keys. */
#pragma once

#include "platform/platform.h"

/* FNV-1a, which names the records of a batch, and so cannot change. */
#define EMPTY_HASH UINT64_C(0xCBF29CE484222325)
uint64_t hash_add(uint64_t hash, const void *bytes, size_t size);
uint64_t hash_add_any_case(uint64_t hash, const char *text);
uint64_t hash_text(const char *text);
/* The same for every path to a file, if it has a number. */
uint64_t hash_identity(FileFacts facts);

/* From a hash to a number, which is zero until it is put. All zeros is empty. */
typedef struct {
    struct HashEntry *entries;
    size_t count, capacity;
} HashMap;

uint64_t hash_map_get(const HashMap *map, uint64_t key);
void hash_map_put(HashMap *map, uint64_t key, uint64_t value);
void hash_map_free(HashMap *map);
