/* Makes recipes for a file that has no command. Each function that looks like an entry point gets
 * one for its stage. The Shader Model and the version of Vulkan are recent ones, so that few
 * features draw an error. */
#include "programs/lsp/guess/guess.h"

typedef struct {
    Server *server;
    const char *path;
    GuessedFlags flags;
    Recipes recipes;
} RecipeGuess;

const char *guess_stated_flags(Server *server, const char *path)
{
    FolderFlags folder = folder_flags_for(server, path);
    Text stated = {.context = server->scratch};
    if (folder.path)
        text_format(&stated, "%s\n%s\n", folder.path, folder.line);
    for (size_t i = 0; i < server->settings.flags.count; i++)
        text_format(&stated, "%s\n", server->settings.flags.items[i]);
    return text_string(&stated);
}

/* The real build may keep registers apart with flags such as -fvk-t-shift, which we cannot know.
 * Under -spirv two resources on one binding are no error, so the shader still compiles and gets its
 * hints. The flags of hlspv.flags override all but the target, which differs within a folder. */
static Recipe guessed_recipe(Server *server, const char *path, const GuessedFlags *flags,
                             const char *verb, const char *target)
{
    Text line = {.context = server->scratch};
    text_format(&line, "%s -spirv -fspv-target-env=vulkan1.3", verb);
    if (flags->language)
        text_format(&line, " -HV %s", flags->language);
    if (flags->has_16_bits)
        text_append(&line, " -enable-16bit-types");
    VEC_FOR (i, &flags->macros)
        text_format(&line, " -D %s", flags->macros.items[i]);
    text_format(&line, " %s %s", folder_flags_for(server, path).line, target);
    Recipe recipe = recipe_beside(server, path, text_string(&line), &server->settings.flags);
    recipe.is_guess = true;
    return recipe;
}

Recipe guess_probe(Server *server, const char *path, const GuessedFlags *flags)
{
    return guessed_recipe(server, path, flags, "dump --only ast", "-T lib_6_8");
}

static void add_entries(Context *context, void *data)
{
    RecipeGuess *guess = data;
    Server *server = guess->server;
    GuessedEntries entries = entries_guess(server->job, stage_from_name(context, guess->path));
    for (uint32_t i = 0; i < entries.count && guess->recipes.count < MOST_RECIPES; i++) {
        GuessedEntry entry = entries.items[i];
        const char *target =
            string_format(context, "-T %s_6_8 -E %s", stage_info(entry.stage)->profile,
                          entry.stage == STAGE_LIBRARY ? "main" : entry.name->text);
        recipes_add(server->scratch, &guess->recipes,
                    guessed_recipe(server, guess->path, &guess->flags, "", target));
    }
}

/* A file with no entry point keeps the recipe that only checks it. */
Recipes recipes_guess(Server *server, const char *path)
{
    RecipeGuess guess = {server, path, .flags = search_flags(server, path)};
    analysis_visit(server, add_entries, &guess);
    if (!guess.recipes.count)
        recipes_add(server->scratch, &guess.recipes, guess_probe(server, path, &guess.flags));
    return guess.recipes;
}
