/* hlspv-lsp runs the compiler on every change, behind the Language Server Protocol. This header has
 * what the server knows and how it compiles a file; protocol.h has how it talks to the editor.
 *
 * Messages are handled one at a time. What must last from one to the next is in the Server. All
 * else is allocated from `scratch`, which is emptied after each message, or from the latest job.
 * Every path is absolute and tidy. */
#pragma once

#include "platform/platform.h"
#include "programs/client/project_flags.h"
#include "programs/index/index.h"
#include "programs/lsp/table.h"

/* A file that the editor has open. Its text takes the place of the file on disk. */
typedef struct {
    char *uri, *path;
    String text;
    int64_t version;
    bool is_stale;  /* its diagnostics must be found again */
    bool was_sound; /* some version had flags that were good enough to trust its errors */
    struct json_t *diagnostics; /* as they were last published */
    Store sought;        /* by name_key, the files that its compilations read or looked for */
    StringList partners; /* closed files, other stages of its pipelines, that have diagnostics */
} Document;

/* A recipe is one way to compile a file: a command line, and the folder to run it in. */
typedef struct {
    const char *folder;
    const char *line;    /* is split into the first arguments */
    Strings arguments;   /* follow those of the line */
    bool is_guess;       /* an include that is not found is sought all over the workspace */
    bool skips_includes; /* no include is ever found */
} Recipe;

typedef VEC(Recipe) Recipes;

/* A command of a list, and one of the shaders that it compiles. */
typedef struct {
    const char *shader;
    Recipe recipe;
} ListedCommand;

/* What the workspace holds for one file name, in whatever folder or letter case. */
typedef struct {
    Strings paths;               /* of the files that have the name */
    Strings includers;           /* the files whose text or flags include the name */
    VEC(ListedCommand) commands; /* that compile a file of the name */
} Namesakes;

/* What hlspv.flags gives the shaders of one folder. */
typedef struct {
    const char *path;   /* of the file, or null if there is none */
    const char *line;   /* with absolute paths */
    const char *errors; /* empty if the file is right */
} FolderFlags;

/* What a scan of the workspace found. The next scan frees all of it. */
typedef struct {
    bool is_current;
    Store names;            /* Namesakes by name_key; its memory holds the tables below as well */
    StringTable folders;    /* the set of those that were searched */
    StringTable sources;    /* the set of the shaders, and of the files that they include */
    StringTable lists;      /* by path, the FileFacts of each list when it was read */
    StringTable flags;      /* FolderFlags by folder, as they are asked for */
    StringTable flag_files; /* by path, the FileFacts of each hlspv.flags that was sought */
    StringTable hosts;      /* by the path of a header, the path of the shader to compile it in */
} Project;

/* A folder in which shaders and lists are sought. */
typedef struct {
    char *path;
    bool is_workspace; /* the editor has it open; if not, it only holds a file that is open */
} SearchRoot;

typedef struct {
    StringList lists; /* to read besides those that are found by their names */
    StringList flags; /* to add to a guess */
} Settings;

/* The optional parts of the protocol that the editor has said it supports. */
typedef struct {
    bool shows_markdown, shows_related_places, shows_nested_symbols;
    bool knows_all_symbol_kinds, knows_all_completion_kinds;
    bool takes_label_offsets, takes_quick_fixes, prepares_renames;
    bool refreshes_hints, refreshes_tokens;
    bool answers_for_settings, watches_settings, watches_files, watches_any_folder;
} Client;

typedef enum { PHASE_NEW, PHASE_RUNNING, PHASE_SHUT_DOWN } Phase;

/* The error codes of JSON-RPC and of the protocol. */
typedef enum {
    FAILURE_NONE = 0,
    FAILURE_PARSE = -32700,
    FAILURE_REQUEST = -32600,
    FAILURE_METHOD = -32601,
    FAILURE_PARAMETERS = -32602,
    FAILURE_INTERNAL = -32603,
    FAILURE_NOT_INITIALIZED = -32002,
    FAILURE_CANCELLED = -32800,
    FAILURE_REFUSED = -32803,
} Failure;

typedef struct {
    /* The conversation with the editor. */
    struct Inbox *inbox;
    Client client;
    Phase phase;
    bool has_exited;
    bool has_outside_change;  /* something other than an edit has made documents stale */
    int64_t request_count;    /* of the server's own requests, which it numbers from one */
    int64_t settings_request; /* the latest of them that asked for the settings */
    Store watched_folders;    /* those outside the workspace that the editor watches for us */

    /* The message in hand. */
    Context *scratch;
    Failure failure;
    const char *failure_message;

    /* The workspace. */
    Document *documents;
    SearchRoot *roots;
    size_t document_count, root_count;
    Settings settings;
    StringList given_lists; /* on the server's command line */
    Project project;
    Store recipes;              /* Recipes by path, until something changes */
    Store guesses;              /* by the path of a shader, the flags that were guessed for it */
    Store outlines;             /* by path, the symbols of closed files */
    uint32_t outdated_outlines; /* how many were replaced, and so are garbage in that Store */

    /* The compiler. */
    hlspv_cache *cache;
    Store cached_files;              /* what the disk held at each path that the cache has tried */
    size_t edit_count, edited_bytes; /* since the cache was made */
    Recipe recipe;                   /* of the running job */
    hlspv_job *job;                  /* the latest */
} Server;

/* paths.c */

