/* A function's footprint is the memory that it, and all that it calls, may use besides its
 * parameters. argument.c asks about it before it passes a global without a copy. The answers come
 * from the AST, with no regard to which branches run, so they err towards "it may".
 *
 * Memory is named by its global variable. Null stands for a buffer that could be any: one that is
 * reached by its address, or through a handle that a variable or a function passed on. */
#pragma once

#include "back/lower/lowerer.h"

/* The uniform variable that an expression of a buffer names, or is a part of. Null if unknown. */
const Variable *global_of_buffer(const Expr *buffer);
/* Two buffers that are declared separately are assumed not to alias. */
bool globals_may_overlap(const Variable *first, const Variable *second);
/* Whether the function may read or write that memory, or let other shaders or invocations do so
 * while it runs. */
bool function_may_reach(Lowerer *l, const Function *function, const Variable *global);
/* Whether the function has a barrier, or needs the true address of a parameter, as an atomic
 * operation does. */
bool function_synchronizes(Lowerer *l, const Function *function);
