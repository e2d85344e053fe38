/* What the three files of macro expansion share: expand.c, substitute.c and memo.c. */
#pragma once

#include "front/preprocess/preprocessor.h"

#include <string.h>

enum { SPACING = TOKEN_STARTS_LINE | TOKEN_FOLLOWS_SPACE };

/* Where the reader of expanded tokens appends them, so that a memo can do so in its place. */
typedef struct {
    Tokens *tokens; /* the result or `argument_tokens`; null if the reader does anything else */
    /* For an argument, where the outermost macro is used. The tokens of macros that stem from the
     * same use are not traced yet. */
    Loc untraced_use;
} Destination;

/* One use of a macro. */
typedef struct {
    const Macro *macro;
    const Name *name;
    Destination destination;
    Loc loc, name_loc;              /* as `use_loc` and `name_loc` of a MacroFrame */
    uint32_t first_argument;        /* in Preprocessor.arguments */
    uint32_t outer_argument_tokens; /* the height of that stack before the arguments were read */
    bool has_placemarkers, is_recorded;
} MacroUse;

static inline bool use_is_traced(const MacroUse *use)
{
    return use->loc != use->destination.untraced_use;
}

/* Pushes the macro's body, with its arguments substituted, on the stack `replacements`. */
void substitute(Preprocessor *p, MacroUse *use);

/* A new Loc for the use's name, which leads through the macros around it to the file. */
Loc expand_trace_use(Preprocessor *p, const MacroUse *use);

/* For a use whose arguments have been read. If a memo has its result, appends that to its
 * destination and returns true. Otherwise it may begin to record the use. */
bool memo_replace(Preprocessor *p, MacroUse *use);
/* Ends the recording, as the use's frame is popped. `root` is that frame's `traced`. */
void memo_end(Preprocessor *p, Loc root);
/* Records that the memo being recorded depends on the macros of the names among these tokens. */
void memo_note(Preprocessor *p, TokenSpan tokens);

static inline TokenSpan span_from(const Tokens *stack, uint32_t first)
{
    return (TokenSpan){stack->items + first, stack->items + stack->count};
}

static inline void count_steps(Preprocessor *p, size_t tokens, Loc loc)
{
    p->counts.steps += tokens;
    LIMIT_CHECK(p->context, MACRO_TOKENS, p->counts.steps, loc);
}

static inline void push_token(Preprocessor *p, Tokens *stack, Token token, Loc loc)
{
    count_steps(p, 1, loc);
    VEC_PUSH(p->context, stack, token);
}

static ALWAYS_INLINE void push_span(Preprocessor *p, Tokens *stack, TokenSpan span, Loc loc)
{
    uint32_t count = (uint32_t)(span.end - span.first);
    count_steps(p, count, loc);
    VEC_RESERVE(p->context, stack, stack->count + count);
    if (count == 1)
        stack->items[stack->count] = *span.first;
    else if (count)
        memcpy(stack->items + stack->count, span.first, count * sizeof(Token));
    stack->count += count;
}
