/* The public API of hlspv.h. Running out of memory or passing a limit ends in a longjmp, so every
 * function that allocates does its work inside `guarded`. The jump then lands in this file, and
 * never unwinds through the caller's code. */

#include "base/arithmetic/float_state.h"
#include "driver/job.h"

#include <stdlib.h>
#include <string.h>

static const hlspv_diagnostic out_of_memory = {HLSPV_ERROR, "out of memory", NULL, 0, 0, NULL};

const char *hlspv_version(void)
{
    return HLSPV_VERSION;
}

uint32_t hlspv_version_number(void)
{
    return HLSPV_VERSION_NUMBER;
}

/* Allocates a zeroed job or cache. Each has its Context as its first member. */
static void *create_with_context(const hlspv_allocator *given, size_t size)
{
    Allocator allocator = {0};
    if (given)
        allocator = (Allocator){given->allocate, given->release, given->user};
    Context *context = given ? allocator.allocate(allocator.user, size) : malloc(size);
    if (context) {
        memset(context, 0, size);
        context->arena.allocator = allocator;
    }
    return context;
}

static void destroy_with_context(Context *context)
{
    Allocator allocator = context->arena.allocator;
    arena_release(&context->arena);
    if (allocator.release)
        allocator.release(allocator.user, context);
    else
        free(context);
}

hlspv_job *hlspv_create(const hlspv_allocator *allocator)
{
    hlspv_job *job = create_with_context(allocator, sizeof *job);
    if (!job)
        return NULL;
    job->files.context = job->command.context = &job->context;
    job->files.job = job;
    job->command.files = &job->files;
    job->failure = HLSPV_USAGE_ERROR;
    job->messages = "";
    return job;
}

void hlspv_destroy(hlspv_job *job)
{
    if (!job)
        return;
    Workspace *workspace = job->workspace;
    destroy_with_context(&job->context);
    if (workspace)
        workspace_take_back(workspace);
}

hlspv_cache *hlspv_cache_create(const hlspv_allocator *allocator)
{
    return create_with_context(allocator, sizeof(hlspv_cache));
}

void hlspv_cache_destroy(hlspv_cache *cache)
{
    if (!cache)
        return;
    workspace_destroy(cache->workspace);
    destroy_with_context(&cache->context);
}

void hlspv_cache_forget(hlspv_cache *cache, const char *path)
{
    if (cache)
        cache_forget(cache, path);
}

/* The arguments and the result of an API function, packed to pass through context_guard. */
typedef struct {
    hlspv_job *job;
    const char *text;
    const void *items;
    size_t count;
    hlspv_text_kind kind;
    hlspv_saver *save;
    void *user;
    const void *result;
} ApiCall;

static bool has_memory(const hlspv_job *job)
{
    return job && !job->context.is_out_of_memory;
}

/* Runs `work` in the default floating-point state, catches its longjmp, and returns the call's
 * result. A job that is out of memory does nothing more. */
static const void *guarded(void (*work)(Context *context, void *call), ApiCall call)
{
    if (!has_memory(call.job))
        return NULL;
    FloatState callers;
    float_state_reset(&callers);
    context_guard(&call.job->context, work, &call);
    float_state_restore(&callers);
    return call.result;
}

static void add_arguments(Context *context, void *data)
{
    const ApiCall *call = data;
    const char *const *arguments = call->items;
    for (size_t i = 0; i < call->count; i++) {
        const char *copy = arena_string(context, arguments[i], strlen(arguments[i]));
        VEC_PUSH(context, &call->job->arguments, copy);
    }
}

void hlspv_add_arguments(hlspv_job *job, size_t count, const char *const *arguments)
{
    guarded(add_arguments, (ApiCall){.job = job, .items = arguments, .count = count});
}

static void add_command_line(Context *context, void *data)
{
    const ApiCall *call = data;
    arguments_split(context, call->text, &call->job->arguments);
}

void hlspv_add_command_line(hlspv_job *job, const char *line)
{
    guarded(add_command_line, (ApiCall){.job = job, .text = line});
}

static void add_defaults(Context *context, void *data)
{
    const ApiCall *call = data;
    arguments_split(context, call->text, &call->job->defaults);
}

void hlspv_add_defaults(hlspv_job *job, const char *line)
{
    guarded(add_defaults, (ApiCall){.job = job, .text = line});
}

