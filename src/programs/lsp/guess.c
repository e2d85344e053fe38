/* Guesses flags for a file that has none. The file is checked as a library, and each function that
 * looks like an entry point then gets a recipe for its stage. The Shader Model and the version of
 * Vulkan are recent ones, so that few features draw an error. */
#include "programs/lsp/server.h"

#include <string.h>

typedef struct {
    Server *server;
    const char *path;
    bool needs_16_bits;
    Recipes recipes;
} Guess;

static const char enable_16_bits[] = "-enable-16bit-types";

/* The real build may keep registers apart with flags such as -fvk-t-shift, which we cannot know.
 * Under -spirv two resources on one binding are no error, so the shader still compiles and gets its
 * hints. */
static Recipe guessed_recipe(const Guess *guess, const char *first_flags)
{
    Server *server = guess->server;
    const char *line = string_format(server->scratch, "%s -spirv -fspv-target-env=vulkan1.3 %s %s",
                                     first_flags, guess->needs_16_bits ? enable_16_bits : "",
                                     folder_flags_for(server, guess->path).line);
    Recipe recipe = recipe_beside(server, guess->path, line, &server->settings.flags);
    recipe.is_guess = true;
    return recipe;
}

static void add_entries(Context *context, void *data)
{
    Guess *guess = data;
    GuessedEntries entries = entries_guess(guess->server->job);
    for (uint32_t i = 0; i < entries.count && guess->recipes.count < MOST_RECIPES; i++) {
        GuessedEntry entry = entries.items[i];
        const char *flags =
            string_format(context, "-T %s_6_8 -E %s", stage_info(entry.stage)->profile,
                          entry.stage == STAGE_LIBRARY ? "main" : entry.name->text);
        recipes_add(guess->server->scratch, &guess->recipes, guessed_recipe(guess, flags));
    }
}

/* A file with no entry point keeps the recipe that only checks it. */
Recipes recipes_guess(Server *server, const char *path)
{
    static const char only_check[] = "dump --only ast -T lib_6_8";
    Guess guess = {.server = server, .path = path};
    Recipe probe = guessed_recipe(&guess, only_check);
    hlspv_job *job = analysis_run(server, &probe, GOAL_AST);
    if (strstr(hlspv_messages(job), enable_16_bits)) {
        guess.needs_16_bits = true;
        probe = guessed_recipe(&guess, only_check);
        analysis_run(server, &probe, GOAL_AST);
    }
    analysis_visit(server, add_entries, &guess);
    if (!guess.recipes.count)
        recipes_add(server->scratch, &guess.recipes, probe);
    return guess.recipes;
}
