/* Memoizes the expansion of macro arguments. Libraries in the style of Boost.Preprocessor compute
 * by expanding arguments, and expand the same few thousands of times.
 *
 * Only an argument whose tokens all come from macro bodies is memoized, because then its result
 * holds no Loc that is particular to one use. That result depends only on the argument's tokens and
 * on its premises: for each name met while expanding it, which macro the name has, and whether that
 * macro is being expanded already. A memo is reused when its tokens are equal and its premises
 * hold.
 *
 * Recording has a cost, so an argument is recorded only when it hashes to its slot twice in a
 * row. */

#include "front/preprocess/expand.h"

/* The size of the hash table; the most tokens in an argument; the most memos that are tried in a
 * slot; and the most tokens and names in all memos together. */
enum { SLOTS = 1 << 10, MOST_WRITTEN = 64, MOST_TRIED = 4, MOST_KEPT = 1 << 18 };

typedef struct {
    const Name *name;
    const Macro *macro;
    bool is_expanding;
} Premise;

typedef struct Memo {
    struct Memo *older; /* in its slot */
    TokenSpan written, expanded;
    const Premise *premises;
    uint32_t premise_count;
    /* The nesting of arguments at which the memo was recorded. It is not reused any deeper, where a
     * real expansion might pass the limit on that nesting. */
    uint32_t depth;
    WorkCounts counts;
} Memo;

typedef struct MemoSlot {
    Memo *newest;
    uint32_t hash; /* of the latest argument that hashed to this slot */
} MemoSlot;

static size_t span_bytes(TokenSpan span)
{
    return (size_t)(span.end - span.first) * sizeof(Token);
}

/* Returns zero for an argument that cannot be memoized. */
static uint32_t hash_argument(TokenSpan written)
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

static bool memo_applies(Preprocessor *p, const Memo *memo, TokenSpan written)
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
    return counts_are_within_limits(counts_add(p->counts, memo->counts));
}

static void note_name(Preprocessor *p, const Name *name)
{
    VEC_RESERVE(p->context, &p->bindings, name->id + 1);
    MacroBinding *binding = &p->bindings.items[name->id];
    if (!binding->is_in_memo)
        VEC_PUSH(p->context, &p->memos.names, name);
    binding->is_in_memo = true;
}

void memo_note(Preprocessor *p, TokenSpan tokens)
{
    for (const Token *token = tokens.first; token < tokens.end; token++) {
        if (token->text)
            note_name(p, token->text);
    }
}

/* Reuses a memo. An enclosing argument that is being recorded inherits the memo's premises. */
static TokenSpan recall(Preprocessor *p, const Memo *memo)
{
    p->counts = counts_add(p->counts, memo->counts);
    for (uint32_t i = 0; p->memos.is_recording && i < memo->premise_count; i++)
        note_name(p, memo->premises[i].name);
    return memo->expanded;
}

#ifndef NDEBUG
/* Expands the argument again, in silence, and compares the result with the memo. Memos for the
 * arguments inside it are trusted meanwhile, which keeps the check to one level of expansion. */
static bool agrees_with_expansion(Preprocessor *p, const Memo *memo, TokenSpan written,
                                  const Token *active, Loc loc)
{
    if (p->memos.is_verifying)
        return true;
    WorkCounts counts = p->counts;
    uint32_t outer_argument_tokens = p->argument_tokens.count, trial = diag_begin_trial(p->context);
    p->memos.is_verifying = true;
    TokenSpan expanded = expand_span(p, written, active, loc);
    p->memos.is_verifying = false;
    p->argument_tokens.count = outer_argument_tokens;
    p->counts = counts;
    return diag_end_trial(p->context, trial) &&
           span_bytes(expanded) == span_bytes(memo->expanded) &&
           !memcmp(expanded.first, memo->expanded.first, span_bytes(expanded));
}
#endif

static TokenSpan copy_span(Context *context, TokenSpan span)
{
    const Token *first = arena_copy(context, span.first, span_bytes(span));
    return (TokenSpan){first, first + (span.end - span.first)};
}

/* Turns the names that were met into premises. The expansion has ended, so each is bound as it was
 * at the start. False if one is a built-in macro, such as __LINE__, whose value varies. */
static bool collect_premises(Preprocessor *p, Memo *memo)
{
    Premise *premises = NEW_ARRAY(p->context, Premise, p->memos.names.count);
    bool is_repeatable = true;
    VEC_FOR (i, &p->memos.names) {
        const Name *name = p->memos.names.items[i];
        const Macro *macro = macro_find(p, name);
        MacroBinding *binding = &p->bindings.items[name->id];
        premises[i] = (Premise){name, macro, binding->is_expanding};
        binding->is_in_memo = false;
        is_repeatable &= !macro || macro_is_user_defined(macro);
    }
    memo->premises = premises;
    memo->premise_count = p->memos.names.count;
    return is_repeatable;
}

static TokenSpan expand_and_keep(Preprocessor *p, MemoSlot *slot, TokenSpan written,
                                 const Token *active, Loc loc)
{
    Memos *memos = &p->memos;
    WorkCounts before = p->counts;
    uint32_t raised = p->context->diagnostics.raised;
    memos->names.count = 0;
    memos->is_recording = true;
    memo_note(p, written);
    TokenSpan expanded = expand_span(p, written, active, loc);
    memos->is_recording = false;

    Memo memo = {slot->newest, .depth = p->depth, .counts = counts_subtract(p->counts, before)};
    memos->kept += MOST_WRITTEN + memos->names.count + (size_t)(expanded.end - expanded.first);
    if (collect_premises(p, &memo) && raised == p->context->diagnostics.raised &&
        memos->kept < MOST_KEPT) {
        memo.written = copy_span(p->context, written);
        memo.expanded = copy_span(p->context, expanded);
        slot->newest = arena_copy(p->context, &memo, sizeof memo);
    } else {
        slot->hash = 0; /* so that next time the arguments nested in it are recorded instead */
    }
    return expanded;
}

TokenSpan memo_expand(Preprocessor *p, TokenSpan written, const Token *active, Loc loc)
{
    Memos *memos = &p->memos;
    /* Carried spacing would go to the result's first token, and a memo does not record it. */
    uint32_t hash = p->modes.carried_flags ? 0 : hash_argument(written);
    if (!hash)
        return expand_span(p, written, active, loc);
    if (!memos->slots)
        memos->slots = NEW_ARRAY(p->context, MemoSlot, SLOTS);

    MemoSlot *slot = &memos->slots[hash % SLOTS];
    const Memo *memo = slot->newest;
    for (uint32_t i = 0; memo && i < MOST_TRIED; i++, memo = memo->older) {
        if (!memo_applies(p, memo, written))
            continue;
        assert(agrees_with_expansion(p, memo, written, active, loc));
        return recall(p, memo);
    }
    bool recurs = slot->hash == hash;
    slot->hash = hash;
    if (recurs && !memos->is_recording && !memos->is_verifying && memos->kept < MOST_KEPT)
        return expand_and_keep(p, slot, written, active, loc);
    return expand_span(p, written, active, loc);
}
