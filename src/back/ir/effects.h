/* What an instruction does besides giving a result. */
#pragma once

#include "back/ir/ir.h"

typedef enum {
    EFFECT_NONE,     /* the same operands give the same result */
    EFFECT_OBSERVES, /* depends on memory or on other invocations, but changes nothing */
    EFFECT_CHANGES,
} IrEffect;

IrEffect ir_effect(const IrInst *inst);

static inline bool ir_is_terminator(const IrInst *inst)
{
    return op_is(inst->op, OP_TERMINATOR);
}

/* Whether the instruction is in no region and visible everywhere, like a constant or a variable. */
static inline bool ir_is_placeless(const IrInst *inst)
{
    return op_is(inst->op, OP_PLACELESS);
}

/* What a pointer points into: a variable, unless the pointer came from somewhere else. */
IrInst *ir_pointer_root(IrInst *pointer);
/* Whether such a root is the only way to its memory. Two buffers may be the same memory. */
bool ir_is_unaliased(const IrInst *root);
/* Whether the instruction's result may change though this invocation does nothing: it reads a
 * clock, or memory that other invocations are known to write. For a call, `summarize` must have run
 * on the callee. */
bool ir_sees_outside(const IrInst *inst);
/* Whether it is the variable of one uniform buffer, or of the push constants. */
bool ir_is_constant_buffer(const IrInst *value);
/* Likewise for the type of a pointer, which may come of a handle that is not yet resolved. */
bool ir_points_to_constant_buffer(const IrType *pointer);
