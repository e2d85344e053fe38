/* Does the preprocessing of a header once. A passage is the stretch of a file between two
 * directives that reach outside it, such as #include and #pragma, or a part of a long one. What it
 * comes to depends only on its text and on the macros that it looks up, so it is recorded with
 * those, and replayed in any later compilation where they are the same. The directives between
 * passages are always run: that is how files are found and asked for exactly as they would be
 * without a cache. */

#include "front/preprocess/preprocessor.h"

/* Where a compilation had a passage's tokens in the cache's room. */
typedef struct {
    const Token *first;
    Loc shift;
    uint32_t use; /* of the Lasting */
} Placement;

typedef struct Passage {
    struct Passage *other;  /* from the same place, under other macros */
    struct Passage *sequel; /* that came next, the last time */
    Loc start;
    Words absent;         /* the ids of the names that it found to be no macros, and had not set */
    Meanings reads;       /* the other names that it looked up before it set them */
    const Name *warnings; /* the pragmas under which it had nothing to report */
    uint16_t packing, carried_in;

    Meanings writes;
    Tokens tokens;
    Placement placement; /* the latest */
    VEC(Expansion) expansions;
    Loc first_expansion;
    Landmarks landmarks;
    VEC(Conditional) conditionals; /* of its file, that are open at its end */
    const Name *guard;
    Tally tally;
    uint32_t length;
    uint16_t carried_out;
} Passage;

static Loc next_expansion(const Context *context)
{
    return FIRST_EXPANDED_LOC + context->expansions.count;
}

static Placement placement_at(const Preprocessor *p, uint32_t index, Loc shift)
{
    const Token *first = p->tokens.items == p->room ? p->room + index : NULL;
    return (Placement){first, shift, p->context->lasting->use_count};
}

/* Replaying */

static Macro *macro_by_id(const Preprocessor *p, uint32_t id)
{
    return id < p->bindings.capacity ? p->bindings.items[id].macro : NULL;
}

/* Two main files, or two command lines, may define a macro in the same words. */
static bool still_holds(const Preprocessor *p, Meaning read)
{
    const Macro *then = read.macro, *now = macro_by_id(p, read.id);
    if (then == now || !now)
        return then == now;
    return then->kind == now->kind && then->length == now->length &&
           (!now->length || !memcmp(then->text, now->text, now->length));
}

/* A passage that would pass a limit is read again, so that the error is at the right place. */
static bool is_within_limits(const Preprocessor *p, const Passage *passage)
{
    return tally_is_within_limits(tally_add(p->tally, passage->tally)) &&
           p->tokens.count + passage->tokens.count <= MOST_TOKENS &&
           p->context->expansions.count + passage->expansions.count < MOST_EXPANSIONS;
}

/* What differs goes first, since it is the likeliest to differ next time. */
static bool has_same_macros(const Preprocessor *p, Passage *passage)
{
    Meaning *reads = passage->reads.items;
    VEC_FOR (i, &passage->reads) {
        Meaning read = reads[i];
        if (!still_holds(p, read)) {
            reads[i] = reads[0];
            reads[0] = read;
            return false;
        }
    }
    uint32_t *absent = passage->absent.items;
    VEC_FOR (i, &passage->absent) {
        uint32_t id = absent[i];
        if (macro_by_id(p, id)) {
            absent[i] = absent[0];
            absent[0] = id;
            return false;
        }
    }
    return true;
}

static bool fits(const Preprocessor *p, Passage *passage)
{
    return passage->packing == p->packing && passage->carried_in == p->carried_flags &&
           passage->warnings == warnings_key(p) && has_same_macros(p, passage) &&
           is_within_limits(p, passage);
}

static Passage *find_fitting(const Preprocessor *p, Loc start)
{
    Passage *passage = p->latest_passage ? p->latest_passage->sequel : NULL;
    if (passage && passage->start == start && fits(p, passage))
        return passage;
    passage = map_get(p->passages, MAP_KEY(start));
    while (passage && !fits(p, passage))
        passage = passage->other;
    return passage;
}

/* Replaying is mostly waiting for memory, so the next passage is guessed and sent for. What it
 * looks up and sets lies right after it. */
