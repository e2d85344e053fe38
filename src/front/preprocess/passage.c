/* Preprocesses a shared header once for all the compilations of a cache.
 *
 * A file is cut into passages at each directive whose effect reaches outside the file, such as
 * #include and #pragma. A long passage is cut again at any directive.
 *
 *     #ifndef LIGHTS              \  passage 1: looks up LIGHTS, and defines it if it is absent
 *     #define LIGHTS 4            |
 *     #endif                      /
 *     #include "light.h"             always run
 *     Light lights[LIGHTS];       -  passage 2: looks up Light, lights and LIGHTS; gives 6 tokens
 *
 * What a passage does depends only on its text, on the PreprocessorModes, and on the names that it
 * looks up, with __COUNTER__'s value if that is one. So it is recorded with those as its
 * preconditions, and a later compilation in which they hold replays its effects without lexing it.
 * Macros that it never looks up may differ freely. A passage is found by its starting Loc, since a
 * cache gives equal text equal Locs.
 *
 * The directives between passages always run, so files are searched for and read exactly as they
 * are without a cache. A passage that raises a diagnostic is not recorded. */

#include "base/language/options.h"
#include "front/preprocess/preprocessor.h"

/* Where in the cache's token array a compilation last put a passage's tokens. */
typedef struct {
    const Token *first; /* null if the result had outgrown that array */
    Loc shift;
    uint32_t job_number; /* the Lasting.job_number of that compilation */
} TokenPlacement;

typedef struct Passage {
    struct Passage *next_variant; /* a recording of the same text under other preconditions */
    struct Passage *successor;    /* the passage that followed it last time */
    Loc start;
    Words absent;      /* the ids of names that must not be macros */
    NamedMacros reads; /* names that must have these macros */
    PreprocessorModes modes_before;
    /* The value of __COUNTER__ at its start, which matters only if it has any uses of that. */
    uint32_t counter, counter_uses;

    /* The rest is what replaying the passage does. */
    NamedMacros writes;
    Tokens tokens;
    TokenPlacement placement; /* where its tokens were put last */
    VEC(Expansion) expansions;
    Loc first_expansion_loc; /* the Loc that the first of those had in the recording */
    Landmarks landmarks;
    VEC(Conditional) conditionals; /* those of its own file that are still open at its end */
    /* The file's include guard, if that is known by the passage's end. */
    const Name *guard;
    WorkCounts counts;
    uint32_t length; /* of its text, in bytes */
    PreprocessorModes modes_after;
} Passage;

static Loc next_expansion(const Context *context)
{
    return FIRST_EXPANDED_LOC + context->expansions.count;
}

static TokenPlacement placement_at(const Preprocessor *p, uint32_t index, Loc shift)
{
    const Token *first = p->tokens.items == p->token_area ? p->token_area + index : NULL;
    return (TokenPlacement){first, shift, p->context->lasting->job_number};
}

/* Replaying */

static Macro *macro_by_id(const Preprocessor *p, uint32_t id)
{
    return id < p->bindings.capacity ? p->bindings.items[id].macro : NULL;
}

/* Whether a name has the macro that it had in the recording. An equal definition from elsewhere
 * will do, since each main file or command line that defines a macro makes its own Macro.
 * `read.macro` is never null, because names that had no macro are kept apart, in `absent`. */
static bool is_unchanged(const Preprocessor *p, NamedMacro read)
{
    const Macro *then = read.macro, *now = macro_by_id(p, read.name_id);
    if (then == now)
        return true;
    if (!now)
        return false;
    return then->kind == now->kind && then->length == now->length &&
           (!now->length || !memcmp(then->text, now->text, now->length));
}

/* A passage that would pass a limit is read again, so that the error is at the right place. */
static bool is_within_limits(const Preprocessor *p, const Passage *passage)
{
    return counts_are_within_limits(counts_add(p->counts, passage->counts)) &&
           p->tokens.count + passage->tokens.count <= MOST_TOKENS &&
           p->context->expansions.count + passage->expansions.count < MOST_EXPANSIONS;
}

/* Checks the preconditions on macros. One that fails is moved to the front of its list, since it is
 * the likeliest to fail next time too. */
