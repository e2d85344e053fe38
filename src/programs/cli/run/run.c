/* `hlspv run`: runs a shader on the CPU, and prints what it wrote. session.h lists the steps. */

#include "base/quoting.h"
#include "programs/cli/run/session.h"

#include <stdlib.h>
#include <string.h>

void run_session_free(RunSession *session)
{
    hlspv_runner_destroy(session->runner);
    source_lines_free(&session->traced);
    list_free(&session->request.compiler);
    list_free(&session->memory);
    free(session->request.values.items);
    free(session->request.lengths.items);
    free(session->request.images.items);
    free(session->request.aliases.items);
    free(session->resources);
    free(session->descriptors);
    free(session->regions);
}

static void split_arguments(const char *line, StringList *arguments)
{
    for (ArgumentReader reader = {line, 0}; argument_begin(&reader);) {
        String argument = {0};
        string_add(&argument, "", 0);
        for (ArgumentPiece piece; argument_next_piece(&reader, &piece);)
            string_add(&argument, piece.bytes, piece.length);
        list_add(arguments, argument.bytes);
    }
}

/* A response file may hold the runner's flags too, so it is read here and not by the library. */
static bool expand_arguments(RunSession *session, size_t count, char *const *arguments,
                             StringList *expanded)
{
    for (size_t i = 0; i < count; i++) {
        if (arguments[i][0] != '@') {
            list_add(expanded, format_new("%s", arguments[i]));
            continue;
        }
        char *text = read_text(run_path(session, arguments[i] + 1), &session->outcome.errors);
        if (!text) {
            session->outcome.status = EXIT_USAGE;
            return false;
        }
        split_arguments(text, expanded);
        free(text);
    }
    return true;
}

static RunOutcome run_session(RunSession *session, size_t count, char *const *arguments)
{
    StringList line = {0};
    if (expand_arguments(session, count, arguments, &line) &&
        run_parse(session, line.count, line.items) && run_load_shaders(session) &&
        run_choose_extents(session) && run_make_resources(session) && run_choose_images(session) &&
        run_execute(session))
        run_report(session);
    run_flush(session);
    run_session_free(session);
    list_free(&line);
    return session->outcome;
}

RunOutcome run_in_memory(const char *line, const StringList *extra, const char *folder,
                         hlspv_reader *reader, hlspv_cache *cache)
{
    StringList arguments = {0};
    split_arguments(line, &arguments);
    for (size_t i = 0; extra && i < extra->count; i++)
        list_add(&arguments, format_new("%s", extra->items[i]));
    RunSession session = {
        .folder = folder, .reader = reader, .cache = cache, .state.thread_count = 1};
    RunOutcome outcome = run_session(&session, arguments.count, arguments.items);
    list_free(&arguments);
    return outcome;
}

ExitStatus run_main(size_t count, char **arguments)
{
    /* The library's tables of flags have the help, so that the manual page has it too. */
    for (size_t i = 0; i < count; i++) {
        if (strcmp(arguments[i], "--help") == 0 || strcmp(arguments[i], "-h") == 0)
            return compile_main("run", 1, (char *[]){"--help", NULL});
    }
    RunSession session = {.is_console = true, .state.thread_count = platform_core_count()};
    return run_session(&session, count, arguments).status;
}
