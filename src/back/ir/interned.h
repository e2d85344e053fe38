/* Where a module interns its types and constants. Private to src/back/ir. */
#pragma once

#include "back/ir/ir.h"

enum { SMALL_NUMBERS = 128 };

struct IrInterned {
    Set types, constants;
    /* Most requests are for these, which need no hashing. */
    const IrType *vectors[FORMAT_COUNT][4];
    IrInst *literals[SMALL_NUMBERS], *uints[SMALL_NUMBERS];
    BitSet visible; /* the verifier's, empty between its runs */
};
