/* Loads two modules, runs them on one set of inputs after another, and keeps the gravest
 * difference. contest.h lists the parts. */

#include "programs/cli/compare/values/contest.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { STEPS_OF_A_WAVE = 100 * 1000, STEPS_OF_A_GROUP = 300 * 1000, PATIENCE = 15 };
enum { WAVE_LANES = 32 };

static const char *const side_names[] = {"the first", "the second"};

static bool load_side(Contest *contest, int side, const ValueModule *module, String *reason)
{
    Contender *contender = &contest->sides[side];
    RunSession *session = &contender->loaded;
    uint32_t *words = run_keep(session, must_allocate_zeros(module->word_count + 1, sizeof *words));
    if (module->word_count)
        memcpy(words, module->words, module->word_count * sizeof *words);
    session->shaders[session->shader_count++] = (RunShader){
        .words = words, .word_count = module->word_count, .entry = module->entry, .reflection = ""};
    if (!run_load_programs(session)) {
        print_failure(reason, session);
        return false;
    }
    contender->block_count = hlspv_program_block_count(session->shaders->program);
    contender->is_reached = run_keep(session, must_allocate_zeros(contender->block_count + 1, 1));
    return true;
}

static void limit_steps(Contest *contest)
{
    const RunShader *compute = contest->sides[0].loaded.compute;
    uint32_t size[3] = {1, 1, 1};
    if (compute)
        hlspv_program_group_size(compute->program, size);
    contest->group_threads = (uint64_t)size[0] * size[1] * size[2];
    uint64_t waves = round_up(contest->group_threads, WAVE_LANES) / WAVE_LANES;
    contest->most_steps = MIN(STEPS_OF_A_WAVE, STEPS_OF_A_GROUP / MAX(waves, 1) + 1);
}

static bool set_up(Contest *contest, const ValueModule modules[2], String *reason)
{
    if (!load_side(contest, 0, &modules[0], reason) || !load_side(contest, 1, &modules[1], reason))
        return false;
    if (hlspv_program_model(contest->sides[0].loaded.shaders->program) !=
        hlspv_program_model(contest->sides[1].loaded.shaders->program)) {
        string_print(reason, "they are of different stages");
        return false;
    }
    for (int side = 0; side < 2; side++) {
        if (modules[side].entry)
            list_add(&contest->sides[side].flags, format_new("-E%s", modules[side].entry));
    }
    limit_steps(contest);
    pair_variables(contest);
    return true;
}

static void keep_arguments(const Contest *contest, uint32_t checks, ValueComparison *comparison)
{
    for (int side = 0; side < 2; side++) {
        list_free(&comparison->arguments[side]);
        comparison->arguments[side] = trial_arguments(contest, side, checks);
    }
}

static void keep_judgement(const Contest *contest, const GapJudgement *judgement,
                           const ValueTrial trials[2], ValueComparison *comparison)
{
    comparison->verdict = judgement->verdict;
    describe_gap(&judgement->example, trials, comparison);
    keep_arguments(contest, 0, comparison);
    string_free(&comparison->reason);
    if (judgement->verdict == VALUES_ROUNDING)
        string_print(&comparison->reason, "rounding alone moves it as far");
    else if (judgement->verdict == VALUES_UNDEFINED)
        string_print(&comparison->reason, "it is undefined, since %s module %s",
                     side_names[judgement->side], judgement->cause);
    else if (judgement->cause)
        string_print(&comparison->reason, "only %s module %s", side_names[judgement->side],
                     judgement->cause);
}

static void compare_trials(Contest *contest, const ValueTrial trials[2],
                           ValueComparison *comparison)
{
    ValueGaps gaps = find_gaps(contest, trials);
    comparison->run_count++;
    /* A NaN swallows any change, and what is written beside many is often just a constant alpha. */
    if (gaps.numbers > gaps.nans)
        comparison->verdict = MAX(comparison->verdict, VALUES_EQUAL);
    GapJudgement judgement = gaps.count ? judge_gaps(contest, &gaps) : (GapJudgement){0};
    if (judgement.verdict > comparison->verdict)
        keep_judgement(contest, &judgement, trials, comparison);
    free(gaps.items);
}

/* Why runs did not end. Inputs on which neither ends tell nothing, but if only one ends, then the
 * two are not known to be equal. */
typedef struct {
    String of_both, of_one;
} Stoppages;

static void note_stoppage(const Contest *contest, const ValueTrial trials[2], Stoppages *stoppages)
{
    int side = trials[0].has_ended;
    bool is_alone = trials[!side].has_ended;
    String *text = is_alone ? &stoppages->of_one : &stoppages->of_both;
    if (text->length)
        return;
    if (is_alone)
        string_print(text, "with --seed %s, only %s module stops: ", contest->seeds,
                     side_names[side]);
    print_failure(text, &trials[side].session);
}

/* The difference is that one of two runs with these checks stopped, and the other did not. */
static void keep_fault(const Contest *contest, uint32_t checks, const ValueTrial trials[2],
                       ValueComparison *comparison)
{
    int faulty = trials[0].has_ended;
    value_comparison_free(comparison);
    comparison->verdict = VALUES_DIFFERENT;
    string_print(&comparison->reason, "only %s module stops: ", side_names[faulty]);
    print_failure(&comparison->reason, &trials[faulty].session);
    string_print(&comparison->output, "the run");
    string_print(&comparison->values[faulty], "stopped");
    string_print(&comparison->values[!faulty], "finished");
    keep_arguments(contest, checks, comparison);
    if (trials[faulty].fault == HLSPV_FAULT_LIMIT)
        list_add(&comparison->arguments[faulty],
                 format_new("--max-steps=%" PRIu64, trials[faulty].session.state.most_steps));
}