static void link_sequel(Preprocessor *p, Passage *passage)
{
    enum { USUAL_BYTES = 1024 };
    prefetch(passage->sequel, 0, USUAL_BYTES);
    if (p->latest_passage)
        p->latest_passage->sequel = passage;
    p->latest_passage = passage;
}

/* Where a definition has moved, what came from its body moves with it. */
static void follow_definitions(const Preprocessor *p, const Passage *passage, Expansion *copies)
{
    VEC_FOR (i, &passage->reads) {
        const Macro *then = passage->reads.items[i].macro;
        const Macro *now = macro_by_id(p, passage->reads.items[i].id);
        if (then->start == now->start)
            continue;
        VEC_FOR (k, &passage->expansions) {
            Loc offset = passage->expansions.items[k].spelling - then->start;
            if (offset < then->length)
                copies[k].spelling = now->start + offset;
        }
    }
}

static void replay_expansions(Preprocessor *p, const Passage *passage, Loc shift)
{
    Context *context = p->context;
    uint32_t first = context->expansions.count;
    VEC_RESERVE(context, &context->expansions, first + passage->expansions.count);
    VEC_FOR (i, &passage->expansions) {
        Expansion expansion = passage->expansions.items[i];
        expansion.outer = shift_expanded(expansion.outer, shift);
        context->expansions.items[context->expansions.count++] = expansion;
    }
    follow_definitions(p, passage, context->expansions.items + first);
}

/* Most often the last compilation has left them in the very place. */
static void replay_tokens(Preprocessor *p, Passage *passage, Loc shift)
{
    uint32_t first = p->tokens.count, count = passage->tokens.count;
    tokens_make_room(p, count, NO_LOC);
    p->tokens.count += count;
    p->context->lasting->replayed_tokens += count;
    tokens_add_stretch(p, first, passage->tokens.items, shift);

    Token *copies = p->tokens.items + first;
    Placement before = passage->placement;
    passage->placement = placement_at(p, first, shift);
    if (before.first == copies && before.shift == shift && before.use + 1 == passage->placement.use)
        return;
    memcpy(copies, passage->tokens.items, count * sizeof(Token));
    for (uint32_t i = 0; shift && i < count; i++)
        copies[i].loc = shift_expanded(copies[i].loc, shift);
}

static void replay(Preprocessor *p, Passage *passage)
{
    Loc shift =
        passage->expansions.count ? next_expansion(p->context) - passage->first_expansion : 0;
    replay_tokens(p, passage, shift);
    if (passage->expansions.count)
        replay_expansions(p, passage, shift);
    VEC_FOR (i, &passage->landmarks)
        VEC_PUSH(p->context, &p->landmarks, passage->landmarks.items[i]);
    VEC_FOR (i, &passage->writes) {
        Meaning write = passage->writes.items[i];
        VEC_RESERVE(p->context, &p->bindings, write.id + 1);
        p->bindings.items[write.id].macro = write.macro;
    }

    Input *input = &VEC_LAST(&p->inputs);
    p->conditionals.count = input->outer_conditionals;
    VEC_FOR (i, &passage->conditionals)
        VEC_PUSH(p->context, &p->conditionals, passage->conditionals.items[i]);
    if (passage->guard)
        input->file->guard = passage->guard;
    input->has_begun = true;
    input->lexer.cursor += passage->length;
    input->lexer.flags = TOKEN_STARTS_LINE;
    p->tally = tally_add(p->tally, passage->tally);
    p->carried_flags = passage->carried_out;
}

/* Recording */

void passage_note_read(Preprocessor *p, const Name *name)
{
    VEC_RESERVE(p->context, &p->bindings, name->id + 1);
    Binding *binding = &p->bindings.items[name->id];
    binding->noted_in = p->recording.number;
    VEC_PUSH(p->context, &p->recording.reads, (Meaning){name->id, binding->macro});
}

void passage_note_write(Preprocessor *p, const Name *name)
{
    Binding *binding = &p->bindings.items[name->id];
    binding->noted_in = p->recording.number;
    VEC_PUSH(p->context, &p->recording.writes, (Meaning){name->id, binding->macro});
}

void passage_give_up(Preprocessor *p)
{
    p->recording.number = 0;
}

