/* A whole job in one call. A foreign call from Python costs about a hundredth of a small
 * compilation, and reading a job's results would take dozens. So they go back together, as nested
 * tuples in the format of `pickle`, which Python decodes in C. `Reply` in _session.py is their
 * type. */

#include "glue.h"

#include <stdlib.h>
#include <string.h>

struct GlueSession {
    hlspv_cache *cache;
    hlspv_job *job; /* null until the next one is given something */
    GlueReader *reader;
    int options;
    bool is_stopped, is_out_of_memory;
    unsigned char *reply;
    size_t size, capacity;
};

/* ---- The reply ---- */

enum { OPEN = '(', CLOSE = 't', NONE = 'N', INTEGER = 'J', BYTES = 0x8E, STOP = '.' };

static void put(GlueSession *session, const void *bytes, size_t size)
{
    if (size > session->capacity - session->size) {
        size_t needed = session->size + size;
        unsigned char *larger = needed < SIZE_MAX / 2 ? realloc(session->reply, 2 * needed) : NULL;
        if (!larger) {
            session->is_out_of_memory = true;
            return;
        }
        session->reply = larger;
        session->capacity = 2 * needed;
    }
    if (size)
        memcpy(session->reply + session->size, bytes, size);
    session->size += size;
}

/* An opcode, and a little-endian operand of `size` bytes. */
static void put_operation(GlueSession *session, int opcode, uint64_t operand, size_t size)
{
    unsigned char bytes[1 + sizeof operand] = {(unsigned char)opcode};
    for (size_t i = 0; i < size; i++)
        bytes[1 + i] = (unsigned char)(operand >> 8 * i);
    put(session, bytes, 1 + size);
}

static void put_mark(GlueSession *session, int opcode)
{
    put_operation(session, opcode, 0, 0);
}

static void put_integer(GlueSession *session, uint32_t value)
{
    put_operation(session, INTEGER, value, sizeof value);
}

static void put_bytes(GlueSession *session, const void *bytes, size_t size)
{
    put_operation(session, BYTES, size, sizeof(uint64_t));
    put(session, bytes, size);
}

/* Text goes as bytes, since a shader or a path need not be valid UTF-8. */
static void put_text(GlueSession *session, const char *text)
{
    if (text)
        put_bytes(session, text, strlen(text));
    else
        put_mark(session, NONE);
}

static void put_modules(GlueSession *session)
{
    put_mark(session, OPEN);
    const hlspv_module *module;
    for (size_t i = 0; (module = hlspv_module_at(session->job, i)) != NULL; i++) {
        put_mark(session, OPEN);
        put_bytes(session, module->words, module->word_count * sizeof *module->words);
        put_text(session, module->stage);
        put_text(session, module->entry);
        put_text(session, module->target);
        const char *reflection = NULL;
        if (session->options & GLUE_REFLECTS) {
            reflection = hlspv_text(session->job, HLSPV_TEXT_REFLECTION, i);
            session->is_out_of_memory |= !reflection;
        }
        put_text(session, reflection);
        put_mark(session, CLOSE);
    }
    put_mark(session, CLOSE);
}

static void put_diagnostics(GlueSession *session)
{
    put_mark(session, OPEN);
    const hlspv_diagnostic *diagnostic;
    for (size_t i = 0; (diagnostic = hlspv_diagnostic_at(session->job, i)) != NULL; i++) {
        put_mark(session, OPEN);
        put_integer(session, diagnostic->severity);
        put_text(session, diagnostic->message);
        put_text(session, diagnostic->path);
        put_integer(session, diagnostic->line);
        put_integer(session, diagnostic->column);
        put_text(session, diagnostic->group);
        put_mark(session, CLOSE);
    }
    put_mark(session, CLOSE);
}

static void put_dependencies(GlueSession *session)
{
    put_mark(session, OPEN);
    const char *path;
    for (size_t i = 0; (path = hlspv_dependency_at(session->job, i)) != NULL; i++)
        put_text(session, path);
    put_mark(session, CLOSE);
}

