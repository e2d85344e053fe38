/* One group of a compute shader. Its waves take turns, each running until it ends or meets a
 * barrier. */
#include "back/ir/grammar.h"
#include "runner/machine/decoding.h"
#include "runner/machine/registers.h"

enum { MOST_GROUP_THREADS = 65536 };

/* ---- Loading ---- */

static void read_group_size(Decoder *decoder)
{
    const RunModule *module = &decoder->program->module;
    uint32_t *size = decoder->program->group_size;
    const uint32_t *literal = module_execution_mode(module, SpvExecutionModeLocalSize);
    const uint32_t *named = module_execution_mode(module, SpvExecutionModeLocalSizeId);
    for (uint32_t i = 0; i < 3 && (literal || named); i++)
        size[i] = named ? load_integer(decoder->loader, named, 3 + i)
                        : load_word(decoder->loader, literal, 3 + i);
    /* A constant that is decorated as the size overrides either mode. */
    for (uint32_t id = 1; id < module->bound; id++) {
        if (!module->ids[id].constant || module->ids[id].type->rows != 3)
            continue;
        const RunDecoration *built_in =
            module_decoration(module, id, NO_MEMBER, SpvDecorationBuiltIn);
        if (built_in && built_in->value == SpvBuiltInWorkgroupSize)
            memcpy(size, module->ids[id].constant, 3 * sizeof *size);
    }
    uint64_t layer = (uint64_t)size[0] * size[1];
    if (!layer || !size[2] || layer > MOST_GROUP_THREADS / size[2])
        load_refuse(decoder->loader, "a group has from 1 to %d threads, and not %u by %u by %u",
                    MOST_GROUP_THREADS, size[0], size[1], size[2]);
}

static bool is_compute_built_in(uint32_t built_in)
{
    return (built_in >= SpvBuiltInNumWorkgroups && built_in <= SpvBuiltInLocalInvocationIndex) ||
           (built_in >= SpvBuiltInSubgroupEqMask && built_in <= SpvBuiltInSubgroupLtMask) ||
           built_in == SpvBuiltInSubgroupSize || built_in == SpvBuiltInNumSubgroups ||
           built_in == SpvBuiltInSubgroupId || built_in == SpvBuiltInSubgroupLocalInvocationId ||
           built_in == SpvBuiltInDeviceIndex;
}

void decode_group(Decoder *decoder)
{
    hlspv_program *program = decoder->program;
    read_group_size(decoder);
    program->has_square_quads =
        module_execution_mode(&program->module, SpvExecutionModeDerivativeGroupQuadsNV) != NULL;
    if (program->has_square_quads && (program->group_size[0] % 2 || program->group_size[1] % 2))
        load_refuse(decoder->loader,
                    "a group with derivatives over quads needs an even width and height");
    for (uint32_t i = 0; i < program->variable_count; i++) {
        const RunVariable *variable = &program->variables[i];
        if (variable->description.kind != HLSPV_RUN_INPUT)
            continue;
        load_require(decoder->loader, program->module.ids[variable->id].words,
                     variable->built_in != SpvBuiltInMax && variable->type->shape.rows &&
                         format_width(variable->type->shape.format) == 32);
        if (!is_compute_built_in(variable->built_in))
            load_refuse_enumerant(decoder->loader, "the built-in", OPERAND_BuiltIn,
                                  variable->built_in);
    }
}

/* ---- Running ---- */

static uint32_t group_threads(const hlspv_program *program)
{
    return program->group_size[0] * program->group_size[1] * program->group_size[2];
}

static uint32_t group_waves(const Machine *machine)
{
    return (group_threads(machine->program) - 1) / machine->state.wave_size + 1;
}

/* Which thread each lane of each wave is. This is the same in every group. */
static bool place_threads(Machine *machine)
{
    const uint32_t *size = machine->program->group_size;
    uint32_t count = group_waves(machine) * machine->state.wave_size;
    machine->local_ids = machine_allocate(machine, count, sizeof *machine->local_ids);
    for (uint32_t i = 0; machine->local_ids && i < count; i++) {
        uint32_t *id = machine->local_ids[i], in_layer = i % (size[0] * size[1]);
        id[0] = in_layer % size[0];
        id[1] = in_layer / size[0];
        id[2] = i / (size[0] * size[1]);
        if (machine->program->has_square_quads) {
            id[0] = in_layer / 4 % (size[0] / 2) * 2 + i % 2;
            id[1] = in_layer / 4 / (size[0] / 2) * 2 + i / 2 % 2;
        }
    }
    return machine->local_ids != NULL;
}

