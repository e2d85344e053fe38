/* What the files behind stage.h share with one another, and with no other. */
#pragma once

#include "interface/collect_entries.h"
#include "lower/stage.h"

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

/* stage_variables.c */
void declare_varyings(Lowerer *l);
/* The value of a built-in input that the entry is known to have. */
IrInst *load_builtin(Lowerer *l, SpvBuiltIn builtin);

/* stage_places.c: `vertex` is null where the varyings are no arrays of vertices. */
Place varyings_place(Lowerer *l, const Part *part, IrInst *vertex);
/* All the vertices, as a patch or an array: `v[i].field` is `field[i]`. */
Place vertices_place(const Part *part, const Type *type);
/* As a store to varyings_place, which also writes the copies for transform feedback. */
void varyings_store(Lowerer *l, const Part *part, IrInst *vertex, IrInst *value);

/* stage_chosen.c: the one of these places, all of one type, that the index picks. It keeps them. */
Place chosen_place(Lowerer *l, const Place *places, uint32_t count, IrInst *index);

/* stage_hull.c */
void wrap_hull(Lowerer *l, const EntryOrigin *origin);

/* stage_geometry.c */
Place stream_place(const EntryParameter *parameter, const Type *type);

/* stage_mesh.c */
Place task_payload_place(Lowerer *l, const Type *type);
void finish_amplification(Lowerer *l);

/* stage_pixel.c: runs after the passes. */
void resolve_input_samples(Lowerer *l, const Wrapper *wrapper);
