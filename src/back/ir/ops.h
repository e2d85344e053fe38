/* The opcodes of the IR, which are SPIR-V's and a few of our own, and their traits: see ops.def. */
#pragma once

#include "back/ir/spirv.h"
#include "base/common.h"

enum {
    IR_BEFORE_OWN_OPS = 479, /* SPIR-V leaves a gap from 404 to 4095 */
#define OWN(id, name, traits) id,
#include "back/ir/ops.def"
};

/* Each trait is named once, for OP_PURE in code and for PURE in ops.def. */
#define OP_TRAITS(TRAIT)                                                                          \
    TRAIT(PURE)            /* the same operands give the same result, and nothing else happens */ \
    TRAIT(OBSERVES)        /* depends on memory or on other invocations, but changes nothing */   \
    TRAIT(ARITHMETIC)      /* computes numbers from numbers */                                    \
    TRAIT(ON_FLOATS)       /* works on each component of real scalars or vectors */               \
    TRAIT(ON_INTEGERS)     /* works on each component of integer scalars or vectors */            \
    TRAIT(ON_BOOLS)        /* works on each component of bool scalars or vectors */               \
    TRAIT(COMPARISON)      /* gives a bool for each component */                                  \
    TRAIT(CONVERSION)      /* gives another kind of number for each component */                  \
    TRAIT(SHIFT)           /* its second operand may have any width */                            \
    TRAIT(COMPOSITE)       /* builds a composite, or takes one apart */                           \
    TRAIT(COMMUTES)        /* its two operands may change places */                               \
    TRAIT(CONNECTIVE)      /* and, or, not */                                                     \
    TRAIT(CONTRACTS)       /* a driver may fuse it with another, unless told not to */            \
    TRAIT(MAY_FAULT)       /* some operands make its behaviour undefined, not just its result */  \
    TRAIT(INTEGER_DOT)     /* a dot product of integers */                                        \
    TRAIT(DERIVATIVE)      /* needs the other invocations of its quad */                          \
    TRAIT(READS_TEXELS)    /* may have image operands, such as an offset */                       \
    TRAIT(GATHER)          /* reads four texels, and takes a variable offset */                   \
    TRAIT(SAMPLES_INPUT)   /* reads a pixel shader's input at another point */                    \
    TRAIT(ATOMIC)          /* (pointer, scope, ...) */                                            \
    TRAIT(WAVE)            /* combines the active invocations of a subgroup */                    \
    TRAIT(QUAD)            /* is a WAVE that stays within each four */                            \
    TRAIT(WAVE_ARITHMETIC) /* (scope, group operation, ...) */                                    \
    TRAIT(OPENS_HANDLE)    /* leads from a handle to its resource */                              \
    TRAIT(TERMINATOR)      /* ends a region */                                                    \
    TRAIT(PLACELESS)       /* is in no region, and visible everywhere */                          \
    TRAIT(CONSTANT)        /* declares a constant or a specialization constant */                 \
    TRAIT(STRUCTURAL)      /* shapes the module, so inline SPIR-V may not use it */               \
    TRAIT(NAMES_BLOCKS)    /* its labels tell what each block is for */                           \
    TRAIT(NUMERIC_TYPE)    /* a type whose `format` applies, other than a lone bool */            \
    TRAIT(DESCRIPTOR_TYPE) /* a type that only a descriptor has */

enum {
#define TRAIT(name) OP_BIT_##name,
    OP_TRAITS(TRAIT)
#undef TRAIT
};

enum {
#define TRAIT(name) OP_##name = 1 << OP_BIT_##name,
    OP_TRAITS(TRAIT)
#undef TRAIT
};

typedef uint32_t OpTraits;

/* The core opcodes and our own are below this, and their traits are in a table. */
enum { CORE_OP_COUNT = 512 };
extern const OpTraits core_op_traits[CORE_OP_COUNT];

/* For an opcode that is not in that table. */
OpTraits other_op_traits(uint32_t op);
/* Null for an opcode of SPIR-V's. */
const char *own_op_name(uint32_t op);

static inline OpTraits op_traits(uint32_t op)
{
    return op < CORE_OP_COUNT ? core_op_traits[op] : other_op_traits(op);
}

/* Whether the opcode has any of these traits. */
static inline bool op_is(uint32_t op, OpTraits traits)
{
    return op_traits(op) & traits;
}
