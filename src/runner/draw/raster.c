/* Corners are snapped to a grid, and coverage is then decided in integers. So a pixel on an edge
 * that two triangles share belongs to exactly one of them, on every machine. */
#include "runner/draw/raster.h"

#include "runner/arithmetic/real.h"

enum {
    PIXEL = 256,                         /* steps of the grid */
    MOST_POINT_SIZE = 2048,              /* in pixels */
    GUARD_PIXELS = 8 * MOST_SCREEN_SIZE, /* from the viewport's centre to where clipping cuts */
};

/* A NaN gives `least`. */
static double clamp(double value, double least, double most)
{
    return value > least ? (value < most ? value : most) : least;
}

/* Rounds down. The divisor is positive. */
static int64_t divide_down(int64_t dividend, int64_t divisor)
{
    return dividend / divisor - (dividend % divisor < 0 ? 1 : 0);
}

/* The nearest point of the grid, and the even one of two. Rounding in the clipper can leave a
 * corner beyond the guard band, hence the clamp. */
static int64_t snap(double pixels)
{
    const double drops_fraction = 0x1.8p52;
    double steps = clamp(pixels, -2.0 * GUARD_PIXELS, 2.0 * GUARD_PIXELS) * PIXEL;
    double shifted = steps + drops_fraction;
    return (int64_t)(shifted - drops_fraction);
}

/* The first pixel whose centre is at or after a point of the grid, kept within a range. */
static int32_t first_pixel(int64_t steps, int32_t least, int32_t most)
{
    int64_t pixel = divide_down(steps + PIXEL / 2 - 1, PIXEL);
    return (int32_t)MAX(least, MIN(pixel, most));
}

bool raster_viewport(ScreenViewport *viewport, const float numbers[6], uint32_t width,
                     uint32_t height)
{
    for (int i = 0; i < 6; i++) {
        if (!(double_magnitude(numbers[i]) <= MOST_SCREEN_SIZE))
            return false;
    }
    if (width > MOST_SCREEN_SIZE || height > MOST_SCREEN_SIZE)
        return false;

    int32_t first[2], end[2], limits[2] = {(int32_t)width, (int32_t)height};
    double reach = 1;
    for (int axis = 0; axis < 2; axis++) {
        double half = numbers[2 + axis] / 2.0, centre = numbers[axis] + half;
        viewport->half_size[axis] = half;
        viewport->centre[axis] = centre;
        first[axis] = first_pixel(snap(centre - double_magnitude(half)), 0, limits[axis]);
        end[axis] = first_pixel(snap(centre + double_magnitude(half)), 0, limits[axis]);
        reach = MAX(reach, double_magnitude(half));
    }
    viewport->box = (PixelBox){first[0], first[1], end[0], end[1]};
    viewport->guard_band = GUARD_PIXELS / reach;
    viewport->least_depth = numbers[4];
    viewport->depth_range = (double)numbers[5] - numbers[4];
    return true;
}

/* ---- From clip space to the screen ---- */

static ScreenCorner project(const ClipCorner *corner, const double vertex_w[3],
                            const ScreenViewport *viewport)
{
    const double *position = corner->position;
    double w = position[3];
    ScreenCorner result = {
        .x = snap(viewport->centre[0] + viewport->half_size[0] * (position[0] / w)),
        .y = snap(viewport->centre[1] + viewport->half_size[1] * (position[1] / w))};
    result.values[LINEAR_DEPTH] = viewport->least_depth + viewport->depth_range * (position[2] / w);
    result.values[LINEAR_INVERSE_W] = 1 / w;
    for (int i = 0; i < 3; i++) {
        result.values[LINEAR_WEIGHTS_OVER_W + i] = corner->weights[i] / w;
        result.values[LINEAR_WEIGHTS + i] = corner->weights[i] * vertex_w[i] / w;
    }
    return result;
}

