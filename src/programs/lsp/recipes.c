/* Decides how to compile a file: by its comments, by a list, inside a shader that includes it, or
 * by a guess, in that order. The shader that a header is compiled in is called its host. */
#include "programs/lsp/server.h"

#include "programs/client/comments.h"

#include <stdlib.h>
#include <string.h>

/* Each host that is tried costs a compilation. */
enum { MOST_HOSTS_TRIED = 12 };

hlspv_job *recipe_job(const Recipe *recipe)
{
    hlspv_job *job = hlspv_create(NULL);
    hlspv_set_folder(job, recipe->folder);
    hlspv_add_command_line(job, recipe->line);
    hlspv_add_arguments(job, recipe->arguments.count, recipe->arguments.items);
    return job;
}

Recipe recipe_copy(Context *context, const Recipe *recipe)
{
    Recipe copy = *recipe;
    copy.folder = string_copy(context, recipe->folder);
    copy.line = string_copy(context, recipe->line);
    copy.arguments = (Strings){0};
    VEC_FOR (i, &recipe->arguments)
        VEC_PUSH(context, &copy.arguments, string_copy(context, recipe->arguments.items[i]));
    return copy;
}

Recipe recipe_beside(Server *server, const char *path, const char *line, const StringList *flags)
{
    Context *context = server->scratch;
    Recipe recipe = {.folder = folder_of(context, path), .line = string_copy(context, line)};
    for (size_t i = 0; flags && i < flags->count; i++)
        VEC_PUSH(context, &recipe.arguments, flags->items[i]);
    if (!strstr(line, "--stage ")) {
        VEC_PUSH(context, &recipe.arguments, "--");
        VEC_PUSH(context, &recipe.arguments, path);
    }
    return recipe;
}

static bool have_same_command(const Recipe *a, const Recipe *b)
{
    bool is_same = strcmp(a->folder, b->folder) == 0 && strcmp(a->line, b->line) == 0 &&
                   a->arguments.count == b->arguments.count;
    for (uint32_t i = 0; is_same && i < a->arguments.count; i++)
        is_same = strcmp(a->arguments.items[i], b->arguments.items[i]) == 0;
    return is_same;
}

void recipes_add(Context *context, Recipes *recipes, Recipe recipe)
{
    VEC_FOR (i, recipes) {
        if (have_same_command(&recipes->items[i], &recipe))
            return;
    }
    if (recipes->count < MOST_RECIPES)
        VEC_PUSH(context, recipes, recipe);
}

static Recipes recipes_in_comments(Server *server, const char *path)
{
    Recipes recipes = {0};
    StringList cases = {0};
    char *text = document_text(server, path);
    cases_in_comments(text ? text : "", &cases);
    for (size_t i = 0; i < MIN(cases.count, MOST_RECIPES); i++) {
        const char *line = folder_flags_apply(server, path, cases.items[i]);
        recipes_add(server->scratch, &recipes, recipe_beside(server, path, line, NULL));
    }
    list_free(&cases);
    free(text);
    return recipes;
}

static Recipes recipes_in_lists(Server *server, const char *path)
{
    Recipes recipes = {0};
    Namesakes namesakes = project_namesakes(server, path);
    for (uint32_t i = 0; i < namesakes.commands.count && recipes.count < MOST_RECIPES; i++) {
        const ListedCommand *command = &namesakes.commands.items[i];
        if (paths_are_same(command->shader, path))
            recipes_add(server->scratch, &recipes, command->recipe);
    }
    return recipes;
}

/* Returns the recipes that the author has written down, of which there may be none. */
static Recipes stated_recipes(Server *server, const char *path)
{
    Recipes recipes = recipes_in_comments(server, path);
    return recipes.count ? recipes : recipes_in_lists(server, path);
}

/* Returns the recipes that compile the file as a shader, and not within another. */
static Recipes own_recipes(Server *server, const char *path)
{
    Recipes recipes = stated_recipes(server, path);
    return recipes.count ? recipes : recipes_guess(server, path);
}

bool recipes_are_stated(Server *server, const char *path)
{
    return stated_recipes(server, path).count;
}

bool is_compiled_alone(Server *server, const char *path)
{
    return !project_is_included(server, path) || recipes_are_stated(server, path);
}

/* Returns the shaders that may include the header, with the likeliest first. Open ones lead, since
 * the author probably came from one. Then come those that have flags, and then any that nothing
 * includes. */
static Strings possible_hosts(Server *server, const char *header)
{
    Context *context = server->scratch;
    Strings hosts = {0}, includers = project_includers(server, header);
    for (size_t i = 0; i < server->document_count; i++) {
        const Document *open = &server->documents[i];
        if (document_sought(server, open, header) && strcmp(open->path, header) != 0 &&
            is_compiled_alone(server, open->path))
            VEC_PUSH(context, &hosts, open->path);
    }
    for (uint32_t i = 0; i < includers.count && hosts.count < MOST_HOSTS_TRIED; i++) {
        if (recipes_are_stated(server, includers.items[i]))
            VEC_PUSH(context, &hosts, includers.items[i]);
    }
    for (uint32_t i = 0; i < includers.count && hosts.count < MOST_HOSTS_TRIED; i++) {
        if (!project_is_included(server, includers.items[i]))
            VEC_PUSH(context, &hosts, includers.items[i]);
    }
    return hosts;
}

static bool really_includes(Server *server, const char *host, const char *header)
{
    Recipes recipes = own_recipes(server, host);
    VEC_FOR (i, &recipes) {
        analysis_run(server, &recipes.items[i], GOAL_AST);
        if (analysis_path_of(server, header))
            return true;
    }
    return false;
}

/* A file that no shader includes is its own host. */
static const char *find_host(Server *server, const char *path)
{
    Strings hosts = possible_hosts(server, path);
    VEC_FOR (i, &hosts) {
        if (really_includes(server, hosts.items[i], path))
            return hosts.items[i];
    }
    return path;
}

static const char *host_of(Server *server, const char *path)
{
    Context *memory = store_memory(&server->project.names);
    const char **host = TABLE_AT(memory, &server->project.hosts, path, const char *);
    if (!*host)
        *host = string_copy(memory, find_host(server, path));
    return *host;
}

Recipes recipes_for(Server *server, const char *path)
{
    Recipes *kept = STORE_AT(&server->recipes, path, Recipes);
    if (kept->count)
        return *kept;
    Recipes found = stated_recipes(server, path);
    if (!found.count)
        found = own_recipes(server, host_of(server, path));
    Context *memory = store_memory(&server->recipes);
    VEC_FOR (i, &found)
        VEC_PUSH(memory, kept, recipe_copy(memory, &found.items[i]));
    return *kept;
}
