/* Walks the leaves of a type in the order that flat casts and initializer lists fill them. */
#pragma once

#include "front/types/type.h"

typedef struct {
    const Type *type;  /* a numeric type stands for one of its components */
    uint8_t bit_width; /* zero unless a bit field */
} Leaf;

/* It is large, so keep it out of recursive functions. */
typedef struct {
    uint32_t depth;
    struct LeafLevel {
        const Type *type;
        uint32_t next;
        uint8_t bit_width;
    } levels[MOST_TYPE_DEPTH + 1];
} LeafCursor;

void leaves_begin(LeafCursor *cursor, const Type *type);
/* Call it at most `leaf_count` times. */
Leaf leaves_next(LeafCursor *cursor);
