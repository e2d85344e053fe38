/* Which components of its operands an instruction needs, to make some of its own. */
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

/* Only an instruction that builds a vector can have no need of an argument. */
Components ir_components_needed(const IrInst *inst, Components wanted, uint32_t arg_index);
