/* Takes a job from its arguments to its modules. */

#include "driver/job.h"
#include "driver/link.h"

static void preprocess_shader(hlspv_job *job, const Shader *shader)
{
    Context *context = &job->context;
    Options options = command_options_for(&job->command, shader);
    Compilation *c = compilation_new(context, &options);
    VEC_PUSH(context, &job->compilations, c);
    context->options = &c->options;

    job->failure = HLSPV_USAGE_ERROR;
    LoadedFile file = files_require(&job->files, shader->path);
    job->failure = HLSPV_SHADER_ERROR;
    c->path = file.path;
    c->tokens = preprocess(context, &file, files_loader(&job->files));
}

static void load_location_map(hlspv_job *job, const char *path)
{
    job->failure = HLSPV_USAGE_ERROR;
    LoadedFile file = files_require(&job->files, path);
    job->failure = HLSPV_SHADER_ERROR;
    const Source *map = source_add(&job->context, file.path, file.text.bytes, file.text.length);
    VEC_FOR (i, &job->compilations)
        job->compilations.items[i]->location_map = map;
}

/* Vulkan takes a module that exports functions only after a linker has resolved them. */
static bool needs_linking(const Words *words)
{
    enum { HEADER_WORDS = 5 };
    for (uint32_t i = HEADER_WORDS; (uint16_t)words->items[i] == SpvOpCapability; i += 2) {
        if (words->items[i + 1] == SpvCapabilityLinkage)
            return true;
    }
    return false;
}

static const char *target_name(Context *context, const Compilation *c)
{
    const Options *options = &c->options;
    uint32_t minor = options->spirv >> 8 & 0xFF;
    if (!options->vulkan || needs_linking(&c->words))
        return string_format(context, "spv1.%u", minor);
    if (options->vulkan == 11 && minor == 4)
        return "vulkan1.1spv1.4";
    char *name = arena_string(context, "vulkan1.0", sizeof "vulkan1.0" - 1);
    name[sizeof "vulkan1." - 1] = (char)('0' + options->vulkan % 10);
    return name;
}

static void publish_module(hlspv_job *job, const Compilation *c)
{
    const Options *options = &c->options;
    const char *entry = options->module_entry ? options->module_entry : options->entry;
    hlspv_module module = {c->words.items, c->words.count, stage_name(options->stage),
                           options->stage == STAGE_LIBRARY ? NULL : entry,
                           target_name(&job->context, c)};
    VEC_PUSH(&job->context, &job->modules, module);
}

static void for_each(hlspv_job *job, void (*step)(Compilation *compilation))
{
    VEC_FOR (i, &job->compilations)
        step(job->compilations.items[i]);
}

static void compile(hlspv_job *job)
{
    const Command *command = &job->command;
    VEC_FOR (i, &command->shaders)
        preprocess_shader(job, &command->shaders.items[i]);
    if (command->only_preprocesses || command->only_lists_dependencies)
        return;
    if (command->options.varyings.locations_path)
        load_location_map(job, command->options.varyings.locations_path);

    for_each(job, compilation_parse);
    if (command->dumped == HLSPV_TEXT_AST)
        return;
    for_each(job, compilation_collect);
    if (!command->is_pipeline) {
        for_each(job, compilation_lower);
        for_each(job, compilation_assign);
        for_each(job, compilation_emit);
    } else if (!diag_failed(&job->context)) {
        link_compilations(&job->context, &job->compilations);
    }
    for (uint32_t i = 0; i < job->compilations.count && !diag_failed(&job->context); i++)
        publish_module(job, job->compilations.items[i]);
}

void job_run(hlspv_job *job)
{
    Context *context = &job->context;
    Command *command = &job->command;
    command_parse(command, job->arguments);
    if (diag_failed(context))
        return;

    if (command->help_topic) {
        Text text = {.context = context};
        help_print(command, &text);
        job_output_text(job, NULL, text_string(&text));
    } else if (command->prints_version) {
        job_output_text(job, NULL, "hlspv " HLSPV_VERSION "\n");
    } else if (command->semantic) {
        job_output_text(job, NULL, describe_semantic(context, command->semantic));
    } else {
        compile(job);
        if (diag_failed(context) || command->only_checks)
            return;
        job_make_outputs(job);
        /* A limit that the shader passes leaves by another way. */
        job->failure = HLSPV_USAGE_ERROR;
    }
}
