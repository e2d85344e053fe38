/* The `hlspv` command. `batch`, `golden` and `compare` run many jobs, and `run` and `test` run
 * shaders, so they are the command's own. Every other command line is one job of the library. */

#include "programs/cli/cli.h"
#include "programs/client/program_name.h"

#include <string.h>

int main(int argc, char **argv)
{
    argv = platform_start(&argc, argv);
    if (argc < 1)
        return EXIT_USAGE;
    const char *subcommand = subcommand_for_program(argv[0]);
    size_t count = (size_t)argc - 1;
    char **arguments = argv + 1;
    if (!subcommand && count) {
        bool is_help = count == 2 && strcmp(arguments[0], "--help") == 0;
        /* `hlspv --help golden` runs as `hlspv golden --help`. */
        const char *word = is_help ? arguments[1] : arguments[0];
        char **rest = is_help ? arguments : arguments + 1;
        if (strcmp(word, "run") == 0)
            return (int)run_main(count - 1, rest);
        if (strcmp(word, "test") == 0)
            return (int)test_main(count - 1, rest);
        if (strcmp(word, "golden") == 0)
            return (int)golden_main(count - 1, rest);
        if (strcmp(word, "batch") == 0)
            return (int)batch_main(count - 1, rest);
        if (strcmp(word, "compare") == 0)
            return (int)compare_main(count - 1, rest);
    }
    return (int)compile_main(subcommand, count, arguments);
}
