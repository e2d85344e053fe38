/* Groups go to threads only where that cannot change a result, and that is found out by trying.
 * Each thread has a machine of its own, whose race check records the memory that it touched. If no
 * thread touched what another wrote, the order of the groups did not matter. Otherwise, or after
 * any fault, the memory is put back, so that a run in order gives the one result and the one first
 * fault. */
#include "runner/parallel.h"

#include "base/arithmetic/float_state.h"
#include "platform/platform.h"
#include "runner/image/texel.h"
#include "runner/watch/watch.h"

#include <string.h>

/* Work is estimated as threads times steps. A slice is what a host's thread does between two
 * reports of progress, and a dispatch of less than LEAST_WORK is over before threads would pay. */
enum { LEAST_WORK = 1 << 20, SLICE_WORK = 1 << 22, MOST_RANGES = 256 };

/* Memory of the caller's that the shader can reach. */
typedef struct {
    void *bytes, *saved;
    size_t size;
    bool is_written;
} ReachedRange;

typedef struct {
    Machine *machine;
    FaultRecord record;
    uint64_t first, end; /* the groups of its slice */
} GroupWorker;

typedef struct {
    Machine *machine;
    RunPool pool;
    ReachedRange ranges[MOST_RANGES];
    uint32_t range_count;
    GroupWorker *workers;
    uint32_t worker_count, next_worker;
} ParallelRun;

/* ---- The caller's memory ---- */

/* The race check does not follow what is only read, so no range may be another name for one that is
 * written. */
static bool add_range(ParallelRun *run, void *bytes, size_t size, bool is_written)
{
    if (!bytes || !size)
        return true;
    uintptr_t start = (uintptr_t)bytes;
    for (uint32_t i = 0; i < run->range_count; i++) {
        const ReachedRange *other = &run->ranges[i];
        uintptr_t other_start = (uintptr_t)other->bytes;
        if ((is_written || other->is_written) && start < other_start + other->size &&
            other_start < start + size)
            return false;
    }
    if (run->range_count == MOST_RANGES)
        return false;
    run->ranges[run->range_count++] = (ReachedRange){bytes, NULL, size, is_written};
    return true;
}

static bool add_descriptor(ParallelRun *run, const hlspv_run_descriptor *descriptor,
                           bool is_written)
{
    const hlspv_run_image *image = descriptor->image;
    /* Nor does it follow texels that are less than whole words. */
    if (image && is_written && (texel_format(image->format)->size | (uintptr_t)image->texels) % 4)
        return false;
    return add_range(run, descriptor->bytes, descriptor->size, is_written) &&
           (!image || add_range(run, image->texels, image->size, is_written));
}

static bool find_ranges(ParallelRun *run)
{
    const Machine *machine = run->machine;
    for (uint32_t i = 0; i < machine->program->variable_count; i++) {
        bool is_written = machine->program->variables[i].description.is_written;
        for (uint32_t j = 0; j < machine->bound[i].count; j++) {
            const hlspv_run_descriptor *descriptor = machine->bound[i].elements[j];
            if (descriptor && !add_descriptor(run, descriptor, is_written))
                return false;
        }
    }
    for (size_t i = 0; i < machine->state.region_count; i++) {
        if (!add_range(run, machine->state.regions[i].bytes, machine->state.regions[i].size, true))
            return false;
    }
    return true;
}

static bool save_ranges(ParallelRun *run)
{
    for (ReachedRange *range = run->ranges; range < run->ranges + run->range_count; range++) {
        if (!range->is_written)
            continue;
        range->saved = run_pool_allocate(&run->pool, range->size, 1);
        if (!range->saved)
            return false;
        memcpy(range->saved, range->bytes, range->size);
    }
    return true;
}

static void restore_ranges(const ParallelRun *run)
{
    for (const ReachedRange *range = run->ranges; range < run->ranges + run->range_count; range++) {
        if (range->saved)
            memcpy(range->bytes, range->saved, range->size);
    }
}

/* ---- The threads ---- */

