/* From a name to its declaration, and to all its uses in the workspace. */
#include "lsp/server.h"

#include "base/column.h"

#include <stdlib.h>
#include <string.h>

static Range word_at(const Index *index, Loc loc)
{
    return (Range){loc, index_word_end(index, loc)};
}

static bool find_definition(Query *query, const Index *index)
{
    Loc loc = query_loc(query, index);
    Loc file = index_include_at(index, loc);
    Loc declaration = index_occurrence_at(index, loc).entity.loc;
    if (file || declaration)
        query->result =
            location_json(query->server, file ? (Range){file, file} : word_at(index, declaration));
    return query->result;
}

json_t *answer_definition(Server *server, json_t *parameters)
{
    Query query;
    return query_position(&query, server, parameters) ? query_run(&query, find_definition) : NULL;
}

/* An entity, in terms that hold from one compilation to the next. */
typedef struct {
    const char *name; /* null until one is found */
    const char *path; /* of its declaration; null if the language has it */
    uint32_t offset;
    EntityKind kind;
    bool is_local, is_pasted;
    json_t *range; /* of the name that was asked about */
    json_t *files; /* by path: the offsets of the words with the name that are not yet understood */
    json_t *compiled;  /* keys: the files whose recipes have been run */
    Strings includers; /* of the declaration's file, and the file that was asked about */
    bool with_declaration;
    const char *new_name; /* null unless it is being renamed */
    const char *clash;    /* why it cannot be */
    json_t *seen;         /* keys: the uses that have been found */
} Target;

static bool find_target(Query *query, const Index *index)
{
    Target *target = query->data;
    Server *server = query->server;
    Occurrence found = index_occurrence_at(index, query_loc(query, index));
    const Entity *entity = &found.entity;
    if (!entity->name)
        return false;
    target->name = string_format(server->scratch, "%s", entity->name->text);
    target->kind = entity->kind;
    target->is_local = entity->is_local;
    target->range = range_json(index->context, word_at(index, found.loc));
    if (entity->loc) {
        const Source *source = source_at(index->context, entity->loc);
        target->path = string_format(server->scratch, "%s", source_full_path(index->job, source));
        target->offset = entity->loc - source->start;
        target->is_pasted = !index_spells(index, entity->loc, entity->name);
    }
    const char *path;
    for (size_t i = 0; (path = analysis_dependency(server, i)) != NULL; i++)
        json_object_set_new_nocheck(target->files, path, json_true());
    return true;
}

static bool is_target(const Index *index, const Entity *entity, const Target *target)
{
    if (!entity->name || !name_is(entity->name, target->name))
        return false;
    if (!entity->loc || !target->path)
        return !entity->loc && !target->path;
    const Source *source = source_at(index->context, entity->loc);
    return entity->loc - source->start == target->offset &&
           paths_are_same(source_full_path(index->job, source), target->path);
}

static bool is_member(EntityKind kind)
{
    return kind == ENTITY_FIELD || kind == ENTITY_METHOD;
}

/* Whether the new name would make an occurrence mean something else: one of the target, because a
 * name as near has the new spelling, or one of an outer name, which the target would hide. */
static bool would_clash(const Index *index, const Occurrence *occurrence, const Target *target)
{
    const Entity *entity = &occurrence->entity;
    bool is_own = is_target(index, entity, target);
    const Token *previous = index_token_before(index, occurrence->loc);
    if ((!is_own && (!name_is(entity->name, target->new_name) || occurrence->is_declaration)) ||
        (previous && previous->kind == TOKEN_DOT))
        return false;
    const Name *name = name_of(index->context, is_own ? target->new_name : target->name);
    Entity other = entity_named(index, index_trace_before(index, occurrence->loc + 1), NULL, name);
    if (!is_own)
        return is_target(index, &other, target) && !entity->is_local;
    if (target->is_local)
        return other.name && other.is_local;
    return other.name && (!is_member(target->kind) || is_member(other.kind) || other.is_local);
}

/* In a template or a macro, one word may mean several things, and can be renamed for none alone. */
static bool is_shared(const Index *index, const Occurrence *occurrence)
{
    const Occurrences *all = &index->occurrences;
    return (occurrence > all->items && occurrence[-1].loc == occurrence->loc) ||
           (occurrence < &VEC_LAST(all) && occurrence[1].loc == occurrence->loc);
}

static void refuse_at(const Query *query, const Index *index, Loc loc, const char *why)
{
    Target *target = query->data;
    target->clash =
        string_format(query->server->scratch, "at %s:%u, %s", path_name(index->source->path),
                      source_position(index->context, loc).line_in_file, why);
}

