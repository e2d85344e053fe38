/* Makes the runner's calls on a stack that has room for them. */

#include "glue.h"

typedef struct {
    hlspv_runner *runner;
    const uint32_t *words;
    size_t word_count;
    const char *entry;
    const hlspv_specialization *constants;
    size_t constant_count;
    const hlspv_program **program;
} GlueLoad;

typedef struct {
    hlspv_runner *runner;
    const hlspv_run_state *state;
    const hlspv_program *program;
    const uint32_t *groups;
    const hlspv_run_draw *draw;
} GlueRun;

static void load(void *argument)
{
    const GlueLoad *call = argument;
    *call->program = hlspv_runner_load(call->runner, call->words, call->word_count, call->entry,
                                       call->constants, call->constant_count);
}

static void run(void *argument)
{
    const GlueRun *call = argument;
    if (call->draw)
        hlspv_runner_draw(call->runner, call->draw, call->state);
    else
        hlspv_runner_dispatch(call->runner, call->program, call->state, call->groups[0],
                              call->groups[1], call->groups[2]);
}

bool glue_load(hlspv_runner *runner, const uint32_t *words, size_t word_count, const char *entry,
               const hlspv_specialization *constants, size_t constant_count,
               const hlspv_program **program)
{
    GlueLoad call = {runner, words, word_count, entry, constants, constant_count, program};
    return call_with_room(load, &call);
}

bool glue_dispatch(hlspv_runner *runner, const hlspv_program *program, const hlspv_run_state *state,
                   const uint32_t groups[3])
{
    return call_with_room(run, &(GlueRun){runner, state, program, groups, NULL});
}

bool glue_draw(hlspv_runner *runner, const hlspv_run_draw *draw, const hlspv_run_state *state)
{
    return call_with_room(run, &(GlueRun){runner, state, NULL, NULL, draw});
}

int glue_is_cancelled(void *user, uint64_t done, uint64_t total)
{
    (void)done;
    (void)total;
    return *(const volatile int *)user;
}
