/* The checked AST and its Interface to IR, and the numbers of the one onto the other. */
#pragma once

#include "interface/collect.h"
#include "ir/ir.h"

typedef struct Lowerer Lowerer;

Lowerer *lower_unit(Context *context, Collected *collected);
IrModule *lowered_module(const Lowerer *l);

/* After the passes: tells the Interface what is live. */
void bind_varying_liveness(Lowerer *l);
void bind_resource_liveness(Lowerer *l);
/* After assignment: decorates the globals with their locations and bindings. */
void bind_varying_numbers(Lowerer *l);
void bind_resource_numbers(Lowerer *l);
