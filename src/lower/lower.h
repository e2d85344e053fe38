/* The checked AST and its Interface to IR. */
#pragma once

#include "collect/collect.h"
#include "ir/ir.h"

typedef struct Lowerer Lowerer;

Lowerer *lower_unit(Context *context, Collected *collected);
IrModule *lowered_module(const Lowerer *l);
