/* The state that the emitter's files share. emit.c says in what order they run. */
#pragma once

#include "back/ir/grammar.h"
#include "back/ir/module.h"
#include "back/ir/walk.h"

typedef uint32_t Id;

/* The sections of a module, in the order that SPIR-V prescribes. */
typedef enum {
    SECTION_CAPABILITIES,
    SECTION_EXTENSIONS,
    SECTION_IMPORTS,
    SECTION_MEMORY_MODEL,
    SECTION_ENTRIES,
    SECTION_MODES,
    SECTION_STRINGS,
    SECTION_SOURCES,
    SECTION_NAMES,
    SECTION_PROCESSES,
    SECTION_DECORATIONS,
    SECTION_DECLARATIONS,
    SECTION_CODE,
    SECTION_COUNT
} ModuleSection;

/* What a function's code uses, which each entry that reaches it must declare or allow. */
typedef struct {
    IrFunction *function;
    Id id;
    IrList globals; /* may repeat */
    VEC(IrFunction *) callees;
    const IrInst *derivative; /* the first, or null */
    bool reads_quads;
    VEC(const IrInst *) mesh_counts; /* each OpSetMeshOutputsEXT */
} FunctionUse;

typedef struct {
    Context *context;
    const Options *options;
    const IrModule *module;
    Words sections[SECTION_COUNT];
    Words operands; /* a stack of the operands of the instructions being built */
    Id bound;
    Id *ids;      /* by instruction */
    Id *type_ids; /* by type */
    Id scalar_type_ids[FORMAT_COUNT];
    Id heap_ids[2]; /* of resources, and of samplers */
    Map heap_slots; /* from a heap's global to the Id of its array type */
    Set interned;
    Id glsl;
    Loc loc; /* of what is being emitted, for errors */

    Map uses; /* from an IrFunction to its FunctionUse */
    VEC(FunctionUse *) functions;
    FunctionUse *current;
    bool is_traced;        /* its lines are for an editor, which shows the file as it is written */
    uint32_t struct_depth; /* how many structs are being declared */
    VEC(const IrType *) forward_pointers;

    BitSet capabilities;
    uint32_t capability_count;
    BitSet implied; /* the capabilities that only --strict-capabilities declares */
    Strings extensions;
    /* The caches of requirements.c. */
    uint8_t enumerant_positions[512];
    uint64_t enumerants_met[64];
    BitSet relaxed;      /* the values of relaxed precision, and the pointers to such */
    bool has_relaxed;    /* some value or member is */
    struct Debug *debug; /* null without debug information */
} Emitter;

/* words.c. To write an instruction, take a `mark`, `push` each operand, and `put` all since the
 * mark in a section. The operands are a stack because finding one may write other instructions,
 * such as the declaration of its type. */
#define WORDS(...) COUNT_OF(((const uint32_t[]){__VA_ARGS__})), ((const uint32_t[]){__VA_ARGS__})

static inline Id new_id(Emitter *e)
{
    return e->bound++;
}

static inline uint32_t mark(const Emitter *e)
{
    return e->operands.count;
}

static inline void push(Emitter *e, uint32_t word)
{
    VEC_PUSH(e->context, &e->operands, word);
}

void push_words(Emitter *e, uint32_t count, const uint32_t *words);
void push_string(Emitter *e, const char *text, size_t length);
void put(Emitter *e, ModuleSection section, uint32_t op, uint32_t start);
void put_words(Emitter *e, ModuleSection section, uint32_t op, uint32_t count,
               const uint32_t *words);
/* An OpName or an OpMemberName, unless the name is null or names are left out. */
void put_name(Emitter *e, uint32_t op, uint32_t count, const uint32_t *target, const Name *name);
/* As `put`, but reuses an identical earlier instruction, and returns the id of the result. The
 * caller pushes zero for that id, at `result_index` among the operands. */
Id put_interned(Emitter *e, ModuleSection section, uint32_t op, uint32_t start,
                uint32_t result_index);

