/* One shader on its way from tokens to words. The steps are separate so that the stages of a
 * pipeline, which share a Context, can be linked between them.
 *
 * Each step makes the compilation's options the Context's, and does nothing after an error. */
#pragma once

#include "lower/lower.h"
#include "preprocess/token.h"

typedef struct {
    Context *context;
    Options options;
    const char *path;           /* of the main file */
    const Source *location_map; /* the --locations file, or null */
    Tokens tokens;
    Unit *unit;
    Collected collected; /* holds the Interface */
    Lowerer *lowerer;
    Words words;
} Compilation;

typedef VEC(Compilation *) CompilationList;

/* Starts with a copy of the options, an empty Unit and an empty Interface. */
Compilation *compilation_new(Context *context, const Options *options);

void compilation_parse(Compilation *compilation);
void compilation_collect(Compilation *compilation);
/* Lowers, runs the passes, and tells the Interface what is live. */
void compilation_lower(Compilation *compilation);
/* Numbers a shader that stands alone: the location map, assign_locations and assign_bindings. */
void compilation_assign(Compilation *compilation);
/* Puts the numbers on the IR, and emits it. */
void compilation_emit(Compilation *compilation);
