/* Reads the operands of an instruction from its words, by the grammar. */
#pragma once

#include "back/ir/grammar.h"
#include "base/module_words.h"

typedef struct {
    OperandKind kind;
    const uint32_t *words;
    uint32_t count;
} Operand;

typedef struct {
    const uint32_t *next, *end;
    const uint8_t *kinds; /* the instruction's own that are still to come */
    uint32_t case_words;  /* in each of an OpSwitch's numbers */
    uint8_t last_kind;
    /* The parameters of the latest enumerant, which come before anything else. */
    uint8_t waiting_count, waiting_taken;
    uint8_t waiting[64];
} OperandReader;

/* Whether an operand of this kind is a named value or a mask of them, such as a storage class. The
 * opcode in an OpSpecConstantOp does not count. */
bool operand_is_enumerant(OperandKind kind);

/* Without a row, every operand is a plain word. */
OperandReader operands_begin(const GrammarRow *row, const uint32_t *instruction);
bool operands_next(OperandReader *reader, Operand *operand);
