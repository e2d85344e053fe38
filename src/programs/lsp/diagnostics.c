/* Publishes the compiler's diagnostics, and offers their fixes. An error in another file is shown
 * too, at the place in this file that leads to it. */
#include "programs/lsp/protocol.h"

#include "base/diagnostic/render.h"
#include "base/path.h"

#include <string.h>

/* Collects the diagnostics of one file from the latest job. */
typedef struct {
    Server *server;
    const char *path;
    json_t *found;
} Gathering;

/* A diagnostic, followed by its notes. */
typedef struct {
    const Diagnostic *items;
    uint32_t count;
} DiagnosticGroup;

static bool is_here(const Gathering *g, Loc loc)
{
    hlspv_job *job = g->server->job;
    return loc && paths_are_same(source_full_path(job, source_at(&job->context, loc)), g->path);
}

static bool is_in_file(Context *context, Loc loc)
{
    return loc && source_can_be_opened(source_at(context, loc));
}

static LocRange range_of(Context *context, Loc loc)
{
    Position at = source_position(context, loc);
    loc = loc ? source_use(context, loc) : NO_LOC;
    return (LocRange){loc, loc + (diag_end_column(&at) - at.column)};
}

/* Adds a note as related information. An editor that cannot show that gets the note as a line of
 * the message. */
static void add_related(const Gathering *g, const Diagnostic *item, json_t *related, Text *message)
{
    Context *context = message->context;
    Position at = source_position(context, item->loc);
    if (!g->server->client.shows_related_places) {
        text_format(message, "\n%s:%u: %s", path_name(at.source->path), at.line_in_file,
                    item->message);
        return;
    }
    json_array_append_new(related,
                          json_pack("{so so}", "location",
                                    job_location_json(g->server, range_of(context, item->loc)),
                                    "message", text_json(context, item->message)));
}

static json_t *edit_json(Context *context, Fix fix)
{
    return json_pack("{so so}", "range",
                     range_json(text_range(context, (LocRange){fix.first, fix.end})), "newText",
                     text_json(context, fix.text));
}

/* Turns a report into a diagnostic at `loc`, whose message begins with `start`. `shown` is the item
 * of the report that has that place, or null if none has. */
static json_t *to_json(const Gathering *g, DiagnosticGroup report, const Diagnostic *shown, Loc loc,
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
            add_related(g, item, related, &message);
    }
    json_t *diagnostic = json_pack(
        "{so si ss ss* so}", "range", range_json(text_range(context, range_of(context, loc))),
        "severity", head->severity == SEVERITY_ERROR ? PROTOCOL_ERROR : PROTOCOL_WARNING, "source",
        "hlspv", "code", head->group, "message", text_json(context, text_string(&message)));
    if (g->server->client.shows_related_places)
        json_object_set(diagnostic, "relatedInformation", related);
    json_decref(related);
    if (shown == head && head->fix.text && is_here(g, head->fix.first))
        json_object_set_new(diagnostic, "data", edit_json(context, head->fix));
    return diagnostic;
}

/* Several recipes may find the same mistake, which is then shown once. */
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

/* Returns a shader that the latest job's arguments name, or null for an index past the last. */
static const char *shader_at(Server *server, size_t index)
{
    const char *path = hlspv_source_at(server->job, index);
    return path ? path_from(server->scratch, server->job->files.folder, path) : NULL;
}

/* If the arguments are so wrong that they name no shader, every file counts as the main one. */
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
static void add_from_elsewhere(const Gathering *g, DiagnosticGroup report)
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

static void add_report(const Gathering *g, DiagnosticGroup report)
{
    hlspv_job *job = g->server->job;
    const Diagnostic *head = report.items;
    if (is_here(g, head->loc))
        add(g, to_json(g, report, head, head->loc, ""));
    else if (!is_in_file(&job->context, head->loc) && is_main_file(g))
        add(g, to_json(g, report, head, NO_LOC, ""));
    else if (head->severity == SEVERITY_ERROR)
        add_from_elsewhere(g, report);

    /* A mismatch between two stages has its other end in a note, and is shown at both ends. */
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
        DiagnosticGroup report = {&list.items[i], 1};
        while (++i < list.count && diag_is_note(&list.items[i]))
            report.count++;
        add_report(g, report);
    }
}

