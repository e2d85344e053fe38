/* The life of a workspace, and the bound on its memory. When it has grown past its budget,
 * the next compilation starts it afresh. */

#include "front/resume/workspace.h"

#include "platform/platform.h"

/* Pages of the bench that are never touched cost nothing. */
enum {
    PREPROCESSING_BYTES = 4 << 20,
    FIRST_PARSING_BYTES = 16 << 20,
    MOST_PARSING_BYTES = 128 << 20,
    FIRST_TOKENS = 1 << 18,
    MOST_BENCH_TOKENS = 1 << 21,
};

/* The budget leaves room for several of the largest compilation so far. */
enum { LEAST_BUDGET = 4 << 20, MOST_BUDGET = 96 << 20, COMPILATIONS_IN_BUDGET = 12 };

static void *allocate(Allocator allocator, size_t size)
{
    return allocator.allocate(allocator.user, size);
}

static void release(Allocator allocator, void *memory)
{
    if (memory)
        allocator.release(allocator.user, memory);
}

static void forget_all(Workspace *w)
{
    arena_release(&w->lasting.context.arena);
    w->lasting = (Lasting){.context = {.arena.allocator = w->allocator, .lasting = &w->lasting}};
    w->shelves = NULL;
    w->stock = (Stock){0};
}

Workspace *workspace_create(Allocator allocator)
{
    if (!allocator.allocate)
        allocator = (Allocator){platform_allocate, platform_free, NULL};
    Workspace *w = allocate(allocator, sizeof *w);
    if (!w)
        return NULL;
    memset(w, 0, sizeof *w);
    w->allocator = allocator;
    w->wanted_parsing_bytes = FIRST_PARSING_BYTES;
    w->wanted_tokens = FIRST_TOKENS;
    forget_all(w);
    return w;
}

void workspace_destroy(Workspace *w)
{
    if (!w)
        return;
    arena_release(&w->lasting.context.arena);
    release(w->allocator, w->bench.block);
    release(w->allocator, w);
}

static bool make_bench(Workspace *w)
{
    size_t parsing_bytes = MIN(w->wanted_parsing_bytes, MOST_PARSING_BYTES);
    uint32_t tokens = MIN(w->wanted_tokens, MOST_BENCH_TOKENS);
    if (parsing_bytes == w->bench.parsing_bytes && tokens == w->bench.token_capacity)
        return true;
    forget_all(w);
    release(w->allocator, w->bench.block);
    w->bench = (Bench){0};
    char *block =
        allocate(w->allocator, PREPROCESSING_BYTES + parsing_bytes + tokens * sizeof(Token));
    if (!block)
        return false;
    w->bench = (Bench){.block = block,
                       .preprocessing = block,
                       .parsing = block + PREPROCESSING_BYTES,
                       .tokens = (Token *)(block + PREPROCESSING_BYTES + parsing_bytes),
                       .parsing_bytes = parsing_bytes,
                       .token_capacity = tokens};
    return true;
}

static bool is_worn_out(const Workspace *w)
{
    const Lasting *lasting = &w->lasting;
    size_t budget = MIN(LEAST_BUDGET + COMPILATIONS_IN_BUDGET * w->most_added, MOST_BUDGET);
    return lasting->is_spoiled || arena_used(&lasting->context.arena) > budget ||
           lasting->next_start > FIRST_EXPANDED_LOC - MOST_SOURCE_BYTES;
}

bool workspace_lend(Workspace *w, Context *context)
{
    if (context->names.count || context->sources.count || platform_exchange(&w->is_lent, true))
        return false;
    if (!make_bench(w)) {
        platform_exchange(&w->is_lent, false);
        return false;
    }
    if (is_worn_out(w))
        forget_all(w);
    w->total_when_lent = arena_used(&w->lasting.context.arena);
    immutable_release(&w->lasting.immutable, immutable_close(&w->lasting.immutable));
    w->lasting.immutable.allowance = 0;
    w->lasting.user = context;
    w->lasting.use_count++;
    w->lasting.inherited_names = w->lasting.context.names.count;
    context->lasting = &w->lasting;
    arena_continue_in(&context->arena, w->bench.preprocessing, PREPROCESSING_BYTES);
    return true;
}

void workspace_take_back(Workspace *w)
{
    size_t added = arena_used(&w->lasting.context.arena) - w->total_when_lent;
    w->most_added = MIN(MAX(w->most_added, added), MOST_BUDGET);
    platform_exchange(&w->is_lent, false);
}

Shelf *workspace_shelf(Workspace *w, const FrontOptions *options)
{
    Shelf *shelf = w->shelves;
    /* NOLINTNEXTLINE: padding that differs only loses a match */
    while (shelf && memcmp(&shelf->options, options, sizeof *options) != 0)
        shelf = shelf->next;
    if (!shelf) {
        shelf = NEW(&w->lasting.context, Shelf);
        memcpy(&shelf->options, options, sizeof *options);
        shelf->next = w->shelves;
        w->shelves = shelf;
    }
    return shelf;
}

Preprocessed resume_preprocess(Workspace *w, Context *context, const LoadedFile *main_file,
                               Loader loader)
{
    if (!w)
        return preprocess(context, main_file, loader, (Reuse){0});
    Reuse reuse = {&workspace_shelf(w, front_options(context))->passages,
                   {w->bench.tokens, 0, w->bench.token_capacity}};
    Preprocessed result = preprocess(context, main_file, loader, reuse);
    if (result.tokens.count > w->bench.token_capacity)
        w->wanted_tokens = 2 * result.tokens.count;
    return result;
}
