/* Joins the Interface to the IR once the passes have run. The steps are in their order. */
#pragma once

#include "back/lower/lower.h"

/* Makes EvaluateAttribute* and GetAttributeAtVertex read the variables behind their values. */
void resolve_input_samples(Lowerer *l);
/* Gives the atomics that see memory as another type a variable of that type. */
void resolve_reinterpretations(Lowerer *l);
/* Gives an image with no format the one that its atomics need. */
void resolve_atomic_formats(Lowerer *l);
/* Tells each Varying whether the module still uses it. */
void bind_varying_liveness(Lowerer *l);
/* Tells each Resource and SpecConstant whether the module still uses it. */
void bind_resource_liveness(Lowerer *l);
/* Under strict capabilities, makes an image with no format NonReadable if nothing reads it. */
void mark_unread_images(Lowerer *l);
/* Puts a critical section around a pixel shader's use of rasterizer-ordered views. */
void interlock_ordered_views(Lowerer *l);
/* After assignment: decorates the variables with their locations and interpolation. */
void bind_varying_numbers(Lowerer *l);
/* After assignment: decorates the resources with their sets and bindings. */
void bind_resource_numbers(Lowerer *l);
