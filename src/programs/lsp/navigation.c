/* Answers the requests that lead from a name to its declaration or to its uses. */
#include "programs/lsp/uses.h"

#include <string.h>

static bool find_definition(Query *query, const Index *index)
{
    json_t **location = query->data;
    Loc loc = query_loc(query, index);
    Loc file = index_include_at(index, loc);
    Loc declaration = index_occurrence_at(index, loc).entity.loc;
    if (file || declaration)
        *location = job_location_json(query->server, file ? (LocRange){file, file}
                                                          : index_word_at(index, declaration));
    return *location;
}

json_t *answer_definition(Server *server, json_t *parameters)
{
    Query query;
    json_t *location = NULL;
    if (query_position(&query, server, parameters, &location))
        query_run(&query, find_definition);
    return location;
}

json_t *answer_references(Server *server, json_t *parameters)
{
    json_t *wish = json_object_get(json_object_get(parameters, "context"), "includeDeclaration");
    ReferenceSearch search = {SEARCH_WORKSPACE, .with_declaration = !json_is_false(wish)};
    uses_find(server, parameters, &search);
    json_t *locations = search.target.name ? json_array() : NULL;
    VEC_FOR (i, &search.uses) {
        const NameUse *use = &search.uses.items[i];
        json_array_append_new(locations, location_json(server, use->path, use->range));
    }
    return locations;
}

json_t *answer_highlights(Server *server, json_t *parameters)
{
    ReferenceSearch search = {SEARCH_FILE, .with_declaration = true};
    uses_find(server, parameters, &search);
    json_t *highlights = search.target.name ? json_array() : NULL;
    VEC_FOR (i, &search.uses)
        json_array_append_new(highlights,
                              json_pack("{so}", "range", range_json(search.uses.items[i].range)));
    return highlights;
}

/* If the target cannot be renamed, the request fails with the reason. */
static bool can_rename(Server *server, const ReferenceSearch *search)
{
    const char *problem = search->obstacle;
    if (!search->target.name)
        problem = "there is no name here";
    else if (!search->target.path)
        problem = "this name is not declared in any file";
    else if (search->target.is_pasted)
        problem = "a macro makes this name out of pieces";
    if (problem && !server->failure)
        server_fail(server, FAILURE_REFUSED, problem);
    return !server->failure;
}

json_t *answer_prepare_rename(Server *server, json_t *parameters)
{
    ReferenceSearch search = {.extent = SEARCH_NOWHERE};
    uses_find(server, parameters, &search);
    return can_rename(server, &search) ? range_json(search.asked) : NULL;
}

static bool is_identifier(Context *context, const char *name)
{
    for (const char *c = name; *c; c++) {
        if (!ascii_is_word(*c))
            return false;
    }
    Tokens tokens = tokens_as_written(context, source_add(context, "", name, strlen(name)));
    return tokens.count == 2 && tokens.items[0].kind == TOKEN_IDENTIFIER;
}

static json_t *edits_by_uri(Server *server, const ReferenceSearch *search)
{
    json_t *changes = json_object();
    VEC_FOR (i, &search->uses) {
        const NameUse *use = &search->uses.items[i];
        json_t *uri = uri_json(server, use->path);
        json_array_append_new(
            array_under(changes, json_string_value(uri)),
            json_pack("{so ss}", "range", range_json(use->range), "newText", search->new_name));
        json_decref(uri);
    }
    return changes;
}

json_t *answer_rename(Server *server, json_t *parameters)
{
    ReferenceSearch search = {SEARCH_WORKSPACE, .with_declaration = true,
                              .new_name =
                                  json_string_value(json_object_get(parameters, "newName"))};
    if (!search.new_name || !is_identifier(server->scratch, search.new_name))
        return server_fail(server, FAILURE_PARAMETERS,
                           "the new name must be an identifier, and no keyword");
    uses_find(server, parameters, &search);
    /* A rename to the same name would seem to clash with itself. It is allowed, and needs no edit.
     */
    if (search.target.name && strcmp(search.target.name, search.new_name) == 0) {
        search.obstacle = NULL;
        search.uses.count = 0;
    }
    if (!can_rename(server, &search))
        return NULL;
    return json_pack("{so}", "changes", edits_by_uri(server, &search));
}
