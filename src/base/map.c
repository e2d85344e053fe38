/* Open addressing with linear probing, at most three quarters full. */
#include "base/map.h"

#include "base/arena.h"

#include <string.h>

typedef struct MapSlot {
    const void *key;
    const void *value;
} MapSlot;

typedef struct SetSlot {
    const void *item;
    uint32_t hash;
} SetSlot;

static bool is_full(uint32_t count, uint32_t capacity)
{
    return count >= capacity - capacity / 4;
}

static MapSlot *map_slot(const Map *map, const void *key)
{
    uint32_t mask = map->capacity - 1;
    uint32_t at = hash_combine(0, (uintptr_t)key) & mask;
    while (map->slots[at].key && map->slots[at].key != key)
        at = (at + 1) & mask;
    return &map->slots[at];
}

void *map_get(const Map *map, const void *key)
{
    return map->count ? (void *)map_slot(map, key)->value : NULL;
}

static void map_grow(Context *context, Map *map)
{
    Map old = *map;
    map->capacity = old.capacity ? old.capacity * 4 : 4;
    map->slots = NEW_ARRAY(context, MapSlot, map->capacity);
    for (uint32_t i = 0; i < old.capacity; i++) {
        if (old.slots[i].key)
            *map_slot(map, old.slots[i].key) = old.slots[i];
    }
}

void map_put(Context *context, Map *map, const void *key, const void *value)
{
    assert(key);
    if (is_full(map->count, map->capacity))
        map_grow(context, map);
    MapSlot *slot = map_slot(map, key);
    map->count += !slot->key;
    *slot = (MapSlot){key, value};
}

void *set_find(const Set *set, uint32_t hash, SetEqual *equal, const void *key)
{
    if (!set->count)
        return NULL;
    uint32_t mask = set->capacity - 1;
    for (uint32_t at = hash & mask; set->slots[at].item; at = (at + 1) & mask) {
        if (set->slots[at].hash == hash && equal(set->slots[at].item, key))
            return (void *)set->slots[at].item;
    }
    return NULL;
}

static void set_place(Set *set, SetSlot slot)
{
    uint32_t mask = set->capacity - 1;
    uint32_t at = slot.hash & mask;
    while (set->slots[at].item)
        at = (at + 1) & mask;
    set->slots[at] = slot;
}

static void set_grow(Context *context, Set *set)
{
    Set old = *set;
    set->capacity = old.capacity ? old.capacity * 4 : 16;
    set->slots = NEW_ARRAY(context, SetSlot, set->capacity);
    for (uint32_t i = 0; i < old.capacity; i++) {
        if (old.slots[i].item)
            set_place(set, old.slots[i]);
    }
}

void set_add(Context *context, Set *set, uint32_t hash, const void *item)
{
    if (is_full(set->count, set->capacity))
        set_grow(context, set);
    set_place(set, (SetSlot){item, hash});
    set->count++;
}

uint32_t hash_bytes(const void *bytes, size_t length)
{
    const unsigned char *at = bytes;
    uint32_t hash = (uint32_t)length;
    uint64_t word = 0;
    for (; length >= sizeof word; at += sizeof word, length -= sizeof word) {
        memcpy(&word, at, sizeof word);
        hash = hash_combine(hash, word);
    }
    /* The last few bytes are read by loads that may overlap, which spares a loop of unpredictable
     * length. */
    uint32_t halves[2] = {0};
    if (length >= sizeof halves[0]) {
        memcpy(&halves[0], at, sizeof halves[0]);
        memcpy(&halves[1], at + length - sizeof halves[1], sizeof halves[1]);
    } else if (length) {
        halves[0] = (uint32_t)(at[0] | at[length / 2] << 8 | at[length - 1] << 16);
    }
    return hash_combine(hash, (uint64_t)halves[1] * 31 << 24 ^ halves[0]);
}
