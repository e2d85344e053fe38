/* Runs DXC. Each run has a scratch folder of its own, which holds all that it writes, and is gone
 * when the run ends. */

#include "platform/process.h"
#include "programs/cli/compare/compare.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_LOG = 16 << 10, GREETING_SECONDS = 10 };

/* A script around DXC exits with this plus the signal that ended DXC. */
enum { SHELL_SIGNALS = 128 };

typedef struct {
    char *folder;
    StringList arguments;
    ProcessResult result;
    char log[LONGEST_LOG + 1]; /* the start of what it printed */
    String errors;
} DxcRun;

static bool begin_run(DxcRun *run, const DxcCommand *dxc)
{
    const char *problem = platform_make_scratch_folder(&run->folder);
    if (problem) {
        string_print(&run->errors, "hlspv: error: cannot make the temporary folder '%s': %s\n",
                     run->folder ? run->folder : "", problem);
        free(run->folder);
        run->folder = NULL;
    }
    list_add(&run->arguments, format_new("%s", dxc->program));
    return !problem;
}

/* Returns the argument, which is the path of a file in the scratch folder. */
static const char *add_scratch_file(DxcRun *run, const char *name)
{
    list_add(&run->arguments, format_new("%s%c%s", run->folder, NATIVE_SEPARATOR, name));
    return run->arguments.items[run->arguments.count - 1];
}

static bool execute(DxcRun *run, uint32_t seconds)
{
    char *log = format_new("%s/log", run->folder);
    list_add(&run->arguments, NULL);
    const char *problem = platform_run(run->arguments.items, log, seconds, &run->result);
    size_t size = LONGEST_LOG;
    if (problem)
        string_print(&run->errors, "hlspv: error: cannot run '%s': %s\n", run->arguments.items[0],
                     problem);
    else if (!platform_read(log, 0, run->log, &size))
        run->log[size] = '\0';
    free(log);
    return !problem;
}

static void remove_file(void *folder, const char *name)
{
    char *path = format_new("%s/%s", (const char *)folder, name);
    platform_remove(path);
    free(path);
}

static void end_run(DxcRun *run)
{
    if (run->folder) {
        platform_list(run->folder, remove_file, run->folder);
        platform_remove_folder(run->folder);
    }
    free(run->folder);
    list_free(&run->arguments);
    string_free(&run->errors);
}

bool dxc_greet(const DxcCommand *dxc, String *version)
{
    DxcRun run = {0};
    platform_defer_interrupts();
    bool is_started = begin_run(&run, dxc);
    list_add(&run.arguments, format_new("--version"));
    is_started = is_started && execute(&run, MIN(dxc->timeout, GREETING_SECONDS));
    run.log[MIN(strcspn(run.log, "\r\n"), 120)] = '\0';
    if (is_started && run.result.ending == PROCESS_EXITED && run.result.code == 0)
        string_add_printable(version, run.log, "");
    print_errors(string_text(&run.errors));
    end_run(&run);
    platform_allow_interrupts();
    return is_started;
}

/* DXC catches most of its own crashes, prints one of these, and exits with an ordinary status. */
static bool admits_crash(const char *log)
{
    return strstr(log, "Internal compiler error") || strstr(log, "Internal Compiler error");
}

static void explain_failure(const DxcRun *run, const DxcCommand *dxc, Comparison *comparison)
{
    static const char unknown[] = "Unknown argument: ";
    const char *flag = strstr(run->log, unknown);
    uint32_t code = run->result.code;
    String *reason = &comparison->reason;
    comparison->outcome = OUTCOME_CRASHED;
    if (run->result.ending == PROCESS_INTERRUPTED) {
        comparison->outcome = OUTCOME_UNCHECKED;
        string_print(reason, "the comparison was interrupted");
    } else if (run->result.ending == PROCESS_TIMED_OUT) {
        comparison->outcome = OUTCOME_TIMED_OUT;
        string_print(reason, "DXC was stopped after %" PRIu32 " s", dxc->timeout);
    } else if (run->result.ending == PROCESS_CRASHED) {
        string_print(reason,
                     code > UINT8_MAX ? "DXC crashed with the exception 0x%" PRIX32
                                      : "DXC crashed with signal %" PRIu32,
                     code);
    } else if (code == 0) {
        string_print(reason, "DXC reported success, but wrote no module");
    } else if (code > SHELL_SIGNALS && code < SHELL_SIGNALS + 32) {
        string_print(reason, "DXC crashed with the status %" PRIu32, code);
    } else if (admits_crash(run->log)) {
        string_print(reason, "DXC crashed with an internal error");
    } else if (flag) {
        flag += strlen(unknown);
        comparison->outcome = OUTCOME_UNCHECKED;
        string_print(reason, "DXC has no flag %.*s", (int)strcspn(flag, "\r\n"), flag);
        return;
    } else {
        comparison->outcome = OUTCOME_NEITHER;
    }
    string_print(&comparison->messages[SIDE_DXC], "%s", run->log);
}

bool dxc_compile(const DxcCommand *dxc, const DxcLine *line, Comparison *comparison, String *module)
{
    DxcRun run = {0};
    bool is_ready = begin_run(&run, dxc), has_module = false;
    for (size_t i = 0; i < line->arguments.count; i++)
        list_add(&run.arguments, format_new("%s", line->arguments.items[i]));
    if (is_ready && line->source)
        is_ready = write_file(add_scratch_file(&run, "preprocessed.hlsl"), line->source,
                              strlen(line->source), &run.errors);
    list_add(&run.arguments, format_new("-Fo"));
    const char *output = is_ready ? add_scratch_file(&run, "module.spv") : NULL;
    if (output && execute(&run, dxc->timeout)) {
        comparison->cpu_time[SIDE_DXC] = run.result.cpu_time;
        has_module = run.result.ending == PROCESS_EXITED && run.result.code == 0 &&
                     !read_bytes(output, module);
        if (!has_module)
            explain_failure(&run, dxc, comparison);
    } else {
        string_print(&comparison->reason, "DXC could not be run");
        string_print(&comparison->errors, "%s", string_text(&run.errors));
    }
    end_run(&run);
    return has_module;
}
