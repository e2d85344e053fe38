/* Making a machine and its waves, binding its descriptors, and the loop that runs steps. */
#include "runner/image/texel.h"
#include "runner/machine/decoding.h"
#include "runner/machine/registers.h"
#include "runner/watch/watch.h"

#include <stdlib.h>

enum { DEFAULT_WAVE_SIZE = 32, DEFAULT_MOST_STEPS = 100000000, DEFAULT_MOST_BYTES = 1 << 30 };

void *machine_allocate(Machine *machine, uint64_t count, uint64_t size)
{
    void *memory = run_pool_allocate(&machine->pool, count, size);
    if (!memory)
        fault_raise(machine->record, HLSPV_FAULT_LIMIT, NULL, NULL,
                    "the run needs more memory than there is, or than its limit of %llu bytes",
                    (unsigned long long)machine->pool.limit);
    return memory;
}

static bool settle_state(Machine *machine)
{
    hlspv_run_state *state = &machine->state;
    state->wave_size = state->wave_size ? state->wave_size : DEFAULT_WAVE_SIZE;
    state->most_steps = state->most_steps ? state->most_steps : DEFAULT_MOST_STEPS;
    state->most_bytes = state->most_bytes ? state->most_bytes : DEFAULT_MOST_BYTES;
    state->allowed &=
        ~(1u << HLSPV_FAULT_REFUSED | 1u << HLSPV_FAULT_LIMIT | 1u << HLSPV_FAULT_CANCELLED);
    machine->pool.limit = state->most_bytes;
    machine->push_constants.bytes = (void *)state->push_constants;
    machine->push_constants.size = state->push_constant_size;
    uint32_t size = state->wave_size;
    if (size >= 4 && size <= MOST_LANES && !(size & (size - 1)))
        return true;
    fault_raise(machine->record, HLSPV_FAULT_REFUSED, NULL, NULL,
                "a wave's size is a power of two from 4 to 128, and %u is not", size);
    return false;
}

static bool check_images(Machine *machine)
{
    for (size_t i = 0; i < machine->state.descriptor_count; i++) {
        const hlspv_run_descriptor *descriptor = &machine->state.descriptors[i];
        const char *flaw = descriptor->image ? image_flaw(descriptor->image) : NULL;
        if (flaw) {
            fault_raise(machine->record, HLSPV_FAULT_REFUSED, NULL, NULL,
                        "the image at set %u, binding %u %s", descriptor->set, descriptor->binding,
                        flaw);
            return false;
        }
    }
    return true;
}

static bool descriptor_serves(const hlspv_run_descriptor *descriptor,
                              const hlspv_run_variable *variable)
{
    return descriptor->set == variable->set && descriptor->binding == variable->binding &&
           descriptor->element < (variable->count ? variable->count : HANDLE_ELEMENT_MASK + 1u);
}

/* A texture and a sampler may share a binding, each with a descriptor of its own. */
static bool descriptor_suits(const hlspv_run_descriptor *descriptor, hlspv_run_variable_kind kind)
{
    if (kind == HLSPV_RUN_UNIFORM_BUFFER || kind == HLSPV_RUN_STORAGE_BUFFER)
        return descriptor->bytes != NULL;
    return kind == HLSPV_RUN_SAMPLER ? descriptor->sampler != NULL : descriptor->image != NULL;
}

static bool bind_variable(Machine *machine, const hlspv_run_variable *variable,
                          BoundDescriptors *bound)
{
    const hlspv_run_state *state = &machine->state;
    bool is_pushed = variable->kind == HLSPV_RUN_PUSH_CONSTANTS;
    bound->count = is_pushed;
    for (size_t i = 0; !is_pushed && i < state->descriptor_count; i++) {
        if (descriptor_serves(&state->descriptors[i], variable))
            bound->count = MAX(bound->count, state->descriptors[i].element + 1);
    }
    bound->elements = machine_allocate(machine, bound->count, sizeof *bound->elements);
    if (!bound->elements)
        return false;
    if (is_pushed)
        bound->elements[0] = &machine->push_constants;
    for (size_t i = 0; !is_pushed && i < state->descriptor_count; i++) {
        const hlspv_run_descriptor *descriptor = &state->descriptors[i];
        if (descriptor_serves(descriptor, variable) && descriptor_suits(descriptor, variable->kind))
            bound->elements[descriptor->element] = descriptor;
    }
    return true;
}

