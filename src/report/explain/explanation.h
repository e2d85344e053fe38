/* The content of `hlspv explain`, which text.c prints as plain text and page.c as HTML. It restates
 * no rule of the mapping: each reason is the one that the compiler recorded when it chose the
 * number. */
#pragma once

#include "report/needs/needs.h"
#include "report/report.h"
#include "report/varying.h"

/* One statement about an item, such as "location 2", with its reason. */
typedef struct {
    const char *what;
    Reason reason;
    bool is_in_outcome; /* the item's `outcome` already states `what` */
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
} ByteSpan;

/* An input, an output, a resource, a constant, or a node's records. */
typedef struct {
    const char *type, *name;
    const char *source;  /* its semantic or its register, or null */
    const char *outcome; /* in short: "location 2", "set 0, binding 1" */
    Loc loc;
    bool is_live;
    VEC(Fact) facts;
    VEC(ByteSpan) spans;
    const Varying *varying; /* null unless it is an input or an output */
    const Element *element; /* null unless the author declared this varying */
} ExplainedItem;

typedef VEC(ExplainedItem) ExplainedItems;

/* One row of a varying: all of a scalar or a vector, or an element of an array or a matrix. */
typedef struct {
    const ExplainedItem *item;
    const char *name, *semantic; /* the semantic may be null */
    const char *outcome;
    /* The location or built-in by which Vulkan matches an output to an input. Null for a dropped
     * output. */
    const Name *match_key;
} Port;

typedef VEC(Port) Ports;

typedef struct {
    const Entry *entry;
    Strings modes;
    ExplainedItems inputs, outputs;
    ExplainedItems records; /* of a node: its input, and then its outputs */
    Ports input_ports, output_ports;
} StageView;

/* An input port of one stage, and the output port of the stage before that it reads. */
typedef struct {
    uint32_t stage; /* the index of the reading stage in `stages` */
    uint32_t output, input;
} Wire;

typedef struct {
    VEC(StageView) stages;
    bool is_pipeline; /* false if the stages are the entries of one library */
    VEC(Wire) wires;
    ExplainedItems resources; /* once each, however many stages have them; then the constants */
    Needs needs;              /* of all the modules */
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
Strings cite_facts(Context *context, Citations *citations, const ExplainedItem *item);

/* For the files that build an explanation. */

/* Adds a fact, if there is a reason for it. */
void item_add_fact(Context *context, ExplainedItem *item, const char *what, Reason reason);
/* Adds a fact that the item's outcome already states, if there is a reason for it. */
void item_add_outcome_fact(Context *context, ExplainedItem *item, const char *what, Reason reason);
/* "location 2", or "locations 2 to 3". */
const char *range_text(Context *context, const char *noun, uint32_t first, uint32_t count);
/* explain/resources.c: appends the modules' resources and constants. */
void explain_resources(Context *context, const Modules *modules, ExplainedItems *items);
/* explain/bytes.c: gives a buffer's item its spans. `total` counts those of the whole report. */
void explain_bytes(Context *context, ExplainedItem *item, const Layout *layout, uint32_t *total);
/* explain/nodes.c: adds a work graph node's launch mode and records. `span_count` counts the spans
 * of the whole report. */
void explain_node(Context *context, StageView *view, Layouts *layouts, uint32_t *span_count);
/* explain/wires.c: gives the stages their ports and, if they are a pipeline, joins them. */
void explain_wires(Context *context, Explanation *explanation);