/* A document's partners are the other stages of its pipelines. While a partner is closed, it gets
 * its diagnostics from the document's compilations. */
static void gather_for_partners(Server *server, json_t *by_path)
{
    const char *path;
    for (size_t i = 0; (path = shader_at(server, i)) != NULL && server->job->command.is_pipeline;
         i++) {
        if (!document_at(server, path))
            analysis_visit(server, gather, &(Gathering){server, path, array_under(by_path, path)});
    }
}

/* A partner that had diagnostics, and has none left, is sent an empty list. */
static void publish_partners(Server *server, Document *document, json_t *by_path)
{
    StringList earlier = document->partners;
    document->partners = (StringList){0};
    for (size_t i = 0; i < earlier.count; i++)
        array_under(by_path, earlier.items[i]);
    const char *path;
    json_t *diagnostics;
    json_object_foreach (by_path, path, diagnostics) {
        if (json_array_size(diagnostics))
            list_add(&document->partners, format_new("%s", path));
        if (!document_at(server, path) &&
            (json_array_size(diagnostics) || list_has(&earlier, path)))
            server_notify(
                "textDocument/publishDiagnostics",
                json_pack("{so sO}", "uri", uri_json(server, path), "diagnostics", diagnostics));
    }
    list_sort(&document->partners);
    list_free(&earlier);
    json_decref(by_path);
}

static void note_sought(Server *server, Document *document,
                        const char *(*file_at)(const hlspv_job *, size_t))
{
    Store *sought = &document->sought;
    const char *path;
    for (size_t i = 0; (path = file_at(server->job, i)) != NULL; i++)
        table_add(store_memory(sought), &sought->table, name_key(server->scratch, path));
}

static void advise(Server *server, Document *document, bool lacks_flags)
{
    if (advise_on_wrong_flags(server, document))
        return;
    if (lacks_flags)
        advise_on_missing_flags(server, document);
    else
        advise_on_guessed_macros(server, document);
    document->was_sound |= !lacks_flags && server->recipe.is_guess;
}

void diagnostics_publish(Server *server, Document *document)
{
    project_scan(server);
    Recipes recipes = recipes_for(server, document->path);
    json_t *partners = json_object();
    json_decref(document->diagnostics);
    document->diagnostics = json_array();
    store_clear(&document->sought);
    bool lacks_flags = false;
    VEC_FOR (i, &recipes) {
        analysis_run(server, &recipes.items[i], GOAL_MODULE);
        note_sought(server, document, hlspv_dependency_at);
        note_sought(server, document, hlspv_missing_at);
        watch_dependencies(server);
        analysis_visit(server, gather, &(Gathering){server, document->path, document->diagnostics});
        gather_for_partners(server, partners);
        lacks_flags = lacks_flags || guess_lacks_flags(server, document->was_sound);
    }
    publish_partners(server, document, partners);
    advise(server, document, lacks_flags);
    server_notify("textDocument/publishDiagnostics",
                  json_pack("{ss sI sO}", "uri", document->uri, "version",
                            (json_int_t)document->version, "diagnostics", document->diagnostics));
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

/* A request may ask only for some kinds of action. The empty kind includes every other. */
static bool wants_quick_fixes(const Server *server, json_t *parameters)
{
    json_t *only = json_object_get(json_object_get(parameters, "context"), "only");
    bool is_wanted = !json_is_array(only);
    for (size_t i = 0; i < json_array_size(only); i++) {
        const char *kind = json_string_value(json_array_get(only, i));
        is_wanted |= kind && (!*kind || strcmp(kind, "quickfix") == 0);
    }
    return is_wanted && server->client.takes_quick_fixes;
}

/* A fix is offered anywhere on its line. */
json_t *answer_code_action(Server *server, json_t *parameters)
{
    const char *path = document_path(server, parameters);
    const Document *document =
        path && wants_quick_fixes(server, parameters) ? document_at(server, path) : NULL;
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
