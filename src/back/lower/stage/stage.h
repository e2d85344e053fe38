/* Entry points: a wrapper for each, which moves values between varyings and the author's function.
 */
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

/* A built-in that an intrinsic or inline SPIR-V names, and no semantic. */
typedef struct {
    uint32_t builtin;
    IrInst *variable;
} ExtraBuiltin;

/* One entry, as lowered. */
typedef struct {
    const EntryOrigin *origin;   /* null for the functions that a library exports */
    VEC(IrFunction *) functions; /* its own, and those it has for [noinline] */
    IrInst **variables;          /* by the id of their Varying */
    VEC(ExtraBuiltin) extras;
    IrInst *task_payload;
    Map payload_arrays;   /* from a NodePort to its IrType */
    bool adopted_payload; /* a groupshared variable has become the task payload */
    bool samples_inputs;  /* it has work for resolve_input_samples */
} Wrapper;

struct StageState {
    VEC(Wrapper *) wrappers;
    Wrapper *current;
};

static inline IrInst *varying_variable(const Lowerer *l, const Varying *varying)
{
    return l->stages->current->variables[varying->id];
}

/* stage.c: inlines the function between its inputs and its outputs. `vertex` is the one that the
 * outputs belong to, or null. */
void wrapper_call(Lowerer *l, const EntryFunction *source, IrInst *vertex);

/* variables.c */
void declare_varyings(Lowerer *l);
/* The value of a built-in input that the entry is known to have. */
IrInst *load_builtin(Lowerer *l, SpvBuiltIn builtin);

/* places.c: `vertex` is null where the varyings are no arrays of vertices. */
Place varyings_place(Lowerer *l, const VaryingTree *part, IrInst *vertex);
/* All the vertices, as a patch or an array: `v[i].field` is `field[i]`. */
Place vertices_place(const VaryingTree *part, const Type *type);
bool place_is_vertices(const Place *place);
/* As a store to varyings_place, which also writes the copies for transform feedback. */
void varyings_store(Lowerer *l, const VaryingTree *part, IrInst *vertex, IrInst *value);

/* chosen.c: the one of these places, all of one type, that the index picks. It keeps them. */
Place chosen_place(Lowerer *l, const Place *places, uint32_t count, IrInst *index);

/* hull.c */
void wrap_hull(Lowerer *l, const EntryOrigin *origin);

/* geometry.c */
Place stream_place(const EntryParameter *parameter, const Type *type);

/* node.c */
void lower_node_modes(Lowerer *l, const Node *node);
/* The parameter that stands for a node's input or one of its outputs. */
Place node_port_place(Lowerer *l, const NodePort *port, const Type *type);
ValueLowering lower_records, lower_node_is_valid, lower_allocate_records, lower_increment_count;
PlaceLowering node_place, record_place;

/* mesh.c */
Place task_payload_place(Lowerer *l, const Type *type);
void finish_amplification(Lowerer *l);

/* variables.c */
void decorate_if(Lowerer *l, IrInst *variable, bool condition, SpvDecoration decoration);
