/* Building values from parts, taking them apart, and choosing between them. A part that is
 * extracted needs no step, since it is some of the whole's rows. */
#include "runner/machine/decoding.h"
#include "runner/machine/registers.h"

static void run_select(Wave *wave, const RunStep *step)
{
    const RunRegister *condition = step->data;
    uint32_t rows = step->result.type->rows / condition->type->rows;
    LaneMask active = wave->active;
    wave_copy(wave, step->result.row, step->operands[1].row, step->result.type->rows);
    for (uint32_t i = 0; i < condition->type->rows; i++) {
        uint32_t target = step->result.row + i * rows;
        wave->active =
            lanes_and(active, wave_nonzero_lanes(wave, wave_row(wave, condition->row + i)));
        if (lanes_any(wave->active))
            wave_assign(wave, target, step->operands[0].row + i * rows, rows);
        wave->active = active;
        if (!wave->has_unset[condition->row + i])
            continue;
        LaneMask undecided = wave_unset_lanes(wave, condition->row + i, 1);
        wave_mark_unset(wave, target, rows,
                        lanes_or(undecided, wave_unset_lanes(wave, target, rows)));
    }
    if (wave_may_be_unset(wave, step->result.row, step->result.type->rows))
        wave_settle_shadow(wave, step->result.row, step->result.type->rows);
}

/* The first row of the component that a lane names, or UINT32_MAX if there is none. */
static uint32_t find_component(Wave *wave, RunRegister vector, RunRegister index, uint32_t lane)
{
    uint64_t value = lane_read(wave_row(wave, index.row), index.type->rows == 2, lane);
    if (value < vector.type->count)
        return vector.row + (uint32_t)value * vector.type->element->rows;
    if (!lanes_have(wave->helpers, lane))
        wave_fault(wave, lane, HLSPV_FAULT_INDEX,
                   "index %lld is out of the bounds of a vector of %u",
                   (long long)scalar_integer((Scalar){index.type->shape.format, value}),
                   vector.type->count);
    return UINT32_MAX;
}

static void run_extract_component(Wave *wave, const RunStep *step)
{
    static const uint32_t ZERO[2];
    RunRegister index = step->operands[1];
    if (!wave_require_set(wave, index.row, index.type->rows, "an index"))
        return;
    wave_fill(wave, step->result.row, step->result.type->rows, ZERO);
    uint32_t lane;
    FOR_LANES (lane, wave->active) {
        uint32_t row = find_component(wave, step->operands[0], index, lane);
        if (row != UINT32_MAX)
            wave_move_lane(wave, step->result.row, row, step->result.type->rows, lane);
    }
}

static void run_insert_component(Wave *wave, const RunStep *step)
{
    RunRegister component = step->operands[0], index = step->operands[1];
    if (!wave_require_set(wave, index.row, index.type->rows, "an index"))
        return;
    uint32_t lane;
    FOR_LANES (lane, wave->active) {
        uint32_t row = find_component(wave, step->result, index, lane);
        if (row != UINT32_MAX)
            wave_move_lane(wave, row, component.row, component.type->rows, lane);
    }
}

/* ---- Decoding ---- */

static void decode_construct(Decoder *decoder)
{
    RunRegister result = decode_temporary(decoder, load_type(decoder->loader, decoder->words, 1));
    uint32_t row = 0;
    for (uint32_t i = 3; i < instruction_length(decoder->words); i++) {
        RunRegister part = decode_operand(decoder, i);
        decode_require(decoder, part.type->rows <= result.type->rows - row);
        decode_copy(decoder, (RunRegister){part.type, result.row + row}, part);
        row += part.type->rows;
    }
    decode_require(decoder, row == result.type->rows);
    decode_alias(decoder, result);
}

static RunRegister find_part(Decoder *decoder, RunRegister whole, uint32_t index)
{
    whole.type = module_find_part(decoder->loader, decoder->words, index, whole.type, &whole.row);
    return whole;
}

static RunRegister copy_to_result(Decoder *decoder, uint32_t index)
{
    RunRegister source = decode_operand(decoder, index), result = decode_result(decoder);
    decode_copy(decoder, result, source);
    return result;
}

