/* `hlspv batch`: runs the command lines of a list on all cores. Each command is a task. Its
 * messages are held back until the tasks before it have finished, so the output is the same with
 * any number of threads. */

#include "programs/cli/batch/batch.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "usage: hlspv batch [FLAGS] LIST [-- COMPILER FLAGS]\n"
    "\n"
    "Runs each line of LIST as the arguments of one hlspv command; the list - is standard input.\n"
    "A macro with several values makes a line into permutations, which the output's name tells "
    "apart:\n"
    "\n"
    "  -T ps_6_0 -D QUALITY={0,1,2} -D LIGHTS={1..8} lit.hlsl -Fo out/lit_{QUALITY}_{LIGHTS}.spv\n"
    "\n"
    "  -j N            use N threads; the default is one for each core\n"
    "  --shard I/N     do only every Nth compilation, starting with the Ith\n"
    "  --cache FOLDER  where to remember what is up to date; the default is LIST.cache\n"
    "  --into FOLDER   put the outputs that have relative paths under this folder\n"
    "  --force         compile everything, and remember nothing\n"
    "  --quiet         print diagnostics alone, with no progress or counts\n";

enum { PROGRESS_NANOSECONDS = 100000000 };

typedef struct {
    CommandList list;
    Claims claims;
    StringList extra;
    const char *cache, *folder; /* each may be null */
    uint32_t shard, shard_count;
    bool in_colour, shows_progress, is_quiet;
    Stamp compiler;
    uint64_t shown_at;
    uint64_t listed, started, compiled, current, failed;
    String latest_warnings;
    ExitStatus status;
} Batch;

typedef struct {
    char *command;
    uint64_t line_number, number; /* both count from 1 */
    bool follows_generator;       /* this task or an earlier one writes source text */
    String problem, messages, output;
    ExitStatus status;
    bool is_current;
} BatchTask;

static void free_task(BatchTask *task)
{
    free(task->command);
    string_free(&task->problem);
    string_free(&task->messages);
    string_free(&task->output);
    free(task);
}

/* Whether the command belongs to this shard. A line with --must-fail, or that begins with `run`,
 * belongs to none, since it is only there for `hlspv golden`. */
static bool is_in_shard(Batch *batch, const char *command)
{
    return !command_must_fail(command) && !command_after(command, "run") &&
           ++batch->listed % batch->shard_count == batch->shard % batch->shard_count;
}

static hlspv_job *start_job(const Batch *batch, const BatchTask *task)
{
    hlspv_job *job = command_job(task->command, &batch->extra);
    if (batch->folder)
        hlspv_set_output_folder(job, batch->folder);
    return job;
}

/* This is done in the list's order, so that it is always the later line that is refused. */
static void claim_outputs(Batch *batch, BatchTask *task)
{
    hlspv_job *plan = start_job(batch, task);
    hlspv_plan(plan);
    claims_add(&batch->claims, plan, (Claimant){task->command, task->line_number, task->number},
               &task->problem);
    task->follows_generator = batch->claims.generated.count > 0;
    hlspv_destroy(plan);
}

static void *next_task(void *user)
{
    Batch *batch = user;
    for (;;) {
        BatchTask *task = must_allocate_zeros(1, sizeof *task);
        task->command = command_list_next(&batch->list, &task->problem);
        task->line_number = batch->list.line_number;
        bool is_last = !task->command;
        if (!is_last && is_in_shard(batch, task->command)) {
            task->number = ++batch->started;
            claim_outputs(batch, task);
            return task;
        }
        free_task(task);
        if (is_last)
            return NULL;
    }
}

/* Writes the job's files. What it has for standard output is kept in the task, to be printed in
 * order. */
static void deliver_outputs(const hlspv_job *job, BatchTask *task)
{
    hlspv_output *files = NULL;
    size_t count = 0;
    const hlspv_output *output;
    for (size_t i = 0; (output = hlspv_output_at(job, i)) != NULL; i++) {
        if (output->path) {
            files = grow_array(files, count, sizeof *files);
            files[count++] = *output;
        } else {
            string_add(&task->output, output->bytes, output->size);
        }
    }
    if (!write_files(files, count, true, &task->messages))
        task->status = EXIT_USAGE;
    free(files);
}

static void compile(const Batch *batch, BatchTask *task, BuildRecord *record)
{
    hlspv_job *job = start_job(batch, task);
    hlspv_set_cache(job, record->view.worker->cache);
    record_watch(record, job);
    hlspv_add_defaults(job, batch->in_colour ? "-fcolor-diagnostics" : "");
    task->status = exit_status(hlspv_run(job));
    string_add(&task->messages, hlspv_messages(job), strlen(hlspv_messages(job)));
    deliver_outputs(job, task);
    if (task->status == EXIT_OK)
        record_save(record, job);
    hlspv_destroy(job);
}

static String whole_command(const Batch *batch, const BatchTask *task)
{
    String text = {0};
    string_add(&text, task->command, strlen(task->command));
    for (size_t i = 0; i < batch->extra.count; i++)
        string_print(&text, " \"%s\"", batch->extra.items[i]);
    if (batch->folder)
        string_print(&text, " --into \"%s\"", batch->folder);
    return text;
}

