/* The model of a module's interface: its entries with their inputs and outputs, its resources and
 * its specialization constants. It refers to neither the AST nor the IR. collect/ builds it before
 * lowering; its locations and bindings are assigned after the passes, when it is known what is
 * used. */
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
    /* Capabilities that the module uses but does not declare, as DXC does not.
     * --strict-capabilities would declare them. */
    Words implied_capabilities;
} Interface;

/* Gives a binding to each resource that has none yet. A resource that several stages of a pipeline
 * declare gets the same one in all. */
void link_bindings(Interface *const *stages, uint32_t count);
/* Reports resources that share a binding by accident. Runs after link_bindings. */
void check_binding_clashes(Interface *const *stages, uint32_t count);
/* Warns of each buffer in the module whose members Direct3D puts elsewhere. */
void compare_with_direct3d(const Interface *interface);
