/* The names that a disassembly gives to ids. */
#pragma once

#include "base/arithmetic/scalar.h"
#include "base/context.h"

typedef struct {
    Context *context;
    const Words *words;
    const uint32_t **definitions; /* by id */
    const Name **names;           /* by id, each different */
} IdTable;

IdTable id_table(Context *context, const Words *words);

/* The text of the literal string that begins at these words. */
const char *literal_string(Context *context, const uint32_t *words, const uint32_t *end);
/* How many words the numbers of an OpSwitch have; 1 for any other instruction. */
uint32_t case_words(const IdTable *table, const uint32_t *instruction);
/* The value of an OpConstant or an OpSpecConstant. */
Scalar constant_value(const IdTable *table, const uint32_t *instruction);
/* The name of an OpExtInst's instruction, or null if its set is not one we know. */
const char *extended_name(const IdTable *table, const uint32_t *instruction);
