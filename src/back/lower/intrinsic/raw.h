/* Values that lie at an address in untyped memory. */
#pragma once

#include "back/lower/lowerer.h"

/* `words` is what a byte-address buffer holds, or null for the device's own addresses. */
Place raw_place(Lowerer *l, const Place *words, IrInst *address, const Layout *layout);
/* A pointer to one of the device's addresses. */
IrInst *raw_pointer(Lowerer *l, IrInst *address, const IrType *target);
