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
    PREPROCESSING_BYTES = 4 << 20,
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

/* Allocates the work area, or replaces it if a larger one is wanted. Snapshots point into the old
 * area, so replacing it discards all saved work. False if there is no memory. */
static bool prepare_area(Workspace *w)
{
    size_t parsing_bytes = MIN(w->wanted_parsing_bytes, MOST_PARSING_BYTES);
    uint32_t tokens = MIN(w->wanted_tokens, MOST_AREA_TOKENS);
    if (parsing_bytes == w->area.parsing_bytes && tokens == w->area.token_capacity)
        return true;
    reset(w);
    release(w->allocator, w->area.block);
    w->area = (WorkArea){0};
    char *block =
        allocate(w->allocator, PREPROCESSING_BYTES + parsing_bytes + tokens * sizeof(Token));
    if (!block)
        return false;
    w->area = (WorkArea){.block = block,
                         .preprocessing = block,
                         .parsing = block + PREPROCESSING_BYTES,
                         .tokens = (Token *)(block + PREPROCESSING_BYTES + parsing_bytes),
                         .parsing_bytes = parsing_bytes,
                         .token_capacity = tokens};
    return true;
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
