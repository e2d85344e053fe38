/* The steps that connect an entry's varyings to the rest of a pipeline: a --locations file, the
 * buffers of transform feedback, and the neighbouring stage. */
#pragma once

#include "mapping/interface/entry.h"

/* Gives varyings the locations that a --locations file states. Runs before assign_locations. */
void apply_location_map(Interface *interface, const Source *file);

/* Captures each entry's outputs as the options' --stream-output says. Runs before lowering, and
 * does nothing a second time. */
void apply_stream_output(Interface *interface);

/* Linking two neighbours takes three steps. The first, before either is lowered, matches each input
 * with the output that has its semantic, and reports those that have none. */
void link_match(Context *context, Entry *producer, Entry *consumer);
/* The second, once the consumer's live inputs are known and before the producer is lowered, drops
 * the outputs that nothing reads. */
void link_drop_unread(Context *context, Entry *producer, const Entry *consumer);
/* The third gives both ends of each feed the same location. */
void link_locations(Context *context, Entry *producer, Entry *consumer);
