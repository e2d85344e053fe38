/* The outline of a file, and the search of every file's outline. */
#include "programs/lsp/protocol.h"

#include <string.h>

enum { MOST_SYMBOLS_FOUND = 500 };

/* One declaration of an outline. */
typedef struct OutlineEntry {
    const char *name, *detail;
    EntityKind kind;
    TextRange range, name_range;
    Loc end;                           /* of its declaration, while the outline is being made */
    const struct OutlineEntry *parent; /* null at the top level */
} OutlineEntry;

typedef struct {
    Context *memory;
    VEC(OutlineEntry *) entries; /* in the order of the file */
} Outline;

/* Only these have children. The ranges of other declarations overlap without nesting, as those of
 * the two names in `float a, b` do. */
static bool can_hold(EntityKind kind)
{
    return kind == ENTITY_NAMESPACE || kind == ENTITY_STRUCT || kind == ENTITY_ENUM ||
           kind == ENTITY_BUFFER;
}

/* A namespace has one declaration, but the outline shows each place where it is opened. */
static bool is_outlined(const Index *index, const Occurrence *occurrence)
{
    const Token *previous = index_token_before(index, occurrence->loc);
    return !occurrence->entity.is_local &&
           (occurrence->is_declaration || (previous && previous->kind == TOKEN_NAMESPACE &&
                                           previous[2].kind == TOKEN_LEFT_BRACE));
}

static bool make_outline(Query *query, const Index *index)
{
    Outline *outline = query->data;
    const OutlineEntry *parent = NULL;
    VEC_FOR (i, &index->occurrences) {
        const Occurrence *found = &index->occurrences.items[i];
        if (!is_outlined(index, found) || (i && found[-1].loc == found->loc))
            continue;
        while (parent && parent->end <= found->loc)
            parent = parent->parent;
        LocRange range = index_declaration_range(index, found);
        OutlineEntry *entry = NEW(outline->memory, OutlineEntry);
        *entry = (OutlineEntry){
            .name = string_copy(outline->memory, found->entity.name->text),
            .detail = string_copy(outline->memory, entity_declaration(index, &found->entity)),
            .kind = found->entity.kind,
            .range = text_range(index->context, range),
            .name_range = text_range(index->context, index_word_at(index, found->loc)),
            .end = range.end,
            .parent = parent};
        VEC_PUSH(outline->memory, &outline->entries, entry);
        parent = can_hold(entry->kind) ? entry : parent;
    }
    return true;
}

static Outline outline_of(Server *server, const char *path)
{
    Outline outline = {.memory = server->scratch};
    query_run(&(Query){server, path, .data = &outline}, make_outline);
    return outline;
}

static int symbol_kind(const Server *server, EntityKind kind)
{
    const EntityInfo *info = entity_info(kind);
    return server->client.knows_all_symbol_kinds ? info->symbol_kind : info->basic_symbol_kind;
}

static json_t *nested_symbols(Server *server, const Outline *outline)
{
    json_t *top = json_array();
    Map children_of = {0};
    VEC_FOR (i, &outline->entries) {
        const OutlineEntry *entry = outline->entries.items[i];
        json_t *children = json_array();
        json_array_append_new(entry->parent ? map_get(&children_of, entry->parent) : top,
                              json_pack("{ss si so so so so}", "name", entry->name, "kind",
                                        symbol_kind(server, entry->kind), "detail",
                                        text_json(server->scratch, entry->detail), "range",
                                        range_json(entry->range), "selectionRange",
                                        range_json(entry->name_range), "children", children));
        map_put(server->scratch, &children_of, entry, children);
    }
    return top;
}

/* Whether the letters of the pattern come in the name, in order and in any case. */
static bool matches(const char *pattern, const char *name)
{
    for (; *pattern && *name; name++)
        pattern += ascii_lower(*pattern) == ascii_lower(*name);
    return !*pattern;
}

static void add_matches(Server *server, const char *path, const Outline *outline,
                        const char *pattern, json_t *found)
{
    VEC_FOR (i, &outline->entries) {
        const OutlineEntry *entry = outline->entries.items[i];
        if (matches(pattern, entry->name))
            json_array_append_new(found,
                                  json_pack("{ss si ss* so}", "name", entry->name, "kind",
                                            symbol_kind(server, entry->kind), "containerName",
                                            entry->parent ? entry->parent->name : NULL, "location",
                                            location_json(server, path, entry->name_range)));
    }
}

json_t *answer_document_symbols(Server *server, json_t *parameters)
{
    const char *path = document_path(server, parameters);
    if (!path)
        return NULL;
    project_scan(server);
    Outline outline = outline_of(server, path);
    if (server->client.shows_nested_symbols)
        return nested_symbols(server, &outline);
    json_t *flat = json_array();
    add_matches(server, path, &outline, "", flat);
    return flat;
}

typedef struct {
    Outline outline;
    FileFacts facts; /* of the file, when the outline was made */
    bool is_whole;   /* false until it is made, or if the request for it was cancelled */
} KeptOutline;

/* A closed file is read without its includes, which is enough for most declarations. To find and
 * compile a host for each header of a large tree would take minutes. */
static Outline outline_of_closed_file(Server *server, const char *path)
{
    KeptOutline *kept = STORE_AT(&server->outlines, path, KeptOutline);
    if (kept->is_whole && !file_has_changed(path, &kept->facts))
        return kept->outline;
    server->outdated_outlines += kept->is_whole;
    *kept = (KeptOutline){.outline.memory = store_memory(&server->outlines),
                          .facts = platform_examine(path)};
    Recipe recipe = recipe_beside(server, path, "-T lib_6_8 -enable-16bit-types", NULL);
    recipe.skips_includes = true;
    query_run(&(Query){server, path, .recipes = {&recipe, 1, 1}, .data = &kept->outline},
              make_outline);
    kept->is_whole = !server->failure;
    return kept->outline;
}

/* An arena frees nothing singly, so the Store starts afresh once half of it is garbage. */
static void drop_outdated_outlines(Server *server)
{
    if (server->outdated_outlines <= server->outlines.table.entries.count)
        return;
    store_clear(&server->outlines);
    server->outdated_outlines = 0;
}

json_t *answer_workspace_symbols(Server *server, json_t *parameters)
{
    const char *pattern = json_string_value(json_object_get(parameters, "query"));
    if (!pattern)
        return server_fail(server, FAILURE_PARAMETERS, "there is no query");
    project_scan(server);
    drop_outdated_outlines(server);
    json_t *found = json_array();
    VEC_FOR (i, &server->project.sources.entries) {
        if (server->failure || json_array_size(found) >= MOST_SYMBOLS_FOUND)
            break;
        const char *path = server->project.sources.entries.items[i]->key;
        Outline outline = document_at(server, path) ? outline_of(server, path)
                                                    : outline_of_closed_file(server, path);
        add_matches(server, path, &outline, pattern, found);
    }
    return found;
}
