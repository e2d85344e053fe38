/* Runs the preprocessor over a main file. */

#include "front/preprocess/preprocessor.h"
#include "front/preprocess/quick.h"
#include "front/preprocess/scan.h"

/* This is the largest array of a compilation. Pages that are never written cost nothing, so it
 * grows in long strides and is not cleared. */
void tokens_make_room(Preprocessor *p, uint32_t more, Loc loc)
{
    Tokens *tokens = &p->tokens;
    if (tokens->count + more <= tokens->capacity)
        return;
    LIMIT_CHECK(p->context, TOKENS, tokens->count + more, loc);
    tokens->capacity = MIN(MAX(8 * (tokens->count + more), 8192), MOST_TOKENS);
    arena_expect(p->context, tokens->capacity * sizeof(Token));
    Token *items = arena_allocate_raw(p->context, tokens->capacity * sizeof(Token));
    if (tokens->count)
        memcpy(items, tokens->items, tokens->count * sizeof(Token));
    if (tokens->items != p->room)
        arena_give_back(&p->context->arena, tokens->items, tokens->count * sizeof(Token));
    tokens->items = items;
}

static uint32_t latest_seam(const Preprocessor *p)
{
    return p->seams.count ? VEC_LAST(&p->seams).end : 0;
}

static void stretch_to(Preprocessor *p, Stretch stretch)
{
    if (stretch.end > (p->stretches.count ? VEC_LAST(&p->stretches).end : latest_seam(p)))
        VEC_PUSH(p->context, &p->stretches, stretch);
}

void tokens_add_stretch(Preprocessor *p, uint32_t first, const Token *kept, Loc shift)
{
    assert(first >= latest_seam(p));
    stretch_to(p, (Stretch){.end = first});
    stretch_to(p, (Stretch){kept, p->tokens.count, shift});
}

void tokens_add_seam(Preprocessor *p)
{
    if (!p->passages || p->tokens.count == latest_seam(p))
        return;
    stretch_to(p, (Stretch){.end = p->tokens.count});
    VEC_PUSH(
        p->context, &p->seams,
        (Seam){p->tokens.count, VEC_LAST(&p->inputs).source->start, warnings_key(p), p->stretches});
    p->stretches = (Stretches){0};
}

/* Most tokens go from the file to the parser as they are. This takes a run of those, and returns
 * the first that needs thought. */
static Token copy_plain_tokens(Preprocessor *p)
{
    Lexer *lexer = current_lexer(p);
    Quick quick = quick_begin(lexer);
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
        token.flags |= p->packing;
        *next++ = token;
    }
    quick_end(&quick, lexer);
    p->tokens.count = (uint32_t)(next - p->tokens.items);
    return token;
}

static Token next_to_hand_on(Preprocessor *p)
{
    if (!expand_is_idle(p)) {
        expand_copy_plain_tokens(p);
        return expand_next(p);
    }
    Token token = copy_plain_tokens(p);
    if (token.text)
        return expand_from(p, token);
    lexer_return_to(current_lexer(p), token);
    return expand_next(p);
}

static Tokens trimmed_tokens(const Preprocessor *p)
{
    Tokens all = p->tokens;
    if (all.items != p->room)
        arena_give_back(&p->context->arena, all.items + all.count,
                        (all.capacity - all.count) * sizeof(Token));
    return (Tokens){all.items, all.count, all.count};
}

Preprocessed preprocess(Context *context, const LoadedFile *main_file, Loader loader, Reuse reuse)
{
    Preprocessor p = {.context = context,
                      .loader = loader,
                      .tokens = reuse.room,
                      .passages = reuse.passages,
                      .room = reuse.room.items,
                      .scratch.context = context};
    VEC_RESERVE(context, &p.work, 64);
    VEC_RESERVE(context, &p.results, 64);
    if (context->lasting) /* the names of all the earlier compilations, and some */
        VEC_RESERVE(context, &p.bindings, context->lasting->context.names.last_id + 256);
    include_enter(&p, include_add_file(&p, main_file), NO_LOC);
    predefine_macros(&p);
    passage_begin(&p);

    for (Token token = expand_next(&p);; token = next_to_hand_on(&p)) {
        tokens_make_room(&p, 1, token.loc);
        if (token.kind == TOKEN_STRAY) {
            report_stray(context, &token);
            continue;
        }
        token.flags |= p.packing;
        p.tokens.items[p.tokens.count++] = token;
        if (token.kind == TOKEN_END)
            return (Preprocessed){trimmed_tokens(&p), p.stage_pragmas, p.seams, p.landmarks,
                                  p.pragmas};
    }
}
