/* The diagnostics that are about a file's flags, and not about its code. Each takes the place of
 * the errors that wrong flags would cause. */
#include "programs/lsp/protocol.h"

#include <string.h>

enum { MOST_MACROS_NAMED = 4 };

static const char how_to_give_flags[] =
    "Write the project's flags, such as -D and -I, in a file named " PROJECT_FLAGS_NAME
    " in this folder or above.";

static void add(Context *context, Document *document, json_t *range, ProtocolSeverity severity,
                const char *code, const char *message)
{
    json_array_append_new(document->diagnostics,
                          json_pack("{so si ss ss* so}", "range",
                                    range ? range : range_json((TextRange){0}), "severity",
                                    severity, "source", "hlspv", "code", code, "message",
                                    text_json(context, message)));
}

static const char *first_line(Context *context, const char *text)
{
    return arena_string(context, text, strcspn(text, "\n"));
}

bool advise_on_wrong_flags(Server *server, Document *document)
{
    Context *context = server->scratch;
    const char *errors = folder_flags_for(server, document->path).errors;
    if (!*errors)
        return false;
    json_array_clear(document->diagnostics);
    add(context, document, NULL, PROTOCOL_ERROR, NULL, first_line(context, errors));
    return true;
}

static json_t *first_error(json_t *diagnostics)
{
    for (size_t i = 0; i < json_array_size(diagnostics); i++) {
        json_t *diagnostic = json_array_get(diagnostics, i);
        if (json_integer_value(json_object_get(diagnostic, "severity")) == PROTOCOL_ERROR)
            return diagnostic;
    }
    return NULL;
}

/* The first error keeps its place and its words, since it may be a real mistake after all. */
void advise_on_missing_flags(Server *server, Document *document)
{
    Context *context = server->scratch;
    json_t *error = json_incref(first_error(document->diagnostics));
    if (!error)
        return;
    const char *text = json_string_value(json_object_get(error, "message"));
    json_object_set_new(
        error, "message",
        text_json(context, string_format(context,
                                         "%s\nThis file does not compile with the flags that hlspv "
                                         "guessed, so its other errors are not shown. %s",
                                         first_line(context, text), how_to_give_flags)));
    json_object_set_new(error, "severity", json_integer(PROTOCOL_WARNING));
    json_object_set_new(error, "code", json_string("needs-flags"));
    json_array_clear(document->diagnostics);
    json_array_append_new(document->diagnostics, error);
}

typedef struct {
    hlspv_job *job;
    const char *path; /* by which the job read the document */
    Strings macros;
    json_t *range;
} MacroUse;

static bool is_guessed(const Strings *macros, const Name *name)
{
    VEC_FOR (i, macros) {
        if (text_starts_with(macros->items[i], name->text) && macros->items[i][name->length] == '=')
            return true;
    }
    return false;
}

static void find_use(Context *context, void *data)
{
    MacroUse *use = data;
    const Index *index = index_new(use->job, use->path);
    for (uint32_t i = 0; index && i < index->tokens.count && !use->range; i++) {
        const Token *token = &index->tokens.items[i];
        if (token->text && !(token->flags & TOKEN_IN_DIRECTIVE) &&
            is_guessed(&use->macros, token->text))
            use->range = range_json(text_range(context, index_word_at(index, token->loc)));
    }
}

/* A macro that the file's own code uses may be a misspelling, so that use gets a warning. */
void advise_on_guessed_macros(Server *server, Document *document)
{
    Context *context = server->scratch;
    const char *shader = server->recipe.is_guess ? hlspv_source_at(server->job, 0) : NULL;
    MacroUse use = {server->job, .macros = shader ? guess_macros(server, shader) : (Strings){0}};
    if (!use.macros.count)
        return;
    use.path = analysis_path_of(server, document->path);
    if (use.path)
        analysis_visit(server, find_use, &use);
    Text message = {.context = context};
    text_append(&message, "This file needs macros that no file defines, so hlspv guessed");
    for (uint32_t i = 0; i < MIN(use.macros.count, MOST_MACROS_NAMED); i++)
        text_format(&message, " -D %s", use.macros.items[i]);
    if (use.macros.count > MOST_MACROS_NAMED)
        text_format(&message, " and %u more", use.macros.count - MOST_MACROS_NAMED);
    text_format(&message, ". %s", how_to_give_flags);
    add(context, document, use.range, use.range ? PROTOCOL_WARNING : PROTOCOL_INFORMATION,
        "guessed-macros", text_string(&message));
}
