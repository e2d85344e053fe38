/* Runs the compiler on the editor's text, and puts questions to what it saw. */
#include "lsp/server.h"

#include "base/path.h"
#include "index/assist.h"

#include <stdlib.h>
#include <string.h>

static size_t common_length(const char *first, const char *second)
{
    size_t length = 0;
    while (first[length] && first[length] == second[length])
        length++;
    return length;
}

/* With no -I to go by, an include is the nearest file of the workspace that ends with its name. */
static const char *find_in_workspace(Server *server, const char *name, const char *includer)
{
    Context *context = server->scratch;
    name = path_tidy(context, name);
    while (text_starts_with(name, "../"))
        name += strlen("../");
    const char *ending = string_format(context, "/%s", name), *best = NULL;
    json_t *named = json_object_get(server->project.named, name_key(context, name));
    for (size_t i = 0; i < json_array_size(named); i++) {
        const char *path = json_string_value(json_array_get(named, i));
        if (text_ends_with(path, ending) && strcmp(path, includer) != 0 &&
            (!best || common_length(path, includer) > common_length(best, includer)))
            best = path;
    }
    return best;
}

/* The cache does not look at a file twice, so a change to one is the end of the cache. */
static void keep_cache_fresh(Server *server, const char *path)
{
    json_t *stamp = file_stamp(path);
    json_t *earlier = json_object_get(server->stamps, path);
    server->has_read_stale |= earlier && !json_equal(earlier, stamp);
    json_object_set_new_nocheck(server->stamps, path, stamp);
}

static hlspv_answer supply_file(void *user, hlspv_job *job, const hlspv_file_request *request)
{
    Server *server = user;
    if (request->includer && json_object_get(server->recipe, "isAlone"))
        return HLSPV_FILE_MISSING;
    const char *folder = json_string_value(json_object_get(server->recipe, "folder"));
    const char *path = path_from(server->scratch, folder, request->path);
    const Document *document = document_at(server, path);
    if (document) {
        hlspv_add_file(job, document->path, string_text(&document->text), document->text.length);
        return HLSPV_FILE_ADDED;
    }
    if (request->includer)
        keep_cache_fresh(server, path);

    /* The last place that is tried is the name alone. */
    bool is_last_chance = request->includer && json_object_get(server->recipe, "isGuess") &&
                          strcmp(request->path, path_tidy(server->scratch, request->name)) == 0;
    path = is_last_chance ? find_in_workspace(server, request->name, request->includer) : NULL;
    char *text = path ? document_text(server, path) : NULL;
    if (!text)
        return HLSPV_FILE_ON_DISK;
    hlspv_add_file(job, path, text, strlen(text));
    free(text);
    return HLSPV_FILE_ADDED;
}

void analysis_forget(Server *server)
{
    hlspv_destroy(server->job);
    hlspv_cache_destroy(server->cache);
    server->job = NULL;
    server->cache = hlspv_cache_create(NULL);
    server->has_read_stale = false;
    server->edit_count = server->edited_bytes = 0;
    json_object_clear(server->stamps);
}

/* The cache keeps its work on every version of a file, though none comes back. Starting it afresh
 * costs one slow compilation, and keeps the server's memory level. */
void analysis_note_edit(Server *server, size_t length)
{
    enum { LEAST_EDITS = 16, MOST_EDITS = 256, MOST_BYTES = 512 << 10 };
    server->edited_bytes += length;
    if (++server->edit_count == MOST_EDITS ||
        (server->edit_count >= LEAST_EDITS && server->edited_bytes > MOST_BYTES))
        analysis_forget(server);
}

hlspv_job *analysis_run(Server *server, json_t *recipe, Goal goal)
{
    hlspv_destroy(server->job); /* which frees the cache for the next */
    hlspv_job *job = server->job = recipe_job(recipe);
    server->recipe = recipe;
    assist_prepare(job);
    if (job)
        job->command.only_parses = goal != GOAL_MODULE;
    hlspv_set_cache(job, server->cache);
    hlspv_set_reader(job, supply_file, server);
    hlspv_run(job);
    if (!server->has_read_stale)
        return job;
    analysis_forget(server);
    return analysis_run(server, recipe, goal);
}

const char *analysis_dependency(Server *server, size_t index)
{
    const char *path = hlspv_dependency_at(server->job, index);
    const char *folder = path ? server->job->files.folder : NULL;
    return path ? path_from(server->scratch, folder ? folder : "", path) : NULL;
}

const char *analysis_spelling(Server *server, const char *path)
{
    const char *read = NULL;
    for (size_t i = 0;
         (read = analysis_dependency(server, i)) != NULL && !paths_are_same(read, path);)
        i++;
    return read;
}

bool analysis_visit(Server *server, void (*work)(Context *context, void *data), void *data)
{
    hlspv_job *job = server->job;
    return job && !job->context.is_out_of_memory && context_guard(&job->context, work, data);
}

bool query_file(Query *query, Server *server, json_t *parameters)
{
    *query = (Query){server, .path = document_path(server, parameters)};
    return query->path;
}

bool query_position(Query *query, Server *server, json_t *parameters)
{
    if (!query_file(query, server, parameters))
        return false;
    if (position_read(json_object_get(parameters, "position"), &query->line, &query->column))
        return true;
    server_fail(server, FAILURE_PARAMETERS, "there is no position with a line and a character");
    return false;
}

Loc query_loc(const Query *query, const Index *index)
{
    return index_loc(index, query->line, query->column);
}

typedef struct {
    Query *query;
    Visitor *visit;
    bool is_complete;
} Visit;

static void visit_index(Context *context, void *data)
{
    Visit *visit = data;
    Server *server = visit->query->server;
    const char *path = analysis_spelling(server, visit->query->path);
    const Index *index = path ? index_new(server->job, path) : NULL;
    (void)context;
    visit->is_complete = index && visit->visit(visit->query, index);
}

json_t *query_run(Query *query, Visitor *visit)
{
    json_t *recipes = query->recipes ? query->recipes : recipes_for(query->server, query->path);
    Visit state = {query, visit, false};
    for (size_t i = 0; i < json_array_size(recipes) && !state.is_complete; i++) {
        analysis_run(query->server, json_array_get(recipes, i),
                     query->needs_module ? GOAL_MODULE : GOAL_AST);
        query->is_partial |= !analysis_visit(query->server, visit_index, &state);
    }
    return query->result;
}
