/* Interned text: two names of one Context are equal when their pointers are, unless one is
 * unlisted. */
#pragma once

#include "base/common.h"

#include <string.h>

typedef struct Name {
    struct Name *next; /* in its bucket */
    uint32_t hash;
    /* Ids are dense, so that a vector can serve as a map from names. Every name that begins with a
     * digit has the id zero: a number is never looked up, and a shader with a large table of
     * numbers would otherwise double the size of such vectors. */
    uint32_t id;
    uint32_t length;
    uint16_t token_kind; /* its TokenKind, or zero until the lexer has met it */
    uint16_t was_macro;  /* in any compilation so far; if not, no macro need be looked up */
    char text[];         /* padded with at least one zero byte, to a whole number of chunks */
} Name;

/* All zeros is an empty one. */
typedef struct {
    Name **buckets;
    uint32_t count, capacity, last_id;
} NameTable;

/* The name with these bytes. */
const Name *name_intern(Context *context, const char *text, size_t length);
/* A name that is only shown: it is in no table, has no id and equals no other. That spares the
 * cache misses of a lookup, which are most of what a new name costs. */
const Name *name_unlisted(Context *context, const char *text, size_t length);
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

/* Names are hashed and compared in chunks of eight bytes, each read as a little-endian number. A
 * name's last chunk is padded with zeros, and is all zeros if the length is a multiple of eight.
 * These functions are in the header so that the lexer can hash a word as it reads it. */
enum { NAME_CHUNK = 8 };

/* These read little-endian numbers at any alignment. Compilers turn each into one load. */
static inline uint32_t load_le32(const char *text)
{
    const unsigned char *bytes = (const unsigned char *)text;
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static inline uint64_t load_le64(const char *text)
{
    const unsigned char *bytes = (const unsigned char *)text;
    return bytes[0] | (uint64_t)bytes[1] << 8 | (uint64_t)bytes[2] << 16 |
           (uint64_t)bytes[3] << 24 | (uint64_t)bytes[4] << 32 | (uint64_t)bytes[5] << 40 |
           (uint64_t)bytes[6] << 48 | (uint64_t)bytes[7] << 56;
}

/* Adds a chunk to a hash, which starts as zero. */
static inline uint32_t name_mix(uint32_t hash, uint64_t chunk)
{
    return (uint32_t)((hash ^ chunk) * 0x9E3779B97F4A7C15U >> 32);
}

/* Chooses the bucket by the top bits of the hash, since only those depend on all the text. */
static inline Name **name_bucket(const NameTable *table, uint32_t hash)
{
    return &table->buckets[(uint64_t)hash * table->capacity >> 32];
}

/* Returns the pointer in a bucket's chain that points to the name, or else the null pointer that
 * ends the chain, where the name would be added. The table must not be empty. */
static ALWAYS_INLINE Name **name_find(const NameTable *table, const char *text, size_t length,
                                      uint64_t last_chunk, uint32_t hash)
{
    size_t whole = length & ~(size_t)(NAME_CHUNK - 1);
    Name **link = name_bucket(table, hash);
    for (Name *name; (name = *link) != NULL; link = &name->next) {
        if (name->length != length || load_le64(name->text + whole) != last_chunk)
            continue;
        size_t at = 0;
        while (at < whole && load_le64(name->text + at) == load_le64(text + at))
            at += NAME_CHUNK;
        if (at == whole)
            break;
    }
    return link;
}
