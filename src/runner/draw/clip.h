/* Clipping: cuts a point, a line or a triangle down to the part of it that can be seen. */
#pragma once

#include "base/common.h"

enum {
    MOST_DISTANCES = 8, /* for clipping, and as many for culling */
    VOLUME_PLANE_COUNT = 7,
    /* A plane adds at most one corner to a convex polygon. */
    MOST_CORNERS = 3 + VOLUME_PLANE_COUNT + MOST_DISTANCES
};

/* A point of a primitive in clip space. It holds no varyings: its weights say how much it takes
 * from each of the primitive's vertices. */
typedef struct {
    double position[4], weights[3], distances[MOST_DISTANCES];
} ClipCorner;

/* One corner is a point, two are a line, and more are a convex polygon. */
typedef struct {
    ClipCorner corners[MOST_CORNERS];
    uint32_t count;
} ClipPolygon;

/* Keeps the part where 0 <= z <= w, where no clip distance is negative, and where x and y are
 * within `guard_band` times w. The rasterizer cuts at the viewport's own sides, which moves no
 * edge. Returns false if nothing is left, or if a corner is not finite. */
bool clip_polygon(ClipPolygon *polygon, uint32_t distance_count, double guard_band);
