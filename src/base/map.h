/* Hash tables. All zeros is an empty one. Neither can be iterated, so that no output can come to
 * depend on an address. */
#pragma once

#include "base/common.h"

/* From a pointer, or a number wrapped in MAP_KEY, to a pointer. */
typedef struct {
    struct MapSlot *slots;
    uint32_t count, capacity;
} Map;

#define MAP_KEY(number) ((const void *)((uintptr_t)(number) + 1))

/* Null if the key is absent. */
void *map_get(const Map *map, const void *key);
void map_put(Context *context, Map *map, const void *key, const void *value);

/* Items found by their contents, for interning. */
typedef struct {
    struct SetSlot *slots;
    uint32_t count, capacity;
} Set;

typedef bool SetEqual(const void *item, const void *key);

void *set_find(const Set *set, uint32_t hash, SetEqual *equal, const void *key);
void set_add(Context *context, Set *set, uint32_t hash, const void *item);

static inline uint32_t hash_combine(uint32_t hash, uint64_t value)
{
    uint64_t mixed = (value ^ (value >> 32) ^ ((uint64_t)hash << 17)) + hash;
    return (uint32_t)((mixed * 0x9E3779B97F4A7C15U) >> 32);
}

uint32_t hash_bytes(const void *bytes, size_t length);
