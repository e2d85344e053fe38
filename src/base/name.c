/* The table of names. */
#include "base/lasting.h"

/* Names stay in the order that they came, since the commonest come early. */
static void grow_table(Context *context, NameTable *table)
{
    NameTable old = *table;
    uint32_t capacity = old.capacity ? old.capacity * 4 : 32;
    *table = (NameTable){NEW_ARRAY(context, Name *, capacity), old.count, capacity, old.last_id};
    for (uint32_t i = 0; i < old.capacity; i++) {
        for (Name *name = old.buckets[i], *next; name; name = next) {
            Name **link = name_bucket(table, name->hash);
            while (*link)
                link = &(*link)->next;
            *link = name;
            next = name->next;
            name->next = NULL;
        }
    }
}

/* The octet of fewer than eight bytes, from pieces that may overlap. */
static uint64_t short_octet_at(const char *text, size_t length)
{
    const unsigned char *bytes = (const unsigned char *)text;
    if (length >= 4)
        return quartet_at(text) | (uint64_t)quartet_at(text + length - 4) << 8 * (length - 4);
    if (!length)
        return 0;
    return bytes[0] | bytes[length / 2] << 8 * (length / 2) | bytes[length - 1] << 8 * (length - 1);
}

static const Name *intern(Context *context, NameTable *table, const char *text, size_t length)
{
    uint32_t hash = 0;
    size_t whole = 0;
    for (; whole + OCTET <= length; whole += OCTET)
        hash = name_mix(hash, octet_at(text + whole));
    uint64_t last_octet = short_octet_at(text + whole, length - whole);
    hash = name_mix(hash, last_octet);

    if (table->count == table->capacity)
        grow_table(context, table);
    Name **link = name_find(table, text, length, last_octet, hash);
    if (*link)
        return *link;
    Name *name = arena_allocate_raw(context, sizeof *name + whole + OCTET);
    uint32_t id = length && ascii_is_digit(*text) ? 0 : ++table->last_id;
    *name = (Name){.hash = hash, .id = id, .length = (uint32_t)length};
    table->count++;
    memset(name->text + whole, 0, OCTET);
    memcpy(name->text, text, length);
    return *link = name;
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
