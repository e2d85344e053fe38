/* What the editor draws over a whole file: inlay hints, and the colours of names. */
#include "lsp/server.h"

#include <stdlib.h>
#include <string.h>

enum { HINT_TYPE = 1 };

/* The hints at one place, from several stages or buffers, become one. */
static void add_hint(const Query *query, const Index *index, Loc loc, const char *label,
                     const char *details)
{
    Position at = source_position(index->context, loc);
    json_t *range = query->data;
    json_int_t first = 0, last = INT32_MAX, line = at.line_in_file - 1;
    json_unpack(range, "{s{sI} s{sI}}", "start", "line", &first, "end", "line", &last);
    if (line < first || line > last)
        return;
    const char *key = string_format(index->context, "%u", loc - index->source->start);
    if (!json_object_get(query->result, key))
        json_object_set_new(query->result, key,
                            json_pack("{so}", "position", position_json(&at, at.column)));
    json_t *hint = json_object_get(query->result, key);
    append_once(array_under(hint, "label"), text_json(index->context, label));
    if (details)
        append_once(array_under(hint, "tooltip"), text_json(index->context, details));
}

static bool find_hints(Query *query, const Index *index)
{
    Placements placements = index_placements(index);
    VEC_FOR (i, &placements) {
        const Placement *placement = &placements.items[i];
        if (index_holds(index, placement->loc))
            add_hint(query, index, index_declarator_end(index, placement->loc), placement->label,
                     placement->details);
    }
    VEC_FOR (i, &index->occurrences) {
        const Occurrence *found = &index->occurrences.items[i];
        const Token *previous =
            found->is_declaration ? index_token_before(index, found->loc) : NULL;
        if (previous && previous->kind == TOKEN_IDENTIFIER && name_is(previous->text, "auto") &&
            found->entity.kind == ENTITY_VARIABLE && found->entity.type &&
            !type_is_unknown(found->entity.type))
            add_hint(query, index, index_word_end(index, found->loc),
                     string_format(index->context, ": %s",
                                   type_spelling(index->context, found->entity.type)),
                     NULL);
    }
    return false;
}

static const char *join(Context *context, json_t *strings, const char *separator)
{
    Text text = {.context = context};
    for (size_t i = 0; i < json_array_size(strings); i++)
        text_format(&text, "%s%s", i ? separator : "",
                    json_string_value(json_array_get(strings, i)));
    return text_string(&text);
}

json_t *answer_inlay_hints(Server *server, json_t *parameters)
{
    Query query;
    if (!query_file(&query, server, parameters))
        return NULL;
    query.result = json_object();
    query.needs_module = true;
    query.data = json_object_get(parameters, "range");
    json_t *by_place = query_run(&query, find_hints), *hints = json_array(), *hint;
    const char *key;
    json_object_foreach (by_place, key, hint) {
        json_t *details = json_object_get(hint, "tooltip");
        json_object_set_new(
            hint, "label",
            json_string(join(server->scratch, json_object_get(hint, "label"), "; ")));
        json_object_set_new(hint, "paddingLeft", json_boolean(details));
        if (details)
            json_object_set_new(hint, "tooltip",
                                json_pack("{ss ss}", "kind", "markdown", "value",
                                          join(server->scratch, details, "\n\n")));
        else
            json_object_set_new(hint, "kind", json_integer(HINT_TYPE));
        json_array_append(hints, hint);
    }
    json_decref(by_place);
    return hints;
}

/* The lines that a conditional leaves out are coloured as a comment, which every editor dims. */
enum { TOKEN_TYPE_INACTIVE = ENTITY_COUNT };
enum { MODIFIER_DECLARATION = 1, MODIFIER_READ_ONLY = 2, MODIFIER_BUILT_IN = 4 };

json_t *semantic_token_legend(void)
{
    static const char types[][16] = {
#define ENTITY(id, word, symbol, completion, token) token,
#include "index/entities.def"
#undef ENTITY
        "comment"};
    json_t *names = json_array();
    for (uint32_t i = 0; i < COUNT_OF(types); i++)
        json_array_append_new(names, json_string(types[i]));
    return json_pack("{so s[s s s]}", "tokenTypes", names, "tokenModifiers", "declaration",
                     "readonly", "defaultLibrary");
}

typedef struct {
    uint32_t line, column, length, type, modifiers;
} Colour;

typedef struct {
    VEC(Colour) colours;
    BitSet active; /* the lines that some compilation reads */
} Colouring;

static void add_names(Colouring *colouring, Context *scratch, const Index *index)
{
    VEC_FOR (i, &index->occurrences) {
        const Occurrence *found = &index->occurrences.items[i];
        const Entity *entity = &found->entity;
        Position at = source_position(index->context, found->loc);
        bool is_read_only = entity->qualifiers & QUALIFIER_CONST || entity->kind == ENTITY_CONSTANT;
        Colour colour = {at.line_in_file - 1, utf16_length(at.line_text, at.column - 1),
                         index_word_end(index, found->loc) - found->loc, entity->kind,
                         (found->is_declaration ? MODIFIER_DECLARATION : 0U) |
                             (is_read_only ? MODIFIER_READ_ONLY : 0U) |
                             (entity->loc ? 0U : MODIFIER_BUILT_IN)};
        VEC_PUSH(scratch, &colouring->colours, colour);
    }
}

static bool find_colours(Query *query, const Index *index)
{
    Colouring *colouring = query->data;
    Context *scratch = query->server->scratch;
    BitSet inactive = index_inactive_lines(index);
    VEC_FOR (line, &index->source->line_starts) {
        if (!bitset_has(&inactive, line)) {
            bitset_add(scratch, &colouring->active, line);
            continue;
        }
        Position at = source_position(index->context, index_loc(index, line, 0));
        Colour colour = {line, 0, utf16_length(at.line_text, at.line_length), TOKEN_TYPE_INACTIVE,
                         0};
        VEC_PUSH(scratch, &colouring->colours, colour);
    }
    add_names(colouring, scratch, index);
    return false;
}

static int compare_colours(const void *left, const void *right)
{
    const Colour *a = left;
    const Colour *b = right;
    if (a->line != b->line)
        return a->line < b->line ? -1 : 1;
    if (a->column != b->column)
        return a->column < b->column ? -1 : 1;
    return (a->type < b->type) - (a->type > b->type);
}

json_t *answer_semantic_tokens(Server *server, json_t *parameters)
{
    Query query;
    Colouring colouring = {0};
    if (!query_file(&query, server, parameters))
        return NULL;
    query.data = &colouring;
    query_run(&query, find_colours);
    if (colouring.colours.count)
        qsort(colouring.colours.items, colouring.colours.count, sizeof(Colour), compare_colours);

    json_t *data = json_array();
    Colour previous = {0};
    VEC_FOR (i, &colouring.colours) {
        Colour colour = colouring.colours.items[i];
        bool overlaps =
            colour.line == previous.line && colour.column < previous.column + previous.length;
        bool is_overruled =
            colour.type == TOKEN_TYPE_INACTIVE && bitset_has(&colouring.active, colour.line);
        if (overlaps || is_overruled || !colour.length)
            continue;
        uint32_t numbers[] = {colour.line - previous.line,
                              colour.column - (colour.line == previous.line ? previous.column : 0),
                              colour.length, colour.type, colour.modifiers};
        for (uint32_t j = 0; j < COUNT_OF(numbers); j++)
            json_array_append_new(data, json_integer(numbers[j]));
        previous = colour;
    }
    return json_pack("{so}", "data", data);
}
