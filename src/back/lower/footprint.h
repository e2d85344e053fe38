/* What a function, with all that it calls, may do to memory that it is not passed. The answers go
 * by its text, so they err towards "it may".
 *
 * Memory is named by its global variable. Null stands for a buffer that could be any: one that is
 * reached by its address, or through a handle that a variable or a function passed on. */
#pragma once

#include "back/lower/lowerer.h"

/* The uniform that an expression of a buffer is, or is a part of; null if that is not known. */
const Variable *global_of_buffer(const Expr *buffer);
/* Two buffers that are declared apart are taken to be apart. */
bool globals_may_overlap(const Variable *first, const Variable *second);
/* Whether it may read or write that memory, or give other shaders or invocations a turn to. */
bool function_may_reach(Lowerer *l, const Function *function, const Variable *global);
/* Whether it has a barrier, or hands a parameter to something that needs its very address. */
bool function_synchronizes(Lowerer *l, const Function *function);
