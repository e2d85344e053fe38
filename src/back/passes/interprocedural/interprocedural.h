/* The analyses that look at all functions at once. Unlike the passes, they change no code, and only
 * set flags. Most shaders are one function by now, since lowering inlines nearly every call. */
#pragma once

#include "back/ir/ir.h"

/* The entry points, the exported functions and all that they call, each before its callers. The
 * other functions here take this list. */
IrFunctions order_callees_first(IrModule *m);
/* Sets `is_confined` on the shared and static variables that only one function names. */
void find_confined_variables(IrModule *m, const IrFunctions *functions);
/* Carries IR_NON_UNIFORM from each marked index to all that is computed from it. */
void spread_non_uniform(IrModule *m, const IrFunctions *functions);
/* Carries IR_PRECISE from the reads of a variable that functions share to its writes. */
void spread_precise_through_globals(IrModule *m, const IrFunctions *functions);