static bool bind_variables(Machine *machine)
{
    const hlspv_program *program = machine->program;
    machine->bound = machine_allocate(machine, program->variable_count, sizeof *machine->bound);
    for (uint32_t i = 0; machine->bound && i < program->variable_count; i++) {
        const hlspv_run_variable *variable = &program->variables[i].description;
        if (variable->kind < HLSPV_RUN_INPUT &&
            !bind_variable(machine, variable, &machine->bound[i]))
            return false;
    }
    return machine->bound != NULL;
}

static bool make_shared_memory(Machine *machine)
{
    machine->shared = machine_allocate(machine, machine->program->shared_size, 1);
    machine->shared_unset = machine_allocate(machine, machine->program->shared_size, 1);
    return machine->shared && machine->shared_unset;
}

Machine *machine_create(const hlspv_program *program, const hlspv_run_state *state,
                        FaultRecord *record)
{
    Machine *machine = calloc(1, sizeof *machine);
    if (!machine) {
        fault_raise(record, HLSPV_FAULT_LIMIT, NULL, NULL, "out of memory");
        return NULL;
    }
    machine->program = program;
    machine->record = record;
    if (state)
        machine->state = *state;
    if (settle_state(machine) && check_images(machine) && bind_variables(machine) &&
        make_shared_memory(machine) && watch_machine(machine))
        return machine;
    machine_destroy(machine);
    return NULL;
}

void machine_destroy(Machine *machine)
{
    if (!machine)
        return;
    if (machine->hooks.destroy)
        machine->hooks.destroy(machine);
    run_pool_free(&machine->pool);
    free(machine);
}

bool machine_report_progress(Machine *machine)
{
    const hlspv_run_state *state = &machine->state;
    if (!state->progress || !state->progress(state->user, machine->work_done, machine->work_total))
        return true;
    fault_raise(machine->record, HLSPV_FAULT_CANCELLED, NULL, NULL, "the run was cancelled");
    return false;
}

const hlspv_run_descriptor *machine_descriptor(const Machine *machine, uint32_t handle)
{
    static const hlspv_run_descriptor NOTHING;
    uint32_t variable = (handle >> HANDLE_ELEMENT_BITS) - 1, element = handle & HANDLE_ELEMENT_MASK;
    if (variable >= machine->program->variable_count || element >= machine->bound[variable].count)
        return &NOTHING;
    const hlspv_run_descriptor *found = machine->bound[variable].elements[element];
    return found ? found : &NOTHING;
}

const char *machine_handle_name(const Machine *machine, uint32_t handle)
{
    uint32_t variable = (handle >> HANDLE_ELEMENT_BITS) - 1;
    const hlspv_program *program = machine->program;
    return variable < program->variable_count ? program->variables[variable].description.name : "";
}

/* ---- Waves ---- */

