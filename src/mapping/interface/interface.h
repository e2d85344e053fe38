/* Everything that a module shows to the outside, free of both AST and IR. It is collected before
 * lowering and numbered after the passes, when it is known what is used. */
#pragma once

#include "mapping/interface/layout.h"

typedef struct Entry Entry;               /* see entry.h */
typedef struct Resource Resource;         /* see resource.h */
typedef struct SpecConstant SpecConstant; /* see resource.h */

typedef struct {
    Context *context;
    const Options *options;
    VEC(Entry *) entries;
    VEC(Resource *) resources;
    VEC(SpecConstant *) constants;
    Layouts *layouts;
    Words implied_capabilities; /* those that only --strict-capabilities would declare */
} Interface;

/* Gives a binding to each resource that has none yet, the same in all the stages of a pipeline, and
 * reports clashes. */
void link_bindings(Interface *const *stages, uint32_t count);
/* Warns of each buffer in the module whose members Direct3D puts elsewhere. */
void compare_with_direct3d(const Interface *interface);
