/* Decodes the functions that the entry point reaches, one after another. Nothing recurses, so each
 * value of each function can have a register of its own. */
#include "runner/draw/interpolant.h"
#include "runner/image/image.h"
#include "runner/machine/decoding.h"
#include "runner/machine/registers.h"
#include "runner/watch/noise.h"
#include "runner/watch/watch.h"

#include <string.h>

enum { MOST_CALL_DEPTH = 1000, OP_EXT_INST_WITH_FORWARD_REFS = 4433 };

/* The first to take an instruction has it. */
static InstructionDecoder *const DECODERS[] = {
    decode_watched,
    decode_image,
    decode_interpolant,
    decode_core,
};

static InstructionDecoder *const CORE_DECODERS[] = {
    decode_access,   decode_pointer, decode_composite, decode_flow,
    decode_variable, decode_atomic,  decode_padding,   decode_operation,
};

void decode_require(Decoder *decoder, bool condition)
{
    load_require(decoder->loader, decoder->words, condition);
}

void *decode_grow(Decoder *decoder, void *items, uint32_t *room, uint32_t needed, size_t size)
{
    if (items && needed <= *room)
        return items;
    uint32_t larger = MAX(needed * 2, 32);
    void *grown = load_allocate(decoder->loader, larger, size);
    if (items)
        memcpy(grown, items, *room * size);
    *room = larger;
    return grown;
}

DecodedId *decoded_id(Decoder *decoder, uint32_t index)
{
    load_id(decoder->loader, decoder->words, index);
    return &decoder->state->ids[decoder->words[index]];
}

RunStep *decode_step(Decoder *decoder, StepFunction *run, const void *data)
{
    hlspv_program *program = decoder->program;
    program->steps = decode_grow(decoder, program->steps, &decoder->state->step_room,
                                 program->step_count + 1, sizeof(RunStep));
    RunStep *step = &program->steps[program->step_count++];
    *step = (RunStep){.run = run, .data = data, .words = decoder->words, .place = decoder->place};
    return step;
}

/* ---- Registers ---- */

static void mark_wide_rows(uint8_t *is_wide, const RunType *type)
{
    if (!type->rows)
        return;
    if (type->shape.rows) {
        for (uint32_t row = 0; rows_of_format(type->shape.format) == 2 && row < type->rows;
             row += 2)
            is_wide[row] = true;
    } else if (type->members) {
        for (uint32_t i = 0; i < type->count; i++)
            mark_wide_rows(is_wide + type->member_rows[i], type->members[i]);
    } else if (type->count) {
        mark_wide_rows(is_wide, type->element);
        for (uint32_t row = type->element->rows; row < type->rows; row++)
            is_wide[row] = is_wide[row - type->element->rows];
    }
}

RunRegister decode_temporary(Decoder *decoder, const RunType *type)
{
    hlspv_program *program = decoder->program;
    if (type->rows >= MOST_ROWS - program->row_count) {
        decoder->loader->kind = HLSPV_FAULT_LIMIT;
        load_refuse(decoder->loader, "a thread's values and variables need more than %u MB",
                    MOST_ROWS / 1024 / 1024 * 4u);
    }
    RunRegister made = {type, program->row_count};
    program->row_count += type->rows;
    if (GUARD_ROWS) {
        GuardRow *guard = load_allocate(decoder->loader, 1, sizeof *guard);
        *guard = (GuardRow){program->row_count++, program->guards};
        program->guards = guard;
    }
    program->is_wide =
        decode_grow(decoder, program->is_wide, &decoder->state->row_room, program->row_count, 1);
    mark_wide_rows(program->is_wide + made.row, type);
    return made;
}

RunRegister decode_constant(Decoder *decoder, const RunType *type, const uint32_t *words)
{
    hlspv_program *program = decoder->program;
    RunRegister target = decode_temporary(decoder, type);
    program->constants = decode_grow(decoder, program->constants, &decoder->state->constant_room,
                                     program->constant_count + 1, sizeof(RunConstant));
    program->constants[program->constant_count++] = (RunConstant){target, words};
    return target;
}

RunRegister decode_operand(Decoder *decoder, uint32_t index)
{
    DecodedId *decoded = decoded_id(decoder, index);
    if (decoded->value.type)
        return decoded->value;
    const RunId *id = load_id(decoder->loader, decoder->words, index);
    decode_require(decoder, id->type && !id->is_type);
    decode_use_global(decoder, index);
    const uint32_t *words = id->constant;
    if (decoded->is_fixed) {
        uint32_t *halves = load_allocate(decoder->loader, 2, sizeof *halves);
        halves[0] = (uint32_t)decoded->address;
        halves[1] = (uint32_t)(decoded->address >> 32);
        words = halves;
    }
    if (!words && id->words < decoder->program->module.functions &&
        instruction_op(id->words) != SpvOpUndef)
        load_refuse_instruction(decoder->loader, id->words);
    decode_require(decoder, words || instruction_op(id->words) == SpvOpUndef);
    decoded->value = decode_constant(decoder, id->type, words);
    return decoded->value;
}