static void find_clash(const Query *query, const Index *index)
{
    const Target *target = query->data;
    for (uint32_t i = 0; i < index->occurrences.count && !target->clash; i++) {
        const Occurrence *occurrence = &index->occurrences.items[i];
        if (would_clash(index, occurrence, target))
            refuse_at(query, index, occurrence->loc, "the new name already means something");
        else if (is_shared(index, occurrence) && is_target(index, &occurrence->entity, target))
            refuse_at(query, index, occurrence->loc, "the name also stands for something else");
    }
    for (uint32_t i = 0; i < index->pasted.count && !target->clash; i++) {
        if (is_target(index, &index->pasted.items[i].entity, target))
            refuse_at(query, index, index->pasted.items[i].loc,
                      "a macro makes the name out of pieces");
    }
}

/* The editor decodes a closed file in a code page that we cannot know, and would count the columns
 * of an edit in it. Once the file is open, we have its text as the editor sees it. */
static void check_columns(const Query *query, const Index *index)
{
    const Target *target = query->data;
    if (source_is_utf8(index->source))
        return;
    for (uint32_t i = 0; i < index->occurrences.count && !target->clash; i++) {
        const Occurrence *occurrence = &index->occurrences.items[i];
        Position at = source_position(index->context, occurrence->loc);
        if (is_target(index, &occurrence->entity, target) && !column_follows_ascii(&at))
            refuse_at(query, index, occurrence->loc,
                      "the name follows text that is not UTF-8; open that file as HLSL, and "
                      "rename again");
    }
}

static const char *offset_key(const Index *index, Loc loc)
{
    return string_format(index->context, "%u", loc - index->source->start);
}

static bool add_uses(Query *query, const Index *index)
{
    Target *target = query->data;
    if (target->new_name) {
        find_clash(query, index);
        check_columns(query, index);
    }
    VEC_FOR (i, &index->occurrences) {
        const Occurrence *occurrence = &index->occurrences.items[i];
        if (!is_target(index, &occurrence->entity, target) ||
            (occurrence->is_declaration && !target->with_declaration))
            continue;
        json_t *location = location_json(query->server, word_at(index, occurrence->loc));
        const char *key = string_format(index->context, "%s %u",
                                        json_string_value(json_object_get(location, "uri")),
                                        occurrence->loc - index->source->start);
        if (!json_object_get(target->seen, key))
            json_array_append(query->result, location);
        json_object_set_new(target->seen, key, location);
    }
    return false;
}

/* A file that has not been read yet has no object. */
static bool is_settled(json_t *unknown)
{
    return json_is_object(unknown) && !json_object_size(unknown);
}

static void settle_words(const Target *target, const Index *index, const char *path)
{
    bool is_first = !json_is_object(json_object_get(target->files, path));
    if (is_first)
        json_object_set_new_nocheck(target->files, path, json_object());
    json_t *unknown = json_object_get(target->files, path);
    for (uint32_t i = 0; is_first && i < index->tokens.count; i++) {
        if (name_is(index->tokens.items[i].text, target->name))
            json_object_set_new(unknown, offset_key(index, index->tokens.items[i].loc),
                                json_true());
    }
    VEC_FOR (i, &index->occurrences) {
        if (name_is(index->occurrences.items[i].entity.name, target->name))
            json_object_del(unknown, offset_key(index, index->occurrences.items[i].loc));
    }
}

/* A compilation serves every file that it read. */
static bool add_uses_in_all(Query *query, const Index *index)
{
    const Target *target = query->data;
    const char *own = source_full_path(index->job, index->source), *path;
    add_uses(query, index);
    settle_words(target, index, query->path);
    for (size_t i = 0; (path = analysis_dependency(query->server, i)) != NULL; i++) {
        json_t *unknown = json_object_get(target->files, path);
        bool is_wanted = unknown && !is_settled(unknown) && strcmp(path, own) != 0;
        const Index *other = is_wanted ? index_new(index->job, path) : NULL;
        if (other) {
            add_uses(query, other);
            settle_words(target, other, path);
        }
    }
    return false;
}

static bool mentions(Server *server, const char *path, const char *name)
{
    char *text = document_text(server, path);
    bool is_found = false;
    for (const char *at = text; !is_found && at && (at = strstr(at, name)) != NULL; at++)
        is_found = (at == text || !ascii_is_word(at[-1])) && !ascii_is_word(at[strlen(name)]);
    free(text);
    return is_found;
}

/* Guessing flags for every stray file that has the word is slow, and most never include it. */
static bool may_see_declaration(Server *server, const char *path, const Target *target)
{
    VEC_FOR (i, &target->includers) {
        if (strcmp(target->includers.items[i], path) == 0)
            return true;
    }
    return paths_are_same(path, target->path) || document_at(server, path) ||
           recipes_are_stated(server, path);
}

static void search_file(Query *query, const char *path)
{
    const Target *target = query->data;
    if (json_object_get(target->compiled, path))
        return;
    json_object_set_new_nocheck(target->compiled, path, json_true());
    if (!may_see_declaration(query->server, path, target))
        return;
    query->path = path;
    query_run(query, add_uses_in_all);
}

/* What a word in a header means may show only in some shaders: those that use its macro or its
 * template, or that have other macros defined. They are compiled until every word is understood. */
