/* The spellings of tokens. */

#include "front/preprocess/token.h"

static const char *const spellings[TOKEN_KIND_COUNT] = {
    [TOKEN_END] = "end of file",       [TOKEN_IDENTIFIER] = "identifier",
    [TOKEN_NUMERIC_TYPE] = "type",     [TOKEN_NUMBER] = "number",
    [TOKEN_STRING] = "string",         [TOKEN_CHARACTER] = "character",
    [TOKEN_STRAY] = "stray character",
#define PUNCTUATOR(id, spelling) [TOKEN_##id] = (spelling),
#define KEYWORD(id, spelling) [TOKEN_##id] = (spelling),
#include "front/preprocess/tokens.def"
#undef PUNCTUATOR
#undef KEYWORD
};

bool token_kind_is_punctuator(TokenKind kind)
{
    switch (kind) {
#define PUNCTUATOR(id, spelling) case TOKEN_##id:
#define KEYWORD(id, spelling)
#include "front/preprocess/tokens.def"
#undef PUNCTUATOR
#undef KEYWORD
        return true;
    default: return false;
    }
}

bool token_kind_is_keyword(TokenKind kind)
{
    switch (kind) {
#define KEYWORD(id, spelling) case TOKEN_##id:
#define PUNCTUATOR(id, spelling)
#include "front/preprocess/tokens.def"
#undef PUNCTUATOR
#undef KEYWORD
        return true;
    default: return false;
    }
}

const char *token_spelling(const Token *token)
{
    return token->text ? token->text->text : spellings[token->kind];
}

const char *token_kind_spelling(TokenKind kind)
{
    return spellings[kind];
}

bool token_is_word(const Token *token)
{
    return token->kind == TOKEN_IDENTIFIER || token->kind == TOKEN_NUMERIC_TYPE ||
           token_kind_is_keyword(token->kind);
}

bool token_ends_statement(const Token *token)
{
    return token->kind == TOKEN_SEMICOLON || token->kind == TOKEN_LEFT_BRACE ||
           token->kind == TOKEN_RIGHT_BRACE;
}

Loc token_end(Context *context, const Token *token)
{
    if (token->loc == NO_LOC || source_expansion(context, token->loc))
        return token->loc;
    const char *spelling = token_spelling(token);
    size_t length = strlen(spelling);
    const Source *source = source_at(context, token->loc);
    bool is_written = !strncmp(source->bytes + (token->loc - source->start), spelling, length);
    return token->loc + (is_written ? (Loc)length : 0);
}
