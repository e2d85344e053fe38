/* Flattens a parameter or a result through structs, `$super` and arrays of structs. */
#pragma once

#include "mapping/collect/entries.h"
#include "mapping/interface/signature.h"

/* A parameter, a result or a field. For an array of vertices, `type` is that of one vertex. */
typedef struct {
    const char *path;
    const Type *type;
    Qualifiers qualifiers;
    Loc loc;
    const Annotations *annotations;
} VaryingDeclaration;

/* Maps each leaf as an element of the mapper's entry. */
const VaryingTree *collect_parts(Mapper *mapper, SigPoint point, uint8_t stream,
                                 const VaryingDeclaration *declaration);
