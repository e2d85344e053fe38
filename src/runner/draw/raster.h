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

/* What is linear on the screen. Each is the index of a value in a corner or a pixel. */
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

typedef struct {
    const ScreenCorner *corners[3];
    EdgeFunction edges[3]; /* each faces the corner of its index */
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
/* The values at a place that may be outside the triangle. Whole numbers are pixels' centres. */
void raster_values(const ScreenTriangle *triangle, double x, double y, double values[LINEAR_COUNT]);
