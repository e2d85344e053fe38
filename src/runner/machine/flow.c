/* Control flow. A branch leaves each active lane waiting at a block, and the wave goes on with the
 * lowest block of its function at which any wait. When none do, the function returns. */
#include "runner/machine/decoding.h"
#include "runner/machine/registers.h"

typedef struct {
    BlockExit exit;
    uint32_t count;
    uint32_t *targets;
    uint64_t *literals; /* of a switch, beside the targets; the first target is its default */
} RunBranch;

static void send(Wave *wave, LaneMask lanes, uint32_t block)
{
    if (!lanes_any(lanes))
        return;
    wave->waiting[block] = lanes_or(wave->waiting[block], lanes);
    wave->waiting_blocks[block / 64] |= (uint64_t)1 << block % 64;
}

static uint32_t find_waiting_block(const Wave *wave, uint32_t from, uint32_t end)
{
    for (; from < end; from = (from | 63) + 1) {
        uint64_t bits = wave->waiting_blocks[from / 64] >> from % 64;
        if (bits)
            return from + lowest_set_bit(bits);
    }
    return end;
}

static NEVER_INLINE void check_steps(Wave *wave)
{
    Machine *machine = wave->machine;
    uint64_t most = machine->state.most_steps;
    if (wave->steps_taken > most)
        wave_fault(wave, lanes_first(wave->active), HLSPV_FAULT_LIMIT,
                   "the shader has not ended after %llu steps", (unsigned long long)most);
    else if (!machine_report_progress(machine))
        wave->status = WAVE_FAULTED;
    wave->steps_to_check = MIN(wave->steps_taken + STEPS_BETWEEN_REPORTS, most);
}

static void enter(Wave *wave, uint32_t block, LaneMask lanes)
{
    const hlspv_program *program = wave->machine->program;
    wave->active = lanes;
    wave->next = program->steps + program->block_steps[block];
    wave->steps_taken += program->block_steps[block + 1] - program->block_steps[block];
    if (wave->machine->state.block_entries)
        wave->machine->state.block_entries[block]++;
    if (wave->steps_taken > wave->steps_to_check && wave->status == WAVE_RUNNING)
        check_steps(wave);
}

static void advance(Wave *wave, const BlockExit *exit)
{
    while (exit->function) {
        uint32_t end = exit->function->end_block;
        uint32_t block = find_waiting_block(wave, exit->resume, end);
        if (block < end) {
            LaneMask lanes = wave->waiting[block];
            wave->waiting[block] = NO_LANES;
            wave->waiting_blocks[block / 64] &= ~((uint64_t)1 << block % 64);
            enter(wave, block, lanes);
            return;
        }
        const struct CallFrame *frame = &wave->frames[exit->function->index];
        exit = &((const RunCall *)frame->call->data)->exit;
        wave->active = lanes_without(frame->active, wave->terminated);
        if (exit->function && lanes_any(wave->active)) {
            wave->next = frame->call + 1;
            return;
        }
    }
    if (wave->status == WAVE_RUNNING)
        wave->status = WAVE_ENDED;
}

/* All the active lanes go one way. They need not wait if no others do before the block or at it. */
static ALWAYS_INLINE void jump(Wave *wave, const RunBranch *branch, uint32_t block)
{
    if (find_waiting_block(wave, branch->exit.resume, block + 1) > block) {
        enter(wave, block, wave->active);
        return;
    }
    send(wave, wave->active, block);
    advance(wave, &branch->exit);
}

static void run_branch(Wave *wave, const RunStep *step)
{
    const RunBranch *branch = step->data;
    jump(wave, branch, branch->targets[0]);
}

static void run_conditional_branch(Wave *wave, const RunStep *step)
{
    const RunBranch *branch = step->data;
    uint32_t row = step->operands[0].row;
    if (wave->has_unset[row] && !wave_require_set(wave, row, 1, "a branch"))
        return;
    LaneMask taken = lanes_and(wave->active, wave_nonzero_lanes(wave, wave_row(wave, row)));
    if (!lanes_any(taken) || lanes_equal(taken, wave->active)) {
        jump(wave, branch, branch->targets[!lanes_any(taken)]);
        return;
    }
    send(wave, taken, branch->targets[0]);
    send(wave, lanes_without(wave->active, taken), branch->targets[1]);
    advance(wave, &branch->exit);
}

