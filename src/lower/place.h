/* A place is anything that can be read, written or passed by reference. Only place_load and
 * place_store convert between a value and how it is stored. */
#pragma once

#include "ir/builder.h"
#include "lower/lower.h"

typedef struct Place Place;

/* A kind of place. An operation that a kind lacks is null: then `member` and `index` give a place
 * that loads the whole, and stores it back with one part changed. */
typedef struct {
    IrInst *(*load)(Lowerer *l, const Place *place);
    void (*store)(Lowerer *l, const Place *place, IrInst *value);
    Place (*member)(Lowerer *l, const Place *place, uint32_t field);
    Place (*index)(Lowerer *l, const Place *place, IrInst *index);
    /* A pointer to it, for atomics and interpolation; null if it has none. */
    IrInst *(*pointer)(Lowerer *l, const Place *place);
} PlaceKind;

struct Place {
    const PlaceKind *kind;
    const Type *type;
    const Layout *layout; /* null where it is stored as its value type */
    IrInst *value;        /* the kind's own: a pointer, a handle, or the value itself */
    const void *data;     /* the kind's own, in the arena */
    struct Local *local;  /* the local variable that it lies in, if it does */
    uint32_t alignment;   /* that the author promises for its address; zero for none */
    bool is_shared;       /* others can see it, so it is passed by reference, never copied */
    bool is_read_only;    /* nothing changes it while the shader runs */
    bool is_write_only;   /* it cannot be read back, so a plain `out` parameter gets a copy */
    bool is_precise;
};

/* The pointer's target is the layout's storage type or, without a layout, the value type. */
Place place_in_memory(IrInst *pointer, const Type *type, const Layout *layout);
/* A value that is already known. It cannot be stored to. */
Place place_of_value(IrInst *value, const Type *type);
/* A new local variable. The name may be null. */
Place place_new_local(Lowerer *l, const Type *type, const Name *name);

IrInst *place_load(Lowerer *l, const Place *place);
void place_store(Lowerer *l, const Place *place, IrInst *value);
Place place_member(Lowerer *l, const Place *place, uint32_t field);
/* Of an array, a patch, a matrix or a vector. */
Place place_index(Lowerer *l, const Place *place, IrInst *index);
/* Whichever of those two suits the type, up to type_part_count. */
Place place_part(Lowerer *l, const Place *place, uint32_t index);
/* Null if it has none. */
IrInst *place_pointer(Lowerer *l, const Place *place);
