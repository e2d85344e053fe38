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

static bool is_tessellation_factor(const Semantic *semantic)
{
    return name_is(semantic->name, "SV_TESSFACTOR");
}

/* A vertex shader that feeds a hull or a geometry shader need not write the position. A patch
 * constant function has the same shape, but for its factors. */
static bool could_be_vertex_shader(Context *context, const Function *function)
{
    return all_parameters_have_semantics(context, function) &&
           has_output(context, function, NULL) &&
           !has_output(context, function, is_tessellation_factor);
}

/* A function that -E could name. */
typedef struct {
    const Function *function;
    Stage stage;
    bool is_called;
} EntryCandidate;

typedef VEC(EntryCandidate) EntryCandidates;

/* A candidate is defined in the file itself, or is named `main`. */
static EntryCandidates find_candidates(hlspv_job *job)
{
    Context *context = &job->context;
    EntryCandidates candidates = {0};
    const Unit *unit = job->compilations.count ? job->compilations.items[0]->unit : NULL;
    if (!unit)
        return candidates;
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
        if (function->body && function->full_name == function->name && is_own)
            VEC_PUSH(context, &candidates,
                     (EntryCandidate){function, stage_of(context, function, dispatches_meshes),
                                      map_get(&called, function) != NULL});
    }
    return candidates;
}

GuessedEntries entries_guess(hlspv_job *job, Stage usual)
{
    EntryCandidates candidates = find_candidates(job);
    GuessedEntries entries = {0};
    VEC_FOR (i, &candidates) {
        const EntryCandidate *candidate = &candidates.items[i];
        GuessedEntry entry = {candidate->function->name, candidate->stage};
        if (entry.stage == STAGE_NONE && name_is(entry.name, "main"))
            entry.stage = usual;
        if (entry.stage != STAGE_NONE && !candidate->is_called)
            VEC_PUSH(&job->context, &entries, entry);
    }
    return entries;
}

GuessedEntries entries_list(hlspv_job *job)
{
    Context *context = &job->context;
    EntryCandidates candidates = find_candidates(job);
    GuessedEntries likely = {0}, possible = {0}, unlikely = {0};
    VEC_FOR (i, &candidates) {
        const EntryCandidate *candidate = &candidates.items[i];
        GuessedEntry entry = {candidate->function->name, candidate->stage};
        GuessedEntries *rank = &likely;
        if (entry.stage == STAGE_NONE && could_be_vertex_shader(context, candidate->function)) {
            entry.stage = STAGE_VERTEX;
            rank = &possible;
        }
        if (entry.stage == STAGE_NONE || candidate->is_called)
            rank = &unlikely;
        VEC_PUSH(context, rank, entry);
    }
    VEC_FOR (i, &possible)
        VEC_PUSH(context, &likely, possible.items[i]);
    VEC_FOR (i, &unlikely)
        VEC_PUSH(context, &likely, unlikely.items[i]);
    return likely;
}
