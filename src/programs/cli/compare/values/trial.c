/* One run of one module. It takes the steps of `hlspv run`, from the very arguments that a report
 * prints, so the printed command cannot drift from what was compared. */

#include "programs/cli/compare/values/contest.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_TRIAL_BYTES = 1 << 27, BYTES_FOR_A_STEP = 8, STEPS_FOR_A_DESCRIPTOR = 8 };
enum { STEPS_FOR_A_RUN = 2000, STEPS_FOR_A_WORD = 2, SMALL_GROUP = 64 };

/* A few waves are enough. Between them, the shapes give each axis of each id more than one value,
 * and tell a width from a height. */
static const struct {
    const char *small_groups, *large_groups, *storage, *pixels, *vertices, *instances;
} shapes[RUN_SHAPE_COUNT] = {
    {"2,2", "2", "16x16x2", "8x8", "24", "2"},
    {"1,2,2", "1,2", "12x36x3", "4x14", "10", "5"},
    {"4", "1,1,2", "40x10x2", "18x4", "60", "1"},
};

static void add_flag(StringList *arguments, const char *flag, const char *value)
{
    list_add(arguments, format_new("%s", flag));
    if (value)
        list_add(arguments, format_new("%s", value));
}

static void add_allowed(StringList *arguments, uint32_t checks)
{
    String words = {0};
    for (hlspv_fault_kind kind = HLSPV_FAULT_INDEX; kind <= HLSPV_FAULT_NON_UNIFORM; kind++) {
        if (!(checks >> kind & 1))
            string_print(&words, "%s%s", words.length ? "," : "", fault_word(kind));
    }
    add_flag(arguments, "--allow", checks ? words.bytes : "all");
    string_free(&words);
}

StringList trial_arguments(const Contest *contest, int side, uint32_t checks)
{
    const Contender *own = &contest->sides[side];
    uint64_t first_seed;
    read_decimal(contest->seeds, &first_seed);
    size_t shape = (size_t)(first_seed % COUNT_OF(shapes));
    StringList arguments = {0};
    add_flag(&arguments, "--seed", contest->seeds);
    if (own->loaded.compute) {
        bool is_small = contest->group_threads <= SMALL_GROUP;
        add_flag(&arguments, "--dispatch",
                 is_small ? shapes[shape].small_groups : shapes[shape].large_groups);
        add_flag(&arguments, "--size", shapes[shape].storage);
    } else if (own->loaded.pixel) {
        add_flag(&arguments, "--size", shapes[shape].pixels);
        add_flag(&arguments, "--depth", NULL);
    } else {
        add_flag(&arguments, "--vertices", shapes[shape].vertices);
        add_flag(&arguments, "--instances", shapes[shape].instances);
    }
    add_allowed(&arguments, checks);
    for (size_t i = 0; i < own->flags.count; i++)
        add_flag(&arguments, own->flags.items[i], NULL);
    return arguments;
}

/* Noise and the values of specialization constants are part of a program. Any other run can use the
 * one that is loaded. */
static bool get_program(Contest *contest, const Contender *own, ValueTrial *trial)
{
    RunSession *session = &trial->session;
    RunShader *shader = &session->shaders[session->shader_count++];
    *shader = own->loaded.shaders[0];
    trial->borrows_runner = !session->state.noise && !own->has_constants;
    if (trial->borrows_runner) {
        session->runner = own->loaded.runner;
        run_give_stage(session, shader);
        return true;
    }
    contest->work += shader->word_count * STEPS_FOR_A_WORD;
    return run_load_programs(session) &&
           hlspv_program_block_count(shader->program) == own->block_count;
}

static bool prepare(Contest *contest, int side, TrialTwist twist, ValueTrial *trial)
{
    RunSession *session = &trial->session;
    StringList arguments = trial_arguments(contest, side, twist.checks);
    bool is_parsed = run_parse(session, arguments.count, arguments.items);
    list_free(&arguments);
    session->seeded = &contest->seeded;
    hlspv_run_state *state = &session->state;
    state->thread_count = 1;
    state->most_bytes = MOST_TRIAL_BYTES;
    state->most_steps = contest->most_steps * (1 + twist.extra_steps);
    state->wave_size = twist.wave_size;
    state->noise = twist.noise;
    state->noise_seed = twist.noise_seed;
    return is_parsed && get_program(contest, &contest->sides[side], trial) &&
           run_choose_extents(session) && run_make_resources(session);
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
    bool is_ready = prepare(contest, side, twist, trial);
    contest->work += STEPS_FOR_A_RUN + session->data_size / BYTES_FOR_A_STEP +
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
    if (trial->borrows_runner)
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
