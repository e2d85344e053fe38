/* Finds what can be written at a place. The tokens before the place say what kind of thing fits
 * there, and the checker's sightings say which names are in view. */
#include "programs/index/index.h"

#include "front/ast/intrinsic.h"
#include "mapping/interface/semantic.h"

#include <string.h>

typedef struct {
    const Index *index;
    Context *context;
    const LocalSighting *local; /* whose scope is in force; may be null */
    Completions result;
    Map offered; /* the names so far, since an inner one hides an outer */
} Completer;

static void offer(Completer *k, EntityKind kind, const char *text, const char *detail)
{
    const Name *name = name_of(k->context, text);
    if (!ascii_is_word(text[0]) || strpbrk(text, " ([<$") || map_get(&k->offered, name))
        return;
    map_put(k->context, &k->offered, name, name);
    VEC_PUSH(k->context, &k->result.items, (Completion){kind, name->text, detail});
}

static void offer_entity(Completer *k, const char *text, Entity entity)
{
    bool is_operator =
        !strncmp(text, "operator", strlen("operator")) && !ascii_is_word(text[strlen("operator")]);
    if (entity.name && !is_operator)
        offer(k, entity.kind, text, entity_declaration(k->index, &entity));
}

static void offer_words(Completer *k, EntityKind kind, const char *words)
{
    for (size_t length; *words; words += length + (words[length] != '\0')) {
        length = strcspn(words, " ");
        offer(k, kind, arena_string(k->context, words, length), NULL);
    }
}

/* A struct's members are in scope all through it. Any other name is in scope only after its
 * declaration. */
static void offer_symbols(Completer *k, const Scope *scope)
{
    VEC(const Symbol *) symbols = {0};
    for (const Symbol *symbol = scope->latest; symbol; symbol = symbol->previous) {
        Loc loc = index_spelling(k->index, source_use(k->context, symbol->loc));
        if (scope->kind == SCOPE_STRUCT || !index_holds(k->index, loc) || loc < k->result.first)
            VEC_PUSH(k->context, &symbols, symbol);
    }
    while (symbols.count) {
        const Symbol *symbol = VEC_POP(&symbols);
        offer_entity(k, symbol->name->text, entity_of_symbol(k->index, symbol, scope));
    }
}

/* Offers a scope's names, with those of its bases and of the namespaces that it uses. Namespaces
 * may use each other, so each scope is visited once. */
static void offer_scope(Completer *k, const Scope *scope, Map *visited)
{
    if (map_get(visited, scope))
        return;
    map_put(k->context, visited, scope, scope);
    offer_symbols(k, scope);
    VEC_FOR (i, &scope->imports)
        offer_scope(k, scope->imports.items[i].scope, visited);
    if (scope->base)
        offer_scope(k, scope->base, visited);
}

/* Offers the built-in names that begin with the prefix, which is empty or `vk::`. */
static void offer_predeclared(Completer *k, Checker *c, const char *prefix)
{
    Speller speller = {.collector = k->context};
    predeclared_offer_names(c, &speller);
    VEC_FOR (i, &speller.all) {
        const char *name = speller.all.items[i];
        if (strncmp(name, prefix, strlen(prefix)) != 0 || strchr(name + strlen(prefix), ':'))
            continue;
        const Symbol *symbol = predeclared_find(c, name_of(k->context, name));
        if (symbol)
            offer_entity(k, name + strlen(prefix), entity_of_symbol(k->index, symbol, NULL));
    }
}

static void offer_macros(Completer *k)
{
    VEC_FOR (i, &k->index->landmarks) {
        const Landmark *mark = &k->index->landmarks.items[i];
        if (mark->kind != LANDMARK_DEFINITION)
            continue;
        Entity macro = entity_of_macro(k->index, mark);
        if (!index_holds(k->index, macro.loc) || macro.loc < k->result.first)
            offer_entity(k, mark->name->text, macro);
    }
}

