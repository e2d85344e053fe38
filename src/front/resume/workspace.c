/* A workspace is the part of a cache in which compilations run and leave work for later ones. Saved
 * snapshots are raw memory, full of pointers, so every compilation must run at the same addresses,
 * and only one at a time. This file creates a workspace, lends it, runs the preprocessor in it, and
 * bounds its memory.
 *
 * Names, file texts and passages are never freed one by one. Instead, once they exceed a budget,
 * the next compilation resets the whole workspace and begins to fill it again. */

#include "front/resume/workspace.h"

#include "platform/platform.h"

/* The sizes of the work area. PARSING_BYTES are the arena of the parser and the checker. They can
 * be generous, because the system backs only the pages that are touched. */
enum {
    HEAD_BYTES = 1 << 20,
    PREPROCESSING_BYTES = 3 << 20,
    INITIAL_PARSING_BYTES = 16 << 20,
    MOST_PARSING_BYTES = 128 << 20,
    INITIAL_TOKENS = 1 << 18,
    MOST_AREA_TOKENS = 1 << 21,
};

/* The budget for the lasting memory grows with the most that one compilation has added to it, so
 * that a project with large headers is not reset all the time. */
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

static void reset(Workspace *w)
{
    arena_release(&w->lasting.context.arena);
    w->lasting = (Lasting){.context = {.arena.allocator = w->allocator, .lasting = &w->lasting}};
    if (w->area.block)
        arena_begin_in(&w->lasting.context.arena, w->area.lasting_head, HEAD_BYTES);
    w->partitions = NULL;
    w->pool = (PagePool){0};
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
    w->wanted_parsing_bytes = INITIAL_PARSING_BYTES;
    w->wanted_tokens = INITIAL_TOKENS;
    reset(w);
    return w;
}

void workspace_destroy(Workspace *w)
{
    if (!w)
        return;
    arena_release(&w->lasting.context.arena);
    release(w->allocator, w->area.block);
    release(w->allocator, w);
}

/* The system clears a whole huge page when any of it is first touched, which takes as long as
 * compiling a small shader. So a head shares its page with the start of the part after it, and
 * small shaders touch only two pages:
 *
 *     | preprocessing_head, tokens ... | preprocessing ... | lasting_head, parsing ... |
 *
 * The result is all zero if there is no memory. */
static WorkArea new_area(Allocator allocator, size_t parsing_bytes, uint32_t tokens)
{
    size_t size =
        2 * (size_t)HEAD_BYTES + tokens * sizeof(Token) + PREPROCESSING_BYTES + parsing_bytes;
    WorkArea area = {allocate(allocator, size), .parsing_bytes = parsing_bytes,
                     .token_capacity = tokens};
    if (!area.block)
        return (WorkArea){0};
    area.preprocessing_head = area.block;
    area.tokens = (Token *)(area.preprocessing_head + HEAD_BYTES);
    area.preprocessing = (char *)(area.tokens + tokens);
    area.lasting_head = area.preprocessing + PREPROCESSING_BYTES;
    area.parsing = area.lasting_head + HEAD_BYTES;
    return area;
}

/* Allocates the work area, or replaces it if a larger one is wanted. Snapshots point into the old
 * area, so replacing it discards all saved work. False if there is no memory. */
static bool prepare_area(Workspace *w)
{
    size_t parsing_bytes = MIN(w->wanted_parsing_bytes, MOST_PARSING_BYTES);
    uint32_t tokens = MIN(w->wanted_tokens, MOST_AREA_TOKENS);
    if (parsing_bytes == w->area.parsing_bytes && tokens == w->area.token_capacity)
        return true;
    release(w->allocator, w->area.block);
    w->area = new_area(w->allocator, parsing_bytes, tokens);
    reset(w);
    return w->area.block;
}

/* Whether the saved work is unsafe to use, is over its budget, or leaves too few Locs for the
 * sources of another compilation. */
static bool needs_reset(const Workspace *w)
{
    const Lasting *lasting = &w->lasting;
    size_t budget = MIN(LEAST_BUDGET + COMPILATIONS_IN_BUDGET * w->most_added, MOST_BUDGET);
    return lasting->is_tainted || arena_used(&lasting->context.arena) > budget ||
           lasting->next_source_loc > FIRST_EXPANDED_LOC - MOST_SOURCE_BYTES;
}

/* Frees the immutable memory that the previous compilation took after its last snapshot, which
 * nothing points to. No more may be taken until snapshot.c, as parsing starts, sets an allowance.
 */
static void drop_unowned_slabs(ImmutableMemory *immutable)
{
    immutable_release(immutable, immutable_close(immutable));
    immutable->allowance = 0;
}

bool workspace_lend(Workspace *w, Context *context)
{
    /* Names and Locs that the Context has made already would clash with the workspace's. */
    if (context->names.count || context->sources.count || platform_exchange(&w->is_lent, true))
        return false;
    if (!prepare_area(w)) {
        platform_exchange(&w->is_lent, false);
        return false;
    }
    if (needs_reset(w))
        reset(w);
    w->used_when_lent = arena_used(&w->lasting.context.arena);
    drop_unowned_slabs(&w->lasting.immutable);
    w->lasting.borrower = context;
    w->lasting.job_number++;
    w->lasting.inherited_name_count = w->lasting.context.names.count;
    context->lasting = &w->lasting;
    arena_continue_in(&context->arena, w->area.preprocessing, PREPROCESSING_BYTES);
    arena_detour(&context->arena, w->area.preprocessing_head, HEAD_BYTES);
    return true;
}

void workspace_take_back(Workspace *w)
{
    size_t added = arena_used(&w->lasting.context.arena) - w->used_when_lent;
    w->most_added = MIN(MAX(w->most_added, added), MOST_BUDGET);
    platform_exchange(&w->is_lent, false);
}

Partition *workspace_partition(Workspace *w, const FrontOptions *options)
{
    Partition *partition = w->partitions;
    /* NOLINTNEXTLINE: if the structs' padding differs, we merely miss a match */
    while (partition && memcmp(&partition->options, options, sizeof *options) != 0)
        partition = partition->next;
    if (!partition) {
        partition = NEW(&w->lasting.context, Partition);
        memcpy(&partition->options, options, sizeof *options);
        partition->next = w->partitions;
        w->partitions = partition;
    }
    return partition;
}

Preprocessed resume_preprocess(Workspace *w, Context *context, const LoadedFile *main_file,
                               Loader loader)
{
    if (!w)
        return preprocess(context, main_file, loader, (PreprocessorCache){0});
    PreprocessorCache cache = {&workspace_partition(w, front_options(context))->passages,
                               {.items = w->area.tokens, .capacity = w->area.token_capacity}};
    Preprocessed result = preprocess(context, main_file, loader, cache);
    if (result.tokens.count > w->area.token_capacity)
        w->wanted_tokens = 2 * result.tokens.count;
    return result;
}
