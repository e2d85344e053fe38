/* Searches the workspace for shaders and for lists of commands, and notes what includes what.
 *
 * The includes are read from the text without a preprocessor, so they only suggest which files are
 * related. A compilation then decides. */
#include "programs/lsp/server.h"

#include "base/path.h"

#include <stdlib.h>
#include <string.h>

/* The search is bounded, since an editor may be opened on a whole disk. */
enum { MOST_ENTRIES = 200000, LEVELS_OF_WORKSPACE = 32, LEVELS_AROUND_LONE_FILE = 2 };

static Context *memory_of(Server *server)
{
    return store_memory(&server->project.names);
}

static Namesakes *namesakes_at(Server *server, const char *path)
{
    return STORE_AT(&server->project.names, name_key(server->scratch, path), Namesakes);
}

Namesakes project_namesakes(Server *server, const char *path)
{
    const Namesakes *found =
        table_get(&server->project.names.table, name_key(server->scratch, path));
    return found ? *found : (Namesakes){0};
}

bool project_is_included(Server *server, const char *path)
{
    return project_namesakes(server, path).includers.count;
}

Strings project_includers(Server *server, const char *header)
{
    Context *context = server->scratch;
    Strings found = {0};
    StringTable seen = {0};
    table_add(context, &seen, header);
    VEC_FOR (i, &seen.entries) {
        Strings includers = project_namesakes(server, seen.entries.items[i]->key).includers;
        VEC_FOR (j, &includers) {
            if (table_add(context, &seen, includers.items[j]))
                VEC_PUSH(context, &found, includers.items[j]);
        }
    }
    return found;
}

static void add_include(Server *server, const char *includer, const char *name)
{
    Namesakes *namesakes = namesakes_at(server, name);
    for (uint32_t i = 0; !namesakes->includers.count && i < namesakes->paths.count; i++)
        table_add(memory_of(server), &server->project.sources, namesakes->paths.items[i]);
    VEC_PUSH(memory_of(server), &namesakes->includers, includer);
}

void project_add_command(Server *server, const char *shader, const Recipe *recipe, Strings headers)
{
    Context *memory = memory_of(server);
    Namesakes *namesakes = namesakes_at(server, shader);
    shader = string_copy(memory, shader);
    VEC_PUSH(memory, &namesakes->commands, (ListedCommand){shader, recipe_copy(memory, recipe)});
    table_add(memory, &server->project.sources, shader);
    VEC_FOR (i, &headers)
        add_include(server, shader, headers.items[i]);
}

/* ---- Walking the folders ---- */

/* Lists with these names are also sought above the workspace. */
static const char *const list_names[] = {"hlspv_commands.json", "compile_commands.json",
                                         "shaders.list"};

static bool names_list(const char *name)
{
    for (uint32_t i = 0; i < COUNT_OF(list_names); i++) {
        if (strcmp(name, list_names[i]) == 0)
            return true;
    }
    return text_ends_with(name, ".list");
}

static bool is_skipped(const char *name)
{
    return name[0] == '.' || strcmp(name, "node_modules") == 0;
}

typedef struct {
    Server *server;
    StringList files, lists;
    uint32_t entry_count;
    const char *folder; /* that is being listed */
    uint32_t levels;    /* how many may still be entered below it */
} FolderWalk;

static void visit_entry(void *user, const char *name);

/* Returns false if the path is no folder that can be listed. */
static bool walk_folder(FolderWalk *walk, const char *path)
{
    const char *parent = walk->folder;
    walk->folder = path;
    walk->levels--;
    bool is_listed = platform_list(path, visit_entry, walk);
    walk->levels++;
    walk->folder = parent;
    if (is_listed)
        table_add(memory_of(walk->server), &walk->server->project.folders, path);
    return is_listed;
}

/* Links to folders are not followed, since they may form a loop. */
static bool may_enter(const FolderWalk *walk, const char *path)
{
    if (!walk->levels || source_kind_of(path) != SOURCE_OTHER)
        return false;
    char *target = platform_follow_link(path);
    bool is_link = target;
    free(target);
    return !is_link;
}

/* Every file is noted whatever its ending, since an #include may name any. */
static void visit_entry(void *user, const char *name)
{
    FolderWalk *walk = user;
    if (is_skipped(name) || ++walk->entry_count > MOST_ENTRIES)
        return;
    char *path = format_new("%s/%s", walk->folder, name);
    if (may_enter(walk, path) && walk_folder(walk, path))
        free(path);
    else
        list_add(names_list(name) ? &walk->lists : &walk->files, path);
}

/* A list is often above the folder that the editor was opened on. */
static void add_lists_above(Server *server, const char *folder, StringList *lists)
{
    for (; *path_name(folder); folder = folder_of(server->scratch, folder)) {
        for (uint32_t i = 0; i < COUNT_OF(list_names); i++) {
            list_add(lists, format_new("%s/%s", folder, list_names[i]));
            list_add(lists, format_new("%s/build/%s", folder, list_names[i]));
        }
    }
}