static void run_task(void *user, void *data, Worker *worker)
{
    const Batch *batch = user;
    BatchTask *task = data;
    if (task->problem.length) {
        task->status = EXIT_USAGE;
        return;
    }
    BuildRecord record = {
        .view = {worker, task->follows_generator ? &batch->claims : NULL, task->number},
        .folder = batch->cache,
        .command = whole_command(batch, task),
        .compiler = batch->compiler};
    task->is_current = record_is_current(&record);
    if (!task->is_current)
        compile(batch, task, &record);
    record_free(&record);
}

static void print_counts(const Batch *batch, const char *end)
{
    char *text = format_new("%s%" PRIu64 " compiled, %" PRIu64 " up to date, %" PRIu64 " failed%s",
                            batch->shows_progress ? ERASE_LINE : "", batch->compiled,
                            batch->current, batch->failed, end);
    print_errors(text);
    free(text);
}

static void print_messages(const Batch *batch, const BatchTask *task)
{
    String text = {0};
    string_print(&text, "%s%s%s:%" PRIu64 ":1: ", batch->shows_progress ? ERASE_LINE : "",
                 string_text(&task->messages), batch->list.path, task->line_number);
    if (task->problem.length)
        string_print(&text, "error: %s\n", task->problem.bytes);
    else
        string_print(&text, "note: in %s\n", task->command);
    print_errors(text.bytes);
    string_free(&text);
}

/* Permutations tend to have the same warnings, so a task's are left out if they equal the last that
 * were printed. */
static bool repeats_warnings(Batch *batch, const BatchTask *task)
{
    if (task->status != EXIT_OK)
        return false;
    bool repeats = strcmp(string_text(&batch->latest_warnings), task->messages.bytes) == 0;
    batch->latest_warnings.length = 0;
    string_add(&batch->latest_warnings, task->messages.bytes, task->messages.length);
    return repeats;
}

static void finish_task(void *user, void *data)
{
    Batch *batch = user;
    BatchTask *task = data;
    const char *problem = platform_print(STREAM_OUTPUT, task->output.bytes, task->output.length);
    if (problem) {
        string_print(&task->messages, "hlspv: error: cannot write to standard output: %s\n",
                     problem);
        task->status = EXIT_USAGE;
    }
    if ((task->messages.length || task->problem.length) && !repeats_warnings(batch, task))
        print_messages(batch, task);
    ++*(task->status ? &batch->failed : task->is_current ? &batch->current : &batch->compiled);
    batch->status = MAX(batch->status, task->status);
    free_task(task);

    if (batch->shows_progress && platform_now() - batch->shown_at > PROGRESS_NANOSECONDS) {
        batch->shown_at = platform_now();
        print_counts(batch, "");
    }
}

/* Shards may be counted from 0 or from 1: 0/N and N/N are the same one. */
static bool parse_shard(Batch *batch, const char *text)
{
    const char *slash = strchr(text, '/');
    if (!slash || !parse_count(slash + 1, UINT32_MAX, &batch->shard_count))
        return false;
    char *index = format_new("%.*s", (int)(slash - text), text);
    bool is_valid =
        strcmp(index, "0") == 0 || parse_count(index, batch->shard_count, &batch->shard);
    free(index);
    return is_valid;
}

static ExitStatus run_batch(Batch *batch, const Switches *switches, const char *shard,
                            bool is_forced)
{
    if (switches->operands.count != 1)
        return fail_with("'hlspv batch' takes one file, the list of command lines");
    if (!parse_shard(batch, shard))
        return fail_with("--shard takes I/N, such as 1/4, not '%s'", shard);
    const char *path = batch->list.path = switches->operands.items[0];
    bool is_input = strcmp(path, "-") == 0;
    if (!is_input && platform_examine(path).kind != FILE_REGULAR)
        return fail_with("cannot read '%s': no such file", path);

    char *beside_list = format_new("%s.cache", path);
    if (is_forced)
        batch->cache = NULL;
    else if (!batch->cache && !is_input)
        batch->cache = beside_list;
    batch->extra = switches->extra;
    batch->in_colour = wants_colour(STREAM_ERRORS);
    batch->shows_progress = !batch->is_quiet && platform_is_terminal(STREAM_ERRORS);
    batch->compiler = stamp_of_facts(platform_examine_program());
    batch->shown_at = platform_now();
    workload_run((Workload){next_task, run_task, finish_task, batch}, switches->thread_count);
    print_errors(string_text(&batch->list.errors));
    if (!batch->is_quiet)
        print_counts(batch, "\n");
    free(beside_list);
    return batch->list.errors.length ? EXIT_USAGE : batch->status;
}

ExitStatus batch_main(size_t count, char **arguments)
{
    Batch batch = {.list.writes = true};
    const char *shard = "1/1";
    bool is_forced = false;
    const Switch flags[] = {
        {"--shard", .text = &shard},
        {"--cache", .text = &batch.cache},
        {"--into", .text = &batch.folder},
        {"--force", .is_given = &is_forced},
        {"--quiet", .is_given = &batch.is_quiet},
        {0},
    };
    Switches switches = {.help = help, .switches = flags};
    ExitStatus status;
    if (switches_parse(&switches, count, arguments, &status))
        status = run_batch(&batch, &switches, shard, is_forced);
    switches_free(&switches);
    command_list_free(&batch.list);
    claims_free(&batch.claims);
    string_free(&batch.latest_warnings);
    return status;
}
