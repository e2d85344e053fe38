/* A dispatch runs each group in turn, on one machine, so memory does not grow with their number. */
#include "base/arithmetic/float_state.h"
#include "runner/parallel.h"

bool dispatch_group(Machine *machine, uint64_t index)
{
    const uint32_t *counts = machine->group_counts;
    uint64_t layer = (uint64_t)counts[0] * counts[1];
    uint32_t group[3] = {(uint32_t)(index % counts[0]), (uint32_t)(index % layer / counts[0]),
                         (uint32_t)(index / layer)};
    return machine_run_group(machine, group);
}

static void run_groups(Machine *machine)
{
    const uint32_t *counts = machine->group_counts;
    machine->work_total = (uint64_t)counts[0] * counts[1] * counts[2];
    if (dispatch_in_parallel(machine))
        return;
    while (machine->work_done < machine->work_total) {
        if (!dispatch_group(machine, machine->work_done))
            return;
        machine->work_done++;
        if (!machine_report_progress(machine))
            return;
    }
}

const hlspv_fault *hlspv_runner_dispatch(hlspv_runner *runner, const hlspv_program *program,
                                         const hlspv_run_state *state, uint32_t x, uint32_t y,
                                         uint32_t z)
{
    FaultRecord *record = &runner->record;
    record->is_raised = false;
    if (!program || program->module.model != SpvExecutionModelGLCompute)
        fault_raise(record, HLSPV_FAULT_REFUSED, NULL, NULL, "only a compute shader is dispatched");
    else if (z && (uint64_t)x * y > UINT64_MAX / z)
        fault_raise(record, HLSPV_FAULT_LIMIT, NULL, NULL, "the dispatch has too many groups");
    if (record->is_raised)
        return fault_of(record);

    FloatState kept;
    float_state_reset(&kept);
    Machine *machine = machine_create(program, state, record);
    if (machine) {
        machine->group_counts[0] = x;
        machine->group_counts[1] = y;
        machine->group_counts[2] = z;
        run_groups(machine);
    }
    machine_destroy(machine);
    float_state_restore(&kept);
    return fault_of(record);
}
