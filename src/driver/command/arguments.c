/* Splits text into arguments, and expands response files. */

#include "base/quoting.h"
#include "driver/command/command.h"

enum { MOST_RESPONSE_FILES = 256 };

void arguments_split(Context *context, const char *text, Strings *arguments)
{
    for (ArgumentReader reader = {.next = text}; argument_begin(&reader);) {
        Text argument = {.context = context};
        for (ArgumentPiece piece; argument_next_piece(&reader, &piece);)
            text_append_bytes(&argument, piece.bytes, piece.length);
        if (reader.quote)
            diag_error(context, NO_LOC, "the quote in '%s' is not closed on its line",
                       text_string(&argument));
        VEC_PUSH(context, arguments, text_string(&argument));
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
