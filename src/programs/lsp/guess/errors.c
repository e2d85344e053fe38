/* Sorts the errors of a guess by what flags could do about them. */
#include "programs/lsp/guess/guess.h"

#include <string.h>

/* With more errors than this, a file that has never compiled is not merely mistyped. */
enum { MOST_MISTAKES = 10 };

typedef struct {
    Server *server;
    ProbeErrors errors;
} ErrorReading;

static bool is_upper_case(const char *name)
{
    return strlen(name) > 1 && strpbrk(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") &&
           !strpbrk(name, "abcdefghijklmnopqrstuvwxyz");
}

/* The checker suggests no macro, since it never sees one. Names of one family, such as SET_IMAGE
 * and SET_BUFFER, are near each other too, so those that the guess has defined do not count. */
static bool is_misspelt_macro(hlspv_job *job, const char *name)
{
    Speller speller = {.word = name};
    const Landmarks *marks = &job->compilations.items[0]->preprocessed.landmarks;
    VEC_FOR (i, marks) {
        const Landmark *mark = &marks->items[i];
        if (mark->kind == LANDMARK_DEFINITION &&
            source_is_file(source_at(&job->context, mark->loc)))
            speller_offer(&speller, mark->name->text);
    }
    return speller.best && speller.best_distance <= 1;
}

static void read_unknown_name(Server *server, const Diagnostic *found, ProbeError *error)
{
    const char *name = strchr(found->message, '\'') + 1;
    error->cause = CAUSE_UNKNOWN_NAME;
    error->name = arena_string(server->scratch, name, strcspn(name, "'"));
    error->is_type = text_starts_with(found->message, "unknown type");
    if (!is_upper_case(error->name))
        return;
    if (error->is_in_open_file)
        error->is_near_miss = (found->fix.text && is_upper_case(found->fix.text)) ||
                              is_misspelt_macro(server->job, error->name);
    error->is_macro = !error->is_in_open_file || !error->is_near_miss;
}

static ProbeError read_error(Server *server, const Diagnostic *found)
{
    Position at = source_position(&server->job->context, found->loc);
    const char *path = at.source ? source_full_path(server->job, at.source) : "";
    ProbeError error = {
        .key = string_format(server->scratch, "%s:%u: %s", path, at.line_in_file, found->message),
        .is_near_miss = found->fix.text != NULL,
        .is_in_open_file = !at.source || document_at(server, path),
        .loc = found->loc,
        .line = string_format(server->scratch, "%s:%u", path, at.line_in_file),
    };
    Context *context = &server->job->context;
    if (found->loc && !source_is_file(source_at(context, source_spelling(context, found->loc))))
        error.cause = CAUSE_FLAG_MACRO;
    else if (text_starts_with(found->message, "#error"))
        error.cause = CAUSE_ERROR_DIRECTIVE;
    else if (text_starts_with(found->message, "cannot find the file"))
        error.cause = CAUSE_MISSING_FILE;
    else if (at.source && text_starts_with(found->message, "unknown ") &&
             strchr(found->message, '\''))
        read_unknown_name(server, found, &error);
    return error;
}

static void read_errors(Context *context, void *data)
{
    ErrorReading *reading = data;
    const DiagnosticList *list = &context->diagnostics.list;
    VEC_FOR (i, list) {
        if (list->items[i].severity == SEVERITY_ERROR)
            VEC_PUSH(reading->server->scratch, &reading->errors,
                     read_error(reading->server, &list->items[i]));
    }
}

ProbeErrors errors_of_job(Server *server)
{
    ErrorReading reading = {.server = server};
    analysis_visit(server, read_errors, &reading);
    return reading.errors;
}

static bool has_word(const char *text, const char *word)
{
    for (const char *at = text; (at = strstr(at, word)) != NULL; at++) {
        if ((at == text || !ascii_is_word(at[-1])) && !ascii_is_word(at[strlen(word)]))
            return true;
    }
    return false;
}

/* `except` may be null. */
static bool is_in_some_file(const Context *context, const char *word, const Source *except)
{
    VEC_FOR (i, &context->sources) {
        const Source *source = context->sources.items[i];
        if (source != except && !source->is_repeat && source_is_file(source) &&
            has_word(source->bytes, word))
            return true;
    }
    return false;
}

bool macro_is_misfit(Server *server, const char *macro)
{
    hlspv_job *job = server->job;
    if (!job || !job->compilations.count)
        return false;
    const char *name = arena_string(server->scratch, macro, strcspn(macro, "="));
    const Landmarks *marks = &job->compilations.items[0]->preprocessed.landmarks;
    VEC_FOR (i, marks) {
        const Landmark *mark = &marks->items[i];
        if (mark->kind == LANDMARK_DEFINITION && name_is(mark->name, name) &&
            source_is_file(source_at(&job->context, mark->loc)))
            return true;
    }
    return !is_in_some_file(&job->context, name, NULL);
}

/* A long name that another file has too is no slip of the finger. */
static bool is_known_to_project(Server *server, const ProbeError *error)
{
    enum { LEAST_LENGTH = 12 };
    Context *context = &server->job->context;
    return strlen(error->name) >= LEAST_LENGTH &&
           is_in_some_file(context, error->name,
                           source_at(context, source_use(context, error->loc)));
}

/* A header that no shader includes may count on any name being declared before it. */
static bool may_be_declared_elsewhere(Server *server, const ProbeError *error)
{
    const char *shader = hlspv_source_at(server->job, 0);
    bool is_header = source_kind_of(shader) == SOURCE_HEADER ||
                     source_kind_of(shader) == SOURCE_SHARED_HEADER ||
                     project_is_included(server, shader);
    return error->is_macro || (is_header && !error->is_near_miss) ||
           is_known_to_project(server, error) || conditions_against(server, error).count;
}

bool guess_lacks_flags(Server *server, bool was_sound)
{
    const char *shader = hlspv_source_at(server->job, 0);
    if (!server->recipe.is_guess || !shader || *guess_stated_flags(server, shader))
        return false;
    ProbeErrors errors = errors_of_job(server);
    if (!errors.count)
        return false;
    const ProbeError *first = errors.items;
    bool is_flood = errors.count > MOST_MISTAKES;
    if (was_sound)
        return is_flood && !first->is_in_open_file;
    if (is_flood || !first->is_in_open_file)
        return true;
    return first->cause == CAUSE_UNKNOWN_NAME ? may_be_declared_elsewhere(server, first)
                                              : first->cause != CAUSE_OTHER;
}
