/* What `hlspv explain` has to say, ready for either of its two forms. Every reason in it is one
 * that the compiler recorded as it decided. */
#pragma once

#include "report/needs.h"
#include "report/report.h"
#include "report/varying.h"

/* "location 2", because ... */
typedef struct {
    const char *what, *why;
} Fact;

/* A run of bytes in a buffer. */
typedef struct {
    uint32_t offset, size;
    const char *member; /* null for padding */
    const char *type, *why;
    Loc loc;
} Span;

/* An input, an output, a resource or a constant. */
typedef struct {
    const char *type, *name;
    const char *source;  /* its semantic or its register, or null */
    const char *outcome; /* in short: "location 2", "set 0, binding 1" */
    Loc loc;
    bool is_live;
    VEC(Fact) facts;
    VEC(Span) spans;
    const Varying *varying; /* null for a resource or a constant */
    uint32_t offset;        /* within a packed built-in */
} Item;

typedef VEC(Item) Items;

typedef struct {
    const Entry *entry;
    Strings modes;
    Items inputs, outputs;
} StageView;

/* An input of one stage, and the output of the stage before that it reads. */
typedef struct {
    uint32_t stage; /* the reader's, among the explanation's */
    uint32_t output, input;
} Connection;

typedef struct {
    VEC(StageView) stages;
    VEC(Connection) wires;
    Items resources; /* once each, however many stages have them; then the constants */
    Needs needs;     /* of all the modules */
} Explanation;

Explanation explanation_of(Context *context, const Modules *modules);

/* For the files that build one. */
void item_add_fact(Context *context, Item *item, const char *what, Reason reason);
void explain_resources(Context *context, const Modules *modules, Items *items);
