/* Starts and stops the server, and dispatches each message to its handler. */
#include "programs/lsp/protocol.h"

#include "base/path.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MESSAGE_ERROR = 1 };

json_t *server_fail(Server *server, Failure failure, const char *message)
{
    server->failure = failure;
    server->failure_message = message;
    return NULL;
}

bool server_is_cancelled(Server *server)
{
    transport_read_ahead(server->inbox);
    if (server->inbox->in_hand.is_cancelled)
        server_fail(server, FAILURE_CANCELLED, "the request was cancelled");
    return server->inbox->in_hand.is_cancelled;
}

void server_notify(const char *method, json_t *parameters)
{
    transport_send(json_pack("{ss so}", "method", method, "params", parameters));
}

int64_t server_ask(Server *server, const char *method, json_t *parameters)
{
    json_int_t id = ++server->request_count;
    transport_send(json_pack("{sI ss so*}", "id", id, "method", method, "params", parameters));
    return id;
}

void server_subscribe(Server *server, const char *method, json_t *options)
{
    const char *id = string_format(server->scratch, "%s %" PRId64, method, server->request_count);
    server_ask(server, "client/registerCapability",
               json_pack("{s[{ss ss so*}]}", "registrations", "id", id, "method", method,
                         "registerOptions", options));
}

/* ---- Starting and stopping ---- */

static void set_folders(Server *server, json_t *folders, bool are_open)
{
    for (size_t i = 0; i < json_array_size(folders); i++) {
        const char *path = path_read(server, json_object_get(json_array_get(folders, i), "uri"));
        if (path && are_open)
            roots_add(server, path, true);
        else if (path)
            roots_remove(server, path);
    }
}

/* An editor names its workspace by a URI, by a list of folders or, failing those, by a path. */
static void find_workspace(Server *server, json_t *parameters)
{
    const char *root = path_read(server, json_object_get(parameters, "rootUri"));
    if (root)
        roots_add(server, root, true);
    set_folders(server, json_object_get(parameters, "workspaceFolders"), true);
    root = json_string_value(json_object_get(parameters, "rootPath"));
    if (!server->root_count && root && path_is_absolute(root))
        roots_add(server, path_tidy(server->scratch, root), true);
}

static json_t *initialize(Server *server, json_t *parameters)
{
    if (server->phase != PHASE_NEW)
        return server_fail(server, FAILURE_REQUEST, "the server is initialized already");
    server->phase = PHASE_RUNNING;
    server->client = client_from_capabilities(json_object_get(parameters, "capabilities"));
    settings_read(server, json_object_get(parameters, "initializationOptions"));
    server->has_outside_change = false;
    find_workspace(server, parameters);
    return json_pack("{so s{ss ss}}", "capabilities", capabilities_for_client(&server->client),
                     "serverInfo", "name", "hlspv-lsp", "version", HLSPV_VERSION);
}

/* The server may send requests of its own only after this notification. */
static json_t *finish_initializing(Server *server, json_t *parameters)
{
    (void)parameters;
    watch_workspace(server);
    if (server->client.watches_settings)
        server_subscribe(server, "workspace/didChangeConfiguration", NULL);
    if (!server->settings.lists.count && !server->settings.flags.count)
        settings_ask(server);
    return NULL;
}

static json_t *handle_folder_changes(Server *server, json_t *parameters)
{
    json_t *event = json_object_get(parameters, "event");
    set_folders(server, json_object_get(event, "removed"), false);
    set_folders(server, json_object_get(event, "added"), true);
    documents_invalidate(server);
    return NULL;
}

static json_t *shut_down(Server *server, json_t *parameters)
{
    (void)parameters;
    server->phase = PHASE_SHUT_DOWN;
    return NULL;
}

/* ---- Dispatch ---- */

static const struct {
    const char *name;
    Handler *handle;
    bool is_request;
} methods[] = {
    {"initialize", initialize, true},
    {"initialized", finish_initializing, false},
    {"shutdown", shut_down, true},
    {"textDocument/didOpen", handle_did_open, false},
    {"textDocument/didChange", handle_did_change, false},
    {"textDocument/didSave", handle_did_save, false},
    {"textDocument/didClose", handle_did_close, false},
    {"textDocument/codeAction", answer_code_action, true},
    {"textDocument/completion", answer_completion, true},
    {"textDocument/definition", answer_definition, true},
    {"textDocument/documentHighlight", answer_highlights, true},
    {"textDocument/documentSymbol", answer_document_symbols, true},
    {"textDocument/hover", answer_hover, true},
    {"textDocument/inlayHint", answer_inlay_hints, true},
    {"textDocument/prepareRename", answer_prepare_rename, true},
    {"textDocument/references", answer_references, true},
    {"textDocument/rename", answer_rename, true},
    {"textDocument/semanticTokens/full", answer_semantic_tokens, true},
    {"textDocument/signatureHelp", answer_signature_help, true},
    {"workspace/didChangeConfiguration", handle_settings_change, false},
    {"workspace/didChangeWatchedFiles", handle_file_events, false},
    {"workspace/didChangeWorkspaceFolders", handle_folder_changes, false},
    {"workspace/symbol", answer_workspace_symbols, true},
};

/* Publishes the diagnostics of every stale document. The editor asks again for the hints and
 * colours of the file that it changed, but must be told if those of other files may have changed
 * too. */
