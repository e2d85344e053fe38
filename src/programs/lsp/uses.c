/* Finds the uses of a name all over the workspace, with as few compilations as possible. Only the
 * files whose text holds the name are searched. An occurrence of it is resolved once some
 * compilation has said what it means there. A header needs no more compilations when all of its
 * occurrences are resolved. */
#include "programs/lsp/uses.h"

#include <stdlib.h>
#include <string.h>

/* A file whose text holds the target's name. */
typedef struct {
    bool is_read; /* by some compilation, so that its words are counted */
    uint32_t unresolved_count;
    Map unresolved; /* the set of the offsets of those words */
} SearchedFile;

typedef struct {
    ReferenceSearch *search;
    StringTable read;  /* the set of the files of the compilation in which the target was found */
    StringTable files; /* a SearchedFile by path */
    StringTable compiled;            /* the set of the files whose recipes have been run */
    StringTable includers_of_target; /* the set of the files that seem to include the target's
                                        declaration */
    StringTable found; /* the set of the uses so far, each as its file's identity and its offset */
} Searcher;

bool target_is(const SearchTarget *target, const Index *index, const Entity *entity)
{
    if (!name_is(entity->name, target->name))
        return false;
    if (!entity->loc || !target->path)
        return !entity->loc && !target->path;
    const Source *source = source_at(index->context, entity->loc);
    return entity->loc - source->start == target->offset &&
           paths_reach_one_file(source_full_path(index->job, source), target->path);
}

static SearchTarget target_of(Context *scratch, const Index *index, const Entity *entity)
{
    SearchTarget target = {string_copy(scratch, entity->name->text), .kind = entity->kind,
                           .is_local = entity->is_local};
    if (entity->loc) {
        const Source *source = source_at(index->context, entity->loc);
        target.path = string_copy(scratch, source_full_path(index->job, source));
        target.offset = entity->loc - source->start;
        target.is_pasted = !index_spells(index, entity->loc, entity->name);
    }
    return target;
}

static bool find_target(Query *query, const Index *index)
{
    Searcher *s = query->data;
    Server *server = query->server;
    Occurrence found = index_occurrence_at(index, query_loc(query, index));
    if (!found.entity.name)
        return false;
    s->search->target = target_of(server->scratch, index, &found.entity);
    s->search->asked = text_range(index->context, index_word_at(index, found.loc));
    const char *path;
    for (size_t i = 0; (path = analysis_dependency(server, i)) != NULL; i++)
        table_add(server->scratch, &s->read, path);
    return true;
}

/* A file that shaders reach by several paths must be edited once, or its text would be damaged. */
static const char *identity_of(Server *server, const char *path)
{
    const Document *document = document_at(server, path);
    const char *identity = document ? document->path : NULL;
    if (!identity)
        identity = disk_identity(server->scratch, platform_examine(path));
    return identity ? identity : path;
}

static bool add_uses(Query *query, const Index *index)
{
    Searcher *s = query->data;
    ReferenceSearch *search = s->search;
    Context *scratch = query->server->scratch;
    const char *path = string_copy(scratch, source_full_path(index->job, index->source));
    const char *identity = identity_of(query->server, path);
    if (search->new_name && !search->obstacle)
        search->obstacle = obstacle_to_rename(scratch, index, &search->target, search->new_name);
    VEC_FOR (i, &index->occurrences) {
        const Occurrence *found = &index->occurrences.items[i];
        if (!target_is(&search->target, index, &found->entity) ||
            (found->is_declaration && !search->with_declaration))
            continue;
        NameUse use = {path, text_range(index->context, index_word_at(index, found->loc))};
        uint32_t offset = found->loc - index->source->start;
        if (table_add(scratch, &s->found, string_format(index->context, "%s %u", identity, offset)))
            VEC_PUSH(scratch, &search->uses, use);
    }
    return false;
}

static bool is_resolved(const SearchedFile *file)
{
    return file->is_read && !file->unresolved_count;
}

static void resolve_words(const Query *query, const Index *index, SearchedFile *file)
{
    const Searcher *s = query->data;
    const char *name = s->search->target.name;
    Context *scratch = query->server->scratch;
    for (uint32_t i = 0; !file->is_read && i < index->tokens.count; i++) {
        const Token *token = &index->tokens.items[i];
        if (name_is(token->text, name)) {
            map_put(scratch, &file->unresolved, MAP_KEY(token->loc - index->source->start), file);
            file->unresolved_count++;
        }
    }
    file->is_read = true;
    VEC_FOR (i, &index->occurrences) {
        const Occurrence *found = &index->occurrences.items[i];
        const void *key = MAP_KEY(found->loc - index->source->start);
        if (name_is(found->entity.name, name) && map_get(&file->unresolved, key)) {
            map_put(scratch, &file->unresolved, key, NULL);
            file->unresolved_count--;
        }
    }
}

