/* Every step of the compiler, in order. A shader that stands alone is a pipeline of one stage. */

#include "back/passes/passes.h"
#include "back/spirv/emit.h"
#include "driver/job.h"
#include "mapping/bind/bind.h"
#include "mapping/interface/locations.h"
#include "mapping/interface/pipeline.h"

/* Runs the statement for each stage, with its options in force, unless there has been an error. */
#define FOR_STAGES(c, stages) \
    for (Compilation *c = (stages)->items[0]; c && compilation_enter(c); c = c->next)

static void set_neighbours(const CompilationList *stages)
{
    VEC_FOR (i, stages) {
        stages->items[i]->previous = i > 0 ? stages->items[i - 1] : NULL;
        stages->items[i]->next = i + 1 < stages->count ? stages->items[i + 1] : NULL;
    }
}

/* Applies glslc's `#pragma shader_stage`. That can wait until after preprocessing, because glslc's
 * predefined macros do not depend on the stage. A shader that is left with no stage is the command
 * line's fault. */
static void obey_stage_pragmas(hlspv_job *job, Compilation *c)
{
    if (!c->shader.yields_to_pragma)
        return;
    command_obey_pragmas(&job->command, &c->shader, c->preprocessed.stage_pragmas);
    c->options = command_options_for(&job->command, &c->shader);
    if (!c->shader.stage && !c->preprocessed.stage_pragmas.count)
        job->failure = HLSPV_USAGE_ERROR;
}

/* Frees the token array for the later steps to reuse, unless a cache or an editor still needs
 * it. */
static void discard_tokens(const hlspv_job *job, Compilation *c)
{
    Tokens *tokens = &c->preprocessed.tokens;
    if (job->workspace || c->options.front.keeps_index)
        return;
    arena_give_back(&c->context->arena, tokens->items, tokens->count * sizeof(Token));
    *tokens = (Tokens){0};
}

static void match_inputs(const Compilation *c)
{
    if (c->previous)
        link_match(c->context, compilation_entry(c->previous), compilation_entry(c));
}

static void drop_unread_outputs(const Compilation *c)
{
    if (c->next)
        link_drop_unread(c->context, compilation_entry(c), compilation_entry(c->next));
}

static bool requires_vulkan_memory_model(const IrModule *module)
{
    VEC_FOR (i, &module->capabilities) {
        if (module->capabilities.items[i] == SpvCapabilityVulkanMemoryModel)
            return true;
    }
    return false;
}

/* Inline SPIR-V can ask for Vulkan's memory model, which changes how every barrier and coherent
 * access is lowered. The request is seen only when the code that makes it is lowered, so the shader
 * is then lowered a second time. */
static void lower(Compilation *c)
{
    c->lowerer = lower_unit(c->context, &c->collected);
    if (diag_failed(c->context) || c->options.vulkan_memory_model ||
        !requires_vulkan_memory_model(lowered_module(c->lowerer)))
        return;
    c->options.vulkan_memory_model = true;
    c->lowerer = lower_unit(c->context, &c->collected);
}

static void apply_fixed_locations(const Compilation *c)
{
    if (c->location_map)
        apply_location_map(c->collected.interface, c->location_map);
}

/* What passes between two stages is numbered once, for both. */
static void number_varyings(const Compilation *c)
{
    VEC_FOR (i, &c->collected.interface->entries) {
        Entry *entry = c->collected.interface->entries.items[i];
        if (c->previous)
            link_locations(c->context, compilation_entry(c->previous), entry);
        else
            assign_locations(c->context, entry, false);
        if (!c->next)
            assign_locations(c->context, entry, true);
    }
}

static void number_resources(Context *context, const CompilationList *stages)
{
    VEC(Interface *) interfaces = {0};
    FOR_STAGES (c, stages)
        VEC_PUSH(context, &interfaces, c->collected.interface);
    if (interfaces.count)
        link_bindings(interfaces.items, interfaces.count);
    if (interfaces.count && !diag_failed(context))
        check_binding_clashes(interfaces.items, interfaces.count);
}

void job_compile(hlspv_job *job, CompilationList *stages, Goal goal)
{
    Context *context = &job->context;
    set_neighbours(stages);

    /* The front end goes on after an error, to find the others. */
    for (Compilation *c = stages->items[0]; c; c = c->next) {
        compilation_enter(c);
        job->files.shader_dependencies = c->dependencies;
        c->preprocessed =
            resume_preprocess(job->workspace, context, &c->file, files_loader(&job->files));
    }
    if (goal == GOAL_TOKENS)
        return;
    FOR_STAGES (c, stages)
        obey_stage_pragmas(job, c);
    VEC_FOR (i, stages)
        job_parse(job, stages->items[i]);
    if (goal == GOAL_AST)
        return;

    FOR_STAGES (c, stages)
        discard_tokens(job, c);
    FOR_STAGES (c, stages)
        collect_entries(&c->collected);
    FOR_STAGES (c, stages)
        collect_resources(&c->collected);
    if (job->command.is_pipeline && !diag_failed(context)) {
        arrange_pipeline(context, stages);
        set_neighbours(stages);
    }
    FOR_STAGES (c, stages)
        match_inputs(c);
    FOR_STAGES (c, stages)
        apply_stream_output(c->collected.interface);

    /* From last to first, so that each stage knows which outputs the next one really reads. */
    for (Compilation *c = VEC_LAST(stages); c && compilation_enter(c); c = c->previous) {
        drop_unread_outputs(c);
        lower(c);
        if (diag_failed(context))
            return;
        passes_run(lowered_module(c->lowerer));
        if (diag_failed(context))
            return;
        resolve_input_samples(c->lowerer);
        resolve_reinterpretations(c->lowerer);
        resolve_atomic_formats(c->lowerer);
        bind_varying_liveness(c->lowerer);
        bind_resource_liveness(c->lowerer);
        mark_unread_images(c->lowerer);
        interlock_ordered_views(c->lowerer);
    }

    FOR_STAGES (c, stages)
        apply_fixed_locations(c);
    FOR_STAGES (c, stages)
        number_varyings(c);
    number_resources(context, stages);
    FOR_STAGES (c, stages)
        compare_with_direct3d(c->collected.interface);
    FOR_STAGES (c, stages) {
        bind_varying_numbers(c->lowerer);
        bind_resource_numbers(c->lowerer);
    }
    FOR_STAGES (c, stages)
        c->words =
            spirv_emit(lowered_module(c->lowerer), &c->collected.interface->implied_capabilities);
}
