/* Prints to standard output and standard error. */

#include "programs/client/print.h"
#include "programs/client/strings.h"
#include <stdlib.h>
#include <string.h>

void print_errors(const char *text)
{
    platform_print(STREAM_ERRORS, text, strlen(text));
}

ExitStatus fail_with(const char *format, ...)
{
    String message = {0};
    string_print(&message, "hlspv: error: ");
    va_list arguments;
    va_start(arguments, format);
    string_print_list(&message, format, arguments);
    va_end(arguments);
    string_print(&message, "\n");
    print_errors(message.bytes);
    string_free(&message);
    return EXIT_USAGE;
}

ExitStatus print_output(const char *text)
{
    const char *problem = platform_print(STREAM_OUTPUT, text, strlen(text));
    return problem ? fail_with("cannot write to standard output: %s", problem) : EXIT_OK;
}

bool wants_colour(Stream stream)
{
    const char *refusal = getenv("NO_COLOR");
    return !(refusal && *refusal) && platform_is_terminal(stream);
}
