/* Allocates the locations of one side of an entry: its inputs, or its outputs. Per-vertex,
 * per-patch and per-primitive varyings, and those of every stream, share one range of locations. */
#pragma once

#include "mapping/interface/entry.h"

enum { COMPONENTS = 4 }; /* of a location */

/* Start one as `Locations locations = {.context = context}`. */
typedef struct {
    Context *context;
    BitSet used;
    uint32_t lowest_free;
    Map owners; /* from a location, blend index and component to the Varying there */
} Locations;

/* The side's varyings that need a location, in order of declaration. */
VaryingList located_varyings(Context *context, const Entry *entry, bool outputs);
void sort_varyings(VaryingList *list, int (*compare)(const void *, const void *));

/* Reserves the locations of the varyings that already have one, and reports overlaps. */
void locations_claim(Locations *locations, const VaryingList *list);
/* Gives the lowest free run of locations to each varying that has none. Copies for transform
 * feedback go last, so that they move no other. */
void locations_fill(Locations *locations, const VaryingList *list, Reason reason);
/* Gives the lowest free run to one varying. */
void locations_fill_one(Locations *locations, Varying *varying, Reason reason);
/* packing.c: gives locations to the varyings that have none, and lets small ones share a location.
 * Patch constants go first. */
void locations_pack(Locations *locations, const VaryingList *list);
/* How many components of its location each row of a varying's type takes. */
uint32_t row_components(Context *context, const Type *type);

/* Gives a location to each of an entry's inputs, or to each of its outputs. */
void assign_locations(Context *context, const Entry *entry, bool outputs);
