/* Legal IR to the words of a SPIR-V module. */
#pragma once

#include "back/ir/ir.h"

/* Reports what the target version or the allowed extensions cannot express. `implied` gets the
 * capabilities that it would declare only under --strict-capabilities. */
Words spirv_emit(const IrModule *module, Words *implied);

/* What an id was declared as: a global at a place, or a struct, whose members have places. */
typedef struct {
    Loc loc;
    const IrType *type;
} Declared;

typedef struct {
    Words words;              /* with OpLine, whatever the flags */
    const Declared *declared; /* by id */
} TracedModule;

/* Emits the module once more, with all that leads back to its source. */
TracedModule spirv_emit_traced(const IrModule *module);
