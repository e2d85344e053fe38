/* Automatic precompiled headers. Shaders of one project begin with the same headers, so the jobs of
 * a cache share a Workspace in which earlier compilations leave work for later ones:
 *
 *     preprocess/passage.c   replays the tokens and macros that a piece of a file gave before
 *     snapshot.c             restores the parser and the checker as they were after those tokens
 *
 * The two levels know nothing of each other. Either way, the result is byte for byte that of a
 * compilation with no cache. */
#pragma once

#include "front/ast/ast.h"
#include "front/preprocess/preprocess.h"

/* The saved work of earlier compilations, and the memory that they all run in. One compilation uses
 * it at a time. */
typedef struct Workspace Workspace;

/* Null if there is no memory. */
Workspace *workspace_create(Allocator allocator);
/* Does nothing if the workspace is null. */
void workspace_destroy(Workspace *workspace);

/* Makes a fresh Context, with no names or sources yet, compile in the workspace. Returns false, and
 * leaves the Context as it was, if another Context has the workspace or memory is short. */
bool workspace_lend(Workspace *workspace, Context *context);
/* Ends the loan, after the Context's arena has been released. */
void workspace_take_back(Workspace *workspace);

/* Preprocesses a shader. The workspace is the one lent to this Context, or null for no cache. */
Preprocessed resume_preprocess(Workspace *workspace, Context *context, const LoadedFile *main_file,
                               Loader loader);
/* Parses and checks the result of resume_preprocess. Restoring a snapshot overwrites the Context's
 * types and diagnostics. So with a workspace this may be called only once for a Context, and the
 * caller must first move any diagnostics out of it (see diag_put_before). */
Unit *resume_parse(Workspace *workspace, Context *context, const Preprocessed *input);