static void add_file(Context *context, void *data)
{
    const ApiCall *call = data;
    (void)context;
    files_add(&call->job->files, call->text, call->items, call->count);
}

void hlspv_add_file(hlspv_job *job, const char *path, const void *bytes, size_t size)
{
    guarded(add_file, (ApiCall){.job = job, .text = path, .items = bytes, .count = size});
}

static void set_folder(Context *context, void *data)
{
    const ApiCall *call = data;
    call->job->files.folder = call->text[0] ? string_format(context, "%s/", call->text) : NULL;
}

void hlspv_set_folder(hlspv_job *job, const char *folder)
{
    guarded(set_folder, (ApiCall){.job = job, .text = folder});
}

static void set_output_folder(Context *context, void *data)
{
    const ApiCall *call = data;
    call->job->output_folder = call->text[0] ? string_format(context, "%s/", call->text) : NULL;
}

void hlspv_set_output_folder(hlspv_job *job, const char *folder)
{
    guarded(set_output_folder, (ApiCall){.job = job, .text = folder});
}

void hlspv_set_reader(hlspv_job *job, hlspv_reader *reader, void *user)
{
    if (job) {
        job->files.reader = reader;
        job->files.reader_user = user;
        job->files.reader_searches = false;
    }
}

void hlspv_set_resolver(hlspv_job *job, hlspv_reader *reader, void *user)
{
    hlspv_set_reader(job, reader, user);
    if (job)
        job->files.reader_searches = reader != NULL;
}

void hlspv_set_canceller(hlspv_job *job, int (*is_cancelled)(void *user), void *user)
{
    if (job)
        job->canceller = (Canceller){is_cancelled, user};
}

/* A job that uses a cache allocates from the cache's memory. If the two had different allocators,
 * the job would escape whatever bound its own enforces. */
static bool may_use_cache(const hlspv_job *job, const hlspv_cache *cache)
{
    const Allocator *own = &job->context.arena.allocator, *other = &cache->context.arena.allocator;
    return !own->allocate || (own->allocate == other->allocate && own->user == other->user);
}

void hlspv_set_cache(hlspv_job *job, hlspv_cache *cache)
{
    if (job)
        job->files.cache = cache && may_use_cache(job, cache) ? cache : NULL;
}

static void read_text(Context *context, void *data)
{
    ApiCall *call = data;
    (void)context;
    call->result = files_require(&call->job->files, call->text).text.bytes;
}

const char *hlspv_read_text(hlspv_job *job, const char *path)
{
    return guarded(read_text, (ApiCall){.job = job, .text = path});
}

static void run(Context *context, void *data)
{
    const ApiCall *call = data;
    if (!diag_failed(context))
        job_run(call->job);
}

static void publish_diagnostics(Context *context, void *data)
{
    ApiCall *call = data;
    hlspv_job *job = call->job;
    if (context->is_cancelled)
        diag_error(context, NO_LOC, "the job was cancelled");
    if (diag_failed(context))
        job->modules.count = job->outputs.count = 0;
    job_publish_diagnostics(job);
    call->result = job->messages;
}

/* If formatting the diagnostics itself passes the limit on memory, one short error replaces them
 * all, so that the job does not fail in silence. */
static void publish_memory_limit(Context *context, void *data)
{
    hlspv_job *job = ((const ApiCall *)data)->job;
    context->diagnostics = (Diagnostics){0};
    job->diagnostics.count = job->extents.count = 0;
    job->failure = HLSPV_SHADER_ERROR;
    diag_error(context, NO_LOC, "the messages for this shader would pass the limit on memory");
    publish_diagnostics(context, data);
}

hlspv_status hlspv_run(hlspv_job *job)
{
    if (job && !job->has_run) {
        job->has_run = true;
        job->context.canceller = job->canceller;
        guarded(run, (ApiCall){.job = job});
        job->context.canceller = (Canceller){0};
        if (!guarded(publish_diagnostics, (ApiCall){.job = job}))
            guarded(publish_memory_limit, (ApiCall){.job = job});
        if (!has_memory(job))
            job->modules.count = job->outputs.count = 0;
    }
    if (!has_memory(job))
        return HLSPV_OUT_OF_MEMORY;
    if (job->context.is_cancelled)
        return HLSPV_CANCELLED;
    return diag_failed(&job->context) ? job->failure : HLSPV_OK;
}

