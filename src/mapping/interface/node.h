/* A node of a work graph, as the graph around it sees it. */
#pragma once

#include "mapping/interface/layout.h"

typedef enum { LAUNCH_BROADCASTING, LAUNCH_COALESCING, LAUNCH_THREAD, LAUNCH_COUNT } NodeLaunch;

typedef struct {
    const Name *name;
    uint32_t index; /* among the nodes of that name */
} NodeId;

/* The input or one output of a node. */
typedef struct NodePort {
    const Name *name; /* the parameter's name, type and place */
    const Type *type;
    Loc loc;
    const Type *record; /* null if the records are empty */
    uint32_t most_records;
    bool has_grid; /* the record has an SV_DispatchGrid */
    /* The remaining fields are only for outputs. */
    NodeId target;
    /* how many nodes it can reach, from the target's index on; zero if unbounded */
    uint32_t node_count;
    bool is_sparse;                         /* some of those nodes may be absent from the graph */
    const struct NodePort *shares_limit_of; /* [MaxRecordsSharedWith], or null */
} NodePort;

typedef struct GraphNode {
    NodeLaunch launch;
    NodeId id;
    NodeId shares_input_of; /* has no name if there is none */
    uint32_t grid[3];       /* zeros unless it broadcasts */
    bool has_fixed_grid;    /* otherwise `grid` is the most that a record may ask for */
    uint32_t recursion_depth;
    const NodePort *input; /* may be null */
    VEC(NodePort *) outputs;
} GraphNode;

/* As [NodeLaunch] spells it. */
const char *node_launch_name(NodeLaunch launch);
/* A record lies in memory as an element of a structured buffer does. */
const Layout *node_record_layout(Layouts *layouts, const Type *record);
