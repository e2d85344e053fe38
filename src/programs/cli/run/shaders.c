/* Compiles or reads the modules of a run, and loads them into the runner. */

#include "programs/cli/run/session.h"

#include "base/byte_order.h"

#include <stdlib.h>
#include <string.h>

enum { HEADER_LENGTH = 5, DECORATE_OF_FOUR_WORDS = 4 << 16 | 71, BINDING_DECORATION = 33 };

static bool is_module_path(const char *path)
{
    return path_has_ending(path, ".spv");
}

/* As -Fo and -Fc do. */
static bool takes_output_path(const char *flag)
{
    return strcmp(flag, "-o") == 0 || (text_starts_with(flag, "-F") && strlen(flag) == 3);
}

static bool read_module(RunSession *session, const char *path, const char *entry)
{
    size_t size;
    uint32_t *words = run_read_file(session, path, &size);
    if (words)
        module_to_host_order(words, size / sizeof *words);
    /* A part of a word is dropped, and the runner judges the rest. */
    session->shaders[session->shader_count++] =
        (RunShader){words, size / sizeof *words, entry, "", NULL};
    return words != NULL;
}

static void keep_modules(RunSession *session, hlspv_job *job)
{
    const hlspv_module *module;
    for (size_t i = 0; (module = hlspv_module_at(job, i)) != NULL; i++) {
        if (session->shader_count == COUNT_OF(session->shaders)) {
            run_refuse(session, "'hlspv run' runs no %s shader in such a pipeline", module->stage);
            return;
        }
        size_t size = module->word_count * sizeof *module->words;
        const char *reflection = hlspv_text(job, HLSPV_TEXT_REFLECTION, i);
        RunShader *shader = &session->shaders[session->shader_count++];
        shader->words = run_keep(session, memcpy(must_reallocate(NULL, size), module->words, size));
        shader->word_count = module->word_count;
        shader->reflection = run_keep(session, format_new("%s", reflection ? reflection : ""));
    }
    if (!hlspv_module_at(job, 0))
        run_refuse(session, "these flags make no module to run");
}

/* The `first` arguments come before the user's. `input` keeps standard input between jobs. */
static bool compile(RunSession *session, size_t count, const char *const *first, String *input)
{
    const StringList *flags = &session->request.compiler;
    hlspv_job *job = hlspv_create(NULL);
    if (session->folder)
        hlspv_set_folder(job, session->folder);
    if (session->reader)
        hlspv_set_reader(job, session->reader, (void *)session->folder);
    hlspv_set_cache(job, session->cache);
    hlspv_add_defaults(job, run_compiler_defaults);
    if (session->request.traces)
        hlspv_add_defaults(job, "-fspv-debug=vulkan");
    if (session->is_console) {
        hlspv_set_reader(job, read_standard_input, input);
        hlspv_add_defaults(job, wants_colour(STREAM_ERRORS) ? "-fcolor-diagnostics" : "");
    }
    hlspv_add_arguments(job, count, first);
    hlspv_add_arguments(job, flags->count, (const char *const *)flags->items);

    RunOutcome *outcome = &session->outcome;
    outcome->status = exit_status(hlspv_run(job));
    string_print(&outcome->errors, "%s", hlspv_messages(job));
    if (outcome->status == EXIT_OK)
        keep_modules(session, job);
    if (outcome->status == EXIT_OK && session->is_console) {
        platform_defer_interrupts();
        if (!write_outputs(job, false, &outcome->errors))
            outcome->status = EXIT_USAGE;
        platform_allow_interrupts();
    }
    hlspv_destroy(job);
    return outcome->status == EXIT_OK;
}

static bool get_stages(RunSession *session, String *input)
{
    const RunRequest *request = &session->request;
    const RunStage *a = &request->stages[0], *b = &request->stages[1];
    if (request->stage_count == 2 && !request->is_apart && !is_module_path(a->path) &&
        !is_module_path(b->path)) {
        const char *line[] = {"link",    "--stage",  a->profile, a->entry, a->path,
                              "--stage", b->profile, b->entry,   b->path};
        return compile(session, COUNT_OF(line), line, input);
    }
    for (const RunStage *stage = a; stage < a + request->stage_count; stage++) {
        const char *line[] = {"-T", stage->profile, "-E", stage->entry, stage->path};
        if (is_module_path(stage->path) ? !read_module(session, stage->path, stage->entry)
                                        : !compile(session, COUNT_OF(line), line, input))
            return false;
    }
    return true;
}

/* A module needs no flags but its entry point, so any other is likely a misspelt one of `run`. */
static bool get_module(RunSession *session, const char *path, const char *entry)
{
    const StringList *flags = &session->request.compiler;
    for (size_t i = 0; i < flags->count; i++) {
        const char *flag = flags->items[i];
        if (text_starts_with(flag, "-E") || text_starts_with(flag, "-T"))
            i += !flag[2];
        else if (flag != path && strcmp(flag, "--") != 0)
            return run_refuse(session, "'%s' is no flag of 'hlspv run' for a module", flag);
    }
    return read_module(session, path, entry);
}

