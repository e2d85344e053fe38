/* The passes turn the IR that lowering made into IR that is legal SPIR-V, and optimize it. */
#pragma once

#include "back/ir/ir.h"

/* Runs the passes in their order, sets IR_LIVE, and reports what cannot be made legal: a resource
 * that is not known, or an operand that must be constant and is not. */
void passes_run(IrModule *module);
