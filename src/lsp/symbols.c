/* The outline of a file, and the search of every file's outline. */
#include "lsp/server.h"

#include <string.h>

enum { MOST_FOUND = 500 };

static const uint8_t symbol_kinds[] = {
#define ENTITY(id, word, symbol, ...) symbol,
#include "index/entities.def"
#undef ENTITY
};

/* A symbol whose children are still being found. */
typedef struct {
    Loc end;
    json_t *children;
} Parent;

/* An enumerator, and each name of `float a, b`, would otherwise hold its neighbours. */
static bool can_hold(EntityKind kind)
{
    return kind == ENTITY_NAMESPACE || kind == ENTITY_STRUCT || kind == ENTITY_ENUM ||
           kind == ENTITY_BUFFER;
}

/* A namespace is declared once, however often it is opened. */
static bool is_outlined(const Index *index, const Occurrence *occurrence)
{
    const Token *previous = index_token_before(index, occurrence->loc);
    return !occurrence->entity.is_local &&
           (occurrence->is_declaration || (previous && previous->kind == TOKEN_NAMESPACE &&
                                           previous[2].kind == TOKEN_LEFT_BRACE));
}

static bool make_outline(Query *query, const Index *index)
{
    Context *context = index->context;
    VEC(Parent) parents = {0};
    VEC_PUSH(context, &parents, (Parent){UINT32_MAX, query->result});
    VEC_FOR (i, &index->occurrences) {
        const Occurrence *found = &index->occurrences.items[i];
        const Entity *entity = &found->entity;
        if (!is_outlined(index, found) || (i && found[-1].loc == found->loc))
            continue;
        Range range = index_declaration_range(index, found);
        while (VEC_LAST(&parents).end <= found->loc)
            parents.count--;
        json_t *children = json_array();
        json_array_append_new(
            VEC_LAST(&parents).children,
            json_pack("{ss si so so so so}", "name", entity->name->text, "kind",
                      symbol_kinds[entity->kind], "detail",
                      text_json(context, entity_declaration(index, entity)), "range",
                      range_json(context, range), "selectionRange",
                      range_json(context, (Range){found->loc, index_word_end(index, found->loc)}),
                      "children", children));
        if (can_hold(entity->kind))
            VEC_PUSH(context, &parents, (Parent){range.end, children});
    }
    return true;
}

static json_t *outline_of(Server *server, const char *path)
{
    return query_run(&(Query){server, path, .result = json_array()}, make_outline);
}

/* Whether the letters of the pattern come in the name, in order and in any case. */
static bool matches(const char *pattern, const char *name)
{
    for (; *pattern && *name; name++)
        pattern += ascii_lower(*pattern) == ascii_lower(*name);
    return !*pattern;
}

static void flatten(json_t *outline, json_t *uri, json_t *container, const char *pattern,
                    json_t *found)
{
    for (size_t i = 0; i < json_array_size(outline); i++) {
        json_t *symbol = json_array_get(outline, i);
        json_t *name = json_object_get(symbol, "name");
        if (matches(pattern, json_string_value(name)))
            json_array_append_new(found, json_pack("{sO sO sO* s{sO sO}}", "name", name, "kind",
                                                   json_object_get(symbol, "kind"), "containerName",
                                                   container, "location", "uri", uri, "range",
                                                   json_object_get(symbol, "selectionRange")));
        flatten(json_object_get(symbol, "children"), uri, name, pattern, found);
    }
}

static void add_matches(Server *server, const char *path, json_t *outline, const char *pattern,
                        json_t *found)
{
    json_t *uri = uri_json(server, path);
    flatten(outline, uri, NULL, pattern, found);
    json_decref(uri);
}

json_t *answer_document_symbols(Server *server, json_t *parameters)
{
    const char *path = document_path(server, parameters);
    json_t *outline = path ? outline_of(server, path) : NULL;
    if (!outline ||
        client_can(server, "textDocument.documentSymbol.hierarchicalDocumentSymbolSupport"))
        return outline;
    json_t *flat = json_array();
    add_matches(server, path, outline, "", flat);
    json_decref(outline);
    return flat;
}

/* To find a shader for each header of a large tree, and to compile it, would take minutes. Most
 * declarations can be made out with no includes. */
static json_t *outline_alone(Server *server, const char *path)
{
    json_t *recipes =
        json_pack("[o]", recipe_beside(server, path, "-T lib_6_8 -enable-16bit-types"));
    json_object_set_new(json_array_get(recipes, 0), "isAlone", json_true());
    json_t *outline =
        query_run(&(Query){server, path, .recipes = recipes, .result = json_array()}, make_outline);
    json_decref(recipes);
    return outline;
}

/* Lends it. The outline of a closed file is kept until the file changes. */
static json_t *remembered_outline(Server *server, const char *path)
{
    json_t *stamp = document_at(server, path) ? json_null() : file_stamp(path);
    json_t *kept = json_object_get(server->project.outlines, path);
    if (json_is_null(stamp) || !json_equal(json_array_get(kept, 0), stamp)) {
        kept = json_pack("[O o]", stamp,
                         (json_is_null(stamp) ? outline_of : outline_alone)(server, path));
        json_object_set_new_nocheck(server->project.outlines, path, kept);
    }
    json_decref(stamp);
    return json_array_get(kept, 1);
}

json_t *answer_workspace_symbols(Server *server, json_t *parameters)
{
    const char *pattern = json_string_value(json_object_get(parameters, "query"));
    if (!pattern)
        return server_fail(server, FAILURE_PARAMETERS, "there is no query");
    project_scan(server);
    json_t *files = json_copy(server->project.files), *found = json_array(), *ignored;
    const char *path;
    json_object_foreach (files, path, ignored) {
        if (json_array_size(found) < MOST_FOUND)
            add_matches(server, path, remembered_outline(server, path), pattern, found);
    }
    json_decref(files);
    return found;
}
