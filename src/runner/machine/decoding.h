/* What the machine's own decoders share. */
#pragma once

#include "runner/machine/decode.h"
#include "runner/module/read.h"

/* The low 32 bits of a pointer that is no buffer address are a row or a byte offset. These two lie
 * beyond any memory: the first follows a bad index that was allowed, and the second a huge one. */
#define OFFSET_VOID UINT32_MAX
#define OFFSET_FAR (UINT32_MAX - 1)

typedef struct RunFunction {
    const uint32_t *words; /* its OpFunction */
    uint32_t index, first_block, end_block;
    RunRegister returned;
    const RunRegister *parameters;
    uint32_t parameter_count;
    struct RunFunction *next; /* in the order of discovery */
    struct RunCall *calls;
    enum { FUNCTION_UNSEEN, FUNCTION_OPEN, FUNCTION_CLOSED } visit;
} RunFunction;

/* Where lanes leave a block, or leave for a call. */
typedef struct {
    const RunFunction *function; /* null before the entry point is called */
    uint32_t resume;             /* the lowest block that lanes may then wait at */
} BlockExit;

typedef struct RunCall {
    BlockExit exit;
    RunFunction *callee;
    struct RunCall *next; /* of the same caller */
} RunCall;

struct CallFrame {
    const RunStep *call;
    LaneMask active;
};

typedef struct {
    const uint32_t *label, *merge, *terminator; /* `merge` may be null */
    uint32_t loop_end; /* the last block of the innermost loop around it, or UINT32_MAX */
    bool is_reached;
} RunBlock;

typedef struct {
    RunRegister value;    /* its type is null until it has one */
    RunRegister incoming; /* of a phi: what each predecessor leaves for it */
    uint32_t last_use;    /* the last block that may name it */
    uint32_t block;       /* of a label: its place in the function, plus one */
    RunFunction *function;
    RunVariable *variable;

    /* Of a pointer. */
    bool is_fixed; /* to `address`, in every lane */
    uint64_t address;
    uint32_t root;
    const hlspv_run_type *layout; /* of the pointee, if an access chain found it */
} DecodedId;

struct DecoderState {
    DecodedId *ids;
    uint32_t step_room, row_room, constant_room, block_room;
    RunFunction *function, *last_function;
    RunBlock *blocks;            /* of the function in hand, in the order that they run */
    uint32_t block_count, block; /* and the one in hand */
    bool writes_unknown_buffer;
    bool marks_padding; /* see padding.c */
};

/* ---- decode.c ---- */

void decode_program(RunLoader *loader, hlspv_program *program);
DecodedId *decoded_id(Decoder *decoder, uint32_t index);
/* Makes room in a growing array, and returns the array. */
void *decode_grow(Decoder *decoder, void *items, uint32_t *room, uint32_t needed, size_t size);
/* A register that holds a word for each row, or with null words is unset. */
RunRegister decode_constant(Decoder *decoder, const RunType *type, const uint32_t *words);
/* Makes a register that exists the instruction's result. */
void decode_alias(Decoder *decoder, RunRegister value);
/* A copy after which the target's inactive lanes hold anything, and one that leaves them alone. */
void decode_copy(Decoder *decoder, RunRegister target, RunRegister source);
void decode_assign(Decoder *decoder, RunRegister target, RunRegister source);
/* Requires a scalar integer. */
RunRegister decode_index(Decoder *decoder, uint32_t index);
/* The function named at word `index`, which is decoded in its turn. */
RunFunction *decode_function_at(Decoder *decoder, uint32_t index);

/* ---- blocks.c ---- */

/* Fills `blocks` from the function's first label on, and each id's `last_use`. */
void decode_order_blocks(Decoder *decoder, const uint32_t *first_label);
uint32_t decode_target_count(Decoder *decoder, const uint32_t *terminator);
/* The word that holds one of a terminator's targets. A switch's default is the first. */
uint32_t decode_target_word(Decoder *decoder, const uint32_t *terminator, uint32_t target);
/* The place in `blocks` of the label at a word of an instruction. */
uint32_t decode_block_at(Decoder *decoder, const uint32_t *instruction, uint32_t index);

/* ---- variables.c ---- */

void decode_begin_variables(Decoder *decoder);
/* Gives the variable at word `index` its place, if it is a global one that has none. */
void decode_use_global(Decoder *decoder, uint32_t index);
/* Appends the steps that ready the globals, and finishes their descriptions. */
void decode_end_variables(Decoder *decoder);
/* Whether variables of the class lie in registers. */
bool storage_is_rows(uint32_t storage);
/* Whether a pointee in the class is an array of descriptors. */
bool decode_is_descriptor_array(Decoder *decoder, uint32_t storage, const RunType *type);

/* ---- pointers.c, access.c ---- */

/* Requires a pointer, and gives its type without making a register for it. */
const RunType *decode_pointer_type(Decoder *decoder, uint32_t index);
/* Requires that the pointee has a layout. */
const hlspv_run_type *decode_pointee_layout(Decoder *decoder, uint32_t index);
/* Requires that a pointer which flows into a phi, a selection or a call needs no more than its type
 * says. Any other value passes. */
RunRegister decode_plain_operand(Decoder *decoder, uint32_t index);
void decode_store(Decoder *decoder, uint32_t index, RunRegister value);
/* Notes that the pointer at word `index` is written through. */
void decode_note_write(Decoder *decoder, uint32_t index);

/* ---- padding.c ---- */

void decode_begin_padding(Decoder *decoder);
/* Whether the unset bits of a scalar all lie above some that are set. */
bool looks_like_padding(uint64_t unset, uint32_t width);

/* ---- group.c, flow.c ---- */

void decode_group(Decoder *decoder);
void decode_entry_call(Decoder *decoder, RunFunction *entry);

InstructionDecoder decode_flow, decode_composite, decode_variable, decode_pointer, decode_access,
    decode_atomic, decode_padding, decode_operation;
