/* What joins an entry to the stages around it: a file of locations, linking, transform feedback
 * and the passthrough hull shader. */
#pragma once

#include "interface/entry.h"

/* Gives varyings the locations that a --locations file states. Runs before assign_locations. */
void apply_location_map(Interface *interface, const Source *file);

/* Captures the entry's outputs as the options' --stream-output says. Runs before lowering, and
 * does nothing a second time. */
void apply_stream_output(Context *context, Entry *entry);
