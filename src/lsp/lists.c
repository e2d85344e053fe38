/* Lists of commands: those of `hlspv batch`, and those in the form of compile_commands.json. */
#include "lsp/server.h"

#include "base/path.h"
#include "cli/list.h"

#include <stdlib.h>
#include <string.h>

static bool leads_to_file(Context *context, const char *folder, const char *path)
{
    return platform_examine(path_from(context, folder, path)).kind == FILE_REGULAR;
}

/* A batch list does not say where it is run from. That is its own folder, or else the nearest above
 * it or the root of the workspace, whichever has the shader. */
static const char *working_folder(Server *server, const char *own, const char *shader)
{
    Context *context = server->scratch;
    const char *folder;
    for (folder = own; *path_name(folder); folder = folder_of(context, folder)) {
        if (leads_to_file(context, folder, shader))
            return folder;
    }
    json_t *ignored;
    json_object_foreach (server->project.roots, folder, ignored) {
        if (leads_to_file(context, folder, shader))
            return folder;
    }
    return own;
}

/* Only the compiler can tell which of the arguments are shaders. Takes the reference. */
static void add_command(Server *server, json_t *recipe)
{
    hlspv_job *plan = recipe_job(recipe);
    hlspv_plan(plan);
    const char *folder = json_string_value(json_object_get(recipe, "folder")), *source;
    if ((source = hlspv_source_at(plan, 0)) != NULL)
        folder = working_folder(server, folder, source);
    for (size_t i = 0; (source = hlspv_source_at(plan, i)) != NULL; i++) {
        json_t *filed = json_copy(recipe);
        json_object_set_new(filed, "folder", json_string_nocheck(folder));
        json_object_set_new(filed, "file",
                            json_string_nocheck(path_from(server->scratch, folder, source)));
        json_array_append_new(
            array_under(server->project.commands, name_key(server->scratch, source)), filed);
    }
    hlspv_destroy(plan);
    json_decref(recipe);
}

static void read_batch_list(Server *server, const char *path)
{
    CommandList list = {.path = path};
    String problem = {0};
    uint32_t count = 0;
    for (char *line; (line = command_list_next(&list, &problem)) != NULL; free(line)) {
        add_command(server, json_pack("{so so}", "folder",
                                      json_string_nocheck(folder_of(server->scratch, path)), "line",
                                      json_string_nocheck(command_arguments(line))));
        list.permutations.has_more &= ++count < MOST_RECIPES;
        count = list.permutations.has_more ? count : 0;
        problem.length = 0;
    }
    string_free(&problem);
    command_list_free(&list);
}

/* The first word that a compiler's name implies, or null for a program that is none of them. */
static const char *word_for_compiler(Context *context, const char *program)
{
    const char *word = word_for_program(program);
    return word || !text_starts_with(name_key(context, program), "hlspv") ? word : "";
}

/* Lends the entry's "arguments", which it makes from its "command" if it has to. */
static json_t *arguments_of(Context *context, json_t *entry)
{
    const char *command = json_string_value(json_object_get(entry, "command"));
    const char *file = json_string_value(json_object_get(entry, "file"));
    json_t *arguments = array_under(entry, "arguments");
    if (command && !json_array_size(arguments) && (!file || path_may_be_shader(file, false))) {
        Strings words = {0};
        arguments_split(context, command, &words);
        VEC_FOR (i, &words)
            json_array_append_new(arguments, json_string(words.items[i]));
    }
    return arguments;
}

static void read_json_list(Server *server, const char *path)
{
    Context *context = server->scratch;
    char *text = document_text(server, path);
    json_t *entries = text ? json_loads(text, 0, NULL) : NULL;
    free(text);
    for (size_t i = 0; i < json_array_size(entries); i++) {
        json_t *entry = json_array_get(entries, i);
        json_t *arguments = arguments_of(context, entry);
        const char *program = json_string_value(json_array_get(arguments, 0));
        const char *word = program ? word_for_compiler(context, program) : NULL;
        const char *folder = json_string_value(json_object_get(entry, "directory"));
        if (!word)
            continue;
        json_array_remove(arguments, 0);
        folder = path_from(context, folder_of(context, path), folder ? folder : ".");
        add_command(server, json_pack("{so ss sO}", "folder", json_string_nocheck(folder), "line",
                                      word, "arguments", arguments));
    }
    json_decref(entries);
}

void list_read(Server *server, const char *path)
{
    if (json_object_get(server->project.lists, path) || platform_examine(path).kind != FILE_REGULAR)
        return;
    json_object_set_new_nocheck(server->project.lists, path, file_stamp(path));
    if (text_ends_with(path, ".json"))
        read_json_list(server, path);
    else
        read_batch_list(server, path);
}
