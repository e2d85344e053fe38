/* Tables with strings for keys, for what the server remembers between messages. */
#pragma once

#include "base/context.h"

typedef struct {
    const char *key;
    void *value;
} TableEntry;

/* All zeros is an empty table. */
typedef struct {
    Set by_key;
    VEC(TableEntry *) entries; /* in the order in which they were added */
} StringTable;

/* Returns null if the key is absent. */
void *table_get(const StringTable *table, const char *key);
/* Returns the key's value. An absent key is copied and added, with `size` zero bytes for value. */
void *table_at(Context *context, StringTable *table, const char *key, size_t size);
#define TABLE_AT(context, table, key, Type) ((Type *)table_at(context, table, key, sizeof(Type)))
/* Uses the table as a set, and returns whether the key is new. */
bool table_add(Context *context, StringTable *table, const char *key);

/* A table with an arena of its own, so that all of it is forgotten at once. All zeros is empty. */
typedef struct {
    StringTable table;
    Context memory;
} Store;

/* Returns the Context to allocate from. It needs no guard: the process ends if memory runs out. */
Context *store_memory(Store *store);
#define STORE_AT(store, key, Type) TABLE_AT(store_memory(store), &(store)->table, key, Type)
void store_clear(Store *store);

const char *string_copy(Context *context, const char *text);
/* Appends a copy of the text, unless an equal one is there. */
void strings_add_once(Context *context, Strings *strings, const char *text);
const char *strings_join(Context *context, const Strings *strings, const char *separator);
