/* Compiles the stages of a pipeline together. They are lowered from last to first, so that each
 * knows which of its outputs the next one really reads. */
#include "driver/link.h"

#include "collect/entries.h"
#include "interface/locations.h"
#include "interface/pipeline.h"

#include <string.h>

static Entry *entry_of(const Compilation *stage)
{
    return stage->collected.interface->entries.items[0];
}

/* Makes its options the Context's. False after an error. */
static bool enter(Compilation *stage)
{
    stage->context->options = &stage->options;
    return !diag_failed(stage->context);
}

static void place_stage(Context *context, Compilation **by_stage, Compilation *compilation)
{
    Stage stage = compilation->options.stage;
    if (stage > STAGE_PIXEL) {
        diag_error(context, NO_LOC,
                   "'%s' cannot be linked: a %s is no stage of a graphics pipeline",
                   compilation->path, stage == STAGE_LIBRARY ? "library" : "compute shader");
    } else if (by_stage[stage]) {
        diag_error(context, entry_of(compilation)->loc, "a pipeline has only one %s shader",
                   stage_name(stage));
        diag_note(context, entry_of(by_stage[stage])->loc, "here is the other");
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
    hull->path = vertex->path;
    hull->location_map = vertex->location_map;
    by_stage[STAGE_HULL] = hull;
    if (enter(hull))
        collect_passthrough_hull(&hull->collected, entry_of(vertex),
                                 domain ? entry_of(domain) : NULL);
    if (enter(hull))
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

static void arrange(Context *context, CompilationList *stages)
{
    Compilation *by_stage[STAGE_PIXEL + 1] = {0};
    VEC_FOR (i, stages)
        place_stage(context, by_stage, stages->items[i]);
    if (stages->items[0]->options.varyings.passthrough_points && !diag_failed(context))
        generate_hull(context, by_stage);
    if (diag_failed(context))
        return;

    stages->count = 0;
    for (Stage stage = STAGE_VERTEX; stage <= STAGE_PIXEL; stage++) {
        if (!by_stage[stage])
            continue;
        if (stages->count)
            check_neighbours(context, entry_of(VEC_LAST(stages)), entry_of(by_stage[stage]));
        VEC_PUSH(context, stages, by_stage[stage]);
    }
}

/* Flipping and capturing belong to the last stage before the rasterizer. */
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
    if (enter(stages->items[last]))
        apply_stream_output(stages->items[last]->collected.interface);
}

static void assign_numbers(Context *context, const CompilationList *stages)
{
    Interface *interfaces[STAGE_PIXEL];
    VEC_FOR (i, stages) {
        Compilation *stage = stages->items[i];
        interfaces[i] = stage->collected.interface;
        if (enter(stage) && stage->location_map)
            apply_location_map(interfaces[i], stage->location_map);
    }
    if (enter(stages->items[0]))
        assign_side(context, entry_of(stages->items[0]), false);
    for (uint32_t i = 1; i < stages->count && enter(stages->items[i]); i++)
        link_locations(context, entry_of(stages->items[i - 1]), entry_of(stages->items[i]));
    if (enter(VEC_LAST(stages)))
        assign_side(context, entry_of(VEC_LAST(stages)), true);
    if (!diag_failed(context))
        link_bindings(interfaces, stages->count);
}

void link_compilations(Context *context, CompilationList *stages)
{
    if (stages->count && !diag_failed(context))
        arrange(context, stages);
    if (!stages->count || diag_failed(context))
        return;

    for (uint32_t i = 1; i < stages->count; i++)
        link_match(context, entry_of(stages->items[i - 1]), entry_of(stages->items[i]));
    prepare_last_stage(stages);
    for (uint32_t i = stages->count; i-- > 0 && enter(stages->items[i]);) {
        if (i + 1 < stages->count)
            link_drop_unread(context, entry_of(stages->items[i]), entry_of(stages->items[i + 1]));
        compilation_lower(stages->items[i]);
    }
    assign_numbers(context, stages);
    VEC_FOR (i, stages)
        compilation_emit(stages->items[i]);
}
