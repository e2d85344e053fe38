/* The checked AST and its Interface to IR. */
#pragma once

#include "back/ir/ir.h"
#include "mapping/collect/collect.h"

typedef struct Lowerer Lowerer;

Lowerer *lower_unit(Context *context, Collected *collected);
IrModule *lowered_module(const Lowerer *l);