static void search_header(Query *query, const char *path)
{
    const Target *target = query->data;
    Strings includers = project_includers(query->server, path);
    bool has_shader = false;
    VEC_FOR (i, &includers) {
        if (is_settled(json_object_get(target->files, path)))
            return;
        if (is_compiled_alone(query->server, includers.items[i])) {
            search_file(query, includers.items[i]);
            has_shader = true;
        }
    }
    if (!has_shader)
        search_file(query, path);
}

/* Only the files that hold the name are searched: shaders first, which settles most headers. A
 * local name can be outside its own file only in a macro that the file uses. */
static void search_files(Query *query, Target *target)
{
    Server *server = query->server;
    json_t *candidates = target->files, *ignored;
    Strings paths = {0};
    const char *path;
    target->files = json_object();
    target->compiled = json_object();
    target->includers = project_includers(server, target->path);
    VEC_PUSH(server->scratch, &target->includers, query->path);
    json_object_foreach (candidates, path, ignored) {
        if (mentions(server, path, target->name)) {
            json_object_set_new_nocheck(target->files, path, json_null());
            VEC_PUSH(server->scratch, &paths, path);
        }
    }
    if (target->is_local)
        search_file(query, query->path);
    for (uint32_t i = 0; i < paths.count && !target->is_local; i++) {
        if (is_compiled_alone(server, paths.items[i]))
            search_file(query, paths.items[i]);
    }
    for (uint32_t i = 0; i < paths.count && !target->is_local; i++)
        search_header(query, paths.items[i]);
    json_decref(target->compiled);
    json_decref(candidates);
}

typedef enum { REACH_NOWHERE, REACH_FILE, REACH_WORKSPACE } Reach;

/* Finds what the position names, and returns the locations of its uses. */
static json_t *find_uses(Server *server, json_t *parameters, Target *target, Reach reach)
{
    Query query;
    if (!query_position(&query, server, parameters))
        return NULL;
    query.data = target;
    target->files = json_object();
    target->seen = json_object();
    query_run(&query, find_target);
    query.result = target->name ? json_array() : NULL;
    if (target->name && reach == REACH_WORKSPACE && target->path) {
        server->project.is_scanned &= target->is_local;
        project_scan(server);
        if (!target->is_local)
            json_object_update(target->files, server->project.files);
        search_files(&query, target);
    } else if (target->name && reach != REACH_NOWHERE) {
        query_run(&query, add_uses);
    }
    if (query.is_partial)
        target->clash = "a shader is too large to be searched to its end";
    json_decref(target->files);
    json_decref(target->seen);
    return query.result;
}

json_t *answer_references(Server *server, json_t *parameters)
{
    json_t *wish = json_object_get(json_object_get(parameters, "context"), "includeDeclaration");
    Target target = {.with_declaration = !json_is_false(wish)};
    json_t *uses = find_uses(server, parameters, &target, REACH_WORKSPACE);
    json_decref(target.range);
    return uses;
}

json_t *answer_highlights(Server *server, json_t *parameters)
{
    Target target = {.with_declaration = true};
    json_t *uses = find_uses(server, parameters, &target, REACH_FILE);
    for (size_t i = 0; i < json_array_size(uses); i++)
        json_object_del(json_array_get(uses, i), "uri");
    json_decref(target.range);
    return uses;
}

static bool can_rename(Server *server, const Target *target)
{
    const char *problem = target->clash;
    if (!target->name)
        problem = "there is no name here";
    else if (!target->path)
        problem = "this name is not declared in any file";
    else if (target->is_pasted)
        problem = "a macro makes this name out of pieces";
    if (problem && !server->failure)
        server_fail(server, FAILURE_REFUSED, problem);
    return !problem;
}

json_t *answer_prepare_rename(Server *server, json_t *parameters)
{
    Target target = {0};
    json_decref(find_uses(server, parameters, &target, REACH_NOWHERE));
    can_rename(server, &target);
    return target.range;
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

json_t *answer_rename(Server *server, json_t *parameters)
{
    Target target = {.with_declaration = true,
                     .new_name = json_string_value(json_object_get(parameters, "newName"))};
    if (!target.new_name || !is_identifier(server->scratch, target.new_name))
        return server_fail(server, FAILURE_PARAMETERS,
                           "the new name must be an identifier, and no keyword");
    json_t *uses = find_uses(server, parameters, &target, REACH_WORKSPACE);
    json_t *changes = json_object();
    if (target.name && strcmp(target.name, target.new_name) == 0)
        target.clash = NULL;
    for (size_t i = 0; can_rename(server, &target) && i < json_array_size(uses); i++) {
        json_t *use = json_array_get(uses, i);
        json_array_append_new(array_under(changes, json_string_value(json_object_get(use, "uri"))),
                              json_pack("{sO ss}", "range", json_object_get(use, "range"),
                                        "newText", target.new_name));
    }
    json_decref(uses);
    json_decref(target.range);
    return json_pack("{so}", "changes", changes);
}
