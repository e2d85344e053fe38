/* The IR: SSA values on a tree of regions, with SPIR-V's own opcodes, types and operand order.
 *
 * - A value is visible in the rest of its region and in the regions nested there. It leaves only as
 *   an argument of IR_EXIT, which becomes a result of the construct that the exit names.
 * - Every region ends in one terminator: IR_EXIT, IR_REPEAT, or one of SPIR-V's such as OpReturn.
 * - An exit may name any enclosing IR_BLOCK, IR_LOOP or IR_SWITCH, but only its own IR_IF.
 * - IR_REPEAT stands only at the end of its loop's own region.
 * - Constants, literals, globals and local OpVariables are in no region, and visible everywhere.
 * - There are no use lists. A pass sets `replacement`, and later instructions follow it as the walk
 *   reaches them. No argument has a replacement once a pass is over.
 *
 * After the passes no handle is left, and an exit names the construct directly around it, or the
 * innermost loop, or a switch or block with nothing but IR_IFs in between. */
#pragma once

#include "base/context.h"
#include "base/scalar.h"
#include "ir/spirv.h"

typedef struct IrInst IrInst;
typedef struct IrType IrType;
typedef struct IrFunction IrFunction;
typedef VEC(IrInst *) IrList;

/* Our own opcodes, above SPIR-V's. */
enum {
    IR_FIRST_OP = 0xFF00,
    IR_IF = IR_FIRST_OP, /* (condition): two regions, for true and false */
    IR_SWITCH,    /* (selector): a region for each group of values; the last is the default */
    IR_LOOP,      /* (first value of each parameter): one region */
    IR_BLOCK,     /* one region */
    IR_EXIT,      /* (a value for each result of `target`) */
    IR_REPEAT,    /* (next value of each parameter of `target`) */
    IR_PARAMETER, /* of a loop, which is its `target`; in no region */
    IR_RESULT,    /* of a construct, which is its `target`; in no region */
    IR_LITERAL,   /* `bits`: an operand word that is no id */
    IR_STRING,    /* `text`: a literal string operand. SpvOpString is the one with an id */
    IR_TYPE,      /* its `type` as an operand */
    IR_FUNCTION,  /* `function` as an operand */
    IR_GLSL,      /* (literal GLSLstd450, operands...) */
    /* A resource as a value: (global variable, an index for each of its array levels...). */
    IR_HANDLE,
    /* (handle): the image, sampler or acceleration structure. Its type is the HLSL type's;
     * `resolve` corrects it, and the OpSampledImage above it, where the variable has a stated
     * format or is a combined image sampler. */
    IR_HANDLE_LOAD,
    IR_HANDLE_POINTER, /* (handle): a pointer to the buffer's block or, for atomics, to the image */
    IR_HANDLE_COUNTER, /* (handle): a pointer to the block of the buffer's counter */
    IR_DEBUG_VALUE,    /* (value): what the source's variable `debug_variable` now holds */
    IR_AT_VERTEX,      /* (value read from a pixel input, vertex): that input at one vertex */
    IR_INLINE,         /* (literal opcode, operands...): the author's, which no pass looks into */
    IR_REFUSAL,        /* `text`: an error, which is reported if it outlives dead code */
    IR_TYPE_HANDLE,    /* the opcode of a handle's type */
};

enum {
    IR_PRECISE = 1 << 0,     /* on a value, a store or a local; `passes` spreads it to operands */
    IR_NON_UNIFORM = 1 << 1, /* on an OpCopyObject of an index; `passes` spreads it to the uses */
    IR_RELAXED = 1 << 2,     /* RelaxedPrecision */
    IR_COHERENT = 1 << 3,
    IR_PURE = 1 << 4,   /* an instruction with no effect, or a global that is never written */
    IR_UNROLL = 1 << 5, /* these four are hints on constructs */
    IR_DONT_UNROLL = 1 << 6,
    IR_FLATTEN = 1 << 7,
    IR_DONT_FLATTEN = 1 << 8,
    IR_KEEP = 1 << 9,  /* a global or a specialization constant that stays though nothing uses it */
    IR_LIVE = 1 << 10, /* a global or a specialization constant that is used; set by the passes */
};

/* A decoration or an execution mode. Its operands choose between OpDecorate, Id and String. */
typedef struct {
    uint32_t kind;
    IrList operands;
} IrNote;

typedef VEC(IrNote) IrNotes;

typedef struct {
    const IrType *type;
    const Name *name;
    IrNotes decorations;
} IrMember;

typedef struct {
    SpvDim dim;
    uint8_t depth, arrayed, multisampled, sampled;
    SpvImageFormat format;
} IrImage;

