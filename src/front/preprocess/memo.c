/* Expands a recurring argument once. Macro libraries compute by expanding arguments, and ask the
 * same questions thousands of times. An argument that came wholly from the bodies of macros holds
 * no place of the author's, so its expansion follows from its tokens and from what the names that
 * turn up on the way mean. A memo keeps those with the result. */

#include "front/preprocess/expand.h"

enum { SLOTS = 1 << 10, MOST_WRITTEN = 64, MOST_TRIED = 4, MOST_KEPT = 1 << 18 };

typedef struct {
    const Name *name;
    const Macro *macro;
    bool is_expanding;
} Premise;

typedef struct Memo {
    struct Memo *older; /* in its slot */
    Span written, expanded;
    const Premise *premises;
    uint32_t premise_count;
    uint32_t depth; /* up to which it is known to pass no limit */
    Tally tally;
} Memo;

typedef struct MemoSlot {
    Memo *newest;
    uint32_t hash; /* of the latest argument that came here */
} MemoSlot;

static size_t span_bytes(Span span)
{
    return (size_t)(span.end - span.first) * sizeof(Token);
}

/* Zero for an argument that can have no memo. */
static uint32_t hash_argument(Span written)
{
    uint32_t hash = 0;
    if (written.end - written.first > MOST_WRITTEN)
        return 0;
    for (const Token *token = written.first; token < written.end; token++) {
        if (!(token->flags & TOKEN_IS_IN_BODY))
            return 0;
        hash = hash * 31 + token->loc + (token->text ? token->text->hash : 0);
    }
    return hash_combine(0, hash);
}

static bool fits(Preprocessor *p, const Memo *memo, Span written)
{
    if (span_bytes(memo->written) != span_bytes(written) || p->depth > memo->depth ||
        memcmp(memo->written.first, written.first, span_bytes(written)) != 0)
        return false;
    for (uint32_t i = 0; i < memo->premise_count; i++) {
        const Premise *premise = &memo->premises[i];
        if (macro_find(p, premise->name) != premise->macro ||
            p->bindings.items[premise->name->id].is_expanding != premise->is_expanding)
            return false;
    }
    return tally_is_within_limits(tally_add(p->tally, memo->tally));
}

static void note_name(Preprocessor *p, const Name *name)
{
    VEC_RESERVE(p->context, &p->bindings, name->id + 1);
    Binding *binding = &p->bindings.items[name->id];
    if (!binding->is_in_memo)
        VEC_PUSH(p->context, &p->memos.names, name);
    binding->is_in_memo = true;
}

void memo_note(Preprocessor *p, Span tokens)
{
    for (const Token *token = tokens.first; token < tokens.end; token++) {
        if (token->text)
            note_name(p, token->text);
    }
}

static Span recall(Preprocessor *p, const Memo *memo)
{
    p->tally = tally_add(p->tally, memo->tally);
    for (uint32_t i = 0; p->memos.is_noting && i < memo->premise_count; i++)
        note_name(p, memo->premises[i].name);
    return memo->expanded;
}

static Span copy_span(Context *context, Span span)
{
    const Token *first = arena_copy(context, span.first, span_bytes(span));
    return (Span){first, first + (span.end - span.first)};
}

/* The names mean again what they did at the start. False if one is built in, like __LINE__. */
static bool state_premises(Preprocessor *p, Memo *memo)
{
    Premise *premises = NEW_ARRAY(p->context, Premise, p->memos.names.count);
    bool are_enough = true;
    VEC_FOR (i, &p->memos.names) {
        const Name *name = p->memos.names.items[i];
        const Macro *macro = macro_find(p, name);
        Binding *binding = &p->bindings.items[name->id];
        premises[i] = (Premise){name, macro, binding->is_expanding};
        binding->is_in_memo = false;
        are_enough &= !macro || macro_is_written(macro);
    }
    memo->premises = premises;
    memo->premise_count = p->memos.names.count;
    return are_enough;
}

static Span expand_and_keep(Preprocessor *p, MemoSlot *slot, Span written, const Token *active,
                            Loc loc)
{
    Memos *memos = &p->memos;
    Tally before = p->tally;
    uint32_t raised = p->context->diagnostics.raised;
    memos->names.count = 0;
    memos->is_noting = true;
    memo_note(p, written);
    Span expanded = expand_span(p, written, active, loc);
    memos->is_noting = false;

    Memo memo = {slot->newest, .depth = p->depth, .tally = tally_subtract(p->tally, before)};
    memos->kept += MOST_WRITTEN + memos->names.count + (size_t)(expanded.end - expanded.first);
    if (state_premises(p, &memo) && raised == p->context->diagnostics.raised &&
        memos->kept < MOST_KEPT) {
        memo.written = copy_span(p->context, written);
        memo.expanded = copy_span(p->context, expanded);
        slot->newest = arena_copy(p->context, &memo, sizeof memo);
    } else {
        slot->hash = 0; /* so that next time the arguments inside it have their turn */
    }
    return expanded;
}

Span memo_expand(Preprocessor *p, Span written, const Token *active, Loc loc)
{
    Memos *memos = &p->memos;
    uint32_t hash = p->carried_flags ? 0 : hash_argument(written);
    if (!hash)
        return expand_span(p, written, active, loc);
    if (!memos->slots)
        memos->slots = NEW_ARRAY(p->context, MemoSlot, SLOTS);

    MemoSlot *slot = &memos->slots[hash % SLOTS];
    const Memo *memo = slot->newest;
    for (uint32_t i = 0; memo && i < MOST_TRIED; i++, memo = memo->older) {
        if (fits(p, memo, written))
            return recall(p, memo);
    }
    bool recurs = slot->hash == hash;
    slot->hash = hash;
    if (recurs && !memos->is_noting && memos->kept < MOST_KEPT)
        return expand_and_keep(p, slot, written, active, loc);
    return expand_span(p, written, active, loc);
}
