/* The byte offsets, sizes and strides of a type in a buffer. A Type has no layout of its own,
 * because one struct can be laid out differently in a cbuffer and in a structured buffer. */
#pragma once

#include "base/language/options.h"
#include "front/types/type.h"
#include "mapping/interface/number.h"

/* What kind of buffer holds the type. This and the layout flags choose the packing rules. */
typedef enum {
    MEMORY_UNIFORM, /* cbuffers and ConstantBuffer<T> */
    MEMORY_GLOBALS, /* $Globals */
    MEMORY_TEXTURE, /* tbuffers */
    MEMORY_STORAGE, /* structured buffers, shader records, pointers */
    MEMORY_PUSH,    /* push constants */
    MEMORY_RAW,     /* templated loads and stores of byte-address buffers */
    MEMORY_KIND_COUNT
} MemoryKind;

typedef struct Layout Layout;

typedef struct {
    Number offset;
    const Layout *layout; /* null for a field that takes no memory, such as a resource */
} LayoutField;

/* Layouts are interned, so lowering can key its IR types by their addresses. A bool is stored as a
 * uint. */
struct Layout {
    const Type *type;
    const char *rule; /* the name of its packing rules, such as "std430" */
    uint32_t size, alignment;
    /* Bit n is set if the type, placed n bytes past a 16-byte boundary, would have a vector that
     * crosses the next one. */
    uint16_t straddles;
    /* Between an array's elements, or between a matrix's stored vectors. */
    uint32_t stride;
    /* For a matrix or an array of matrices: each stored vector is one of HLSL's rows. */
    bool is_row_major;
    /* The matrix is stored as an array of vectors, or of scalars if it has one row or column,
     * because no SPIR-V matrix type could have this layout or component type. */
    bool is_matrix_array;
    const Layout *element;     /* of an array or a long vector */
    const LayoutField *fields; /* one for each field of a struct */
};

typedef struct Layouts Layouts;

/* An empty table of interned layouts, which follow the options. */
Layouts *layouts_new(Context *context);
/* A table of the layouts that -fvk-use-dx-layout would give, whatever the options are. */
Layouts *layouts_of_direct3d(Context *context);
/* Lays out a type. Reports a stated offset that is misaligned or overlaps another member. */
const Layout *layout_of(Layouts *layouts, const Type *type, Qualifiers qualifiers, MemoryKind kind);
/* Lays out the contents of a buffer object, whose type `buffer` may state an order for matrices. */
const Layout *layout_of_contents(Layouts *layouts, const Type *contents, const Type *buffer,
                                 MemoryKind kind);
/* False for a type that is empty or holds only resources. */
bool layout_takes_memory(const Type *type);
/* The bytes that each component of a numeric type takes in a buffer. */
uint32_t layout_component_size(const Type *type);
/* How many components each stored vector of a matrix has. */
uint32_t layout_vector_length(const Layout *matrix);
/* Whether two layouts, perhaps of different compilations, put the same names in the same bytes. */
bool layout_is_same(const Layout *a, const Layout *b);
