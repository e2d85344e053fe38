/* Places for typed values in untyped memory: in a byte-address buffer, or at a device address. */
#pragma once

#include "back/lower/lowerer.h"

/* `words` is the contents of a byte-address buffer, or null if `address` is a device address. */
Place raw_place(Lowerer *l, const Place *words, IrInst *address, const Layout *layout);
/* Converts a device address to a pointer. */
IrInst *raw_pointer(Lowerer *l, IrInst *address, const IrType *target);
