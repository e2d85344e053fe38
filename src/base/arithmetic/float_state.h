/* The processor's floating-point modes. A host may have set another rounding, flushed denormals or
 * turned traps on, and none of that may reach a shader's constants. */
#pragma once

#include "base/common.h"

#if defined(__GNUC__) && (defined(__x86_64__) || defined(__i386__))
typedef struct {
    uint32_t x87[7], sse;
} FloatState;
#elif defined(__GNUC__) && defined(__aarch64__)
typedef struct {
    uint64_t control, status;
} FloatState;
#else
#include <fenv.h>
typedef fenv_t FloatState;
#endif

/* Keeps the thread's state, then rounds to nearest, keeps denormals and masks every trap. */
void float_state_reset(FloatState *kept);
/* Puts back the modes, and the flags too, so that the host sees no exception that we raised. */
void float_state_restore(const FloatState *kept);
