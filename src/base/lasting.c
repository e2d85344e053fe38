/* The slabs of immutable memory, which pass between compilations, snapshots and a free list. */
#include "base/lasting.h"

enum { SLAB_BYTES = 32 << 10 };

struct Slab {
    Slab *next;
    size_t used; /* set when allocation leaves this slab */
    char bytes[SLAB_BYTES];
};

static void finish_slab(ImmutableMemory *immutable)
{
    if (immutable->taken)
        immutable->taken->used = (size_t)(immutable->next - immutable->taken->bytes);
    immutable->next = immutable->end = NULL;
}

void *allocate_immutable_slowly(Context *context, size_t size)
{
    Lasting *lasting = context->lasting;
    ImmutableMemory *immutable = &lasting->immutable;
    if (size > SLAB_BYTES / 4 || immutable->allowance < SLAB_BYTES)
        return arena_allocate_raw(context, size);
    Slab *slab = immutable->free;
    if (slab)
        immutable->free = slab->next;
    else
        slab = arena_allocate_raw(&lasting->context, sizeof *slab);
    finish_slab(immutable);
    slab->next = immutable->taken;
    immutable->taken = slab;
    immutable->next = slab->bytes + arena_padded(size);
    immutable->end = slab->bytes + SLAB_BYTES;
    immutable->allowance -= SLAB_BYTES;
    return slab->bytes;
}

Slab *immutable_close(ImmutableMemory *immutable)
{
    finish_slab(immutable);
    Slab *slabs = immutable->taken;
    immutable->taken = NULL;
    return slabs;
}

void immutable_release(ImmutableMemory *immutable, Slab *slabs)
{
    for (Slab *slab = slabs, *next; slab; slab = next) {
        next = slab->next;
        slab->next = immutable->free;
        immutable->free = slab;
    }
}

uint32_t immutable_hash(const Slab *slabs)
{
    uint32_t hash = 0;
    for (const Slab *slab = slabs; slab; slab = slab->next)
        hash = hash_combine(hash, hash_bytes(slab->bytes, slab->used));
    return hash;
}