static void offer_names(Completer *k)
{
    Checker *c = index_checker(k->index, k->local);
    k->result.are_all_names = true;
    if (c) {
        Map visited = {0};
        const Scope *scope = k->local ? k->local->sighting->scope : c->global;
        for (; scope; scope = scope->parent)
            offer_scope(k, scope, &visited);
        offer_predeclared(k, c, "");
    }
    offer(k, ENTITY_NAMESPACE, "vk", NULL);
    offer_macros(k);
    for (TokenKind kind = 0; kind < TOKEN_KIND_COUNT; kind++) {
        if (token_kind_is_keyword(kind))
            offer(k, ENTITY_KEYWORD, token_kind_spelling(kind), NULL);
    }
#define WORD(id, spelling, qualifiers) (qualifiers) != 0 ? spelling : "",
    static const char *const modifiers[] = {
#include "front/parse/words.def"
    };
#undef WORD
    for (uint32_t i = 0; i < COUNT_OF(modifiers); i++)
        offer(k, ENTITY_KEYWORD, modifiers[i], NULL);
}

static void offer_member(Completer *k, const Type *object, const char *text)
{
    offer_entity(k, text, entity_member(k->index, object, name_of(k->context, text)));
}

/* There are too many swizzles to list. We offer the single components, the common runs, and what
 * has been typed with one more letter. */
static void offer_swizzles(Completer *k, const Type *type, const char *typed)
{
    static const char *const common[] = {"x",  "y", "z", "w", "xy", "xyz", "xyzw", "xz",  "yz",
                                         "zw", "r", "g", "b", "a",  "rg",  "rgb",  "rgba"};
    for (uint32_t i = 0; i < COUNT_OF(common); i++)
        offer_member(k, type, common[i]);
    for (const char *letter = "xyzwrgba"; *letter; letter++)
        offer_member(k, type, string_format(k->context, "%s%c", typed, *letter));
    for (uint32_t i = 0; type->kind == TYPE_MATRIX && i < type_component_count(type); i++)
        offer_member(k, type,
                     string_format(k->context, "_m%u%u", i / type->columns, i % type->columns));
    for (uint32_t i = 0; type->kind == TYPE_MATRIX && i < type_component_count(type); i++)
        offer_member(
            k, type,
            string_format(k->context, "_%u%u", i / type->columns + 1, i % type->columns + 1));
}

static void offer_members(Completer *k, const Token *dot, const char *typed)
{
    VEC_FOR (i, &k->index->sightings) {
        const LocalSighting *local = &k->index->sightings.items[i];
        if (local->loc != dot->loc || local->sighting->kind != SIGHTING_DOT)
            continue;
        const Type *type = type_behind_dot(local->sighting->object);
        if (type->kind == TYPE_STRUCT)
            offer_scope(k, type->record->scope, &(Map){0});
        else if (type_is_numeric(type))
            offer_swizzles(k, type, typed);
        for (uint32_t row = 0; type->kind == TYPE_OBJECT && row < INTRINSIC_COUNT; row++) {
            if (receivers_include(intrinsic_receivers(row), type))
                offer_member(k, type, intrinsic_name(row));
        }
    }
}

static void offer_qualified(Completer *k, const Token *qualifier)
{
    Checker *c = index_checker(k->index, k->local);
    if (!c || !qualifier || qualifier->kind != TOKEN_IDENTIFIER)
        return;
    const Scope *scope = index_occurrence_at(k->index, qualifier->loc).entity.members;
    if (scope)
        offer_scope(k, scope, &(Map){0});
    if (name_is(qualifier->text, "vk"))
        offer_predeclared(k, c, "vk::");
}

static void offer_semantics(Completer *k)
{
    uint32_t count = 0;
    const SemanticRule *rules = semantic_rules(&count);
    for (const SemanticRule *rule = rules; rule < rules + count; rule++) {
        if (rule->kind != MEANING_NAMED && rule->kind != MEANING_DIRECT3D9)
            offer(k, ENTITY_SEMANTIC, rule->name, "system value");
    }
    offer_words(k, ENTITY_SEMANTIC,
                "POSITION NORMAL TANGENT BINORMAL TEXCOORD COLOR BLENDINDICES BLENDWEIGHT");
    offer_words(k, ENTITY_KEYWORD, "register packoffset");
}

/* Only `[[` takes Vulkan's attributes. `typed` is the `vk::` that stands before the place, if any.
 */