/* Interned, except that each struct is distinct. */
struct IrType {
    uint16_t op; /* SpvOpTypeInt and so on, or IR_TYPE_HANDLE */
    bool holds_handle;
    bool is_inline;      /* from inline SPIR-V: nothing but `op` and `operands` applies */
    uint32_t id;         /* dense among the module's types */
    ScalarFormat format; /* of a scalar, or of the components of a vector or matrix */
    /* A vector's scalar, a matrix's column, an array's element, a pointer's target, an image's
     * texel scalar, a sampled image's image. */
    const IrType *element;
    uint32_t count;  /* of components, columns, elements or members */
    uint32_t stride; /* of an array in a buffer; otherwise zero */
    SpvStorageClass storage;
    IrImage image;
    const Name *name;
    IrMember *members;
    IrNotes decorations;
    IrList operands;
};

typedef struct {
    IrInst *first, *last;
    VEC(uint64_t) values; /* in a switch, those that lead here */
} IrRegion;

typedef struct {
    VEC(IrRegion *) regions;
    IrList parameters, results;
    IrList exits; /* those that name it; each pass that needs them finds them anew */
} IrConstruct;

/* What few instructions have. */
typedef struct {
    const Name *name;
    IrNotes decorations;
    IrInst *counter;  /* of a buffer's global: its counter's, which has the same array levels */
    bool is_combined; /* of a sampler's global: its uses take the texture's own sampler instead */
    bool may_combine; /* of a texture's global: it becomes a sampled image if it is ever sampled */
} IrDetails;

/* For debug information: a function as inlined at one call, or a block within one. */
typedef struct {
    const Name *function; /* null for a block */
    Loc loc, call_loc;
    uint32_t parent; /* for a function, the scope of its call; zero for none */
} IrScope;

typedef struct {
    const Name *name;
    Loc loc;
    uint32_t scope;
    uint32_t argument_number; /* from 1; zero for a local */
} IrDebugVariable;

/* Every value. A scalar constant is SpvOpConstant with `bits`, bools too; other constants are
 * SpvOpConstantComposite, SpvOpConstantNull and SpvOpUndef. A scalar SpvOpSpecConstant has `bits`
 * too. An OpVariable's storage class is in its type, and its one argument, if any, is its
 * initializer. Any other instruction's arguments are SPIR-V's operands after the result id. */
struct IrInst {
    uint16_t op, flags;
    uint32_t id; /* dense within the module */
    uint32_t arg_count;
    Loc loc;
    uint32_t scope;     /* indexes the module's scopes; zero for none */
    uint32_t mark;      /* belongs to the running pass: see ir_next_mark */
    const IrType *type; /* null if it has no result, as a construct has none of its own */
    IrInst **args;
    IrInst *prev, *next, *replacement;
    IrDetails *details; /* may be null */
    union {
        IrConstruct *construct;
        IrInst *target;
        uint64_t bits;
        const Name *text;
        IrFunction *function;
        const IrDebugVariable *debug_variable;
    };
};

struct IrFunction {
    const Name *name;
    Loc loc;
    const IrType *result;
    IrList parameters; /* SpvOpFunctionParameter */
    IrList locals;     /* SpvOpVariable */
    IrRegion body;
    IrNotes decorations;
    bool is_exported, is_noinline;
};

typedef struct {
    SpvExecutionModel model;
    const Name *name;
    IrFunction *function;
    IrNotes modes;
    IrList kept; /* globals that are in its interface though it does not use them */
} IrEntry;

typedef struct {
    Context *context;
    VEC(IrEntry *) entries;
    VEC(IrFunction *) functions;
    IrList globals;      /* variables and specialization constants */
    VEC(IrScope) scopes; /* item 0 is unused */
    /* Only what inline SPIR-V asks for, or what cannot be told from use: the emitter derives the
     * rest, and the modes that follow from use (derivative groups, denormals). */
    Words capabilities;
    VEC(const Name *) extensions;
    uint32_t inst_count, type_count, mark_count;
    struct IrTables *tables; /* interned types and constants */
} IrModule;

#define IR_FOR(inst, region) for (IrInst *inst = (region)->first; inst; inst = inst->next)

static inline bool ir_is_construct(const IrInst *inst)
{
    return inst->op >= IR_IF && inst->op <= IR_BLOCK;
}

/* The IR as text, for `hlspv dump --only ir`. Unless `locs` is null, it gets an item for each line
 * printed: where in the source that line came from, or NO_LOC. */
void ir_print(const IrModule *module, Text *text, Words *locs);
/* Asserts the rules above. */
void ir_verify(const IrModule *module, const IrFunction *function);
