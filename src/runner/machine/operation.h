/* An instruction that a kernel computes. */
#pragma once

#include "runner/machine/machine.h"

typedef struct {
    KernelChoice kernel;
    KernelCall call; /* but for its pointers and lanes */
    RunRegister results[2], operands[MOST_KERNEL_OPERANDS];
    RunRegister flushed[MOST_KERNEL_OPERANDS]; /* room for each operand without its denormals */
    bool flushes;
    bool shuffles; /* each lane reads one other, which should be active */
    uint32_t op;   /* SpvOpExtInst for any of GLSL.std.450 */
} RunOperation;

/* The lanes that read one which is inactive or beyond the wave, and so get an unset value. */
LaneMask operation_stray_lanes(const Wave *wave, const RunOperation *operation,
                               const KernelCall *call);
/* Works out the shadows of the results, once `call` has run on operands that may be unset. */
void operation_spread_unset(Wave *wave, const RunOperation *operation, const KernelCall *call);