static void widen_point(ScreenPolygon *screen, double size)
{
    int64_t half = snap(clamp(size, 1, MOST_POINT_SIZE) / 2);
    const ScreenCorner centre = screen->corners[0];
    for (screen->count = 0; screen->count < 4; screen->count++) {
        bool is_right = screen->count == 1 || screen->count == 2, is_low = screen->count >= 2;
        ScreenCorner *corner = &screen->corners[screen->count];
        *corner = centre;
        corner->x += is_right ? half : -half;
        corner->y += is_low ? half : -half;
        corner->values[LINEAR_POINT_COORDINATES] = is_right;
        corner->values[LINEAR_POINT_COORDINATES + 1] = is_low;
    }
}

static void widen_line(ScreenPolygon *screen)
{
    ScreenCorner *corners = screen->corners;
    int64_t run = corners[1].x - corners[0].x, rise = corners[1].y - corners[0].y;
    bool is_steep = rise * rise > run * run;
    corners[2] = corners[1];
    corners[3] = corners[0];
    for (screen->count = 0; screen->count < 4; screen->count++) {
        ScreenCorner *corner = &corners[screen->count];
        *(is_steep ? &corner->x : &corner->y) += screen->count < 2 ? -PIXEL / 2 : PIXEL / 2;
    }
}

void raster_project(ScreenPolygon *screen, const ClipPolygon *polygon, const double vertex_w[3],
                    double point_size, const ScreenViewport *viewport)
{
    screen->count = polygon->count;
    for (uint32_t i = 0; i < polygon->count; i++)
        screen->corners[i] = project(&polygon->corners[i], vertex_w, viewport);
    if (polygon->count == 1)
        widen_point(screen, point_size);
    else if (polygon->count == 2)
        widen_line(screen);
}

/* ---- Triangles ---- */

/* It is positive to the right of the way from one corner to the other. */
static EdgeFunction edge_between(const ScreenCorner *from, const ScreenCorner *to)
{
    int64_t across = from->y - to->y, down = to->x - from->x;
    return (EdgeFunction){across * PIXEL, down * PIXEL,
                          across * (PIXEL / 2 - from->x) + down * (PIXEL / 2 - from->y)};
}

bool raster_triangle(ScreenTriangle *triangle, const ScreenPolygon *polygon, uint32_t last,
                     PixelBox box)
{
    const ScreenCorner *a = polygon->corners, *b = a + last - 1, *c = a + last;
    int64_t area = (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
    bool is_clockwise = area > 0;
    const ScreenCorner *corners[3] = {a, is_clockwise ? b : c, is_clockwise ? c : b};
    *triangle = (ScreenTriangle){
        .area = is_clockwise ? area : -area, .is_clockwise = is_clockwise, .box = box};
    for (int i = 0; i < 3; i++)
        triangle->edges[i] = edge_between(corners[(i + 1) % 3], corners[(i + 2) % 3]);
    for (int i = 0; i < LINEAR_COUNT; i++) {
        double first = a->values[i];
        triangle->planes[i] =
            (ScreenPlane){first, {corners[1]->values[i] - first, corners[2]->values[i] - first}};
    }
    triangle->box.top = first_pixel(MIN(a->y, MIN(b->y, c->y)), box.top, box.bottom);
    triangle->box.bottom = first_pixel(MAX(a->y, MAX(b->y, c->y)), box.top, box.bottom);
    return area != 0;
}

PixelBox raster_row(const ScreenTriangle *triangle, int32_t y)
{
    const PixelBox *box = &triangle->box, none = {box->right, y, box->left, y + 1};
    if (y < box->top || y >= box->bottom)
        return none;

    /* A centre that lies on an edge is covered if that is a top or a left edge. The box has already
     * settled the level edges. */
    int64_t left = box->left, right = box->right;
    for (int i = 0; i < 3; i++) {
        const EdgeFunction *edge = &triangle->edges[i];
        int64_t at_zero = edge->origin + y * edge->down;
        if (edge->across > 0)
            left = MAX(left, -divide_down(at_zero, edge->across));
        else if (edge->across < 0)
            right = MIN(right, divide_down(at_zero - 1, -edge->across) + 1);
    }
    return left < right ? (PixelBox){(int32_t)left, y, (int32_t)right, y + 1} : none;
}
