/* Numbers as little-endian bytes, which is how files and a shader's memory hold them on every host.
 * On a little-endian host each of these is a plain copy. */
#pragma once

#include "base/common.h"

#include <string.h>

/* MSVC has no such macro, and no big-endian target. */
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#define HOST_IS_BIG_ENDIAN 1
#else
#define HOST_IS_BIG_ENDIAN 0
#endif

/* Copies `count` numbers of `size` bytes each from the host's order to little-endian, or back. The
 * two places must not overlap. Returns `target`. */
static ALWAYS_INLINE void *copy_le(void *target, const void *source, size_t count, size_t size)
{
    if (!HOST_IS_BIG_ENDIAN)
        return memcpy(target, source, count * size);
    unsigned char *to = target;
    const unsigned char *from = source;
    for (size_t at = 0; at < count * size; at += size) {
        for (size_t i = 0; i < size; i++)
            to[at + i] = from[at + size - 1 - i];
    }
    return target;
}

/* These read and write an unsigned number of at most eight bytes, at any alignment. */
static ALWAYS_INLINE uint64_t load_le(const void *bytes, size_t size)
{
    uint64_t value = 0;
    copy_le((char *)&value + (HOST_IS_BIG_ENDIAN ? sizeof value - size : 0), bytes, 1, size);
    return value;
}

static ALWAYS_INLINE void store_le(void *bytes, size_t size, uint64_t value)
{
    copy_le(bytes, (char *)&value + (HOST_IS_BIG_ENDIAN ? sizeof value - size : 0), 1, size);
}

/* A SPIR-V module may be stored with its bytes in either order, and its first word tells which.
 * This puts them in the host's, and leaves what is no module as it is. */
static inline void module_to_host_order(uint32_t *words, size_t count)
{
    enum { REVERSED_MAGIC = 0x03022307 };
    bool is_reversed = count && words[0] == REVERSED_MAGIC;
    for (size_t i = 0; is_reversed && i < count; i++)
        words[i] =
            words[i] << 24 | (words[i] & 0xFF00) << 8 | (words[i] >> 8 & 0xFF00) | words[i] >> 24;
}
