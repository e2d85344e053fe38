/* One run of one module. It takes the steps of `hlspv run`, from the very arguments that a report
 * prints, so the printed command cannot drift from what was compared. */

#include "programs/cli/compare/values/contest.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_TRIAL_BYTES = 1 << 27, BYTES_FOR_A_STEP = 8, STEPS_FOR_A_DESCRIPTOR = 8 };

StringList trial_arguments(const Contest *contest, int side)
{
    StringList arguments = {0};
    list_add(&arguments, format_new("--seed"));
    list_add(&arguments, format_new("%s", contest->seeds));
    const StringList *flags = &contest->sides[side].flags;
    for (size_t i = 0; i < flags->count; i++)
        list_add(&arguments, format_new("%s", flags->items[i]));
    return arguments;
}

static const hlspv_program *noisy_program(Contender *contender)
{
    const RunShader *shader = contender->loaded.shaders;
    if (!contender->noisy) {
        hlspv_runner_expect_noise(contender->loaded.runner);
        contender->noisy = hlspv_runner_load(contender->loaded.runner, shader->words,
                                             shader->word_count, shader->entry, NULL, 0);
    }
    return contender->noisy;
}

static bool prepare(Contest *contest, int side, TrialTwist twist, RunSession *session)
{
    Contender *contender = &contest->sides[side];
    session->runner = contender->loaded.runner;
    RunShader *shader = &session->shaders[session->shader_count++];
    *shader = contender->loaded.shaders[0];
    if (twist.noise)
        shader->program = noisy_program(contender);
    if (!shader->program)
        return false;
    run_give_stage(session, shader);

    StringList arguments = trial_arguments(contest, side);
    bool is_parsed = run_parse(session, arguments.count, arguments.items);
    list_free(&arguments);
    hlspv_run_state *state = &session->state;
    state->thread_count = 1;
    state->most_bytes = MOST_TRIAL_BYTES;
    state->most_steps = contest->most_steps * (1 + twist.extra_steps);
    state->allowed &= ~twist.checks;
    state->wave_size = twist.wave_size;
    state->noise = twist.noise;
    state->noise_seed = twist.noise_seed;
    return is_parsed && run_choose_extents(session) && run_make_resources(session);
}

/* An image of a narrow format holds its first values rounded, so those are read back first. */
static void keep_first_values(ValueTrial *trial)
{
    RunSession *session = &trial->session;
    run_download(session);
    trial->before =
        run_keep(session, must_allocate_zeros(session->resource_count + 1, sizeof *trial->before));
    for (size_t i = 0; i < session->resource_count; i++) {
        const RunResource *resource = session->resources[i];
        if (resource->is_written && resource->bytes)
            trial->before[i] = run_keep(session, memcpy(must_reallocate(NULL, resource->size + 1),
                                                        resource->bytes, resource->size));
    }
}

void trial_run(Contest *contest, int side, TrialTwist twist, ValueTrial *trial)
{
    *trial = (ValueTrial){.fault = HLSPV_FAULT_REFUSED};
    RunSession *session = &trial->session;
    bool is_ready = prepare(contest, side, twist, session);
    contest->work += session->data_size / BYTES_FOR_A_STEP +
                     session->state.descriptor_count * STEPS_FOR_A_DESCRIPTOR;
    if (!is_ready)
        return;
    const hlspv_program *program = session->shaders->program;
    uint32_t block_count = hlspv_program_block_count(program);
    trial->block_entries = session->state.block_entries =
        run_keep(session, must_allocate_zeros(block_count + 1, sizeof(uint64_t)));
    keep_first_values(trial);
    session->is_silent = true;
    trial->has_ended = run_execute(session);
    const hlspv_fault *fault = hlspv_runner_fault(session->runner);
    if (fault)
        trial->fault = fault->kind;
    run_download(session);
    for (uint32_t i = 0; i < block_count; i++)
        contest->work += trial->block_entries[i] * hlspv_program_block_size(program, i);
}

void trial_free(ValueTrial *trial)
{
    trial->session.runner = NULL;
    run_session_free(&trial->session);
    string_free(&trial->session.outcome.errors);
}

void print_failure(String *text, const RunSession *session)
{
    static const char marker[] = "error: ";
    const char *errors = string_text(&session->outcome.errors), *message = strstr(errors, marker);
    message = message ? message + strlen(marker) : errors;
    string_add(text, message, strcspn(message, "\n"));
}
