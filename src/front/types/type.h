/* HLSL's types, interned: two are equal when their pointers are. Qualifiers belong to a
 * declaration, a typedef or an object's argument, and never make a new type. */
#pragma once

#include "base/arithmetic/scalar.h"
#include "base/context.h"
#include "front/types/object.h"

typedef enum {
#define SCALAR(id, ...) SCALAR_##id,
#include "front/types/scalars.def"
#undef SCALAR
    SCALAR_COUNT
} ScalarKind;

typedef uint32_t Qualifiers;
enum {
    QUALIFIER_CONST = 1 << 0,
    QUALIFIER_STATIC = 1 << 1,
    QUALIFIER_UNIFORM = 1 << 2,
    QUALIFIER_EXTERN = 1 << 3,
    QUALIFIER_GROUPSHARED = 1 << 4,
    QUALIFIER_EXPORT = 1 << 5,
    QUALIFIER_IN = 1 << 6, /* every parameter has IN, OUT or both */
    QUALIFIER_OUT = 1 << 7,
    /* Every declaration of a matrix or an array of them has exactly one of these two: the
     * checker applies #pragma pack_matrix and -Zpr. */
    QUALIFIER_ROW_MAJOR = 1 << 8,
    QUALIFIER_COLUMN_MAJOR = 1 << 9,
    QUALIFIER_PRECISE = 1 << 10,
    QUALIFIER_UNORM = 1 << 11,
    QUALIFIER_SNORM = 1 << 12,
    QUALIFIER_COHERENT = 1 << 13,
    QUALIFIER_LINEAR = 1 << 14,
    QUALIFIER_CENTROID = 1 << 15,
    QUALIFIER_NOINTERPOLATION = 1 << 16,
    QUALIFIER_NOPERSPECTIVE = 1 << 17,
    QUALIFIER_SAMPLE = 1 << 18,
    QUALIFIER_POINT = 1 << 19,
    QUALIFIER_LINE = 1 << 20,
    QUALIFIER_TRIANGLE = 1 << 21,
    QUALIFIER_LINEADJ = 1 << 22,
    QUALIFIER_TRIANGLEADJ = 1 << 23,
    QUALIFIER_VERTICES = 1 << 24,
    QUALIFIER_INDICES = 1 << 25,
    QUALIFIER_PRIMITIVES = 1 << 26,
    QUALIFIER_PAYLOAD = 1 << 27,
    QUALIFIER_MUTABLE = 1 << 28,
    /* `decltype` of an lvalue gives a reference, as in C++. Only typedefs and template arguments
     * keep these two qualifiers. */
    QUALIFIER_REFERENCE = 1 << 29,
    QUALIFIER_CONST_REFERENCE = 1 << 30,
    QUALIFIER_ANY_REFERENCE = QUALIFIER_REFERENCE | QUALIFIER_CONST_REFERENCE,
};

typedef enum {
    TYPE_ERROR, /* of an erroneous expression; it silences the errors that would follow */
    TYPE_VOID,
    TYPE_SCALAR,
    TYPE_VECTOR,
    TYPE_MATRIX,
    TYPE_ENUM,
    TYPE_ARRAY,
    TYPE_STRUCT,
    TYPE_OBJECT,
    TYPE_STRING,
    TYPE_SPIRV,       /* vk::SpirvType and vk::SpirvOpaqueType */
    TYPE_PLACEHOLDER, /* a template parameter during deduction; it never leaves the checker */
} TypeKind;

typedef struct Type Type;
typedef struct Annotations Annotations; /* see front/ast/annotation.h */
typedef struct HostNotes HostNotes;     /* see host_notes.h */

typedef struct {
    const Name *name; /* a base class is field 0, named `$super` */
    const Type *type;
    Qualifiers qualifiers;
    Loc loc;
    const Annotations *annotations; /* may be null */
    const HostNotes *notes;         /* those of its annotations */
    bool has_offset;                /* from vk::offset or packoffset */
    bool states_order;              /* `row_major` or `column_major` is written on it */
    uint32_t offset;
    uint8_t bit_width;   /* zero unless a bit field */
    bool is_padding;     /* a bit field that the source gives no name */
    bool closes_slot;    /* a zero-width bit field follows it */
    uint8_t bit_offset;  /* type_complete sets this and the fields below */
    uint32_t slot;       /* its index in memory; neighbouring bit fields share one */
    uint32_t first_leaf; /* the index of its first leaf among its struct's leaves */
    uint64_t named_bits; /* of a bit field: those of its slot that are not padding */
} Field;

typedef VEC(Field) Fields;

typedef struct {
    uint64_t size, alignment;
} Extent;

typedef struct {
    const Name *name;
    int64_t value;
} Enumerator;

