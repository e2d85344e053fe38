/* A place is anything that can be read, written or passed by reference. Only place_load and
 * place_store convert between a value and how it is stored. */
#pragma once

#include "back/ir/builder.h"
#include "back/lower/lower.h"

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
    const Layout *layout;   /* null where it is stored as its value type */
    IrInst *value;          /* the kind's own: a pointer, a handle, or the value itself */
    const void *data;       /* the kind's own, in the arena */
    struct Local *local;    /* the local variable that it lies in, if it does */
    const Variable *global; /* the global that it lies in, if that can change and is known */
    uint32_t alignment;     /* that the author promises for its address; zero for none */
    bool is_shared : 1;     /* other invocations or shaders can see it */
    bool is_read_only : 1;  /* nothing changes it while the shader runs */
    bool is_write_only : 1; /* it cannot be read back, so a plain `out` parameter gets a copy */
    /* The language has read it already, as it has the result of a Load. The reading is put off so
     * that only the parts that are used are read, and must come before anything can change it. */
    bool is_rvalue : 1;
    bool is_borrowed : 1; /* it stands for a copy that SPIR-V cannot make, and must not change */
    bool is_missing : 1;  /* it stands for an element past the end, so changes to it are dropped */
    bool is_precise : 1;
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
