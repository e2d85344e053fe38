/* Which components of its operands an instruction needs, in order to compute given components of
 * its result. If only `.x` of `a + b` is wanted, only `a.x` and `b.x` are needed. */
#pragma once

#include "back/ir/module.h"

/* A bit for each component of a vector of up to four. Any other value is needed whole or not at
 * all. */
typedef uint8_t Components;

enum { ALL_COMPONENTS = 15 };

static inline bool has_components(const IrInst *value)
{
    const IrType *type = value->type;
    return type && type->op == SpvOpTypeVector && !type->is_inline && type->count <= 4;
}

/* The components of one argument that go into the `wanted` components of the result. It is zero
 * only for an instruction that builds a vector. */
Components ir_components_needed(const IrInst *inst, Components wanted, uint32_t arg_index);