Wave *wave_create(Machine *machine)
{
    const hlspv_program *program = machine->program;
    Wave *wave = machine_allocate(machine, 1, sizeof *wave);
    if (!wave)
        return NULL;
    wave->machine = machine;
    wave->lane_count = machine->state.wave_size;
    uint64_t row_size = wave->lane_count * sizeof(uint32_t);
    wave->rows = machine_allocate(machine, program->row_count, row_size);
    wave->unset_rows = machine_allocate(machine, program->row_count, row_size);
    wave->has_unset = machine_allocate(machine, program->row_count + FLAGS_AT_ONCE, 1);
    wave->waiting = machine_allocate(machine, program->block_count, sizeof(LaneMask));
    wave->waiting_blocks =
        machine_allocate(machine, program->block_count / 64 + 1, sizeof(uint64_t));
    wave->frames = machine_allocate(machine, program->function_count, sizeof *wave->frames);
    if (!wave->rows || !wave->unset_rows || !wave->has_unset || !wave->waiting ||
        !wave->waiting_blocks || !wave->frames)
        return NULL;
    for (const GuardRow *guard = program->guards; guard; guard = guard->next) {
        FORBID_MEMORY(wave_row(wave, guard->row), row_size);
        FORBID_MEMORY(wave_shadow(wave, guard->row), row_size);
    }
    for (uint32_t i = 0; i < program->constant_count; i++) {
        const RunConstant *constant = &program->constants[i];
        if (constant->words)
            wave_fill(wave, constant->target.row, constant->target.type->rows, constant->words);
        else
            wave_forget(wave, constant->target.row, constant->target.type->rows);
    }
    return wave;
}

static LaneMask built_in_mask(uint32_t built_in, uint32_t lane)
{
    LaneMask all = lanes_below(MOST_LANES), below = lanes_below(lane), upto = lanes_below(lane + 1);
    switch (built_in) {
    case SpvBuiltInSubgroupEqMask: return lanes_without(upto, below);
    case SpvBuiltInSubgroupGeMask: return lanes_without(all, below);
    case SpvBuiltInSubgroupGtMask: return lanes_without(all, upto);
    case SpvBuiltInSubgroupLeMask: return upto;
    default: return below;
    }
}

static void fill_lane_built_in(Wave *wave, const RunVariable *variable)
{
    uint32_t built_in = variable->built_in;
    bool is_mask = built_in >= SpvBuiltInSubgroupEqMask && built_in <= SpvBuiltInSubgroupLtMask;
    if (!is_mask && built_in != SpvBuiltInSubgroupSize &&
        built_in != SpvBuiltInSubgroupLocalInvocationId)
        return;
    for (uint32_t row = 0; row < MIN(variable->type->rows, 4); row++) {
        uint32_t *lanes = wave_row(wave, variable->storage.row + row);
        for (uint32_t lane = 0; lane < wave->lane_count; lane++) {
            if (is_mask) {
                LaneMask mask =
                    lanes_and(built_in_mask(built_in, lane), lanes_below(wave->lane_count));
                lanes[lane] = (uint32_t)(mask.words[row / 2] >> row % 2 * 32);
            } else {
                lanes[lane] = built_in == SpvBuiltInSubgroupSize ? wave->lane_count : lane;
            }
        }
    }
}

void wave_start(Wave *wave, LaneMask launched, LaneMask helpers)
{
    const hlspv_program *program = wave->machine->program;
    if (wave->status != WAVE_ENDED) {
        memset(wave->waiting, 0, program->block_count * sizeof(LaneMask));
        memset(wave->waiting_blocks, 0, (program->block_count / 64 + 1) * sizeof(uint64_t));
    }
    wave->launched = wave->active = launched;
    wave->helpers = helpers;
    wave->killed = wave->terminated = NO_LANES;
    wave->status = lanes_any(launched) ? WAVE_RUNNING : WAVE_ENDED;
    wave->step = wave->next = program->steps + program->first_step;
    wave->steps_taken = 0;
    wave->steps_to_check = MIN(wave->machine->state.most_steps, (uint64_t)STEPS_BETWEEN_REPORTS);
    for (uint32_t i = 0; i < program->variable_count; i++) {
        const RunVariable *variable = &program->variables[i];
        if (variable->description.kind != HLSPV_RUN_INPUT)
            continue;
        wave_mark_set(wave, variable->storage.row, variable->type->rows);
        fill_lane_built_in(wave, variable);
    }
}

WaveStatus wave_run(Wave *wave)
{
    if (wave->status == WAVE_WAITING)
        wave->status = WAVE_RUNNING;
    while (wave->status == WAVE_RUNNING) {
        const RunStep *step = wave->step = wave->next++;
        step->run(wave, step);
    }
    return wave->status;
}
