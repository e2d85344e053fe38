/* What expansion and substitution share. */
#pragma once

#include "front/preprocess/preprocessor.h"

#include <string.h>

enum { SPACING = TOKEN_STARTS_LINE | TOKEN_FOLLOWS_SPACE };

/* One use of a macro. */
typedef struct {
    const Macro *macro;
    const Name *name;
    Loc loc;
    uint32_t first_argument; /* in Preprocessor.arguments */
    bool has_placemarkers;
} Use;

/* Pushes the macro's body on the stack of results, with the arguments in it. */
void substitute(Preprocessor *p, Use *use);

/* Expands an argument, in which nothing before `active` can change. */
Span expand_span(Preprocessor *p, Span written, const Token *active, Loc loc);
/* The same, from a memo if there is one. */
Span memo_expand(Preprocessor *p, Span written, const Token *active, Loc loc);
/* Says that the memo that is being made depends on what the names among these tokens mean. */
void memo_note(Preprocessor *p, Span tokens);

static inline Span span_from(const Tokens *stack, uint32_t first)
{
    return (Span){stack->items + first, stack->items + stack->count};
}

static inline void count_steps(Preprocessor *p, size_t tokens, Loc loc)
{
    p->tally.steps += tokens;
    LIMIT_CHECK(p->context, MACRO_TOKENS, p->tally.steps, loc);
}

static inline void push_token(Preprocessor *p, Tokens *stack, Token token, Loc loc)
{
    count_steps(p, 1, loc);
    VEC_PUSH(p->context, stack, token);
}

static ALWAYS_INLINE void push_span(Preprocessor *p, Tokens *stack, Span span, Loc loc)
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
