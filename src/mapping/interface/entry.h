/* An entry point as the pipeline sees it: its stage, its modes, its inputs and its outputs.
 *
 * An Element is what the author declared: one leaf of a parameter or a result. A Varying is what
 * Vulkan sees: one Input or Output variable. Most elements have a varying to themselves, clip and
 * cull distances share one, and those that the compiler adds have no element. */
#pragma once

#include "mapping/interface/interface.h"
#include "mapping/interface/node.h"
#include "mapping/interface/semantic.h"

enum { STREAM_COUNT = 4, CAPTURE_BUFFER_COUNT = 4, TESS_LEVEL_COUNT = 6, MOST_PATCH_POINTS = 32 };

enum {
    INTERPOLATION_QUALIFIERS = QUALIFIER_LINEAR | QUALIFIER_CENTROID | QUALIFIER_NOINTERPOLATION |
                               QUALIFIER_NOPERSPECTIVE | QUALIFIER_SAMPLE,
};

typedef struct Element Element;

typedef struct {
    uint32_t id; /* its index among the entry's varyings */
    SigPoint point;
    /* The type for one vertex, as SPIR-V stores it: a bool at a location is a uint. */
    const Type *type;
    uint32_t vertex_count; /* the length of its array of vertices or primitives, or zero */
    Element *element;      /* its first element, or the element that it copies; may be null */
    Number builtin;        /* an SpvBuiltIn, if it has a reason */
    Reason ordinary;       /* otherwise, why it is not a built-in */
    Number location, component, blend_index;
    /* Either nointerpolation, or some of noperspective, centroid and sample. */
    Qualifiers interpolation;
    Reason interpolation_reason; /* REASON_NONE if interpolation does not apply */
    bool is_patch, is_per_primitive;
    bool is_per_vertex; /* a pixel input that holds the value at each corner of the triangle */
    bool is_dropped;    /* linking found that nothing reads it */
    bool is_live;       /* it is in the module */
    uint8_t stream;
    Number xfb_buffer, xfb_offset; /* where transform feedback captures it, if it does */
} Varying;

/* A varying that repeats some of an element's components, for transform feedback. */
typedef struct {
    Varying *varying;
    uint32_t first; /* among the element's leaves; the varying's type gives the count */
} Copy;

struct Element {
    SigPoint point;
    const char *path;      /* from the parameter or the function: `input.$super.colour` */
    const Type *type;      /* for one vertex: a numeric type, or an array of one */
    Loc loc, semantic_loc; /* its semantic may be written on a struct around it */
    Semantic semantic;
    Qualifiers qualifiers;
    const Annotations *annotations;
    uint8_t stream;
    bool is_of_result; /* it is part of the function's result, not of a parameter */
    Varying *varying;
    uint32_t offset; /* of its first component, in a packed built-in */
    VEC(Copy) copies;
};

typedef VEC(Element *) ElementList;
typedef VEC(Varying *) VaryingList;

typedef struct {
    SpvExecutionMode kind;
    uint32_t count, operands[3];
} Mode;

/* One connection in a linked pipeline: the output `from`, starting at its row `from_row`, supplies
 * the next stage's input `to`, starting at its row `to_row`. */
typedef struct {
    const Element *from, *to;
    uint32_t from_row, to_row;
} Feed;

struct Entry {
    const Name *name; /* in the module */
    /* The HLSL functions that the entry point calls. A generated hull shader has neither. */
    const Name *function, *patch_function;
    Loc loc;
    Stage stage;
    bool is_nv_mesh;    /* a mesh or amplification shader for SPV_NV_mesh_shader */
    bool reads_outputs; /* its patch constant function takes the control points */
    VEC(Mode) modes;
    ElementList elements;
    VaryingList varyings;
    VEC(Feed) feeds;                   /* what supplies its inputs, once it is linked */
    uint32_t vertex_counts[SIG_COUNT]; /* zero where a point has no array of vertices */
    uint32_t stream_count;
    uint32_t xfb_strides[CAPTURE_BUFFER_COUNT];
    /* What an amplification shader hands to a mesh shader, or a ray's payload or callable data. */
    const Type *payload;
    Loc payload_loc;
    GraphNode *node; /* null unless the entry is a node of a work graph */
};

/* Each replaces any earlier mode of the same kind. A flag is a mode with no operands. */
void entry_set_mode(Context *context, Entry *entry, Mode mode);
void entry_set_flag(Context *context, Entry *entry, SpvExecutionMode kind);
/* Null if it has none. */
const Mode *entry_find_mode(const Entry *entry, SpvExecutionMode kind);
/* A mode's name in SPIR-V, and its description in plain words. */
const char *mode_name(SpvExecutionMode kind);
const char *mode_words(SpvExecutionMode kind);

Varying *entry_add_varying(Context *context, Entry *entry, SigPoint point, const Type *type);
/* Null if it has none. */
Varying *entry_find_builtin(const Entry *entry, bool is_output, SpvBuiltIn builtin);
/* Finds the built-in, or adds it. */
Varying *entry_need_builtin(Context *context, Entry *entry, SigPoint point, Number builtin);

static inline bool varying_is_builtin(const Varying *varying)
{
    return varying->builtin.reason != REASON_NONE;
}

static inline bool varying_is(const Varying *varying, SpvBuiltIn builtin)
{
    return varying_is_builtin(varying) && varying->builtin.value == (uint32_t)builtin;
}

static inline bool varying_is_output(const Varying *varying)
{
    return sig_point_is_output(varying->point);
}

/* Whether it is a built-in array that elements share, each at its own offset, as ClipDistance
 * is. */
bool varying_is_packed(const Varying *varying);
/* What messages call the varying: its semantic, else its path, else its built-in's name. */
const char *varying_label(const Varying *varying);

/* A varying's type is a list of rows, each a scalar or a vector with a semantic index of its own.
 * A row takes one location, or two if it is wider than 16 bytes. */
const Type *row_type(Context *context, const Type *type);
uint32_t row_count(const Type *type);
uint32_t location_count(const Type *type);
