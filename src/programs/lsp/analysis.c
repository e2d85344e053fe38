/* Runs the compiler for the server. Only the latest job is kept, since a question is answered from
 * its index. All jobs share one cache, so that an edit does not compile the headers again. */
#include "programs/lsp/server.h"

#include "programs/index/assist.h"

void analysis_forget(Server *server)
{
    hlspv_destroy(server->job);
    hlspv_cache_destroy(server->cache);
    store_clear(&server->cached_files);
    server->job = NULL;
    server->cache = hlspv_cache_create(NULL);
    server->edit_count = server->edited_bytes = 0;
}

/* The cache keeps its work on every version of a file, though an old version seldom comes back. A
 * new cache costs one slow compilation, and keeps the server's memory from growing. */
void analysis_note_edit(Server *server, size_t length)
{
    enum { LEAST_EDITS = 16, MOST_EDITS = 256, MOST_BYTES = 512 << 10 };
    server->edited_bytes += length;
    if (++server->edit_count == MOST_EDITS ||
        (server->edit_count >= LEAST_EDITS && server->edited_bytes > MOST_BYTES))
        analysis_forget(server);
}

hlspv_job *analysis_run(Server *server, const Recipe *recipe, Goal goal)
{
    /* A job can resume from the cache's snapshots only when the one before it is gone. */
    hlspv_destroy(server->job);
    hlspv_job *job = server->job = recipe_job(recipe);
    server->recipe = *recipe;
    assist_prepare(job);
    if (job)
        job->command.only_parses = goal != GOAL_MODULE;
    hlspv_set_cache(job, server->cache);
    hlspv_set_reader(job, reader_supply_file, server);
    hlspv_run(job);
    return job;
}

const char *analysis_dependency(Server *server, size_t index)
{
    const char *path = hlspv_dependency_at(server->job, index);
    const char *folder = path ? server->job->files.folder : NULL;
    return path ? path_from(server->scratch, folder ? folder : "", path) : NULL;
}

const char *analysis_path_of(Server *server, const char *path)
{
    const char *read;
    for (size_t i = 0; (read = analysis_dependency(server, i)) != NULL; i++) {
        if (paths_are_same(read, path))
            return read;
    }
    return NULL;
}

bool analysis_visit(Server *server, void (*work)(Context *context, void *data), void *data)
{
    hlspv_job *job = server->job;
    return job && !job->context.is_out_of_memory && context_guard(&job->context, work, data);
}
