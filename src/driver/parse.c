/* Runs the parser and the checker on one shader. They run even after errors from the preprocessor
 * or from another stage, so that one mistake does not hide the next, and they run a second time if
 * unbalanced braces have caused a cascade of errors. */

#include "front/parse/parse.h"
#include "driver/job.h"

typedef struct {
    Workspace *workspace;
    Compilation *compilation;
    Preprocessed input;
} ParseAttempt;

static void parse_tokens(Context *context, void *data)
{
    ParseAttempt *attempt = data;
    Compilation *c = attempt->compilation;
    compilation_enter(c);
    c->collected.unit = c->unit = resume_parse(attempt->workspace, context, &attempt->input);
}

/* One unmatched brace causes errors in everything after it. So if the parse fails, this looks for
 * such a brace, and parses the repaired tokens in place of the first attempt. A valid shader pays
 * nothing. Returns false if the parse was abandoned at a limit. */
static bool parse_and_mend(Context *context, ParseAttempt *attempt)
{
    bool has_finished = context_guard(context, parse_tokens, attempt);
    if (!diag_failed(context) || context->is_out_of_memory || context->is_cancelled)
        return has_finished;
    Diagnostics first = context->diagnostics;
    context->diagnostics = (Diagnostics){0};
    attempt->workspace = NULL;
    attempt->input.tokens = parse_mend_braces(context, attempt->input.tokens);
    if (attempt->input.tokens.count)
        return context_guard(context, parse_tokens, attempt);
    context->diagnostics = first;
    return has_finished;
}

void job_parse(hlspv_job *job, Compilation *c)
{
    Context *context = &job->context;
    /* Earlier diagnostics are set aside, so that diag_failed tells of this parse alone. */
    Diagnostics earlier = context->diagnostics;
    context->diagnostics = (Diagnostics){0};
    bool has_finished =
        parse_and_mend(context, &(ParseAttempt){job->workspace, c, c->preprocessed});
    diag_put_before(context, earlier);
    if (!has_finished)
        context_abandon(context);
    c->is_parsed = !diag_failed(context);
}
