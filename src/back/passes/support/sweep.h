/* Removing unneeded code, for `thin` and `dead`. */
#pragma once

#include "back/ir/sources.h"

/* Whether an instruction must stay even if nothing uses it. A store to a local or to a confined
 * variable need not: it stays only if something reads that variable. */
bool has_effect(const IrInst *inst);

/* Removes all but the roots and their sources, and returns whether there was anything to remove.
 * What stays gets the flag, which may be zero. */
bool remove_unneeded(IrModule *m, IrFunction *function, uint16_t flag, IrIsRoot *is_root);
