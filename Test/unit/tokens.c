/* The scanner's rules agree with tokens.def, and split numbers as HLSL does. */
#include "check.h"
#include "preprocess/scan.h"

#include <string.h>

static bool scans_as(const char *text, int kind, size_t length)
{
    const char *end;
    return scan(text, &end) == kind && end == text + length;
}

int main(void)
{
    for (TokenKind kind = TOKEN_FIRST_PUNCTUATOR; kind < TOKEN_KIND_COUNT; kind++) {
        const char *spelling = token_kind_spelling(kind);
        CHECK(scans_as(spelling, kind, strlen(spelling)));
        CHECK(token_is_word(&(Token){.kind = kind}) == (spelling[0] >= 'a' && spelling[0] <= 'z'));
    }

    CHECK(scans_as("min16float4x3 ", TOKEN_NUMERIC_TYPE, 13));
    CHECK(scans_as("float5", TOKEN_IDENTIFIER, 6));
    CHECK(scans_as("iffy", TOKEN_IDENTIFIER, 4));

    CHECK(scans_as("1.xx", TOKEN_NUMBER, 1));
    CHECK(scans_as("1..rr", TOKEN_NUMBER, 2));
    CHECK(scans_as("1.5f.xxx", TOKEN_NUMBER, 4));
    CHECK(scans_as(".5e-3h-1", TOKEN_NUMBER, 6));
    CHECK(scans_as("0x1e+2", TOKEN_NUMBER, 4));
    CHECK(scans_as("0x1.8p-2f", TOKEN_NUMBER, 9));
    CHECK(scans_as("1.#INF;", TOKEN_NUMBER, 6));
    return check_status();
}