/* declarations.c. Each of these returns an id, and declares it on first use. */
Id type_id(Emitter *e, const IrType *type);
Id void_type_id(Emitter *e);
Id scalar_type_id(Emitter *e, ScalarFormat format);
Id value_id(Emitter *e, const IrInst *value);
void push_scalar(Emitter *e, Scalar value);
Id scalar_id(Emitter *e, Scalar value);
Id uint_id(Emitter *e, uint32_t value);
Id string_id(Emitter *e, const char *text, size_t length);
Id import_id(Emitter *e, const char *instruction_set);
void push_operand(Emitter *e, const IrInst *operand);
void declare_variable(Emitter *e, ModuleSection section, const IrInst *variable);

/* decorations.c */
void emit_name(Emitter *e, Id id, const Name *name);
void emit_decorations(Emitter *e, Id id, const IrDecorations *decorations);
void emit_member(Emitter *e, Id id, uint32_t index, const IrMember *member);
/* Emits an instruction's name, its decorations, and those that its flags stand for. */
void emit_details(Emitter *e, Id id, const IrInst *inst);
/* Whether a decoration or a mode has an operand that is an id. */
bool decoration_has_ids(const IrDecoration *decoration);
bool is_buffer_address(const IrType *type);

/* code.c */
FunctionUse *function_use(Emitter *e, IrFunction *function);
void emit_function(Emitter *e, FunctionUse *use);
void emit_instruction(Emitter *e, const IrInst *inst);
/* Notes the globals and functions that an instruction of the current function names. */
void record_operands(Emitter *e, const IrInst *inst);

/* flow.c: everything from the first block's variables on. */
void emit_body(Emitter *e, const IrRegion *body, Id first_label);

/* entries.c */
/* Runs before any code is emitted. Where an instruction can have one of several capabilities, it
 * then finds the stage's own already declared. */
void require_for_entry(Emitter *e, const IrEntry *entry);
void emit_entry(Emitter *e, const IrEntry *entry);

/* capabilities.c: the sets of capabilities and extensions that the module declares. */
void require_capability(Emitter *e, uint32_t capability);
/* Records a capability that Vulkan's specification asks for and DXC leaves out. It is declared only
 * under --strict-capabilities: an engine that was written for DXC's modules may not enable its
 * feature, and the validation layer would then refuse the module. */
void imply_capability(Emitter *e, uint32_t capability);
Words implied_capabilities(const Emitter *e);
void require_extension(Emitter *e, const char *extension, const char *feature);
/* Requires what the grammar lists for an opcode or an enumerant. The row may be null. */
void require_row(Emitter *e, const GrammarRow *row);
/* Requires what the author named with vk::ext_capability and vk::ext_extension. */
void require_stated(Emitter *e);
void emit_capabilities(Emitter *e);

/* requirements.c: requires all that the grammar lists for an instruction. */

void require_instruction(Emitter *e, const uint32_t *instruction);
/* The same for an instruction of GLSL.std.450, given its number in that set. */
void require_glsl(Emitter *e, uint32_t op);

/* features.c: what depends on types or on the stage, which the grammar cannot say. */
void require_for_image(Emitter *e, const IrType *type);
void require_for_global(Emitter *e, const IrInst *global);
void require_for_inst(Emitter *e, const IrInst *inst);
void require_for_builtin(Emitter *e, SpvExecutionModel model, uint32_t builtin);

/* precision.c: notes whether a value has relaxed precision, and says whether to decorate it so. */
bool decide_precision(Emitter *e, const IrInst *inst);

/* memory.c: pushes an instruction's operands, adding those that say how memory is accessed. */
void push_operands(Emitter *e, const IrInst *inst);
/* The variable that a pointer or an image comes from or, failing that, the earliest instruction
 * that it can be traced to. */
const IrInst *root_of(const IrInst *value);

/* heaps.c. Whether a value is a global that stands for a heap of SPV_EXT_descriptor_heap. */
bool is_native_heap(const Emitter *e, const IrInst *value);
/* The id of the variable, which all the globals of one heap share. */
Id declare_heap(Emitter *e, const IrInst *heap);
/* Writes an instruction that points into such a heap, and returns its id. Zero for any other. */
Id emit_heap_access(Emitter *e, const IrInst *inst);

/* debug.c. The others are called only if debug_begin made `debug`. */
void debug_begin(Emitter *e);
void debug_global(Emitter *e, const IrInst *global);
void debug_begin_function(Emitter *e);
void debug_begin_block(Emitter *e);
void debug_locate(Emitter *e, const IrInst *inst);
void debug_value(Emitter *e, const IrInst *inst);
