/* Does the parsing and checking of a header once. Between two declarations, all that the parser and
 * the checker know is in the arena, and follows from the options and the tokens so far. So a
 * snapshot is a copy of that memory, and any compilation that begins with the same tokens can go on
 * from it. Nothing here knows what the memory holds. What the checker has put in immutable memory
 * never changes, so it is only kept where it is.
 *
 * Snapshots form a tree, whose edges are the tokens between them. One is taken where a compilation
 * parts from an earlier one, and now and then, as a guess, on a long way that is new. It shares
 * with its parent the pieces of memory that did not change. */

#include "front/parse/parse.h"
#include "front/resume/workspace.h"

/* Tokens since the latest snapshot. */
enum { LEAST_TOKENS_TO_FORK = 400, MOST_TOKENS_APART = 12000 };
/* Taking one costs about as much as checking one in so many of all the tokens before it. */
enum { TOKENS_FOR_A_TOKEN = 30 };
/* Fresh pages can cost more than the work that they save, so pieces are soon used again: there are
 * only enough for a few of the largest snapshot. Most guesses come to nothing, and get fewer. */
enum { PIECE_BYTES = 1024, LEAST_PIECES = 2048, GUESSES_IN_STOCK = 5, SNAPSHOTS_IN_STOCK = 6 };

typedef struct Piece {
    struct Piece *next; /* of those that its snapshot made, or of the free ones */
    char bytes[PIECE_BYTES];
} Piece;

typedef struct Snapshot {
    struct Snapshot *sibling, *children;
    uint32_t seam_count, token_count; /* from the start of the input */
    /* The way from its parent. */
    const Seam *seams;
    const bool *could_pause; /* at each seam */

    Parser *parser; /* null in the root, and in a leaf that only remembers its way */
    const char **pieces;
    Piece *own_pieces;
    struct Snapshot *older; /* in the Stock */
    uint32_t last_use;
    bool is_guess;     /* only one compilation has come this way */
    uint32_t repeated; /* tokens after it that were checked again, for want of a later snapshot */
    size_t size;
    Slab *immutable;         /* what it added to that memory */
    uint32_t immutable_hash; /* so that Debug builds can see that it stays the same */
    struct TypeTable *types;
    Diagnostics diagnostics;
} Snapshot;

typedef struct {
    Workspace *workspace;
    const Preprocessed *input;
    Snapshot *latest; /* that was restored or taken; at first the root */
    Snapshot *rival;  /* its child whose way the input follows furthest, if any */
    uint32_t fork;    /* the number of seams after which the two part */
    bool *could_pause;
    size_t arena_total; /* which grows if something does not fit on the bench */
} Parse;

static bool has_tokens(Stretch stretch, const Token *tokens, uint32_t count)
{
    if (!stretch.shift)
        return !memcmp(stretch.kept, tokens, count * sizeof(Token));
    for (uint32_t i = 0; i < count; i++) {
        const Token *kept = &stretch.kept[i], *token = &tokens[i];
        if (kept->kind != token->kind || kept->flags != token->flags || kept->text != token->text ||
            shift_expanded(kept->loc, stretch.shift) != token->loc)
            return false;
    }
    return true;
}

/* Whether the input comes from `start` to a seam as a way does. Mostly it is by the same passages,
 * and no token need be read. */
static bool comes_alike(const Token *tokens, uint32_t start, const Seam *seam, const Seam *way)
{
    if (seam->end != way->end || seam->source != way->source || seam->warnings != way->warnings)
        return false;
    VEC_FOR (i, &way->stretches) {
        Stretch then = way->stretches.items[i];
        Stretch now = seam->stretches.items[MIN(i, seam->stretches.count - 1)];
        bool is_same = now.kept == then.kept && now.end == then.end && now.shift == then.shift;
        if (!is_same && !has_tokens(then, tokens + start, then.end - start))
            return false;
        start = then.end;
    }
    return true;
}

/* The number of seams up to the last pause that the input shares with the way to a child. */
static uint32_t shared_seams(const Snapshot *parent, const Snapshot *child,
                             const Preprocessed *input)
{
    uint32_t shared = parent->seam_count, start = parent->token_count;
    for (uint32_t i = shared; i < MIN(child->seam_count, input->seams.count); i++) {
        const Seam *seam = &input->seams.items[i];
        if (!comes_alike(input->tokens.items, start, seam, &child->seams[i - parent->seam_count]))
            break;
        start = seam->end;
        if (child->could_pause[i - parent->seam_count] &&
            parse_may_pause_at(&input->tokens.items[start]))
            shared = i + 1;
    }
    return shared;
}

/* Goes down the tree for as long as the input does. */
static void find_furthest(Parse *parse)
{
    for (Snapshot *child = parse->latest->children; child;) {
        uint32_t shared = shared_seams(parse->latest, child, parse->input);
        if (child->parser && shared == child->seam_count) {
            assert(child->immutable_hash == immutable_hash(child->immutable));
            child->last_use = parse->workspace->lasting.use_count;
            child->is_guess = false;
            parse->latest = child;
            parse->rival = NULL;
            parse->fork = shared;
            child = child->children;
            continue;
        }
        if (shared > parse->fork) {
            parse->rival = child;
            parse->fork = shared;
        }
        child = child->sibling;
    }
}

