/* Runs one test. It gets the resources that `hlspv run` would give it with no flags, and they are
 * made anew for each test, so that none depends on another. */

#include "programs/cli/run/session.h"
#include "programs/cli/test/test.h"

enum { TEXTURE_SIDE = 64 }; /* of a storage texture */

static int is_interrupted(void *user, uint64_t done, uint64_t total)
{
    (void)user;
    (void)done;
    (void)total;
    return platform_is_interrupted();
}

TestLog test_execute(const TestEntry *test, const hlspv_run_state *settings)
{
    TestLog log = {.test = test};
    hlspv_runner *runner = hlspv_runner_create();
    if (!runner) {
        log.failure = format_new("there is no memory to run it");
        return log;
    }
    const hlspv_program *program =
        hlspv_runner_load(runner, test->module->words, test->module->word_count, NULL, NULL, 0);
    RunSession session = {.request = {.groups = {1, 1, 1}, .size = {TEXTURE_SIDE, TEXTURE_SIDE, 1}},
                          .shaders = {{.reflection = "", .program = program}},
                          .shader_count = 1,
                          .runner = runner,
                          .state = *settings};
    session.compute = &session.shaders[0];
    session.state.user = &log;
    session.state.print = test_log_print;
    session.state.progress = is_interrupted;
    if (!program) {
        test_log_finish(&log, hlspv_runner_fault(runner));
    } else if (run_choose_extents(&session) && run_make_resources(&session)) {
        test_log_finish(&log, hlspv_runner_dispatch(runner, program, &session.state, 1, 1, 1));
    } else {
        string_print(&log.text, "%s", string_text(&session.outcome.errors));
        log.failure = format_new("its resources cannot be made");
    }
    string_free(&session.outcome.errors);
    run_session_free(&session);
    return log;
}