static void run_switch(Wave *wave, const RunStep *step)
{
    const RunBranch *branch = step->data;
    RunRegister selector = step->operands[0];
    bool is_wide = selector.type->rows == 2;
    if (branch->count > 1 && !wave_require_set(wave, selector.row, selector.type->rows, "a branch"))
        return;
    const uint32_t *values = wave_row(wave, selector.row);
    uint32_t lane;
    FOR_LANES (lane, wave->active) {
        uint64_t value = lane_read(values, is_wide, lane);
        uint32_t target = branch->count - 1;
        while (target && branch->literals[target] != value)
            target--;
        LaneMask one = NO_LANES;
        lanes_add(&one, lane);
        send(wave, one, branch->targets[target]);
    }
    advance(wave, &branch->exit);
}

static void run_return(Wave *wave, const RunStep *step)
{
    advance(wave, &((const RunBranch *)step->data)->exit);
}

static void run_kill(Wave *wave, const RunStep *step)
{
    wave->killed = lanes_or(wave->killed, wave->active);
    wave->terminated = lanes_or(wave->terminated, wave->active);
    run_return(wave, step);
}

static void run_unreachable(Wave *wave, const RunStep *step)
{
    (void)step;
    wave_fault(wave, lanes_first(wave->active), HLSPV_FAULT_REFUSED,
               "the shader reaches code that its module says is unreachable");
}

static void run_call(Wave *wave, const RunStep *step)
{
    const RunFunction *callee = ((const RunCall *)step->data)->callee;
    wave->frames[callee->index] = (struct CallFrame){step, wave->active};
    enter(wave, callee->first_block, wave->active);
}

static void run_demote(Wave *wave, const RunStep *step)
{
    (void)step;
    wave->killed = lanes_or(wave->killed, wave->active);
    wave->helpers = lanes_or(wave->helpers, wave->active);
}

static void run_is_helper(Wave *wave, const RunStep *step)
{
    uint32_t *result = wave_row(wave, step->result.row);
    for (uint32_t lane = 0; lane < wave->lane_count; lane++)
        result[lane] = lanes_have(wave->helpers, lane);
    wave->has_unset[step->result.row] = false;
}

static void run_barrier(Wave *wave, const RunStep *step)
{
    if (wave->machine->hooks.barrier)
        wave->machine->hooks.barrier(wave, step);
}

static void run_group_barrier(Wave *wave, const RunStep *step)
{
    run_barrier(wave, step);
    if (wave->status == WAVE_RUNNING)
        wave->status = WAVE_WAITING;
}

/* ---- Decoding ---- */

static RunRegister phi_incoming(Decoder *decoder)
{
    DecodedId *phi = decoded_id(decoder, 2);
    if (!phi->incoming.type)
        phi->incoming = decode_temporary(decoder, load_type(decoder->loader, decoder->words, 1));
    return phi->incoming;
}

/* All active lanes leave their values for a successor's phis, whichever way they then go: only
 * those that arrive will read them. */
static void feed_phis(Decoder *decoder, const RunBlock *successor)
{
    const uint32_t *terminator = decoder->words;
    uint32_t label = decoder->state->blocks[decoder->state->block].label[1];
    for (const uint32_t *at = successor->label; at < successor->terminator;
         at += instruction_length(at)) {
        if (instruction_op(at) != SpvOpPhi)
            continue;
        decoder->words = at;
        uint32_t parent = 4;
        while (load_word(decoder->loader, at, parent) != label)
            parent += 2;
        RunRegister value = decode_plain_operand(decoder, parent - 1);
        decode_assign(decoder, phi_incoming(decoder), value);
    }
    decoder->words = terminator;
}

static BlockExit exit_here(const Decoder *decoder)
{
    const RunFunction *function = decoder->state->function;
    return (BlockExit){function, function->first_block + decoder->state->block + 1};
}

static RunStep *decode_terminator(Decoder *decoder, StepFunction *run)
{
    struct DecoderState *state = decoder->state;
    const uint32_t *at = decoder->words;
    RunBranch *branch = load_allocate(decoder->loader, 1, sizeof *branch);
    branch->exit = exit_here(decoder);
    branch->count = decode_target_count(decoder, at);
    branch->targets = load_allocate(decoder->loader, branch->count, sizeof *branch->targets);
    for (uint32_t i = 0; i < branch->count; i++) {
        uint32_t block = decode_block_at(decoder, at, decode_target_word(decoder, at, i));
        decode_require(decoder, block > state->block || state->blocks[block].is_reached);
        state->blocks[block].is_reached = true;
        branch->targets[i] = state->function->first_block + block;
        branch->exit.resume = MIN(branch->exit.resume, branch->targets[i]);
        feed_phis(decoder, &state->blocks[block]);
    }
    return decode_step(decoder, run, branch);
}

