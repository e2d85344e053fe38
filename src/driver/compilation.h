/* A Compilation is one shader, with everything that each step has made of it, from its source to
 * its SPIR-V. The compilations of a job share one Context. */
#pragma once

#include "back/lower/lower.h"
#include "driver/command/command.h"
#include "front/preprocess/preprocess.h"

typedef struct Compilation Compilation;

struct Compilation {
    Context *context;
    Options options;
    ShaderRequest shader; /* as the arguments name it */
    LoadedFile file;      /* the main source file */
    /* The files that this shader read. Null unless the job compiles several unrelated shaders;
     * otherwise the job's own list serves. */
    FileList *dependencies;
    const Source *location_map;   /* the --locations file, or null */
    Compilation *previous, *next; /* its neighbours in a pipeline */
    Preprocessed preprocessed;
    Unit *unit;
    bool is_parsed;      /* without an error */
    Collected collected; /* holds the Interface */
    Lowerer *lowerer;
    Words words;
};

typedef VEC(Compilation *) CompilationList;

/* Starts with a copy of the options, an empty Unit and an empty Interface. */
Compilation *compilation_new(Context *context, const Options *options);
/* Puts this compilation's options in force in the Context. Returns false if there has been an
 * error, after which no further step may run. */
bool compilation_enter(Compilation *compilation);
/* The one entry of a shader that is not a library. */
Entry *compilation_entry(const Compilation *compilation);

/* arrange.c: sorts collected stages into the pipeline's order, and adds the passthrough hull
 * shader if the options ask for one. */
void arrange_pipeline(Context *context, CompilationList *stages);
