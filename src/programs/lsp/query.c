/* Puts a question about a file to the index of each of its compilations. */
#include "programs/lsp/protocol.h"

bool query_file(Query *query, Server *server, json_t *parameters, void *data)
{
    *query = (Query){server, document_path(server, parameters), .data = data};
    if (query->path)
        project_scan(server);
    return query->path;
}

bool query_position(Query *query, Server *server, json_t *parameters, void *data)
{
    if (!query_file(query, server, parameters, data))
        return false;
    if (point_read(json_object_get(parameters, "position"), &query->point))
        return true;
    server_fail(server, FAILURE_PARAMETERS, "there is no position with a line and a character");
    return false;
}

Loc query_loc(const Query *query, const Index *index)
{
    return index_loc(index, query->point.line, query->point.column);
}

typedef struct {
    Query *query;
    Visitor *visit;
    bool is_complete;
} IndexVisit;

static void visit_index(Context *context, void *data)
{
    IndexVisit *visit = data;
    Server *server = visit->query->server;
    const char *path = analysis_path_of(server, visit->query->path);
    const Index *index = path ? index_new(server->job, path) : NULL;
    (void)context;
    visit->is_complete = index && visit->visit(visit->query, index);
}

void query_run(Query *query, Visitor *visit)
{
    Server *server = query->server;
    if (server_is_cancelled(server))
        return;
    Recipes recipes = query->recipes.count ? query->recipes : recipes_for(server, query->path);
    IndexVisit state = {query, visit, false};
    for (uint32_t i = 0; i < recipes.count && !state.is_complete && !server_is_cancelled(server);
         i++) {
        analysis_run(server, &recipes.items[i], query->needs_module ? GOAL_MODULE : GOAL_AST);
        query->is_partial |= !analysis_visit(server, visit_index, &state);
    }
}
