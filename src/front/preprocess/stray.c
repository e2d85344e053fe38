/* Names the characters that word processors, web pages and input methods leave in code. */

#include "front/preprocess/lexer.h"

#include <string.h>

typedef struct {
    const char *bytes, *name, *replacement;
} Lookalike;

/* UTF-8, and then the same characters in Windows-1252. */
static const Lookalike lookalikes[] = {
    {"\xC2\xA0", "a no-break space", " "},
    {"\xC2\xAD", "a soft hyphen", ""},
    {"\xC3\x97", "a multiplication sign", "*"},
    {"\xC3\xB7", "a division sign", "/"},
    {"\xE2\x80\x82", "an en space", " "},
    {"\xE2\x80\x83", "an em space", " "},
    {"\xE2\x80\x89", "a thin space", " "},
    {"\xE2\x80\x8B", "a zero-width space", ""},
    {"\xE2\x80\x93", "an en dash", "-"},
    {"\xE2\x80\x94", "an em dash", "-"},
    {"\xE2\x80\x98", "a curly quote", "'"},
    {"\xE2\x80\x99", "a curly quote", "'"},
    {"\xE2\x80\x9C", "a curly quote", "\""},
    {"\xE2\x80\x9D", "a curly quote", "\""},
    {"\xE2\x80\xA6", "an ellipsis", "..."},
    {"\xE2\x80\xAF", "a narrow no-break space", " "},
    {"\xE2\x88\x92", "a minus sign", "-"},
    {"\xE3\x80\x80", "an ideographic space", " "},
    {"\xEF\xBC\x88", "a full-width parenthesis", "("},
    {"\xEF\xBC\x89", "a full-width parenthesis", ")"},
    {"\xEF\xBC\x8C", "a full-width comma", ","},
    {"\xEF\xBC\x9A", "a full-width colon", ":"},
    {"\xEF\xBC\x9B", "a full-width semicolon", ";"},
    {"\xA0", "a no-break space", " "},
    {"\x91", "a curly quote", "'"},
    {"\x92", "a curly quote", "'"},
    {"\x93", "a curly quote", "\""},
    {"\x94", "a curly quote", "\""},
    {"\x96", "an en dash", "-"},
};

static void report_lookalike(Context *context, Loc loc, const Lookalike *lookalike)
{
    diag_error(context, loc, "%s is not allowed in code", lookalike->name);
    if (lookalike->replacement[0] == '\0')
        diag_help(context, "delete it");
    else if (lookalike->replacement[0] == ' ')
        diag_help(context, "replace it with an ordinary space");
    else
        diag_help(context, "replace it with %s", lookalike->replacement);
    diag_fix(context, loc, lookalike->bytes, lookalike->replacement);
}

void report_stray(Context *context, const Token *token)
{
    const char *text = token->text->text;
    for (uint32_t i = 0; i < COUNT_OF(lookalikes); i++) {
        if (strcmp(text, lookalikes[i].bytes) == 0) {
            report_lookalike(context, token->loc, &lookalikes[i]);
            return;
        }
    }

    unsigned char first = (unsigned char)text[0];
    if (first == '\0') {
        diag_error(context, token->loc, "the file holds a zero byte, so it is not text");
        diag_help(context, "save it as UTF-8, or as UTF-16 with a byte-order mark");
        context_abandon(context);
    }
    if (first == '"' || first == '\'')
        diag_error(context, token->loc, "this quote is not closed on its line");
    else if (token->text->length > 1 || (first > ' ' && first <= '~'))
        diag_error(context, token->loc, "'%s' is not allowed in code", text);
    else
        diag_error(context, token->loc, "the byte 0x%02X is not allowed in code", first);
}
