/* Does the parsing and checking of a header once. Between two declarations, all that the parser and
 * the checker know is in the arena, and follows from the options and the tokens so far. So a
 * snapshot is a copy of that memory, and any compilation that begins with the same tokens can go on
 * from it. Nothing here knows what the memory holds.
 *
 * Snapshots form a tree. Each has the tokens that follow its parent's, and shares with its parent
 * the pieces of memory that did not change. */

#include "parse/parse.h"
#include "resume/workspace.h"

/* Taking a snapshot costs about as much as checking this many tokens. */
enum { LEAST_TOKENS = 1000, PIECE_BYTES = 1024 };

typedef struct Snapshot {
    struct Snapshot *sibling, *children;
    const Seam *seams;                /* from its parent's last on */
    const Token *tokens;              /* up to its last seam */
    uint32_t seam_count, token_count; /* with those of its ancestors */

    const char **pieces;
    size_t size;
    Parser *parser;
    struct TypeTable *types;
    Diagnostics diagnostics;
} Snapshot;

typedef struct {
    Workspace *workspace;
    const Preprocessed *input;
    Snapshot *latest;   /* that was restored or taken; at first an empty root */
    size_t arena_total; /* which grows if something does not fit on the bench */
    Unit *unit;
} Parse;

static bool continues_with(const Snapshot *parent, const Snapshot *child, const Preprocessed *input)
{
    return child->seam_count <= input->seams.count &&
           !memcmp(child->seams, input->seams.items + parent->seam_count,
                   (child->seam_count - parent->seam_count) * sizeof(Seam)) &&
           !memcmp(child->tokens, input->tokens.items + parent->token_count,
                   (child->token_count - parent->token_count) * sizeof(Token)) &&
           parse_may_pause_at(&input->tokens.items[child->token_count]);
}

/* The snapshot that has the most of the input behind it. */
static Snapshot *find_furthest(Snapshot *root, const Preprocessed *input)
{
    Snapshot *furthest = root;
    for (Snapshot *child = root->children; child;) {
        if (continues_with(furthest, child, input)) {
            furthest = child;
            child = child->children;
        } else {
            child = child->sibling;
        }
    }
    return furthest;
}

static size_t piece_count(size_t size)
{
    return (size + PIECE_BYTES - 1) / PIECE_BYTES;
}

static Parser *restore(Context *context, const Parse *parse)
{
    const Snapshot *snapshot = parse->latest;
    const Bench *bench = &parse->workspace->bench;
    for (size_t i = 0; i < piece_count(snapshot->size); i++)
        memcpy(bench->parsing + i * PIECE_BYTES, snapshot->pieces[i], PIECE_BYTES);
    arena_continue_in(&context->arena, bench->parsing + snapshot->size,
                      bench->parsing_bytes - snapshot->size);
    context->types = snapshot->types;
    context->diagnostics = snapshot->diagnostics;
    parse_move(snapshot->parser, context, parse->input->tokens);
    return snapshot->parser;
}

static const char **copy_memory(Context *home, const char *memory, size_t size,
                                const Snapshot *parent)
{
    const char **pieces = arena_allocate_raw(home, piece_count(size) * sizeof *pieces);
    for (size_t i = 0; i < piece_count(size); i++, memory += PIECE_BYTES) {
        bool is_same =
            i < piece_count(parent->size) && !memcmp(memory, parent->pieces[i], PIECE_BYTES);
        pieces[i] = is_same ? parent->pieces[i] : arena_copy(home, memory, PIECE_BYTES);
    }
    return pieces;
}

static void take(Context *context, Parse *parse, Parser *parser, uint32_t seam_count)
{
    Context *home = lasting_home(context);
    const Preprocessed *input = parse->input;
    const char *memory = parse->workspace->bench.parsing;
    Snapshot *parent = parse->latest, *snapshot = NEW(home, Snapshot);
    *snapshot = (Snapshot){.sibling = parent->children,
                           .seam_count = seam_count,
                           .token_count = input->seams.items[seam_count - 1].end,
                           .size = (size_t)(context->arena.next - memory),
                           .parser = parser,
                           .types = context->types,
                           .diagnostics = context->diagnostics};
    snapshot->seams = arena_copy(home, input->seams.items + parent->seam_count,
                                 (seam_count - parent->seam_count) * sizeof(Seam));
    snapshot->tokens = arena_copy(home, input->tokens.items + parent->token_count,
                                  (snapshot->token_count - parent->token_count) * sizeof(Token));
    snapshot->pieces = copy_memory(home, memory, snapshot->size, parent);
    parse->latest = parent->children = snapshot;
}

static bool is_on_bench(const Context *context, const Parse *parse)
{
    return context->arena.total == parse->arena_total;
}

static void parse_on_bench(Context *context, void *data)
{
    Parse *parse = data;
    Workspace *w = parse->workspace;
    const Preprocessed *input = parse->input;
    arena_continue_in(&context->arena, w->bench.parsing, w->bench.parsing_bytes);
    Parser *parser =
        parse->latest->parser ? restore(context, parse) : parse_begin(context, input->tokens);

    for (uint32_t i = parse->latest->seam_count; i < input->seams.count; i++) {
        context_poll(context);
        uint32_t end = input->seams.items[i].end;
        if (end - parse->latest->token_count >= LEAST_TOKENS && parse_up_to(parser, end) &&
            !diag_failed(context) && is_on_bench(context, parse) && !lasting_is_full(&w->lasting))
            take(context, parse, parser, i + 1);
    }
    if (!is_on_bench(context, parse))
        w->wanted_parsing_bytes = 2 * w->bench.parsing_bytes;
    parse->unit = parse_end(parser);
}

/* The diagnostics so far are this compilation's own, so they are kept out of its snapshots. */
static Unit *parse_with_snapshots(Workspace *w, Context *context, const Preprocessed *input)
{
    Shelf *shelf = workspace_shelf(w, context->options);
    if (!shelf->root)
        shelf->root = NEW(lasting_home(context), Snapshot);
    Parse parse = {w, input, find_furthest(shelf->root, input), context->arena.total, NULL};
    Diagnostics earlier = context->diagnostics;
    context->diagnostics = (Diagnostics){0};
    context->options = &shelf->options;
    bool is_done = context_guard(context, parse_on_bench, &parse);
    diag_put_before(context, earlier);
    if (!is_done)
        context_abandon(context);
    return parse.unit;
}

Unit *resume_parse(Workspace *w, Context *context, const Preprocessed *input)
{
    if (w && input->tokens.items == w->bench.tokens && !diag_failed(context))
        return parse_with_snapshots(w, context, input);
    Options *front = NEW(context, Options);
    *front = front_end_options(context->options);
    context->options = front;
    return parse_end(parse_begin(context, input->tokens));
}