/* They share the limit on memory, so that what passes here would pass on one thread. */
static bool make_workers(ParallelRun *run, uint32_t count)
{
    const Machine *machine = run->machine;
    run->workers = run_pool_allocate(&run->pool, count, sizeof(GroupWorker));
    hlspv_run_state state = machine->state;
    state.most_bytes = MAX((run->pool.limit - run->pool.used) / count, 1);
    state.progress = NULL;
    while (run->workers && run->worker_count < count) {
        GroupWorker *worker = &run->workers[run->worker_count++];
        worker->machine = machine_create(machine->program, &state, &worker->record);
        if (!worker->machine)
            return false;
        memcpy(worker->machine->group_counts, machine->group_counts, sizeof machine->group_counts);
    }
    return run->workers != NULL;
}

static void run_slices(void *user, Monitor *monitor)
{
    ParallelRun *run = user;
    FloatState kept;
    float_state_reset(&kept);
    for (;;) {
        monitor_enter(monitor);
        uint32_t index = run->next_worker++;
        monitor_leave(monitor);
        if (index >= run->worker_count)
            break;
        GroupWorker *worker = &run->workers[index];
        while (worker->first < worker->end && dispatch_group(worker->machine, worker->first))
            worker->first++;
    }
    float_state_restore(&kept);
}

/* False if any slice has a fault. */
static bool run_round(ParallelRun *run, uint64_t slice)
{
    Machine *machine = run->machine;
    slice = MIN(slice, (machine->work_total - machine->work_done - 1) / run->worker_count + 1);
    for (uint32_t i = 0; i < run->worker_count; i++) {
        run->workers[i].first = machine->work_done;
        machine->work_done += MIN(slice, machine->work_total - machine->work_done);
        run->workers[i].end = machine->work_done;
    }
    run->next_worker = 0;
    platform_run_threads(run->worker_count, run_slices, run);
    for (uint32_t i = 0; i < run->worker_count; i++) {
        if (run->workers[i].record.is_raised)
            return false;
    }
    return true;
}

/* The estimate of work knows nothing of loops. So a slice starts as one group, and grows only while
 * rounds are quick, which keeps the reports of progress coming. No result depends on its size. */
static bool run_rounds(ParallelRun *run, uint64_t longest_slice)
{
    enum { QUICK_NANOSECONDS = 50 * 1000 * 1000, GROWTH = 4 };
    Machine *machine = run->machine;
    for (uint64_t slice = 1; machine->work_done < machine->work_total;) {
        uint64_t start = platform_now();
        if (!run_round(run, slice))
            return false;
        if (platform_now() - start < QUICK_NANOSECONDS)
            slice = MIN(GROWTH * slice, longest_slice);
        if (!machine_report_progress(machine))
            return true;
    }
    for (uint32_t i = 0; i < run->worker_count; i++) {
        for (uint32_t j = 0; j < i; j++) {
            if (watch_finds_conflict(run->workers[i].machine, run->workers[j].machine))
                return false;
        }
    }
    return true;
}

bool dispatch_in_parallel(Machine *machine)
{
    const hlspv_program *program = machine->program;
    const uint32_t *size = program->group_size;
    uint64_t group_work = (uint64_t)size[0] * size[1] * size[2] * program->step_count;
    uint64_t count = MIN(MIN(machine->state.thread_count, MOST_THREADS), machine->work_total);
    if (count < 2 || machine->work_total < LEAST_WORK / group_work || program->has_atomics ||
        !watch_allows_threads(machine))
        return false;

    ParallelRun run = {.machine = machine, .pool.limit = machine->state.most_bytes};
    bool is_done = find_ranges(&run) && save_ranges(&run) && make_workers(&run, (uint32_t)count) &&
                   run_rounds(&run, SLICE_WORK / group_work + 1);
    if (!is_done) {
        restore_ranges(&run);
        machine->work_done = 0;
    }
    for (uint32_t i = 0; i < run.worker_count; i++)
        machine_destroy(run.workers[i].machine);
    run_pool_free(&run.pool);
    return is_done;
}
