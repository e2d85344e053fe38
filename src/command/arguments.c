/* Response files. They are written on Windows as often as not, so a backslash is an ordinary
 * character unless it comes before a quote. */

#include "command/command.h"

#include <string.h>

enum { MOST_RESPONSE_FILES = 256 };

static bool is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

/* Backslashes before a double quote count in pairs, and an odd one escapes the quote. */
static const char *read_backslashes(const char *at, Text *argument)
{
    uint32_t count = (uint32_t)strspn(at, "\\");
    at += count;
    text_repeat(argument, '\\', *at == '"' ? count / 2 : count);
    if (*at == '"' && count % 2)
        text_append_char(argument, *at++);
    return at;
}

/* A single quote opens only at the start of an argument, so that a path may hold an apostrophe. */
static const char *read_argument(const char *at, Text *argument)
{
    char quote = (char)(*at == '\'' ? *at++ : '\0');
    while (*at && *at != '\n' && (quote || !is_space(*at))) {
        if (*at == '\\' && quote != '\'')
            at = read_backslashes(at, argument);
        else if (quote ? *at == quote : *at == '"')
            quote = (char)(quote ^ *at++);
        else
            text_append_char(argument, *at++);
    }
    if (quote)
        diag_error(argument->context, NO_LOC, "the quote in '%s' is not closed on its line",
                   text_string(argument));
    return at;
}

void arguments_split(Context *context, const char *text, Strings *arguments)
{
    for (const char *at = text; *at;) {
        if (is_space(*at)) {
            at++;
        } else if (*at == '#') {
            at += strcspn(at, "\n");
        } else {
            Text argument = {.context = context};
            at = read_argument(at, &argument);
            VEC_PUSH(context, arguments, text_string(&argument));
        }
    }
}

static void expand(Files *files, Strings arguments, Strings *expanded, uint32_t *file_count)
{
    Context *context = files->context;
    VEC_FOR (i, &arguments) {
        const char *argument = arguments.items[i];
        if (argument[0] != '@') {
            VEC_PUSH(context, expanded, argument);
            continue;
        }
        if (++*file_count > MOST_RESPONSE_FILES) {
            diag_error(context, NO_LOC, "more than %d response files: does '%s' name itself?",
                       MOST_RESPONSE_FILES, argument + 1);
            context_abandon(context);
        }
        Strings inner = {0};
        arguments_split(context, files_require(files, argument + 1).text.bytes, &inner);
        expand(files, inner, expanded, file_count);
    }
}

Strings arguments_expand(Files *files, Strings arguments)
{
    Strings expanded = {0};
    uint32_t file_count = 0;
    expand(files, arguments, &expanded, &file_count);
    return expanded;
}
