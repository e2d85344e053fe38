/* Searches the editor's folders for shaders and for lists of commands, and notes what includes
 * what. That is read from the text, with no preprocessor, so it only proposes: a compilation
 * decides. */
#include "lsp/server.h"

#include "base/path.h"

#include <stdlib.h>
#include <string.h>

/* An editor may be opened on a whole disk. */
enum { MOST_ENTRIES = 200000, LEVELS_AROUND_LONE_FILE = 2 };

#define FOR_TABLES(project, act)                                                 \
    (act(&(project)->files), act(&(project)->named), act(&(project)->includers), \
     act(&(project)->commands), act(&(project)->lists), act(&(project)->hosts))

static void renew(json_t **table)
{
    replace(table, json_object());
}

static void drop(json_t **table)
{
    replace(table, NULL);
}

void project_start(Project *project)
{
    FOR_TABLES(project, renew);
    project->roots = json_object();
    project->outlines = json_object();
    project->given_lists = json_array();
}

void project_free(Project *project)
{
    FOR_TABLES(project, drop);
    drop(&project->roots);
    drop(&project->outlines);
    drop(&project->given_lists);
    drop(&project->settings);
}

const char *name_key(Context *context, const char *path)
{
    const char *name = path_name(path);
    char *key = arena_string(context, name, strlen(name));
    for (char *c = key; *c; c++)
        *c = ascii_lower(*c);
    return key;
}

bool paths_are_same(const char *path, const char *other)
{
    if (strcmp(path, other) == 0)
        return true;
    if (!ascii_equal_any_case(path_name(path), path_name(other)))
        return false;
    FileFacts first = platform_examine(path), second = platform_examine(other);
    if (first.kind == FILE_MISSING || second.kind == FILE_MISSING)
        return ascii_equal_any_case(path, other); /* as an #include may spell it */
    return first.volume == second.volume && first.number == second.number;
}

json_t *file_stamp(const char *path)
{
    FileFacts facts = platform_examine(path);
    return json_pack("[I I]", (json_int_t)facts.size, (json_int_t)facts.modified);
}

const char *folder_of(Context *context, const char *path)
{
    return path_tidy(context, arena_string(context, path, (size_t)(path_name(path) - path)));
}

bool project_includes(Server *server, const char *path)
{
    return json_object_get(server->project.includers, name_key(server->scratch, path));
}

Strings project_includers(Server *server, const char *header)
{
    Context *context = server->scratch;
    Strings found = {0};
    Map seen = {0};
    VEC_PUSH(context, &found, header);
    map_put(context, &seen, name_of(context, header), header);
    VEC_FOR (i, &found) {
        json_t *includers =
            json_object_get(server->project.includers, name_key(context, found.items[i]));
        for (size_t j = 0; j < json_array_size(includers); j++) {
            const Name *path = name_of(context, json_string_value(json_array_get(includers, j)));
            if (!map_get(&seen, path))
                VEC_PUSH(context, &found, path->text);
            map_put(context, &seen, path, path);
        }
    }
    return (Strings){found.items + 1, found.count - 1, found.count - 1};
}

static bool is_under(const char *path, const char *folder)
{
    return text_starts_with(path, folder) && path[strlen(folder)] == '/';
}

void project_admit(Server *server, const char *path)
{
    Project *project = &server->project;
    json_object_clear(project->hosts);
    if (json_object_get(project->files, path))
        return;
    project->is_scanned = false;
    const char *root;
    json_t *levels;
    json_object_foreach (project->roots, root, levels) {
        if (is_under(path, root) && json_integer_value(levels) > LEVELS_AROUND_LONE_FILE)
            return;
    }
    json_object_set_new_nocheck(project->roots, folder_of(server->scratch, path),
                                json_integer(LEVELS_AROUND_LONE_FILE));
}

static const char list_names[][24] = {"hlspv_commands.json", "compile_commands.json",
                                      "shaders.list"};

static bool names_list(const char *name)
{
    for (uint32_t i = 0; i < COUNT_OF(list_names); i++) {
        if (strcmp(name, list_names[i]) == 0)
            return true;
    }
    return text_ends_with(name, ".list");
}

