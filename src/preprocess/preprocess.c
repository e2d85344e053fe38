/* Runs the preprocessor over a main file. */

#include "preprocess/preprocessor.h"

#include <string.h>

/* This is the largest array of a compilation. Pages that are never written cost nothing, so it
 * grows in long strides and is not cleared. */
static void make_room(Context *context, Tokens *tokens, Loc loc)
{
    LIMIT_CHECK(context, TOKENS, tokens->count + 1, loc);
    tokens->capacity = MIN(MAX(8 * tokens->capacity, 1024), MOST_TOKENS);
    Token *items = arena_allocate_raw(context, tokens->capacity * sizeof(Token));
    if (tokens->count)
        memcpy(items, tokens->items, tokens->count * sizeof(Token));
    tokens->items = items;
}

/* Most tokens go from the file to the parser as they are. This takes a run of those, and leaves the
 * first that needs thought to be lexed again. */
static void copy_plain_tokens(Preprocessor *p, Tokens *tokens)
{
    Lexer *lexer = current_lexer(p);
    while (tokens->count < tokens->capacity) {
        Token token = lexer_next(lexer);
        if (token.kind == TOKEN_HASH || token.kind == TOKEN_END || token.kind == TOKEN_STRAY ||
            macro_find(p, token.text)) {
            lexer_return_to(lexer, token);
            return;
        }
        token.flags |= p->packing;
        tokens->items[tokens->count++] = token;
    }
}

Preprocessed preprocess(Context *context, const LoadedFile *main_file, Loader loader)
{
    Preprocessor p = {.context = context, .loader = loader, .scratch.context = context};
    VEC_RESERVE(context, &p.work, 64);
    VEC_RESERVE(context, &p.results, 64);
    include_enter(&p, include_add_file(&p, main_file), NO_LOC);
    predefine_macros(&p);

    Tokens tokens = {0};
    for (;;) {
        Token token = expand_next(&p);
        if (token.kind == TOKEN_STRAY) {
            report_stray(context, &token);
            continue;
        }
        token.flags |= p.packing;
        if (tokens.count == tokens.capacity)
            make_room(context, &tokens, token.loc);
        tokens.items[tokens.count++] = token;
        if (token.kind == TOKEN_END) {
            pragmas_end(&p);
            return (Preprocessed){tokens, p.stage_pragmas};
        }
        if (expand_is_idle(&p))
            copy_plain_tokens(&p, &tokens);
    }
}
