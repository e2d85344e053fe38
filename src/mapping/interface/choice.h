/* Turns the argument of [domain], [partitioning] or [outputtopology], such as "tri", into an
 * execution mode. */
#pragma once

#include "mapping/interface/entry.h"

typedef enum {
    CHOICE_DOMAIN,
    CHOICE_PARTITIONING,
    CHOICE_PATCH_TOPOLOGY,
    CHOICE_MESH_TOPOLOGY
} ModeChoice;

/* Gives the entry the mode that the word stands for, or reports an invalid word. Choose the domain
 * first, since the topology is checked against it. */
void choose_mode(Context *context, Entry *entry, ModeChoice choice, const char *word, Loc loc);
/* The mode that the entry has for this choice, or null. */
const Mode *chosen_mode(const Entry *entry, ModeChoice choice);
