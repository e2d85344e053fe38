/* Where a module interns its types and constants. Private to src/back/ir. */
#pragma once

#include "back/ir/ir.h"

enum { RECENT_POINTERS = 256, RECENT_CONSTANTS = 128, SMALL_NUMBERS = 128 };

struct IrInterned {
    Set types, constants;
    /* Most requests are for these, which need no hashing. */
    const IrType *vectors[FORMAT_COUNT][4];
    IrInst *literals[SMALL_NUMBERS], *uints[SMALL_NUMBERS];
    const IrType *pointers[RECENT_POINTERS]; /* by their target and storage class, as they fall */
    IrInst *scalars[RECENT_CONSTANTS];       /* by their format and bits, as they fall */
    BitSet visible;                          /* the verifier's, empty between its runs */
};
