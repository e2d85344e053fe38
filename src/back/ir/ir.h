/* The IR: SSA values on a tree of regions, with SPIR-V's own opcodes, types and operand order.
 *
 * A region is a list of instructions. A construct is an instruction that owns regions: IR_IF,
 * IR_SWITCH, IR_LOOP or IR_BLOCK. There are no labels and no phis. An IR_EXIT leaves a construct
 * and hands it values, which become the construct's results; an IR_REPEAT starts a loop's next
 * iteration and hands it the next values of its parameters. `y = c ? a : b` is:
 *
 *     %y = if @1 %c
 *       exit @1 %a
 *     else
 *       exit @1 %b
 *
 * The rules, which ir_verify checks:
 *
 * - A value is visible in the rest of its region and in the regions nested there. It leaves only as
 *   an argument of IR_EXIT, which becomes a result of the construct that the exit names.
 * - Every region ends in one terminator: IR_EXIT, IR_REPEAT, or one of SPIR-V's such as OpReturn.
 * - An exit may name any enclosing IR_BLOCK, IR_LOOP or IR_SWITCH, but only its own IR_IF.
 * - IR_REPEAT stands only at the end of its loop's own region.
 * - Constants, literals, globals and local OpVariables are in no region, and visible everywhere.
 * - There are no use lists. To replace a value, a pass sets its `replacement`, and then calls
 *   ir_follow_args on the later instructions. No argument has a replacement once a pass is over.
 *
 * After the passes no handle is left, and an exit names the construct directly around it, or the
 * innermost loop, or a switch or block with nothing but IR_IFs in between. */
#pragma once

#include "back/ir/census.h"
#include "base/arithmetic/scalar.h"
#include "base/context.h"
#include "base/language/options.h"

typedef struct IrInst IrInst;
typedef struct IrType IrType;
typedef struct IrFunction IrFunction;
typedef VEC(IrInst *) IrList;
typedef VEC(IrFunction *) IrFunctions;

enum {
    IR_PRECISE = 1 << 0,     /* on a value, a store or a local; the passes spread it to operands */
    IR_NON_UNIFORM = 1 << 1, /* on an OpCopyObject of an index; the passes spread it to uses */
    IR_RELAXED = 1 << 2,     /* RelaxedPrecision */
    IR_COHERENT = 1 << 3,
    IR_PURE = 1 << 4, /* an instruction with no effect, or a global that is never written */
    /* Hints on constructs. */
    IR_UNROLL = 1 << 5,
    IR_DONT_UNROLL = 1 << 6,
    IR_FLATTEN = 1 << 7,
    IR_DONT_FLATTEN = 1 << 8,
    IR_KEEP = 1 << 9,  /* a global, a specialization constant or a loop that stays though unused */
    IR_LIVE = 1 << 10, /* a global or a specialization constant that is used; set by the passes */
    IR_UNASSIGNED = 1 << 11, /* a refusal that stands for a resource which was never assigned */
    IR_FLAT = 1 << 12,       /* a pixel shader's input that is not interpolated */
    IR_TOO_LARGE = 1 << 13,  /* a loop that `unroll` has left to the driver */
};

/* A decoration or an execution mode. Its operands choose between OpDecorate, Id and String. */
typedef struct {
    uint32_t kind;
    IrList operands;
} IrDecoration;

typedef VEC(IrDecoration) IrDecorations;

typedef struct {
    const IrType *type;
    const Name *name;
    Loc loc; /* of the author's field, if there is one */
    /* The Offset decoration has its own field, because most members have no other decoration. */
    uint32_t offset;
    bool has_offset;
    IrDecorations decorations;
} IrMember;

typedef struct {
    SpvDim dim;
    uint8_t depth, arrayed, multisampled, sampled;
    SpvImageFormat format;
} IrImage;

/* Interned, except that each struct is distinct. */
struct IrType {
    uint16_t op;         /* SpvOpTypeInt and so on, or IR_TYPE_HANDLE */
    bool holds_handle;   /* it is a handle, or an array or a struct with one somewhere inside */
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
    IrDecorations decorations;
    IrList operands;
};

typedef struct {
    IrInst *first, *last;
    VEC(uint64_t) values; /* in a switch, the case values that lead here */
    /* These three describe a region while the builder fills it. The passes do not keep them up. */
    const IrInst *loop;       /* the innermost around it, or null */
    uint32_t construct_count; /* how many have been opened directly in it */
    bool is_finished;
} IrRegion;

typedef struct {
    VEC(IrRegion *) regions;
    IrList parameters, results;
    IrList exits; /* the IR_EXITs that name it; stale until a pass lists them anew */
} IrConstruct;

typedef struct IrDebugVariable IrDebugVariable;

/* The fields that few instructions need, kept apart so that IrInst stays small. */
typedef struct {
    const Name *name;
    IrDecorations decorations;
    IrInst *counter;  /* of a buffer's global: its counter's, which has the same array levels */
    bool is_combined; /* of a sampler's global: its uses take the texture's own sampler instead */
    bool may_combine; /* of a texture's global: it becomes a sampled image if it is ever sampled */
    /* Of a local: the variable that a debugger shows, and the indices of the part that it holds. */
    const IrDebugVariable *debug_variable;
    IrList debug_path;
    bool is_confined;  /* of a shared or static variable: only one function names it */
    bool keeps_stores; /* of a confined variable: they stay even if nothing reads it */
} IrDetails;