RunRegister decode_index(Decoder *decoder, uint32_t index)
{
    RunRegister value = decode_operand(decoder, index);
    decode_require(decoder, value.type->op == SpvOpTypeInt);
    return value;
}

void decode_alias(Decoder *decoder, RunRegister value)
{
    decode_require(decoder, value.type == load_type(decoder->loader, decoder->words, 1));
    decoded_id(decoder, 2)->value = value;
}

RunRegister decode_result(Decoder *decoder)
{
    RunRegister result = decode_temporary(decoder, load_type(decoder->loader, decoder->words, 1));
    decode_alias(decoder, result);
    return result;
}

static void run_copy(Wave *wave, const RunStep *step)
{
    wave_copy(wave, step->result.row, step->operands[0].row, step->result.type->rows);
}

static void run_assign(Wave *wave, const RunStep *step)
{
    wave_assign(wave, step->result.row, step->operands[0].row, step->result.type->rows);
}

static void add_move(Decoder *decoder, StepFunction *run, RunRegister target, RunRegister source)
{
    decode_require(decoder, target.type->rows == source.type->rows);
    RunStep *step = decode_step(decoder, run, NULL);
    step->result = target;
    step->operands[0] = source;
}

void decode_copy(Decoder *decoder, RunRegister target, RunRegister source)
{
    add_move(decoder, run_copy, target, source);
}

void decode_assign(Decoder *decoder, RunRegister target, RunRegister source)
{
    add_move(decoder, run_assign, target, source);
}

/* ---- Instructions ---- */

const char *decode_extended_set(Decoder *decoder)
{
    uint32_t op = instruction_op(decoder->words);
    if (op != SpvOpExtInst && op != OP_EXT_INST_WITH_FORWARD_REFS)
        return NULL;
    const RunId *set = load_id(decoder->loader, decoder->words, 3);
    decode_require(decoder, set->words && instruction_op(set->words) == SpvOpExtInstImport &&
                                instruction_length(decoder->words) > 4);
    return load_string(decoder->loader, set->words, 2);
}

static bool decode_remark(Decoder *decoder)
{
    const uint32_t *at = decoder->words;
    const char *set = decode_extended_set(decoder);
    if (set)
        return !strncmp(set, "NonSemantic.", 12) || !strcmp(set, "OpenCL.DebugInfo.100");
    switch (instruction_op(at)) {
    case SpvOpLine:
        decoder->place.column = load_word(decoder->loader, at, 3);
        decoder->place.line = at[2];
        decoder->place.file = load_id(decoder->loader, at, 1)->name;
        return true;
    case SpvOpNoLine: decoder->place = (SourcePlace){0}; return true;
    case SpvOpNop:
    case SpvOpUndef:
    case SpvOpAssumeTrueKHR:
    case SpvOpSelectionMerge:
    case SpvOpLoopMerge:
    /* Pixels are shaded in the order of their primitives anyway. */
    case SpvOpBeginInvocationInterlockEXT:
    case SpvOpEndInvocationInterlockEXT: return true;
    default: return false;
    }
}

bool decode_core(Decoder *decoder)
{
    bool is_taken = decode_remark(decoder);
    for (uint32_t i = 0; !is_taken && i < COUNT_OF(CORE_DECODERS); i++)
        is_taken = CORE_DECODERS[i](decoder);
    return is_taken;
}

/* A step overwrites the inactive lanes of its result, among them those that have left a loop. So a
 * value that is used after its loop moves to a register which only active lanes write. */
static void keep_past_loop(Decoder *decoder)
{
    struct DecoderState *state = decoder->state;
    const RunModule *module = &decoder->program->module;
    const uint32_t *at = decoder->words;
    if (instruction_length(at) < 3 || at[2] >= module->bound || module->ids[at[2]].words != at)
        return;
    DecodedId *id = &state->ids[at[2]];
    if (!id->value.type || id->is_fixed || id->last_use <= state->blocks[state->block].loop_end)
        return;
    RunRegister kept = decode_temporary(decoder, id->value.type);
    decode_assign(decoder, kept, id->value);
    id->value = kept;
}

/* A block that states no line keeps that of the block before it. A loop's header and its back edge
 * often have none, and a loop that never ends must stop at a line. */
