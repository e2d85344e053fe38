/* The steps that hand their registers to a kernel of runner/arithmetic/. */
#include "runner/machine/operation.h"

#include "back/ir/grammar.h"
#include "back/ir/spirv.h"
#include "runner/machine/decoding.h"
#include "runner/machine/registers.h"

/* Returns a copy of an operand in which each denormal is a zero of the same sign. */
static uint32_t *flush_denormals(Wave *wave, RunRegister operand, RunRegister copy)
{
    const uint32_t *from = wave_row(wave, operand.row);
    uint32_t *to = wave_row(wave, copy.row);
    for (size_t i = 0, count = (size_t)operand.type->rows * wave->lane_count; i < count; i++)
        to[i] = from[i] & 0x7F800000 ? from[i] : from[i] & 0x80000000;
    return to;
}

static void run_operation(Wave *wave, const RunStep *step)
{
    const RunOperation *operation = step->data;
    KernelCall call = operation->call;
    bool may_be_unset = false;
    call.lane_count = wave->lane_count;
    call.active = wave->active;
    for (uint32_t i = 0; i < call.operand_count; i++) {
        RunRegister operand = operation->operands[i];
        call.operands[i].lanes = operation->flushes
                                     ? flush_denormals(wave, operand, operation->flushed[i])
                                     : wave_row(wave, operand.row);
        may_be_unset |= wave_may_be_unset(wave, operand.row, operand.type->rows);
    }
    for (uint32_t i = 0; i < call.result_count; i++) {
        RunRegister result = operation->results[i];
        call.results[i].lanes = wave_row(wave, result.row);
        wave_mark_set(wave, result.row, result.type->rows);
    }
    operation->kernel.run(&call);
    if (may_be_unset ||
        (operation->shuffles && lanes_any(operation_stray_lanes(wave, operation, &call))))
        operation_spread_unset(wave, operation, &call);
}

/* The usual case of run_operation: one or two operands, which are set, and one result. */
static void run_plain_operation(Wave *wave, const RunStep *step)
{
    const RunOperation *operation = step->data;
    RunRegister a = step->operands[0], b = step->operands[1], result = step->result;
    if (wave_may_be_unset(wave, a.row, a.type->rows) ||
        wave_may_be_unset(wave, b.row, b.type->rows)) {
        run_operation(wave, step);
        return;
    }
    wave_mark_set(wave, result.row, result.type->rows);
    KernelCall call = operation->call;
    call.lane_count = wave->lane_count;
    call.active = wave->active;
    call.operands[0].lanes = wave_row(wave, a.row);
    call.operands[1].lanes = wave_row(wave, b.row);
    call.results[0].lanes = wave_row(wave, result.row);
    operation->kernel.run(&call);
}

/* A divisor that is unset is not known to be zero, and its quotient is unset in turn. */
static void run_division(Wave *wave, const RunStep *step)
{
    RunRegister divisor = ((const RunOperation *)step->data)->operands[1];
    uint32_t width = rows_of_format(divisor.type->shape.format), lane;
    for (uint32_t row = divisor.row; row < divisor.row + divisor.type->rows; row += width) {
        LaneMask suspects =
            lanes_without(wave_real_lanes(wave), wave_unset_lanes(wave, row, width));
        if (width == 1)
            suspects = lanes_without(suspects, wave_nonzero_lanes(wave, wave_row(wave, row)));
        FOR_LANES (lane, suspects) {
            if (!lane_read(wave_row(wave, row), width == 2, lane) &&
                wave_fault(wave, lane, HLSPV_FAULT_DIVISION, "an integer is divided by zero"))
                return;
        }
    }
    run_operation(wave, step);
}

/* ---- Decoding ---- */

static bool add_operand(Decoder *decoder, RunOperation *operation, uint32_t index)
{
    uint32_t count = operation->call.operand_count;
    RunRegister operand = decode_operand(decoder, index);
    if (count == MOST_KERNEL_OPERANDS || !operand.type->shape.rows)
        return false;
    operation->operands[count] = operand;
    operation->call.operands[count].shape = operand.type->shape;
    operation->call.operand_count++;
    return true;
}

static void add_operation_step(Decoder *decoder, const RunOperation *operation)
{
    uint32_t count = operation->call.operand_count;
    if (!count || count > 2 || operation->call.result_count != 1 || operation->flushes ||
        operation->shuffles) {
        decode_step(decoder, run_operation, operation);
        return;
    }
    RunStep *step = decode_step(decoder, run_plain_operation, operation);
    step->result = operation->results[0];
    step->operands[0] = operation->operands[0];
    step->operands[1] = operation->operands[count - 1];
}

static bool add_result(RunOperation *operation, RunRegister result)
{
    operation->results[operation->call.result_count] = result;
    operation->call.results[operation->call.result_count++].shape = result.type->shape;
    return result.type->shape.rows > 0;
}

static bool add_results(Decoder *decoder, RunOperation *operation)
{
    RunRegister result = decode_result(decoder);
    const RunType *type = result.type;
    if (type->op != SpvOpTypeStruct || type->count != 2)
        return add_result(operation, result);
    return add_result(operation, (RunRegister){type->members[0], result.row}) &&
           add_result(operation,
                      (RunRegister){type->members[1], result.row + type->member_rows[1]});
}

