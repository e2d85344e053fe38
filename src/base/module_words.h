/* Finding the instructions in the words of a SPIR-V module. */
#pragma once

#include "base/common.h"

enum { MODULE_HEADER_WORDS = 5 };

/* SPIR-V has no matrix of integers, so a buffer holds an array of its rows or of its columns. With
 * --keep-faults the latter type has this name, by which the runner knows to show it row by row. */
#define COLUMNS_TYPE_NAME "matrix.by.columns"

static inline uint32_t instruction_op(const uint32_t *instruction)
{
    return instruction[0] & 0xFFFF;
}

static inline uint32_t instruction_length(const uint32_t *instruction)
{
    return instruction[0] >> 16;
}
