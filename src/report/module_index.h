/* An index of a finished SPIR-V module, from each id to its definition, name and decorations. It is
 * built from the words and not from the IR, so it covers what inline SPIR-V added too. */
#pragma once

#include "back/ir/grammar.h"
#include "back/ir/spirv.h"
#include "base/context.h"
#include "base/module_words.h"

typedef struct {
    const char *name; /* null if it has none */
    uint32_t offset, matrix_stride;
    bool is_row_major; /* in SPIR-V's sense */
} IndexedMember;

typedef struct {
    const uint32_t *words; /* the instruction that defines it, or an OpNop */
    uint32_t type;         /* zero unless it is a value */
    const char *name;      /* null if it has none */
    uint32_t array_stride;
    bool is_block, is_buffer_block, is_non_readable, is_non_writable;
    IndexedMember *members; /* of a struct */
} IndexedId;

typedef struct {
    const Words *words;
    IndexedId *ids;
    uint32_t bound;
} ModuleIndex;

static inline const uint32_t *first_instruction(const Words *module)
{
    return module->items + MODULE_HEADER_WORDS;
}

/* Null after the module's last. */
static inline const uint32_t *next_instruction(const Words *module, const uint32_t *instruction)
{
    instruction += instruction_length(instruction);
    return instruction < module->items + module->count ? instruction : NULL;
}

ModuleIndex module_index(Context *context, const Words *words);
/* Word `at` of an instruction, or zero past its end. */
uint32_t instruction_word(const uint32_t *instruction, uint32_t at);
/* The string that begins at word `at`. */
const char *instruction_string(Context *context, const uint32_t *instruction, uint32_t at);
/* The entry of the id in word `at`. Inline SPIR-V may put any number there; one that is no id gives
 * an empty entry. */
const IndexedId *indexed_operand(const ModuleIndex *index, const uint32_t *instruction,
                                 uint32_t at);
/* The type of the value that the word names. */
const IndexedId *indexed_type(const ModuleIndex *index, const uint32_t *instruction, uint32_t at);

static inline uint32_t indexed_op(const IndexedId *id)
{
    return instruction_op(id->words);
}