/* Returns the file's name in lower case, by which an #include may match it. */
const char *name_key(Context *context, const char *path);
/* Whether the paths lead to one file, by whatever links. */
bool paths_reach_one_file(const char *path, const char *other);
/* Like paths_reach_one_file, but quicker: it says no, without asking the disk, if the file names
 * differ. */
bool paths_are_same(const char *path, const char *other);
bool path_is_under(const char *path, const char *folder);
/* Returns the path itself if it is absolute, and otherwise where it leads from the folder. */
const char *path_from(Context *context, const char *folder, const char *path);
/* Returns the path without its last part. */
const char *folder_of(Context *context, const char *path);
/* Whether the file at the path has been replaced or written since `earlier` was taken. */
bool file_has_changed(const char *path, const FileFacts *earlier);

/* documents.c */

/* Returns null if the file is not open. */
Document *document_at(Server *server, const char *path);
/* Returns the editor's text or else the disk's, to be freed, or null if there is neither. */
char *document_text(Server *server, const char *path);
/* Whether the document's last compilations read a file of this one's name, or looked for one. */
bool document_sought(Server *server, const Document *document, const char *path);
/* Forgets all that was learnt from the disk, and makes every document stale. */
void documents_invalidate(Server *server);
void document_free(Document *document);

/* roots.c */

/* Replaces any root with the same path. */
void roots_add(Server *server, const char *folder, bool is_workspace);
void roots_remove(Server *server, const char *folder);
/* Whether the path is in a folder that the editor has open. */
bool roots_is_in_workspace(const Server *server, const char *path);

/* project.c */

/* Finds the files, what they include and the lists, unless the last scan still holds. A new scan
 * frees the Project's strings and every Recipe, so this is called before a handler holds any. */
void project_scan(Server *server);
/* Makes sure that a file which has just been opened is scanned, with its neighbours. */
void project_admit(Server *server, const char *path);
/* Takes note of a change on disk, and returns whether it calls for a new scan. */
bool project_note_change(Server *server, const char *path);
/* Returns what is known of the files with this one's name, which may be nothing. */
Namesakes project_namesakes(Server *server, const char *path);
/* Whether the text of some file has an #include of this one's name. */
bool project_is_included(Server *server, const char *path);
/* Returns the files that seem to include the header, directly or not, with the nearest first. */
Strings project_includers(Server *server, const char *header);
/* `headers` are the names that the command's -include flags give. */
void project_add_command(Server *server, const char *shader, const Recipe *recipe, Strings headers);

/* lists.c */

/* Adds the commands of a batch list, or of a list in JSON, to the Project. */
void list_read(Server *server, const char *path);

/* folder_flags.c */

FolderFlags folder_flags_for(Server *server, const char *shader);
/* Returns the command line with the folder's flags before its own. */
const char *folder_flags_apply(Server *server, const char *shader, const char *line);

/* recipes.c */

/* A file is compiled again at each keystroke, so only this many of its permutations are tried. */
enum { MOST_RECIPES = 32 };

/* Returns the recipes that read the file. There is at least one. */
Recipes recipes_for(Server *server, const char *path);
/* Whether a comment or a list gives the file flags of its own. */
bool recipes_are_stated(Server *server, const char *path);
/* Whether the file is compiled as a shader: it has flags of its own, or nothing includes it. */
bool is_compiled_alone(Server *server, const char *path);
/* Adds the recipe, unless the list is full or has an equal one. */
void recipes_add(Context *context, Recipes *recipes, Recipe recipe);
/* Returns a recipe that runs in the file's folder. It names the file, unless the line describes a
 * pipeline and so names its own. The flags may be null. */
Recipe recipe_beside(Server *server, const char *path, const char *line, const StringList *flags);
Recipe recipe_copy(Context *context, const Recipe *recipe);
/* Returns a job that has the recipe's arguments, and has not run. */
hlspv_job *recipe_job(const Recipe *recipe);

/* guess/ */

/* Returns recipes for a file that has no command anywhere. There is at least one. */
Recipes recipes_guess(Server *server, const char *path);
/* Whether the latest job is a guess whose errors come from flags that nobody has given, and not
 * from a mistake. `was_sound` says that this was not so of an earlier version of the file. */
bool guess_lacks_flags(Server *server, bool was_sound);
/* Returns the macros that have been guessed for the shader, each as NAME=VALUE. */
Strings guess_macros(Server *server, const char *shader);
/* Makes the next guess for the file start afresh. */
void guess_forget(Server *server, const char *path);
/* Does that for every closed file, and lets the guesses for open ones try again where they failed.
 */
void guess_forget_disk(Server *server);

/* reader.c */

/* The reader of every job. Its `user` is the Server. */
hlspv_reader reader_supply_file;

/* analysis.c */

/* Runs the recipe as far as the goal. Its job becomes the latest. */
hlspv_job *analysis_run(Server *server, const Recipe *recipe, Goal goal);
/* Returns a file that the latest job read, or null for an index past the last. */
const char *analysis_dependency(Server *server, size_t index);
/* Returns the path by which the latest job read the file, which may be another link to it, or null
 * if the job did not read it. */
const char *analysis_path_of(Server *server, const char *path);
/* Runs `work` in the latest job's Context, and returns false if a limit cut that short. */
bool analysis_visit(Server *server, void (*work)(Context *context, void *data), void *data);
/* Starts a new cache, and so forgets what was read from the disk. */
void analysis_forget(Server *server);
/* Counts an edit that left a text of this length, and starts a new cache when one is due. */
void analysis_note_edit(Server *server, size_t length);
