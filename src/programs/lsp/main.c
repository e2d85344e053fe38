/* The `hlspv-lsp` program: reads messages from standard input until it is told to exit. */
#include "programs/lsp/protocol.h"

#include "programs/client/print.h"

#include <string.h>

static const char help[] =
    "usage: hlspv-lsp [--stdio] [LIST...]\n"
    "\n"
    "A language server for HLSL, on standard input and output. An editor starts it.\n"
    "Each LIST is a batch list or a hlspv_commands.json that gives shaders their flags. Those in "
    "the\n"
    "editor's folders are found without being named.\n";

/* Editors add `--stdio` and the number of their process to the arguments. We need neither. */
static bool is_from_editor(const char *argument)
{
    return strcmp(argument, "--stdio") == 0 || text_starts_with(argument, "--clientProcessId=");
}

int main(int argc, char **argv)
{
    argv = platform_start(&argc, argv);
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--version") == 0)
            return (int)print_output("hlspv-lsp " HLSPV_VERSION "\n");
        if (strcmp(argv[i], "--help") == 0)
            return (int)print_output(help);
        if (argv[i][0] == '-' && !is_from_editor(argv[i]))
            return (int)fail_with("unknown flag '%s'; see 'hlspv-lsp --help'", argv[i]);
    }
    Server server = {0};
    for (int i = 1; i < argc; i++) {
        if (!is_from_editor(argv[i]))
            list_add(&server.given_lists, format_new("%s", argv[i]));
    }
    server_run(&server);
    bool was_shut_down = server.phase == PHASE_SHUT_DOWN;
    server_free(&server);
    return was_shut_down ? EXIT_OK : EXIT_FAILED;
}
