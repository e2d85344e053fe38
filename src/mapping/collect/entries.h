/* Where an entry's elements came from: its functions, and how their parameters were flattened. */
#pragma once

#include "mapping/collect/collect.h"
#include "mapping/interface/entry.h"

/* How a parameter or a result was flattened: a tree that follows its type, with an Element at each
 * leaf. */
typedef struct VaryingTree {
    const Type *type;
    bool is_input;
    bool is_absent; /* a built-in that the stage before writes, and that this one cannot read */
    bool is_zero;   /* an input that always reads as zero, and has no element */
    /* A struct with bit fields, which has one part for each storage slot and not for each field. */
    bool is_by_slot;
    Element *element; /* of a leaf */
    /* Otherwise, one for each field of a struct, or for each item of an array of structs. */
    struct VaryingTree *parts;
} VaryingTree;

typedef enum {
    PARAMETER_VALUE,       /* has an input, an output, or both */
    PARAMETER_UNIFORM,     /* acts as a global */
    PARAMETER_VERTICES_IN, /* a patch or a primitive, with an input for one vertex */
    PARAMETER_MESH_OUT,    /* vertices, primitives or indices, with an output for one of them */
    PARAMETER_STREAM,      /* has an output for one vertex */
    PARAMETER_NODE_PORT,
    PARAMETER_TASK_PAYLOAD,
    PARAMETER_RAY_PAYLOAD,
    PARAMETER_HIT_ATTRIBUTES,
    PARAMETER_CALLABLE_DATA,
} ParameterRole;

typedef struct {
    ParameterRole role;
    const VaryingTree *input, *output;
    uint8_t stream;
    const NodePort *port;
} EntryParameter;

typedef struct {
    const Function *function;
    EntryParameter *parameters;
    const VaryingTree *result; /* null if it returns nothing, or the stage has no use for it */
} EntryFunction;

typedef struct {
    Entry *entry;
    EntryFunction main, patch_constants; /* a generated entry has neither function */
    /* For each axis of [numthreads] that depends on a specialization constant, how it is computed.
     * The LocalSize mode holds the default value. */
    Formula thread_formulas[3];
    /* The tessellation levels of a generated hull shader: a specialization constant for each, the
     * outer ones first, or else one struct of push constants with a field for each. */
    const Variable *levels[TESS_LEVEL_COUNT], *pushed_levels;
} EntryOrigin;

/* In the order of the Interface's entries. */
struct EntryOrigins {
    VEC(EntryOrigin *) list;
};

/* Adds an entry with nothing in it yet. */
EntryOrigin *collect_add_entry(Collected *collected, Stage stage, const Name *name, Loc loc);

/* The steps of collect_entries for one entry, in their order. */
void collect_modes(Context *context, EntryOrigin *origin);
void lint_dxc_entry(Context *context, const EntryOrigin *origin);
void collect_parameters(Context *context, EntryOrigin *origin);

/* Gives the entry its GraphNode, from the attributes of its function. */
void collect_node(Context *context, EntryOrigin *origin);
/* Adds a parameter of FAMILY_NODE to the node's input or outputs. */
const NodePort *collect_port(Context *context, GraphNode *node, const Variable *parameter);
/* Makes the checks that need all of a node's parameters to have been collected. */
void finish_node(Context *context, const EntryOrigin *origin);
/* Whether a record's field has the semantic SV_DispatchGrid. */
bool is_grid_field(const Field *field);

/* As lint_dxc_entry, for a function that a library exports. */
void lint_dxc_export(Context *context, const Function *function);

/* In place of collect_entries: generates the hull shader of --passthrough-hull, to follow this
 * vertex shader, and a Unit that declares its tessellation levels. `domain` may be null. */
void collect_passthrough_hull(Collected *collected, const Entry *vertex, const Entry *domain);
