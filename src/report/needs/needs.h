/* What a Vulkan device must support to run some modules: versions, extensions, features and limits.
 * `hlspv explain` lists these. */
#pragma once

#include "report/module_index.h"
#include "report/report.h"

/* One requirement: for example "shaderInt64", and why: "for the capability Int64". */
typedef struct {
    const char *name, *why;
    uint64_t amount; /* of a limit */
} Need;

/* Start one as `Needs needs = {.context = context}`. */
typedef struct {
    Context *context;
    VEC(Need *) list;
    Map by_name;
} Needs;

/* Adds the versions, extensions, features and limits that the module needs. */
void needs_add_module(Needs *needs, const Module *module);

/* The names of the capabilities that a module declares. */
Strings declared_capabilities(Context *context, const Words *words);
/* The SPIR-V extensions that a module declares. */
Strings declared_extensions(Context *context, const Words *words);

/* The rest is for the files that find needs. */

/* Adds a need, unless one of this name is there. */
void needs_add(Needs *needs, const char *name, const char *why);
/* Adds a Vulkan extension, unless the module's version of SPIR-V implies Vulkan 1.`core`, which has
 * it built in. `core` is zero if no version has. */
void needs_add_extension(Needs *needs, const ModuleIndex *index, const char *extension,
                         uint32_t core, const char *why);
/* Adds a limit, if the module uses more than the minimum that Vulkan promises. */
void needs_add_limit(Needs *needs, const char *limit, uint64_t used, uint32_t promised);

/* needs/code.c: the features that no capability stands for. */
void needs_of_code(Needs *needs, const ModuleIndex *index);
/* needs/layout.c: the rules that the offsets of its buffers rely on. */
void needs_of_layouts(Needs *needs, const ModuleIndex *index);
/* needs/interface.c: what its varyings and resources ask for. */
void needs_of_interface(Needs *needs, const Interface *interface);
