/* Sutherland and Hodgman's clipping, one plane at a time, in homogeneous coordinates. */
#include "runner/draw/clip.h"

#include <float.h>

/* How far a corner is inside a plane. The view volume's planes come before the shader's. */
static double distance_inside(const ClipCorner *corner, uint32_t plane, double guard_band)
{
    double x = corner->position[0], y = corner->position[1];
    double z = corner->position[2], w = corner->position[3];
    switch (plane) {
    case 0: return z;
    case 1: return w - z;
    case 2: return guard_band * w + x;
    case 3: return guard_band * w - x;
    case 4: return guard_band * w + y;
    case 5: return guard_band * w - y;
    case 6: return w - FLT_MIN; /* The others meet at the eye, which has no place on the screen. */
    default: return corner->distances[plane - VOLUME_PLANE_COUNT];
    }
}

static void blend(double *result, const double *from, const double *to, size_t count, double share)
{
    for (size_t i = 0; i < count; i++)
        result[i] = from[i] + share * (to[i] - from[i]);
}

/* It always measures from the inner corner, so two triangles that share an edge cut it at the very
 * same point, and no crack opens between them. */
static ClipCorner crossing(const ClipCorner *inner, double inside, const ClipCorner *outer,
                           double outside)
{
    double share = inside / (inside - outside);
    ClipCorner corner;
    blend(corner.position, inner->position, outer->position, 4, share);
    blend(corner.weights, inner->weights, outer->weights, 3, share);
    blend(corner.distances, inner->distances, outer->distances, MOST_DISTANCES, share);
    return corner;
}

/* Rounding can make a sliver concave, so that it has more corners than there is room for. */
static void add_corner(ClipPolygon *polygon, ClipCorner corner)
{
    if (polygon->count < MOST_CORNERS)
        polygon->corners[polygon->count++] = corner;
}

static void clip_at_plane(ClipPolygon *polygon, uint32_t plane, double guard_band)
{
    double distances[MOST_CORNERS];
    bool is_cut = false;
    for (uint32_t i = 0; i < polygon->count; i++) {
        distances[i] = distance_inside(&polygon->corners[i], plane, guard_band);
        is_cut |= distances[i] < 0;
    }
    if (!is_cut)
        return;

    const ClipPolygon whole = *polygon;
    polygon->count = 0;
    for (uint32_t i = 0; i < whole.count; i++) {
        uint32_t next = (i + 1) % whole.count;
        bool is_inside = distances[i] >= 0, has_edge = next > 0 || whole.count > 2;
        if (is_inside)
            add_corner(polygon, whole.corners[i]);
        if (has_edge && is_inside != (distances[next] >= 0)) {
            uint32_t inner = is_inside ? i : next, outer = is_inside ? next : i;
            add_corner(polygon, crossing(&whole.corners[inner], distances[inner],
                                         &whole.corners[outer], distances[outer]));
        }
    }
}

static bool are_finite(const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!(values[i] >= -DBL_MAX && values[i] <= DBL_MAX))
            return false;
    }
    return true;
}

bool clip_polygon(ClipPolygon *polygon, uint32_t distance_count, double guard_band)
{
    for (uint32_t i = 0; i < polygon->count; i++) {
        const ClipCorner *corner = &polygon->corners[i];
        if (!are_finite(corner->position, 4) || !are_finite(corner->distances, distance_count))
            return false;
    }
    for (uint32_t plane = 0; plane < VOLUME_PLANE_COUNT + distance_count; plane++)
        clip_at_plane(polygon, plane, guard_band);
    return polygon->count > 0;
}
