/* A pixel has one sample, so the centroid and every sample are its centre, and to read there is a
 * plain load. To read at an offset, the inputs are moved there for the length of that load, which
 * can then go through any pointer. */
#include "runner/draw/interpolant.h"

#include "runner/draw/drawing.h"
#include "runner/machine/decoding.h"

#include <spirv/unified1/GLSL.std.450.h>
#include <string.h>

static void move_inputs(Wave *wave, const RunStep *step)
{
    uint32_t row = step->operands[0].row;
    if (wave_require_set(wave, row, 2, "where an input is interpolated"))
        draw_move_inputs(wave->machine->drawing, wave_row(wave, row), wave_row(wave, row + 1));
}

static void restore_inputs(Wave *wave, const RunStep *step)
{
    static const uint32_t zeros[MOST_LANES] = {0};
    (void)step;
    draw_move_inputs(wave->machine->drawing, zeros, zeros);
}

bool decode_interpolant(Decoder *decoder)
{
    const char *set = decode_extended_set(decoder);
    if (!set || strcmp(set, "GLSL.std.450") != 0)
        return false;
    uint32_t op = load_word(decoder->loader, decoder->words, 4);
    bool is_moved = op == GLSLstd450InterpolateAtOffset;
    if (!is_moved && op != GLSLstd450InterpolateAtCentroid && op != GLSLstd450InterpolateAtSample)
        return false;

    decode_require(decoder, decoder->program->module.model == SpvExecutionModelFragment);
    if (is_moved) {
        RunRegister offset = decode_operand(decoder, 6);
        decode_require(decoder, offset.type->shape.format == FORMAT_F32 && offset.type->rows == 2);
        decode_step(decoder, move_inputs, NULL)->operands[0] = offset;
    }
    decode_alias(decoder, decode_load(decoder, 5));
    if (is_moved)
        decode_step(decoder, restore_inputs, NULL);
    return true;
}
