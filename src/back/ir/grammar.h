/* SPIR-V's grammar: the name, operands and requirements of each opcode and enumerant. */
#pragma once

#include "base/common.h"

typedef enum {
    OPERAND_NONE,
    OPERAND_TYPE,
    OPERAND_RESULT,
    OPERAND_ID,
    OPERAND_WORD,
    OPERAND_STRING,
    OPERAND_NUMBER,   /* as wide as the result's type */
    OPERAND_EXTENDED, /* an instruction of an imported set */
    OPERAND_CASE,     /* a number as wide as the selector, and a label */
/* The kinds that have rows, under the specification's names. */
#define KIND(name, is_mask) OPERAND_##name,
#include "back/ir/grammar.def"
#undef KIND
    OPERAND_KIND_COUNT
} OperandKind;

enum { GRAMMAR_NEVER = 0xFF };

/* A row has no pointers, since the loader would have to relocate each in every process. */
typedef struct {
    uint8_t operands[17];
    uint8_t extension;        /* see grammar_extension */
    uint16_t capabilities[4]; /* any one will do, and the first is preferred; zero ends them */
    uint8_t minor_version; /* the first SPIR-V 1.x to have it with no extension, or GRAMMAR_NEVER */
} GrammarRow;

/* Null if the grammar has no such value. For a mask, the value is one bit. */
const GrammarRow *grammar_find(OperandKind kind, uint32_t value);
const char *grammar_name(const GrammarRow *row);
/* Null if no extension provides it. */
const char *grammar_extension(const GrammarRow *row);
/* The kinds of a row's operands, ending in OPERAND_NONE. An instruction's last operand may repeat.
 * A null row has none. */
const uint8_t *grammar_operands(const GrammarRow *row);
bool grammar_is_mask(OperandKind kind);
/* The extensions that the grammar names, from index 0 until the result is null. */
const char *grammar_extension_at(uint32_t index);

/* Such as "OpFAdd" and "FClamp"; null if unknown. */
const char *spirv_op_name(uint32_t op);
const char *spirv_glsl_name(uint32_t op);
const char *spirv_enumerant_name(OperandKind kind, uint32_t value);