static size_t piece_count(size_t size)
{
    return (size + PIECE_BYTES - 1) / PIECE_BYTES;
}

static Parser *restore(Context *context, const Parse *parse)
{
    const Snapshot *snapshot = parse->latest;
    const Bench *bench = &parse->workspace->bench;
    /* Most pieces are still there, and reading one costs less than writing it. */
    for (size_t i = 0; i < piece_count(snapshot->size); i++) {
        char *bytes = bench->parsing + i * PIECE_BYTES;
        if (memcmp(bytes, snapshot->pieces[i], PIECE_BYTES) != 0)
            memcpy(bytes, snapshot->pieces[i], PIECE_BYTES);
    }
    arena_continue_in(&context->arena, bench->parsing + snapshot->size,
                      bench->parsing_bytes - snapshot->size);
    context->lasting->resumed_tokens += snapshot->token_count;
    context->types = snapshot->types;
    context->diagnostics = snapshot->diagnostics;
    parse_move(snapshot->parser, context, parse->input->tokens);
    return snapshot->parser;
}

static bool has_heirs(const Snapshot *snapshot)
{
    const Snapshot *child = snapshot->children;
    while (child && !child->parser)
        child = child->sibling;
    return child;
}

/* Frees the memory of the snapshot that has been unused for longest, unless others need it. */
static void drop_stalest(Workspace *w, const Snapshot *spared, bool must_be_guess)
{
    Stock *stock = &w->stock;
    Snapshot **stalest = NULL;
    for (Snapshot **link = &stock->newest; *link; link = &(*link)->older) {
        bool may_go = *link != spared && ((*link)->is_guess || !must_be_guess);
        if (may_go && (!stalest || (*link)->last_use <= (*stalest)->last_use) && !has_heirs(*link))
            stalest = link;
    }
    if (!stalest)
        return;
    Snapshot *snapshot = *stalest;
    *stalest = snapshot->older;
    snapshot->parser = NULL;
    snapshot->children = NULL;
    immutable_release(&w->lasting.immutable, snapshot->immutable);
    for (Piece *piece = snapshot->own_pieces, *next; piece; piece = next) {
        next = piece->next;
        piece->next = stock->free;
        stock->free = piece;
    }
}

static bool is_used_up(const Stock *stock, size_t snapshots)
{
    return !stock->free && stock->made >= LEAST_PIECES + snapshots * stock->largest;
}

static Piece *new_piece(Workspace *w, const Snapshot *spared)
{
    Stock *stock = &w->stock;
    if (is_used_up(stock, GUESSES_IN_STOCK))
        drop_stalest(w, spared, true);
    if (is_used_up(stock, SNAPSHOTS_IN_STOCK))
        drop_stalest(w, spared, false);
    Piece *piece = stock->free;
    if (!piece) {
        stock->made++;
        return arena_allocate_raw(&w->lasting.context, sizeof *piece);
    }
    stock->free = piece->next;
    return piece;
}

static void copy_memory(Workspace *w, Snapshot *snapshot, const Snapshot *parent)
{
    size_t count = piece_count(snapshot->size);
    w->stock.largest = MAX(w->stock.largest, count);
    snapshot->pieces = arena_allocate_raw(&w->lasting.context, count * sizeof *snapshot->pieces);
    for (size_t i = 0; i < count; i++) {
        const char *bytes = w->bench.parsing + i * PIECE_BYTES;
        if (i < piece_count(parent->size) && !memcmp(bytes, parent->pieces[i], PIECE_BYTES)) {
            snapshot->pieces[i] = parent->pieces[i];
            continue;
        }
        Piece *piece = new_piece(w, parent);
        piece->next = snapshot->own_pieces;
        snapshot->own_pieces = piece;
        snapshot->pieces[i] = memcpy(piece->bytes, bytes, PIECE_BYTES);
    }
    snapshot->last_use = w->lasting.use_count;
    snapshot->older = w->stock.newest;
    w->stock.newest = snapshot;
}

static void keep_immutable(Workspace *w, Snapshot *snapshot)
{
    snapshot->immutable = immutable_close(&w->lasting.immutable);
#ifndef NDEBUG
    snapshot->immutable_hash = immutable_hash(snapshot->immutable);
#endif
}

static uint32_t tokens_since_latest(const Parse *parse, uint32_t seam_count)
{
    return parse->input->seams.items[seam_count - 1].end - parse->latest->token_count;
}

