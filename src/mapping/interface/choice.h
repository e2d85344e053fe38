/* The words that choose a mode: those of [domain], [partitioning] and [outputtopology]. */
#pragma once

#include "mapping/interface/entry.h"

typedef enum {
    CHOICE_DOMAIN,
    CHOICE_PARTITIONING,
    CHOICE_PATCH_TOPOLOGY,
    CHOICE_MESH_TOPOLOGY
} Choice;

/* Gives the entry the word's mode, or reports it. The domain is chosen before the topology. */
void choose_mode(Context *context, Entry *entry, Choice choice, const char *word, Loc loc);
/* The entry's mode from among the choice's, or null. */
const Mode *chosen_mode(const Entry *entry, Choice choice);