static void decode_shuffle(Decoder *decoder)
{
    RunRegister first = decode_operand(decoder, 3), second = decode_operand(decoder, 4);
    RunRegister result = decode_result(decoder);
    const RunType *scalar = result.type->element;
    decode_require(decoder, result.type->op == SpvOpTypeVector &&
                                first.type->op == SpvOpTypeVector &&
                                second.type->op == SpvOpTypeVector &&
                                first.type->element == scalar && second.type->element == scalar);
    for (uint32_t i = 0; i < result.type->count; i++) {
        uint32_t chosen = load_word(decoder->loader, decoder->words, 5 + i);
        RunRegister source = {scalar, 0};
        if (chosen < first.type->count)
            source.row = first.row + chosen * scalar->rows;
        else if (chosen - first.type->count < second.type->count)
            source.row = second.row + (chosen - first.type->count) * scalar->rows;
        else
            source = decode_constant(decoder, scalar, NULL);
        decode_copy(decoder, (RunRegister){scalar, result.row + i * scalar->rows}, source);
    }
}

static void add_step(Decoder *decoder, StepFunction *run, const void *data, RunRegister result,
                     RunRegister first, RunRegister second)
{
    RunStep *step = decode_step(decoder, run, data);
    step->result = result;
    step->operands[0] = first;
    step->operands[1] = second;
}

static void decode_select(Decoder *decoder)
{
    RunRegister *condition = load_allocate(decoder->loader, 1, sizeof *condition);
    *condition = decode_operand(decoder, 3);
    RunRegister yes = decode_plain_operand(decoder, 4), no = decode_plain_operand(decoder, 5);
    RunRegister result = decode_result(decoder);
    ValueShape shape = condition->type->shape;
    decode_require(decoder, yes.type == result.type && no.type == result.type &&
                                shape.format == FORMAT_BOOL && shape.columns == 1 &&
                                (shape.rows == 1 || shape.rows == result.type->shape.rows));
    add_step(decoder, run_select, condition, result, yes, no);
}

static void decode_dynamic_component(Decoder *decoder, bool inserts)
{
    RunRegister vector = decode_operand(decoder, 3), index = decode_index(decoder, inserts ? 5 : 4);
    RunRegister component = inserts ? decode_operand(decoder, 4) : decode_result(decoder);
    decode_require(decoder,
                   vector.type->op == SpvOpTypeVector && vector.type->element == component.type);
    if (!inserts) {
        add_step(decoder, run_extract_component, NULL, component, vector, index);
        return;
    }
    RunRegister result = copy_to_result(decoder, 3);
    decode_require(decoder, result.type == vector.type);
    add_step(decoder, run_insert_component, NULL, result, component, index);
}

static void decode_copy_object(Decoder *decoder)
{
    decode_alias(decoder, decode_operand(decoder, 3));
    decoded_id(decoder, 2)->root = decoded_id(decoder, 3)->root;
    decoded_id(decoder, 2)->layout = decoded_id(decoder, 3)->layout;
}

bool decode_composite(Decoder *decoder)
{
    uint32_t op = instruction_op(decoder->words);
    RunRegister part;
    switch (op) {
    case SpvOpCompositeConstruct:
    case SpvOpSampledImage: decode_construct(decoder); return true;
    case SpvOpCompositeExtract:
        decode_alias(decoder, find_part(decoder, decode_operand(decoder, 3), 4));
        return true;
    case SpvOpImage:
        part = decode_operand(decoder, 3);
        decode_require(decoder, part.type->op == SpvOpTypeSampledImage);
        part.type = part.type->element;
        decode_copy(decoder, decode_result(decoder), part);
        return true;
    case SpvOpCompositeInsert:
        part = decode_operand(decoder, 3);
        decode_copy(decoder, find_part(decoder, copy_to_result(decoder, 4), 5), part);
        return true;
    case SpvOpVectorShuffle: decode_shuffle(decoder); return true;
    case SpvOpCopyObject:
    case SpvOpExpectKHR: decode_copy_object(decoder); return true;
    case SpvOpCopyLogical: copy_to_result(decoder, 3); return true;
    case SpvOpSelect: decode_select(decoder); return true;
    case SpvOpVectorExtractDynamic:
    case SpvOpVectorInsertDynamic:
        decode_dynamic_component(decoder, op == SpvOpVectorInsertDynamic);
        return true;
    default: return false;
    }
}
