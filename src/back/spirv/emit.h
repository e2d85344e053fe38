/* The emitter: it turns the finished IR into the words of a SPIR-V module. */
#pragma once

#include "back/ir/ir.h"

/* Reports an error for what the target version or the allowed extensions cannot express. `implied`
 * gets the capabilities that the module would declare only under --strict-capabilities. */
Words spirv_emit(const IrModule *module, Words *implied);

/* Where an id comes from in the source: a global has a location, and a struct has its type, whose
 * members have theirs. */
typedef struct {
    Loc loc;
    const IrType *type;
} Declared;

typedef struct {
    Words words;              /* with OpLine, whatever the flags */
    const Declared *declared; /* by id */
} TracedModule;

/* Emits the module again, with what is needed to map each instruction to its line of source. */
TracedModule spirv_emit_traced(const IrModule *module);