static bool get_shader(RunSession *session, String *input)
{
    const StringList *flags = &session->request.compiler;
    const char *path = NULL, *entry = NULL, *previous = "";
    for (size_t i = 0; i < flags->count; previous = flags->items[i++]) {
        const char *flag = flags->items[i];
        if (strcmp(previous, "-E") == 0)
            entry = flag;
        else if (text_starts_with(flag, "-E") && flag[2])
            entry = flag + 2;
        else if (is_module_path(flag) && flag[0] != '-' && !takes_output_path(previous))
            path = flag;
    }
    if (path)
        return get_module(session, path, entry);
    if (!compile(session, 0, NULL, input))
        return false;
    /* Only a library has several entry points, and there they keep their names. */
    const char *stage = strstr(session->shaders[0].reflection, "\"stage\":");
    if (stage && strstr(stage + 1, "\"stage\":"))
        session->shaders[0].entry = entry;
    return true;
}

/* Resources are told apart by name, but the runner finds them by binding. So where a module has a
 * number twice, as DXC gives `b0` and `t0`, or has one of another stage, the later one moves. */
static void separate_bindings(RunSession *session)
{
    HashMap taken = {0};
    uint32_t spare = 1U << 30;
    for (uint32_t i = 0; i < session->shader_count; i++) {
        uint32_t *words = session->shaders[i].words;
        size_t count = session->shaders[i].word_count;
        for (size_t at = HEADER_LENGTH; at + 3 < count && words[at] >> 16; at += words[at] >> 16) {
            if (words[at] != DECORATE_OF_FOUR_WORDS || words[at + 2] != BINDING_DECORATION)
                continue;
            uint32_t *binding = &words[at + 3];
            while (hash_map_get(&taken, hash_add(EMPTY_HASH, binding, sizeof *binding)))
                *binding = spare++;
            hash_map_put(&taken, hash_add(EMPTY_HASH, binding, sizeof *binding), 1);
        }
    }
    hash_map_free(&taken);
}

/* The names of specialization constants are known only once the module is loaded, so a module in
 * which one is set is loaded twice. */
static bool load(RunSession *session, RunShader *shader)
{
    const RunSettings *values = &session->request.values;
    shader->program = hlspv_runner_load(session->runner, shader->words, shader->word_count,
                                        shader->entry, NULL, 0);
    hlspv_specialization *constants = NULL;
    size_t count = 0;
    bool is_ok = true;
    const hlspv_run_variable *variable;
    for (size_t i = 0; is_ok && shader->program &&
                       (variable = hlspv_program_variable_at(shader->program, i)) != NULL;
         i++) {
        if (variable->kind != HLSPV_RUN_SPECIALIZATION)
            continue;
        const RunSetting *setting = settings_find(values, variable_name(session, variable));
        hlspv_specialization constant = {.id = variable->location};
        if (setting) {
            unsigned char bytes[sizeof constant.bits] = {0};
            is_ok = assign_scalar(session, setting, setting->value, variable->type, bytes);
            constant.bits = load_le(bytes, sizeof bytes);
        } else if (!constant_seed(session, variable, &constant.bits)) {
            continue;
        }
        constants = grow_array(constants, count, sizeof *constants);
        constants[count++] = constant;
    }
    run_keep(session, constants);
    if (!is_ok)
        return false;
    if (count)
        shader->program = hlspv_runner_load(session->runner, shader->words, shader->word_count,
                                            shader->entry, constants, count);
    return shader->program || run_blame(session);
}

bool run_load_shaders(RunSession *session)
{
    String input = {0};
    bool is_ok =
        session->request.stage_count ? get_stages(session, &input) : get_shader(session, &input);
    string_free(&input);
    return is_ok && run_load_programs(session);
}

void run_give_stage(RunSession *session, const RunShader *shader)
{
    uint32_t model = hlspv_program_model(shader->program);
    *(model == RUN_MODEL_VERTEX  ? &session->vertex
      : model == RUN_MODEL_PIXEL ? &session->pixel
                                 : &session->compute) = shader;
}

bool run_load_programs(RunSession *session)
{
    separate_bindings(session);
    session->runner = hlspv_runner_create();
    if (!session->runner)
        return run_refuse(session, "out of memory");
    if (session->state.noise)
        hlspv_runner_expect_noise(session->runner);
    for (uint32_t i = 0; i < session->shader_count; i++) {
        RunShader *shader = &session->shaders[i];
        if (!load(session, shader))
            return false;
        run_give_stage(session, shader);
    }
    return session->shader_count == 1 || (session->vertex && session->pixel) ||
           run_refuse(session, "of two stages, one must be a vertex and the other a pixel shader");
}
