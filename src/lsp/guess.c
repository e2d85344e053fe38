/* Flags for a file that has none. The file is checked as a library, and each function that can only
 * be an entry point then gets a recipe for its stage. The target is the one that allows most. */
#include "lsp/server.h"

#include "interface/semantic.h"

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

/* Whether the declaration, or a member of its type, has such a semantic; any, if there is no test.
 */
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
    const char *path, *flags;
    json_t *recipes;
} Guess;

static json_t *guessed_recipe(const Guess *guess, const char *first_flags)
{
    Server *server = guess->server;
    const char *line = string_format(server->scratch, "%s -fspv-target-env=vulkan1.3 %s",
                                     first_flags, guess->flags);
    json_t *recipe = recipe_beside(server, guess->path, line);
    json_object_set_new(recipe, "isGuess", json_true());
    return recipe;
}

static void add_entries(Context *context, void *data)
{
    const Guess *guess = data;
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
        if (!stage || json_array_size(guess->recipes) == MOST_RECIPES)
            continue;
        const char *flags = string_format(context, "-T %s_6_8 -E %s", stage_info(stage)->profile,
                                          stage == STAGE_LIBRARY ? "main" : function->name->text);
        append_once(guess->recipes, guessed_recipe(guess, flags));
    }
}

json_t *recipes_guess(Server *server, const char *path)
{
    static const char only_check[] = "dump --only ast -T lib_6_8",
                      half_types[] = "-enable-16bit-types";
    const char *flags = json_string_value(json_object_get(server->project.settings, "flags"));
    Guess guess = {server, path, flags ? flags : "", json_array()};
    json_t *probe = guessed_recipe(&guess, only_check);
    hlspv_job *job = analysis_run(server, probe, GOAL_AST);
    if (strstr(hlspv_messages(job), half_types)) {
        guess.flags = string_format(server->scratch, "%s %s", half_types, guess.flags);
        replace(&probe, guessed_recipe(&guess, only_check));
        job = analysis_run(server, probe, GOAL_AST);
    }
    if (job && job->compilations.count)
        analysis_visit(server, add_entries, &guess);
    if (!json_array_size(guess.recipes))
        json_array_append(guess.recipes, probe);
    json_decref(probe);
    return guess.recipes;
}
