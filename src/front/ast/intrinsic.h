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

/* The objects that have a row as a method. receivers_include is the exact definition of each. */
typedef enum {
    ON_NOTHING,     /* the row is a free function */
    ON_SAMPLED,     /* textures that have `Sample` */
    ON_COMPARED,    /* textures that have `SampleCmp` */
    ON_GATHERED,    /* textures that have `Gather`: 2D and cube */
    ON_GATHERED_2D, /* only the 2D ones, which take offsets */
    ON_TEXELS,      /* images whose texels have integer coordinates */
    ON_MIPPED,      /* textures that have `.mips[][]` */
    ON_MULTISAMPLED,
    ON_MEASURED, /* images that have `GetDimensions` */
    ON_SUBPASS,
    ON_CONSTANTS, /* ConstantBuffer and TextureBuffer */
    ON_STRUCTURED,
    ON_ELEMENTS, /* structured buffers that can be indexed */
    ON_COUNTED,  /* structured buffers that have `IncrementCounter` */
    ON_APPENDED,
    ON_CONSUMED,
    ON_BYTES, /* byte-address buffers */
    ON_WRITABLE_BYTES,
    ON_POINTER,
    ON_STREAM,
    ON_QUERY,
    ON_HIT,
    /* The objects of work graphs. */
    ON_RECORD,        /* an input of one record */
    ON_RECORDS,       /* an input of several records, or the records for an output */
    ON_COALESCED,     /* the input of a coalescing node, which has `Count` */
    ON_SHARED_RECORD, /* RWDispatchNodeInputRecord */
    ON_OUTPUT_RECORDS,
    ON_NODE, /* an output to one node */
    ON_NODE_WITH_DATA,
    ON_EMPTY_NODE,
    ON_NODES, /* an array of outputs */
    /* Direct3D 9's samplers. These rows are called as functions: `tex2D(s, uv)`. */
    ON_LEGACY_1D,
    ON_LEGACY_2D,
    ON_LEGACY_3D,
    ON_LEGACY_CUBE,
} Receivers;

/* The types that a row's T can stand for. Arguments are converted to fit the class, as `sin(1)`
 * converts its int to a float. */
typedef enum {
    T_NONE,
    T_ANY, /* a scalar, vector or matrix */
    T_BOOL,
    T_NUMERIC, /* not bool */
    T_INTEGER,
    T_REAL,
    T_FLOAT,     /* real, but not double */
    T_ALGEBRAIC, /* as T_FLOAT, but SPIR-V has it for doubles too, which a literal may become */
    T_DOUBLE,
    T_BITS_16,
    T_BITS_32,
    T_NUMERIC_VECTOR, /* a numeric vector or scalar */
    T_FLOAT_VECTOR,
    T_FLOAT_3,
    T_NUMERIC_4,
    T_INTEGER_4,
    T_UINT_PAIRS, /* uint2 or uint4 */
    T_MATRIX,
    T_SQUARE,
    T_WORD,      /* int or uint */
    T_LONG_WORD, /* int64_t or uint64_t */
    T_COMPARED,  /* as T_ANY, but nothing is truncated; or an enum, array or struct of numbers */
    /* The classes from here on take T as it is given, and convert no argument to fit. */
    T_ATOMIC, /* an integer scalar of 32 or 64 bits */
    T_ATOMIC_FLOAT,
    T_ATOMIC_OR_FLOAT,
    T_TYPE,    /* the type of the first argument in the role T, whatever it is */
    T_STORED,  /* the template argument, or else as T_TYPE, or else uint; it holds only numbers */
    T_POINTER, /* a vk::BufferPointer made of the template arguments */
} TypeClass;