static bool has_same_macros(const Preprocessor *p, Passage *passage)
{
    NamedMacro *reads = passage->reads.items;
    VEC_FOR (i, &passage->reads) {
        NamedMacro read = reads[i];
        if (!is_unchanged(p, read)) {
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

static bool can_replay(const Preprocessor *p, Passage *passage)
{
    return !memcmp(&passage->modes_before, &p->modes, sizeof p->modes) &&
           (!passage->counter_uses || passage->counter == p->counter) &&
           has_same_macros(p, passage) && is_within_limits(p, passage);
}

/* Tries first the passage that followed the previous one last time, which spares a lookup. */
static Passage *find_replayable(const Preprocessor *p, Loc start)
{
    Passage *passage = p->latest_passage ? p->latest_passage->successor : NULL;
    if (passage && passage->start == start && can_replay(p, passage))
        return passage;
    passage = map_get(p->passages, MAP_KEY(start));
    while (passage && !can_replay(p, passage))
        passage = passage->next_variant;
    return passage;
}

/* Remembers which passage followed which. Replaying is bound by cache misses, so the likely next
 * passage is prefetched, together with its lists of macros, which were allocated right after it. */
static void link_successor(Preprocessor *p, Passage *passage)
{
    enum { USUAL_BYTES = 1024 };
    prefetch(passage->successor, 0, USUAL_BYTES);
    if (p->latest_passage)
        p->latest_passage->successor = passage;
    p->latest_passage = passage;
}

/* is_unchanged accepts an equal macro that is defined elsewhere. Expansions that point into the
 * recorded definition's body are made to point into the current one, for the sake of
 * diagnostics. */
static void relocate_spellings(const Preprocessor *p, const Passage *passage, Expansion *copies)
{
    VEC_FOR (i, &passage->reads) {
        const Macro *then = passage->reads.items[i].macro;
        const Macro *now = macro_by_id(p, passage->reads.items[i].name_id);
        if (then->start == now->start)
            continue;
        VEC_FOR (k, &passage->expansions) {
            /* A spelling before the definition wraps around to a large offset, and fails too. */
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
    relocate_spellings(p, passage, context->expansions.items + first);
}

/* Appends the passage's tokens to the result. The cache's array is reused, so often the previous
 * compilation left these very tokens at this very index, and nothing need be copied. */
static void replay_tokens(Preprocessor *p, Passage *passage, Loc shift)
{
    uint32_t first = p->tokens.count, count = passage->tokens.count;
    tokens_make_room(p, count, NO_LOC);
    p->tokens.count += count;
    p->context->lasting->replayed_tokens += count;
    tokens_add_run(p, first, passage->tokens.items, shift);

    Token *copies = p->tokens.items + first;
    TokenPlacement before = passage->placement;
    passage->placement = placement_at(p, first, shift);
    if (before.first == copies && before.shift == shift &&
        before.job_number + 1 == passage->placement.job_number)
        return;
    memcpy(copies, passage->tokens.items, count * sizeof(Token));
    for (uint32_t i = 0; shift && i < count; i++)
        copies[i].loc = shift_expanded(copies[i].loc, shift);
}

static void replay(Preprocessor *p, Passage *passage)
{
    Loc shift =
        passage->expansions.count ? next_expansion(p->context) - passage->first_expansion_loc : 0;
    replay_tokens(p, passage, shift);
    if (passage->expansions.count)
        replay_expansions(p, passage, shift);
    VEC_FOR (i, &passage->landmarks)
        VEC_PUSH(p->context, &p->landmarks, passage->landmarks.items[i]);
    VEC_FOR (i, &passage->writes) {
        NamedMacro write = passage->writes.items[i];
        VEC_RESERVE(p->context, &p->bindings, write.name_id + 1);
        p->bindings.items[write.name_id].macro = write.macro;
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
    p->counts = counts_add(p->counts, passage->counts);
    p->counter += passage->counter_uses;
    p->modes = passage->modes_after;
}

/* Recording */

void passage_note_read(Preprocessor *p, const Name *name)
{
    VEC_RESERVE(p->context, &p->bindings, name->id + 1);
    MacroBinding *binding = &p->bindings.items[name->id];
    binding->recorded_in = p->recording.number;
    VEC_PUSH(p->context, &p->recording.reads, (NamedMacro){name->id, binding->macro});
}

/* Setting `recorded_in` keeps later lookups of the name from becoming preconditions: what they find
 * is the passage's own doing. */
void passage_note_write(Preprocessor *p, const Name *name)
{
    MacroBinding *binding = &p->bindings.items[name->id];
    binding->recorded_in = p->recording.number;
    VEC_PUSH(p->context, &p->recording.writes, (NamedMacro){name->id, binding->macro});
}

void passage_cancel(Preprocessor *p)
{
    p->recording.number = 0;
}

/* Whether a passage may begin or end here. It may not inside a macro's arguments, after an error,
 * or under a #line or a --replay-name, where __LINE__ and __FILE__ depend on more than the
 * passage's text. */
static bool can_use_passages(const Preprocessor *p)
{
    return p->passages && !p->open_uses && !diag_failed(p->context) &&
           !VEC_LAST(&p->inputs).source->marks.count && !p->context->options->replay.names.count;
}

void passage_begin(Preprocessor *p)
{
    Loc start = p->recording.start = lexer_loc(current_lexer(p));
    if (!can_use_passages(p))
        return;
    Passage *passage = find_replayable(p, start);
    if (passage) {
        link_successor(p, passage);
        replay(p, passage);
        return;
    }
    PassageRecording *recording = &p->recording;
    if (!lasting_is_full(p->context->lasting))
        recording->number = ++recording->count;
    recording->reads.count = recording->writes.count = 0;
    recording->first_token = p->tokens.count;
    recording->first_expansion = p->context->expansions.count;
    recording->first_landmark = p->landmarks.count;
    recording->raised = p->context->diagnostics.raised;
    recording->counter = p->counter;
    recording->counts = p->counts;
    recording->modes = p->modes;
}

/* Gives a vector a copy of another's items from `first` on. */
#define KEEP_REST(context, vector, from, first)                                              \
    ((vector)->count = (vector)->capacity = (from)->count - (first),                         \
     (vector)->items = arena_copy(context, (vector)->count ? (from)->items + (first) : NULL, \
                                  (vector)->count * sizeof *(from)->items))

/* Splits the lookups into those that found a macro and those that did not. The second kind are most
 * of them, and need only an id. */
static void keep_reads(Context *home, Passage *passage, const NamedMacros *reads)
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
            VEC_PUSH(home, &passage->absent, reads->items[i].name_id);
    }
}

void passage_end(Preprocessor *p, Loc end)
{
    const PassageRecording *recording = &p->recording;
    Context *context = p->context, *home = lasting_home(context);
    /* Replaying would not repeat a diagnostic, and past MOST_EXPANSIONS tokens get coarser Locs. */
    bool is_replayable = recording->number && can_use_passages(p) &&
                         recording->raised == context->diagnostics.raised &&
                         context->expansions.count < MOST_EXPANSIONS;
    passage_cancel(p);
    if (!is_replayable)
        return;

    const Input *input = &VEC_LAST(&p->inputs);
    Passage *passage = NEW(home, Passage);
    *passage = (Passage){.next_variant = map_get(p->passages, MAP_KEY(recording->start)),
                         .start = recording->start,
                         .modes_before = recording->modes,
                         .counter = recording->counter,
                         .counter_uses = p->counter - recording->counter,
                         .placement = placement_at(p, recording->first_token, 0),
                         .first_expansion_loc = FIRST_EXPANDED_LOC + recording->first_expansion,
                         .guard = input->file->guard,
                         .counts = counts_subtract(p->counts, recording->counts),
                         .length = end - recording->start,
                         .modes_after = p->modes};
    keep_reads(home, passage, &recording->reads);
    KEEP_REST(home, &passage->writes, &recording->writes, 0);
    KEEP_REST(home, &passage->conditionals, &p->conditionals, input->outer_conditionals);
    KEEP_REST(home, &passage->expansions, &context->expansions, recording->first_expansion);
    KEEP_REST(home, &passage->landmarks, &p->landmarks, recording->first_landmark);
    KEEP_REST(home, &passage->tokens, &p->tokens, recording->first_token);
    tokens_add_run(p, recording->first_token, passage->tokens.items, 0);
    map_put(home, p->passages, MAP_KEY(recording->start), passage);
    link_successor(p, passage);
}

/* Short passages mean that less is preprocessed again when one macro differs. The cut is before the
 * directive, so that it and any region that it skips are replayed with the next passage. */
bool passage_split_if_long(Preprocessor *p, Token hash)
{
    enum { LONG_BYTES = 2048 };
    if (!p->passages || hash.loc - p->recording.start <= LONG_BYTES)
        return false;
    passage_end(p, hash.loc);
    lexer_return_to(current_lexer(p), hash);
    passage_begin(p);
    return true;
}
