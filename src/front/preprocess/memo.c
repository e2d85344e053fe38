/* Memoizes uses of macros. Libraries in the style of Boost.Preprocessor compute by expanding, so
 * one use takes a hundred others, and the same few recur with the same arguments.
 *
 * A use is recorded while it is expanded as usual. Its result is all that reaches its Destination
 * until its frame is popped. If the frame is popped in search of another macro's arguments, the
 * result depends on what follows the use, and is not kept. Otherwise it depends only on the
 * arguments, the PreprocessorModes and the premises: for each name met on the way, which macro the
 * name has, and whether that macro is being expanded already.
 *
 * A memo holds no Loc that is particular to one use. A token of an argument that is not from a
 * macro's body has its index in the arguments in place of its Loc, and the chains of traced tokens
 * are counted from the link that names the macro. So here the second and later lines can share the
 * work of LIST, though each `T` is in another place:
 *
 *     #define DECLARE(name, types) void name(LIST(types));
 *     DECLARE(f, (T))
 *     DECLARE(g, (T))
 *
 * Recording has a cost, so a use is recorded only when it hashes to its slot twice in a row. */

#include "front/preprocess/expand.h"

/* The size of the hash table; the most tokens in a use's arguments; the most memos that are tried
 * in a slot; and the most tokens, links and names in all memos together. */
enum { SLOTS = 1 << 10, MOST_WRITTEN = 64, MOST_TRIED = 4, MOST_KEPT = 1 << 18 };

typedef struct {
    const Name *name;
    const Macro *macro;
    bool is_expanding;
} Premise;

typedef struct Memo {
    struct Memo *older; /* in its slot */
    const Name *name;
    const Tokens *destination;
    bool is_traced;
    /* The nesting of arguments at which the memo was recorded. It is not reused any deeper, where a
     * real expansion might pass the limit on that nesting. */
    uint32_t depth;
    PreprocessorModes modes;
    Tokens written;
    VEC(Premise) premises;

    /* The rest is what the use does. */
    Tokens result; /* a traced token has TOKEN_IS_IN_BODY here */
    VEC(Expansion) links;
    WorkCounts counts;
    uint16_t carried_flags;
} Memo;

typedef struct MemoSlot {
    Memo *newest;
    uint32_t hash; /* of the latest use that hashed to this slot */
} MemoSlot;

typedef struct MemoTable {
    MemoSlot slots[SLOTS];
    size_t kept; /* see MOST_KEPT */

    /* The recording that is under way. Only one use is recorded at a time. */
    Memo memo; /* its counts are those at the start */
    MemoSlot *slot;
    Token written[MOST_WRITTEN];
    VEC(const Name *) names; /* those met so far */
    uint32_t first_result, open_uses, raised;
    const Memo *expected; /* a Debug build is expanding the use again, to check this memo */
} MemoTable;

static bool is_in_body(const Token *token)
{
    return token->flags & TOKEN_IS_IN_BODY;
}

/* Reusing */

/* Returns zero for a use that cannot be memoized. A macro that is named outside any body would
 * begin a chain of its own. */
static uint32_t hash_use(Preprocessor *p, const MacroUse *use, TokenSpan written)
{
    uint32_t hash = use->name->hash;
    if (written.end - written.first > MOST_WRITTEN)
        return 0;
    for (const Token *token = written.first; token < written.end; token++) {
        if (!is_in_body(token) && macro_find(p, token->text))
            return 0;
        hash = hash * 31 + (is_in_body(token) ? token->loc : token->kind) +
               (token->text ? token->text->hash : 0);
    }
    return hash_combine(use_is_traced(use), hash);
}

/* The Loc that a token of a memo stands for, unless it is a traced one. */
static Loc loc_among(const Token *kept, const Token *written)
{
    return is_in_body(kept) ? kept->loc : written[kept->loc].loc;
}

static bool stands_for(const Token *kept, const Token *token, const Token *written)
{
    return kept->kind == token->kind && kept->flags == token->flags && kept->text == token->text &&
           loc_among(kept, written) == token->loc;
}

static bool has_same_arguments(const Memo *memo, TokenSpan written)
{
    if (memo->written.count != written.end - written.first)
        return false;
    VEC_FOR (i, &memo->written) {
        if (!stands_for(&memo->written.items[i], &written.first[i], written.first))
            return false;
    }
    return true;
}

static bool premises_hold(Preprocessor *p, const Memo *memo)
{
    VEC_FOR (i, &memo->premises) {
        const Premise *premise = &memo->premises.items[i];
        if (macro_find(p, premise->name) != premise->macro ||
            p->bindings.items[premise->name->id].is_expanding != premise->is_expanding)
            return false;
    }
    return true;
}

/* A use that would pass a limit is expanded, so that the error is at the right place. Each frame
 * may add a link before the memo's own. */
static bool is_within_limits(const Preprocessor *p, const Memo *memo)
{
    return counts_are_within_limits(counts_add(p->counts, memo->counts)) &&
           p->tokens.count + memo->result.count <= MOST_TOKENS &&
           p->context->expansions.count + p->frames.count + 1 + memo->links.count < MOST_EXPANSIONS;
}

