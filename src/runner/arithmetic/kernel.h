/* The operations that only compute: each is a short loop over the lanes of a wave. They run for
 * every lane, active or not, so no operand may make one trap or be undefined in C. */
#pragma once

#include "base/arithmetic/scalar.h"

enum { MOST_LANES = 128, MOST_KERNEL_OPERANDS = 4 };

/* One bit for each lane of a wave. */
typedef struct {
    uint64_t words[MOST_LANES / 64];
} LaneMask;

/* The shape of a scalar, a vector or a matrix. */
typedef struct {
    ScalarFormat format;
    uint32_t rows, columns; /* a scalar is 1 by 1, and a vector has one column */
} ValueShape;

/* A value in every lane. Each of its scalars, column by column, is an array over the lanes, and the
 * arrays follow one another. Their items are uint64_t for a format of 64 bits, and otherwise
 * uint32_t, with zeros above the format's own bits. A bool is 0 or 1. */
typedef struct {
    void *lanes;
    ValueShape shape;
} LaneValue;

typedef struct {
    /* An instruction that gives a struct of two members, as OpIAddCarry and ModfStruct do, has two
     * results. No result overlaps an operand. */
    LaneValue results[2], operands[MOST_KERNEL_OPERANDS];
    uint32_t result_count, operand_count, lane_count;
    /* Only for the operations across lanes. */
    LaneMask active;
    uint32_t group_operation; /* SpvGroupOperation */
} KernelCall;

typedef void Kernel(const KernelCall *call);

/* Which scalars of the operands a scalar of the result is computed from. */
typedef enum {
    READS_SAME_COMPONENT,   /* of each operand; a scalar operand serves every component */
    READS_ROW_AND_COLUMN,   /* of the left operand and of the right, as in a product of matrices */
    READS_OTHER_COMPONENTS, /* of each operand, as in a cross product */
    READS_PACKED_FIELD,     /* one side is a vector, and the other a scalar with a field for each
                               component */
    READS_WHOLE_OPERANDS,   /* in its own lane */
    READS_OTHER_LANES       /* of the wave, or of the quad, which is four lanes in a row */
} KernelReach;

typedef struct {
    Kernel *run;
    KernelReach reach;
} KernelChoice;

/* Chooses by an instruction's opcode, and by all of the call but its pointers, its lane count and
 * its mask. `run` is null if there is no such operation, or if the shapes do not fit it, so that a
 * kernel never leaves its operands whatever the module. The scope of a group instruction, its
 * group operation, and the packed format of a dot product are not among the operands. */
KernelChoice kernel_for_op(uint32_t op, const KernelCall *call);
/* The same for GLSL.std.450. Modf and Frexp, which take pointers, are asked for by their Struct
 * forms. */
KernelChoice kernel_for_glsl(uint32_t op, const KernelCall *call);
