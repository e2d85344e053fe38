/* Hashes of paths and other text, and a map that has them for keys. */
#pragma once

#include "platform/platform.h"

/* The hash is FNV-1a. It cannot change, since the files in a batch's cache folder are named by it.
 */
#define EMPTY_HASH UINT64_C(0xCBF29CE484222325)
uint64_t hash_add(uint64_t hash, const void *bytes, size_t size);
uint64_t hash_add_any_case(uint64_t hash, const char *text);
uint64_t hash_text(const char *text);
/* Hashes the device and the inode, which all paths to one file share. Some file systems have no
 * inodes, and then `facts.number` is zero. */
uint64_t hash_identity(FileFacts facts);

/* A map from a hash to a number. An absent key has the value zero. All zeros is an empty map. */
typedef struct {
    struct HashEntry *entries;
    size_t count, capacity;
} HashMap;

uint64_t hash_map_get(const HashMap *map, uint64_t key);
void hash_map_put(HashMap *map, uint64_t key, uint64_t value);
void hash_map_free(HashMap *map);