static bool memo_applies(Preprocessor *p, const Memo *memo, const MacroUse *use, TokenSpan written)
{
    return memo->name == use->name && memo->destination == use->destination.tokens &&
           memo->is_traced == use_is_traced(use) && p->depth <= memo->depth &&
           !memcmp(&memo->modes, &p->modes, sizeof p->modes) && has_same_arguments(memo, written) &&
           premises_hold(p, memo) && is_within_limits(p, memo);
}

/* Adds the memo's links to the Context's expansions, and returns the Loc that they count from. */
static Loc recall_links(Preprocessor *p, const Memo *memo, const MacroUse *use)
{
    Loc root = expand_trace_use(p, use);
    VEC_FOR (i, &memo->links)
        source_expand(p->context, memo->links.items[i].spelling, root + memo->links.items[i].outer);
    return root;
}

static void note_name(Preprocessor *p, const Name *name)
{
    VEC_RESERVE(p->context, &p->bindings, name->id + 1);
    MacroBinding *binding = &p->bindings.items[name->id];
    if (!binding->is_in_memo)
        VEC_PUSH(p->context, &p->memos->names, name);
    binding->is_in_memo = true;
}

/* An enclosing use that is being recorded inherits the memo's premises. */
static void recall(Preprocessor *p, const Memo *memo, const MacroUse *use, TokenSpan arguments)
{
    Token written[MOST_WRITTEN]; /* the result may overwrite the arguments */
    VEC_FOR (i, &memo->written)
        written[i] = arguments.first[i];
    Loc root = memo->links.count ? recall_links(p, memo, use) : NO_LOC;

    Tokens *tokens = use->destination.tokens;
    p->argument_tokens.count = use->outer_argument_tokens;
    if (tokens == &p->tokens)
        tokens_make_room(p, memo->result.count, use->loc);
    else
        VEC_RESERVE(p->context, tokens, tokens->count + memo->result.count);
    VEC_FOR (i, &memo->result) {
        Token token = memo->result.items[i];
        token.loc = loc_among(&token, written);
        if (memo->is_traced && is_in_body(&token)) {
            token.loc += root;
            token.flags &= (uint16_t)~TOKEN_IS_IN_BODY;
        }
        tokens->items[tokens->count++] = token;
    }
    p->counts = counts_add(p->counts, memo->counts);
    p->modes.carried_flags = memo->carried_flags;
    for (uint32_t i = 0; p->is_recording_memo && i < memo->premises.count; i++)
        note_name(p, memo->premises.items[i].name);
}

/* Recording */

void memo_note(Preprocessor *p, TokenSpan tokens)
{
    for (const Token *token = tokens.first; token < tokens.end; token++) {
        if (token->text)
            note_name(p, token->text);
    }
}

static void begin_recording(Preprocessor *p, MacroUse *use, TokenSpan written, MemoSlot *slot,
                            const Memo *expected)
{
    MemoTable *table = p->memos;
    Tokens *tokens = use->destination.tokens;
    table->memo = (Memo){.name = use->name,
                         .destination = tokens,
                         .is_traced = use_is_traced(use),
                         .depth = p->depth,
                         .modes = p->modes,
                         .written.count = (uint32_t)(written.end - written.first),
                         .counts = p->counts};
    VEC_FOR (i, &table->memo.written)
        table->written[i] = written.first[i];
    table->slot = slot;
    table->names.count = 0;
    table->first_result = tokens == &p->tokens ? tokens->count : use->outer_argument_tokens;
    table->open_uses = p->open_uses;
    table->raised = p->context->diagnostics.raised;
    table->expected = expected;
    use->is_recorded = p->is_recording_memo = true;
    note_name(p, use->name);
    memo_note(p, written);
}

/* Ends the noting of names. False if one is a built-in macro, such as __LINE__, whose value varies.
 */
static bool are_names_repeatable(Preprocessor *p)
{
    bool is_repeatable = true;
    VEC_FOR (i, &p->memos->names) {
        const Name *name = p->memos->names.items[i];
        MacroBinding *binding = &p->bindings.items[name->id];
        binding->is_in_memo = false;
        is_repeatable &= !binding->macro || macro_is_user_defined(binding->macro);
    }
    return is_repeatable;
}

/* The use has ended, so each name is bound as it was at the start. */
static void keep_premises(Preprocessor *p, Memo *memo)
{
    VEC_RESERVE(p->context, &memo->premises, p->memos->names.count);
    VEC_FOR (i, &p->memos->names) {
        const Name *name = p->memos->names.items[i];
        const Macro *macro = macro_find(p, name);
        VEC_PUSH(p->context, &memo->premises,
                 (Premise){name, macro, p->bindings.items[name->id].is_expanding});
    }
}

