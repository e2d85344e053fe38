/* The preprocessor's main loop, which builds the array of tokens. For a cache, it also describes
 * that array as seams and runs (see preprocess.h). */

#include "front/preprocess/preprocessor.h"
#include "front/preprocess/quick.h"
#include "front/preprocess/scan.h"

/* The result is the largest array of a compilation. Pages that are never written cost nothing, so
 * the array grows in long strides and is not cleared. */
void tokens_make_room(Preprocessor *p, uint32_t more, Loc loc)
{
    Tokens *tokens = &p->tokens;
    if (tokens->count + more <= tokens->capacity)
        return;
    LIMIT_CHECK(p->context, TOKENS, tokens->count + more, loc);
    tokens->capacity = MIN(MAX(8 * (tokens->count + more), 8192), MOST_TOKENS);
    Token *items = arena_allocate_raw(p->context, tokens->capacity * sizeof(Token));
    if (tokens->count)
        memcpy(items, tokens->items, tokens->count * sizeof(Token));
    if (tokens->items != p->token_area)
        arena_give_back(&p->context->arena, tokens->items, tokens->count * sizeof(Token));
    tokens->items = items;
}

/* The number of tokens before the latest seam. */
static uint32_t latest_seam(const Preprocessor *p)
{
    return p->seams.count ? VEC_LAST(&p->seams).end : 0;
}

/* Adds a run, unless it would be empty. */
static void add_run(Preprocessor *p, TokenRun run)
{
    if (run.end > (p->runs.count ? VEC_LAST(&p->runs).end : latest_seam(p)))
        VEC_PUSH(p->context, &p->runs, run);
}

void tokens_add_run(Preprocessor *p, uint32_t first, const Token *kept, Loc shift)
{
    assert(first >= latest_seam(p));
    add_run(p, (TokenRun){.end = first}); /* any tokens before the passage that no passage holds */
    add_run(p, (TokenRun){kept, p->tokens.count, shift});
}

void tokens_add_seam(Preprocessor *p)
{
    if (!p->passages || p->tokens.count == latest_seam(p))
        return;
    add_run(p, (TokenRun){.end = p->tokens.count});
    VEC_PUSH(p->context, &p->seams,
             (Seam){p->tokens.count, VEC_LAST(&p->inputs).source->start, p->modes.warnings_key,
                    p->runs});
    p->runs = (TokenRuns){0};
}

/* The hot loop. Most tokens go from the file to the result unchanged, so this copies them directly.
 * It returns the first that it cannot copy: a `#`, a macro's name, a stray character, the end of
 * the file, or one for which the result has no room. */
static Token copy_plain_tokens(Preprocessor *p)
{
    Lexer *lexer = current_lexer(p);
    QuickLexer quick = quick_begin(lexer);
    Token *next = p->tokens.items + p->tokens.count, *end = p->tokens.items + p->tokens.capacity;
    Token token;
    for (;;) {
        if (!quick_next(&quick, false, &token)) {
            quick_end(&quick, lexer);
            token = lexer_scan(lexer, false);
            quick.cursor = lexer->cursor;
            quick.flags = lexer->flags;
            if (token.kind == SCAN_SPACE)
                continue;
        }
        if (token.kind == TOKEN_HASH || token.kind == TOKEN_END || token.kind == TOKEN_STRAY ||
            next == end || macro_find(p, token.text))
            break;
        token.flags |= p->modes.matrix_order;
        *next++ = token;
    }
    quick_end(&quick, lexer);
    p->tokens.count = (uint32_t)(next - p->tokens.items);
    return token;
}

static Token next_output_token(Preprocessor *p)
{
    if (!expand_is_idle(p)) {
        expand_copy_plain_tokens(p);
        return expand_next(p);
    }
    Token token = copy_plain_tokens(p);
    if (token.text)
        return expand_from(p, token);
    /* A token with no text may be a directive's `#` or the end of a file, which read_file_token
     * must see. */
    lexer_return_to(current_lexer(p), token);
    return expand_next(p);
}

/* The finished result. The unused end of its array goes back to the arena. */
static Tokens trimmed_tokens(const Preprocessor *p)
{
    Tokens all = p->tokens;
    if (all.items != p->token_area)
        arena_give_back(&p->context->arena, all.items + all.count,
                        (all.capacity - all.count) * sizeof(Token));
    return (Tokens){all.items, all.count, all.count};
}

Preprocessed preprocess(Context *context, const LoadedFile *main_file, Loader loader,
                        PreprocessorCache cache)
{
    Preprocessor p = {.context = context,
                      .loader = loader,
                      .tokens = cache.token_area,
                      .passages = cache.passages,
                      .token_area = cache.token_area.items,
                      .scratch.context = context};
    VEC_RESERVE(context, &p.argument_tokens, 64);
    VEC_RESERVE(context, &p.replacements, 64);
    if (context->lasting) /* room for the names of earlier compilations, and some new ones */
        VEC_RESERVE(context, &p.bindings, context->lasting->context.names.last_id + 256);
    include_enter(&p, include_add_file(&p, main_file), NO_LOC);
    predefine_macros(&p);
    passage_begin(&p);

    for (Token token = expand_next(&p);; token = next_output_token(&p)) {
        tokens_make_room(&p, 1, token.loc);
        if (token.kind == TOKEN_STRAY) {
            report_stray(context, &token);
            continue;
        }
        token.flags |= p.modes.matrix_order;
        p.tokens.items[p.tokens.count++] = token;
        if (token.kind == TOKEN_END)
            break;
    }
    tokens_add_seam(&p);
    return (Preprocessed){trimmed_tokens(&p), p.stage_pragmas, p.seams, p.landmarks, p.pragmas};
}
