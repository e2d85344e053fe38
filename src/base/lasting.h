/* What outlives a compilation, so that the next can use its work: names and the text of files.
 * Compilations that share a Lasting get the same Name for the same word, and the same Locs for the
 * same file. So neither a name's id nor the order of two files' Locs may decide anything. */
#pragma once

#include "base/context.h"

typedef struct Lasting {
    Context context; /* its memory and its names */
    Context *user;   /* the compilation that is abandoned if that memory runs out */
    Set texts;       /* see source.c */
    Loc next_start;
    uint32_t use_count;                       /* of compilations so far, with this one */
    uint32_t inherited_names;                 /* how many there were when this one began */
    uint64_t replayed_tokens, resumed_tokens; /* that were not preprocessed, or not parsed, again */
    bool is_spoiled; /* it holds something that no later compilation may see */
} Lasting;

/* Whether the compilation should go on without keeping any more of its work. */
static inline bool lasting_is_full(const Lasting *lasting)
{
    return lasting->context.arena.total > 192 << 20;
}

/* The Context in which to allocate what later compilations may use. */
static inline Context *lasting_home(Context *context)
{
    return context->lasting ? &context->lasting->context : context;
}
