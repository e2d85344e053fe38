/* Finding the instructions in the words of a SPIR-V module. */
#pragma once

#include "base/common.h"

enum { MODULE_HEADER_WORDS = 5 };

/* SPIR-V has no matrix of integers, so a buffer holds an array of its rows or of its columns. With
 * --keep-faults the latter type has this name, by which the runner knows to show it row by row. */
#define COLUMNS_TYPE_NAME "matrix.by.columns"

/* Nor has it bit fields. With --keep-faults the member that holds some has a name that lists them,
 * as in "bits;kind:u0+4;step:s6+5;": unsigned or signed, the lowest bit, and the width. */
#define BIT_FIELDS_PREFIX "bits;"

/* The low bits of an address in a byte-address buffer are shifted away. With --keep-faults they
 * first index a local of this name, which is an array of one, so the runner sees if any is set. */
#define MISALIGNMENT_NAME "address.low.bits"

static inline uint32_t instruction_op(const uint32_t *instruction)
{
    return instruction[0] & 0xFFFF;
}

static inline uint32_t instruction_length(const uint32_t *instruction)
{
    return instruction[0] >> 16;
}
