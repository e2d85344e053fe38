/* Where each part of a type lies in a buffer. Values have no layout; places do. */
#pragma once

#include "base/language/options.h"
#include "front/types/type.h"
#include "mapping/interface/number.h"

/* What the memory is for. With the options, this chooses the rule. */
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

/* Interned, so a pointer to one can key its storage type. A bool is stored as a uint. */
struct Layout {
    const Type *type;
    const char *rule; /* its name, such as "std430" */
    uint32_t size, alignment;
    /* Bit n is set if a vector in it would cross a 16-byte boundary, were it n bytes past one. */
    uint16_t straddles;
    /* Between an array's elements, or between a matrix's stored vectors. */
    uint32_t stride;
    /* In HLSL's sense, of a matrix or an array of them: each stored vector is a row. */
    bool is_row_major;
    /* A matrix that SPIR-V holds as an array of its stored vectors, or of scalars if it has one
     * row or column, rather than as its value type. */
    bool is_matrix_array;
    const Layout *element;     /* of an array or a long vector */
    const LayoutField *fields; /* one for each field of a struct */
};

typedef struct Layouts Layouts;

Layouts *layouts_new(Context *context);
/* Those that -fvk-use-dx-layout would give. */
Layouts *layouts_of_direct3d(Context *context);
/* Reports a stated offset that cannot be honoured. */
const Layout *layout_of(Layouts *layouts, const Type *type, Qualifiers qualifiers, MemoryKind kind);
/* The same, of what an object of the type `buffer` holds. */
const Layout *layout_of_contents(Layouts *layouts, const Type *contents, const Type *buffer,
                                 MemoryKind kind);
/* False of what is only resources, or empty. */
bool layout_takes_memory(const Type *type);
/* The bytes that each component of a numeric type takes in a buffer. */
uint32_t layout_component_size(const Type *type);
/* How many components each stored vector of a matrix has. */
uint32_t layout_vector_length(const Layout *matrix);
/* Whether two layouts, perhaps of different compilations, put the same names in the same bytes. */
bool layout_is_same(const Layout *a, const Layout *b);
