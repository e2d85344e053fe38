/* Rasterization: which pixels a clipped primitive covers, and what each takes from its vertices. */
#pragma once

#include "runner/draw/clip.h"

/* The most pixels across a target or a viewport, which keeps every product within 64 bits. */
enum { MOST_SCREEN_SIZE = 1 << 16 };

/* The right and bottom sides are outside it. */
typedef struct {
    int32_t left, top, right, bottom;
} PixelBox;

typedef struct {
    double centre[2], half_size[2], least_depth, depth_range;
    double guard_band; /* for clip_polygon */
    PixelBox box;      /* the pixels that are in both the viewport and the area */
} ScreenViewport;

/* What is linear on the screen. Each is the index of a corner's value and of a triangle's plane. */
enum {
    LINEAR_DEPTH,
    LINEAR_INVERSE_W,
    LINEAR_WEIGHTS_OVER_W,                         /* three, for perspective */
    LINEAR_WEIGHTS = LINEAR_WEIGHTS_OVER_W + 3,    /* three, for `noperspective` */
    LINEAR_POINT_COORDINATES = LINEAR_WEIGHTS + 3, /* two */
    LINEAR_COUNT = LINEAR_POINT_COORDINATES + 2
};

typedef struct {
    int64_t x, y; /* in 256ths of a pixel */
    double values[LINEAR_COUNT];
} ScreenCorner;

/* A convex polygon, which is drawn as a fan. */
typedef struct {
    ScreenCorner corners[MOST_CORNERS];
    uint32_t count;
} ScreenPolygon;

/* At the centre of pixel (x, y) it is `x * across + y * down + origin`, which is zero on the edge
 * and grows towards the inside. */
typedef struct {
    int64_t across, down, origin;
} EdgeFunction;

/* A value that is linear over a triangle: what it is at the first corner, and how much more it is
 * at each of the others. In this form a value that all three share comes out exactly. */
typedef struct {
    double first, more[2];
} ScreenPlane;

/* A place on the screen, by its share of a triangle's second and third corners. */
typedef struct {
    double shares[2];
} TrianglePlace;

typedef struct {
    ScreenPlane planes[LINEAR_COUNT];
    EdgeFunction edges[3]; /* each faces the corner of its index, and the corners run clockwise */
    int64_t area;          /* doubled, which is the sum of the three functions */
    bool is_clockwise;     /* with y downwards, as the target is seen */
    PixelBox box;
} ScreenTriangle;

/* `numbers` are a VkViewport's. Returns false if they or the area are out of range. */
bool raster_viewport(ScreenViewport *viewport, const float numbers[6], uint32_t width,
                     uint32_t height);

/* `vertex_w` is the w of each vertex before clipping. A point becomes a square of `point_size`, and
 * a line a parallelogram one pixel thick, as Vulkan draws lines that are not strict. */
void raster_project(ScreenPolygon *screen, const ClipPolygon *polygon, const double vertex_w[3],
                    double point_size, const ScreenViewport *viewport);

/* Sets up the triangle of a fan that ends at corner `last`. Returns false if it has no area. */
bool raster_triangle(ScreenTriangle *triangle, const ScreenPolygon *polygon, uint32_t last,
                     PixelBox box);
/* The pixels of row `y` that the triangle covers. If there are none, left is not below right. */
PixelBox raster_row(const ScreenTriangle *triangle, int32_t y);

/* The place may be outside the triangle. Whole numbers are pixels' centres. */
static inline TrianglePlace raster_place(const ScreenTriangle *triangle, double x, double y)
{
    TrianglePlace place;
    for (int i = 0; i < 2; i++) {
        const EdgeFunction *edge = &triangle->edges[i + 1];
        place.shares[i] =
            (x * (double)edge->across + y * (double)edge->down + (double)edge->origin) /
            (double)triangle->area;
    }
    return place;
}

static inline double plane_at(const ScreenPlane *plane, const TrianglePlace *place)
{
    return plane->first + place->shares[0] * plane->more[0] + place->shares[1] * plane->more[1];
}
