/* Takes an assembled primitive to the screen: culls it, clips it, and draws the triangles left. */
#include "runner/draw/drawing.h"

static bool is_culled(const Drawing *drawing)
{
    for (uint32_t i = 0; i < drawing->cull_count; i++) {
        bool is_outside = true;
        for (int vertex = 0; vertex < 3; vertex++)
            is_outside &=
                float_of_bits(drawing->primitive.vertices[vertex]->bits[SLOT_CULL_DISTANCE + i]) <
                0;
        if (is_outside)
            return true;
    }
    return false;
}

static ClipCorner corner_of_vertex(const Drawing *drawing, uint32_t index)
{
    const uint64_t *bits = drawing->primitive.vertices[index]->bits;
    ClipCorner corner = {0};
    corner.weights[index] = 1;
    for (uint32_t i = 0; i < 4; i++)
        corner.position[i] = float_of_bits(bits[SLOT_POSITION + i]);
    for (uint32_t i = 0; i < drawing->clip_count; i++)
        corner.distances[i] = float_of_bits(bits[SLOT_CLIP_DISTANCE + i]);
    return corner;
}

static bool faces_front(const Drawing *drawing, const ScreenTriangle *triangle)
{
    if (!drawing->vertex.machine)
        return !drawing->request->is_cover_back;
    return drawing->primitive.vertex_count < 3 ||
           triangle->is_clockwise == (drawing->request->is_front_clockwise != 0);
}

bool draw_primitive(Drawing *drawing)
{
    DrawnPrimitive *primitive = &drawing->primitive;
    ClipPolygon polygon;
    double vertex_w[3];
    polygon.count = primitive->vertex_count;
    for (uint32_t i = 0; i < 3; i++) {
        polygon.corners[i] = corner_of_vertex(drawing, i);
        vertex_w[i] = polygon.corners[i].position[3];
    }
    if (is_culled(drawing) ||
        !clip_polygon(&polygon, drawing->clip_count, drawing->viewport.guard_band))
        return true;

    ScreenPolygon screen;
    double point_size = float_of_bits(primitive->vertices[0]->bits[SLOT_POINT_SIZE]);
    raster_project(&screen, &polygon, vertex_w, point_size, &drawing->viewport);
    for (uint32_t last = 2; last < screen.count; last++) {
        ScreenTriangle triangle;
        if (!raster_triangle(&triangle, &screen, last, drawing->viewport.box))
            continue;
        primitive->is_front = faces_front(drawing, &triangle);
        if (!draw_triangle(drawing, &triangle))
            return false;
    }
    return true;
}
