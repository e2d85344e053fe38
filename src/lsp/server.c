/* The life of the server, and the way from a message to its handler and back. */
#include "lsp/server.h"

#include "base/path.h"
#include "base/uri.h"

#include <stdlib.h>
#include <string.h>

json_t *server_fail(Server *server, Failure failure, const char *message)
{
    server->failure = failure;
    server->failure_message = message;
    return NULL;
}

void server_notify(const char *method, json_t *parameters)
{
    transport_send(json_pack("{ss so}", "method", method, "params", parameters));
}

/* Nothing waits for the answer. The parameters may be null. */
static void ask_client(Server *server, const char *method, json_t *parameters)
{
    transport_send(json_pack("{sI ss so*}", "id", ++server->request_count, "method", method,
                             "params", parameters));
}

bool client_can(const Server *server, const char *capability)
{
    json_t *value = server->client;
    for (size_t length; *capability; capability += length + (capability[length] == '.')) {
        length = strcspn(capability, ".");
        value = json_object_get(value, arena_string(server->scratch, capability, length));
    }
    return json_is_true(value);
}

/* Deeper than any tree of sources. */
enum { WHOLE_TREE = 32 };

static void set_root(Server *server, json_t *uri, bool is_open)
{
    const char *path =
        json_is_string(uri) ? uri_to_path(server->scratch, json_string_value(uri)) : NULL;
    if (!path)
        return;
    path = path_tidy(server->scratch, path);
    if (is_open)
        json_object_set_new_nocheck(server->project.roots, path, json_integer(WHOLE_TREE));
    else
        json_object_del(server->project.roots, path);
}

static void set_roots(Server *server, json_t *folders, bool are_open)
{
    for (size_t i = 0; i < json_array_size(folders); i++)
        set_root(server, json_object_get(json_array_get(folders, i), "uri"), are_open);
}

static json_t *capabilities(void)
{
    static const char fixed[] =
        "{\"positionEncoding\": \"utf-16\","
        " \"textDocumentSync\": {\"openClose\": true, \"change\": 2, \"save\": true},"
        " \"completionProvider\": {\"triggerCharacters\": [\".\", \":\", \"[\", \"#\", \"\\\"\", "
        "\"/\"]},"
        " \"signatureHelpProvider\": {\"triggerCharacters\": [\"(\", \",\"]},"
        " \"renameProvider\": {\"prepareProvider\": true},"
        " \"codeActionProvider\": {\"codeActionKinds\": [\"quickfix\"]},"
        " \"hoverProvider\": true, \"inlayHintProvider\": true, \"definitionProvider\": true,"
        " \"referencesProvider\": true, \"documentHighlightProvider\": true,"
        " \"documentSymbolProvider\": true, \"workspaceSymbolProvider\": true,"
        " \"workspace\": {\"workspaceFolders\": {\"supported\": true, \"changeNotifications\": "
        "true}}}";
    json_t *all = json_loads(fixed, 0, NULL);
    json_object_set_new(all, "semanticTokensProvider",
                        json_pack("{so sb}", "legend", semantic_token_legend(), "full", true));
    return all;
}

static json_t *initialize(Server *server, json_t *parameters)
{
    if (server->phase != PHASE_NEW)
        return server_fail(server, FAILURE_REQUEST, "the server is initialized already");
    server->phase = PHASE_RUNNING;
    server->client = json_incref(json_object_get(parameters, "capabilities"));
    server->project.settings = json_incref(json_object_get(parameters, "initializationOptions"));
    set_root(server, json_object_get(parameters, "rootUri"), true);
    set_roots(server, json_object_get(parameters, "workspaceFolders"), true);
    return json_pack("{so s{ss ss}}", "capabilities", capabilities(), "serverInfo", "name",
                     "hlspv-lsp", "version", HLSPV_VERSION);
}

static json_t *watch_files(Server *server, json_t *parameters)
{
    (void)parameters;
    static const char method[] = "workspace/didChangeWatchedFiles";
    if (client_can(server, "workspace.didChangeWatchedFiles.dynamicRegistration"))
        ask_client(server, "client/registerCapability",
                   json_pack("{s[{ss ss s{s[{ss} {ss}]}}]}", "registrations", "id", method,
                             "method", method, "registerOptions", "watchers", "globPattern",
                             "**/*.{hlsl,hlsli,fx,fxh,h,list}", "globPattern",
                             "**/*_commands.json"));
    return NULL;
}

static json_t *change_settings(Server *server, json_t *parameters)
{
    json_t *settings = json_object_get(json_object_get(parameters, "settings"), "hlspv");
    if (settings)
        replace(&server->project.settings, json_incref(settings));
    return documents_invalidate(server, parameters);
}

static json_t *change_folders(Server *server, json_t *parameters)
{
    json_t *event = json_object_get(parameters, "event");
    set_roots(server, json_object_get(event, "removed"), false);
    set_roots(server, json_object_get(event, "added"), true);
    return documents_invalidate(server, parameters);
}