/* Modf and Frexp store their second result through a pointer. */
static bool decode_split(Decoder *decoder, RunOperation *operation, uint32_t op)
{
    RunRegister second = decode_temporary(decoder, decode_pointer_type(decoder, 6)->element);
    if (!add_operand(decoder, operation, 5) || !add_result(operation, decode_result(decoder)) ||
        !add_result(operation, second))
        return false;
    operation->kernel = kernel_for_glsl(
        op == GLSLstd450Modf ? GLSLstd450ModfStruct : GLSLstd450FrexpStruct, &operation->call);
    decode_step(decoder, run_operation, operation);
    decode_store(decoder, 6, second);
    return operation->kernel.run != NULL;
}

/* The functions of angles, the powers and the logarithms take a denormal float for zero, as
 * Direct3D requires and Vulkan allows, unless the module asks to keep it. */
static void decode_flushing(Decoder *decoder, RunOperation *operation, uint32_t op)
{
    operation->flushes = op >= GLSLstd450Radians && op <= GLSLstd450InverseSqrt &&
                         operation->call.results[0].shape.format == FORMAT_F32 &&
                         !decoder->loader->module->preserves_denormals;
    for (uint32_t i = 0; operation->flushes && i < operation->call.operand_count; i++)
        operation->flushed[i] = decode_temporary(decoder, operation->operands[i].type);
}

static bool decode_glsl(Decoder *decoder, RunOperation *operation, uint32_t op)
{
    if (op == GLSLstd450Modf || op == GLSLstd450Frexp)
        return decode_split(decoder, operation, op);
    for (uint32_t i = 5; i < instruction_length(decoder->words); i++) {
        if (!add_operand(decoder, operation, i))
            return false;
    }
    if (!add_results(decoder, operation))
        return false;
    operation->kernel = kernel_for_glsl(op, &operation->call);
    decode_flushing(decoder, operation, op);
    add_operation_step(decoder, operation);
    return operation->kernel.run != NULL;
}

static bool has_scope(uint32_t op)
{
    return (op >= SpvOpGroupNonUniformElect && op <= SpvOpGroupNonUniformQuadSwap) ||
           op == SpvOpGroupNonUniformRotateKHR;
}

static bool add_operands(Decoder *decoder, RunOperation *operation, const uint8_t *kinds)
{
    const uint32_t *at = decoder->words;
    for (uint32_t i = 3; i < instruction_length(at); i++, kinds += kinds[0] && kinds[1]) {
        if (i == 3 && has_scope(operation->op)) {
            if (load_integer(decoder->loader, at, i) != SpvScopeSubgroup)
                return false;
        } else if (*kinds == OPERAND_GroupOperation) {
            operation->call.group_operation = at[i];
        } else if (*kinds != OPERAND_PackedVectorFormat &&
                   (*kinds != OPERAND_ID || !add_operand(decoder, operation, i))) {
            return false;
        }
    }
    return true;
}

/* A pointer is a number of 64 bits, so what converts or compares one is an integer's operation. */
static uint32_t integer_form(uint32_t op, const KernelCall *call)
{
    switch (op) {
    case SpvOpConvertPtrToU:
    case SpvOpConvertUToPtr:
        return rows_of_format(call->results[0].shape.format) ==
                       rows_of_format(call->operands[0].shape.format)
                   ? SpvOpBitcast
                   : SpvOpUConvert;
    case SpvOpPtrEqual: return SpvOpIEqual;
    case SpvOpPtrNotEqual: return SpvOpINotEqual;
    default: return op;
    }
}

/* A pixel shader's quad is left out: in HLSL a pixel that was discarded still serves its
 * neighbours, though OpKill makes its lane inactive. */
static bool is_shuffle(uint32_t op, uint32_t model)
{
    if (op == SpvOpGroupNonUniformQuadBroadcast || op == SpvOpGroupNonUniformQuadSwap)
        return model != SpvExecutionModelFragment;
    return op == SpvOpGroupNonUniformBroadcast || op == SpvOpGroupNonUniformRotateKHR ||
           (op >= SpvOpGroupNonUniformShuffle && op <= SpvOpGroupNonUniformShuffleDown);
}

bool decode_operation(Decoder *decoder)
{
    uint32_t op = instruction_op(decoder->words);
    RunOperation *operation = load_allocate(decoder->loader, 1, sizeof *operation);
    operation->op = op;
    const char *set = decode_extended_set(decoder);
    if (set) {
        if (strcmp(set, "GLSL.std.450") != 0)
            load_refuse(decoder->loader, "the runner does not run the instructions of '%s'", set);
        if (!decode_glsl(decoder, operation, decoder->words[4]))
            load_refuse_enumerant(decoder->loader, "this form of", OPERAND_Glsl, decoder->words[4]);
        return true;
    }
    const uint8_t *kinds = grammar_operands(grammar_find(OPERAND_Op, op));
    if (kinds[0] != OPERAND_TYPE || !add_operands(decoder, operation, kinds + 2) ||
        !add_results(decoder, operation))
        return false;
    operation->op = integer_form(op, &operation->call);
    operation->kernel = kernel_for_op(operation->op, &operation->call);
    operation->shuffles = is_shuffle(op, decoder->loader->module->model);
    bool divides = op == SpvOpUDiv || op == SpvOpSDiv || (op >= SpvOpUMod && op <= SpvOpSMod);
    if (divides)
        decode_step(decoder, run_division, operation);
    else
        add_operation_step(decoder, operation);
    return operation->kernel.run != NULL;
}