/* What a struct or an enum declares. */
typedef struct {
    /* With namespaces and template arguments; null if it has none. An instance's is unlisted. */
    const Name *name;
    Loc loc;
    const Annotations *annotations;
    Fields fields;
    VEC(Enumerator) enumerators;
    uint32_t slot_count;
    bool is_globals; /* it is `$Globals`, which gathers the uniforms outside any cbuffer */
    Extent extent;   /* the checker's cache for `sizeof`; zeros until first asked */
    bool has_base, is_complete, is_scoped_enum;
    bool has_bool_bit_field, has_matrix, states_order; /* at any depth */
    bool is_typed_by_values;                           /* an unscoped enum with no stated type */
    /* An enum that is typed by its values, none of which is negative. A bit field of it is
     * unsigned, even if its underlying type is `int`. */
    bool is_unsigned_enum;
    VEC(struct Function *) conversions; /* the checker's: each `operator T()` */
    bool has_mutable;                   /* it has a `mutable` field, at any depth */
    struct Scope *scope;                /* the checker's: methods, static members, nested types */
    struct Instance *instance;          /* the checker's: the template that it came from, if any */
} Record;

/* One operand of an inline SPIR-V type: a type, a constant of that type, or a literal. */
typedef struct {
    enum { SPIRV_OPERAND_TYPE, SPIRV_OPERAND_CONSTANT, SPIRV_OPERAND_LITERAL } kind;
    const Type *type;
    Scalar value;
} SpirvOperand;

typedef struct {
    uint32_t opcode, size, alignment; /* an opaque type has no size */
    uint32_t operand_count;
    const SpirvOperand *operands;
} SpirvType;

/* An expression of specialization constants: see front/ast/formula.h. */
typedef struct {
    const struct Expr *expr;
    const Name *spelling; /* for messages; long parts are abbreviated */
    const Name *identity; /* equal exactly when two formulas are written alike */
    int64_t value;        /* when no constant is specialized */
} Formula;

/* What a type is or holds at any depth. */
enum {
    HOLDS_NUMBERS = 1 << 0,
    HOLDS_RESOURCE = 1 << 1,
    HOLDS_OPAQUE = 1 << 2, /* a stream, a ray query or an opaque SPIR-V type */
    HOLDS_PLACEHOLDER = 1 << 3,
    HOLDS_OTHER = 1 << 4, /* a string or a sized SPIR-V type */
    HOLDS_HIT = 1 << 5,   /* a dx::HitObject, which is also opaque */
    HOLDS_POINTER = 1 << 6,
    HOLDS_PATCH = 1 << 7,
    HOLDS_DATA = HOLDS_NUMBERS | HOLDS_POINTER, /* what can be zeroed, and can go in a payload */
};

/* The most components of an ordinary vector, and of the long vectors of Shader Model 6.9. */
enum { SHORT_VECTOR_LENGTH = 4, LONG_VECTOR_LENGTH = 1024 };

struct Type {
    TypeKind kind;
    ScalarKind scalar;               /* of a scalar, vector or matrix; an enum's underlying type */
    uint16_t rows : 4, columns : 12; /* a scalar or an enum is 1 by 1, and a vector has one row */
    uint8_t holds;                   /* HOLDS_ flags */
    uint8_t depth;                   /* of nested types, for LIMIT_TYPE_DEPTH */
    bool is_specialized;             /* it is or holds an array whose length is a formula */
    /* An array that was written with a length of zero. SPIR-V has no such array, so its `count` is
     * 1, but numbers in it do not count as leaves and take no memory. */
    bool is_empty_array : 1;
    bool has_empty_array : 1; /* it is or holds such an array */
    ObjectKind object;
    /* The length of an array that specialization constants size, or null. Such an array has no
     * `count`, and is one leaf as an object is, so that no code can mistake the default for its
     * length. */
    const Formula *length;
    const Type *element;           /* of an array or an object */
    Qualifiers element_qualifiers; /* of an object */
    uint32_t count;                /* an array's length, or an object's integer argument */
    uint32_t leaf_count;           /* scalars and objects, once flattened */
    uint32_t empty_count;          /* structs with no fields, once flattened */
    Record *record;                /* of a struct or an enum */
    const SpirvType *spirv;
    const void *placeholder; /* the checker's: what a TYPE_PLACEHOLDER stands for */
};

const Type *type_error(void);
const Type *type_void(void);
const Type *type_string(void);
const Type *type_scalar(Context *context, ScalarKind scalar);
const Type *type_vector(Context *context, ScalarKind scalar, uint32_t columns);
const Type *type_matrix(Context *context, ScalarKind scalar, uint32_t rows, uint32_t columns);
/* A scalar for one component, and otherwise a vector. */
const Type *type_scalar_or_vector(Context *context, ScalarKind scalar, uint32_t count);
/* The type with the shape of `shape`, and `scalar` for its components. */
const Type *type_with_scalar(Context *context, const Type *shape, ScalarKind scalar);
/* A `count` of zero makes an unsized array. `loc` is where an exceeded limit is reported. */
const Type *type_array(Context *context, const Type *element, uint32_t count, Loc loc);
const Type *type_empty_array(Context *context, const Type *element, Loc loc);
/* The formula is copied. Its default value must be positive. */
const Type *type_specialized_array(Context *context, const Type *element, const Formula *length,
                                   Loc loc);