/* Copies tokens into a memo. `root` is the link that names the use, if any token was traced. */
static Tokens keep_tokens(Preprocessor *p, const Token *first, uint32_t count, Loc root)
{
    Tokens kept = {arena_copy(p->context, first, count * sizeof(Token)), count, count};
    for (Token *token = kept.items; token < kept.items + count; token++) {
        if (root && token->loc > root) {
            token->loc -= root;
            token->flags |= TOKEN_IS_IN_BODY;
        } else if (!is_in_body(token)) {
            uint32_t index = 0;
            while (is_in_body(&p->memos->written[index]) ||
                   p->memos->written[index].loc != token->loc)
                index++;
            assert(index < p->memos->memo.written.count);
            token->loc = index;
        }
    }
    return kept;
}

static void keep_links(Context *context, Memo *memo, Loc root)
{
    uint32_t first = root - FIRST_EXPANDED_LOC + 1;
    VEC_RESERVE(context, &memo->links, context->expansions.count - first);
    for (uint32_t i = first; i < context->expansions.count; i++) {
        Expansion link = context->expansions.items[i];
        VEC_PUSH(context, &memo->links, (Expansion){link.spelling, link.outer - root, NO_LOC});
    }
}

#ifndef NDEBUG
/* Tokens of the arguments can share a Loc, as in a directive. So two indices may mean the same. */
static bool have_same_results(const Memo *a, const Memo *b, const Token *written)
{
    if (a->result.count != b->result.count)
        return false;
    VEC_FOR (i, &a->result) {
        Token token = b->result.items[i];
        token.loc = loc_among(&token, written);
        if (!stands_for(&a->result.items[i], &token, written))
            return false;
    }
    return true;
}

static bool have_same_effects(const Memo *a, const Memo *b, const Token *written)
{
    size_t size = a->links.count * sizeof(Expansion);
    return have_same_results(a, b, written) && a->links.count == b->links.count &&
           (!size || !memcmp(a->links.items, b->links.items, size)) &&
           a->carried_flags == b->carried_flags && a->counts.steps == b->counts.steps &&
           a->counts.uses == b->counts.uses && a->counts.bytes == b->counts.bytes;
}
#endif

void memo_end(Preprocessor *p, Loc root)
{
    MemoTable *table = p->memos;
    Context *context = p->context;
    Memo *memo = &table->memo;
    p->is_recording_memo = false;
    bool looks_beyond = p->open_uses >= table->open_uses;
    if (!are_names_repeatable(p) || looks_beyond || table->raised != context->diagnostics.raised ||
        context->expansions.count == MOST_EXPANSIONS) {
        assert(!table->expected);
        table->slot->hash = 0; /* so that next time the uses nested in it are recorded instead */
        return;
    }
    uint32_t count = memo->destination->count - table->first_result;
    table->kept += MOST_WRITTEN + table->names.count + count +
                   (root ? FIRST_EXPANDED_LOC + context->expansions.count - root : 0);
    if (table->kept > MOST_KEPT)
        return;
    if (count)
        memo->result = keep_tokens(p, memo->destination->items + table->first_result, count, root);
    if (root)
        keep_links(context, memo, root);
    memo->counts = counts_subtract(p->counts, memo->counts);
    memo->carried_flags = p->modes.carried_flags;
    if (table->expected) {
        assert(have_same_effects(memo, table->expected, table->written));
        return;
    }
    memo->written = keep_tokens(p, table->written, memo->written.count, NO_LOC);
    keep_premises(p, memo);
    memo->older = table->slot->newest;
    table->slot->newest = arena_copy(context, memo, sizeof *memo);
}

/* The tokens between the use's parentheses. */
static TokenSpan written_arguments(const Preprocessor *p, const MacroUse *use)
{
    if (p->arguments.count == use->first_argument)
        return (TokenSpan){p->replacements.items, p->replacements.items};
    return (TokenSpan){p->arguments.items[use->first_argument].written.first,
                       VEC_LAST(&p->arguments).written.end};
}

/* Not inlined, since its locals would add to the stack at each level of nested arguments. */
NEVER_INLINE bool memo_replace(Preprocessor *p, MacroUse *use)
{
    TokenSpan written = written_arguments(p, use);
    uint32_t hash = hash_use(p, use, written);
    if (!hash)
        return false;
    if (!p->memos)
        p->memos = NEW(p->context, MemoTable);
    MemoSlot *slot = &p->memos->slots[hash % SLOTS];
    bool can_record = !p->is_recording_memo && p->memos->kept < MOST_KEPT;

    const Memo *memo = slot->newest;
    for (uint32_t i = 0; memo && i < MOST_TRIED; i++, memo = memo->older) {
        if (!memo_applies(p, memo, use, written))
            continue;
#ifndef NDEBUG
        /* The memos of the uses inside it are trusted, which keeps the check to one level. */
        if (can_record) {
            begin_recording(p, use, written, slot, memo);
            return false;
        }
#endif
        recall(p, memo, use, written);
        return true;
    }
    if (slot->hash == hash && can_record)
        begin_recording(p, use, written, slot, NULL);
    slot->hash = hash;
    return false;
}
