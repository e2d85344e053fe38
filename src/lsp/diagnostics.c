/* The compiler's diagnostics as the editor shows them, and their fixes. One whose place is in
 * another file is shown here too, where this file leads to it. */
#include "lsp/server.h"

#include "base/render.h"

#include <string.h>

enum { PROTOCOL_ERROR = 1, PROTOCOL_WARNING = 2 };

/* Collects the diagnostics of one file from the latest job. */
typedef struct {
    Server *server;
    const char *path;
    json_t *found;
} Gathering;

/* A diagnostic with its notes. */
typedef struct {
    const Diagnostic *items;
    uint32_t count;
} Report;

static bool is_here(const Gathering *g, Loc loc)
{
    hlspv_job *job = g->server->job;
    return loc && paths_are_same(source_full_path(job, source_at(&job->context, loc)), g->path);
}

static bool is_in_file(Context *context, Loc loc)
{
    return loc && source_can_be_opened(source_at(context, loc));
}

static Range range_of(Context *context, Loc loc)
{
    Position at = source_position(context, loc);
    loc = loc ? source_use(context, loc) : NO_LOC;
    return (Range){loc, loc + (diag_end_column(&at) - at.column)};
}

/* Makes a diagnostic at `loc` out of a report, whose `shown` item it stands for. */
static json_t *to_json(const Gathering *g, Report report, const Diagnostic *shown, Loc loc,
                       const char *start)
{
    Context *context = &g->server->job->context;
    const Diagnostic *head = report.items;
    Text message = {.context = context};
    text_format(&message, "%s%s", start, head->message);
    json_t *related = json_array();
    for (const Diagnostic *item = head; item < head + report.count; item++) {
        if (item != head && (item == shown || !is_in_file(context, item->loc)))
            text_format(&message, "\n%s", item->message);
        else if (item != shown && is_in_file(context, item->loc))
            json_array_append_new(related,
                                  json_pack("{so so}", "location",
                                            location_json(g->server, range_of(context, item->loc)),
                                            "message", text_json(context, item->message)));
    }
    json_t *diagnostic =
        json_pack("{so si ss ss* so so}", "range", range_json(context, range_of(context, loc)),
                  "severity", head->severity == SEVERITY_ERROR ? PROTOCOL_ERROR : PROTOCOL_WARNING,
                  "source", "hlspv", "code", head->group, "message",
                  text_json(context, text_string(&message)), "relatedInformation", related);
    if (shown == head && head->fix.text)
        json_object_set_new(diagnostic, "data",
                            json_pack("{so so}", "range",
                                      range_json(context, (Range){head->fix.first, head->fix.end}),
                                      "newText", text_json(context, head->fix.text)));
    return diagnostic;
}

/* Several recipes may find one mistake by different ways. */
static void add(const Gathering *g, json_t *diagnostic)
{
    for (size_t i = 0; i < json_array_size(g->found); i++) {
        json_t *earlier = json_array_get(g->found, i);
        if (json_equal(json_object_get(earlier, "range"), json_object_get(diagnostic, "range")) &&
            json_equal(json_object_get(earlier, "message"),
                       json_object_get(diagnostic, "message"))) {
            json_decref(diagnostic);
            return;
        }
    }
    json_array_append_new(g->found, diagnostic);
}

/* A file that the latest job's arguments name as a shader, or null for an index past the last. */
static const char *shader_at(Server *server, size_t index)
{
    const char *path = hlspv_source_at(server->job, index);
    return path ? path_from(server->scratch, server->job->files.folder, path) : NULL;
}

/* Arguments that are wrong may name none, and then any file will do. */
static bool is_main_file(const Gathering *g)
{
    const char *path;
    for (size_t i = 0; (path = shader_at(g->server, i)) != NULL; i++) {
        if (paths_are_same(path, g->path))
            return true;
    }
    return !shader_at(g->server, 0);
}

/* An error elsewhere is shown at the instantiation, or else at the #include, that leads to it. */
static void add_from_elsewhere(const Gathering *g, Report report)
{
    Context *context = &g->server->job->context;
    const Diagnostic *head = report.items;
    for (const Instantiation *within = head->within; within; within = within->outer) {
        if (is_here(g, within->loc)) {
            add(g, to_json(g, report, NULL, within->loc,
                           string_format(context, "in '%s': ", within->name->text)));
            return;
        }
    }
    Loc loc = head->loc;
    while (loc && !is_here(g, loc))
        loc = source_at(context, loc)->included_at;
    if (loc)
        add(g, to_json(g, report, NULL, loc, "in an included file: "));
}