static void offer_attributes(Completer *k, bool is_doubled, const char *typed)
{
    for (AttributeKind kind = 0; kind < ATTRIBUTE_COUNT; kind++) {
        const char *name = attribute_name(kind);
        if ((is_doubled || !strchr(name, ':')) && strncmp(name, typed, strlen(typed)) == 0)
            offer(k, ENTITY_ATTRIBUTE, name + strlen(typed), NULL);
    }
}

static bool is_kind(const Token *token, TokenKind kind)
{
    return token && token->kind == kind;
}

/* A `[` opens attributes unless it follows something that can be indexed. */
static bool opens_attributes(const Index *index, const Token *bracket)
{
    if (!is_kind(bracket, TOKEN_LEFT_BRACKET))
        return false;
    const Token *previous = index_previous(index, bracket);
    if (!previous || bracket->flags & TOKEN_STARTS_LINE)
        return true;
    if (previous->kind == TOKEN_RIGHT_BRACKET)
        return index_statement_start(index, bracket)->kind == TOKEN_LEFT_BRACKET &&
               bracket->flags & TOKEN_FOLLOWS_SPACE;
    return previous->kind != TOKEN_IDENTIFIER && previous->kind != TOKEN_RIGHT_PAREN;
}

/* A colon opens a semantic unless it belongs to `?:`, to a label or to a list of bases. */
static bool opens_semantic(const Index *index, const Token *colon)
{
    if (!is_kind(colon, TOKEN_COLON))
        return false;
    for (const Token *token = index_statement_start(index, colon); token < colon; token++) {
        if (token->kind == TOKEN_QUESTION || token->kind == TOKEN_CASE ||
            token->kind == TOKEN_DEFAULT || token->kind == TOKEN_STRUCT ||
            token->kind == TOKEN_CLASS || token->kind == TOKEN_ENUM)
            return false;
    }
    return true;
}

/* Whether the place is inside a literal, or in a comment that begins after the token `previous`. */
static bool is_in_comment_or_literal(const Index *index, const Token *previous, Loc loc)
{
    const Source *source = index->source;
    Loc start = previous ? written_end(previous) : source->start;
    if (start > loc || (start == loc && is_kind(previous, TOKEN_NUMBER)))
        return true;
    const char *end = source->bytes + (loc - source->start);
    for (const char *c = source->bytes + (start - source->start); c < end; c++) {
        if (*c == '/' &&
            (!(c = strstr(c + 2, c[1] == '/' ? "\n" : "*/")) || (c += *c == '*') >= end))
            return true;
    }
    return false;
}

Completions index_complete(const Index *index, Loc loc)
{
    Completer k = {index, index->context, .result.first = loc};
    if (complete_include(index, loc, &k.result))
        return k.result;
    const Token *previous = index_token_before(index, loc);
    if (previous && token_is_word(previous) && written_end(previous) >= loc) {
        k.result.first = previous->loc;
        previous = index_previous(index, previous);
    }
    if (is_in_comment_or_literal(index, previous, k.result.first))
        return k.result;
    k.local = index_sighting_before(index, k.result.first);
    const char *typed =
        arena_string(k.context, index->source->bytes + (k.result.first - index->source->start),
                     loc - k.result.first);
    const Token *second = previous ? index_previous(index, previous) : NULL;

    if (is_kind(previous, TOKEN_HASH) && previous->flags & TOKEN_STARTS_LINE)
        offer_words(
            &k, ENTITY_KEYWORD,
            "include define undef if ifdef ifndef elif else endif pragma line error warning");
    else if (is_kind(previous, TOKEN_DOT))
        offer_members(&k, previous, typed);
    else if (is_kind(previous, TOKEN_COLON_COLON) && second &&
             opens_attributes(index, index_previous(index, second)))
        offer_attributes(&k, true, string_format(k.context, "%s::", token_spelling(second)));
    else if (is_kind(previous, TOKEN_COLON_COLON))
        offer_qualified(&k, second);
    else if (opens_attributes(index, previous))
        offer_attributes(&k, is_kind(second, TOKEN_LEFT_BRACKET), "");
    else if (opens_semantic(index, previous))
        offer_semantics(&k);
    else
        offer_names(&k);
    return k.result;
}
