/* Describes the name under the pointer, for a hover, and the call around the cursor, for signature
 * help. */
#include "programs/index/index.h"

static const char *summarize(const Index *index, const Entity *entity)
{
    Context *context = index->context;
    Text text = {.context = context};
    text_append(&text, "```hlsl\n");
    Overloads overloads = entity->loc ? (Overloads){0} : entity_overloads(index, entity);
    VEC_FOR (i, &overloads) {
        const char *remark = overloads.items[i].remark;
        text_format(&text, "%s%s%s\n", overload_text(context, &overloads.items[i]),
                    remark ? " // " : "", remark ? remark : "");
    }
    if (!overloads.count)
        text_format(&text, "%s\n", entity_declaration(index, entity));
    text_append(&text, "```");

    /* A comment is the author's plain text, so whatever Markdown would act on is escaped. */
    const char *comment = entity_comment(index, entity);
    text_append(&text, *comment ? "\n\n" : "");
    for (const char *c = comment; *c; c++) {
        bool is_mark = *c > ' ' && *c <= '~' && !ascii_is_word(*c) && *c != '.' && *c != ',';
        text_append(&text, is_mark || *c == '_' ? "\\" : "");
        text_append_char(&text, *c);
    }
    return text_string(&text);
}

/* A semantic stands for the declaration that it is written on. */
static Occurrence owner_of_semantic(const Index *index, Loc loc)
{
    VEC_FOR (i, &index->occurrences) {
        Occurrence owner = index->occurrences.items[i];
        const Function *function = owner.entity.function;
        const Annotations *annotations =
            function ? function->annotations : owner.entity.annotations;
        if (!owner.is_declaration || !annotations || !annotations->semantic)
            continue;
        owner.loc = index_spelling(index, annotations->semantic_loc);
        if (owner.loc <= loc && loc <= owner.loc + annotations->semantic->length)
            return owner;
    }
    return (Occurrence){0};
}

Hover index_hover(const Index *index, Loc loc)
{
    Occurrence found = owner_of_semantic(index, loc);
    if (!found.entity.name)
        found = index_occurrence_at(index, loc);
    if (!found.entity.name)
        return (Hover){0};
    Hover hover = {index_word_at(index, found.loc), .summary = summarize(index, &found.entity)};
    DeclarationPlacements placements = index_placements(index);
    VEC_FOR (i, &placements) {
        if (placements.items[i].loc == found.entity.loc)
            VEC_PUSH(index->context, &hover.placements, placements.items[i].details);
    }
    return hover;
}

/* Returns the name that comes before `(` or `<...>(`, or null if there is none. */
static const Token *callee_before(const Index *index, const Token *parenthesis)
{
    int32_t angles = 0;
    const Token *token = index_previous(index, parenthesis);
    for (; token && !token_ends_statement(token); token = index_previous(index, token)) {
        if (token->kind == TOKEN_GREATER || token->kind == TOKEN_GREATER_GREATER)
            angles += token->kind == TOKEN_GREATER ? 1 : 2;
        else if (angles <= 0)
            return token->kind == TOKEN_IDENTIFIER ? token : NULL;
        else if (token->kind == TOKEN_LESS)
            angles--;
    }
    return NULL;
}

OpenCall index_open_call(const Index *index, Loc loc)
{
    OpenCall call = {0};
    uint32_t depth = 0;
    const Token *token = index_token_before(index, loc);
    for (; token && !token_ends_statement(token); token = index_previous(index, token)) {
        if (token->kind == TOKEN_RIGHT_PAREN || token->kind == TOKEN_RIGHT_BRACKET)
            depth++;
        if (!depth && token->kind == TOKEN_COMMA)
            call.argument++;
        if (token->kind != TOKEN_LEFT_PAREN && token->kind != TOKEN_LEFT_BRACKET)
            continue;
        if (depth) {
            depth--;
            continue;
        }
        const Token *name = token->kind == TOKEN_LEFT_PAREN ? callee_before(index, token) : NULL;
        Occurrence callee = name ? index_occurrence_at(index, name->loc) : (Occurrence){0};
        if (callee.entity.name && !callee.is_declaration)
            call.overloads = entity_overloads(index, &callee.entity);
        if (call.overloads.count)
            return call;
        call.argument = 0;
    }
    return (OpenCall){0};
}
