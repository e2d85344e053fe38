/* Guesses flags for a file that has none. The file is checked as a library, and each function that
 * can only be an entry point then gets a recipe for its stage, with a target that allows most. */
#include "programs/lsp/server.h"

#include "mapping/interface/semantic.h"

#include <string.h>

typedef bool SemanticTest(const Semantic *semantic);

static bool is_position(const Semantic *semantic)
{
    return name_is(semantic->name, "SV_POSITION");
}

static bool is_pixel_output(const Semantic *semantic)
{
    return name_is(semantic->name, "SV_TARGET") ||
           text_starts_with(semantic->name->text, "SV_DEPTH");
}

/* Whether the declaration, or a member of its type, has a semantic that passes the test. With a
 * null test, any semantic will do. */
static bool has_semantic(Context *context, const Annotations *annotations, const Type *type,
                         SemanticTest *test)
{
    if (annotations && annotations->semantic) {
        Semantic semantic = semantic_parse(context, annotations->semantic);
        return !test || test(&semantic);
    }
    for (uint32_t i = 0; type->kind == TYPE_STRUCT && i < type->record->fields.count; i++) {
        const Field *field = &type->record->fields.items[i];
        if (has_semantic(context, field->annotations, field->type, test))
            return true;
    }
    return false;
}

static bool writes(Context *context, const Function *function, SemanticTest *test)
{
    VEC_FOR (i, &function->parameters) {
        const Variable *parameter = function->parameters.items[i];
        if (parameter->qualifiers & QUALIFIER_OUT &&
            has_semantic(context, parameter->annotations, parameter->type, test))
            return true;
    }
    return has_semantic(context, function->annotations, function->result, test);
}

static bool reads_only_semantics(Context *context, const Function *function)
{
    VEC_FOR (i, &function->parameters) {
        const Variable *parameter = function->parameters.items[i];
        if (!has_semantic(context, parameter->annotations, parameter->type, NULL))
            return false;
    }
    return true;
}

/* Returns STAGE_NONE for a function that shows no sign of being an entry point. */
static Stage stage_of(Context *context, const Function *function, bool dispatches_meshes)
{
    static const struct {
        AttributeKind attribute;
        Stage stage;
    } signs[] = {
        {ATTRIBUTE_SHADER, STAGE_LIBRARY},      {ATTRIBUTE_PATCHCONSTANTFUNC, STAGE_HULL},
        {ATTRIBUTE_DOMAIN, STAGE_DOMAIN},       {ATTRIBUTE_MAXVERTEXCOUNT, STAGE_GEOMETRY},
        {ATTRIBUTE_OUTPUTTOPOLOGY, STAGE_MESH}, {ATTRIBUTE_NUMTHREADS, STAGE_COMPUTE},
    };
    for (uint32_t i = 0; i < COUNT_OF(signs); i++) {
        if (attribute_find(function->annotations, signs[i].attribute))
            return signs[i].stage == STAGE_COMPUTE && dispatches_meshes ? STAGE_AMPLIFICATION
                                                                        : signs[i].stage;
    }
    if (!reads_only_semantics(context, function))
        return STAGE_NONE;
    if (writes(context, function, is_pixel_output))
        return STAGE_PIXEL;
    return writes(context, function, is_position) ? STAGE_VERTEX : STAGE_NONE;
}

typedef struct {
    Server *server;
    const char *path;
    bool needs_16_bits;
    Recipes recipes;
} Guess;

static const char enable_16_bits[] = "-enable-16bit-types";

/* The build may shift registers apart in a way that we cannot know. With -spirv, two on one binding
 * are no error, and the shader still gets its hints. */
static Recipe guessed_recipe(const Guess *guess, const char *first_flags)
{
    Server *server = guess->server;
    const char *line = string_format(server->scratch, "%s -spirv -fspv-target-env=vulkan1.3 %s",
                                     first_flags, guess->needs_16_bits ? enable_16_bits : "");
    Recipe recipe = recipe_beside(server, guess->path, line, &server->settings.flags);
    recipe.is_guess = true;
    return recipe;
}

/* An entry point is defined in the file itself, or is named `main`, and nothing calls it. */
static void add_entries(Context *context, void *data)
{
    Guess *guess = data;
    const Unit *unit = guess->server->job->compilations.items[0]->unit;
    Map called = {0};
    bool dispatches_meshes = false;
    for (const Sighting *s = unit->checker ? unit->checker->sightings : NULL; s; s = s->earlier) {
        if (s->kind == SIGHTING_CALL)
            map_put(context, &called, s->function, s);
        dispatches_meshes |= s->kind == SIGHTING_USE && name_is(s->name, "DispatchMesh");
    }
    VEC_FOR (i, &unit->functions) {
        const Function *function = unit->functions.items[i];
        bool is_own =
            !source_at(context, function->loc)->included_at || name_is(function->name, "main");
        if (!function->body || function->full_name != function->name || !is_own ||
            map_get(&called, function))
            continue;
        Stage stage = stage_of(context, function, dispatches_meshes);
        if (!stage || guess->recipes.count == MOST_RECIPES)
            continue;
        const char *flags = string_format(context, "-T %s_6_8 -E %s", stage_info(stage)->profile,
                                          stage == STAGE_LIBRARY ? "main" : function->name->text);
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
        job = analysis_run(server, &probe, GOAL_AST);
    }
    if (job && job->compilations.count)
        analysis_visit(server, add_entries, &guess);
    if (!guess.recipes.count)
        recipes_add(server->scratch, &guess.recipes, probe);
    return guess.recipes;
}
