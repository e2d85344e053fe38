/* What every step of a run needs: errors, memory that lasts until the end, files and printing. */

#include "programs/cli/run/session.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_DATA_LIMIT = 1 << 30 };

bool run_refuse(RunSession *session, const char *format, ...)
{
    String *errors = &session->outcome.errors;
    string_print(errors, "hlspv: error: ");
    va_list arguments;
    va_start(arguments, format);
    string_print_list(errors, format, arguments);
    va_end(arguments);
    string_print(errors, "\n");
    session->outcome.status = EXIT_USAGE;
    return false;
}

bool run_blame(RunSession *session)
{
    const hlspv_fault *fault = hlspv_runner_fault(session->runner);
    const char *thread = session->compute ? "thread" : "pixel";
    fault_print(&session->outcome.errors, fault, thread, session->folder,
                session->is_console && wants_colour(STREAM_ERRORS));
    session->outcome.status = EXIT_FAILED;
    return false;
}

void *run_keep(RunSession *session, void *memory)
{
    list_add(&session->memory, memory);
    return memory;
}

void *run_allocate(RunSession *session, const char *name, uint64_t count, uint64_t size)
{
    uint64_t limit = session->state.most_bytes ? session->state.most_bytes : DEFAULT_DATA_LIMIT;
    limit = MIN(limit, SIZE_MAX / 2);
    if (size && count > (limit - session->data_size) / size) {
        run_refuse(session,
                   "with '%s', the resources need more than the limit of %" PRIu64 " MB\n"
                   "  help: --max-memory raises it",
                   name, limit >> 20);
        return NULL;
    }
    session->data_size += count * size;
    return run_keep(session, must_allocate_zeros((size_t)(count * size) + 1, 1));
}

bool path_has_ending(const char *path, const char *ending)
{
    size_t length = strlen(path), ending_length = strlen(ending);
    return length >= ending_length && ascii_equal_any_case(path + length - ending_length, ending);
}

const char *run_path(RunSession *session, const char *path)
{
    if (!session->folder || !*session->folder || path_is_absolute(path))
        return path;
    return run_keep(session, format_new("%s/%s", session->folder, path));
}

void *run_read_file(RunSession *session, const char *path, size_t *size)
{
    const char *full = run_path(session, path);
    FileFacts facts = platform_examine(full);
    /* The length of a pipe is not known beforehand, so it would pass for an empty file. */
    if (facts.kind == FILE_DEVICE) {
        run_refuse(session, "cannot read '%s': it is a pipe or a device, not a file", path);
        return NULL;
    }
    uint64_t length = facts.size;
    void *bytes = run_allocate(session, path, length, 1);
    *size = (size_t)length;
    const char *problem = bytes ? platform_read(full, 0, bytes, size) : NULL;
    if (problem)
        run_refuse(session, "cannot read '%s': %s", path, problem);
    return problem ? NULL : bytes;
}

void run_flush(RunSession *session)
{
    RunOutcome *outcome = &session->outcome;
    if (!session->is_console)
        return;
    if (session->shows_progress)
        print_errors("\r\033[K");
    session->shows_progress = false;
    /* Once standard output has failed, saying so again would bury the reason. */
    if (outcome->status != EXIT_USAGE && print_output(string_text(&outcome->output)) != EXIT_OK)
        outcome->status = EXIT_USAGE;
    print_errors(string_text(&outcome->errors));
    string_free(&outcome->output);
    string_free(&outcome->errors);
}

const RunSetting *settings_find(const RunSettings *settings, const char *name)
{
    RunSetting *found = NULL;
    for (size_t i = 0; i < settings->count; i++) {
        if (strcmp(settings->items[i].name, name) == 0) {
            found = &settings->items[i];
            found->is_used = true;
        }
    }
    return found;
}
