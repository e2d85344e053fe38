/* The part of the AST's dump that one shader reaches, which is what a golden file keeps. */
#pragma once

#include "front/ast/dump.h"

/* A macro, a struct, an enum, a buffer, a global or a function, as the dump shows it. */
typedef struct {
    Loc loc; /* of a function, its body's */
    const char *text;
} DumpedDeclaration;
typedef VEC(DumpedDeclaration) DumpedDeclarations;

typedef struct {
    const char *main_path, *entry;
    bool is_library;
} DumpRoots;

/* The declarations that a shader reaches, in the dump's order: all that are not in a header, the
 * entry functions and the exported ones, and whatever any of these names, however indirectly.
 * The macros that the main file uses come first. */
DumpedDeclarations ast_dump_reached(Context *context, const Unit *unit, const DumpRoots *roots);
