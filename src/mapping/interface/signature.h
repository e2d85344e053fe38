/* Semantic mapping: gives each element of an entry its varying, a built-in or an ordinary one. */
#pragma once

#include "mapping/interface/entry.h"

/* Start one as `Mapper mapper = {.context = context, .entry = entry}`. */
typedef struct {
    Context *context;
    Entry *entry;
    Map declared[SIG_COUNT + STREAM_COUNT]; /* for each point or stream: from key to Element */
} Mapper;

/* What an element's attributes state explicitly. A Number with no reason was not stated. */
typedef struct {
    const Name *builtin_name; /* [[vk::builtin]], at `builtin.loc` */
    Number builtin, location, component, blend_index;
} Stated;

/* Adds the element to the entry. After an error it has no varying. */
void map_element(Mapper *mapper, Element *element, const Stated *stated);
/* Called after the last element. Packs the clip and cull distances into their arrays, and adds the
 * built-ins that only the entry's wrapper reads. */
void map_finish(Mapper *mapper);