static json_t *shut_down(Server *server, json_t *parameters)
{
    (void)parameters;
    server->phase = PHASE_SHUT_DOWN;
    return NULL;
}

static const struct {
    const char *name;
    Handler *handle;
    bool is_request;
} methods[] = {
    {"initialize", initialize, true},
    {"initialized", watch_files, false},
    {"shutdown", shut_down, true},
    {"textDocument/didOpen", document_open, false},
    {"textDocument/didChange", document_change, false},
    {"textDocument/didSave", document_save, false},
    {"textDocument/didClose", document_close, false},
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
    {"workspace/didChangeConfiguration", change_settings, false},
    {"workspace/didChangeWatchedFiles", documents_invalidate, false},
    {"workspace/didChangeWorkspaceFolders", change_folders, false},
    {"workspace/symbol", answer_workspace_symbols, true},
};

static void send_failure(json_t *id, Failure failure, json_t *message)
{
    transport_send(
        json_pack("{sO? s{si so}}", "id", id, "error", "code", failure, "message", message));
}

void server_reject_garbage(void)
{
    send_failure(NULL, FAILURE_PARSE, json_string("a message needs a Content-Length"));
}

/* A file's hints and colours can change when another file does. */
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
    if (client_can(server, "workspace.inlayHint.refreshSupport"))
        ask_client(server, "workspace/inlayHint/refresh", NULL);
    if (client_can(server, "workspace.semanticTokens.refreshSupport"))
        ask_client(server, "workspace/semanticTokens/refresh", NULL);
}

/* Before a request is answered, the diagnostics of the changes before it are out. */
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
    if (is_request)
        publish_stale(server);
    for (uint32_t i = 0; i < COUNT_OF(methods); i++) {
        if (methods[i].is_request == is_request && strcmp(methods[i].name, method) == 0)
            return methods[i].handle(server, parameters);
    }
    return server_fail(server, FAILURE_METHOD, "there is no such method");
}

typedef struct {
    Server *server;
    json_t *message, *id;
} Exchange;

/* A notification has no answer, so what is wrong with one goes to the editor's log. */
static void respond(Context *scratch, void *data)
{
    const Exchange *exchange = data;
    Server *server = exchange->server;
    const char *method = json_string_value(json_object_get(exchange->message, "method"));
    json_t *result =
        dispatch(server, method, json_object_get(exchange->message, "params"), exchange->id);
    if (exchange->id && server->failure)
        send_failure(exchange->id, server->failure, text_json(scratch, server->failure_message));
    else if (exchange->id)
        transport_send(json_pack("{sO sO?}", "id", exchange->id, "result", result));
    else if (server->failure == FAILURE_PARAMETERS)
        server_notify("window/logMessage", json_pack("{si ss++}", "type", 1, "message", method,
                                                     ": ", server->failure_message));
    json_decref(result);
}

/* False if memory ran out. */
static bool with_scratch(Server *server, void (*work)(Context *scratch, void *data), void *data)
{
    Context scratch = {0};
    server->scratch = &scratch;
    server->failure = FAILURE_NONE;
    bool is_done = context_guard(&scratch, work, data);
    server->scratch = NULL;
    arena_release(&scratch.arena);
    return is_done;
}

void server_handle(Server *server, const char *body, size_t length)
{
    json_t *message = json_loadb(body, length, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
    json_t *id = json_object_get(message, "id");
    bool has_good_id = json_is_string(id) || json_is_integer(id);
    if (!message) {
        send_failure(NULL, FAILURE_PARSE, json_string("the message is not JSON"));
    } else if (json_is_string(json_object_get(message, "method")) && (!id || has_good_id)) {
        if (!with_scratch(server, respond, &(Exchange){server, message, id}) && id)
            send_failure(id, FAILURE_INTERNAL, json_string("out of memory"));
    } else if (!json_object_get(message, "result") && !json_object_get(message, "error")) {
        send_failure(has_good_id ? id : NULL, FAILURE_REQUEST,
                     json_string("a request needs a method, and a number or a string as its id"));
    }
    json_decref(message);
}

static void catch_up(Context *scratch, void *server)
{
    (void)scratch;
    publish_stale(server);
}

void server_catch_up(Server *server)
{
    with_scratch(server, catch_up, server);
}

void server_start(Server *server)
{
    project_start(&server->project);
    server->recipes = json_object();
    server->stamps = json_object();
    server->cache = hlspv_cache_create(NULL);
}

void server_stop(Server *server)
{
    for (size_t i = 0; i < server->document_count; i++)
        document_free(&server->documents[i]);
    free(server->documents);
    hlspv_destroy(server->job);
    hlspv_cache_destroy(server->cache);
    project_free(&server->project);
    json_decref(server->client);
    json_decref(server->recipes);
    json_decref(server->stamps);
}
