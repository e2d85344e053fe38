/* Runs a job: parses its arguments, opens its shaders, compiles them as far as the arguments ask,
 * and makes the outputs. */

#include "back/spirv/split.h"
#include "base/module_words.h"
#include "driver/job.h"

static void open_shaders(hlspv_job *job)
{
    bool are_apart = job->command.shaders.count > 1 && !job->command.is_pipeline;
    VEC_FOR (i, &job->command.shaders) {
        const ShaderRequest *shader = &job->command.shaders.items[i];
        Options options = command_options_for(&job->command, shader);
        Compilation *c = compilation_new(&job->context, &options);
        c->shader = *shader;
        c->file = job->only_plans ? (LoadedFile){.path = shader->path, .identity = shader->path}
                                  : files_require(&job->files, shader->path);
        c->dependencies = are_apart ? NEW(&job->context, FileList) : NULL;
        files_note(&job->files, c->dependencies, &c->file);
        VEC_PUSH(&job->context, &job->compilations, c);
    }
}

static void open_location_map(hlspv_job *job, const char *path)
{
    LoadedFile file = files_require(&job->files, path);
    const Source *map = source_add(&job->context, file.path, file.text.bytes, file.text.length);
    VEC_FOR (i, &job->compilations) {
        Compilation *c = job->compilations.items[i];
        c->location_map = map;
        files_note(&job->files, c->dependencies, &file);
    }
}

/* Vulkan takes a module that exports functions only after a linker has resolved them. */
static bool needs_linking(const Words *words)
{
    for (uint32_t i = MODULE_HEADER_WORDS; (uint16_t)words->items[i] == SpvOpCapability; i += 2) {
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

/* The runner reads all of what it is given, so each test gets a module of its own. */
static void publish_tests(hlspv_job *job, const Compilation *c, const char *target)
{
    EntryModules tests = spirv_split(&job->context, &c->words);
    VEC_FOR (i, &tests) {
        const EntryModule *test = &tests.items[i];
        hlspv_module module = {test->words.items, test->words.count, stage_name(STAGE_COMPUTE),
                               test->entry, target};
        VEC_PUSH(&job->context, &job->modules, module);
    }
}

static void publish_module(hlspv_job *job, const Compilation *c)
{
    const Options *options = &c->options;
    const char *entry = options->module_entry ? options->module_entry : options->entry;
    hlspv_module module = {c->words.items, c->words.count, stage_name(options->stage),
                           options->stage == STAGE_LIBRARY ? NULL : entry,
                           target_name(&job->context, c)};
    VEC_PUSH(&job->context, &job->modules, module);
    if (options->compiles_tests)
        publish_tests(job, c, module.target);
}

static Goal goal_of(const Command *command)
{
    if (command->only_preprocesses || command->only_lists_dependencies)
        return GOAL_TOKENS;
    return command->dumped == HLSPV_TEXT_AST || command->only_parses ? GOAL_AST : GOAL_MODULE;
}

/* Lets the job resume from the work of the cache's earlier jobs. A job with several shaders does
 * not: they share one table of types, which a snapshot from another job would replace. */
static void borrow_workspace(hlspv_job *job)
{
    hlspv_cache *cache = job->files.cache;
    if (!cache || job->compilations.count != 1)
        return;
    if (!cache->workspace)
        cache->workspace = workspace_create(cache->context.arena.allocator);
    if (cache->workspace && workspace_lend(cache->workspace, &job->context))
        job->workspace = cache->workspace;
}

static void compile(hlspv_job *job, Goal goal)
{
    const Command *command = &job->command;
    CompilationList *all = &job->compilations;
    if (job->files.cache)
        cache_trim(job->files.cache);
    borrow_workspace(job);
    if (goal != GOAL_TOKENS && command->options.varyings.locations_path)
        open_location_map(job, command->options.varyings.locations_path);

    job->failure = HLSPV_SHADER_ERROR;
    if (command->is_pipeline)
        job_compile(job, all, goal);
    for (uint32_t i = 0; !command->is_pipeline && i < all->count; i++)
        job_compile(job, &(CompilationList){all->items + i, 1, 1}, goal);
    for (uint32_t i = 0; goal == GOAL_MODULE && i < all->count && !diag_failed(&job->context); i++)
        publish_module(job, all->items[i]);
}

void job_run(hlspv_job *job)
{
    Context *context = &job->context;
    Command *command = &job->command;
    command_parse(command, job->defaults, job->arguments);
    if (diag_failed(context))
        return;

    if (command->help_topic) {
        Text text = {.context = context};
        help_print(command, &text);
        job_output_text(job, NULL, text_string(&text));
    } else if (command->prints_version) {
        job_output_text(job, NULL, help_version(command));
    } else if (command->semantic) {
        const char *page = command->outputs.html;
        job_output_text(job, page, describe_semantic(context, command->semantic, page));
    } else {
        Goal goal = goal_of(command);
        open_shaders(job);
        if (!job->only_plans)
            compile(job, goal);
        if (diag_failed(context) || command->only_checks)
            return;
        job_make_outputs(job, goal);
        /* An error from making the outputs, such as two with one name, is the command line's fault.
         * A limit that the shader passes there skips this line by a longjmp, and stays a shader
         * error. */
        job->failure = HLSPV_USAGE_ERROR;
    }
}
