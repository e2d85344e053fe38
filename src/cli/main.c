/* The `hlspv` command: chooses what to be from the program's name and its first argument. */

#include "cli/cli.h"

#include <string.h>

/* The first word that a link named after another compiler implies. */
static const char *word_for_program(const char *path)
{
    static const struct {
        char program[20], word[8];
    } programs[] = {{"glslang", "glslang"},
                    {"glslangvalidator", "glslang"},
                    {"glslc", "glslc"},
                    {"dxc", "dxc"}};

    char name[sizeof programs[0].program + sizeof ".exe"] = {0};
    path = path_name(path);
    for (size_t i = 0; path[i] && i + 1 < sizeof name; i++)
        name[i] = (char)(path[i] >= 'A' && path[i] <= 'Z' ? path[i] - 'A' + 'a' : path[i]);
    if (text_ends_with(name, ".exe"))
        *strrchr(name, '.') = '\0';
    for (size_t i = 0; i < sizeof programs / sizeof *programs; i++) {
        if (strcmp(name, programs[i].program) == 0)
            return programs[i].word;
    }
    return NULL;
}

int main(int argc, char **argv)
{
    argv = platform_start(&argc, argv);
    if (argc < 1)
        return EXIT_USAGE;
    const char *program = word_for_program(argv[0]);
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
