/* Noise is a step after each instruction that gives numbers, which changes them in place. A change
 * depends only on the seed and the value, so what is computed twice still comes out the same. */
#include "runner/watch/noise.h"

#include "runner/draw/interpolant.h"
#include "runner/image/image.h"
#include "runner/machine/decoding.h"
#include "runner/machine/registers.h"

#include <spirv/unified1/GLSL.std.450.h>

/* What an instruction's result may owe to, by its opcode. */
typedef enum { OPEN_NOTHING, OPEN_ROUNDING, OPEN_DIVISOR, OPEN_POINTER, OPEN_COMPONENT } Openness;

typedef struct {
    Openness openness;
    uint32_t bound; /* the components of a vector that is indexed */
} NoiseSource;

static uint64_t scrambled(uint64_t bits, uint32_t seed)
{
    bits = (bits + seed * UINT64_C(0x9E3779B97F4A7C15)) * UINT64_C(0xBF58476D1CE4E5B9);
    return (bits ^ bits >> 29) * UINT64_C(0x94D049BB133111EB) >> 32;
}

/* A value that is not zero, and is small enough to count a loop. */
static uint64_t arbitrary(ScalarFormat format, uint32_t seed)
{
    if (format_class(format) == CLASS_FLOAT)
        return scalar_from_real(format, (seed % 2 ? 0.37 : -1.3) * (1 + seed % 8)).bits;
    return format == FORMAT_BOOL ? 1 : 1 + seed % 8;
}

/* The bits of an infinity. */
static uint64_t exponent_mask(uint32_t width)
{
    return width == 16 ? 0x7C00 : width == 32 ? 0x7F800000 : UINT64_C(0x7FF) << 52;
}

/* A float whose last bits are zeros, such as a pixel's centre, is most likely exact. To move it
 * would tip every floor() and comparison that follows, as no compiler does. */
static uint64_t rounded_otherwise(uint64_t bits, uint32_t width, uint32_t seed)
{
    uint64_t infinity = exponent_mask(width), exponent = bits & infinity;
    if (!exponent || exponent == infinity || !(bits & (width == 16 ? 0x3 : 0xFF)))
        return bits;
    uint64_t most = width == 16 ? 1 : 1 + seed % 16;
    return bits + scrambled(bits, seed) % (2 * most + 1) - most;
}

/* Whether a scalar of the result is undefined in the way that the run disturbs. */
static bool is_undefined(const Wave *wave, const RunStep *step, uint32_t scalar, uint32_t lane)
{
    const NoiseSource *source = step->data;
    hlspv_noise_kind kind = wave->machine->state.noise;
    RunRegister operand = step->operands[0];
    if (!operand.type ||
        kind != (source->openness == OPEN_DIVISOR ? HLSPV_NOISE_DIVISION : HLSPV_NOISE_INDEX))
        return false;
    uint32_t rows = rows_of_format(operand.type->shape.format);
    uint32_t row = operand.row + (scalar * rows < operand.type->rows ? scalar * rows : 0);
    uint64_t value = lane_read(wave_row(wave, row), rows == 2, lane);
    if (source->openness == OPEN_POINTER)
        return (uint32_t)value == OFFSET_VOID;
    return source->openness == OPEN_DIVISOR ? !value : value >= source->bound;
}

static void run_noise(Wave *wave, const RunStep *step)
{
    const hlspv_run_state *state = &wave->machine->state;
    ScalarFormat format = step->result.type->shape.format;
    uint32_t rows = rows_of_format(format), width = format_width(format), lane;
    uint64_t other = arbitrary(format, state->noise_seed), infinity = exponent_mask(width);
    bool rounds = ((const NoiseSource *)step->data)->openness == OPEN_ROUNDING;
    for (uint32_t at = 0; at < step->result.type->rows; at += rows) {
        uint32_t row = step->result.row + at, *lanes = wave_row(wave, row);
        LaneMask unset =
            state->noise == HLSPV_NOISE_UNSET ? wave_unset_lanes(wave, row, rows) : NO_LANES;
        FOR_LANES (lane, wave->active) {
            uint64_t bits = lane_read(lanes, rows == 2, lane);
            bool is_finite = !rounds || (bits & infinity) != infinity;
            if (rounds && state->noise == HLSPV_NOISE_ROUNDING)
                bits = rounded_otherwise(bits, width, state->noise_seed);
            else if (lanes_have(unset, lane) || is_undefined(wave, step, at / rows, lane) ||
                     (!is_finite && state->noise == HLSPV_NOISE_NOT_FINITE))
                bits = other;
            lane_write(lanes, rows == 2, lane, bits);
        }
    }
}

/* ---- Decoding ---- */

static bool is_exact_function(uint32_t op)
{
    return op <= GLSLstd450Ceil || (op >= GLSLstd450FMin && op <= GLSLstd450SClamp) ||
           op == GLSLstd450Step || op >= GLSLstd450NMin;
}

static Openness openness_of(Decoder *decoder, ScalarFormat format)
{
    uint32_t op = instruction_op(decoder->words);
    switch (op) {
    case SpvOpUDiv:
    case SpvOpSDiv:
    case SpvOpUMod:
    case SpvOpSRem:
    case SpvOpSMod: return OPEN_DIVISOR;
    case SpvOpLoad: return decoded_id(decoder, 3)->is_fixed ? OPEN_NOTHING : OPEN_POINTER;
    case SpvOpVectorExtractDynamic: return OPEN_COMPONENT;
    default: break;
    }
    bool rounds =
        (op >= SpvOpFAdd && op <= SpvOpDot) || op == SpvOpFConvert ||
        (op >= SpvOpImageSampleImplicitLod && op <= SpvOpImageSampleProjDrefExplicitLod) ||
        (op == SpvOpExtInst && !is_exact_function(decoder->words[4]));
    return rounds && format_class(format) == CLASS_FLOAT ? OPEN_ROUNDING : OPEN_NOTHING;
}

static void add_noise(Decoder *decoder)
{
    const RunModule *module = &decoder->program->module;
    const uint32_t *at = decoder->words;
    if (instruction_length(at) < 3 || at[2] >= module->bound || module->ids[at[2]].words != at)
        return;
    RunRegister result = decoded_id(decoder, 2)->value, operand = {0};
    if (!result.type || !result.type->shape.rows || result.type->op == SpvOpTypePointer)
        return;
    NoiseSource *source = load_allocate(decoder->loader, 1, sizeof *source);
    source->openness = openness_of(decoder, result.type->shape.format);
    if (source->openness >= OPEN_DIVISOR)
        operand = decode_operand(decoder, source->openness == OPEN_POINTER ? 3 : 4);
    if (source->openness == OPEN_COMPONENT)
        source->bound = decode_operand(decoder, 3).type->count;
    RunStep *step = decode_step(decoder, run_noise, source);
    step->result = result;
    step->operands[0] = operand;
}

bool decode_noisy(Decoder *decoder)
{
    if (!decoder->loader->adds_noise ||
        !(decode_image(decoder) || decode_interpolant(decoder) || decode_core(decoder)))
        return false;
    add_noise(decoder);
    return true;
}
