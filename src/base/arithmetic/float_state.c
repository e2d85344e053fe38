/* Saves, resets and restores the floating-point modes. glibc keeps the functions of <fenv.h> in
 * libm, which a program that links hlspv should not need, so the common processors get assembly. */
#include "base/arithmetic/float_state.h"

#if defined(__GNUC__) && (defined(__x86_64__) || defined(__i386__))

/* Arithmetic obeys SSE's modes, but strtod and printf read their rounding from the x87. */
void float_state_reset(FloatState *kept)
{
    static const uint16_t x87 = 0x37F;
    static const uint32_t sse = 0x1F80;
    __asm__ volatile("fnstenv %0; stmxcsr %1" : "=m"(kept->x87), "=m"(kept->sse));
    __asm__ volatile("fldcw %0; ldmxcsr %1" : : "m"(x87), "m"(sse) : "memory");
}

void float_state_restore(const FloatState *kept)
{
    __asm__ volatile("fldenv %0; ldmxcsr %1" : : "m"(kept->x87), "m"(kept->sse) : "memory");
}

#elif defined(__GNUC__) && defined(__aarch64__)

void float_state_reset(FloatState *kept)
{
    __asm__ volatile("mrs %0, fpcr\n\tmrs %1, fpsr" : "=r"(kept->control), "=r"(kept->status));
    __asm__ volatile("msr fpcr, xzr" : : : "memory");
}

void float_state_restore(const FloatState *kept)
{
    __asm__ volatile("msr fpcr, %0\n\tmsr fpsr, %1"
                     :
                     : "r"(kept->control), "r"(kept->status)
                     : "memory");
}

#else

void float_state_reset(FloatState *kept)
{
    fegetenv(kept);
    fesetenv(FE_DFL_ENV);
}

void float_state_restore(const FloatState *kept)
{
    fesetenv(kept);
}

#endif