hlspv_status hlspv_plan(hlspv_job *job)
{
    if (job && !job->has_run)
        job->only_plans = true;
    return hlspv_run(job);
}

int hlspv_is_for_dxil(const hlspv_job *job)
{
    return job && job->command.is_for_dxil;
}

const char *hlspv_source_at(const hlspv_job *job, size_t index)
{
    return job && index < job->command.shaders.count ? job->command.shaders.items[index].path
                                                     : NULL;
}

const hlspv_module *hlspv_module_at(const hlspv_job *job, size_t index)
{
    return job && index < job->modules.count ? &job->modules.items[index] : NULL;
}

const hlspv_diagnostic *hlspv_diagnostic_at(const hlspv_job *job, size_t index)
{
    if (!has_memory(job))
        return index == 0 ? &out_of_memory : NULL;
    return index < job->diagnostics.count ? &job->diagnostics.items[index] : NULL;
}

const hlspv_extent *hlspv_extent_at(const hlspv_job *job, size_t index)
{
    static const hlspv_extent nowhere;
    if (!has_memory(job))
        return index == 0 ? &nowhere : NULL;
    return index < job->extents.count ? &job->extents.items[index] : NULL;
}

const char *hlspv_messages(const hlspv_job *job)
{
    return has_memory(job) ? job->messages : "hlspv: error: out of memory\n";
}

const char *hlspv_dependency_at(const hlspv_job *job, size_t index)
{
    const Strings *paths = job ? &job->files.dependencies.paths : NULL;
    return paths && index < paths->count ? paths->items[index] : NULL;
}

const char *hlspv_missing_at(const hlspv_job *job, size_t index)
{
    const Strings *paths = job ? &job->files.missing.paths : NULL;
    return paths && index < paths->count ? paths->items[index] : NULL;
}

const hlspv_output *hlspv_output_at(const hlspv_job *job, size_t index)
{
    return job && index < job->outputs.count ? &job->outputs.items[index] : NULL;
}

/* An AST needs no module, only a shader that was parsed. */
static bool can_describe(const hlspv_job *job, hlspv_text_kind kind, size_t index)
{
    if (!job || (unsigned)kind > HLSPV_TEXT_EXPLANATION_HTML)
        return false;
    size_t last = index == HLSPV_ALL_MODULES ? (size_t)job->compilations.count - 1 : index;
    if (last >= job->compilations.count)
        return false;
    return last < job->modules.count ||
           (kind == HLSPV_TEXT_AST && job->compilations.items[last]->is_parsed);
}

static CompilationList chosen_stages(const ApiCall *call)
{
    CompilationList all = call->job->compilations;
    return call->count == HLSPV_ALL_MODULES ? all
                                            : (CompilationList){all.items + call->count, 1, 1};
}

static void make_text(Context *context, void *data)
{
    ApiCall *call = data;
    call->result = describe(context, chosen_stages(call), call->kind);
}

const char *hlspv_text(hlspv_job *job, hlspv_text_kind kind, size_t module)
{
    if (!can_describe(job, kind, module))
        return NULL;
    return guarded(make_text, (ApiCall){.job = job, .count = module, .kind = kind});
}

static void make_listing(Context *context, void *data)
{
    ApiCall *call = data;
    Words lines = {0};
    const char *text = describe_with_lines(context, chosen_stages(call), call->kind, &lines);
    hlspv_listing listing = {text, lines.items, lines.count};
    call->result = arena_copy(context, &listing, sizeof listing);
}

const hlspv_listing *hlspv_trace(hlspv_job *job, hlspv_text_kind kind, size_t module)
{
    if (!can_describe(job, kind, module))
        return NULL;
    return guarded(make_listing, (ApiCall){.job = job, .count = module, .kind = kind});
}

static void make_replay(Context *context, void *data)
{
    ApiCall *call = data;
    (void)context;
    call->result = job_replay(call->job, call->text, call->save, call->user);
}

const hlspv_replay *hlspv_make_replay(hlspv_job *job, const char *working_folder, hlspv_saver *save,
                                      void *user)
{
    const hlspv_replay *replay = guarded(
        make_replay, (ApiCall){.job = job, .text = working_folder, .save = save, .user = user});
    if (job) {
        hlspv_destroy(job->trial);
        job->trial = NULL;
    }
    return replay;
}
