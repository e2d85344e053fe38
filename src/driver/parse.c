/* The step from tokens to a Unit, arranged so that one mistake neither hides the next nor sets off
 * a run of others. */

#include "front/parse/parse.h"
#include "driver/job.h"

typedef struct {
    Workspace *workspace;
    Compilation *compilation;
    Preprocessed input;
} Attempt;

static void parse_tokens(Context *context, void *data)
{
    Attempt *attempt = data;
    Compilation *c = attempt->compilation;
    compilation_enter(c);
    c->collected.unit = c->unit = resume_parse(attempt->workspace, context, &attempt->input);
}

/* A brace that has no partner makes mistakes of all that follows it. Looking for one costs nothing
 * while there is no error, and if there is one, the tokens are read again as they were meant. */
static bool parse_and_mend(Context *context, Attempt *attempt)
{
    bool is_done = context_guard(context, parse_tokens, attempt);
    if (!diag_failed(context) || context->is_out_of_memory || context->is_cancelled)
        return is_done;
    Diagnostics first = context->diagnostics;
    context->diagnostics = (Diagnostics){0};
    attempt->workspace = NULL;
    attempt->input.tokens = parse_mend_braces(context, attempt->input.tokens);
    if (attempt->input.tokens.count)
        return context_guard(context, parse_tokens, attempt);
    context->diagnostics = first;
    return is_done;
}

void job_parse(hlspv_job *job, Compilation *c)
{
    Context *context = &job->context;
    Diagnostics earlier = context->diagnostics;
    context->diagnostics = (Diagnostics){0};
    bool is_done = parse_and_mend(context, &(Attempt){job->workspace, c, c->preprocessed});
    diag_put_before(context, earlier);
    if (!is_done)
        context_abandon(context);
    c->is_parsed = !diag_failed(context);
}
