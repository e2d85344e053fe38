/* Interned text: two names of one Context are equal when their pointers are. */
#pragma once

#include "base/common.h"

#include <string.h>

typedef struct Name {
    struct Name *next; /* in its bucket */
    uint32_t hash;
    /* Dense, so that a vector can serve as a map from names. All that begin with a digit have zero:
     * nothing gives them a meaning, and a table of numbers would double such vectors. */
    uint32_t id;
    uint32_t length;
    uint16_t token_kind; /* zero until the lexer has met it */
    uint16_t was_macro;  /* ever, in any compilation that shares it */
    char text[];         /* ends in zero bytes, up to a whole number of octets */
} Name;

/* All zeros is an empty one. */
typedef struct {
    Name **buckets;
    uint32_t count, capacity, last_id;
} NameTable;

/* The name with these bytes. */
const Name *name_intern(Context *context, const char *text, size_t length);
/* The name of a string. */
const Name *name_of(Context *context, const char *text);
/* The name of what printf would print. */
const Name *name_format(Context *context, const char *format, ...) PRINTF_LIKE(2, 3);
/* Interns a string in a table of the caller's, apart from the shader's names. */
const Name *name_in_table(Context *context, NameTable *table, const char *text);

/* False for a null name. */
static inline bool name_is(const Name *name, const char *text)
{
    return name && name->text[0] == text[0] && !strcmp(name->text, text);
}

/* Names are hashed and compared an octet at a time: eight bytes as one number, the first lowest.
 * The last octet of a name is the one with its closing zero. The lexer does this as it reads. */
enum { OCTET = 8 };

/* Four bytes as one number, the first lowest. */
static inline uint32_t quartet_at(const char *text)
{
    const unsigned char *bytes = (const unsigned char *)text;
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static inline uint64_t octet_at(const char *text)
{
    const unsigned char *bytes = (const unsigned char *)text;
    return bytes[0] | (uint64_t)bytes[1] << 8 | (uint64_t)bytes[2] << 16 |
           (uint64_t)bytes[3] << 24 | (uint64_t)bytes[4] << 32 | (uint64_t)bytes[5] << 40 |
           (uint64_t)bytes[6] << 48 | (uint64_t)bytes[7] << 56;
}

/* Adds an octet to a hash that starts as zero. */
static inline uint32_t name_mix(uint32_t hash, uint64_t octet)
{
    return (uint32_t)((hash ^ octet) * 0x9E3779B97F4A7C15U >> 32);
}

/* Only the top bits of a hash depend on all the text. */
static inline Name **name_bucket(const NameTable *table, uint32_t hash)
{
    return &table->buckets[(uint64_t)hash * table->capacity >> 32];
}

/* The link to the name, or else the null one that ends its bucket. The table must not be empty. */
static ALWAYS_INLINE Name **name_find(const NameTable *table, const char *text, size_t length,
                                      uint64_t last_octet, uint32_t hash)
{
    size_t whole = length & ~(size_t)(OCTET - 1);
    Name **link = name_bucket(table, hash);
    for (Name *name; (name = *link) != NULL; link = &name->next) {
        if (name->length != length || octet_at(name->text + whole) != last_octet)
            continue;
        size_t at = 0;
        while (at < whole && octet_at(name->text + at) == octet_at(text + at))
            at += OCTET;
        if (at == whole)
            break;
    }
    return link;
}
