/* Packs a triangle's quads into waves, gives them their inputs, and runs the pixel shader. A quad
 * is four lanes in a row: its upper two pixels, then its lower two. Those of them that the triangle
 * does not cover run as helpers, so that the others have derivatives. */
#include "runner/draw/drawing.h"

#include <stdio.h>
#include <string.h>

/* ---- Inputs ---- */

static void place_pixel(const ScreenTriangle *triangle, PixelLane *pixel, double right, double down)
{
    pixel->place = raster_place(triangle, pixel->x + right, pixel->y + down);
    pixel->w = 1 / plane_at(&triangle->planes[LINEAR_INVERSE_W], &pixel->place);
}

/* Gives each lane `base` and its value of a plane, which for perspective holds that over w. */
static void fill_from_plane(const Drawing *drawing, const SignatureScalar *input, double base,
                            const ScreenPlane *plane, VertexBlend blend)
{
    const Wave *wave = drawing->pixel.wave;
    uint32_t *row = wave_row(wave, input->row);
    for (uint32_t lane = 0, count = drawing->lane_count; lane < count; lane++) {
        const PixelLane *pixel = &drawing->lanes[lane];
        double value =
            base + plane_at(plane, &pixel->place) * (blend == BLEND_LINEAR ? 1 : pixel->w);
        if (input->format == FORMAT_F32)
            row[lane] = bits_of_float((float)value);
        else
            signature_put(wave, input, lane, scalar_from_real(input->format, value).bits);
    }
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
    const ScreenPlane *weights =
        &drawing->triangle
             ->planes[input->blend == BLEND_LINEAR ? LINEAR_WEIGHTS : LINEAR_WEIGHTS_OVER_W];
    ScreenPlane plane = {0};
    for (int i = 1; i < 3; i++) {
        double more = scalar_real((Scalar){input->format, bits[i]}) - first;
        plane.first += more * weights[i].first;
        plane.more[0] += more * weights[i].more[0];
        plane.more[1] += more * weights[i].more[1];
    }
    fill_from_plane(drawing, input, first, &plane, input->blend);
}

static uint32_t pixel_built_in(const Drawing *drawing, uint32_t slot, uint32_t lane)
{
    switch (slot) {
    case SLOT_PRIMITIVE: return drawing->primitive.index;
    case SLOT_IS_FRONT: return drawing->primitive.is_front;
    case SLOT_IS_HELPER: return lanes_have(drawing->pixel.wave->helpers, lane);
    case SLOT_COVERAGE: return lanes_have(drawing->covered, lane);
    case SLOT_SAMPLE_POSITION:
    case SLOT_SAMPLE_POSITION + 1: return bits_of_float(0.5F);
    case SLOT_PIXEL_POSITION: return bits_of_float((float)drawing->lanes[lane].x + 0.5F);
    case SLOT_PIXEL_POSITION + 1: return bits_of_float((float)drawing->lanes[lane].y + 0.5F);
    default: return 0;
    }
}

static void fill_built_in(const Drawing *drawing, const SignatureScalar *input)
{
    if (input->slot >= SLOT_PLANES) {
        uint32_t index = input->slot - SLOT_PLANES;
        bool is_over_w = index >= LINEAR_WEIGHTS_OVER_W && index < LINEAR_WEIGHTS;
        fill_from_plane(drawing, input, 0, &drawing->triangle->planes[index],
                        is_over_w ? BLEND_PERSPECTIVE : BLEND_LINEAR);
        return;
    }
    for (uint32_t lane = 0; lane < drawing->lane_count; lane++)
        signature_put(drawing->pixel.wave, input, lane, pixel_built_in(drawing, input->slot, lane));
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
        } else {
            fill_built_in(drawing, input);
        }
    }
}

void draw_move_inputs(Drawing *drawing, const uint32_t *rightward, const uint32_t *downward)
{
    for (uint32_t lane = 0; lane < drawing->lane_count; lane++)
        place_pixel(drawing->triangle, &drawing->lanes[lane], float_of_bits(rightward[lane]),
                    float_of_bits(downward[lane]));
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
        place_pixel(drawing->triangle, pixel, 0, 0);
        if (pixel->x < row->left || pixel->x >= row->right ||
            (drawing->tests_early &&
             !output_test_depth(drawing, pixel, pixel_depth(drawing, pixel))) ||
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
