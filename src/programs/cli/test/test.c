/* `hlspv test`: compiles each file that has tests, runs them, and sums up. */

#include "programs/cli/test/test.h"

#include <stdlib.h>
#include <string.h>

static const char help[] =
    "usage: hlspv test [FLAGS] [COMPILER FLAGS] FILE_OR_FOLDER...\n"
    "\n"
    "Runs each TEST of <hlspv/test.h> on the CPU. The status is 1 if a test fails, a file does "
    "not\n"
    "compile, or no test is found. A comment '// hlspv: test FLAGS' at the top of a file gives it\n"
    "compiler flags of its own, after those of a file hlspv.flags in its folder or above.\n"
    "\n"
    "  --filter PATTERN  only the tests with this in their FILE:NAME; * stands for anything\n"
    "  --junit FILE      write the results as JUnit XML\n"
    "  --wave-size N     the lanes of a wave, from 4 to 128; the default is 32\n"
    "  --allow KIND      go on past a kind of fault, as 'hlspv run' does\n"
    "  --max-steps N     fail a test once a wave has run N instructions\n"
    "  --max-memory MB   fail a test that needs more memory\n"
    "  -j N              test N files at once; the default is one for each core\n";

typedef struct {
    const char *junit;
    StringList filters, compiler_flags;
    hlspv_run_state settings;
    TestSources sources;
    size_t next, passed, failed, uncompiled;
    ExitStatus status;
    JunitSuite results;
} TestRun;

/* The work on one source. */
typedef struct {
    const TestSource *source;
    String output, messages;
    size_t passed, failed;
    bool is_compiled;
    ExitStatus status;
    JunitSuite results;
} TestTask;

/* A reader for a job that runs in the working folder. A path in a comment's flags starts from the
 * shader's folder instead, so that is tried first. */
static hlspv_answer seek_beside(void *user, hlspv_job *job, const hlspv_file_request *request)
{
    const TestSource *source = user;
    const char *path = request->joined_path;
    char *folder = format_new("%.*s", (int)(path_name(source->path) - source->path), source->path);
    char *beside = format_new("%s%s", folder, path);
    bool is_from_flag = request->includer || strcmp(request->name, source->path) != 0;
    hlspv_set_folder(job,
                     is_from_flag && platform_examine(beside).kind == FILE_REGULAR ? folder : "");
    free(beside);
    free(folder);
    return HLSPV_FILE_ON_DISK;
}

static hlspv_job *start_job(const TestRun *run, const TestSource *source, hlspv_cache *cache)
{
    hlspv_job *job = hlspv_create(NULL);
    hlspv_add_defaults(job, run_compiler_defaults);
    hlspv_add_command_line(job, "test");
    hlspv_add_command_line(job, source->project_flags);
    hlspv_add_command_line(job, source->flags);
    hlspv_add_arguments(job, run->compiler_flags.count,
                        (const char *const *)run->compiler_flags.items);
    hlspv_add_arguments(job, 2, (const char *[]){"--", source->path});
    if (source->flags[0])
        hlspv_set_reader(job, seek_beside, (void *)source);
    if (run->sources.count > 1)
        hlspv_set_cache(job, cache);
    return job;
}

static void run_entry(const TestRun *run, TestTask *task, const TestEntry *test)
{
    const TestSource *source = task->source;
    char *title = format_new("%s:%s", source->label, test->name);
    if (filters_select(&run->filters, title) &&
        !test_belongs_elsewhere(&run->sources, source, test->file)) {
        TestLog log = test_execute(test, &run->settings);
        string_print(&task->output, "%s", string_text(&log.text));
        if (log.failure)
            string_print(&task->output, "FAILED %s\n", title);
        task->failed += log.failure != NULL;
        task->passed += log.failure == NULL;
        junit_add_case(&task->results, source->label, test->name, log.failure,
                       string_text(&log.text));
        test_log_free(&log);
    }
    free(title);
}

/* The job's first module is the library of all the tests. */
static void run_entries(const TestRun *run, TestTask *task, const hlspv_job *job)
{
    for (size_t i = 1; hlspv_module_at(job, i) && !platform_is_interrupted(); i++) {
        TestEntry test = test_entry_read(hlspv_module_at(job, i));
        run_entry(run, task, &test);
        free(test.name);
    }
    if (!hlspv_module_at(job, 1) && task->source->is_named) {
        string_print(&task->messages, "hlspv: error: '%s' has no TEST\n", task->source->label);
        task->status = EXIT_FAILED;
    }
}

static void test_source(void *user, void *work, Worker *worker)
{
    const TestRun *run = user;
    TestTask *task = work;
    hlspv_job *job = start_job(run, task->source, worker->cache);
    task->status = exit_status(hlspv_run(job));
    task->is_compiled = task->status == EXIT_OK;
    string_print(&task->messages, "%s", hlspv_messages(job));
    if (task->is_compiled) {
        run_entries(run, task, job);
    } else {
        string_print(&task->output, "FAILED %s, which does not compile\n", task->source->label);
        junit_add_case(&task->results, task->source->label, "compiles", "it does not compile",
                       hlspv_messages(job));
    }
    hlspv_destroy(job);
}

