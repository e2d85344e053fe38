/* The search for every use of a name, behind references, highlights and rename. */
#pragma once

#include "programs/lsp/protocol.h"

/* The entity that is sought, in terms that hold from one compilation to the next. */
typedef struct {
    const char *name; /* null if the position names nothing */
    const char *path; /* of its declaration, or null if it is built in */
    uint32_t offset;  /* of its declaration in that file */
    EntityKind kind;
    bool is_local;
    bool is_pasted; /* a macro made the declaration's name out of pieces */
} SearchTarget;

typedef struct {
    const char *path;
    TextRange range;
} NameUse;

typedef enum { SEARCH_NOWHERE, SEARCH_FILE, SEARCH_WORKSPACE } SearchExtent;

typedef struct {
    /* The caller sets these. */
    SearchExtent extent;
    bool with_declaration;
    const char *new_name; /* null unless the target is to be renamed */

    /* The search sets these. */
    SearchTarget target;
    TextRange asked; /* the name at the position */
    VEC(NameUse) uses;
    const char *obstacle; /* why the target cannot be renamed, or null */
} ReferenceSearch;

/* uses.c */

/* Finds what the parameters' position names, and then its uses as far as the search reaches. */
void uses_find(Server *server, json_t *parameters, ReferenceSearch *search);
bool target_is(const SearchTarget *target, const Index *index, const Entity *entity);

/* obstacles.c */

/* Returns why a rename would do harm in the index's file, or null if it would not. */
const char *obstacle_to_rename(Context *scratch, const Index *index, const SearchTarget *target,
                               const char *new_name);
