/* Abandoning a compilation, and the limits that lead to it. */
#include "base/context.h"

#include "base/lasting.h"

static const struct {
    uint32_t most;
    const char *what;
} limits[] = {
#define LIMIT(id, most, what) {most, what},
#include "base/diagnostic/limits.def"
#undef LIMIT
};

bool context_guard(Context *context, void (*work)(Context *context, void *data), void *data)
{
    jmp_buf escape;
    jmp_buf *outer = context->escape;
    if (setjmp(escape)) {
        context->escape = outer;
        return false;
    }
    context->escape = &escape;
    work(context, data);
    context->escape = outer;
    return true;
}

void context_abandon(Context *context)
{
    /* A cache's own Context has no guard. If its memory runs out, it may be half updated, so it is
     * tainted, and the compilation that was using it is abandoned. */
    if (context->lasting && context == &context->lasting->context) {
        context->lasting->is_tainted = true;
        context = context->lasting->borrower;
        context->is_out_of_memory = true;
    }
    assert(context->escape);
    context->diagnostics.trial_depth = 0;
    context->diagnostics.within = NULL;
    longjmp(*context->escape, 1);
}

void context_poll(Context *context)
{
    const Canceller *canceller = &context->canceller;
    if (canceller->is_cancelled && canceller->is_cancelled(canceller->user)) {
        context->is_cancelled = true;
        context_abandon(context);
    }
}

void limit_exceeded(Context *context, Limit limit, Loc loc)
{
    /* A limit ends the compilation even inside a trial, where errors are otherwise not reported. */
    context->diagnostics.trial_depth = 0;
    diag_error(context, loc, "more than %u %s, which is the limit", limits[limit].most,
               limits[limit].what);
    context_abandon(context);
}
