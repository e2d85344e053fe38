/* Parses and checks a shared header once, by saving and restoring the checker's memory.
 *
 * Between two top-level declarations, all the state of the parser and the checker is in the arena,
 * and depends only on the FrontOptions and the tokens so far. A snapshot is a raw copy of the arena
 * at such a point. Any later compilation that begins with the same tokens can copy it back, to the
 * same address, and parse on from there. Nothing here knows what the memory holds.
 *
 * Snapshots form a trie, whose edges are sequences of tokens. Say that three shaders begin so:
 *
 *     a.hlsl: common.h lighting.h ...
 *     b.hlsl: common.h lighting.h ...
 *     c.hlsl: common.h sky.h ...
 *
 *     root --common.h--> [S1] --lighting.h--> [S2] --rest of a.hlsl--> ( )
 *                          |                    `----rest of b.hlsl--> ( )
 *                          `----sky.h, rest of c.hlsl--> ( )
 *
 * a.hlsl leaves only a leaf, ( ), which records its tokens and holds no memory. b.hlsl follows that
 * edge and leaves it after lighting.h. Such a point is a fork: the prefix has now been seen twice,
 * so b.hlsl takes the snapshot S2 there and splits the edge. c.hlsl takes S1 in the same way. A
 * fourth shader with both headers restores S2, and parses only its own code. On a long run of new
 * tokens, a speculative snapshot is also taken now and then, in case another shader follows.
 *
 * An edge can end only at a seam (see preprocess.h), which is mostly the start or the end of a
 * file, and only if the parser could pause there, between declarations and with no error. The last
 * seam is past the end of the input, so a snapshot there holds the finished unit, with the
 * instances of its templates. That serves the jobs for the other entry points of a file.
 *
 * Two things keep snapshots small. The copy is cut into pages, and a snapshot shares with its
 * parent each page that did not change. And what the checker put in immutable memory (see
 * lasting.h) is not copied at all: the snapshot takes those slabs over where they are. */

#include "front/check/check.h"
#include "front/parse/parse.h"
#include "front/resume/workspace.h"

/* Distances in tokens from the previous snapshot: the least that makes a fork worth a snapshot, and
 * that after which a speculative one is taken. */
enum { LEAST_TOKENS_TO_FORK = 400, MOST_TOKENS_APART = 12000 };
/* Copying the state that a number of tokens led to is about this many times faster than checking
 * those tokens. */
enum { COPY_SPEEDUP = 30 };
/* The unit in which a snapshot shares memory with its parent. */
enum { PAGE_BYTES = 1024 };
/* The page faults of fresh memory can cost more than a snapshot saves, so the pool is small, and
 * old snapshots are evicted to refill it. Its size is LEAST_PAGES plus a multiple of the largest
 * snapshot. Speculative snapshots are seldom used, so their eviction starts at a lower multiple. */
enum { LEAST_PAGES = 2048, SPECULATIVE_MULTIPLE = 5, FULL_MULTIPLE = 6 };

typedef struct SnapshotPage {
    struct SnapshotPage *next; /* in its snapshot's `own_pages`, or in the pool's free list */
    char bytes[PAGE_BYTES];
} SnapshotPage;

/* A node of the trie. It is live if it holds a copy of memory, and then `parser` is not null. */
typedef struct Snapshot {
    struct Snapshot *sibling, *children;
    uint32_t seam_count, token_count; /* its position, counted from the start of the input */
    /* The edge from its parent: the seams on it, each with the tokens that lead up to it. */
    const Seam *seams;
    const bool *could_pause; /* for each of those seams, whether a snapshot could be taken there */

    Parser *parser; /* null in the root, in a leaf that only records an edge, and after eviction */
    /* The copy of the arena's first `size` bytes. Pages that are not in `own_pages` belong to an
     * ancestor. */
    const char **pages;
    SnapshotPage *own_pages;
    struct Snapshot *older;   /* the next in the pool's list of live snapshots */
    uint32_t last_job;        /* the Lasting.job_number of the last compilation to reach it */
    bool is_speculative;      /* no second compilation has reached it yet */
    uint32_t reparsed_tokens; /* tokens parsed again between it and a fork that has no snapshot */
    size_t size;              /* in bytes, of the part of the arena that was in use */
    Slab *immutable;          /* the immutable memory that was allocated since its parent */
    uint32_t immutable_hash;  /* lets Debug builds assert that this memory never changes */
    /* The only state of the checker that is in the Context, and so outside the copy. */
    struct TypeTable *types;
    Diagnostics diagnostics;
} Snapshot;

