/* Does a header's work once for all the compilations of a cache, with results that are byte for
 * byte those of a compilation alone. docs/architecture.md explains the design. */
#pragma once

#include "front/ast/ast.h"
#include "front/preprocess/preprocess.h"

/* What compilations leave for later ones, and the memory that they work in. */
typedef struct Workspace Workspace;

/* Null if there is no memory. */
Workspace *workspace_create(Allocator allocator);
/* Takes a null workspace too. */
void workspace_destroy(Workspace *workspace);

/* Lends the workspace to a Context that has no names or sources yet. False, with no harm done, if
 * another Context has it or memory is short. */
bool workspace_lend(Workspace *workspace, Context *context);
/* Takes it back from a Context that has been released. */
void workspace_take_back(Workspace *workspace);

/* Preprocesses a shader. The workspace is lent to the Context, or is null. */
Preprocessed resume_preprocess(Workspace *workspace, Context *context, const LoadedFile *main_file,
                               Loader loader);
/* Parses and checks what resume_preprocess gave. With a workspace, a Context does this once, and
 * must have set its earlier diagnostics aside. */
Unit *resume_parse(Workspace *workspace, Context *context, const Preprocessed *input);
