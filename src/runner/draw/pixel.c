/* Packs a triangle's quads into waves, gives them their inputs, and runs the pixel shader. A quad
 * is four lanes in a row: its upper two pixels, then its lower two. Those of them that the triangle
 * does not cover run as helpers, so that the others have derivatives. */
#include "runner/draw/drawing.h"

#include <stdio.h>
#include <string.h>

/* ---- Inputs ---- */

/* How much a pixel takes from one of the primitive's vertices. */
static double vertex_share(const PixelLane *pixel, VertexBlend blend, uint32_t vertex)
{
    const double *values = pixel->values;
    return blend == BLEND_LINEAR
               ? values[LINEAR_WEIGHTS + vertex]
               : values[LINEAR_WEIGHTS_OVER_W + vertex] / values[LINEAR_INVERSE_W];
}

static void fill_varying(const Drawing *drawing, const SignatureScalar *input)
{
    const Wave *wave = drawing->pixel.wave;
    uint64_t bits[3], mask = UINT64_MAX >> (64 - format_width(input->format));
    for (int i = 0; i < 3; i++)
        bits[i] = drawing->primitive.vertices[i]->bits[input->slot] & mask;
    /* Arithmetic would turn an infinity that all the vertices share into a NaN. */
    if (input->blend == BLEND_FLAT || (bits[0] == bits[1] && bits[0] == bits[2])) {
        for (uint32_t lane = 0; lane < drawing->lane_count; lane++)
            signature_put(wave, input, lane, bits[input->vertex]);
        return;
    }

    double first = scalar_real((Scalar){input->format, bits[0]});
    double to_second = scalar_real((Scalar){input->format, bits[1]}) - first;
    double to_third = scalar_real((Scalar){input->format, bits[2]}) - first;
    for (uint32_t lane = 0; lane < drawing->lane_count; lane++) {
        const PixelLane *pixel = &drawing->lanes[lane];
        double value = first + vertex_share(pixel, input->blend, 1) * to_second +
                       vertex_share(pixel, input->blend, 2) * to_third;
        signature_put(wave, input, lane,
                      input->format == FORMAT_F32 ? bits_of_float((float)value)
                                                  : scalar_from_real(input->format, value).bits);
    }
}

static double real_built_in(const PixelLane *pixel, uint32_t slot)
{
    switch (slot) {
    case SLOT_PIXEL_POSITION: return pixel->x + 0.5;
    case SLOT_PIXEL_POSITION + 1: return pixel->y + 0.5;
    case SLOT_PIXEL_POSITION + 2: return pixel->values[LINEAR_DEPTH];
    case SLOT_PIXEL_POSITION + 3: return pixel->values[LINEAR_INVERSE_W];
    case SLOT_SAMPLE_POSITION:
    case SLOT_SAMPLE_POSITION + 1: return 0.5;
    case SLOT_POINT_COORDINATES: return pixel->values[LINEAR_POINT_COORDINATES];
    case SLOT_POINT_COORDINATES + 1: return pixel->values[LINEAR_POINT_COORDINATES + 1];
    default:
        return slot < SLOT_LINEAR_WEIGHTS
                   ? vertex_share(pixel, BLEND_PERSPECTIVE, slot - SLOT_WEIGHTS)
                   : vertex_share(pixel, BLEND_LINEAR, slot - SLOT_LINEAR_WEIGHTS);
    }
}

static uint32_t pixel_built_in(const Drawing *drawing, uint32_t slot, uint32_t lane)
{
    switch (slot) {
    case SLOT_PRIMITIVE: return drawing->primitive.index;
    case SLOT_IS_FRONT: return drawing->primitive.is_front;
    case SLOT_IS_HELPER: return lanes_have(drawing->pixel.wave->helpers, lane);
    case SLOT_COVERAGE: return lanes_have(drawing->covered, lane);
    case SLOT_ZERO: return 0;
    default: return bits_of_float((float)real_built_in(&drawing->lanes[lane], slot));
    }
}

/* A vertex that an input depends on and that left it unset, or null. */
static const ShadedVertex *unset_source(const Drawing *drawing, const SignatureScalar *input)
{
    for (uint32_t i = 0; i < 3 && input->slot < CARRIED_SLOT_COUNT; i++) {
        const ShadedVertex *vertex = drawing->primitive.vertices[i];
        if (!vertex->is_set[input->slot] && (input->blend != BLEND_FLAT || i == input->vertex))
            return vertex;
    }
    return NULL;
}

/* An unset varying is no fault yet, since shaders often pass components that nobody uses. It stays
 * unset in the pixel shader, which faults if it comes to matter. */
