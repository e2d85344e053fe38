/* One draw in progress. Vertices are shaded a wave at a time (vertex.c), and each primitive that
 * they complete is drawn to its end before the next: it is clipped (primitive.c), its quads are
 * shaded (pixel.c), and their results are tested and written (output.c). So pixels change in the
 * order of the primitives, and memory does not grow with their number.
 *
 * The functions here that return a bool return false once there is a fault. */
#pragma once

#include "runner/arithmetic/real.h"
#include "runner/draw/signature.h"
#include "runner/image/texel.h"

enum { MOST_TARGETS = 8 };

typedef struct {
    Machine *machine; /* null if the draw has no such stage */
    Wave *wave;
    StageSignature inputs, outputs;
} DrawStage;

typedef struct {
    uint64_t bits[CARRIED_SLOT_COUNT];
    bool is_set[CARRIED_SLOT_COUNT];
    uint32_t thread[3];
} ShadedVertex;

typedef struct {
    const ShadedVertex *vertices[3]; /* the provoking one is first; a point or a line repeats it */
    uint32_t vertex_count, index;
    bool is_front;
} DrawnPrimitive;

/* A lane of the pixel shader's wave. */
typedef struct {
    int32_t x, y;
    TrianglePlace place;
    double w; /* in clip space */
} PixelLane;

typedef struct Drawing {
    const hlspv_run_draw *request;
    const hlspv_run_state *state;
    FaultRecord *record;
    DrawStage vertex, pixel;
    ScreenViewport viewport;
    ImageLevel targets[MOST_TARGETS], depth; /* one that is absent has no format */
    bool tests_early;

    const hlspv_run_attribute *attributes[MOST_LOCATIONS];
    uint32_t clip_count, cull_count; /* of distances */
    ShadedVertex vertices[3];        /* the latest, of which primitives are made */
    DrawnPrimitive primitive;

    /* The quads that wait for a wave. All are of one primitive, so no two overlap. */
    const ScreenTriangle *triangle;
    PixelLane lanes[MOST_LANES];
    uint32_t lane_count;
    LaneMask covered;

    uint64_t done, total; /* vertices, or the rows that a pixel shader alone covers */
    uint32_t ticks;
} Drawing;

/* Counts a piece of work, and now and then tells the caller how far the draw is. */
bool drawing_tick(Drawing *drawing);

bool draw_vertices(Drawing *drawing);
/* Draws a triangle over the whole area, in place of a vertex shader's. */
bool draw_cover(Drawing *drawing);
bool draw_primitive(Drawing *drawing);
bool draw_triangle(Drawing *drawing, const ScreenTriangle *triangle);

/* Gives the running wave its inputs anew, each lane's from a place off its pixel's centre. The
 * offsets are rows of floats. */
void draw_move_inputs(Drawing *drawing, const uint32_t *rightward, const uint32_t *downward);

/* Whether a pixel passes the depth test. If it does, its depth is written. */
bool output_test_depth(const Drawing *drawing, const PixelLane *pixel, double depth);
/* Takes the results of the pixel shader's wave to the depth buffer and the targets. */
bool output_wave(const Drawing *drawing);

static inline double pixel_depth(const Drawing *drawing, const PixelLane *pixel)
{
    return plane_at(&drawing->triangle->planes[LINEAR_DEPTH], &pixel->place);
}

/* Slots and lanes hold a float as its bits. */
static inline float float_of_bits(uint64_t bits)
{
    return float_from_bits((uint32_t)bits);
}

/* Processors differ in the NaN that they make, so every NaN becomes the same one. */
static inline uint32_t bits_of_float(float real)
{
    uint32_t bits = float_to_bits(real);
    return (bits & 0x7fffffff) > 0x7f800000 ? 0x7fc00000 : bits;
}