/* One compilation's walk down the trie. */
typedef struct {
    Workspace *workspace;
    const Preprocessed *input;
    Snapshot *latest;        /* the last that was restored or taken; at first the root */
    Snapshot *closest_child; /* the child whose edge matches the input furthest, if any */
    /* Where the input leaves that edge, in seams from the start of the input. If no edge matches,
     * this is the position of the restored snapshot, so every later seam is past the fork. */
    uint32_t fork;
    bool *could_pause;  /* for each seam of the whole input; set as the parser passes it */
    size_t arena_total; /* the arena's total at the start; see fits_in_area */
} ResumedParse;

/* Finding a snapshot */

/* Whether the tokens of a recorded run, once their Locs are shifted, equal these. */
static bool has_tokens(TokenRun run, const Token *tokens, uint32_t count)
{
    if (!run.shift)
        return !memcmp(run.kept, tokens, count * sizeof(Token));
    for (uint32_t i = 0; i < count; i++) {
        const Token *kept = &run.kept[i], *token = &tokens[i];
        if (kept->kind != token->kind || kept->flags != token->flags || kept->text != token->text ||
            shift_expanded(kept->loc, run.shift) != token->loc)
            return false;
    }
    return true;
}

/* Whether the input's tokens from `start` up to a seam equal those recorded on an edge. Usually
 * both were replayed from the same passages, and then comparing the runs' pointers is enough: a
 * passage's run holds all its tokens, so two that end together also start together. A recorded run
 * always has a copy (see keep_seams), so it never equals a run whose `kept` is null. */
static bool matches_up_to_seam(const Token *tokens, uint32_t start, const Seam *seam,
                               const Seam *recorded)
{
    if (seam->end != recorded->end || seam->source_start != recorded->source_start ||
        seam->warnings_key != recorded->warnings_key)
        return false;
    VEC_FOR (i, &recorded->runs) {
        TokenRun expected = recorded->runs.items[i];
        /* The input may be cut into fewer runs, though into one at least. `actual` serves only the
         * shortcut, so a wrong partner merely means that the tokens are compared. */
        TokenRun actual = seam->runs.items[MIN(i, seam->runs.count - 1)];
        bool is_same = actual.kept == expected.kept && actual.end == expected.end &&
                       actual.shift == expected.shift;
        if (!is_same && !has_tokens(expected, tokens + start, expected.end - start))
            return false;
        start = expected.end;
    }
    return true;
}

/* How far the input follows the edge to a child: the number of seams, from the start of the input,
 * up to the last matching one at which parsing can pause. Pausing also depends on the token after
 * the seam, which may differ from the recorded compilation's, so that token is tested again. */
static uint32_t shared_seams(const Snapshot *parent, const Snapshot *child,
                             const Preprocessed *input)
{
    uint32_t shared = parent->seam_count, start = parent->token_count;
    for (uint32_t i = shared; i < MIN(child->seam_count, input->seams.count); i++) {
        const Seam *seam = &input->seams.items[i];
        if (!matches_up_to_seam(input->tokens.items, start, seam,
                                &child->seams[i - parent->seam_count]))
            break;
        start = seam->end;
        if (child->could_pause[i - parent->seam_count] && parse_may_pause_at(input->tokens, start))
            shared = i + 1;
    }
    return shared;
}

/* Descends to the deepest live snapshot whose tokens are a prefix of the input, and finds the fork:
 * the point at which the input leaves the best of the edges below that snapshot. */
static void find_deepest_match(ResumedParse *parse)
{
    for (Snapshot *child = parse->latest->children; child;) {
        uint32_t shared = shared_seams(parse->latest, child, parse->input);
        if (child->parser && shared == child->seam_count) {
            assert(child->immutable_hash == immutable_hash(child->immutable));
            child->last_job = parse->workspace->lasting.job_number;
            child->is_speculative = false;
            parse->latest = child;
            parse->closest_child = NULL;
            parse->fork = shared;
            child = child->children;
            continue;
        }
        if (shared > parse->fork) {
            parse->closest_child = child;
            parse->fork = shared;
        }
        child = child->sibling;
    }
}

