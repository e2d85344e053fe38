/* The padding of bit fields. Nothing can set those bits, so to write them to a buffer is no fault,
 * but SPIR-V does not tell them from the bits of a field.
 *
 * A module of --keep-faults marks them with `x | (x & PADDING)`, which changes no value, and then
 * any bit that is still unset is a fault. For other modules the runner guesses: bit fields fill a
 * scalar from its lowest bit, so unset bits above set ones are taken for padding. */
#include "back/ir/spirv.h"
#include "runner/machine/decoding.h"
#include "runner/machine/registers.h"
#include "runner/module/read.h"

bool looks_like_padding(uint64_t unset, uint32_t width)
{
    uint64_t set = ~unset & UINT64_MAX >> (64 - width);
    return set && !(set & (set + 1));
}

/* The operand is the padding. */
static void run_mark(Wave *wave, const RunStep *step)
{
    uint32_t row = step->result.row, count = step->result.type->rows, lane;
    const uint32_t *padding = wave_row(wave, step->operands[0].row);
    uint32_t *shadow = wave_shadow(wave, row);
    FOR_LANES (lane, wave_unset_lanes(wave, row, count))
        lane_write(shadow, count == 2, lane,
                   lane_read(shadow, count == 2, lane) & ~lane_read(padding, count == 2, lane));
    wave_settle_shadow(wave, row, count);
}

/* Once a scalar has been made into words, its padding can no longer be told by its place. */
static void run_guess(Wave *wave, const RunStep *step)
{
    RunRegister scalar = step->operands[0], words = step->result;
    uint32_t width = format_width(scalar.type->shape.format), lane;
    FOR_LANES (lane, wave_unset_lanes(wave, scalar.row, scalar.type->rows)) {
        if (!looks_like_padding(lane_read(wave_shadow(wave, scalar.row), width == 64, lane), width))
            continue;
        for (uint32_t row = 0; row < words.type->rows; row++)
            wave_shadow(wave, words.row + row)[lane] = 0;
    }
    wave_settle_shadow(wave, words.row, words.type->rows);
}

/* ---- Decoding ---- */

void decode_begin_padding(Decoder *decoder)
{
    const RunModule *module = decoder->loader->module;
    for (const uint32_t *at = module->words + MODULE_HEADER_WORDS; at < module->functions;
         at += instruction_length(at)) {
        if (instruction_op(at) == SpvOpSourceExtension &&
            !strcmp(load_string(decoder->loader, at, 1), SPV_SOURCE_KEEPS_FAULTS))
            decoder->state->marks_padding = true;
    }
}

/* The id of the constant in `x | (x & PADDING)`, or null if the instruction is anything else. */
static const RunId *marked_padding(Decoder *decoder)
{
    if (instruction_op(decoder->words) != SpvOpBitwiseOr)
        return NULL;
    const uint32_t *masking = load_id(decoder->loader, decoder->words, 4)->words;
    if (!masking || instruction_op(masking) != SpvOpBitwiseAnd ||
        load_word(decoder->loader, masking, 3) != decoder->words[3])
        return NULL;
    const RunId *padding = load_id(decoder->loader, masking, 4);
    const RunType *type = load_type(decoder->loader, decoder->words, 1);
    return padding->constant && padding->type == type && type->op == SpvOpTypeInt ? padding : NULL;
}

/* Whether it turns an integer of 16 or 64 bits into the words that a byte-address buffer takes. */
static bool makes_words(Decoder *decoder)
{
    uint32_t op = instruction_op(decoder->words);
    if (op != SpvOpBitcast && op != SpvOpUConvert)
        return false;
    const RunType *from = load_id(decoder->loader, decoder->words, 3)->type;
    return from && from->op == SpvOpTypeInt &&
           format_width(from->shape.format) == (op == SpvOpBitcast ? 64 : 16) &&
           load_type(decoder->loader, decoder->words, 1)->shape.format == FORMAT_U32;
}

bool decode_padding(Decoder *decoder)
{
    bool is_marked = decoder->state->marks_padding;
    const RunId *padding = is_marked ? marked_padding(decoder) : NULL;
    if (!(is_marked ? padding != NULL : makes_words(decoder)))
        return false;
    decode_require(decoder, decode_operation(decoder));
    RunRegister result = decode_operand(decoder, 2);
    RunRegister operand = padding ? decode_constant(decoder, padding->type, padding->constant)
                                  : decode_operand(decoder, 3);
    RunStep *step = decode_step(decoder, padding ? run_mark : run_guess, NULL);
    step->result = result;
    step->operands[0] = operand;
    return true;
}
