/* Lowering translates the checked AST into IR. It makes a function for each entry of the Interface,
 * and inlines calls into it as it goes. lowerer.h describes its parts. */
#pragma once

#include "back/ir/ir.h"
#include "mapping/collect/collect.h"

typedef struct Lowerer Lowerer;

/* The Lowerer is returned since mapping/bind/ needs to know which IR variable stands for each
 * resource and varying. */
Lowerer *lower_unit(Context *context, Collected *collected);
IrModule *lowered_module(const Lowerer *l);