/* Restoring, evicting and copying memory */

static size_t page_count(size_t size)
{
    return (size + PAGE_BYTES - 1) / PAGE_BYTES;
}

static Parser *restore_snapshot(Context *context, const ResumedParse *parse)
{
    const Snapshot *snapshot = parse->latest;
    const WorkArea *area = &parse->workspace->area;
    /* The previous compilation left most pages as they should be, and comparing a page is cheaper
     * than writing it. */
    for (size_t i = 0; i < page_count(snapshot->size); i++) {
        char *bytes = area->parsing + i * PAGE_BYTES;
        if (memcmp(bytes, snapshot->pages[i], PAGE_BYTES) != 0)
            memcpy(bytes, snapshot->pages[i], PAGE_BYTES);
    }
    arena_continue_in(&context->arena, area->parsing + snapshot->size,
                      area->parsing_bytes - snapshot->size);
    context->lasting->resumed_tokens += snapshot->token_count;
    context->types = snapshot->types;
    context->diagnostics = snapshot->diagnostics;
    parse_move(snapshot->parser, context, parse->input->tokens);
    return snapshot->parser;
}

static bool has_live_child(const Snapshot *snapshot)
{
    const Snapshot *child = snapshot->children;
    while (child && !child->parser)
        child = child->sibling;
    return child;
}

/* Returns the pages of the least recently used snapshot to the pool. One with a live child is never
 * chosen, since the child shares its pages. Of those last used by the same job, the oldest goes.
 * The victim stays in the trie as a leaf. The edges below it are dropped, because a search descends
 * only through live snapshots. */
static void evict_least_recent(Workspace *w, const Snapshot *spared, bool only_speculative)
{
    PagePool *pool = &w->pool;
    Snapshot **victim = NULL;
    for (Snapshot **link = &pool->newest; *link; link = &(*link)->older) {
        bool is_candidate = *link != spared && ((*link)->is_speculative || !only_speculative);
        if (is_candidate && (!victim || (*link)->last_job <= (*victim)->last_job) &&
            !has_live_child(*link))
            victim = link;
    }
    if (!victim)
        return;
    Snapshot *snapshot = *victim;
    *victim = snapshot->older;
    snapshot->parser = NULL;
    snapshot->children = NULL;
    immutable_release(&w->lasting.immutable, snapshot->immutable);
    for (SnapshotPage *page = snapshot->own_pages, *next; page; page = next) {
        next = page->next;
        page->next = pool->free;
        pool->free = page;
    }
}

/* Whether no page is free, and the pool has grown to LEAST_PAGES plus this multiple of the largest
 * snapshot. */
static bool is_exhausted(const PagePool *pool, size_t multiple)
{
    return !pool->free && pool->allocated >= LEAST_PAGES + multiple * pool->largest;
}

/* `spared` must not be evicted, since it is the parent of the snapshot that is being taken. */
static SnapshotPage *new_page(Workspace *w, const Snapshot *spared)
{
    PagePool *pool = &w->pool;
    if (is_exhausted(pool, SPECULATIVE_MULTIPLE))
        evict_least_recent(w, spared, true);
    if (is_exhausted(pool, FULL_MULTIPLE))
        evict_least_recent(w, spared, false);
    SnapshotPage *page = pool->free;
    if (!page) {
        pool->allocated++;
        return arena_allocate_raw(&w->lasting.context, sizeof *page);
    }
    pool->free = page->next;
    return page;
}

/* Copies the arena into the snapshot, sharing each page that is the same in its parent. */
static void copy_memory(Workspace *w, Snapshot *snapshot, const Snapshot *parent)
{
    size_t count = page_count(snapshot->size);
    w->pool.largest = MAX(w->pool.largest, count);
    snapshot->pages = arena_allocate_raw(&w->lasting.context, count * sizeof *snapshot->pages);
    for (size_t i = 0; i < count; i++) {
        const char *bytes = w->area.parsing + i * PAGE_BYTES;
        if (i < page_count(parent->size) && !memcmp(bytes, parent->pages[i], PAGE_BYTES)) {
            snapshot->pages[i] = parent->pages[i];
            continue;
        }
        SnapshotPage *page = new_page(w, parent);
        page->next = snapshot->own_pages;
        snapshot->own_pages = page;
        snapshot->pages[i] = memcpy(page->bytes, bytes, PAGE_BYTES);
    }
    snapshot->last_job = w->lasting.job_number;
    snapshot->older = w->pool.newest;
    w->pool.newest = snapshot;
}

