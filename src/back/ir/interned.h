/* Where a module interns its types and constants. Private to src/back/ir. */
#pragma once

#include "back/ir/ir.h"

enum { SMALL_NUMBERS = 128, RECENT_POINTERS = 128 };

struct IrInterned {
    Set types, constants;
    /* Most requests are for these, so they are also kept where no hashing is needed to find them.
     */
    const IrType *vectors[FORMAT_COUNT][4];
    const IrType *handle;
    const IrType *pointers[RECENT_POINTERS]; /* by target and storage; a collision overwrites */
    IrInst *literals[SMALL_NUMBERS], *uints[SMALL_NUMBERS];
    /* The verifier's set of visible values. It is empty between runs, and is kept here so that each
     * run need not allocate one. */
    BitSet visible;
    /* Likewise, the memory for the list of sources.c. */
    struct IrSource *sources;
    size_t source_capacity;
};
