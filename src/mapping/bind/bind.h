/* The steps after the passes that need both the Interface and the IR. They tell the Interface what
 * is still used, make the few rewrites that depend on it, and finally write its locations and
 * bindings into the IR as decorations. They are declared in the order in which they run. */
#pragma once

#include "back/lower/lower.h"

/* Makes EvaluateAttribute* and GetAttributeAtVertex read the variables behind their values. */
void resolve_input_samples(Lowerer *l);
/* Rewrites the atomics that access memory as another type, which SPIR-V cannot do with a cast. */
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
/* Tells each Resource its Usage. Only reflection needs that, so this runs when it is asked for. */
void bind_resource_usage(Lowerer *l);