static void keep_immutable(Workspace *w, Snapshot *snapshot)
{
    snapshot->immutable = immutable_close(&w->lasting.immutable);
#ifndef NDEBUG
    snapshot->immutable_hash = immutable_hash(snapshot->immutable);
#endif
}

/* Growing the trie */

static uint32_t tokens_since_latest(const ResumedParse *parse, uint32_t seam_count)
{
    return parse->input->seams.items[seam_count - 1].end - parse->latest->token_count;
}

/* Copies the `count` seams that follow a snapshot into lasting memory. Tokens that a passage holds
 * are there already, so only the others are copied. */
static const Seam *keep_seams(Context *home, const Preprocessed *input, const Snapshot *parent,
                              uint32_t count)
{
    Seam *seams = arena_copy(home, input->seams.items + parent->seam_count, count * sizeof(Seam));
    for (uint32_t i = 0, start = parent->token_count; i < count; i++) {
        VEC_COPY(home, &seams[i].runs);
        VEC_FOR (k, &seams[i].runs) {
            TokenRun *run = &seams[i].runs.items[k];
            if (!run->kept)
                run->kept = arena_copy(home, input->tokens.items + start,
                                       (run->end - start) * sizeof(Token));
            start = run->end;
        }
    }
    return seams;
}

/* Records the input, from the latest snapshot up to `seam_count` seams, as the edge to a new
 * leaf. */
static Snapshot *add_edge(Context *home, const ResumedParse *parse, uint32_t seam_count)
{
    const Preprocessed *input = parse->input;
    Snapshot *parent = parse->latest, *child = NEW(home, Snapshot);
    uint32_t edge_length = seam_count - parent->seam_count;
    child->seams = keep_seams(home, input, parent, edge_length);
    child->could_pause =
        arena_copy(home, parse->could_pause + parent->seam_count, edge_length * sizeof(bool));
    child->seam_count = seam_count;
    child->token_count = input->seams.items[seam_count - 1].end;
    child->sibling = parent->children;
    return parent->children = child;
}

/* Splits the edge from `parent` to `child` at `between`, a new child of `parent` whose own edge
 * repeats the first part. `child` moves below it, and keeps only the rest. */
static void move_under(Snapshot *parent, Snapshot *child, Snapshot *between)
{
    Snapshot **link = &parent->children;
    while (*link != child)
        link = &(*link)->sibling;
    *link = child->sibling;
    child->seams += between->seam_count - parent->seam_count;
    child->could_pause += between->seam_count - parent->seam_count;
    child->sibling = NULL;
    between->children = child;
}

static void take_snapshot(Context *context, ResumedParse *parse, Parser *parser,
                          uint32_t seam_count)
{
    Context *home = lasting_home(context);
    const char *memory = parse->workspace->area.parsing;
    Snapshot *parent = parse->latest, *snapshot = add_edge(home, parse, seam_count);
    snapshot->size = (size_t)(context->arena.next - memory);
    copy_memory(parse->workspace, snapshot, parent);
    keep_immutable(parse->workspace, snapshot);
    snapshot->parser = parser;
    snapshot->types = context->types;
    snapshot->diagnostics = context->diagnostics;
    snapshot->is_speculative = seam_count != parse->fork;
    /* A fork that lies beyond the parent is on the edge to closest_child, so that child exists. */
    if (!snapshot->is_speculative)
        move_under(parent, parse->closest_child, snapshot);
    parse->latest = snapshot;
}

/* A finished unit is kept if the whole input has come twice. It is also kept at once if another job
 * is likely to compile another of its entries, unless it is long enough to be costly to copy, and
 * to have speculative snapshots on the way. */