/* For debug information: a function as inlined at one call, or a block within one. */
typedef struct {
    const Name *function; /* null for a block */
    Loc loc, call_loc;
    uint32_t parent; /* for a function, the scope of its call; zero for none */
} IrScope;

struct IrDebugVariable {
    const Name *name;
    const IrType *type;
    const IrInst *memory; /* the local that holds it, until the passes take that apart; or null */
    uint32_t leaf_count;
    Loc loc;
    uint32_t scope;
    uint32_t argument_number; /* from 1; zero for a local */
};

/* An instruction, which is also the value that it computes. A scalar constant is SpvOpConstant with
 * `bits`, bools too; other constants are SpvOpConstantComposite, SpvOpConstantNull and SpvOpUndef.
 * A scalar SpvOpSpecConstant has `bits` too. An OpVariable's storage class is in its type, and its
 * one argument, if any, is its initializer. Any other instruction's arguments are SPIR-V's operands
 * after the result id. ops.def lists the arguments of the opcodes that are not SPIR-V's. */
struct IrInst {
    uint16_t op, flags;
    uint32_t id; /* dense within the module */
    uint32_t arg_count;
    Loc loc;
    uint32_t scope;     /* indexes the module's scopes; zero for none */
    uint32_t mark;      /* scratch space for the running pass: see ir_next_mark */
    const IrType *type; /* null if it has no result, as a construct has none of its own */
    IrInst **args;
    IrInst *prev, *next, *replacement;
    IrDetails *details; /* may be null */
    union {
        IrConstruct *construct;
        IrInst *target;
        uint64_t bits;
        uint32_t alignment; /* that the author promises for a load or a store; zero for none */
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
    IrDecorations decorations;
    bool is_exported, is_noinline;
    bool has_split_locals; /* a local has been taken apart, by lowering or by `split` */
    /* What the passes learn of the function from its callers and callees. */
    bool is_reached;     /* by a call that is not dead, or from outside */
    bool is_precise;     /* a `precise` value of a caller depends on it */
    bool sees_outside;   /* see ir_sees_outside */
    uint16_t call_flags; /* IR_PURE, IR_PRECISE and IR_NON_UNIFORM, as they hold of a call of it */
};

typedef struct {
    SpvExecutionModel model;
    const Name *name;
    IrFunction *function;
    IrDecorations modes;
    IrList kept; /* globals that are in its interface though it does not use them */
} IrEntry;

typedef struct {
    Context *context;
    VEC(IrEntry *) entries;
    IrFunctions functions;
    IrList globals;      /* variables and specialization constants */
    VEC(IrScope) scopes; /* item 0 is unused */
    /* Only the capabilities and extensions that inline SPIR-V asks for, or that cannot be told from
     * the instructions. The emitter derives the rest. */
    Words capabilities;
    VEC(const Name *) extensions;
    uint32_t inst_count, type_count, mark_count;
    IrCensus census;
    struct IrInterned *interned; /* types and constants */
} IrModule;

static inline void ir_set_op(IrModule *m, IrInst *inst, uint32_t op)
{
    inst->op = (uint16_t)op;
    census_note_op(&m->census, op);
}

static inline bool ir_is_construct(const IrInst *inst)
{
    return inst->op == IR_IF || inst->op == IR_SWITCH || inst->op == IR_LOOP ||
           inst->op == IR_BLOCK;
}

/* Whether its first argument names an instruction of GLSL.std.450. */
static inline bool ir_is_glsl(const IrInst *inst)
{
    return inst->op == IR_GLSL || inst->op == IR_INTERPOLATE;
}

/* Whether the instruction only does arithmetic, or builds or takes apart a composite. Most do. None
 * of them takes a pointer into a variable, as the verifier checks, so a pass that looks for
 * accesses to memory may skip them. */
static inline bool ir_only_computes(const IrInst *inst)
{
    return inst->op < CORE_OP_COUNT && core_op_traits[inst->op] & (OP_ARITHMETIC | OP_COMPOSITE);
}

/* The IR as text, for `hlspv dump --only ir`. Unless `locs` is null, it gets an item for each line
 * printed: where in the source that line came from, or NO_LOC. */
void ir_print(const IrModule *module, Text *text, Words *locs);
/* What is wrong with the types of an instruction and its arguments, or null. */
const char *ir_broken_type_rule(const IrInst *inst);
/* Asserts the rules above, and those of types. */
void ir_verify(const IrModule *module, const IrFunction *function);
/* A hash of the function's instructions and their operands, but not of their flags. Debug builds
 * use it to check that a pass which reports no change has made none. */
uint32_t ir_fingerprint(const IrModule *module, IrFunction *function);
/* Verifies every function, unless assertions are off. */
void ir_verify_module(const IrModule *module);

typedef VEC(const IrType *) IrTypeList;

/* The structs that the module's live globals are made of, the inner ones first. */
IrTypeList ir_structs_of_globals(const IrModule *module);
