/* The scanner's rules agree with tokens.def, and split numbers as HLSL does. */
#include "check.h"
#include "front/preprocess/quick.h"
#include "front/preprocess/scan.h"

#include <string.h>

static bool scans_as(const char *text, int kind, size_t length)
{
    const char *end;
    return scan(text, &end) == kind && end == text + length;
}

/* Whatever the lexer takes without the scanner, the scanner would have taken so too. */
static void compare_short_cut(Context *context, void *data)
{
    static const char *const starts[] = {"", "a", "1", "1.", "float", "a2345678", "1e", "."};
    uint32_t *taken = data;
    for (uint32_t i = 0; i < COUNT_OF(starts) * 128 * 256; i++) {
        char text[40] = {0};
        size_t length = strlen(strcpy(text, starts[i / (128 * 256)])); /* NOLINT: it fits */
        text[length] = (char)(i / 256 % 128);
        text[length + 1] = (char)(i % 256);
        text[length + 2] = '\x80';
        Source source = {.bytes = text, .length = sizeof text - 1, .start = 1};
        Lexer lexer = lexer_start(context, &source), again = lexer;
        if (strstr(text, "/*"))
            continue;
        lexer_next(&lexer); /* so that its word is known */

        QuickLexer quick = quick_begin(&again);
        Token token;
        if (!quick_next(&quick, false, &token))
            continue;
        const char *start = text + token.loc - 1;
        CHECK(scans_as(start, token.kind, (size_t)(quick.cursor - start)));
        CHECK(strncmp(start, token_spelling(&token), (size_t)(quick.cursor - start)) == 0);
        ++*taken;
    }
}

int main(void)
{
    Context context = {0};
    uint32_t taken = 0;
    CHECK(context_guard(&context, compare_short_cut, &taken) && taken > 100000);
    arena_release(&context.arena);

    for (TokenKind kind = 0; kind < TOKEN_KIND_COUNT; kind++) {
        if (!token_kind_is_punctuator(kind) && !token_kind_is_keyword(kind))
            continue;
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
