/* Groups go to threads only where that cannot change a result, and that is found out by trying.
 * Each thread has a machine of its own, and a mirror of the memory that the shader may write, so
 * the threads share nothing that changes. Each machine's race check records what it touched. If no
 * thread touched what another wrote, the order of the groups did not matter, and the mirrors are
 * merged. Otherwise, or after any fault, they are dropped, and a run in order gives the one result
 * and the one first fault. */
#include "runner/parallel.h"

#include "base/arithmetic/float_state.h"
#include "platform/platform.h"
#include "runner/mirror.h"
#include "runner/watch/watch.h"

#include <string.h>

/* Work is estimated as threads times steps. A slice is what a host's thread does between two
 * reports of progress, and a dispatch of less than LEAST_WORK is over before threads would pay. A
 * fuzzer's dispatches are all small, and must reach the threads too. */
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
enum { LEAST_WORK = 1, SLICE_WORK = 1 << 22 };
#else
enum { LEAST_WORK = 1 << 20, SLICE_WORK = 1 << 22 };
#endif

typedef struct {
    Machine *machine;
    FaultRecord record;
    uint64_t first, end; /* the groups of its slice */
} GroupWorker;

typedef struct {
    Machine *machine;
    RunPool pool;
    MirrorPlan plan;
    GroupWorker *workers;
    unsigned char *mirrors[MOST_THREADS];
    uint32_t worker_count, next_worker;
} ParallelRun;

/* They share the limit on memory, so that what passes here would pass on one thread. Their mirrors
 * may take up a quarter of it, since the race check needs more than the memory that it follows. */
static bool make_workers(ParallelRun *run, uint64_t count)
{
    const Machine *machine = run->machine;
    count = MIN(count, run->pool.limit / 4 / MAX(run->plan.size, 1));
    if (count < 2)
        return false;
    run->workers = run_pool_allocate(&run->pool, count, sizeof(GroupWorker));
    hlspv_run_state state = machine->state;
    state.most_bytes = MAX((run->pool.limit - run->pool.used) / count, 1);
    state.progress = NULL;
    while (run->workers && run->worker_count < count) {
        uint32_t index = run->worker_count++;
        GroupWorker *worker = &run->workers[index];
        worker->machine = machine_create(machine->program, &state, &worker->record);
        run->mirrors[index] = worker->machine ? mirror_attach(&run->plan, worker->machine) : NULL;
        if (!run->mirrors[index])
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
            return false;
    }
    return true;
}

static bool workers_conflict(const ParallelRun *run)
{
    for (uint32_t i = 0; i < run->worker_count; i++) {
        for (uint32_t j = 0; j < i; j++) {
            if (watch_finds_conflict(run->workers[i].machine, run->mirrors[i],
                                     run->workers[j].machine, run->mirrors[j], run->plan.size))
                return true;
        }
    }
    return false;
}

bool dispatch_in_parallel(Machine *machine)
{
    const hlspv_program *program = machine->program;
    const uint32_t *size = program->group_size;
    uint64_t group_work = (uint64_t)size[0] * size[1] * size[2] * program->step_count;
    uint64_t count = MIN(MIN(machine->state.thread_count, MOST_THREADS), machine->work_total);
    if (count < 2 || machine->work_total < LEAST_WORK / group_work || program->has_atomics ||
        machine->state.block_entries || !watch_allows_threads(machine))
        return false;

    ParallelRun run = {.machine = machine, .pool.limit = machine->state.most_bytes};
    bool is_done = mirror_plan(&run.plan, machine) && make_workers(&run, count) &&
                   run_rounds(&run, SLICE_WORK / group_work + 1) && !workers_conflict(&run);
    if (is_done)
        mirrors_merge(&run.plan, run.mirrors, run.worker_count);
    else
        machine->work_done = 0;
    for (uint32_t i = 0; i < run.worker_count; i++)
        machine_destroy(run.workers[i].machine);
    run_pool_free(&run.pool);
    return is_done || machine->record->is_raised; /* which it is if the run was cancelled */
}
