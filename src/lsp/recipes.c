/* Decides how to compile a file: by its comments, by a list, inside a shader that includes it, or
 * by a guess, in that order. */
#include "lsp/server.h"

#include "base/path.h"
#include "cli/golden.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_HOSTS_TRIED = 12 };

hlspv_job *recipe_job(json_t *recipe)
{
    hlspv_job *job = hlspv_create(NULL);
    hlspv_set_folder(job, json_string_value(json_object_get(recipe, "folder")));
    hlspv_add_command_line(job, json_string_value(json_object_get(recipe, "line")));
    json_t *arguments = json_object_get(recipe, "arguments");
    for (size_t i = 0; i < json_array_size(arguments); i++) {
        const char *argument = json_string_value(json_array_get(arguments, i));
        hlspv_add_arguments(job, argument != NULL, &argument);
    }
    return job;
}

json_t *recipe_beside(Server *server, const char *path, const char *line)
{
    json_t *recipe =
        json_pack("{so so}", "folder", json_string_nocheck(folder_of(server->scratch, path)),
                  "line", json_string_nocheck(line));
    if (!strstr(line, "--stage "))
        json_object_set_new(recipe, "arguments",
                            json_pack("[s o]", "--", json_string_nocheck(path)));
    return recipe;
}

static void add_from_comments(Server *server, const char *path, json_t *recipes)
{
    char *text = document_text(server, path);
    StringList cases = {0};
    golden_find_cases(text ? text : "", &cases);
    for (size_t i = 0; i < MIN(cases.count, MOST_RECIPES); i++)
        append_once(recipes, recipe_beside(server, path, cases.items[i]));
    list_free(&cases);
    free(text);
}

/* Those that the author has written down, which may be none. */
static json_t *stated_recipes(Server *server, const char *path)
{
    json_t *recipes = json_array();
    add_from_comments(server, path, recipes);
    json_t *listed = json_object_get(server->project.commands, name_key(server->scratch, path));
    if (json_array_size(recipes))
        listed = NULL;
    for (size_t i = 0; i < json_array_size(listed) && json_array_size(recipes) < MOST_RECIPES;
         i++) {
        json_t *recipe = json_array_get(listed, i);
        if (paths_are_same(json_string_value(json_object_get(recipe, "file")), path))
            append_once(recipes, json_incref(recipe));
    }
    return recipes;
}

static json_t *own_recipes(Server *server, const char *path)
{
    json_t *recipes = stated_recipes(server, path);
    if (!json_array_size(recipes))
        replace(&recipes, recipes_guess(server, path));
    return recipes;
}

bool recipes_are_stated(Server *server, const char *path)
{
    json_t *recipes = stated_recipes(server, path);
    bool has_some = json_array_size(recipes);
    json_decref(recipes);
    return has_some;
}

bool is_compiled_alone(Server *server, const char *path)
{
    return !project_includes(server, path) || recipes_are_stated(server, path);
}

/* The shaders that the header may be in, the likeliest first: those that are open, since the author
 * came from there; then those that have flags; then any that nothing includes. */
static Strings possible_hosts(Server *server, const char *header)
{
    Context *context = server->scratch;
    Strings hosts = {0}, includers = project_includers(server, header);
    for (size_t i = 0; i < server->document_count; i++) {
        const Document *open = &server->documents[i];
        if (json_object_get(open->read, name_key(context, header)) &&
            strcmp(open->path, header) != 0 && is_compiled_alone(server, open->path))
            VEC_PUSH(context, &hosts, open->path);
    }
    for (uint32_t i = 0; i < includers.count && hosts.count < MOST_HOSTS_TRIED; i++) {
        if (recipes_are_stated(server, includers.items[i]))
            VEC_PUSH(context, &hosts, includers.items[i]);
    }
    for (uint32_t i = 0; i < includers.count && hosts.count < MOST_HOSTS_TRIED; i++) {
        if (!project_includes(server, includers.items[i]))
            VEC_PUSH(context, &hosts, includers.items[i]);
    }
    return hosts;
}

static bool really_includes(Server *server, const char *host, const char *header)
{
    json_t *recipes = own_recipes(server, host);
    bool is_read = false;
    for (size_t i = 0; !is_read && i < json_array_size(recipes); i++) {
        analysis_run(server, json_array_get(recipes, i), GOAL_AST);
        is_read = analysis_spelling(server, header);
    }
    json_decref(recipes);
    return is_read;
}

/* The shader to compile for the file's sake, which may be the file itself. */
static const char *host_of(Server *server, const char *path)
{
    const char *host = json_string_value(json_object_get(server->project.hosts, path));
    if (host)
        return host;
    Strings hosts = possible_hosts(server, path);
    for (uint32_t i = 0; i < hosts.count && !host; i++)
        host = really_includes(server, hosts.items[i], path) ? hosts.items[i] : NULL;
    host = host ? host : path;
    json_object_set_new_nocheck(server->project.hosts, path, json_string_nocheck(host));
    return host;
}

json_t *recipes_for(Server *server, const char *path)
{
    json_t *recipes = json_object_get(server->recipes, path);
    if (recipes)
        return recipes;
    project_scan(server);
    recipes = stated_recipes(server, path);
    if (!json_array_size(recipes))
        replace(&recipes, own_recipes(server, host_of(server, path)));
    json_object_set_new_nocheck(server->recipes, path, recipes);
    return recipes;
}
