/* The stages of reading a module. */
#pragma once

#include "runner/module/module.h"

/* Copies the words, chooses the entry point, and reads all that lies outside the functions. */
void module_read(RunLoader *loader, const uint32_t *words, size_t word_count, const char *entry);

/* Each returns false if the instruction is not of its kind. */
bool module_read_type(RunLoader *loader, const uint32_t *instruction);
bool module_read_constant(RunLoader *loader, const uint32_t *instruction);

/* Refuses the module for an instruction that is not run, by name. */
_Noreturn void load_refuse_instruction(RunLoader *loader, const uint32_t *instruction);
/* Refuses the module for an enumerant of the grammar's OperandKind `kind`, by name. */
_Noreturn void load_refuse_enumerant(RunLoader *loader, const char *what, int kind, uint32_t value);

/* Follows the literal indices from word `index` on into a composite, adding to `row`. */
const RunType *module_find_part(RunLoader *loader, const uint32_t *instruction, uint32_t index,
                                const RunType *type, uint32_t *row);

static inline bool run_type_is_array(const RunType *type)
{
    return type->op == SpvOpTypeArray || type->op == SpvOpTypeRuntimeArray;
}

static inline uint32_t rows_of_format(ScalarFormat format)
{
    return format == FORMAT_I64 || format == FORMAT_U64 || format == FORMAT_F64 ? 2 : 1;
}
