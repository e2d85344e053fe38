/* Noise is a step after each instruction that gives numbers, which changes them in place. A change
 * depends only on the seed and the value, so what is computed twice still comes out the same. */
#include "runner/watch/noise.h"

#include "runner/machine/decoding.h"
#include "runner/machine/registers.h"

#include <spirv/unified1/GLSL.std.450.h>

typedef struct {
    hlspv_noise_kind kind; /* what the instruction leaves open, if anything */
    uint32_t bound;        /* the components of a vector that is indexed; zero for a load */
} NoiseSource;

static uint64_t scrambled(uint64_t bits, uint32_t seed)
{
    bits = (bits + seed * UINT64_C(0x9E3779B97F4A7C15)) * UINT64_C(0xBF58476D1CE4E5B9);
    return (bits ^ bits >> 29) * UINT64_C(0x94D049BB133111EB) >> 32;
}

/* A value that is not zero, and is small enough to count a loop. */
static uint64_t arbitrary(ScalarFormat format, uint32_t seed)
{
    static const double REALS[] = {100.5, 0.37, -1.3, 5.5};
    if (format_class(format) == CLASS_FLOAT)
        return scalar_from_real(format, REALS[seed % COUNT_OF(REALS)]).bits;
    return format == FORMAT_BOOL ? 1 : 1 + seed % 8;
}

/* The bits of an infinity. */
static uint64_t exponent_mask(uint32_t width)
{
    return width == 16 ? 0x7C00 : width == 32 ? 0x7F800000 : UINT64_C(0x7FF) << 52;
}

/* A float whose last bits are zeros, such as a pixel's centre, is most likely exact, and so is a
 * whole number. To move it would tip every floor() and comparison that follows, as no compiler
 * does. */
static bool seems_exact(uint64_t bits, uint32_t width)
{
    uint64_t infinity = exponent_mask(width), unit = infinity & (0 - infinity);
    uint64_t one = infinity >> 1 & infinity, exponent = bits & infinity;
    uint64_t zeros = width == 16 ? 0x3 : 0xFF;
    uint64_t power = exponent >= one ? (exponent - one) / unit : 0;
    uint64_t after_point = (unit - 1) >> MIN(power, 63);
    if (after_point)
        zeros &= after_point;
    return !exponent || exponent == infinity || !(bits & zeros);
}

static uint64_t rounded_otherwise(uint64_t bits, uint32_t width, uint32_t seed)
{
    if (seems_exact(bits, width))
        return bits;
    uint64_t most = width == 16 ? 1 : 1 + seed % 16;
    return bits + scrambled(bits, seed) % (2 * most + 1) - most;
}

/* An operand that is one scalar serves every scalar of the result. */
static Scalar operand_scalar(const Wave *wave, RunRegister operand, uint32_t index, uint32_t lane)
{
    ScalarFormat format = operand.type->shape.format;
    uint32_t rows = rows_of_format(format);
    uint32_t row = operand.row + (index * rows < operand.type->rows ? index * rows : 0);
    return (Scalar){format, lane_read(wave_row(wave, row), rows == 2, lane)};
}

static bool is_above(Scalar first, Scalar second)
{
    switch (format_class(first.format)) {
    case CLASS_FLOAT: return scalar_real(first) > scalar_real(second);
    case CLASS_SIGNED: return scalar_integer(first) > scalar_integer(second);
    default: return first.bits > second.bits;
    }
}

/* Whether the operands make a scalar of the result undefined, in the way that the run disturbs. */
static bool is_undefined(const Wave *wave, const RunStep *step, uint32_t index, uint32_t lane)
{
    const NoiseSource *source = step->data;
    if (source->kind != wave->machine->state.noise || !step->operands[0].type)
        return false;
    Scalar first = operand_scalar(wave, step->operands[0], index, lane);
    if (source->kind == HLSPV_NOISE_CLAMP)
        return is_above(first, operand_scalar(wave, step->operands[1], index, lane));
    if (source->kind == HLSPV_NOISE_DIVISION)
        return !first.bits;
    return source->bound ? first.bits >= source->bound : (uint32_t)first.bits == OFFSET_VOID;
}