/* One compilation serves every file that it read. */
static bool add_uses_in_all(Query *query, const Index *index)
{
    Searcher *s = query->data;
    Server *server = query->server;
    const char *own = source_full_path(index->job, index->source), *path;
    add_uses(query, index);
    resolve_words(query, index, TABLE_AT(server->scratch, &s->files, query->path, SearchedFile));
    for (size_t i = 0; (path = analysis_dependency(server, i)) != NULL; i++) {
        SearchedFile *file = table_get(&s->files, path);
        bool is_wanted = file && !is_resolved(file) && strcmp(path, own) != 0;
        const Index *other = is_wanted ? index_new(index->job, path) : NULL;
        if (other) {
            add_uses(query, other);
            resolve_words(query, other, file);
        }
    }
    return false;
}

/* A file with no flags needs a guess, which is slow. So it is skipped if it does not seem to
 * include the declaration. A rename skips no file, since a macro or a setting may bring in a header
 * that no #include names. */
static bool may_see_declaration(Server *server, const Searcher *s, const char *path)
{
    return s->search->new_name || table_get(&s->includers_of_target, path) ||
           paths_are_same(path, s->search->target.path) || document_at(server, path) ||
           recipes_are_stated(server, path);
}

static void search_file(Query *query, const char *path)
{
    Searcher *s = query->data;
    if (!table_add(query->server->scratch, &s->compiled, path) ||
        !may_see_declaration(query->server, s, path))
        return;
    query->path = path;
    query_run(query, add_uses_in_all);
}

/* The meaning of a word in a header may show only in some shaders: those that use its macro or its
 * template, or that define other macros. They are compiled until every word is resolved. */
static void search_header(Query *query, const char *path, const SearchedFile *file)
{
    Strings includers = project_includers(query->server, path);
    bool has_shader = false;
    VEC_FOR (i, &includers) {
        if (is_resolved(file))
            return;
        if (is_compiled_alone(query->server, includers.items[i])) {
            search_file(query, includers.items[i]);
            has_shader = true;
        }
    }
    if (!has_shader)
        search_file(query, path);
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

static void add_files_with_name(Server *server, Searcher *s, const StringTable *paths)
{
    VEC_FOR (i, &paths->entries) {
        const char *path = paths->entries.items[i]->key;
        if (!table_get(&s->files, path) && mentions(server, path, s->search->target.name))
            table_at(server->scratch, &s->files, path, sizeof(SearchedFile));
    }
}

/* The workspace is scanned anew, since a use that is missed would break the program. Shaders are
 * searched first, which resolves most headers on the way. */
static void search_workspace(Query *query, Searcher *s)
{
    Server *server = query->server;
    server->project.is_current = false;
    project_scan(server);
    add_files_with_name(server, s, &server->project.sources);
    Strings includers = project_includers(server, s->search->target.path);
    VEC_FOR (i, &includers)
        table_add(server->scratch, &s->includers_of_target, includers.items[i]);

    uint32_t count = s->files.entries.count;
    for (uint32_t i = 0; i < count && !server->failure; i++) {
        if (is_compiled_alone(server, s->files.entries.items[i]->key))
            search_file(query, s->files.entries.items[i]->key);
    }
    for (uint32_t i = 0; i < count && !server->failure; i++)
        search_header(query, s->files.entries.items[i]->key, s->files.entries.items[i]->value);
}

/* A local name can be outside its own file only in a macro which that file uses. */
static void search_everywhere(Query *query, Searcher *s)
{
    table_add(query->server->scratch, &s->includers_of_target, query->path);
    add_files_with_name(query->server, s, &s->read);
    if (s->search->target.is_local)
        search_file(query, query->path);
    else
        search_workspace(query, s);
}

void uses_find(Server *server, json_t *parameters, ReferenceSearch *search)
{
    Searcher s = {.search = search};
    Query query;
    if (!query_position(&query, server, parameters, &s))
        return;
    query_run(&query, find_target);
    if (search->target.path && search->extent == SEARCH_WORKSPACE)
        search_everywhere(&query, &s);
    else if (search->target.name && search->extent != SEARCH_NOWHERE)
        query_run(&query, add_uses);
    if (query.is_partial)
        search->obstacle = "a shader is too large to be searched to its end";
}
