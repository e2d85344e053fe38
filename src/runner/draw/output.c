/* What follows the pixel shader: coverage, the depth test, and the writing of the targets. */
#include "runner/draw/drawing.h"

#include <string.h>

/* Null if the primitive's layer is one that the image lacks, in which Vulkan need draw nothing. */
static uint8_t *texel_of_pixel(const Drawing *drawing, const ImageLevel *image,
                               const PixelLane *pixel)
{
    uint32_t layer = (uint32_t)drawing->primitive.vertices[0]->bits[SLOT_LAYER];
    return image_texel(image, (uint32_t)pixel->x, (uint32_t)pixel->y, 0, layer);
}

bool output_test_depth(const Drawing *drawing, const PixelLane *pixel, double depth)
{
    const TexelFormat *format = drawing->depth.format;
    if (!format)
        return true;
    uint8_t *place = texel_of_pixel(drawing, &drawing->depth, pixel);
    if (!place)
        return false;

    /* The depth is compared as the buffer would hold it. */
    uint8_t encoded[sizeof(Texel)] = {0};
    Texel texel = {.reals = {depth > 0 ? (float)MIN(depth, 1) : 0}};
    texel_encode(format, &texel, encoded);
    float ours = texel_decode(format, encoded).reals[0],
          held = texel_decode(format, place).reals[0];

    /* A VkCompareOp has a bit for each outcome that passes. */
    enum { LESS = 1, EQUAL = 2, GREATER = 4 };
    uint32_t outcome = ours < held ? LESS : ours == held ? EQUAL : GREATER;
    bool passes = drawing->request->depth_compare & outcome;
    if (passes && drawing->request->writes_depth)
        memcpy(place, encoded, format->size);
    return passes;
}

/* Takes away the lanes that the shader's coverage or the late depth test rejects. */
static bool test_lanes(const Drawing *drawing, LaneMask *lanes)
{
    const Wave *wave = drawing->pixel.wave;
    const SignatureScalar *coverage = signature_find(&drawing->pixel.outputs, SLOT_COVERAGE);
    const SignatureScalar *depth = signature_find(&drawing->pixel.outputs, SLOT_DEPTH);
    bool tests_depth = drawing->depth.format && !drawing->tests_early;
    if (!coverage && !tests_depth)
        return true;
    if ((coverage && !signature_require_set(wave, coverage, *lanes, "the coverage")) ||
        (depth && tests_depth && !signature_require_set(wave, depth, *lanes, "the depth test")))
        return false;

    LaneMask passed = NO_LANES;
    uint32_t lane;
    FOR_LANES (lane, *lanes) {
        const PixelLane *pixel = &drawing->lanes[lane];
        double z =
            depth ? float_of_bits(signature_get(wave, depth, lane)) : pixel_depth(drawing, pixel);
        if ((!coverage || signature_get(wave, coverage, lane) & 1) &&
            (!tests_depth || output_test_depth(drawing, pixel, z)))
            lanes_add(&passed, lane);
    }
    *lanes = passed;
    return true;
}

/* A texel takes components of 32 bits. */
static uint32_t widened_output(const Wave *wave, const SignatureScalar *output, uint32_t lane)
{
    Scalar value = {output->format, wave_row(wave, output->row)[lane]};
    if (value.format == FORMAT_F32 || format_width(value.format) == 32)
        return (uint32_t)value.bits;
    return (uint32_t)scalar_convert(value, format_of(format_class(value.format), 32)).bits;
}

/* A component that the shader has no output for is written as 0, or as 1 if it is alpha. A target
 * that it has no output for is left alone. */
static bool write_target(const Drawing *drawing, uint32_t location, LaneMask lanes)
{
    const Wave *wave = drawing->pixel.wave;
    const ImageLevel *target = &drawing->targets[location];
    const SignatureScalar *outputs[4];
    uint32_t count = 0, lane;
    for (uint32_t i = 0; i < texel_component_count(target->format); i++) {
        outputs[count] = signature_find(&drawing->pixel.outputs, 4 * location + i);
        if (outputs[count] && !signature_require_set(wave, outputs[count++], lanes, "a target"))
            return false;
    }

    Texel texel = {.bits[3] = texel_class(target->format) == CLASS_FLOAT ? bits_of_float(1) : 1};
    FOR_LANES (lane, count ? lanes : NO_LANES) {
        for (uint32_t i = 0; i < count; i++)
            texel.bits[outputs[i]->slot % 4] = widened_output(wave, outputs[i], lane);
        uint8_t *place = texel_of_pixel(drawing, target, &drawing->lanes[lane]);
        if (place)
            texel_encode(target->format, &texel, place);
    }
    return true;
}

bool output_wave(const Drawing *drawing)
{
    LaneMask lanes = lanes_without(drawing->covered, drawing->pixel.wave->killed);
    if (!test_lanes(drawing, &lanes))
        return false;
    for (uint32_t i = 0; i < MOST_TARGETS; i++) {
        if (drawing->targets[i].format && !write_target(drawing, i, lanes))
            return false;
    }
    return true;
}