static bool is_worth_keeping_unit(const ResumedParse *parse, const Unit *unit)
{
    uint32_t tokens = parse->input->tokens.count;
    return parse->fork == parse->input->seams.count ||
           (tokens >= LEAST_TOKENS_TO_FORK && tokens < MOST_TOKENS_APART &&
            check_has_several_entries(unit));
}

/* Before the fork, a recorded edge goes on, so a snapshot would be premature. Past it, one is
 * speculative. At the fork, one is taken when the parsing that it would have saved, summed over the
 * compilations so far, has cost as much as the copy will. The copy is of the whole arena, whose
 * size is estimated by the number of tokens from the start of the input to the latest snapshot. */
static bool is_worth_taking(ResumedParse *parse, Parser *parser, uint32_t seam_count)
{
    Snapshot *latest = parse->latest;
    uint32_t tokens = tokens_since_latest(parse, seam_count);
    if (seam_count == parse->input->seams.count)
        return is_worth_keeping_unit(parse, parse_end(parser));
    if (seam_count > parse->fork)
        return tokens >= MOST_TOKENS_APART;
    if (seam_count < parse->fork || tokens < LEAST_TOKENS_TO_FORK)
        return false;
    latest->reparsed_tokens += tokens;
    if (latest->reparsed_tokens < latest->token_count / COPY_SPEEDUP)
        return false;
    latest->reparsed_tokens = 0;
    return true;
}

/* Parsing */

/* An arena that overflows the work area takes a chunk from its allocator, which raises its total. A
 * snapshot would miss that chunk, so none may be taken afterwards. */
static bool fits_in_area(const Context *context, const ResumedParse *parse)
{
    return context->arena.total == parse->arena_total;
}

/* Parses from the latest snapshot to the end, a seam at a time, taking snapshots on the way. */
static Unit *parse_in_area(Context *context, ResumedParse *parse)
{
    Workspace *w = parse->workspace;
    const Seams *seams = &parse->input->seams;
    arena_continue_in(&context->arena, w->area.parsing, w->area.parsing_bytes);
    /* Immutable slabs outlive the job, so one job may take no more of them than the area holds.
     * Past that allowance, allocate_immutable uses the arena. */
    w->lasting.immutable.allowance = w->area.parsing_bytes;
    Parser *parser = parse->latest->parser ? restore_snapshot(context, parse)
                                           : parse_begin(context, parse->input->tokens);

    uint32_t last_pause = 0;
    for (uint32_t i = parse->latest->seam_count; i < seams->count; i++) {
        context_poll(context);
        parse->could_pause[i] = parse_up_to(parser, seams->items[i].end) && !diag_failed(context) &&
                                fits_in_area(context, parse) && !lasting_is_full(&w->lasting);
        if (parse->could_pause[i])
            last_pause = i + 1;
        if (parse->could_pause[i] && is_worth_taking(parse, parser, i + 1))
            take_snapshot(context, parse, parser, i + 1);
    }
    /* Record the new tokens, so that a later compilation can find its fork among them. */
    if (last_pause > MAX(parse->fork, parse->latest->seam_count) &&
        seams->items[last_pause - 1].end >= LEAST_TOKENS_TO_FORK)
        add_edge(lasting_home(context), parse, last_pause);
    if (!fits_in_area(context, parse))
        w->wanted_parsing_bytes = 2 * w->area.parsing_bytes;
    return parse_end(parser);
}

static Unit *parse_with_snapshots(Workspace *w, Context *context, const Preprocessed *input)
{
    /* A restore would overwrite earlier diagnostics, so the caller has set them aside. */
    assert(!context->diagnostics.list.count);
    Partition *partition = workspace_partition(w, front_options(context));
    if (!partition->root)
        partition->root = NEW(lasting_home(context), Snapshot);
    ResumedParse parse = {.workspace = w, .input = input, .latest = partition->root};
    parse.could_pause = NEW_ARRAY(context, bool, input->seams.count);
    parse.arena_total = context->arena.total;
    find_deepest_match(&parse);
    return parse_in_area(context, &parse);
}

Unit *resume_parse(Workspace *w, Context *context, const Preprocessed *input)
{
    /* Tokens that overflowed the work area are not at the address that snapshots point to. */
    if (w && input->tokens.items == w->area.tokens)
        return parse_with_snapshots(w, context, input);
    return parse_end(parse_begin(context, input->tokens));
}
