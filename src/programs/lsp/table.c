/* Tables with strings for keys, and a few operations on lists of strings, all in arenas. */
#include "programs/lsp/table.h"

#include "programs/client/memory.h"

#include <stdlib.h>
#include <string.h>

static bool has_key(const void *entry, const void *key)
{
    return strcmp(((const TableEntry *)entry)->key, key) == 0;
}

void *table_get(const StringTable *table, const char *key)
{
    const TableEntry *entry = set_find(&table->by_key, hash_bytes(key, strlen(key)), has_key, key);
    return entry ? entry->value : NULL;
}

void *table_at(Context *context, StringTable *table, const char *key, size_t size)
{
    void *value = table_get(table, key);
    if (value)
        return value;
    TableEntry *entry = NEW(context, TableEntry);
    *entry = (TableEntry){string_copy(context, key), arena_allocate(context, size)};
    set_add(context, &table->by_key, hash_bytes(key, strlen(key)), entry);
    VEC_PUSH(context, &table->entries, entry);
    return entry->value;
}

bool table_add(Context *context, StringTable *table, const char *key)
{
    uint32_t count = table->entries.count;
    table_at(context, table, key, 1);
    return table->entries.count > count;
}

static void *allocate(void *user, size_t size)
{
    (void)user;
    return must_reallocate(NULL, size);
}

static void release(void *user, void *memory)
{
    (void)user;
    free(memory);
}

Context *store_memory(Store *store)
{
    store->memory.arena.allocator = (Allocator){.allocate = allocate, .release = release};
    return &store->memory;
}

void store_clear(Store *store)
{
    arena_release(&store->memory.arena);
    *store = (Store){0};
}

const char *string_copy(Context *context, const char *text)
{
    return arena_string(context, text, strlen(text));
}

void strings_add_once(Context *context, Strings *strings, const char *text)
{
    VEC_FOR (i, strings) {
        if (strcmp(strings->items[i], text) == 0)
            return;
    }
    VEC_PUSH(context, strings, string_copy(context, text));
}

const char *strings_join(Context *context, const Strings *strings, const char *separator)
{
    Text text = {.context = context};
    VEC_FOR (i, strings)
        text_format(&text, "%s%s", i ? separator : "", strings->items[i]);
    return text_string(&text);
}
