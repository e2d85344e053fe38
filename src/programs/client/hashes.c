/* Hashes, and a map with linear probing that has them for keys. It keeps the hash of a path and not
 * its text, so a batch of a million outputs needs only a few bytes for each. */

#include "programs/client/hashes.h"
#include "base/common.h"
#include "programs/client/memory.h"

#include <stdlib.h>
#include <string.h>

uint64_t hash_add(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001B3U;
    return hash;
}

uint64_t hash_add_any_case(uint64_t hash, const char *text)
{
    for (; *text; text++)
        hash = hash_add(hash, &(char){ascii_lower(*text)}, 1);
    return hash;
}

uint64_t hash_text(const char *text)
{
    return hash_add(EMPTY_HASH, text, strlen(text));
}

uint64_t hash_identity(FileFacts facts)
{
    uint64_t numbers[] = {facts.volume, facts.number};
    return hash_add(EMPTY_HASH, numbers, sizeof numbers);
}

typedef struct HashEntry {
    uint64_t key; /* zero if the entry is free */
    uint64_t value;
} HashEntry;

static HashEntry *entry_for(const HashMap *map, uint64_t key)
{
    size_t at = (size_t)(key % map->capacity);
    while (map->entries[at].key && map->entries[at].key != key)
        at = (at + 1) % map->capacity;
    return &map->entries[at];
}

static void make_room(HashMap *map)
{
    if (map->count < map->capacity / 4 * 3)
        return;
    HashMap old = *map;
    map->capacity = old.capacity / 2 * 3 + 1021;
    map->entries = must_allocate_zeros(map->capacity, sizeof *map->entries);
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.entries[i].key)
            *entry_for(map, old.entries[i].key) = old.entries[i];
    }
    free(old.entries);
}

uint64_t hash_map_get(const HashMap *map, uint64_t key)
{
    return map->count ? entry_for(map, MAX(key, 1))->value : 0;
}

void hash_map_put(HashMap *map, uint64_t key, uint64_t value)
{
    make_room(map);
    HashEntry *entry = entry_for(map, MAX(key, 1));
    map->count += !entry->key;
    *entry = (HashEntry){MAX(key, 1), value};
}

void hash_map_free(HashMap *map)
{
    free(map->entries);
    *map = (HashMap){0};
}
