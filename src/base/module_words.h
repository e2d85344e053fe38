/* Finding the instructions in the words of a SPIR-V module. */
#pragma once

#include "base/common.h"

enum { MODULE_HEADER_WORDS = 5 };

static inline uint32_t instruction_op(const uint32_t *instruction)
{
    return instruction[0] & 0xFFFF;
}

static inline uint32_t instruction_length(const uint32_t *instruction)
{
    return instruction[0] >> 16;
}
