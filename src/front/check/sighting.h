/* What an editor needs and the AST has lost: which name stood where, and in which scope. Each
 * such record is a sighting. Nothing is recorded unless the option `keeps_index` is set.
 * src/programs/index builds its index from the records. */
#pragma once

#include "front/check/checker.h"

typedef enum {
    SIGHTING_SCOPE,       /* `scope` is in force after this token */
    SIGHTING_TEMPLATE,    /* `generic` was declared here */
    SIGHTING_DOT,         /* a member of `object` may follow */
    SIGHTING_MENTION,     /* a name that was read but not looked up, as in `struct name;` */
    SIGHTING_MEMBER,      /* a name after a dot, in `object` */
    SIGHTING_USE,         /* of `symbol` */
    SIGHTING_DECLARATION, /* of `symbol` */
    SIGHTING_CALL,        /* of `function` */
    SIGHTING_SIGNATURE,   /* a prototype or the definition of `function` */
} SightingKind;

typedef struct {
    TemplateForm form;
    ReplayKind replay; /* how to parse what follows `template <...>` */
    const Name *name;
} SightedTemplate;

typedef struct Sighting {
    SightingKind kind;
    Loc loc;
    const Name *name;
    Scope *scope;
    union {
        const Type *object;
        Scope *qualifier; /* of a mention; may be null */
        const Symbol *symbol;
        Function *function;
        const SightedTemplate *generic;
    };
    const struct Sighting *earlier;
} Sighting;

/* Keeps a copy, with the current scope. */
void sighting_add(Checker *c, const Sighting *sighting);

#define SIGHT(c, ...) ((c)->keeps_index ? sighting_add(c, &(Sighting){__VA_ARGS__}) : (void)0)
