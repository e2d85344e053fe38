/* Adds help to a syntax error that comes from a construct of C++ that HLSL lacks. The tokens around
 * the error are matched against a table. */
#include "front/parse/parser.h"

enum { MOST_FORM_TOKENS = 5 };

/* A row's tokens end at the first TOKEN_END. */
static const struct {
    uint8_t tokens[MOST_FORM_TOKENS];
    uint8_t passed; /* how many of them lie before the error */
    const char *help;
} forms[] = {
    {{TOKEN_STAR}, 0, "HLSL has no pointers"},
    {{TOKEN_AMPERSAND}, 0, "HLSL has no references, and takes no addresses"},
    {{TOKEN_LEFT_BRACE, TOKEN_DOT}, 1, "HLSL's lists name no members; give the values in order"},
    {{TOKEN_NUMERIC_TYPE, TOKEN_IDENTIFIER, TOKEN_COLON, TOKEN_IDENTIFIER, TOKEN_RIGHT_PAREN},
     4,
     "HLSL has no 'for' over a range; count with an index"},
    {{TOKEN_IDENTIFIER, TOKEN_IDENTIFIER, TOKEN_COLON, TOKEN_IDENTIFIER, TOKEN_RIGHT_PAREN},
     4,
     "HLSL has no 'for' over a range; count with an index"},
    {{TOKEN_LEFT_BRACKET, TOKEN_RIGHT_BRACKET, TOKEN_LEFT_PAREN}, 0, "HLSL has no lambdas"},
    {{TOKEN_LEFT_BRACKET, TOKEN_AMPERSAND}, 0, "HLSL has no lambdas"},
    {{TOKEN_LEFT_BRACKET, TOKEN_EQUAL}, 0, "HLSL has no lambdas"},
    {{TOKEN_TILDE, TOKEN_IDENTIFIER, TOKEN_LEFT_PAREN}, 0, "HLSL has no destructors"},
    {{TOKEN_COMMA, TOKEN_ELLIPSIS, TOKEN_RIGHT_PAREN}, 1, "HLSL has no variable argument lists"},
    {{TOKEN_EXTERN, TOKEN_STRING}, 1, "HLSL has no linkage; keep this under '#ifdef __cplusplus'"},
};

/* The input ends with a TOKEN_END, which no row goes past. */
static bool starts_with(const Token *token, const uint8_t *kinds)
{
    for (uint32_t i = 0; i < MOST_FORM_TOKENS && kinds[i] != TOKEN_END; i++) {
        if (token[i].kind != kinds[i])
            return false;
    }
    return true;
}

void explain_foreign_form(Parser *p)
{
    const Token *token = p->now.at.token;
    for (uint32_t i = 0; i < COUNT_OF(forms); i++) {
        if (token - p->tokens >= forms[i].passed &&
            starts_with(token - forms[i].passed, forms[i].tokens)) {
            diag_help(p->context, "%s", forms[i].help);
            return;
        }
    }
}