/* The runner drops a write by a bad index, and runs threads in one order. A GPU does neither, so
 * equal outputs prove nothing if only one module has such a fault. These runs are few, and do not
 * count against the search's budget. */
static void seek_lone_fault(Contest *contest, uint32_t checks, ValueComparison *comparison)
{
    if (comparison->verdict == VALUES_DIFFERENT)
        return;
    ValueTrial trials[2];
    uint64_t work = contest->work;
    for (int side = 0; side < 2; side++)
        trial_run(contest, side, (TrialTwist){.checks = checks, .extra_steps = PATIENCE},
                  &trials[side]);
    contest->work = work;
    int side = trials[0].has_ended;
    if (trials[0].has_ended != trials[1].has_ended && checks >> trials[side].fault & 1 &&
        answers_for_faults(contest, side))
        keep_fault(contest, checks, trials, comparison);
    trial_free(&trials[0]);
    trial_free(&trials[1]);
}

static void try_seeds(Contest *contest, SeedSearch *search, Stoppages *stoppages,
                      ValueComparison *comparison)
{
    ValueTrial trials[2];
    for (int side = 0; side < 2; side++)
        trial_run(contest, side, (TrialTwist){0}, &trials[side]);
    /* One module may simply take more steps than the other. */
    int slow = trials[0].has_ended;
    if (trials[0].has_ended != trials[1].has_ended && trials[slow].fault == HLSPV_FAULT_LIMIT) {
        trial_free(&trials[slow]);
        trial_run(contest, slow, (TrialTwist){.extra_steps = PATIENCE}, &trials[slow]);
    }
    if (trials[0].has_ended && trials[1].has_ended) {
        search_learn(search, contest, trials);
        compare_trials(contest, trials, comparison);
        bool is_novel = search->tried <= RUN_SHAPE_COUNT || search->last_fruitful == search->tried;
        if (is_novel)
            seek_lone_fault(contest, 1U << HLSPV_FAULT_INDEX, comparison);
        if (is_novel && contest->sides[0].loaded.compute)
            seek_lone_fault(contest, CHECKS_OF_THREADS, comparison);
        search->has_doubt = comparison->verdict >= VALUES_ROUNDING;
    } else if (trials[!slow].has_ended && trials[slow].fault == HLSPV_FAULT_LIMIT &&
               answers_for_faults(contest, slow)) {
        keep_fault(contest, 0, trials, comparison);
    } else {
        note_stoppage(contest, trials, stoppages);
    }
    trial_free(&trials[0]);
    trial_free(&trials[1]);
    seeded_bytes_free(&contest->seeded);
}

static void conclude(const Stoppages *stoppages, ValueComparison *comparison)
{
    if (stoppages->of_one.length && comparison->verdict < VALUES_UNDEFINED) {
        value_comparison_free(comparison);
        comparison->verdict = VALUES_UNCHECKED;
        string_print(&comparison->reason, "%s", stoppages->of_one.bytes);
    } else if (comparison->verdict == VALUES_UNCHECKED) {
        string_print(&comparison->reason, "%s",
                     comparison->run_count
                         ? "it wrote nothing, or mostly NaNs, on the inputs that were tried"
                         : string_text(&stoppages->of_both));
    }
}

static void hold_contest(Contest *contest, ValueComparison *comparison)
{
    SeedSearch search;
    Stoppages stoppages = {0};
    search_begin(&search, contest);
    while (comparison->verdict != VALUES_DIFFERENT &&
           (contest->seeds = search_next(&search, contest)) != NULL) {
        try_seeds(contest, &search, &stoppages, comparison);
        free(contest->seeds);
    }
    /* A shader may be long whatever its inputs are, so it gets one long run. */
    if (!comparison->run_count && comparison->verdict != VALUES_DIFFERENT) {
        contest->most_steps *= 1 + PATIENCE;
        string_free(&stoppages.of_both);
        contest->seeds = format_new("0");
        try_seeds(contest, &search, &stoppages, comparison);
        free(contest->seeds);
    }
    conclude(&stoppages, comparison);
    list_free(&search.fruitful);
    string_free(&stoppages.of_both);
    string_free(&stoppages.of_one);
}

ValueComparison values_compare(const ValueModule modules[2], bool excuses_first)
{
    ValueComparison comparison = {0};
    Contest contest = {.excuses_first = excuses_first};
    if (set_up(&contest, modules, &comparison.reason))
        hold_contest(&contest, &comparison);
    for (int side = 0; side < 2; side++) {
        Contender *contender = &contest.sides[side];
        count_coverage(contender, &comparison.reached[side], &comparison.total[side]);
        list_free(&contender->flags);
        run_session_free(&contender->loaded);
        string_free(&contender->loaded.outcome.errors);
    }
    return comparison;
}

void value_comparison_free(ValueComparison *comparison)
{
    string_free(&comparison->reason);
    string_free(&comparison->output);
    for (int side = 0; side < 2; side++) {
        string_free(&comparison->values[side]);
        list_free(&comparison->arguments[side]);
    }
}
