/* A job's diagnostics, as the public structs and in the form that its arguments ask for. */

#include "driver/job.h"
#include "report/diagnostics.h"

static void publish(hlspv_job *job, const Diagnostic *d)
{
    static const hlspv_severity severities[] = {[SEVERITY_ERROR] = HLSPV_ERROR,
                                                [SEVERITY_WARNING] = HLSPV_WARNING,
                                                [SEVERITY_NOTE] = HLSPV_NOTE,
                                                [SEVERITY_HELP] = HLSPV_HELP};
    Context *context = &job->context;
    Position at = source_position(context, d->loc);
    hlspv_diagnostic published = {
        severities[d->severity], d->message, at.path, at.line, at.column, d->group};
    VEC_PUSH(context, &job->diagnostics, published);

    uint32_t fix_column = source_position(context, d->fix.first).column;
    hlspv_extent extent = {diag_end_column(&at), d->fix.text, fix_column,
                           fix_column + (d->fix.end - d->fix.first)};
    VEC_PUSH(context, &job->extents, extent);
}

/* The output of -H, in DXC's exact words, since build scripts search for them. */
static void list_includes(const hlspv_job *job, Text *text)
{
    const Strings *paths = &job->files.dependencies.paths;
    for (uint32_t i = job->compilations.count; i < paths->count; i++)
        text_format(text, "; Opening file [%s], stack top [%u]\n", paths->items[i], i - 1);
}

static Text format_messages(hlspv_job *job, DiagnosticList diagnostics, bool colour)
{
    Text text = {.context = &job->context};
    MessageFormat format = job->command.message_format;
    if (format == MESSAGES_JSON) {
        diagnostics_json(&text, diagnostics);
    } else if (format == MESSAGES_SARIF) {
        diagnostics_sarif(&text, diagnostics);
    } else {
        if (job->command.lists_includes && job->compilations.count)
            list_includes(job, &text);
        diag_render(&text, diagnostics, format == MESSAGES_MSVC, colour);
    }
    return text;
}

void job_publish_diagnostics(hlspv_job *job)
{
    DiagnosticList diagnostics = diag_with_trails(&job->context);
    VEC_FOR (i, &diagnostics)
        publish(job, &diagnostics.items[i]);
    Text messages = format_messages(job, diagnostics, job->command.in_colour);
    job->messages = text_string(&messages);
    if (job->command.outputs.messages && job->compilations.count) {
        Text plain = format_messages(job, diagnostics, false);
        hlspv_output file = {job_output_path(job, job->command.outputs.messages),
                             text_string(&plain), plain.length, HLSPV_OUTPUT_MESSAGES};
        VEC_PUSH(&job->context, &job->outputs, file);
    }
}
