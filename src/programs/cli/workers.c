/* Runs tasks on several threads, and reports on them in order. A fixed window bounds how far the
 * threads run ahead of the slowest task, so memory does not grow with the number of tasks. */

#include "programs/cli/cli.h"

enum { WINDOW = 1024 };

typedef struct Pool {
    Workload workload;
    void *done[WINDOW]; /* tasks that wait for their turn to finish */
    uint64_t started, finished;
    bool is_exhausted;
} Pool;

static void *take_task(Pool *pool, Monitor *monitor)
{
    while (pool->started - pool->finished == WINDOW)
        monitor_wait(monitor);
    void *task = pool->is_exhausted ? NULL : pool->workload.next(pool->workload.user);
    pool->is_exhausted = !task;
    return task;
}

static void finish_in_order(Pool *pool, Monitor *monitor)
{
    for (void **slot; *(slot = &pool->done[pool->finished % WINDOW]); pool->finished++) {
        pool->workload.finish(pool->workload.user, *slot);
        *slot = NULL;
    }
    monitor_wake_all(monitor);
}

void worker_await(const Worker *worker, uint64_t count)
{
    while (worker->pool->finished < count)
        monitor_wait(worker->monitor);
}

static void run_worker(void *user, Monitor *monitor)
{
    Pool *pool = user;
    Worker worker = {.cache = hlspv_cache_create(NULL), .monitor = monitor, .pool = pool};
    monitor_enter(monitor);
    for (void *task; (task = take_task(pool, monitor)) != NULL;) {
        uint64_t number = pool->started++;
        monitor_leave(monitor);
        pool->workload.work(pool->workload.user, task, &worker);
        bool is_interrupted = platform_is_interrupted();
        monitor_enter(monitor);
        pool->is_exhausted |= is_interrupted;
        pool->done[number % WINDOW] = task;
        finish_in_order(pool, monitor);
    }
    monitor_leave(monitor);
    hlspv_cache_destroy(worker.cache);
    hash_map_free(&worker.stamps);
}

void workload_run(Workload workload, uint32_t thread_count)
{
    Pool pool = {.workload = workload};
    platform_defer_interrupts();
    platform_run_threads(thread_count, run_worker, &pool);
    platform_allow_interrupts();
}
