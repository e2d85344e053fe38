/* Reads lists of commands: those of `hlspv batch`, and those like compile_commands.json. */
#include "programs/lsp/server.h"

#include "base/path.h"
#include "programs/client/command_list.h"
#include "programs/client/program_name.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

static bool leads_to_file(Context *context, const char *folder, const char *path)
{
    return platform_examine(path_from(context, folder, path)).kind == FILE_REGULAR;
}

/* A batch list does not say where it is run from. We take the first folder from which its shader
 * can be found: the list's own, one above that, or a root of the workspace. */
static const char *working_folder(Server *server, const char *own, const char *shader)
{
    Context *context = server->scratch;
    for (const char *folder = own; *path_name(folder); folder = folder_of(context, folder)) {
        if (leads_to_file(context, folder, shader))
            return folder;
    }
    for (size_t i = 0; i < server->root_count; i++) {
        if (leads_to_file(context, server->roots[i].path, shader))
            return server->roots[i].path;
    }
    return own;
}

/* Only the compiler can tell which of a command's arguments are shaders, so it is asked. */
static void add_command(Server *server, Recipe recipe)
{
    hlspv_job *plan = recipe_job(&recipe);
    hlspv_plan(plan);
    const char *source = hlspv_source_at(plan, 0);
    if (source)
        recipe.folder = working_folder(server, recipe.folder, source);
    for (size_t i = 0; (source = hlspv_source_at(plan, i)) != NULL; i++)
        project_add_command(server, path_from(server->scratch, recipe.folder, source), &recipe,
                            plan->command.options.forced_includes);
    hlspv_destroy(plan);
}

/* Only the first MOST_RECIPES permutations of each line are read. */
static void read_batch_list(Server *server, const char *path)
{
    const char *folder = folder_of(server->scratch, path);
    CommandList list = {.path = path};
    String problem = {0};
    uint32_t count = 0;
    for (char *line; (line = command_list_next(&list, &problem)) != NULL; free(line)) {
        add_command(server, (Recipe){.folder = folder, .line = command_arguments(line)});
        list.permutations.has_more &= ++count < MOST_RECIPES;
        count = list.permutations.has_more ? count : 0;
        problem.length = 0;
    }
    string_free(&problem);
    command_list_free(&list);
}

/* Returns the first argument that a compiler's name implies, or null if it compiles no HLSL. */
static const char *subcommand_for_compiler(Context *context, const char *program)
{
    const char *word = subcommand_for_program(program);
    return word || !text_starts_with(name_key(context, program), "hlspv") ? word : "";
}

/* An entry has either an array of "arguments" or one "command" string. The string is split only for
 * a shader, since most entries are for C++. */
static Strings arguments_of(Context *context, json_t *entry)
{
    Strings arguments = {0};
    json_t *array = json_object_get(entry, "arguments");
    for (size_t i = 0; i < json_array_size(array); i++) {
        if (json_is_string(json_array_get(array, i)))
            VEC_PUSH(context, &arguments, json_string_value(json_array_get(array, i)));
    }
    const char *command = json_string_value(json_object_get(entry, "command"));
    const char *file = json_string_value(json_object_get(entry, "file"));
    if (command && !arguments.count && (!file || source_kind_of(file) == SOURCE_SHADER))
        arguments_split(context, command, &arguments);
    return arguments;
}

static void read_json_entry(Server *server, const char *list_folder, json_t *entry)
{
    Context *context = server->scratch;
    Strings words = arguments_of(context, entry);
    const char *word = words.count ? subcommand_for_compiler(context, words.items[0]) : NULL;
    const char *folder = json_string_value(json_object_get(entry, "directory"));
    if (word)
        add_command(server,
                    (Recipe){.folder = path_from(context, list_folder, folder ? folder : "."),
                             .line = word,
                             .arguments = {words.items + 1, words.count - 1, 0}});
}

static void read_json_list(Server *server, const char *path)
{
    const char *folder = folder_of(server->scratch, path);
    char *text = document_text(server, path);
    json_t *entries = text ? json_loads(text, 0, NULL) : NULL;
    free(text);
    for (size_t i = 0; i < json_array_size(entries); i++)
        read_json_entry(server, folder, json_array_get(entries, i));
    json_decref(entries);
}

void list_read(Server *server, const char *path)
{
    Project *project = &server->project;
    FileFacts facts = platform_examine(path);
    if (table_get(&project->lists, path) || facts.kind != FILE_REGULAR)
        return;
    *TABLE_AT(store_memory(&project->names), &project->lists, path, FileFacts) = facts;
    if (text_ends_with(path, ".json"))
        read_json_list(server, path);
    else
        read_batch_list(server, path);
}
