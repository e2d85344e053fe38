/* Where each part of a type lies in a buffer. Values have no layout; places do. */
#pragma once

#include "interface/number.h"
#include "types/type.h"

/* What the memory is for. With the options, this chooses the rule. */
typedef enum {
    MEMORY_UNIFORM, /* cbuffers and $Globals */
    MEMORY_STORAGE, /* structured buffers, tbuffers, push constants, shader records, pointers */
    MEMORY_RAW,     /* templated loads and stores of byte-address buffers */
} MemoryKind;

typedef struct Layout Layout;

typedef struct {
    Number offset;
    const Layout *layout; /* null for a field that takes no memory, such as a resource */
} LayoutField;

/* Interned, so a pointer to one can key its storage type. A bool is stored as a uint. */
struct Layout {
    const Type *type;
    uint32_t size, alignment;
    /* Between an array's elements, or between a matrix's stored vectors. */
    uint32_t stride;
    /* In HLSL's sense, of a matrix or an array of them: each stored vector is a row. */
    bool is_row_major;
    /* A matrix that SPIR-V holds as an array of its stored vectors, or of scalars if it has one
     * row or column, rather than as its value type. */
    bool is_matrix_array;
    const Layout *element;     /* of an array */
    const LayoutField *fields; /* one for each field of a struct */
};

typedef struct Layouts Layouts;

const Layout *layout_of(Layouts *layouts, const Type *type, Qualifiers qualifiers, MemoryKind kind);
