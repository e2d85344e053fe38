/* The slabs of settled memory, which pass between compilations, snapshots and a free list. */
#include "base/lasting.h"

enum { SLAB_BYTES = 32 << 10 };

struct Slab {
    Slab *next;
    size_t used; /* known once another is taken, or it is handed over */
    char bytes[SLAB_BYTES];
};

static void finish_slab(Settled *settled)
{
    if (settled->taken)
        settled->taken->used = (size_t)(settled->next - settled->taken->bytes);
    settled->next = settled->end = NULL;
}

void *allocate_settled_slowly(Context *context, size_t size)
{
    Lasting *lasting = context->lasting;
    Settled *settled = &lasting->settled;
    if (size > SLAB_BYTES / 4 || settled->allowance < SLAB_BYTES)
        return arena_allocate_raw(context, size);
    Slab *slab = settled->free;
    if (slab)
        settled->free = slab->next;
    else
        slab = arena_allocate_raw(&lasting->context, sizeof *slab);
    finish_slab(settled);
    slab->next = settled->taken;
    settled->taken = slab;
    settled->next = slab->bytes + arena_padded(size);
    settled->end = slab->bytes + SLAB_BYTES;
    settled->allowance -= SLAB_BYTES;
    return slab->bytes;
}

Slab *settled_close(Settled *settled)
{
    finish_slab(settled);
    Slab *slabs = settled->taken;
    settled->taken = NULL;
    return slabs;
}

void settled_release(Settled *settled, Slab *slabs)
{
    for (Slab *slab = slabs, *next; slab; slab = next) {
        next = slab->next;
        slab->next = settled->free;
        settled->free = slab;
    }
}

uint32_t settled_hash(const Slab *slabs)
{
    uint32_t hash = 0;
    for (const Slab *slab = slabs; slab; slab = slab->next)
        hash = hash_combine(hash, hash_bytes(slab->bytes, slab->used));
    return hash;
}
