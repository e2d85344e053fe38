/* Walks the leaves of a type in the order that flat casts and initializer lists fill them. A leaf
 * is one scalar or one object: `struct { float2 a; int b[2]; }` has four. */
#pragma once

#include "front/types/type.h"

typedef struct {
    const Type *type;  /* for a component of a vector or a matrix, the whole vector or matrix */
    uint8_t bit_width; /* zero unless a bit field */
} Leaf;

/* A cursor is large, so keep it out of the frames of recursive functions. */
typedef struct {
    uint32_t depth;
    struct LeafLevel {
        const Type *type;
        uint32_t next;
        uint8_t bit_width;
    } levels[MOST_TYPE_DEPTH + 1];
} LeafCursor;

void leaves_begin(LeafCursor *cursor, const Type *type);
/* The next leaf. Call this at most `leaf_count` times. */
Leaf leaves_next(LeafCursor *cursor);
