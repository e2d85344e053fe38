/* hlspv-lsp: the compiler, run on every change, behind the Language Server Protocol.
 *
 * It handles one message at a time. What lasts from one to the next is in the Server, mostly as
 * JSON values; all else is in `scratch`, which is emptied after each message, or in the latest job.
 * A path is absolute and tidy. A function that returns a `json_t *` gives the caller a reference,
 * unless its comment says that it lends one. */
#pragma once

#include "cli/cli.h"
#include "index/index.h"

#include <jansson.h>

/* A file that the editor has open. Its text hides the disk's. */
typedef struct {
    char *uri, *path;
    String text;
    json_int_t version;
    bool is_stale;       /* its diagnostics have to be found again */
    json_t *diagnostics; /* as they were last published */
    json_t *read;        /* keys: the name_key of each file that its compilations sought */
    json_t *partners;    /* keys: the closed files of its pipelines that it gave diagnostics */
} Document;

/* What is known of the folders that the editor has open. */
typedef struct {
    json_t *roots;       /* by path: how many levels of folders to search */
    json_t *settings;    /* the editor's: "lists" and "flags" */
    json_t *given_lists; /* on the command line */
    bool is_scanned;     /* the rest is up to date */
    json_t *files;       /* keys: the shaders, and the headers that they name */
    /* These are by a file's name in lower case. */
    json_t *named;     /* the paths that have the name */
    json_t *includers; /* the paths that include a file of the name */
    json_t *commands;  /* the recipes that compile a file of the name, each with its "file" */
    json_t *lists;     /* by path: the stamp that the list had when it was read */
    json_t *hosts;     /* by the path of a header: the shader to compile it in */
    json_t *outlines;  /* by path: its stamp and its symbols */
} Project;

typedef enum { PHASE_NEW, PHASE_RUNNING, PHASE_SHUT_DOWN } Phase;

/* The codes of JSON-RPC and of the protocol. */
typedef enum {
    FAILURE_NONE = 0,
    FAILURE_PARSE = -32700,
    FAILURE_REQUEST = -32600,
    FAILURE_METHOD = -32601,
    FAILURE_PARAMETERS = -32602,
    FAILURE_INTERNAL = -32603,
    FAILURE_NOT_INITIALIZED = -32002,
    FAILURE_REFUSED = -32803,
} Failure;

typedef struct {
    Context *scratch;
    Phase phase;
    bool has_exited;
    bool has_outside_change; /* something other than an edit has made documents stale */
    json_t *client;          /* its capabilities */
    json_int_t request_count;
    Failure failure; /* of the message in hand */
    const char *failure_message;

    Document *documents;
    size_t document_count;
    Project project;
    json_t *recipes; /* by path, until something changes */
    hlspv_cache *cache;
    size_t edit_count, edited_bytes; /* since the cache was made */
    json_t *stamps;                  /* by path: of the files that the cache has seen */
    bool has_read_stale;             /* the running job was given a file that has since changed */
    json_t *recipe;                  /* of the running job; lent */
    hlspv_job *job;                  /* the latest */
} Server;

/* Answers a request or takes a notification. A null answer is JSON's null. */
typedef json_t *Handler(Server *server, json_t *parameters);

/* transport.c */

typedef struct {
    String bytes;
    size_t position;
} Inbox;

typedef enum { RECEIVED_MESSAGE, RECEIVED_GARBAGE, RECEIVED_END } Received;

/* Waits for a message, whose bytes last until the next call. */
Received transport_receive(Inbox *inbox, const char **body, size_t *length);
/* Whether transport_receive would return without waiting. */
bool transport_has_more(const Inbox *inbox);
/* Takes the reference. */
void transport_send(json_t *message);

/* server.c */

void server_start(Server *server);
void server_handle(Server *server, const char *body, size_t length);
/* Answers bytes that were no message. */
void server_reject_garbage(void);
/* Publishes what has changed. It is called when no message is waiting. */
void server_catch_up(Server *server);
void server_stop(Server *server);
/* Makes the request in hand fail, and returns null. */
json_t *server_fail(Server *server, Failure failure, const char *message);
/* Takes the reference to the parameters. */
void server_notify(const char *method, json_t *parameters);
/* Whether the client has a capability, such as "workspace.inlayHint.refreshSupport". */
bool client_can(const Server *server, const char *capability);

/* protocol.c */