/* Under #line, __LINE__ and __FILE__ depend on more than the text. */
static bool is_at_rest(const Preprocessor *p)
{
    return p->passages && !p->open_uses && !diag_failed(p->context) &&
           !VEC_LAST(&p->inputs).source->marks.count;
}

void passage_begin(Preprocessor *p)
{
    Loc start = p->recording.start = lexer_loc(current_lexer(p));
    if (!is_at_rest(p))
        return;
    Passage *passage = find_fitting(p, start);
    if (passage) {
        link_sequel(p, passage);
        replay(p, passage);
        return;
    }
    Recording *recording = &p->recording;
    if (!lasting_is_full(p->context->lasting))
        recording->number = ++recording->count;
    recording->reads.count = recording->writes.count = 0;
    recording->first_token = p->tokens.count;
    recording->first_expansion = p->context->expansions.count;
    recording->first_landmark = p->landmarks.count;
    recording->raised = p->context->diagnostics.raised;
    recording->tally = p->tally;
    recording->carried_flags = p->carried_flags;
}

/* Gives a vector a copy of another's items from `first` on. */
#define KEEP_REST(context, vector, from, first)                                              \
    ((vector)->count = (vector)->capacity = (from)->count - (first),                         \
     (vector)->items = arena_copy(context, (vector)->count ? (from)->items + (first) : NULL, \
                                  (vector)->count * sizeof *(from)->items))

static void keep_reads(Context *home, Passage *passage, const Meanings *reads)
{
    uint32_t macros = 0;
    VEC_FOR (i, reads)
        macros += reads->items[i].macro != NULL;
    VEC_RESERVE(home, &passage->reads, macros);
    VEC_RESERVE(home, &passage->absent, reads->count - macros);
    VEC_FOR (i, reads) {
        if (reads->items[i].macro)
            VEC_PUSH(home, &passage->reads, reads->items[i]);
        else
            VEC_PUSH(home, &passage->absent, reads->items[i].id);
    }
}

void passage_end(Preprocessor *p, Loc end)
{
    const Recording *recording = &p->recording;
    Context *context = p->context, *home = lasting_home(context);
    bool is_whole = recording->number && is_at_rest(p) &&
                    recording->raised == context->diagnostics.raised &&
                    context->expansions.count < MOST_EXPANSIONS;
    passage_give_up(p);
    if (!is_whole)
        return;

    const Input *input = &VEC_LAST(&p->inputs);
    Passage *passage = NEW(home, Passage);
    *passage = (Passage){.other = map_get(p->passages, MAP_KEY(recording->start)),
                         .start = recording->start,
                         .warnings = warnings_key(p),
                         .packing = p->packing,
                         .carried_in = recording->carried_flags,
                         .placement = placement_at(p, recording->first_token, 0),
                         .first_expansion = FIRST_EXPANDED_LOC + recording->first_expansion,
                         .guard = input->file->guard,
                         .tally = tally_subtract(p->tally, recording->tally),
                         .length = end - recording->start,
                         .carried_out = p->carried_flags};
    keep_reads(home, passage, &recording->reads);
    KEEP_REST(home, &passage->writes, &recording->writes, 0);
    KEEP_REST(home, &passage->conditionals, &p->conditionals, input->outer_conditionals);
    KEEP_REST(home, &passage->expansions, &context->expansions, recording->first_expansion);
    KEEP_REST(home, &passage->landmarks, &p->landmarks, recording->first_landmark);
    KEEP_REST(home, &passage->tokens, &p->tokens, recording->first_token);
    tokens_add_stretch(p, recording->first_token, passage->tokens.items, 0);
    map_put(home, p->passages, MAP_KEY(recording->start), passage);
    link_sequel(p, passage);
}

/* Where one macro differs, only the short passages that read it are done again. The directive
 * belongs to the next passage, so that it and all that it skips are replayed too. */
bool passage_cut_if_long(Preprocessor *p, Token hash)
{
    enum { LONG_BYTES = 2048 };
    if (!p->passages || hash.loc - p->recording.start <= LONG_BYTES)
        return false;
    passage_end(p, hash.loc);
    lexer_return_to(current_lexer(p), hash);
    passage_begin(p);
    return true;
}
