/* Builds the Interface from the AST. The Interface itself does not point into the AST, so the
 * "origins" beside it record which declaration each part came from, for lowering. */
#pragma once

#include "front/ast/ast.h"
#include "mapping/interface/interface.h"

typedef struct {
    const Unit *unit;
    Interface *interface;
    struct EntryOrigins *entries;      /* see entries.h */
    struct ResourceOrigins *resources; /* see resources.h */
} Collected;

/* These two run in this order. The first finds the entry functions. */
void collect_entries(Collected *collected);
void collect_resources(Collected *collected);

/* The `uniform` parameters and the resource parameters of every entry, which act as globals. */
VariableList collected_uniform_parameters(const Collected *collected);
