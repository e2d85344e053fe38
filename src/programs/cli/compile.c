/* Runs one command line. The library does the work in memory; this file supplies standard input,
 * prints the messages and writes the outputs. */

#include "base/path.h"
#include "programs/cli/cli.h"
#include "programs/recorder/recorder.h"

#include <stdlib.h>
#include <string.h>

ExitStatus exit_status(hlspv_status status)
{
    return status == HLSPV_OK ? EXIT_OK : status == HLSPV_SHADER_ERROR ? EXIT_FAILED : EXIT_USAGE;
}

static bool names_a_file(const hlspv_job *job)
{
    const hlspv_output *output;
    for (size_t i = 0; (output = hlspv_output_at(job, i)) != NULL; i++) {
        if (output->path)
            return true;
    }
    return false;
}

static void add_arguments(hlspv_job *job, const char *subcommand, size_t count, char **arguments)
{
    hlspv_add_arguments(job, subcommand != NULL, &subcommand);
    hlspv_add_arguments(job, count, (const char *const *)arguments);
}

static bool is_for_dxil(const char *subcommand, size_t count, char **arguments)
{
    hlspv_job *job = hlspv_create(NULL);
    add_arguments(job, subcommand, count, arguments);
    hlspv_plan(job);
    bool result = hlspv_is_for_dxil(job);
    hlspv_destroy(job);
    return result;
}

/* The real DXC in the folder of a program's file, to be freed. Null if there is none, or if that is
 * hlspv once more. */
static char *dxc_beside(const char *program)
{
    /* A path with no folder would be sought on PATH. */
    int length = (int)(path_name(program) - program);
    char *path = format_new("%.*s%s" REAL_DXC_COMMAND, length, program, length ? "" : "./");
    FileFacts facts = platform_examine(path), own = platform_examine_program();
    if (facts.kind == FILE_REGULAR &&
        !(own.number && facts.number == own.number && facts.volume == own.volume))
        return path;
    free(path);
    return NULL;
}

/* `dxc` may be a link to hlspv, and then the link's folder is ours as much as the file's. */
static char *find_dxc_beside_us(void)
{
    char *dxc = NULL;
    for (int follows_links = 0; follows_links <= 1 && !dxc; follows_links++) {
        char *program = platform_program_path(follows_links);
        dxc = program ? dxc_beside(program) : NULL;
        free(program);
    }
    return dxc;
}

/* If the command asks for DXIL, and HLSPV_DXC names a compiler or the real one is beside us, this
 * process becomes that compiler. The variable is removed first, so that if it names hlspv itself
 * there is no endless loop. */
static ExitStatus pass_to_dxc(const char *subcommand, size_t count, char **arguments)
{
    static const char variable[] = "HLSPV_DXC";
    char *dxc = platform_variable(variable);
    const char *origin = dxc ? ", which HLSPV_DXC names" : "";
    const char *word = subcommand ? subcommand : count ? arguments[0] : "";
    if (!dxc && strcmp(word, "as-dxc") == 0)
        dxc = find_dxc_beside_us();
    ExitStatus status = EXIT_OK;
    if (dxc && is_for_dxil(subcommand, count, arguments)) {
        /* DXC's path replaces the program's name, or else the subcommand that was typed. */
        char **line = subcommand ? arguments - 1 : arguments;
        line[0] = dxc;
        status = fail_with("cannot run '%s'%s: %s", dxc, origin, platform_exec(line, variable));
    }
    free(dxc);
    return status;
}

ExitStatus compile_main(const char *subcommand, size_t count, char **arguments)
{
    if (pass_to_dxc(subcommand, count, arguments) != EXIT_OK)
        return EXIT_USAGE;
    String input = {0}, errors = {0};
    hlspv_job *job = hlspv_create(&(hlspv_allocator){platform_allocate, platform_free, NULL});
    hlspv_set_reader(job, read_standard_input, &input);
    hlspv_add_defaults(job,
                       wants_colour(STREAM_ERRORS) ? "--print -fcolor-diagnostics" : "--print");
    add_arguments(job, subcommand, count, arguments);

    ExitStatus status = exit_status(hlspv_run(job));
    print_errors(hlspv_messages(job));
    if (names_a_file(job))
        platform_defer_interrupts();
    if (!write_outputs(job, false, &errors))
        status = EXIT_USAGE;
    platform_allow_interrupts();
    print_errors(string_text(&errors));
    recorder_add(job);

    hlspv_destroy(job);
    string_free(&input);
    string_free(&errors);
    return status;
}
