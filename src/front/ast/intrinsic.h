/* The rows of intrinsics.def: what both checking and lowering read of them. */
#pragma once

#include "front/ast/expr.h"

typedef enum {
#define INTRINSIC(id, ...) INTRINSIC_##id,
#include "front/ast/intrinsics.def"
#undef INTRINSIC
    INTRINSIC_COUNT
} IntrinsicId;

typedef enum {
#define ROLE(id, ...) ROLE_##id,
#include "front/ast/roles.def"
#undef ROLE
    ROLE_COUNT
} Role;

/* The objects that have a method. */
typedef enum {
    ON_NOTHING, /* a function */
    ON_SAMPLED,
    ON_COMPARED,
    ON_GATHERED,
    ON_GATHERED_2D,
    ON_TEXELS, /* images whose texels have coordinates */
    ON_MIPPED,
    ON_MULTISAMPLED,
    ON_MEASURED,
    ON_SUBPASS,
    ON_CONSTANTS,
    ON_STRUCTURED,
    ON_ELEMENTS, /* structured buffers that can be indexed */
    ON_COUNTED,
    ON_APPENDED,
    ON_CONSUMED,
    ON_BYTES,
    ON_WRITABLE_BYTES,
    ON_POINTER,
    ON_STREAM,
    ON_QUERY,
    ON_HIT,
    ON_RECORD,  /* an input of one record */
    ON_RECORDS, /* an input of several, or those for an output */
    ON_COALESCED,
    ON_SHARED_RECORD,
    ON_OUTPUT_RECORDS,
    ON_NODE, /* an output to one node */
    ON_NODE_WITH_DATA,
    ON_EMPTY_NODE,
    ON_NODES,
    ON_LEGACY_1D, /* these are called as functions */
    ON_LEGACY_2D,
    ON_LEGACY_3D,
    ON_LEGACY_CUBE,
} Receivers;

/* What T can be. Arguments are converted to fit, up to T_LONG_WORD. */
typedef enum {
    T_NONE,
    T_ANY, /* a scalar, vector or matrix */
    T_BOOL,
    T_NUMERIC, /* not bool */
    T_INTEGER,
    T_REAL,
    T_FLOAT,     /* real, but not double */
    T_ALGEBRAIC, /* as T_FLOAT, but SPIR-V has it for doubles, which literals can become */
    T_DOUBLE,
    T_BITS_16,
    T_BITS_32,
    T_NUMERIC_VECTOR, /* or a scalar */
    T_FLOAT_VECTOR,
    T_FLOAT_3,
    T_NUMERIC_4,
    T_INTEGER_4,
    T_UINT_PAIRS,
    T_MATRIX,
    T_SQUARE,
    T_WORD,      /* int or uint */
    T_LONG_WORD, /* int64_t or uint64_t */
    T_ATOMIC,    /* an integer scalar of 32 or 64 bits */
    T_ATOMIC_FLOAT,
    T_ATOMIC_OR_FLOAT,
    T_TYPE,    /* that of the first argument that is a T, whatever it is */
    T_STORED,  /* the template argument, or else as T_TYPE, or else uint; it holds only numbers */
    T_POINTER, /* a vk::BufferPointer made of the template arguments */
} TypeClass;

/* The stages that have an intrinsic. */
typedef enum {
    IN_ALL,
    IN_NONE,
    IN_PIXEL,
    IN_QUADS,    /* those with derivatives */
    IN_SAMPLING, /* likewise, but glslang lets the others sample the first level */
    IN_HULL,
    IN_GROUPS,
    IN_NODE,
    IN_MESH,
    IN_AMPLIFICATION,
    IN_WAVES, /* all, from Vulkan 1.1 */
    IN_GROUP_WAVES,
    IN_RAY_PIPELINE,
    IN_RAY_GENERATION,
    IN_TRACING,
    IN_CALLING,
    IN_RAY,    /* those that run for a ray */
    IN_OBJECT, /* and for an object in its way */
    IN_HIT,
    IN_INTERSECTION,
    IN_ANY_HIT,
} Availability;

typedef struct {
    uint8_t since;   /* as Options.shader_model */
    bool is_checked; /* DXC refuses it in an older model, even for Vulkan */
    bool is_added;
} IntrinsicModel;

/* Flags of a RayQuery's first argument and of its second. */
enum { RAY_FLAG_FORCE_MICROMAP_2_STATE = 0x400, QUERY_FLAG_ALLOW_MICROMAPS = 0x1 };

/* The flags of Barrier's first argument. */
enum {
    BARRIER_UAV_MEMORY = 0x1,
    BARRIER_GROUP_SHARED_MEMORY = 0x2,
    BARRIER_NODE_INPUT_MEMORY = 0x4,
    BARRIER_NODE_OUTPUT_MEMORY = 0x8,
    BARRIER_ALL_MEMORY = 0xF,
};

/* The flags of its second. */
enum {
    BARRIER_GROUP_SYNC = 0x1,
    BARRIER_GROUP_SCOPE = 0x2,
    BARRIER_DEVICE_SCOPE = 0x4,
    BARRIER_REORDER_SCOPE = 0x8,
};

enum {
    PARAMETER_OUT = 1 << 0,
    PARAMETER_REFERENCE = 1 << 1, /* the lowering gets its place; with the above, it is written */
    PARAMETER_OPTIONAL = 1 << 2,
};

typedef struct {
    uint8_t role, flags;
} Parameter;

enum { MOST_INTRINSIC_PARAMETERS = 9 };

/* A row's parameters for one object, which is itself the first. */
typedef struct {
    Role result;
    uint32_t count, required;
    bool is_variadic; /* the last parameter repeats */
    Parameter parameters[MOST_INTRINSIC_PARAMETERS];
} Signature;

const char *intrinsic_name(uint32_t row);
Receivers intrinsic_receivers(uint32_t row);
TypeClass intrinsic_class(uint32_t row);
Availability intrinsic_availability(uint32_t row);
IntrinsicModel intrinsic_model(uint32_t row);
/* Whether the call is of CalculateLevelOfDetail or its kin, with a comparison sampler. */
bool intrinsic_compares_for_level(const Expr *call);

/* The rows by their names. It is made when a compilation needs it, so the program holds no table
 * that could disagree with intrinsics.def. */
typedef struct IntrinsicIndex {
    uint16_t first[512], next[INTRINSIC_COUNT]; /* chains, each of one more than a row */
} IntrinsicIndex;

/* Fills an index that is all zeros. */
void intrinsic_index_rows(IntrinsicIndex *index);
/* The first row of this name, or INTRINSIC_COUNT. */
uint32_t intrinsic_first(const IntrinsicIndex *index, const Name *name);
/* The row of this name that follows one, or INTRINSIC_COUNT. */
uint32_t intrinsic_next(const IntrinsicIndex *index, const Name *name, uint32_t row);

bool receivers_include(Receivers receivers, const Type *object);
/* Whether this is Direct3D 9's sampling, given a sampler that holds no texture. As in DXC, that is
 * an error only where an entry reaches it. */
bool intrinsic_lacks_texture(uint32_t row, const ExprList *arguments);
/* The object is null for a function. */
Signature intrinsic_signature(uint32_t row, const Type *object);
Parameter signature_parameter(const Signature *signature, uint32_t argument);

/* Null for a role whose type is its argument's own, or comes from its arguments'. */
const Type *role_type(Context *context, Role role, const Type *t, const Type *object);
/* Whether an argument in this role has a say in T's scalar, and in its shape. */
bool role_has_scalar_of_t(Role role);
bool role_has_shape_of_t(Role role);