const Type *type_object(Context *context, ObjectKind object, const Type *element,
                        Qualifiers element_qualifiers, uint32_t count);
const Type *type_spirv(Context *context, const SpirvType *spirv);
/* Each call of these three makes a distinct type. */
const Type *type_new_placeholder(Context *context, const void *placeholder);
const Type *type_new_enum(Context *context, const Name *name, Loc loc, ScalarKind underlying);
const Type *type_new_struct(Context *context, const Name *name, Loc loc);
/* Called once all the values of an enum with no stated type are known. */
void type_set_underlying(const Type *type, ScalarKind underlying);
/* Called once a struct's record has all its fields. */
void type_complete(Context *context, const Type *type);

/* Finds a scalar by any of its names, such as "dword" or "float32_t". What `half` and the
 * minimum-precision names mean depends on -enable-16bit-types. */
bool scalar_kind_find(Context *context, const char *name, size_t length, ScalarKind *kind);
/* The minimum-precision scalar that the name of a numeric type starts with, or else `meant`. */
ScalarKind scalar_kind_as_written(const Name *name, ScalarKind meant);
const char *scalar_kind_name(ScalarKind scalar);
ScalarFormat scalar_kind_format(ScalarKind scalar);
bool scalar_kind_is_relaxed(ScalarKind scalar);

static inline bool scalar_kind_is_literal(ScalarKind scalar)
{
    return scalar == SCALAR_LITERAL_INT || scalar == SCALAR_LITERAL_FLOAT;
}

static inline bool type_is_numeric(const Type *type)
{
    return type->kind == TYPE_SCALAR || type->kind == TYPE_VECTOR || type->kind == TYPE_MATRIX ||
           type->kind == TYPE_ENUM;
}

static inline bool type_is_long_vector(const Type *type)
{
    return type->columns > SHORT_VECTOR_LENGTH;
}

static inline bool type_is_aggregate(const Type *type)
{
    return type->kind == TYPE_ARRAY || type->kind == TYPE_STRUCT;
}

static inline bool type_holds_only_numbers(const Type *type)
{
    return type_is_numeric(type) || (type_is_aggregate(type) && !(type->holds & ~HOLDS_NUMBERS));
}

/* Whether all its leaves are numbers, which an array of specialized length is not. */
static inline bool type_is_plain(const Type *type)
{
    return type_holds_only_numbers(type) && !type->is_specialized;
}

static inline bool type_is_unsized(const Type *type)
{
    return type->kind == TYPE_ARRAY && !type->count && !type->length;
}

static inline bool type_is_literal(const Type *type)
{
    return scalar_kind_is_literal(type->scalar);
}

static inline uint32_t type_component_count(const Type *type)
{
    return (uint32_t)type->rows * type->columns;
}

/* These two take a numeric type. */
ScalarFormat type_format(const Type *type);
ScalarClass type_scalar_class(const Type *type);

bool type_is_family(const Type *type, ObjectFamily family);
bool type_is_resource(const Type *type);
/* Whether it is a patch, or an array of them. */
bool type_is_patches(const Type *type);
/* Whether the type has no size in memory, so that neither `sizeof` nor a raw load can take it. */
bool type_lacks_size(const Type *type);
/* Whether it is a long vector, or an array or a struct with one in it. */
bool type_holds_long_vector(const Type *type);
/* Whether both are arrays of the same resource type, and exactly one of them is unsized. */
bool type_differs_by_bound(const Type *first, const Type *second);
/* The type inside all levels of array. */
const Type *type_innermost(const Type *type);
bool type_has_mutable(const Type *type);
bool type_has_matrix(const Type *type);
/* What `[]` gives of an array, a patch, a matrix or a vector. */
const Type *type_indexed(Context *context, const Type *type);
/* How many parts `[]` can reach; zero for an unsized array. The length must not be specialized. */
uint32_t type_index_count(const Type *type);
/* As type_index_count, but zero for an array that was written with a length of zero. */
uint32_t type_written_count(const Type *type);
/* As type_index_count, or what a specialized length is by default. It is for layouts, bindings and
 * reports, which describe the defaults, and never for making code. */
uint32_t type_default_count(const Type *type);
/* As type_index_count, or the number of a struct's fields. */
uint32_t type_part_count(const Type *type);
const Type *type_part(Context *context, const Type *type, uint32_t index);
/* Whether the top bit of a numeric type, or of a bit field of it, is a sign. */
bool type_has_sign_bit(const Type *type);
/* The format of a numeric type in a buffer or a bit field, where a bool is an integer. */
ScalarFormat type_stored_format(const Type *type);
/* The struct that a struct derives from, or null. */
const Type *type_base(const Type *type);
/* How many `$super` steps lead from `derived` to `base`; zero if none do. */
uint32_t type_base_distance(const Type *derived, const Type *base);
/* The type as a shader's author would write it. */
const char *type_spelling(Context *context, const Type *type);
/* The keyword for one qualifier, or for `in` and `out` together; null for any other set. */
const char *qualifier_spelling(Qualifiers qualifier);
