/* Puts the stages of a pipeline in the order they run, and checks that they make a pipeline. */

#include "driver/compilation.h"
#include "mapping/collect/entries.h"

#include <string.h>

static void place_stage(Context *context, Compilation **by_stage, Compilation *compilation)
{
    Stage stage = compilation->options.stage;
    if (!stage_is(stage, STAGE_DRAWS)) {
        diag_error(context, NO_LOC,
                   "'%s' cannot be linked: a %s is not a stage of a graphics pipeline",
                   compilation->file.path, stage == STAGE_LIBRARY ? "library" : "compute shader");
    } else if (by_stage[stage]) {
        diag_error(context, compilation_entry(compilation)->loc,
                   "a pipeline has only one %s shader", stage_name(stage));
        diag_note(context, compilation_entry(by_stage[stage])->loc, "here is the other");
    } else {
        by_stage[stage] = compilation;
    }
}

static void generate_hull(Context *context, Compilation **by_stage)
{
    const Compilation *vertex = by_stage[STAGE_VERTEX];
    const Compilation *domain = by_stage[STAGE_DOMAIN];
    if (!vertex || by_stage[STAGE_HULL]) {
        diag_error(context, NO_LOC, "--passthrough-hull needs a vertex shader, and no hull shader");
        return;
    }

    Compilation *hull = compilation_new(context, &vertex->options);
    hull->options.stage = STAGE_HULL;
    hull->file = vertex->file;
    hull->location_map = vertex->location_map;
    by_stage[STAGE_HULL] = hull;
    if (compilation_enter(hull))
        collect_passthrough_hull(&hull->collected, compilation_entry(vertex),
                                 domain ? compilation_entry(domain) : NULL);
    if (compilation_enter(hull))
        collect_resources(&hull->collected);
}

static bool can_feed(Stage producer, Stage consumer)
{
    switch (consumer) {
    case STAGE_HULL: return producer == STAGE_VERTEX;
    case STAGE_DOMAIN: return producer == STAGE_HULL;
    case STAGE_GEOMETRY: return producer == STAGE_VERTEX || producer == STAGE_DOMAIN;
    case STAGE_MESH: return producer == STAGE_AMPLIFICATION;
    case STAGE_PIXEL: return producer != STAGE_HULL && producer != STAGE_AMPLIFICATION;
    default: return false;
    }
}

static void check_neighbours(Context *context, const Entry *producer, const Entry *consumer)
{
    if (can_feed(producer->stage, consumer->stage))
        return;
    diag_error(context, consumer->loc, "the %s shader cannot follow the %s shader",
               stage_name(consumer->stage), stage_name(producer->stage));
    if (consumer->stage == STAGE_DOMAIN)
        diag_help(context, "add a hull shader, or have one generated with --passthrough-hull");
}

static void put_in_order(Context *context, CompilationList *stages)
{
    Compilation *by_stage[STAGE_COUNT] = {0};
    VEC_FOR (i, stages)
        place_stage(context, by_stage, stages->items[i]);
    if (stages->items[0]->options.varyings.passthrough_points && !diag_failed(context))
        generate_hull(context, by_stage);
    if (diag_failed(context))
        return;

    stages->count = 0;
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        if (!by_stage[stage])
            continue;
        if (stages->count)
            check_neighbours(context, compilation_entry(VEC_LAST(stages)),
                             compilation_entry(by_stage[stage]));
        VEC_PUSH(context, stages, by_stage[stage]);
    }
}

/* Only the last stage before the rasterizer inverts y and does transform feedback, so those options
 * are cleared in the others. */
static void prepare_last_stage(const CompilationList *stages)
{
    uint32_t last = stages->count - 1;
    if (last > 0 && stages->items[last]->options.stage == STAGE_PIXEL)
        last--;
    VEC_FOR (i, stages) {
        VaryingOptions *options = &stages->items[i]->options.varyings;
        if (i != last) {
            options->invert_y = false;
            memset((void *)options->stream_output, 0, sizeof options->stream_output);
        }
    }
}

void arrange_pipeline(Context *context, CompilationList *stages)
{
    put_in_order(context, stages);
    prepare_last_stage(stages);
}
