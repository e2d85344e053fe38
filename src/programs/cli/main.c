/* The `hlspv` command: chooses what to be from the program's name and its first argument. */

#include "programs/cli/cli.h"
#include "programs/client/program_name.h"

#include <string.h>

int main(int argc, char **argv)
{
    argv = platform_start(&argc, argv);
    if (argc < 1)
        return EXIT_USAGE;
    const char *program = subcommand_for_program(argv[0]);
    size_t count = (size_t)argc - 1;
    char **arguments = argv + 1;
    if (!program && count) {
        bool is_help = count == 2 && strcmp(arguments[0], "--help") == 0;
        const char *word = arguments[is_help];
        if (strcmp(word, "golden") == 0)
            return (int)golden_main(count - 1, arguments + !is_help);
        if (strcmp(word, "batch") == 0)
            return (int)batch_main(count - 1, arguments + !is_help);
    }
    return (int)compile_main(program, count, arguments);
}