static void publish_stale(Server *server)
{
    size_t count = 0;
    for (size_t i = 0; i < server->document_count && server->phase == PHASE_RUNNING; i++) {
        Document *document = &server->documents[i];
        if (document->is_stale) {
            document->is_stale = false;
            diagnostics_publish(server, document);
            count++;
        }
    }
    if (count < 2 && !(count && server->has_outside_change))
        return;
    server->has_outside_change = false;
    if (server->client.refreshes_hints)
        server_ask(server, "workspace/inlayHint/refresh", NULL);
    if (server->client.refreshes_tokens)
        server_ask(server, "workspace/semanticTokens/refresh", NULL);
}

/* The diagnostics of all earlier changes are published before a request is answered. */
static json_t *dispatch(Server *server, const char *method, json_t *parameters, bool is_request)
{
    if (strcmp(method, "exit") == 0) {
        server->has_exited = true;
        return NULL;
    }
    if (server->phase == PHASE_NEW && strcmp(method, "initialize") != 0)
        return server_fail(server, FAILURE_NOT_INITIALIZED, "'initialize' comes first");
    if (server->phase == PHASE_SHUT_DOWN)
        return server_fail(server, FAILURE_REQUEST, "the server has shut down");
    if (server_is_cancelled(server))
        return NULL;
    if (is_request)
        publish_stale(server);
    for (uint32_t i = 0; i < COUNT_OF(methods); i++) {
        if (methods[i].is_request == is_request && strcmp(methods[i].name, method) == 0)
            return methods[i].handle(server, parameters);
    }
    return server_fail(server, FAILURE_METHOD, "there is no such method");
}

static void send_failure(json_t *id, Failure failure, json_t *message)
{
    transport_send(
        json_pack("{sO? s{si so}}", "id", id, "error", "code", failure, "message", message));
}

/* A notification has no answer, so what is wrong with one goes to the editor's log. */
static void respond(Context *scratch, void *data)
{
    Server *server = data;
    json_t *message = server->inbox->in_hand.body, *id = json_object_get(message, "id");
    const char *method = json_string_value(json_object_get(message, "method"));
    json_t *result = dispatch(server, method, json_object_get(message, "params"), id);
    if (id && server->failure)
        send_failure(id, server->failure, text_json(scratch, server->failure_message));
    else if (id)
        transport_send(json_pack("{sO sO?}", "id", id, "result", result));
    else if (server->failure == FAILURE_PARAMETERS)
        server_notify("window/logMessage", json_pack("{si ss++}", "type", MESSAGE_ERROR, "message",
                                                     method, ": ", server->failure_message));
    json_decref(result);
}

/* Of the server's own requests, only that for the settings has an answer that matters. */
static void take_answer(Context *scratch, void *data)
{
    Server *server = data;
    json_t *message = server->inbox->in_hand.body;
    int64_t id = json_integer_value(json_object_get(message, "id"));
    (void)scratch;
    if (id && id == server->settings_request)
        settings_read(server, json_array_get(json_object_get(message, "result"), 0));
}

static void catch_up(Context *scratch, void *server)
{
    (void)scratch;
    publish_stale(server);
}

/* Returns false if memory ran out. */
static bool with_scratch(Server *server, void (*work)(Context *scratch, void *server))
{
    Context scratch = {0};
    server->scratch = &scratch;
    server->failure = FAILURE_NONE;
    bool is_done = context_guard(&scratch, work, server);
    server->scratch = NULL;
    arena_release(&scratch.arena);
    return is_done;
}

static void handle(Server *server, const Message *message)
{
    json_t *body = message->body, *id = json_object_get(body, "id");
    bool has_good_id = json_is_string(id) || json_is_integer(id);
    if (!body) {
        send_failure(NULL, FAILURE_PARSE, json_string(message->problem));
    } else if (json_is_string(json_object_get(body, "method")) && (!id || has_good_id)) {
        if (!with_scratch(server, respond) && id)
            send_failure(id, FAILURE_INTERNAL, json_string("out of memory"));
    } else if (json_object_get(body, "result") || json_object_get(body, "error")) {
        with_scratch(server, take_answer);
    } else {
        send_failure(has_good_id ? id : NULL, FAILURE_REQUEST,
                     json_string("a request needs a method, and a number or a string as its id"));
    }
}

/* Diagnostics are published only when no message is waiting, so that a burst of edits is compiled
 * once. */
void server_run(Server *server)
{
    server->inbox = must_allocate_zeros(1, sizeof(Inbox));
    server->cache = hlspv_cache_create(NULL);
    while (!server->has_exited) {
        if (!transport_read_ahead(server->inbox))
            with_scratch(server, catch_up);
        if (!transport_receive(server->inbox))
            break;
        handle(server, &server->inbox->in_hand);
    }
}

void server_free(Server *server)
{
    transport_free(server->inbox);
    free(server->inbox);
    for (size_t i = 0; i < server->document_count; i++)
        document_free(&server->documents[i]);
    free(server->documents);
    for (size_t i = 0; i < server->root_count; i++)
        free(server->roots[i].path);
    free(server->roots);
    settings_free(&server->settings);
    list_free(&server->given_lists);
    hlspv_destroy(server->job);
    hlspv_cache_destroy(server->cache);
    Store *stores[] = {&server->watched_folders, &server->project.names, &server->recipes,
                       &server->guesses,         &server->outlines,      &server->cached_files};
    for (uint32_t i = 0; i < COUNT_OF(stores); i++)
        store_clear(stores[i]);
}