/* Copies so many seams after a snapshot, and those of their tokens that no passage has. */
static const Seam *keep_seams(Context *home, const Preprocessed *input, const Snapshot *parent,
                              uint32_t count)
{
    Seam *seams = arena_copy(home, input->seams.items + parent->seam_count, count * sizeof(Seam));
    for (uint32_t i = 0, start = parent->token_count; i < count; i++) {
        VEC_COPY(home, &seams[i].stretches);
        VEC_FOR (k, &seams[i].stretches) {
            Stretch *stretch = &seams[i].stretches.items[k];
            if (!stretch->kept)
                stretch->kept = arena_copy(home, input->tokens.items + start,
                                           (stretch->end - start) * sizeof(Token));
            start = stretch->end;
        }
    }
    return seams;
}

/* Gives the latest snapshot a child, at the end of so many seams, that holds no memory yet. */
static Snapshot *add_way(Context *home, const Parse *parse, uint32_t seam_count)
{
    const Preprocessed *input = parse->input;
    Snapshot *parent = parse->latest, *child = NEW(home, Snapshot);
    uint32_t seams = seam_count - parent->seam_count;
    child->seams = keep_seams(home, input, parent, seams);
    child->could_pause = arena_copy(home, parse->could_pause + parent->seam_count, seams);
    child->seam_count = seam_count;
    child->token_count = input->seams.items[seam_count - 1].end;
    child->sibling = parent->children;
    return parent->children = child;
}

/* Moves a child of `parent` under a new snapshot that lies on the way to it. */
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

static void take(Context *context, Parse *parse, Parser *parser, uint32_t seam_count)
{
    Context *home = lasting_home(context);
    const char *memory = parse->workspace->bench.parsing;
    Snapshot *parent = parse->latest, *snapshot = add_way(home, parse, seam_count);
    snapshot->size = (size_t)(context->arena.next - memory);
    copy_memory(parse->workspace, snapshot, parent);
    keep_immutable(parse->workspace, snapshot);
    snapshot->parser = parser;
    snapshot->types = context->types;
    snapshot->diagnostics = context->diagnostics;
    snapshot->is_guess = seam_count != parse->fork;
    if (!snapshot->is_guess)
        move_under(parent, parse->rival, snapshot);
    parse->latest = snapshot;
}

/* A fork gets one once the lack of it has cost as much as taking it would. */
static bool is_worth_taking(Parse *parse, uint32_t seam_count)
{
    Snapshot *latest = parse->latest;
    uint32_t tokens = tokens_since_latest(parse, seam_count);
    if (seam_count != parse->fork || tokens < LEAST_TOKENS_TO_FORK)
        return seam_count > parse->fork && tokens >= MOST_TOKENS_APART;
    latest->repeated += tokens;
    if (latest->repeated < latest->token_count / TOKENS_FOR_A_TOKEN)
        return false;
    latest->repeated = 0;
    return true;
}

static bool is_on_bench(const Context *context, const Parse *parse)
{
    return context->arena.total == parse->arena_total;
}

static Unit *parse_on_bench(Context *context, Parse *parse)
{
    Workspace *w = parse->workspace;
    const Seams *seams = &parse->input->seams;
    arena_continue_in(&context->arena, w->bench.parsing, w->bench.parsing_bytes);
    w->lasting.immutable.allowance = w->bench.parsing_bytes;
    Parser *parser = parse->latest->parser ? restore(context, parse)
                                           : parse_begin(context, parse->input->tokens);

    uint32_t last_pause = 0;
    for (uint32_t i = parse->latest->seam_count; i < seams->count; i++) {
        context_poll(context);
        parse->could_pause[i] = parse_up_to(parser, seams->items[i].end) && !diag_failed(context) &&
                                is_on_bench(context, parse) && !lasting_is_full(&w->lasting);
        if (parse->could_pause[i])
            last_pause = i + 1;
        if (parse->could_pause[i] && is_worth_taking(parse, i + 1))
            take(context, parse, parser, i + 1);
    }
    if (last_pause > parse->fork && tokens_since_latest(parse, last_pause) >= LEAST_TOKENS_TO_FORK)
        add_way(lasting_home(context), parse, last_pause);
    if (!is_on_bench(context, parse))
        w->wanted_parsing_bytes = 2 * w->bench.parsing_bytes;
    return parse_end(parser);
}

static Unit *parse_with_snapshots(Workspace *w, Context *context, const Preprocessed *input)
{
    assert(!context->diagnostics.list.count);
    Shelf *shelf = workspace_shelf(w, front_options(context));
    if (!shelf->root)
        shelf->root = NEW(lasting_home(context), Snapshot);
    Parse parse = {.workspace = w, .input = input, .latest = shelf->root};
    parse.could_pause = NEW_ARRAY(context, bool, input->seams.count);
    parse.arena_total = context->arena.total;
    find_furthest(&parse);
    return parse_on_bench(context, &parse);
}

Unit *resume_parse(Workspace *w, Context *context, const Preprocessed *input)
{
    if (w && input->tokens.items == w->bench.tokens)
        return parse_with_snapshots(w, context, input);
    return parse_end(parse_begin(context, input->tokens));
}
