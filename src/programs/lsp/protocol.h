/* The part of the server that reads and answers the editor's messages. What server.h declares knows
 * nothing of the protocol's JSON. A function that returns a `json_t *` gives its caller a reference
 * to it. */
#pragma once

#include "programs/lsp/server.h"

#include <jansson.h>

/* Answers a request or takes a notification. A null result is sent as JSON's null. */
typedef json_t *Handler(Server *server, json_t *parameters);

/* transport.c */

typedef struct {
    json_t *body;        /* null if the message could not be parsed */
    const char *problem; /* why it could not */
    bool is_cancelled;
} Message;

enum { MOST_WAITING_MESSAGES = 1024 };

/* Input is read ahead of the message in hand, so that a cancellation overtakes its request. */
typedef struct Inbox {
    String bytes;
    size_t position; /* of the first byte that is in no Message yet */
    bool has_ended;
    Message in_hand;
    Message waiting[MOST_WAITING_MESSAGES]; /* a ring */
    size_t first, count;
} Inbox;

/* Waits for the next message and makes it the one in hand. Returns false at the end of input. */
bool transport_receive(Inbox *inbox);
/* Reads all that has arrived, without waiting, and returns whether any message is waiting. */
bool transport_read_ahead(Inbox *inbox);
void transport_free(Inbox *inbox);
/* Sends the message, and takes the reference to it. */
void transport_send(json_t *message);

/* server.c */

/* Handles messages until the editor says to exit, or its input ends. */
void server_run(Server *server);
void server_free(Server *server);
/* Makes the request in hand fail, and returns null. */
json_t *server_fail(Server *server, Failure failure, const char *message);
/* Whether the editor has cancelled the request in hand, which then fails. */
bool server_is_cancelled(Server *server);
/* Sends a notification, and takes the reference to the parameters. */
void server_notify(const char *method, json_t *parameters);
/* Sends a request likewise, and returns its id without waiting. The parameters may be null. */
int64_t server_ask(Server *server, const char *method, json_t *parameters);
/* Asks the editor to send a kind of notification. Takes the reference to the options, if any. */
void server_subscribe(Server *server, const char *method, json_t *options);

/* capabilities.c */

Client client_from_capabilities(json_t *capabilities);
json_t *capabilities_for_client(const Client *client);

/* protocol.c */

/* A place as the protocol counts it: in lines and in units of UTF-16, both from zero. */
typedef struct {
    uint32_t line, column;
} TextPoint;

typedef struct {
    TextPoint start, end;
} TextRange;

TextPoint text_point(Context *context, Loc loc);
TextRange text_range(Context *context, LocRange range);
/* Returns false unless the value is a position. */
bool point_read(json_t *position, TextPoint *point);
/* Returns the tidy path of a `file:` URI, or null if the value is anything else. */
const char *path_read(Server *server, json_t *uri);
/* Returns the path of the parameters' "textDocument". If there is none, the request fails. */
const char *document_path(Server *server, json_t *parameters);

json_t *point_json(TextPoint point);
json_t *range_json(TextRange range);
json_t *uri_json(Server *server, const char *path);
json_t *location_json(Server *server, const char *path, TextRange range);
/* The range is in a file of the latest job. */
json_t *job_location_json(Server *server, LocRange range);
/* Returns a string whatever the bytes are. Those that are not UTF-8 are replaced. */
json_t *text_json(Context *context, const char *text);
/* Returns the Markdown as MarkupContent, or as plain text if the editor shows no other. */
json_t *markup_json(Server *server, const char *markdown);
/* Returns the array under the key, which is made if need be. The object keeps the reference. */
json_t *array_under(json_t *object, const char *key);

/* query.c */

/* A question about a file, which is put to each of the file's compilations in turn. */
typedef struct {
    Server *server;
    const char *path;
    TextPoint point;
    bool needs_module; /* most questions need only the names, which are far quicker to find */
    Recipes recipes;   /* to use in place of the file's own, if there are any */
    bool is_partial;   /* a limit cut some visit short */
    void *data;        /* the visitor's, where it gathers the answer */
} Query;

/* Looks at one compilation, and returns whether the answer is complete. */
typedef bool Visitor(Query *query, const Index *index);

/* Starts a query about the parameters' file. Returns false if the request has failed. */
bool query_file(Query *query, Server *server, json_t *parameters, void *data);
/* Starts a query about the parameters' position in their file, likewise. */
bool query_position(Query *query, Server *server, json_t *parameters, void *data);
/* Stops early if the request is cancelled. */
void query_run(Query *query, Visitor *visit);
Loc query_loc(const Query *query, const Index *index);

/* edits.c */

Handler handle_did_open, handle_did_change, handle_did_save, handle_did_close;

/* settings.c */

/* Replaces the settings with those of an object, and ignores any other value. */
void settings_read(Server *server, json_t *value);
/* Asks for the settings, if the editor answers such requests. */
void settings_ask(Server *server);
void settings_free(Settings *settings);
Handler handle_settings_change;

/* watch.c */

/* Asks the editor to tell of changes to the files of its workspace. */
void watch_workspace(Server *server);
/* Asks for those of the latest job's files that are outside the workspace. */
void watch_dependencies(Server *server);
Handler handle_file_events;

/* advice.c: each changes the diagnostics that have just been found for the document. */

/* Returns whether its hlspv.flags has a mistake, which is then the only diagnostic. */
bool advise_on_wrong_flags(Server *server, Document *document);
/* Leaves one message, at the first error, that says how to give flags. */
void advise_on_missing_flags(Server *server, Document *document);
/* Adds a message if the latest job has macros that were guessed. */
void advise_on_guessed_macros(Server *server, Document *document);

/* diagnostics.c */

typedef enum { PROTOCOL_ERROR = 1, PROTOCOL_WARNING, PROTOCOL_INFORMATION } ProtocolSeverity;

void diagnostics_publish(Server *server, Document *document);
/* Clears the diagnostics of a document that is closing. */
void diagnostics_withdraw(Server *server, Document *document);
Handler answer_code_action;

/* navigation.c */

Handler answer_definition, answer_references, answer_highlights, answer_prepare_rename,
    answer_rename;

/* symbols.c */

Handler answer_document_symbols, answer_workspace_symbols;

/* assistance.c */

Handler answer_completion, answer_hover, answer_signature_help;

/* decorations.c */

Handler answer_inlay_hints, answer_semantic_tokens;
json_t *semantic_token_legend(void);
