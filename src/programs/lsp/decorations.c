/* Answers for what the editor draws over a whole file: inlay hints, and the colours of names. */
#include "programs/lsp/protocol.h"

#include "base/unicode.h"

#include <stdlib.h>
#include <string.h>

enum { HINT_KIND_TYPE = 1 };

/* What several stages or buffers say about one place is joined into one hint. */
typedef struct {
    TextPoint point;
    Strings labels, details; /* the hint of a deduced type has no details */
} Hint;

typedef struct {
    TextRange wanted;
    StringTable by_offset;
} Hints;

static void add_hint(const Query *query, const Index *index, Loc loc, const char *label,
                     const char *details)
{
    Hints *hints = query->data;
    Context *scratch = query->server->scratch;
    TextPoint point = text_point(index->context, loc);
    if (point.line < hints->wanted.start.line || point.line > hints->wanted.end.line)
        return;
    const char *key = string_format(index->context, "%u", loc - index->source->start);
    Hint *hint = TABLE_AT(scratch, &hints->by_offset, key, Hint);
    hint->point = point;
    strings_add_once(scratch, &hint->labels, label);
    if (details)
        strings_add_once(scratch, &hint->details, details);
}

static bool find_hints(Query *query, const Index *index)
{
    DeclarationPlacements placements = index_placements(index);
    VEC_FOR (i, &placements) {
        const DeclarationPlacement *placement = &placements.items[i];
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

static json_t *hint_json(Server *server, const Hint *hint)
{
    Context *scratch = server->scratch;
    json_t *json = json_pack("{so so sb}", "position", point_json(hint->point), "label",
                             text_json(scratch, strings_join(scratch, &hint->labels, "; ")),
                             "paddingLeft", hint->details.count != 0);
    if (hint->details.count)
        json_object_set_new(json, "tooltip",
                            markup_json(server, strings_join(scratch, &hint->details, "\n\n")));
    else
        json_object_set_new(json, "kind", json_integer(HINT_KIND_TYPE));
    return json;
}

json_t *answer_inlay_hints(Server *server, json_t *parameters)
{
    Query query;
    Hints hints = {.wanted.end.line = UINT32_MAX};
    if (!query_file(&query, server, parameters, &hints))
        return NULL;
    json_t *range = json_object_get(parameters, "range");
    point_read(json_object_get(range, "start"), &hints.wanted.start);
    point_read(json_object_get(range, "end"), &hints.wanted.end);
    query.needs_module = true;
    query_run(&query, find_hints);
    json_t *answer = json_array();
    VEC_FOR (i, &hints.by_offset.entries)
        json_array_append_new(answer, hint_json(server, hints.by_offset.entries.items[i]->value));
    return answer;
}

/* The lines that a conditional leaves out are coloured as a comment, which every editor dims. */
enum { TOKEN_TYPE_INACTIVE = ENTITY_COUNT };
enum { MODIFIER_DECLARATION = 1, MODIFIER_READ_ONLY = 2, MODIFIER_BUILT_IN = 4 };

json_t *semantic_token_legend(void)
{
    json_t *names = json_array();
    for (EntityKind kind = 0; kind < ENTITY_COUNT; kind++)
        json_array_append_new(names, json_string(entity_info(kind)->token_type));
    json_array_append_new(names, json_string("comment"));
    return json_pack("{so s[s s s]}", "tokenTypes", names, "tokenModifiers", "declaration",
                     "readonly", "defaultLibrary");
}

/* A stretch of one line that the editor colours. */
typedef struct {
    uint32_t line, column, length, type, modifiers;
} SemanticToken;

typedef struct {
    VEC(SemanticToken) colours;
    BitSet active; /* the lines that some compilation reads */
} Colouring;

static void add_names(Colouring *colouring, Context *scratch, const Index *index)
{
    VEC_FOR (i, &index->occurrences) {
        const Occurrence *found = &index->occurrences.items[i];
        const Entity *entity = &found->entity;
        TextPoint at = text_point(index->context, found->loc);
        bool is_read_only = entity->qualifiers & QUALIFIER_CONST || entity->kind == ENTITY_CONSTANT;
        SemanticToken colour = {
            at.line, at.column, index_word_end(index, found->loc) - found->loc, entity->kind,
            (found->is_declaration ? MODIFIER_DECLARATION : 0U) |
                (is_read_only ? MODIFIER_READ_ONLY : 0U) | (entity->loc ? 0U : MODIFIER_BUILT_IN)};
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
        SemanticToken colour = {line, 0, utf16_length(at.line_text, at.line_length),
                                TOKEN_TYPE_INACTIVE, 0};
        VEC_PUSH(scratch, &colouring->colours, colour);
    }
    add_names(colouring, scratch, index);
    return false;
}

/* Of the tokens that start at one place only the first is sent. An inactive line covers the names
 * in it, and a macro covers what it expands to. */
static int precedence_of(const SemanticToken *token)
{
    return token->type == TOKEN_TYPE_INACTIVE ? 2 : token->type == ENTITY_MACRO;
}

static int compare_colours(const void *left, const void *right)
{
    const SemanticToken *a = left;
    const SemanticToken *b = right;
    if (a->line != b->line)
        return a->line < b->line ? -1 : 1;
    if (a->column != b->column)
        return a->column < b->column ? -1 : 1;
    if (precedence_of(a) != precedence_of(b))
        return precedence_of(b) - precedence_of(a);
    return (a->type < b->type) - (a->type > b->type); /* only so that the order is total */
}

/* The protocol wants five numbers for each colour, with its place relative to the one before. */
json_t *answer_semantic_tokens(Server *server, json_t *parameters)
{
    Query query;
    Colouring colouring = {0};
    if (!query_file(&query, server, parameters, &colouring))
        return NULL;
    query_run(&query, find_colours);
    if (colouring.colours.count)
        qsort(colouring.colours.items, colouring.colours.count, sizeof(SemanticToken),
              compare_colours);

    json_t *data = json_array();
    SemanticToken previous = {0};
    VEC_FOR (i, &colouring.colours) {
        SemanticToken colour = colouring.colours.items[i];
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