static void *next_source(void *user)
{
    TestRun *run = user;
    if (run->next == run->sources.count)
        return NULL;
    TestTask *task = must_allocate_zeros(1, sizeof *task);
    task->source = &run->sources.items[run->next++];
    return task;
}

static void worsen(TestRun *run, ExitStatus status)
{
    run->status = MAX(run->status, status);
}

static void finish_source(void *user, void *work)
{
    TestRun *run = user;
    TestTask *task = work;
    print_errors(string_text(&task->messages));
    worsen(run, print_output(string_text(&task->output)));
    worsen(run, task->failed ? EXIT_FAILED : task->status);
    run->passed += task->passed;
    run->failed += task->failed;
    run->uncompiled += !task->is_compiled;
    string_print(&run->results.cases, "%s", string_text(&task->results.cases));
    run->results.count += task->results.count;
    run->results.failures += task->results.failures;
    string_free(&task->output);
    string_free(&task->messages);
    string_free(&task->results.cases);
    free(task);
}

static void conclude(TestRun *run)
{
    if (!run->results.count && run->status == EXIT_OK) {
        fail_with("no test was found\n  help: %s",
                  run->filters.count ? "none matches the filter"
                                     : "include <hlspv/test.h>, and write TEST(name) { ... }");
        worsen(run, EXIT_FAILED);
    }
    String text = {0};
    string_print(&text, "%zu passed, %zu failed", run->passed, run->failed);
    if (run->uncompiled)
        string_print(&text, ", %zu file%s did not compile", run->uncompiled,
                     run->uncompiled == 1 ? "" : "s");
    string_print(&text, "\n");
    worsen(run, print_output(text.bytes));
    string_free(&text);
    if (run->junit && !junit_write(&run->results, run->junit))
        worsen(run, EXIT_USAGE);
}

/* Only the compiler knows which of its flags take a value, so it is asked whether the word would
 * be the file to compile after these flags. */
static bool is_path(const StringList *flags, const char *word)
{
    hlspv_job *job = hlspv_create(NULL);
    hlspv_add_command_line(job, "test");
    hlspv_add_arguments(job, flags->count, (const char *const *)flags->items);
    hlspv_add_arguments(job, 1, &word);
    hlspv_plan(job);
    bool result = hlspv_source_at(job, 0) != NULL;
    hlspv_destroy(job);
    return result;
}

static void read_operands(TestRun *run, const Switches *switches, String *errors)
{
    size_t paths = 0;
    for (size_t i = 0; i < switches->operands.count; i++) {
        const char *word = switches->operands.items[i];
        bool may_be_flag = word[0] == '-' || word[0] == '@' || run->compiler_flags.count;
        if (may_be_flag && !is_path(&run->compiler_flags, word)) {
            list_add(&run->compiler_flags, format_new("%s", word));
        } else {
            test_sources_add(&run->sources, word, errors);
            paths++;
        }
    }
    for (size_t i = 0; i < switches->extra.count; i++)
        list_add(&run->compiler_flags, format_new("%s", switches->extra.items[i]));

    hlspv_job *job =
        start_job(run, &(TestSource){.path = "-", .flags = "", .project_flags = ""}, NULL);
    if (hlspv_plan(job) != HLSPV_OK)
        string_print(errors, "%s", hlspv_messages(job));
    else if (!paths)
        string_print(errors, "hlspv: error: 'hlspv test' takes a file or a folder\n");
    hlspv_destroy(job);
}

static ExitStatus run_tests(TestRun *run, const Switches *switches, const RunnerFlags *flags)
{
    String errors = {0};
    if (runner_flags_apply(flags, &run->settings, &errors))
        read_operands(run, switches, &errors);
    print_errors(string_text(&errors));
    bool is_misused = errors.length > 0;
    string_free(&errors);
    if (is_misused)
        return EXIT_USAGE;
    size_t threads = MIN(switches->thread_count, MAX(run->sources.count, 1));
    workload_run((Workload){next_source, test_source, finish_source, run}, (uint32_t)threads);
    conclude(run);
    return run->status;
}

ExitStatus test_main(size_t count, char **arguments)
{
    TestRun run = {.results.command = "test"};
    RunnerFlags runner = {0};
    const Switch flags[] = {
        {"--filter", .texts = &run.filters},
        {"--junit", .text = &run.junit},
        {"--wave-size", .text = &runner.wave_size},
        {"--allow", .texts = &runner.allowed},
        {"--max-steps", .text = &runner.most_steps},
        {"--max-memory", .text = &runner.most_memory},
        {0},
    };
    Switches switches = {.help = help, .switches = flags, .keeps_other_flags = true};
    ExitStatus status;
    if (switches_parse(&switches, count, arguments, &status))
        status = run_tests(&run, &switches, &runner);
    switches_free(&switches);
    list_free(&runner.allowed);
    list_free(&run.filters);
    list_free(&run.compiler_flags);
    test_sources_free(&run.sources);
    string_free(&run.results.cases);
    return status;
}