static void add_report(const Gathering *g, Report report)
{
    hlspv_job *job = g->server->job;
    const Diagnostic *head = report.items;
    if (is_here(g, head->loc))
        add(g, to_json(g, report, head, head->loc, ""));
    else if (!is_in_file(&job->context, head->loc) && is_main_file(g))
        add(g, to_json(g, report, head, NO_LOC, ""));
    else if (head->severity == SEVERITY_ERROR)
        add_from_elsewhere(g, report);

    /* What linking finds has its other end in a note. */
    bool is_from_linking = job->command.is_pipeline && !head->group && job->compilations.count &&
                           VEC_LAST(&job->compilations)->collected.interface->entries.count;
    for (const Diagnostic *note = head + 1; is_from_linking && note < head + report.count; note++) {
        if (!note->is_trail && is_here(g, note->loc))
            add(g, to_json(g, report, note, note->loc, ""));
    }
}

static void gather(Context *context, void *data)
{
    const Gathering *g = data;
    DiagnosticList list = diag_with_trails(context);
    for (uint32_t i = 0; i < list.count;) {
        Report report = {&list.items[i], 1};
        while (++i < list.count && diag_is_note(&list.items[i]))
            report.count++;
        add_report(g, report);
    }
}

/* The other stages of a pipeline get their diagnostics from here while they are closed. */
static void gather_for_partners(Server *server, json_t *partners)
{
    const char *path;
    for (size_t i = 0; (path = shader_at(server, i)) != NULL && server->job->command.is_pipeline;
         i++) {
        if (!document_at(server, path))
            analysis_visit(server, gather, &(Gathering){server, path, array_under(partners, path)});
    }
}

static void publish_partners(Server *server, Document *document, json_t *partners)
{
    const char *path;
    json_t *diagnostics;
    json_object_foreach (document->partners, path, diagnostics)
        array_under(partners, path);
    json_object_foreach (partners, path, diagnostics) {
        bool had_some = json_array_size(json_object_get(document->partners, path));
        if (!document_at(server, path) && (had_some || json_array_size(diagnostics)))
            server_notify(
                "textDocument/publishDiagnostics",
                json_pack("{so sO}", "uri", uri_json(server, path), "diagnostics", diagnostics));
    }
    replace(&document->partners, partners);
}

static void note_files(Server *server, Document *document,
                       const char *(*file_at)(const hlspv_job *, size_t))
{
    const char *path;
    for (size_t i = 0; (path = file_at(server->job, i)) != NULL; i++)
        json_object_set_new_nocheck(document->read, name_key(server->scratch, path), json_true());
}

void diagnostics_publish(Server *server, Document *document)
{
    json_t *recipes = recipes_for(server, document->path);
    json_t *partners = json_object();
    replace(&document->diagnostics, json_array());
    replace(&document->read, json_object());
    for (size_t i = 0; i < json_array_size(recipes); i++) {
        analysis_run(server, json_array_get(recipes, i), GOAL_MODULE);
        note_files(server, document, hlspv_dependency_at);
        note_files(server, document, hlspv_missing_at);
        analysis_visit(server, gather, &(Gathering){server, document->path, document->diagnostics});
        gather_for_partners(server, partners);
    }
    publish_partners(server, document, partners);
    server_notify("textDocument/publishDiagnostics",
                  json_pack("{ss sI sO}", "uri", document->uri, "version", document->version,
                            "diagnostics", document->diagnostics));
}

void diagnostics_withdraw(Server *server, Document *document)
{
    publish_partners(server, document, json_object());
    server_notify("textDocument/publishDiagnostics",
                  json_pack("{ss s[]}", "uri", document->uri, "diagnostics"));
}

static json_int_t line_of(json_t *range, const char *end)
{
    return json_integer_value(json_object_get(json_object_get(range, end), "line"));
}

static json_t *action_for(Server *server, const Document *document, json_t *diagnostic)
{
    json_t *edit = json_object_get(diagnostic, "data");
    json_t *range = json_object_get(edit, "range");
    const char *text = json_string_value(json_object_get(edit, "newText"));
    text += strlen(text) > 1 ? strspn(text, "\n ") : 0;
    bool inserts = json_equal(json_object_get(range, "start"), json_object_get(range, "end"));
    const char *title =
        *text ? string_format(server->scratch, "%s '%s'", inserts ? "Insert" : "Change to", text)
              : "Delete";
    return json_pack("{ss ss sb s[O] s{s{s[O]}}}", "title", title, "kind", "quickfix",
                     "isPreferred", true, "diagnostics", diagnostic, "edit", "changes",
                     document->uri, edit);
}

/* A fix is offered anywhere on its line. */
json_t *answer_code_action(Server *server, json_t *parameters)
{
    const char *path = document_path(server, parameters);
    const Document *document = path ? document_at(server, path) : NULL;
    json_t *range = json_object_get(parameters, "range");
    json_t *actions = json_array();
    for (size_t i = 0; document && i < json_array_size(document->diagnostics); i++) {
        json_t *diagnostic = json_array_get(document->diagnostics, i);
        json_int_t line = line_of(json_object_get(diagnostic, "range"), "start");
        if (json_object_get(diagnostic, "data") && line_of(range, "start") <= line &&
            line <= line_of(range, "end"))
            json_array_append_new(actions, action_for(server, document, diagnostic));
    }
    return actions;
}