/* An editor that has the build's environment finds the recorded list wherever it is. */
static void add_recorded_list(Server *server, const char *root, StringList *lists)
{
    char *folder = platform_variable("HLSPV_RECORD");
    if (folder)
        list_add(lists, format_new("%s/shaders.list", path_from(server->scratch, root, folder)));
    free(folder);
}

/* ---- Reading what was found ---- */

static void read_named_lists(Server *server, const StringList *paths, const char *root)
{
    for (size_t i = 0; i < paths->count; i++)
        list_read(server, path_from(server->scratch, root, paths->items[i]));
}

/* Most `.h` files are C++, so a file with such an ending is a source only once a shader names it.
 */
static bool is_surely_source(const char *path)
{
    SourceKind kind = source_kind_of(path);
    return kind == SOURCE_SHADER || kind == SOURCE_HEADER;
}

static void add_file(Server *server, const char *path)
{
    Namesakes *namesakes = namesakes_at(server, path);
    VEC_PUSH(memory_of(server), &namesakes->paths, string_copy(memory_of(server), path));
    if (is_surely_source(path) || namesakes->includers.count)
        table_add(memory_of(server), &server->project.sources, path);
}

static void add_includes_of(Server *server, const char *path)
{
    char *text = document_text(server, path);
    for (const char *at = text; at && (at = strchr(at, '#')) != NULL;) {
        at += 1 + strspn(at + 1, " \t");
        if (!text_starts_with(at, "include"))
            continue;
        at += strcspn(at, "\"<\n");
        if (*at == '"' || *at == '<')
            add_include(server, path,
                        arena_string(server->scratch, at + 1, strcspn(at + 1, "\">\n")));
    }
    free(text);
}

/* The files are sorted. One comes twice if a root lies within another. */
static void add_sources(Server *server, const StringList *files)
{
    StringTable *sources = &server->project.sources;
    for (size_t i = 0; i < files->count; i++) {
        if (!i || strcmp(files->items[i], files->items[i - 1]) != 0)
            add_file(server, files->items[i]);
    }
    for (size_t i = 0; i < server->document_count; i++)
        table_add(memory_of(server), sources, server->documents[i].path);
    /* The table grows as it is walked, by the files that its sources include. */
    VEC_FOR (i, &sources->entries)
        add_includes_of(server, sources->entries.items[i]->key);
}

static bool any_has_changed(const StringTable *files)
{
    VEC_FOR (i, &files->entries) {
        if (file_has_changed(files->entries.items[i]->key, files->entries.items[i]->value))
            return true;
    }
    return false;
}

void project_scan(Server *server)
{
    Project *project = &server->project;
    if (project->is_current && !any_has_changed(&project->lists) &&
        !any_has_changed(&project->flag_files))
        return;
    store_clear(&server->recipes);
    guess_forget_disk(server);
    store_clear(&project->names);
    *project = (Project){.is_current = true};

    FolderWalk walk = {.server = server};
    for (size_t i = 0; i < server->root_count; i++) {
        const SearchRoot *root = &server->roots[i];
        walk.levels = root->is_workspace ? LEVELS_OF_WORKSPACE : LEVELS_AROUND_LONE_FILE;
        walk_folder(&walk, root->path);
        add_lists_above(server, root->path, &walk.lists);
        add_recorded_list(server, root->path, &walk.lists);
        read_named_lists(server, &server->given_lists, root->path);
        read_named_lists(server, &server->settings.lists, root->path);
    }
    list_sort(&walk.files);
    list_sort(&walk.lists);
    for (size_t i = 0; i < walk.lists.count; i++)
        list_read(server, walk.lists.items[i]);
    add_sources(server, &walk.files);
    list_free(&walk.files);
    list_free(&walk.lists);
}

/* ---- Changes ---- */

/* Each header's host is chosen anew, since the shader that has just been opened may be a better
 * one. */
void project_admit(Server *server, const char *path)
{
    Project *project = &server->project;
    project->hosts = (StringTable){0};
    if (table_get(&project->sources, path))
        return;
    project->is_current = false;
    if (!roots_is_in_workspace(server, path))
        roots_add(server, folder_of(server->scratch, path), false);
}

/* Most changes in a workspace, such as those of a build, have nothing to do with shaders. An editor
 * reports a folder that came or went without the files in it. */
bool project_note_change(Server *server, const char *path)
{
    const Project *project = &server->project;
    const char *name = path_name(path);
    if (is_surely_source(path) || names_list(name) || project_is_included(server, path) ||
        table_get(&project->sources, path) || table_get(&project->lists, path) ||
        table_get(&project->flag_files, path))
        return true;
    FileKind kind = platform_examine(path).kind;
    if (table_get(&project->folders, path))
        return kind != FILE_FOLDER;
    if (is_skipped(name) || !table_get(&project->folders, folder_of(server->scratch, path)))
        return false;
    if (kind == FILE_REGULAR)
        strings_add_once(memory_of(server), &namesakes_at(server, path)->paths, path);
    return kind == FILE_FOLDER;
}
