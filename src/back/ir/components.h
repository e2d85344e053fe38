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

/* What is needed of each of an instruction's first arguments. Any later one is needed whole. */
typedef struct {
    Components of[4];
} ArgumentComponents;

/* The components of the arguments that go into the `wanted` components of the result. An argument
 * can have none only in an instruction that builds a vector. */
ArgumentComponents ir_components_needed(const IrInst *inst, Components wanted);
