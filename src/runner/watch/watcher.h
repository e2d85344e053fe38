/* What the files of this folder share. */
#pragma once

#include "runner/watch/watch.h"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

#define DEBUG_INFO(name) NonSemanticShaderDebugInfo100##name

/* The operands of an OpExtInst begin after its type, its result, its set and its number. */
enum { EXTENDED_SET = 3, EXTENDED_NUMBER = 4, EXTENDED_OPERANDS = 5 };

typedef struct {
    const char *source_name; /* of a variable that the debug information declares */
    bool is_non_uniform;     /* it, or what is made from it, has that decoration */
    /* Whether it is a load that an atomic on the same variable follows, before any barrier. */
    bool is_peek;
    /* The loads that may yet prove to be peeks form a list from their variable. */
    uint32_t next_load, barriers_before;
} WatchedId;

/* A program's `watch`. */
typedef struct {
    WatchedId *ids;
    bool has_source_names, prints;
    bool has_vulkan_memory_model;
    uint32_t unit_shift;    /* log2 of the bytes of the narrowest scalar, but at most of a word */
    uint32_t barrier_count; /* decoded so far */
} WatchedProgram;

static inline bool is_plain_read(uint32_t op)
{
    return op == SpvOpLoad || op == SpvOpImageRead;
}

static inline WatchedId *watched_id(Decoder *decoder, const uint32_t *instruction, uint32_t index)
{
    WatchedProgram *watched = decoder->program->watch;
    return &watched
                ->ids[load_id(decoder->loader, instruction, index) - decoder->loader->module->ids];
}

/* One scalar of a register, which begins at `row`. */
static inline uint64_t lane_bits(const Wave *wave, uint32_t row, ScalarFormat format, uint32_t lane)
{
    const void *lanes = wave_row(wave, row);
    return format_width(format) == 64 ? ((const uint64_t *)lanes)[lane]
                                      : ((const uint32_t *)lanes)[lane];
}

/* ---- debug_info.c ---- */

/* Whether it is that instruction of NonSemantic.Shader.DebugInfo.100. It may be null. */
bool is_debug_info(const RunModule *module, const uint32_t *instruction, uint32_t number);
/* The instruction that defines an operand of a debug instruction, or null. */
const uint32_t *debug_operand(RunLoader *loader, const uint32_t *instruction, uint32_t operand);
/* The text of an operand that is a string; otherwise empty. */
const char *debug_text(RunLoader *loader, const uint32_t *instruction, uint32_t operand);
/* Notes the name of the variable that the instruction declares, if it declares one. */
void note_source_name(Decoder *decoder, const uint32_t *instruction);
InstructionDecoder decode_source_line;

/* ---- printf.c, trace.c ---- */

InstructionDecoder decode_printf, decode_traced;

/* ---- uniformity.c ---- */

void note_non_uniform(Decoder *decoder);
void check_descriptor_index(Wave *wave, const RunStep *step, RunRegister index);
void check_wave_at_barrier(Wave *wave, const RunStep *step);
void check_group_at_barrier(Machine *machine);

/* ---- races.c ---- */

bool races_begin(Machine *machine);
void races_begin_group(Machine *machine);
void races_check(Wave *wave, const RunStep *step, const LaneAccess *access);
void races_note_barrier(Wave *wave, const RunStep *step);
void races_note_release(Machine *machine);
StepFunction races_note_wave_operation;
