/* What the three files of macro expansion share: expand.c, substitute.c and memo.c. */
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
} MacroUse;

/* Pushes the macro's body, with its arguments substituted, on the stack `replacements`. */
void substitute(Preprocessor *p, MacroUse *use);

/* Expands the macros in an argument. `active` is its first token that expansion may change, and
 * `loc` is where the outermost macro is used. */
TokenSpan expand_span(Preprocessor *p, TokenSpan written, const Token *active, Loc loc);
/* As expand_span, but reuses an earlier expansion of the same argument if that is still valid. */
TokenSpan memo_expand(Preprocessor *p, TokenSpan written, const Token *active, Loc loc);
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
