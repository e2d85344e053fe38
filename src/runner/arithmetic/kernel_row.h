/* The tables in which a kernel is looked up. An operation may have several rows, and the first that
 * fits the call is taken, so a quick special case comes before the general one. */
#pragma once

#include "back/ir/spirv.h"
#include "runner/arithmetic/lanes.h"

/* Sets of ScalarClass. */
typedef enum {
    ON_REALS = 1 << CLASS_FLOAT,
    ON_INTEGERS = 1 << CLASS_SIGNED | 1 << CLASS_UNSIGNED,
    ON_BOOLS = 1 << CLASS_BOOL,
    ON_NUMBERS = ON_REALS | ON_INTEGERS,
    ON_ANYTHING = ON_NUMBERS | ON_BOOLS
} OperandClasses;

/* The instructions of GLSL.std.450 are numbered after SPIR-V's own. */
enum { FIRST_GLSL_KERNEL = 1 << 16 };
#define GLSL_OP(name) (FIRST_GLSL_KERNEL + GLSLstd450##name)

typedef struct {
    uint32_t op;
    OperandClasses classes; /* of the first operand */
    /* A letter for each result, a colon, and a letter for each operand. kernel.c has the letters.
     */
    const char *signature;
    KernelReach reach;
    /* Either one kernel, or one for each width of the first operand: 8, 16, 32 and 64 bits. */
    Kernel *kernel, *by_width[4];
    /* What the signature cannot say, if there is anything. */
    bool (*fits)(const KernelCall *call);
} KernelRow;

/* Each table ends with a row of zeros. */
extern const KernelRow componentwise_kernels[], transcendental_kernels[], integer_kernels[],
    conversion_kernels[], linear_kernels[], exchange_kernels[], reduction_kernels[];

/* Whether two formats differ in nothing but a sign. */
bool formats_are_alike(ScalarFormat a, ScalarFormat b);

/* Defines a Kernel that hands its call, and some constants, to a function that serves several. */
#define KERNEL_FROM(name, function, ...)     \
    static void name(const KernelCall *call) \
    {                                        \
        function(call, __VA_ARGS__);         \
    }
