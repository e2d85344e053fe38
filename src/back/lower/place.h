/* A place is anything that can be read, written or passed by reference. It is more general than a
 * pointer, since SPIR-V has no pointer to a swizzle, a bit field, a texel or a struct of varyings.
 *
 * An expression such as `a.b[i].xy` is lowered by narrowing the place of `a` step by step, and
 * nothing is read until place_load. Each kind of place is a table of operations, defined beside its
 * subject. Only place_load and place_store convert between a value and how it is stored. */
#pragma once

#include "back/ir/builder.h"
#include "back/lower/lower.h"

typedef struct Place Place;

/* The operations of one kind of place. Those that it lacks are null. Without `member` or `index`, a
 * part is reached by loading the whole and storing it back with that part changed: see part.c. */
typedef struct {
    IrInst *(*load)(Lowerer *l, const Place *place);
    void (*store)(Lowerer *l, const Place *place, IrInst *value);
    Place (*member)(Lowerer *l, const Place *place, uint32_t field);
    Place (*index)(Lowerer *l, const Place *place, IrInst *index);
    /* Gives a pointer to the place, for atomics and interpolation, or null if there is none. */
    IrInst *(*pointer)(Lowerer *l, const Place *place);
} PlaceKind;

struct Place {
    const PlaceKind *kind;
    const Type *type;
    const Layout *layout;   /* null where it is stored as its value type */
    IrInst *value;          /* depends on the kind: a pointer, an index, or the value itself */
    const void *data;       /* depends on the kind; it is in the arena */
    struct Local *local;    /* the local variable that it lies in, if it does */
    const Variable *global; /* the global that it lies in, if that can change and is known */
    uint32_t alignment;     /* of its address, as the author promises; zero for none */
    /* If it stands for a copy, the depth of the first loop to open after that was made, from 1.
     * Otherwise zero. See place_stand_for_copy. */
    uint16_t loop_after_copy;
    bool is_shared : 1;     /* other invocations or shaders can see it */
    bool is_read_only : 1;  /* nothing changes it while the shader runs */
    bool is_write_only : 1; /* it cannot be read back, so a plain `out` parameter gets a copy */
    /* By the language's rules the place has been read already, as the result of `buffer.Load(i)`
     * has. The load is deferred so that only the parts that are used are read, and it must be
     * emitted before anything that could change the memory. */
    bool is_rvalue : 1;
    bool is_borrowed : 1; /* an `in` parameter that SPIR-V cannot copy, so it must not change */
    bool is_missing : 1;  /* an element past the end of an array; stores to it are dropped */
    bool is_precise : 1;
};

/* The pointer's target is the layout's storage type or, without a layout, the value type. */
Place place_in_memory(IrInst *pointer, const Type *type, const Layout *layout);
/* Wraps an SSA value as a read-only place. */
Place place_of_value(IrInst *value, const Type *type);
/* A new local variable. The name may be null. */
Place place_new_local(Lowerer *l, const Type *type, const Name *name);

/* Notes that a read-only place is used instead of a copy that the source makes here. Its parts are
 * still read only where they are used, but ahead of any loop that opens from here on: a driver
 * would repeat the load in every iteration. */
void place_stand_for_copy(Lowerer *l, Place *place);

IrInst *place_load(Lowerer *l, const Place *place);
void place_store(Lowerer *l, const Place *place, IrInst *value);
Place place_member(Lowerer *l, const Place *place, uint32_t field);
/* An element of an array or a patch, a row of a matrix, or a component of a vector. */
Place place_index(Lowerer *l, const Place *place, IrInst *index);
/* A member of a struct, or else an element. The index is below type_part_count. */
Place place_part(Lowerer *l, const Place *place, uint32_t index);
/* Null if the place has no pointer, as a swizzle has none. */
IrInst *place_pointer(Lowerer *l, const Place *place);
