/* Turning instructions into steps. Each folder that runs instructions of its own has a row in
 * decode.c's table of decoders. All that a step relies on is checked here, once. */
#pragma once

#include "runner/machine/program.h"

typedef struct {
    RunLoader *loader;
    hlspv_program *program;
    const uint32_t *words; /* the instruction in hand */
    SourcePlace place;     /* given to each step; cleared at the start of a block */
    struct DecoderState *state;
} Decoder;

/* Is offered each instruction in the blocks of the functions that the entry point reaches, and
 * returns false to pass it on. A block comes after those that dominate it. */
typedef bool InstructionDecoder(Decoder *decoder);

/* The value whose id is word `index` of the instruction. */
RunRegister decode_operand(Decoder *decoder, uint32_t index);
/* A new register for the instruction's result, of the type in word 1 and for the id in word 2. A
 * step may write all of its lanes, active or not, and must then call wave_mark_unset. */
RunRegister decode_result(Decoder *decoder);
/* A new register that belongs to no id. */
RunRegister decode_temporary(Decoder *decoder, const RunType *type);
/* Appends a step, for the caller to fill in before it appends another. */
RunStep *decode_step(Decoder *decoder, StepFunction *run, const void *data);
/* Refuses the module as damaged unless the condition holds. */
void decode_require(Decoder *decoder, bool condition);
/* The name of the set of the OpExtInst in hand; null for any other instruction. */
const char *decode_extended_set(Decoder *decoder);
/* The machine's own decoder, for another to call that adds steps after an instruction's own. */
bool decode_core(Decoder *decoder);

/* The id of the variable or parameter that the pointer at word `index` leads into, or zero. */
uint32_t decode_pointer_root(Decoder *decoder, uint32_t index);
/* Appends the steps that load through the pointer at word `index`, into a new register. */
RunRegister decode_load(Decoder *decoder, uint32_t index);
