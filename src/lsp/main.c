/* The `hlspv-lsp` program: reads messages from standard input until it is told to exit. */
#include "lsp/server.h"

#include <string.h>

static const char help[] =
    "usage: hlspv-lsp [--stdio] [LIST...]\n"
    "\n"
    "A language server for HLSL, on standard input and output. An editor starts it.\n"
    "Each LIST is a batch list or a hlspv_commands.json that gives shaders their flags. Those in "
    "the\n"
    "editor's folders are found without being named.\n";

static void serve(Server *server)
{
    Inbox inbox = {0};
    const char *body = NULL;
    size_t length = 0;
    while (!server->has_exited) {
        if (!transport_has_more(&inbox))
            server_catch_up(server);
        Received received = transport_receive(&inbox, &body, &length);
        if (received == RECEIVED_END)
            break;
        if (received == RECEIVED_GARBAGE)
            server_reject_garbage();
        else
            server_handle(server, body, length);
    }
    string_free(&inbox.bytes);
}

/* Editors add `--stdio`, and the number of their process. */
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
            return (int)complain("unknown flag '%s'; see 'hlspv-lsp --help'", argv[i]);
    }
    Server server = {0};
    server_start(&server);
    for (int i = 1; i < argc; i++) {
        if (!is_from_editor(argv[i]))
            json_array_append_new(server.project.given_lists, json_string_nocheck(argv[i]));
    }
    serve(&server);
    bool was_shut_down = server.phase == PHASE_SHUT_DOWN;
    server_stop(&server);
    return was_shut_down ? EXIT_OK : EXIT_WRONG;
}