static void run_noise(Wave *wave, const RunStep *step)
{
    const hlspv_run_state *state = &wave->machine->state;
    ScalarFormat format = step->result.type->shape.format;
    uint32_t rows = rows_of_format(format), width = format_width(format), lane;
    uint64_t other = arbitrary(format, state->noise_seed), infinity = exponent_mask(width);
    uint64_t negative_zero = format_class(format) == CLASS_FLOAT ? UINT64_C(1) << (width - 1) : 0;
    bool rounds = ((const NoiseSource *)step->data)->kind == HLSPV_NOISE_ROUNDING;
    bool is_new_float = rounds || (instruction_op(step->words) == SpvOpBitcast &&
                                   format_class(format) == CLASS_FLOAT);
    for (uint32_t at = 0; at < step->result.type->rows; at += rows) {
        uint32_t row = step->result.row + at, *lanes = wave_row(wave, row);
        LaneMask unset =
            state->noise == HLSPV_NOISE_UNSET ? wave_unset_lanes(wave, row, rows) : NO_LANES;
        FOR_LANES (lane, wave->active) {
            uint64_t bits = lane_read(lanes, rows == 2, lane);
            bool is_finite = !is_new_float || (bits & infinity) != infinity;
            if (rounds && state->noise == HLSPV_NOISE_ROUNDING)
                bits = rounded_otherwise(bits, width, state->noise_seed);
            else if (lanes_have(unset, lane) || is_undefined(wave, step, at / rows, lane) ||
                     (!is_finite && state->noise == HLSPV_NOISE_NOT_FINITE))
                bits = other;
            else if (bits == negative_zero && state->noise == HLSPV_NOISE_NOT_FINITE)
                bits = 0;
            lane_write(lanes, rows == 2, lane, bits);
        }
    }
}

/* ---- Decoding ---- */

static hlspv_noise_kind kind_of_function(uint32_t op)
{
    if ((op >= GLSLstd450FClamp && op <= GLSLstd450SClamp) || op == GLSLstd450NClamp)
        return HLSPV_NOISE_CLAMP;
    bool is_exact = op <= GLSLstd450Ceil || (op >= GLSLstd450FMin && op <= GLSLstd450SMax) ||
                    op == GLSLstd450Step || op >= GLSLstd450NMin;
    return is_exact ? HLSPV_NOISE_NONE : HLSPV_NOISE_ROUNDING;
}

static hlspv_noise_kind kind_of_instruction(Decoder *decoder)
{
    uint32_t op = instruction_op(decoder->words);
    switch (op) {
    case SpvOpUDiv:
    case SpvOpSDiv:
    case SpvOpUMod:
    case SpvOpSRem:
    case SpvOpSMod: return HLSPV_NOISE_DIVISION;
    case SpvOpLoad: return decoded_id(decoder, 3)->is_fixed ? HLSPV_NOISE_NONE : HLSPV_NOISE_INDEX;
    case SpvOpVectorExtractDynamic: return HLSPV_NOISE_INDEX;
    case SpvOpExtInst: return kind_of_function(decoder->words[4]);
    default: break;
    }
    bool rounds = (op >= SpvOpFAdd && op <= SpvOpDot) || op == SpvOpFConvert ||
                  (op >= SpvOpImageSampleImplicitLod && op <= SpvOpImageSampleProjDrefExplicitLod);
    return rounds ? HLSPV_NOISE_ROUNDING : HLSPV_NOISE_NONE;
}

void decode_noise(Decoder *decoder)
{
    const RunModule *module = &decoder->program->module;
    const uint32_t *at = decoder->words;
    if (instruction_length(at) < 3 || at[2] >= module->bound || module->ids[at[2]].words != at)
        return;
    RunRegister result = decoded_id(decoder, 2)->value, first = {0}, second = {0};
    if (!result.type || !result.type->shape.rows || result.type->op == SpvOpTypePointer)
        return;
    NoiseSource *source = load_allocate(decoder->loader, 1, sizeof *source);
    source->kind = kind_of_instruction(decoder);
    if (source->kind == HLSPV_NOISE_ROUNDING &&
        format_class(result.type->shape.format) != CLASS_FLOAT)
        source->kind = HLSPV_NOISE_NONE;
    if (source->kind == HLSPV_NOISE_CLAMP) {
        first = decode_operand(decoder, 6);
        second = decode_operand(decoder, 7);
    } else if (source->kind == HLSPV_NOISE_INDEX || source->kind == HLSPV_NOISE_DIVISION) {
        first = decode_operand(decoder, instruction_op(at) == SpvOpLoad ? 3 : 4);
    }
    if (instruction_op(at) == SpvOpVectorExtractDynamic)
        source->bound = decode_operand(decoder, 3).type->count;
    RunStep *step = decode_step(decoder, run_noise, source);
    step->result = result;
    step->operands[0] = first;
    step->operands[1] = second;
}
