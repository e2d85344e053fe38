/* Entry points. A SPIR-V entry has no parameters and no result, only Input and Output variables,
 * which are the "varyings". So each entry gets a wrapper function, which binds the parameters of
 * the author's function to those variables, inlines it, and stores its outputs. */
#pragma once

#include "back/lower/intrinsic/intrinsic.h"
#include "mapping/collect/entries.h"

/* Lowers every entry of the Interface. */
void lower_entries(Lowerer *l);

/* The current entry's Input variable for a built-in that an intrinsic reads, made on first use. */
IrInst *stage_builtin_input(Lowerer *l, SpvBuiltIn builtin, const IrType *type);
/* A variable with [[vk::ext_builtin_input]] or [[vk::ext_builtin_output]]. */
Place stage_builtin_variable(Lowerer *l, const Variable *variable);

/* The intrinsics that touch an entry's varyings. */
IrInst *lower_stream_append(Lowerer *l, const IntrinsicCall *call);
IrInst *lower_stream_restart(Lowerer *l, const IntrinsicCall *call);
IrInst *lower_set_mesh_output_counts(Lowerer *l, const IntrinsicCall *call);
IrInst *lower_dispatch_mesh(Lowerer *l, const IntrinsicCall *call);
IrInst *lower_attribute_at_vertex(Lowerer *l, const IntrinsicCall *call);
/* EvaluateAttributeCentroid, AtSample and Snapped; `variant` is the GLSLstd450 instruction. */
IrInst *lower_evaluate_attribute(Lowerer *l, const IntrinsicCall *call);

/* A built-in variable that no semantic declares, and that an intrinsic or inline SPIR-V asks
 * for. */
typedef struct {
    uint32_t builtin;
    IrInst *variable;
} ExtraBuiltin;

/* What lowering has made for one entry. */
typedef struct {
    const EntryOrigin *origin;   /* null for the functions that a library exports */
    VEC(IrFunction *) functions; /* the wrapper, and the functions outlined for it */
    IrInst **variables;          /* by the id of their Varying */
    VEC(ExtraBuiltin) extras;
    IrInst *task_payload;
    Map payload_arrays;   /* from a NodePort to its IrType */
    bool adopted_payload; /* a groupshared variable has become the task payload */
    bool samples_inputs;  /* it calls EvaluateAttribute* or GetAttributeAtVertex */
} Wrapper;

struct StageState {
    VEC(Wrapper *) wrappers;
    Wrapper *current;
};

static inline IrInst *varying_variable(const Lowerer *l, const Varying *varying)
{
    return l->stages->current->variables[varying->id];
}

/* stage.c: binds a function's inputs, inlines it, and stores its outputs. `vertex` is the index of
 * the control point that a hull shader writes, or null. */
void wrapper_call(Lowerer *l, const EntryFunction *source, IrInst *vertex);

/* variables.c */
void declare_varyings(Lowerer *l);
/* The value of a built-in input that the entry is known to have. */
IrInst *load_builtin(Lowerer *l, SpvBuiltIn builtin);

/* places.c: the place of a parameter, a result or a part of one. `vertex` indexes the variables
 * where each is an array with an element for each vertex, and is otherwise null. */
Place varyings_place(Lowerer *l, const VaryingTree *part, IrInst *vertex);
/* The place of all the vertices, as a patch or an array. Its `v[i].field` is SPIR-V's
 * `field[i]`. */
Place vertices_place(const VaryingTree *part, const Type *type);
bool place_is_vertices(const Place *place);
/* As a store to varyings_place, but it also writes the copies that transform feedback captures. */
void varyings_store(Lowerer *l, const VaryingTree *part, IrInst *vertex, IrInst *value);

/* chosen.c: the place `places[index]`, for places of one type. The array must be in the arena. */
Place chosen_place(Lowerer *l, const Place *places, uint32_t count, IrInst *index);

/* hull.c */
void wrap_hull(Lowerer *l, const EntryOrigin *origin);

/* geometry.c */
Place stream_place(const EntryParameter *parameter, const Type *type);

/* node.c */
void lower_node_modes(Lowerer *l, const GraphNode *node);
/* The parameter that stands for a node's input or one of its outputs. */
Place node_port_place(Lowerer *l, const NodePort *port, const Type *type);
ValueLowering lower_records, lower_node_is_valid, lower_allocate_records, lower_increment_count;
PlaceLowering node_place, record_place;

/* mesh.c */
Place task_payload_place(Lowerer *l, const Type *type);
void finish_amplification(Lowerer *l);

/* variables.c; mapping/bind/ also uses it, to decorate the varyings further. */
void decorate_if(Lowerer *l, IrInst *variable, bool condition, SpvDecoration decoration);