/* The stages that have an intrinsic. */
typedef enum {
    IN_ALL,
    IN_NONE,
    IN_PIXEL,
    IN_QUADS,    /* the stages that have derivatives */
    IN_SAMPLING, /* as IN_QUADS, but glslang lets other stages sample mip level 0 */
    IN_HULL,
    IN_GROUPS, /* the stages that run in thread groups */
    IN_NODE,
    IN_MESH,
    IN_AMPLIFICATION,
    IN_WAVES,       /* every stage, from Vulkan 1.1 */
    IN_GROUP_WAVES, /* as IN_GROUPS, from Vulkan 1.1 */
    IN_RAY_PIPELINE,
    IN_RAY_GENERATION,
    IN_TRACING, /* the stages that can call TraceRay */
    IN_CALLING, /* the stages that can call CallShader */
    IN_RAY,     /* the stages that run for a ray: hit, intersection and miss */
    IN_OBJECT,  /* the stages that run for an object in a ray's way: hit and intersection */
    IN_HIT,     /* any-hit and closest-hit */
    IN_INTERSECTION,
    IN_ANY_HIT,
} Availability;

typedef struct {
    uint8_t since;   /* as Options.shader_model */
    bool is_checked; /* DXC refuses it in an older model, even for Vulkan */
    bool is_added;   /* a function of the same name that the shader declares takes precedence */
} IntrinsicModel;

/* A flag of a RayQuery's first template argument, and one of its second. */
enum { RAY_FLAG_FORCE_MICROMAP_2_STATE = 0x400, QUERY_FLAG_ALLOW_MICROMAPS = 0x1 };

/* The flags of Barrier's first argument. */
enum {
    BARRIER_UAV_MEMORY = 0x1,
    BARRIER_GROUP_SHARED_MEMORY = 0x2,
    BARRIER_NODE_INPUT_MEMORY = 0x4,
    BARRIER_NODE_OUTPUT_MEMORY = 0x8,
    BARRIER_ALL_MEMORY = 0xF,
};

/* The flags of Barrier's second argument. */
enum {
    BARRIER_GROUP_SYNC = 0x1,
    BARRIER_GROUP_SCOPE = 0x2,
    BARRIER_DEVICE_SCOPE = 0x4,
    BARRIER_REORDER_SCOPE = 0x8,
};

enum {
    PARAMETER_OUT = 1 << 0,
    PARAMETER_REFERENCE = 1 << 1, /* lowering gets its place, and writes it if it is OUT too */
    PARAMETER_OPTIONAL = 1 << 2,
};

typedef struct {
    uint8_t role, flags;
} Parameter;

enum { MOST_INTRINSIC_PARAMETERS = 9 };

/* A row's signature as it applies to one object. A method's object is its first parameter. */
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

/* A hash table from names to rows, with chaining. It is built when a compilation first needs it, so
 * that no generated table can disagree with intrinsics.def. */
typedef struct IntrinsicIndex {
    uint16_t first[512], next[INTRINSIC_COUNT]; /* each link is a row plus one; zero ends a chain */
} IntrinsicIndex;

/* Fills an index that is all zeros. */
void intrinsic_index_rows(IntrinsicIndex *index);
/* The first row of this name, or INTRINSIC_COUNT. */
uint32_t intrinsic_first(const IntrinsicIndex *index, const Name *name);
/* The next row of this name after `row`, or INTRINSIC_COUNT. */
uint32_t intrinsic_next(const IntrinsicIndex *index, const Name *name, uint32_t row);

bool receivers_include(Receivers receivers, const Type *object);
/* Whether the row is `tex2D` or one of its kin: a function whose first argument is its object. */
bool intrinsic_is_legacy_sampling(uint32_t row);
/* Whether this is Direct3D 9's sampling, given a sampler that holds no texture. As in DXC, that is
 * an error only where an entry reaches it. */
bool intrinsic_lacks_texture(uint32_t row, const ExprList *arguments);
/* The object is null for a function. */
Signature intrinsic_signature(uint32_t row, const Type *object);
Parameter signature_parameter(const Signature *signature, uint32_t argument);

/* The type of a result or a parameter, given the deduced T and the method's object. Null for a role
 * whose type is its argument's own, or is derived from the arguments. */
const Type *role_type(Context *context, Role role, const Type *t, const Type *object);
/* Whether an argument in this role takes part in deducing T's scalar, and T's shape. */
bool role_has_scalar_of_t(Role role);
bool role_has_shape_of_t(Role role);