static void put_outputs(GlueSession *session)
{
    put_mark(session, OPEN);
    const hlspv_output *output;
    for (size_t i = 0; (output = hlspv_output_at(session->job, i)) != NULL; i++) {
        put_mark(session, OPEN);
        put_text(session, output->path);
        put_bytes(session, output->bytes, output->size);
        put_mark(session, CLOSE);
    }
    put_mark(session, CLOSE);
}

/* ---- The job ---- */

static hlspv_job *next_job(GlueSession *session)
{
    if (!session->job) {
        session->job = hlspv_create(NULL);
        session->is_out_of_memory |= !session->job;
        hlspv_set_cache(session->job, session->cache);
    }
    return session->job;
}

/* The caller chose the files of the arguments, so only includes are put to the callback. */
static hlspv_answer read_include(void *user, hlspv_job *job, const hlspv_file_request *request)
{
    (void)job;
    GlueSession *session = user;
    if (request->depth == 0)
        return HLSPV_FILE_ON_DISK;
    int answer = session->is_stopped ? 0 : session->reader(request->path);
    session->is_stopped = answer < 1 || answer > 1 + HLSPV_FILE_ON_DISK;
    return session->is_stopped ? HLSPV_FILE_MISSING : (hlspv_answer)(answer - 1);
}

static int is_stopped(void *user)
{
    return ((const GlueSession *)user)->is_stopped;
}

static void run_job(void *argument)
{
    GlueSession *session = argument;
    hlspv_status status = hlspv_run(session->job);
    put_mark(session, OPEN);
    put_integer(session, session->is_stopped ? HLSPV_CANCELLED : status);
    put_modules(session);
    put_text(session, hlspv_messages(session->job));
    put_diagnostics(session);
    put_dependencies(session);
    put_outputs(session);
    put_mark(session, CLOSE);
    put_mark(session, STOP);
}

/* Returns the last string. Each call to the library has a fixed cost, so arguments go in batches.
 */
static const char *add_request(hlspv_job *job, const char *text, size_t count)
{
    enum { BATCH = 64 };
    if (*text)
        hlspv_add_defaults(job, text);
    text += strlen(text) + 1;
    if (*text)
        hlspv_add_command_line(job, text);
    for (size_t left = count - 2; left > 0;) {
        const char *batch[BATCH];
        size_t used = 0;
        for (; used < BATCH && left > 0; left--)
            batch[used++] = text += strlen(text) + 1;
        hlspv_add_arguments(job, used, batch);
    }
    return text;
}

size_t glue_compile(GlueSession *session, const char *request, size_t count, const void *source,
                    size_t source_size, int options)
{
    if (options & GLUE_REREADS)
        hlspv_cache_forget(session->cache, NULL);
    hlspv_job *job = next_job(session);
    const char *path = add_request(job, request, count);
    if (source)
        hlspv_add_file(job, path, source, source_size);
    if (options & GLUE_HAS_READER) {
        hlspv_set_reader(job, read_include, session);
        hlspv_set_canceller(job, is_stopped, session);
    }
    session->options = options;
    session->size = 0;
    bool has_reply = call_with_room(run_job, session) && !session->is_out_of_memory;
    hlspv_destroy(job);
    session->job = NULL;
    session->is_stopped = session->is_out_of_memory = false;
    return has_reply ? session->capacity : 0;
}

const void *glue_reply(const GlueSession *session)
{
    return session->reply;
}

void glue_add_file(GlueSession *session, const char *path, const void *bytes, size_t size)
{
    hlspv_add_file(next_job(session), path, bytes, size);
}

GlueSession *glue_create(GlueReader *reader)
{
    GlueSession *session = calloc(1, sizeof *session);
    if (session) {
        session->cache = hlspv_cache_create(NULL);
        session->reader = reader;
    }
    return session;
}

void glue_destroy(GlueSession *session)
{
    hlspv_destroy(session->job);
    hlspv_cache_destroy(session->cache);
    free(session->reply);
    free(session);
}