typedef struct {
    Server *server;
    const char *folder;
    json_int_t levels;
    uint32_t *entry_count;
    StringList *shaders, *lists;
} Walk;

/* Leaves out hidden names, and links to folders, which may loop. */
static void visit(void *user, const char *entry)
{
    Walk walk = *(const Walk *)user;
    if (entry[0] == '.' || strcmp(entry, "node_modules") == 0 || ++*walk.entry_count > MOST_ENTRIES)
        return;
    char *path = format_new("%s/%s", walk.folder, entry);
    if (path_may_be_shader(entry, true)) {
        list_add(walk.shaders, path);
    } else if (names_list(entry)) {
        list_add(walk.lists, path);
    } else {
        char *target = walk.levels > 1 ? platform_follow_link(path) : NULL;
        walk.folder = path;
        if (--walk.levels && !target)
            platform_list(path, visit, &walk);
        free(target);
        free(path);
    }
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

static void add_file(Server *server, const char *path);

static void add_include(Server *server, const char *includer, const char *name)
{
    Project *project = &server->project;
    const char *key = name_key(server->scratch, name);
    json_t *includers = array_under(project->includers, key);
    json_array_append_new(includers, json_string_nocheck(includer));
    json_t *named = json_object_get(project->named, key);
    for (size_t i = 0; json_array_size(includers) == 1 && i < json_array_size(named); i++)
        add_file(server, json_string_value(json_array_get(named, i)));
}

/* Most `.h` files are C++, so a header is read only once a shader names it. */
static void add_file(Server *server, const char *path)
{
    if (json_object_get(server->project.files, path))
        return;
    json_object_set_new_nocheck(server->project.files, path, json_true());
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

static void read_named_lists(Server *server, json_t *paths, const char *root)
{
    for (size_t i = 0; i < json_array_size(paths); i++) {
        const char *path = json_string_value(json_array_get(paths, i));
        if (path)
            list_read(server, path_from(server->scratch, root, path));
    }
}

static bool lists_have_changed(const Project *project)
{
    bool has_changed = false;
    const char *path;
    json_t *earlier;
    json_object_foreach (project->lists, path, earlier) {
        json_t *stamp = file_stamp(path);
        has_changed |= !json_equal(stamp, earlier);
        json_decref(stamp);
    }
    return has_changed;
}

static bool is_cpp_ending(const char *path)
{
    return text_ends_with(path, ".h") || text_ends_with(path, ".hpp") ||
           text_ends_with(path, ".inc") || text_ends_with(path, ".inl");
}

static void add_files(Server *server, const StringList *found)
{
    for (size_t i = 0; i < found->count; i++) {
        json_t *named =
            array_under(server->project.named, name_key(server->scratch, found->items[i]));
        append_once(named, json_string_nocheck(found->items[i]));
    }
    for (size_t i = 0; i < found->count; i++) {
        if (!is_cpp_ending(found->items[i]))
            add_file(server, found->items[i]);
    }
    for (size_t i = 0; i < server->document_count; i++)
        add_file(server, server->documents[i].path);
}

void project_scan(Server *server)
{
    Project *project = &server->project;
    if (project->is_scanned && !lists_have_changed(project))
        return;
    project->is_scanned = true;
    FOR_TABLES(project, renew);

    StringList shaders = {0}, lists = {0};
    uint32_t entry_count = 0;
    const char *root;
    json_t *levels;
    json_object_foreach (project->roots, root, levels) {
        Walk walk = {server, root, json_integer_value(levels), &entry_count, &shaders, &lists};
        platform_list(root, visit, &walk);
        add_lists_above(server, root, &lists);
        read_named_lists(server, project->given_lists, root);
        read_named_lists(server, json_object_get(project->settings, "lists"), root);
    }
    list_sort(&shaders);
    list_sort(&lists);
    for (size_t i = 0; i < lists.count; i++)
        list_read(server, lists.items[i]);
    add_files(server, &shaders);
    list_free(&shaders);
    list_free(&lists);
}

const char *path_from(Context *context, const char *folder, const char *path)
{
    return path_tidy(context,
                     path_is_absolute(path) ? path : string_format(context, "%s/%s", folder, path));
}
