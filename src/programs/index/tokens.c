/* Lexes a file as it is written, without preprocessing. The AST does not say where a declaration
 * ends or which punctuation comes before the cursor, and broken code has no AST at all. */
#include "programs/index/index.h"

#include "front/preprocess/lexer.h"

#include <string.h>

Tokens tokens_as_written(Context *context, const Source *source)
{
    Tokens tokens = {0};
    Lexer lexer = lexer_start(context, source);
    bool in_directive = false;
    do {
        Token token = lexer_next(&lexer);
        if (token.flags & TOKEN_STARTS_LINE)
            in_directive = token.kind == TOKEN_HASH;
        token.flags |= in_directive ? TOKEN_IN_DIRECTIVE : 0;
        VEC_PUSH(context, &tokens, token);
    } while (VEC_LAST(&tokens).kind != TOKEN_END);
    return tokens;
}

Loc written_end(const Token *token)
{
    return token->loc + (token->kind == TOKEN_END ? 0 : (Loc)strlen(token_spelling(token)));
}

const Token *index_token_before(const Index *index, Loc loc)
{
    uint32_t low = 0;
    for (uint32_t high = index->tokens.count - 1; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (index->tokens.items[middle].loc < loc)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &index->tokens.items[low - 1] : NULL;
}

const Token *index_previous(const Index *index, const Token *token)
{
    return token > index->tokens.items ? token - 1 : NULL;
}

const Token *index_statement_start(const Index *index, const Token *token)
{
    for (const Token *previous; (previous = index_previous(index, token)) != NULL; token--) {
        if (token_ends_statement(previous) || previous->flags & TOKEN_IN_DIRECTIVE)
            break;
    }
    return token;
}

static int32_t depth_change(const Token *token)
{
    switch (token->kind) {
    case TOKEN_LEFT_PAREN:
    case TOKEN_LEFT_BRACKET:
    case TOKEN_LEFT_BRACE: return 1;
    case TOKEN_RIGHT_PAREN:
    case TOKEN_RIGHT_BRACKET:
    case TOKEN_RIGHT_BRACE: return -1;
    default: return 0;
    }
}

/* Returns the last token of the declaration that has the name. That ends at one of `stops` outside
 * brackets, at a bracket that closes what the name is in, or with a body in braces. */
static const Token *last_before(const Token *name, const TokenKind *stops)
{
    const Token *last = name;
    int32_t depth = 0;
    for (const Token *token = name + 1; token->kind != TOKEN_END; token++) {
        if (token->flags & TOKEN_IN_DIRECTIVE)
            continue;
        for (const TokenKind *stop = stops; !depth && *stop != TOKEN_END; stop++) {
            if (token->kind == *stop)
                return last;
        }
        if ((depth += depth_change(token)) < 0)
            break;
        last = token;
        if (!depth && token->kind == TOKEN_RIGHT_BRACE)
            break;
    }
    return last;
}

LocRange index_declaration_range(const Index *index, const Occurrence *declaration)
{
    static const TokenKind stops[] = {TOKEN_SEMICOLON, TOKEN_END};
    static const TokenKind item_stops[] = {TOKEN_SEMICOLON, TOKEN_COMMA, TOKEN_END};
    const Token *name = index_token_before(index, declaration->loc + 1);
    if (name->flags & TOKEN_IN_DIRECTIVE || declaration->entity.kind == ENTITY_CONSTANT)
        return (LocRange){name->loc, written_end(name)};
    bool has_members = declaration->entity.members || declaration->entity.kind == ENTITY_STRUCT;
    return (LocRange){index_statement_start(index, name)->loc,
                      written_end(last_before(name, has_members ? stops : item_stops))};
}

Loc index_declarator_end(const Index *index, Loc name)
{
    static const TokenKind stops[] = {TOKEN_SEMICOLON, TOKEN_COMMA, TOKEN_EQUAL, TOKEN_LEFT_BRACE,
                                      TOKEN_END};
    const Token *token = index_token_before(index, name + 1);
    return token ? written_end(last_before(token, stops)) : name;
}
