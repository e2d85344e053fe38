/* What the preprocessor hands to the parser. */
#pragma once

#include "base/context.h"

typedef enum {
    TOKEN_END,
    TOKEN_IDENTIFIER,
    TOKEN_NUMERIC_TYPE, /* an identifier spelt like `float`, `uint16_t3` or `min16float4x4` */
    TOKEN_NUMBER,       /* a preprocessing number, or `1.#INF`; `1.xx` is `1`, `.` and `xx` */
    TOKEN_STRING,       /* the text has its quotes and escapes */
    TOKEN_CHARACTER,
    TOKEN_STRAY, /* no token of HLSL; the preprocessor reports those that it does not skip */
#define PUNCTUATOR(id, spelling) TOKEN_##id,
#define KEYWORD(id, spelling) TOKEN_##id,
#include "front/preprocess/tokens.def"
#undef PUNCTUATOR
#undef KEYWORD
    TOKEN_KIND_COUNT
} TokenKind;

enum {
    TOKEN_STARTS_LINE = 1 << 0,
    TOKEN_FOLLOWS_SPACE = 1 << 1,
    TOKEN_PACKS_ROWS = 1 << 2,    /* under #pragma pack_matrix(row_major) */
    TOKEN_PACKS_COLUMNS = 1 << 3, /* under #pragma pack_matrix(column_major) */
    TOKEN_NEVER_EXPANDS = 1 << 4, /* a macro's name, met inside its own expansion */
    /* The token is from a macro's body, and its Loc is still in that body. No token of the result
     * has this flag. */
    TOKEN_IS_IN_BODY = 1 << 5,
};

typedef struct {
    uint16_t kind, flags;
    Loc loc;          /* for a token from a macro's body, that of an Expansion */
    const Name *text; /* null for punctuators and TOKEN_END */
} Token;

typedef VEC(Token) Tokens;

const char *token_spelling(const Token *token);
/* For "expected ...": a punctuator or keyword as it is spelt, or a word such as "identifier". */
const char *token_kind_spelling(TokenKind kind);
bool token_kind_is_punctuator(TokenKind kind);
bool token_kind_is_keyword(TokenKind kind);
/* An identifier, a numeric type's name or a keyword. */
bool token_is_word(const Token *token);
/* Whether it is `;` or a brace. */
bool token_ends_statement(const Token *token);
/* The Loc just after the token. If the file does not spell the token there, as when a macro made
 * it, the token's own Loc. */
Loc token_end(Context *context, const Token *token);