static void fill_inputs(const Drawing *drawing)
{
    const DrawStage *stage = &drawing->pixel;
    for (uint32_t i = 0; i < stage->inputs.count; i++) {
        const SignatureScalar *input = &stage->inputs.scalars[i];
        if (input->slot < CARRIED_SLOT_COUNT) {
            fill_varying(drawing, input);
            wave_mark_unset(stage->wave, input->row, signature_rows(input),
                            unset_source(drawing, input) ? stage->wave->launched : NO_LANES);
            continue;
        }
        for (uint32_t lane = 0; lane < drawing->lane_count; lane++)
            signature_put(stage->wave, input, lane, pixel_built_in(drawing, input->slot, lane));
    }
}

void draw_move_inputs(Drawing *drawing, const uint32_t *rightward, const uint32_t *downward)
{
    for (uint32_t lane = 0; lane < drawing->lane_count; lane++) {
        PixelLane *pixel = &drawing->lanes[lane];
        raster_values(drawing->triangle, pixel->x + (double)float_of_bits(rightward[lane]),
                      pixel->y + (double)float_of_bits(downward[lane]), pixel->values);
    }
    fill_inputs(drawing);
}

/* Adds to a fault over an unset value that an input was unset, and where the vertex shader wrote
 * it. The shadow does not record where a value came from, so this is the first such input. */
static void blame_unset_input(const Drawing *drawing)
{
    FaultRecord *record = drawing->record;
    const StageSignature *inputs = &drawing->pixel.inputs;
    for (uint32_t i = 0; i < inputs->count && record->fault.kind == HLSPV_FAULT_UNSET; i++) {
        const SignatureScalar *input = &inputs->scalars[i];
        const ShadedVertex *vertex = unset_source(drawing, input);
        if (!vertex)
            continue;
        size_t length = strlen(record->message);
        snprintf(record->message + length, sizeof record->message - length,
                 "; the vertex shader left component %u of '%s' unset", input->index,
                 signature_name(input));
        const SignatureScalar *output = signature_find(&drawing->vertex.outputs, input->slot);
        if (output) {
            record->other = signature_site(drawing->request->vertex, output, vertex->thread);
            record->fault.other = &record->other;
        }
        return;
    }
}

/* ---- Waves ---- */

static bool shade_quads(Drawing *drawing)
{
    Wave *wave = drawing->pixel.wave;
    LaneMask launched = lanes_below(drawing->lane_count);
    wave_start(wave, launched, lanes_without(launched, drawing->covered));
    for (uint32_t lane = 0; lane < drawing->lane_count; lane++) {
        wave->threads[lane][0] = (uint32_t)drawing->lanes[lane].x;
        wave->threads[lane][1] = (uint32_t)drawing->lanes[lane].y;
    }
    fill_inputs(drawing);
    if (!drawing_tick(drawing))
        return false;
    if (wave_run(wave) != WAVE_ENDED || !output_wave(drawing)) {
        blame_unset_input(drawing);
        return false;
    }
    drawing->lane_count = 0;
    drawing->covered = NO_LANES;
    return true;
}

/* `rows` are what the triangle covers of the quad's two rows. */
static bool add_quad(Drawing *drawing, const PixelBox rows[2], int32_t left)
{
    bool is_shaded = false;
    for (uint32_t i = 0; i < 4; i++) {
        const PixelBox *row = &rows[i / 2];
        PixelLane *pixel = &drawing->lanes[drawing->lane_count + i];
        pixel->x = left + (int32_t)(i % 2);
        pixel->y = row->top;
        raster_values(drawing->triangle, pixel->x, pixel->y, pixel->values);
        if (pixel->x < row->left || pixel->x >= row->right ||
            (drawing->tests_early &&
             !output_test_depth(drawing, pixel, pixel->values[LINEAR_DEPTH])) ||
            !drawing->pixel.wave)
            continue;
        lanes_add(&drawing->covered, drawing->lane_count + i);
        is_shaded = true;
    }
    if (!is_shaded)
        return true;
    drawing->lane_count += 4;
    return drawing->lane_count < drawing->pixel.wave->lane_count || shade_quads(drawing);
}

bool draw_triangle(Drawing *drawing, const ScreenTriangle *triangle)
{
    drawing->triangle = triangle;
    for (int32_t y = triangle->box.top & ~1; y < triangle->box.bottom; y += 2) {
        const PixelBox rows[2] = {raster_row(triangle, y), raster_row(triangle, y + 1)};
        int32_t left = MIN(rows[0].left, rows[1].left), right = MAX(rows[0].right, rows[1].right);
        if (!drawing->vertex.machine)
            drawing->done = (uint64_t)y;
        for (int32_t x = left & ~1; x < right; x += 2) {
            if (!add_quad(drawing, rows, x))
                return false;
        }
    }
    return !drawing->lane_count || shade_quads(drawing);
}
