/* Guesses the entry points of a file that has no flags, and the stage of each. An attribute such as
 * [numthreads] gives a stage away. Failing that, a function whose parameters all have semantics is
 * a pixel shader if it writes a target or the depth, and a vertex shader if it writes the position.
 */
#include "programs/index/index.h"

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
           strncmp(semantic->name->text, "SV_DEPTH", strlen("SV_DEPTH")) == 0;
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

static bool has_output(Context *context, const Function *function, SemanticTest *test)
{
    VEC_FOR (i, &function->parameters) {
        const Variable *parameter = function->parameters.items[i];
        if (parameter->qualifiers & QUALIFIER_OUT &&
            has_semantic(context, parameter->annotations, parameter->type, test))
            return true;
    }
    return has_semantic(context, function->annotations, function->result, test);
}

static bool all_parameters_have_semantics(Context *context, const Function *function)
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
    if (!all_parameters_have_semantics(context, function))
        return STAGE_NONE;
    if (has_output(context, function, is_pixel_output))
        return STAGE_PIXEL;
    return has_output(context, function, is_position) ? STAGE_VERTEX : STAGE_NONE;
}

/* An entry point is defined in the file itself, or is named `main`, and nothing calls it. */
GuessedEntries entries_guess(hlspv_job *job, Stage usual)
{
    Context *context = &job->context;
    GuessedEntries entries = {0};
    const Unit *unit = job->compilations.count ? job->compilations.items[0]->unit : NULL;
    if (!unit)
        return entries;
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
        if (stage == STAGE_NONE && name_is(function->name, "main"))
            stage = usual;
        if (stage != STAGE_NONE)
            VEC_PUSH(context, &entries, (GuessedEntry){function->name, stage});
    }
    return entries;
}
