/* `hlspv batch`: runs the command lines of a list on all cores. */

#include "cli/batch.h"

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

#define ERASE_LINE "\r\033[K"

typedef struct {
    CommandList list;
    Claims claims;
    StringList extra;
    const char *cache, *folder; /* each may be null */
    uint32_t shard, shard_count;
    bool in_colour, shows_progress, is_quiet;
    uint64_t started_at, shown_at;
    uint64_t listed, compiled, current, failed;
    String latest_warnings;
    ExitStatus status;
} Batch;

typedef struct {
    char *command;
    uint64_t line_number;
    String problem, messages, output;
    ExitStatus status;
    bool is_current;
} Task;

static void free_task(Task *task)
{
    free(task->command);
    string_free(&task->problem);
    string_free(&task->messages);
    string_free(&task->output);
    free(task);
}

/* A line that is meant to fail is only there for `hlspv golden`. */
static bool is_ours(Batch *batch, const char *command)
{
    return !command_must_fail(command) &&
           ++batch->listed % batch->shard_count == batch->shard % batch->shard_count;
}

/* This is done in the list's order, so that it is always the later line that is refused. */
static void claim_outputs(Batch *batch, Task *task)
{
    hlspv_job *plan = command_job(task->command, &batch->extra);
    hlspv_plan(plan);
    claims_add(&batch->claims, plan, task->command, task->line_number, &task->problem);
    hlspv_destroy(plan);
}

static void *next_task(void *user)
{
    Batch *batch = user;
    for (;;) {
        Task *task = must_allocate_zeros(1, sizeof *task);
        task->command = command_list_next(&batch->list, &task->problem);
        task->line_number = batch->list.line_number;
        bool is_last = !task->command;
        if (!is_last && is_ours(batch, task->command)) {
            claim_outputs(batch, task);
            return task;
        }
        free_task(task);
        if (is_last)
            return NULL;
    }
}

/* What is printed waits in the task for its turn. Gives the paths of the files that it writes. */
static StringList deliver_outputs(const Batch *batch, const hlspv_job *job, Task *task)
{
    hlspv_output *files = NULL;
    StringList paths = {0};
    const hlspv_output *output;
    for (size_t i = 0; (output = hlspv_output_at(job, i)) != NULL; i++) {
        if (!output->path) {
            string_add(&task->output, output->bytes, output->size);
            continue;
        }
        bool moves = batch->folder && !path_is_absolute(output->path);
        char *path =
            format_new("%s%s%s", moves ? batch->folder : "", moves ? "/" : "", output->path);
        files = grow_array(files, paths.count, sizeof *files);
        files[paths.count] = (hlspv_output){path, output->bytes, output->size, output->kind};
        list_add(&paths, path);
    }
    if (!write_files(files, paths.count, true, &task->messages))
        task->status = EXIT_USAGE;
    free(files);
    return paths;
}

static void compile(const Batch *batch, Task *task, const char *key, hlspv_cache *cache)
{
    hlspv_job *job = command_job(task->command, &batch->extra);
    hlspv_set_cache(job, cache);
    hlspv_add_defaults(job, batch->in_colour ? "-fcolor-diagnostics" : "");
    task->status = exit_status(hlspv_run(job));
    string_add(&task->messages, hlspv_messages(job), strlen(hlspv_messages(job)));
    StringList written = deliver_outputs(batch, job, task);
    /* What was printed, or not kept at all, is never up to date. */
    if (batch->cache && task->status == EXIT_OK && written.count && !task->output.bytes)
        record_save(batch->cache, key, job, &written, batch->started_at);
    list_free(&written);
    hlspv_destroy(job);
}

static void run_task(void *user, void *data, hlspv_cache *cache)
{
    const Batch *batch = user;
    Task *task = data;
    if (task->problem.length) {
        task->status = EXIT_USAGE;
        return;
    }
    String key = {0};
    string_add(&key, task->command, strlen(task->command));
    for (size_t i = 0; i < batch->extra.count; i++)
        string_print(&key, " \"%s\"", batch->extra.items[i]);
    if (batch->folder)
        string_print(&key, " --into \"%s\"", batch->folder);
    task->is_current = batch->cache && record_is_current(batch->cache, key.bytes);
    if (!task->is_current)
        compile(batch, task, key.bytes, cache);
    string_free(&key);
}

static void print_counts(const Batch *batch, const char *end)
{
    char *text = format_new("%s%" PRIu64 " compiled, %" PRIu64 " up to date, %" PRIu64 " failed%s",
                            batch->shows_progress ? ERASE_LINE : "", batch->compiled,
                            batch->current, batch->failed, end);
    print_errors(text);
    free(text);
}

static void print_messages(const Batch *batch, const Task *task)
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

/* Permutations tend to have the same warnings, and once is enough. */
static bool repeats_warnings(Batch *batch, const Task *task)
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
    Task *task = data;
    const char *problem = platform_print(STREAM_OUTPUT, task->output.bytes, task->output.length);
    if (problem) {
        string_print(&task->messages, "hlspv: error: cannot write to standard output: %s\n",
                     problem);
        task->status = EXIT_USAGE;
    }
    if ((task->messages.length || task->problem.length) && !repeats_warnings(batch, task))
        print_messages(batch, task);
    ++*(task->status ? &batch->failed : task->is_current ? &batch->current : &batch->compiled);
    batch->status = task->status > batch->status ? task->status : batch->status;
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
        return complain("'hlspv batch' takes one file, the list of command lines");
    if (!parse_shard(batch, shard))
        return complain("--shard takes I/N, such as 1/4, not '%s'", shard);
    const char *path = batch->list.path = switches->operands.items[0];
    bool is_input = strcmp(path, "-") == 0;
    if (!is_input && platform_examine(path).kind != FILE_REGULAR)
        return complain("cannot read '%s': no such file", path);

    char *beside_list = format_new("%s.cache", path);
    if (is_forced)
        batch->cache = NULL;
    else if (!batch->cache && !is_input)
        batch->cache = beside_list;
    batch->extra = switches->extra;
    batch->in_colour = wants_colour(STREAM_ERRORS);
    batch->shows_progress = !batch->is_quiet && platform_is_terminal(STREAM_ERRORS);
    batch->started_at = batch->shown_at = platform_now();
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
    free(batch.claims.slots);
    string_free(&batch.latest_warnings);
    return status;
}
