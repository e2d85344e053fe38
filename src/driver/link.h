/* Compiles the stages of a pipeline together. */
#pragma once

#include "driver/compilation.h"

/* Takes collected stages through to their words. Afterwards the list is in the pipeline's order,
 * and holds the passthrough hull shader if the options ask for one. */
void link_compilations(Context *context, CompilationList *stages);