static bool make_waves(Machine *machine)
{
    uint32_t count = machine->program->has_barriers ? group_waves(machine) : 1;
    Wave **waves = machine_allocate(machine, count, sizeof *waves);
    if (!waves || !place_threads(machine))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        waves[i] = wave_create(machine);
        if (!waves[i])
            return false;
    }
    machine->waves = waves;
    machine->wave_count = count;
    return true;
}

/* False for one that differs between lanes. */
static bool find_uniform_built_in(const Wave *wave, uint32_t built_in, uint32_t axis,
                                  uint32_t *value)
{
    const Machine *machine = wave->machine;
    switch (built_in) {
    case SpvBuiltInNumWorkgroups: *value = machine->group_counts[axis]; return true;
    case SpvBuiltInWorkgroupSize: *value = machine->program->group_size[axis]; return true;
    case SpvBuiltInWorkgroupId: *value = machine->group[axis]; return true;
    case SpvBuiltInNumSubgroups: *value = group_waves(machine); return true;
    case SpvBuiltInSubgroupId: *value = wave->index; return true;
    default: return false;
    }
}

static void fill_built_in(Wave *wave, uint32_t built_in, uint32_t axis, uint32_t row)
{
    const uint32_t *size = wave->machine->program->group_size;
    uint32_t(*ids)[3] = wave->machine->local_ids + wave->index * wave->lane_count;
    uint32_t *lanes = wave_row(wave, row), value, count = wave->lane_count;
    if (find_uniform_built_in(wave, built_in, axis, &value))
        wave_fill(wave, row, 1, &value);
    for (uint32_t lane = 0; built_in == SpvBuiltInGlobalInvocationId && lane < count; lane++)
        lanes[lane] = wave->threads[lane][axis];
    for (uint32_t lane = 0; built_in == SpvBuiltInLocalInvocationId && lane < count; lane++)
        lanes[lane] = ids[lane][axis];
    for (uint32_t lane = 0; built_in == SpvBuiltInLocalInvocationIndex && lane < count; lane++)
        lanes[lane] = (ids[lane][2] * size[1] + ids[lane][1]) * size[0] + ids[lane][0];
}

static void launch_wave(Wave *wave, uint32_t index)
{
    const Machine *machine = wave->machine;
    const hlspv_program *program = machine->program;
    uint32_t count = wave->lane_count, first = index * count;
    wave->index = index;
    wave_start(wave, lanes_below(MIN(count, group_threads(program) - first)), NO_LANES);
    for (uint32_t axis = 0; axis < 3; axis++) {
        uint32_t origin = machine->group[axis] * program->group_size[axis];
        for (uint32_t lane = 0; lane < count; lane++)
            wave->threads[lane][axis] = origin + machine->local_ids[first + lane][axis];
    }
    for (uint32_t i = 0; i < program->variable_count; i++) {
        const RunVariable *variable = &program->variables[i];
        if (variable->description.kind != HLSPV_RUN_INPUT)
            continue;
        for (uint32_t axis = 0; axis < MIN(variable->type->rows, 3); axis++)
            fill_built_in(wave, variable->built_in, axis, variable->storage.row + axis);
    }
}

static void clear_shared_memory(Machine *machine)
{
    const hlspv_program *program = machine->program;
    memset(machine->shared, 0, program->shared_size);
    for (uint32_t i = 0; i < program->shared_variable_count; i++) {
        const SharedVariable *variable = &program->shared_variables[i];
        /* The only initializer that such a variable may have is a null constant. */
        bool is_zeroed = instruction_length(program->module.ids[variable->id].words) > 4;
        memset(machine->shared_unset + variable->offset, is_zeroed ? 0 : 0xFF,
               variable->layout->size);
    }
}

static bool run_between_barriers(Machine *machine)
{
    for (uint32_t i = 0; i < machine->wave_count; i++)
        launch_wave(machine->waves[i], i);
    for (bool is_held = true; is_held && !machine->record->is_raised;) {
        is_held = false;
        for (uint32_t i = 0; i < machine->wave_count; i++) {
            is_held |= wave_run(machine->waves[i]) == WAVE_WAITING;
            if (machine->record->is_raised)
                return false;
        }
        if (is_held && machine->hooks.release)
            machine->hooks.release(machine);
    }
    return !machine->record->is_raised;
}

bool machine_run_group(Machine *machine, const uint32_t group[3])
{
    if (!machine->waves && !make_waves(machine))
        return false;
    memcpy(machine->group, group, sizeof machine->group);
    clear_shared_memory(machine);
    if (machine->hooks.begin_group)
        machine->hooks.begin_group(machine);
    if (machine->program->has_barriers)
        return run_between_barriers(machine);
    for (uint32_t i = 0; i < group_waves(machine) && !machine->record->is_raised; i++) {
        launch_wave(machine->waves[0], i);
        wave_run(machine->waves[0]);
    }
    return !machine->record->is_raised;
}
