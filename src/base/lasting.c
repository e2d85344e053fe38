/* The slabs of settled memory. They are used again, from where the latest snapshot left off. */
#include "base/lasting.h"

enum { SLAB_BYTES = 64 << 10 };

typedef struct Slab {
    struct Slab *later;
    char bytes[SLAB_BYTES];
} Slab;

void *allocate_settled_slowly(Context *context, size_t size)
{
    Lasting *lasting = context->lasting;
    Settled *settled = &lasting->settled;
    if (size > SLAB_BYTES / 8 || settled->allowance < SLAB_BYTES)
        return arena_allocate_raw(context, size);
    Slab **link = settled->now.slab ? &settled->now.slab->later : &settled->first;
    if (!*link) {
        *link = arena_allocate_raw(&lasting->context, sizeof(Slab));
        (*link)->later = NULL;
    }
    char *memory = (*link)->bytes;
    settled->now = (SettledPlace){*link, memory + arena_padded(size), memory + SLAB_BYTES};
    settled->allowance -= SLAB_BYTES;
    return memory;
}

uint32_t settled_hash(const Settled *settled, SettledPlace from, SettledPlace to)
{
    uint32_t hash = 0;
    for (const Slab *slab = from.slab ? from.slab : settled->first; to.slab; slab = slab->later) {
        const char *first = slab == from.slab ? from.next : slab->bytes;
        const char *end = slab == to.slab ? to.next : slab->bytes + SLAB_BYTES;
        hash = hash_combine(hash, hash_bytes(first, (size_t)(end - first)));
        if (slab == to.slab)
            break;
    }
    return hash;
}
