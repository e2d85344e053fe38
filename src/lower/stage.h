/* Entry points: a wrapper for each, which moves values between varyings and the author's function.
 */
#pragma once

#include "lower/intrinsic.h"

/* Lowers every entry of the Interface. */
void lower_entries(Lowerer *l);

/* The current entry's Input variable for a built-in that an intrinsic reads, made on first use. */
IrInst *stage_builtin_input(Lowerer *l, SpvBuiltIn builtin, const IrType *type);
/* A variable with [[vk::ext_builtin_input]] or [[vk::ext_builtin_output]]. */
Place stage_builtin_variable(Lowerer *l, const Variable *variable);

/* The intrinsics that touch an entry's varyings. */
IrInst *lower_stream_append(Lowerer *l, const Call *call);
IrInst *lower_stream_restart(Lowerer *l, const Call *call);
IrInst *lower_set_mesh_output_counts(Lowerer *l, const Call *call);
IrInst *lower_dispatch_mesh(Lowerer *l, const Call *call);
IrInst *lower_attribute_at_vertex(Lowerer *l, const Call *call);
/* EvaluateAttributeCentroid, AtSample and Snapped; `variant` is the GLSLstd450 instruction. */
IrInst *lower_evaluate_attribute(Lowerer *l, const Call *call);
