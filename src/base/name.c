/* Interns names in a hash table with chaining. */
#include "base/lasting.h"

/* Each chain keeps its oldest names first, since the commonest names are met early. */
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

/* Reads fewer than eight bytes as a chunk padded with zeros. The loads may overlap, which spares a
 * loop. */
static uint64_t load_partial_chunk(const char *text, size_t length)
{
    const unsigned char *bytes = (const unsigned char *)text;
    if (length >= 4)
        return load_le32(text) | (uint64_t)load_le32(text + length - 4) << 8 * (length - 4);
    if (!length)
        return 0;
    return bytes[0] | bytes[length / 2] << 8 * (length / 2) | bytes[length - 1] << 8 * (length - 1);
}

static size_t name_size(size_t length)
{
    return sizeof(Name) + length / NAME_CHUNK * NAME_CHUNK + NAME_CHUNK;
}

static Name *write_name(Name *name, const char *text, size_t length)
{
    *name = (Name){.length = (uint32_t)length};
    memset(name->text + length / NAME_CHUNK * NAME_CHUNK, 0, NAME_CHUNK);
    memcpy(name->text, text, length);
    return name;
}

static const Name *intern(Context *context, NameTable *table, const char *text, size_t length)
{
    uint32_t hash = 0;
    size_t whole = 0;
    for (; whole + NAME_CHUNK <= length; whole += NAME_CHUNK)
        hash = name_mix(hash, load_le64(text + whole));
    uint64_t last_chunk = load_partial_chunk(text + whole, length - whole);
    hash = name_mix(hash, last_chunk);

    if (table->count == table->capacity)
        grow_table(context, table);
    Name **link = name_find(table, text, length, last_chunk, hash);
    if (*link)
        return *link;
    Name *name = write_name(arena_allocate_raw(context, name_size(length)), text, length);
    name->hash = hash;
    name->id = length && ascii_is_digit(*text) ? 0 : ++table->last_id;
    table->count++;
    return *link = name;
}

const Name *name_intern(Context *context, const char *text, size_t length)
{
    Context *home = lasting_home(context);
    const Name *name = intern(home, &home->names, text, length);
    uint32_t inherited = context->lasting ? context->lasting->inherited_name_count : 0;
    LIMIT_CHECK(context, NAMES, home->names.count - inherited, NO_LOC);
    return name;
}

const Name *name_in_table(Context *context, NameTable *table, const char *text)
{
    return intern(context, table, text, strlen(text));
}

const Name *name_unlisted(Context *context, const char *text, size_t length)
{
    return write_name(allocate_immutable(context, name_size(length)), text, length);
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