/* A string of JSON, whatever the bytes. */
json_t *text_json(Context *context, const char *text);
/* Lends the array under the key, which it makes if there is none. */
json_t *array_under(json_t *object, const char *key);
/* Takes the reference, and appends the item unless the array has its equal. */
void append_once(json_t *array, json_t *item);
/* Puts a new value in place of the old, and takes the reference. */
void replace(json_t **slot, json_t *value);
json_t *position_json(const Position *at, uint32_t column);
json_t *range_json(Context *context, Range range);
/* The range is in a file of the latest job. */
json_t *location_json(Server *server, Range range);
json_t *uri_json(Server *server, const char *path);
/* False unless it is a position. */
bool position_read(json_t *position, uint32_t *line, uint32_t *column);

/* documents.c */

Handler document_open, document_change, document_save, document_close, documents_invalidate;
/* Null if the file is not open. */
Document *document_at(Server *server, const char *path);
/* The path of the parameters' "textDocument". Null, after server_fail, if there is none. */
const char *document_path(Server *server, json_t *parameters);
/* The editor's text, or else the disk's, to be freed; null if there is neither. */
char *document_text(Server *server, const char *path);
void document_free(Document *document);

/* project.c */

void project_start(Project *project);
void project_free(Project *project);
/* Makes the file's folder part of the workspace, if it is not. */
void project_admit(Server *server, const char *path);
/* Finds the files, what they include and the lists, unless that is done and no list has changed. */
void project_scan(Server *server);
/* Whether some file seems to include this one. */
bool project_includes(Server *server, const char *path);
/* The files that seem to include the header, through any number of others, nearest first. */
Strings project_includers(Server *server, const char *header);
/* The key that a path has in the Project's tables by name. */
const char *name_key(Context *context, const char *path);
/* Whether two paths lead to one file, as through a link. */
bool paths_are_same(const char *path, const char *other);
/* A string that changes when the file does. */
json_t *file_stamp(const char *path);
/* The path itself if it is absolute, and otherwise where it leads from the folder. */
const char *path_from(Context *context, const char *folder, const char *path);
/* The path without its last part. */
const char *folder_of(Context *context, const char *path);

/* lists.c: adds the commands of a batch list, or of a list in JSON, to the Project. */
void list_read(Server *server, const char *path);

/* recipes.c
 *
 * A recipe is one way to compile a file: {"folder", "line", "arguments", "isGuess", "isAlone"},
 * where the line is split into the arguments that go before the others. One that is alone finds no
 * includes. */

/* An editor cannot compile thousands of permutations on each key. */
enum { MOST_RECIPES = 32 };

/* Lends the recipes that read the file. There is at least one. */
json_t *recipes_for(Server *server, const char *path);
/* Whether a comment or a list gives the file flags of its own. */
bool recipes_are_stated(Server *server, const char *path);
/* Whether the file has flags of its own, or else nothing includes it. */
bool is_compiled_alone(Server *server, const char *path);
/* A recipe that runs in the file's folder, and names the file unless the line has a pipeline. */
json_t *recipe_beside(Server *server, const char *path, const char *line);
/* A job that has the recipe's arguments, and has not run. */
hlspv_job *recipe_job(json_t *recipe);

/* guess.c: recipes for a file that has no flags anywhere. */
json_t *recipes_guess(Server *server, const char *path);

/* analysis.c */

/* Makes the recipe's job the latest, and runs it. */
hlspv_job *analysis_run(Server *server, json_t *recipe, Goal goal);
/* A file that the latest job read, or null for an index past the last. */
const char *analysis_dependency(Server *server, size_t index);
/* The path that the latest job read the file by; null if it did not read it. */
const char *analysis_spelling(Server *server, const char *path);
/* Runs `work` in the latest job's Context. False if that was cut short. */
bool analysis_visit(Server *server, void (*work)(Context *context, void *data), void *data);
/* Forgets what was read from the disk. */
void analysis_forget(Server *server);
/* Counts a new version of a text of this length, and now and then forgets the old ones. */
void analysis_note_edit(Server *server, size_t length);

/* A question about a file, which is put to each of its compilations in turn. */
typedef struct {
    Server *server;
    const char *path;
    uint32_t line, column;
    bool needs_module; /* most need only the names, which are far quicker to find */
    json_t *recipes;   /* null for the file's own; lent */
    bool is_partial;   /* a limit cut some visit short */
    json_t *result;
    void *data;
} Query;

/* Returns whether the answer is complete. */
typedef bool Visitor(Query *query, const Index *index);

/* Starts a query about the parameters' file. False after server_fail. */
bool query_file(Query *query, Server *server, json_t *parameters);
/* Starts a query about the parameters' position. False after server_fail. */
bool query_position(Query *query, Server *server, json_t *parameters);
/* Returns the query's result. */
json_t *query_run(Query *query, Visitor *visit);
Loc query_loc(const Query *query, const Index *index);

/* diagnostics.c */

void diagnostics_publish(Server *server, Document *document);
/* Publishes that a document which is closing has none. */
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