static void decode_block(Decoder *decoder, const RunBlock *block)
{
    for (const uint32_t *at = block->label + instruction_length(block->label);
         at <= block->terminator; at += instruction_length(at)) {
        decoder->words = at;
        bool is_taken = false;
        for (uint32_t i = 0; !is_taken && i < COUNT_OF(DECODERS); i++)
            is_taken = DECODERS[i](decoder);
        if (!is_taken)
            load_refuse_instruction(decoder->loader, at);
        if (decoder->loader->adds_noise)
            decode_noise(decoder);
        keep_past_loop(decoder);
    }
}

/* ---- Functions ---- */

static const uint32_t *find_first_label(Decoder *decoder, const RunFunction *function)
{
    const uint32_t *at = function->words, *end = decoder->program->module.end;
    while (at < end && instruction_op(at) != SpvOpLabel && instruction_op(at) != SpvOpFunctionEnd)
        at += instruction_length(at);
    if (at == end || instruction_op(at) != SpvOpLabel)
        load_refuse(decoder->loader, "the module calls a function that it does not define");
    return at;
}

static void make_parameters(Decoder *decoder, RunFunction *function)
{
    const uint32_t *caller = decoder->words, *label = find_first_label(decoder, function);
    RunRegister *parameters = NULL;
    uint32_t room = 0;
    for (const uint32_t *at = function->words; at < label; at += instruction_length(at)) {
        if (instruction_op(at) != SpvOpFunctionParameter)
            continue;
        decoder->words = at;
        parameters = decode_grow(decoder, parameters, &room, function->parameter_count + 1,
                                 sizeof *parameters);
        parameters[function->parameter_count++] = decode_result(decoder);
        decoded_id(decoder, 2)->root = at[2];
    }
    function->parameters = parameters;
    decoder->words = caller;
}

RunFunction *decode_function_at(Decoder *decoder, uint32_t index)
{
    struct DecoderState *state = decoder->state;
    DecodedId *decoded = decoded_id(decoder, index);
    if (decoded->function)
        return decoded->function;
    const RunId *id = load_id(decoder->loader, decoder->words, index);
    decode_require(decoder, id->words && instruction_op(id->words) == SpvOpFunction);
    RunFunction *function = decoded->function = load_allocate(decoder->loader, 1, sizeof *function);
    function->words = id->words;
    function->index = decoder->program->function_count++;
    function->returned = decode_temporary(decoder, id->type);
    make_parameters(decoder, function);
    if (state->last_function)
        state->last_function->next = function;
    state->last_function = function;
    return function;
}

static void decode_function(Decoder *decoder, RunFunction *function)
{
    struct DecoderState *state = decoder->state;
    hlspv_program *program = decoder->program;
    state->function = function;
    decode_order_blocks(decoder, find_first_label(decoder, function));
    function->first_block = program->block_count;
    function->end_block = program->block_count += state->block_count;
    program->block_steps = decode_grow(decoder, program->block_steps, &state->block_room,
                                       program->block_count + 1, sizeof(uint32_t));
    state->blocks[0].is_reached = true;
    decoder->place = (SourcePlace){0};
    for (state->block = 0; state->block < state->block_count; state->block++) {
        program->block_steps[function->first_block + state->block] = program->step_count;
        if (state->blocks[state->block].is_reached)
            decode_block(decoder, &state->blocks[state->block]);
    }
    program->block_steps[function->end_block] = program->step_count;
}

static void refuse_recursion(RunLoader *loader, RunFunction *function, uint32_t depth)
{
    if (function->visit == FUNCTION_OPEN || depth > MOST_CALL_DEPTH)
        load_refuse(loader, "the runner does not run recursion, or calls over %d deep",
                    MOST_CALL_DEPTH);
    if (function->visit == FUNCTION_CLOSED)
        return;
    function->visit = FUNCTION_OPEN;
    for (const RunCall *call = function->calls; call; call = call->next)
        refuse_recursion(loader, call->callee, depth + 1);
    function->visit = FUNCTION_CLOSED;
}

void decode_program(RunLoader *loader, hlspv_program *program)
{
    const RunModule *module = &program->module;
    struct DecoderState state = {.ids = load_allocate(loader, module->bound, sizeof(DecodedId))};
    Decoder decoder = {loader, program, module->entry_point, {0}, &state};
    decode_begin_variables(&decoder);
    decode_begin_padding(&decoder);
    RunFunction *entry = decode_function_at(&decoder, 2);
    decode_require(&decoder, !entry->parameter_count);
    for (RunFunction *function = entry; function; function = function->next)
        decode_function(&decoder, function);
    refuse_recursion(loader, entry, 0);

    decoder.place = (SourcePlace){0};
    program->first_step = program->step_count;
    decode_end_variables(&decoder);
    decoder.words = module->entry_point;
    decode_entry_call(&decoder, entry);
    if (module->model == SpvExecutionModelGLCompute)
        decode_group(&decoder);
}