static void decode_switch(Decoder *decoder)
{
    RunRegister selector = decode_index(decoder, 1);
    uint32_t width = format_width(selector.type->shape.format);
    RunStep *step = decode_terminator(decoder, run_switch);
    step->operands[0] = selector;
    RunBranch *branch = (RunBranch *)step->data;
    branch->literals = load_allocate(decoder->loader, branch->count, sizeof *branch->literals);
    for (uint32_t i = 1; i < branch->count; i++) {
        const uint32_t *label = decoder->words + decode_target_word(decoder, decoder->words, i);
        branch->literals[i] = width == 64 ? label[-2] | (uint64_t)label[-1] << 32
                                          : label[-1] & UINT32_MAX >> (32 - width);
    }
}

static void decode_call(Decoder *decoder)
{
    RunFunction *caller = decoder->state->function, *callee = decode_function_at(decoder, 3);
    decode_require(decoder, instruction_length(decoder->words) == 4 + callee->parameter_count);
    for (uint32_t i = 0; i < callee->parameter_count; i++)
        decode_copy(decoder, callee->parameters[i], decode_plain_operand(decoder, 4 + i));
    RunCall *call = load_allocate(decoder->loader, 1, sizeof *call);
    *call = (RunCall){exit_here(decoder), callee, caller->calls};
    caller->calls = call;
    decode_step(decoder, run_call, call);
    if (callee->returned.type->op != SpvOpTypeVoid)
        decode_copy(decoder, decode_result(decoder), callee->returned);
}

void decode_entry_call(Decoder *decoder, RunFunction *entry)
{
    RunCall *call = load_allocate(decoder->loader, 1, sizeof *call);
    call->callee = entry;
    decode_step(decoder, run_call, call);
}

static void decode_barrier(Decoder *decoder)
{
    bool is_control = instruction_op(decoder->words) == SpvOpControlBarrier;
    for (uint32_t i = 1; i <= (is_control ? 3u : 2u); i++)
        load_integer(decoder->loader, decoder->words, i);
    bool holds_group = is_control && decoder->program->module.model == SpvExecutionModelGLCompute &&
                       load_integer(decoder->loader, decoder->words, 1) <= SpvScopeWorkgroup;
    decoder->program->has_barriers |= holds_group;
    decode_step(decoder, holds_group ? run_group_barrier : run_barrier, NULL);
}

bool decode_flow(Decoder *decoder)
{
    RunRegister value;
    switch (instruction_op(decoder->words)) {
    case SpvOpPhi:
        value = phi_incoming(decoder);
        decode_copy(decoder, decode_result(decoder), value);
        return true;
    case SpvOpBranch: decode_terminator(decoder, run_branch); return true;
    case SpvOpBranchConditional:
        value = decode_operand(decoder, 1);
        decode_require(decoder, value.type->op == SpvOpTypeBool);
        decode_terminator(decoder, run_conditional_branch)->operands[0] = value;
        return true;
    case SpvOpSwitch: decode_switch(decoder); return true;
    case SpvOpReturnValue:
        decode_assign(decoder, decoder->state->function->returned,
                      decode_plain_operand(decoder, 1));
        decode_terminator(decoder, run_return);
        return true;
    case SpvOpReturn: decode_terminator(decoder, run_return); return true;
    case SpvOpKill:
    case SpvOpTerminateInvocation: decode_terminator(decoder, run_kill); return true;
    case SpvOpUnreachable: decode_step(decoder, run_unreachable, NULL); return true;
    case SpvOpFunctionCall: decode_call(decoder); return true;
    case SpvOpDemoteToHelperInvocation: decode_step(decoder, run_demote, NULL); return true;
    case SpvOpIsHelperInvocationEXT:
        value = decode_result(decoder);
        decode_require(decoder, value.type->op == SpvOpTypeBool);
        decode_step(decoder, run_is_helper, NULL)->result = value;
        return true;
    case SpvOpControlBarrier:
    case SpvOpMemoryBarrier: decode_barrier(decoder); return true;
    default: return false;
    }
}
