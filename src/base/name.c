/* The table of names. */
#include "base/lasting.h"

static void add_to_bucket(NameTable *table, Name *name)
{
    Name **bucket = &table->buckets[name->hash & (table->capacity - 1)];
    name->next = *bucket;
    *bucket = name;
}

static void grow_table(Context *context, NameTable *table)
{
    NameTable old = *table;
    uint32_t capacity = old.capacity ? old.capacity * 4 : 32;
    *table = (NameTable){NEW_ARRAY(context, Name *, capacity), old.count, capacity};
    for (uint32_t i = 0; i < old.capacity; i++) {
        for (Name *name = old.buckets[i], *next; name; name = next) {
            next = name->next;
            add_to_bucket(table, name);
        }
    }
}

static const Name *intern(Context *context, NameTable *table, const char *text, size_t length)
{
    uint64_t hash = 0, last_octet = 0;
    size_t whole = 0;
    for (; whole + OCTET <= length; whole += OCTET)
        hash = name_mix(hash, octet_at(text + whole));
    for (size_t at = length; at > whole;)
        last_octet = last_octet << 8 | (unsigned char)text[--at];
    hash = name_mix(hash, last_octet);

    if (table->count == table->capacity)
        grow_table(context, table);
    Name *name = name_find(table, text, length, last_octet, hash);
    if (name)
        return name;
    name = arena_allocate_raw(context, sizeof *name + whole + OCTET);
    *name = (Name){.hash = (uint32_t)hash, .id = table->count++, .length = (uint32_t)length};
    memset(name->text + whole, 0, OCTET);
    memcpy(name->text, text, length);
    add_to_bucket(table, name);
    return name;
}

const Name *name_intern(Context *context, const char *text, size_t length)
{
    Context *home = lasting_home(context);
    const Name *name = intern(home, &home->names, text, length);
    uint32_t inherited = context->lasting ? context->lasting->inherited_names : 0;
    LIMIT_CHECK(context, NAMES, home->names.count - inherited, NO_LOC);
    return name;
}

const Name *name_in_table(Context *context, NameTable *table, const char *text)
{
    return intern(context, table, text, strlen(text));
}

const Name *name_of(Context *context, const char *text)
{
    return name_intern(context, text, strlen(text));
}

const Name *name_format(Context *context, const char *format, ...)
{
    Text text = {.context = context};
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&text, format, arguments);
    va_end(arguments);
    return name_intern(context, text_string(&text), text.length);
}
