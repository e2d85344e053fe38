/* All the state of one compilation, or of the stages of one pipeline. The library has no mutable
 * globals, so Contexts on different threads are independent. */
#pragma once

#include "base/arena.h"
#include "base/bitset.h"
#include "base/diagnostic/diagnostic.h"
#include "base/diagnostic/source.h"
#include "base/language/front_options.h"
#include "base/language/stage.h"
#include "base/map.h"
#include "base/name.h"
#include "base/text.h"
#include "base/vector.h"

#include <setjmp.h>

typedef struct {
    int (*is_cancelled)(void *user); /* may be null */
    void *user;
} Canceller;

struct Context {
    Arena arena;
    const struct Options *options; /* of the stage being compiled; see options.h */
    /* null without a cache; otherwise it holds the names, in place of `names` */
    struct Lasting *lasting;
    NameTable names;
    VEC(Source *) sources, sources_by_loc; /* `sources` is in the order of reading */
    size_t source_bytes;
    VEC(Expansion) expansions;
    Diagnostics diagnostics;
    struct TypeTable *types; /* belongs to src/front/types */
    jmp_buf *escape;
    Canceller canceller;
    bool has_warning_pragmas;
    bool is_out_of_memory, is_cancelled;
};

/* The part of the options that is visible without options.h. It is their first member. */
static inline const FrontOptions *front_options(const Context *context)
{
    return (const FrontOptions *)context->options;
}

/* Whether this row of rules.def holds for the stage being compiled. */
static inline bool has_rule(const Context *context, Rule rule)
{
    return language_has_rule(front_options(context)->language, rule);
}

/* Runs `work`, and returns false if context_abandon ended it. Any allocation may abandon, so all
 * code that allocates must run inside a guard. */
bool context_guard(Context *context, void (*work)(Context *context, void *data), void *data);
/* Jumps out to the innermost context_guard. The caller must have reported why. */
_Noreturn void context_abandon(Context *context);
/* Abandons the compilation if its canceller says so. */
void context_poll(Context *context);

typedef enum {
#define LIMIT(id, most, what) LIMIT_##id,
#include "base/diagnostic/limits.def"
#undef LIMIT
} Limit;

enum {
#define LIMIT(id, most, what) MOST_##id = (most),
#include "base/diagnostic/limits.def"
#undef LIMIT
};

_Noreturn void limit_exceeded(Context *context, Limit limit, Loc loc);

/* Reports and abandons the compilation if the amount is past the row `id` of limits.def. */
#define LIMIT_CHECK(context, id, amount, loc) \
    ((amount) > MOST_##id ? limit_exceeded(context, LIMIT_##id, loc) : (void)0)
