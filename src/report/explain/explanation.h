/* What `hlspv explain` has to say, ready for either of its two forms. Every reason in it is one
 * that the compiler recorded as it decided. */
#pragma once

#include "report/needs/needs.h"
#include "report/report.h"
#include "report/varying.h"

/* "location 2", because ... */
typedef struct {
    const char *what;
    Reason reason;
    bool is_in_outcome; /* its item's outcome says as much */
} Fact;

/* A run of bytes in a buffer. */
typedef struct {
    uint32_t offset, size;
    const char *member; /* null for padding */
    const char *type;
    Reason reason; /* for its offset; none for a part of an array or a matrix */
    Loc loc;
    uint32_t depth;  /* how many spans it lies in */
    bool is_divided; /* the deeper spans that follow are its parts */
} Span;

/* An input, an output, a resource, a constant, or a node's records. */
typedef struct {
    const char *type, *name;
    const char *source;  /* its semantic or its register, or null */
    const char *outcome; /* in short: "location 2", "set 0, binding 1" */
    Loc loc;
    bool is_live;
    VEC(Fact) facts;
    VEC(Span) spans;
    const Varying *varying; /* null unless it is an input or an output */
    const Element *element; /* null unless the author declared this varying */
} Item;

typedef VEC(Item) Items;

/* One row of a varying: all of a scalar or a vector, or an element of an array or a matrix. */
typedef struct {
    const Item *item;
    const char *name, *semantic; /* the semantic may be null */
    const char *outcome;
    const Name *socket; /* what Vulkan matches an output to an input by; null if it has nothing */
} Port;

typedef VEC(Port) Ports;

typedef struct {
    const Entry *entry;
    Strings modes;
    Items inputs, outputs;
    Items records; /* of a node: its input, and then its outputs */
    Ports input_ports, output_ports;
} StageView;

/* An input port of one stage, and the output port of the stage before that it reads. */
typedef struct {
    uint32_t stage; /* the reader's, among the explanation's */
    uint32_t output, input;
} Wire;

typedef struct {
    VEC(StageView) stages;
    bool is_pipeline; /* and not the entries of one library */
    VEC(Wire) wires;
    Items resources; /* once each, however many stages have them; then the constants */
    Needs needs;     /* of all the modules */
} Explanation;

Explanation explanation_of(Context *context, const Modules *modules);

/* Numbers the rules in the order that a report cites them. All zeros has cited none. */
typedef struct {
    uint8_t numbers[REASON_COUNT];
    uint8_t count;
} Citations;

/* "because ... (rule 3)" the first time, and "by rule 3" after that. */
const char *cite(Context *context, Citations *citations, Reason reason);
/* The lines that say why an item is what it is. */
Strings cite_facts(Context *context, Citations *citations, const Item *item);

/* For the files that build an explanation. */

/* Adds a fact, if there is a reason for it. */
void item_add_fact(Context *context, Item *item, const char *what, Reason reason);
/* Adds a fact that the item's outcome already states, if there is a reason for it. */
void item_add_cause(Context *context, Item *item, const char *what, Reason reason);
/* "location 2", or "locations 2 to 3". */
const char *run_of(Context *context, const char *noun, uint32_t first, uint32_t count);
/* explain/resources.c: appends the modules' resources and constants. */
void explain_resources(Context *context, const Modules *modules, Items *items);
/* explain/bytes.c: gives a buffer's item its spans. `total` counts those of the whole report. */
void explain_bytes(Context *context, Item *item, const Layout *layout, uint32_t *total);
/* explain/nodes.c: adds what a node has besides. `span_count` is as explain_bytes's `total`. */
void explain_node(Context *context, StageView *view, Layouts *layouts, uint32_t *span_count);
/* explain/wires.c: gives the stages their ports and, if they are a pipeline, joins them. */
void explain_wires(Context *context, Explanation *explanation);
