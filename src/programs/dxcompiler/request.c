/* Turns one call of Compile into a job of `hlspv as-dxc`, whose includes come from the caller's
 * handler. */

#include "programs/dxcompiler/classes.h"
#include "programs/dxcompiler/text.h"
#include "programs/recorder/recorder.h"

#include <string.h>

/* DXC's name for a source that no argument names. */
#define UNNAMED_SOURCE "hlsl.hlsl"

typedef struct {
    const CompileRequest *request;
    uint32_t code_page; /* that -encoding asks for */
    bool is_out_of_memory;
} RequestState;

static void *allocate(void *heap, size_t size)
{
    return heap_allocate(heap, size);
}

static void deallocate(void *heap, void *memory)
{
    heap_free(heap, memory);
}

const hlspv_allocator *allocator_for(ComInterface *heap, hlspv_allocator *storage)
{
    *storage = (hlspv_allocator){allocate, deallocate, heap};
    return heap ? storage : NULL;
}

/* A job reads and writes only UTF-8, so -encoding is obeyed here, by converting. */
static uint32_t code_page_asked_for(const CompileRequest *request)
{
    uint32_t code_page = CODE_PAGE_UTF8;
    for (uint32_t i = 1; i < request->count; i++) {
        WideString flag = request->arguments[i - 1], name = request->arguments[i];
        if (!flag || !name || (wcscmp(flag, L"-encoding") != 0 && wcscmp(flag, L"/encoding") != 0))
            continue;
        bool is_wide = wcscmp(name, L"wide") == 0 ||
                       wcscmp(name, sizeof(wchar_t) == 2 ? L"utf16" : L"utf32") == 0;
        code_page = is_wide ? CODE_PAGE_WIDE : CODE_PAGE_UTF8;
    }
    return code_page;
}

static void add_file(RequestState *state, hlspv_job *job, const char *path, DxcBuffer text)
{
    /* Text of no stated code page is in that of -encoding. But a shader begins with an ASCII
     * character, so the text can be wide only if its second byte is zero. */
    if (text.code_page == CODE_PAGE_UNKNOWN && text.size > 1 && !((const char *)text.bytes)[1])
        text.code_page = state->code_page;
    DxcBuffer plain = utf8_within(text);
    if (plain.bytes) {
        hlspv_add_file(job, path, plain.bytes, plain.size);
        return;
    }
    size_t length;
    char *utf8 = utf8_from_buffer(state->request->heap, text, &length);
    if (utf8)
        hlspv_add_file(job, path, utf8, length);
    state->is_out_of_memory |= !utf8;
    heap_free(state->request->heap, utf8);
}

/* The job's reader. The compiler retries a missing include in any letter case. A caller's handler
 * cannot do that search, and is not asked again. The default handler reads the disk, so the
 * compiler may search there itself. */
static hlspv_answer read_include(void *user, hlspv_job *job, const hlspv_file_request *file)
{
    RequestState *state = user;
    ComInterface *handler = state->request->handler, *blob = NULL;
    if (!handler || !file->includer || (file->ignores_case && !is_default_handler(handler)))
        return HLSPV_FILE_MISSING;
    if (file->ignores_case)
        return HLSPV_FILE_ON_DISK;
    wchar_t *path = path_for_handler(state->request->heap, file->joined_path);
    HResult status = path ? handler->handler->load(handler, path, &blob) : STATUS_NO_MEMORY;
    heap_free(state->request->heap, path);
    state->is_out_of_memory |= status == STATUS_NO_MEMORY;
    if (status < 0 || !blob)
        return HLSPV_FILE_MISSING;
    add_file(state, job, file->joined_path, blob_contents(blob));
    release(blob);
    return HLSPV_FILE_ADDED;
}

/* The default `-Fo -` makes the module an output even if the caller names no file for it. */
static hlspv_job *start_job(RequestState *state)
{
    const CompileRequest *request = state->request;
    hlspv_allocator storage;
    hlspv_job *job = hlspv_create(allocator_for(request->heap, &storage));
    hlspv_add_defaults(job, "-Fo -");
    hlspv_add_command_line(job, "as-dxc");
    for (uint32_t i = 0; i < request->count; i++) {
        if (!request->arguments[i])
            continue;
        const char *argument = utf8_from_wide(request->heap, request->arguments[i]);
        hlspv_add_arguments(job, argument != NULL, &argument);
        state->is_out_of_memory |= !argument;
        heap_free(request->heap, argument);
    }
    hlspv_set_reader(job, read_include, state);
    return job;
}

/* The plan is a job that only reads its arguments. It is destroyed before the real job starts, so
 * that the job reuses its memory. With both alive, glibc would map and unmap pages for every
 * shader. */
RequestPlan request_plan(const CompileRequest *request)
{
    RequestState state = {.request = request};
    hlspv_job *job = start_job(&state);
    hlspv_add_file(job, UNNAMED_SOURCE, "", 0);
    state.is_out_of_memory |= hlspv_plan(job) == HLSPV_OUT_OF_MEMORY;
    const hlspv_output *first = hlspv_output_at(job, 0);
    const char *name = hlspv_source_at(job, 0) ? hlspv_source_at(job, 0) : UNNAMED_SOURCE;
    size_t size = strlen(name) + 1;
    RequestPlan plan = {.source_name =
                            state.is_out_of_memory ? NULL : heap_allocate(request->heap, size),
                        .primary = first ? output_kind(first) : OUTPUT_OBJECT,
                        .is_for_dxil = hlspv_is_for_dxil(job)};
    if (plan.source_name)
        memcpy(plan.source_name, name, size);
    hlspv_destroy(job);
    return plan;
}

ComInterface *request_run(const CompileRequest *request, const RequestPlan *plan,
                          hlspv_cache *cache)
{
    if (!plan->source_name)
        return NULL;
    RequestState state = {.request = request, .code_page = code_page_asked_for(request)};
    hlspv_job *job = start_job(&state);
    add_file(&state, job, plan->source_name, request->source);
    hlspv_set_cache(job, cache);
    hlspv_run(job);
    ComInterface *result = state.is_out_of_memory
                               ? NULL
                               : result_of_job(request->heap, job, plan->primary, state.code_page);
    if (result)
        recorder_add(job);
    hlspv_destroy(job);
    return result;
}
