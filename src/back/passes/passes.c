/* The order of the passes. */
#include "back/passes/passes.h"

#include "back/passes/pass.h"

#ifdef NDEBUG
#define RUN(pass) (pass)
#else
#define RUN(pass) ((pass), ir_verify(m, function))
#endif

/* A round is needed for each index or loop bound that waits on the one before. Shaders take two or
 * three; what is left after this many stays a loop or a variable. */
enum { MOST_ROUNDS = 24 };

static void simplify(IrModule *m, IrFunction *function, bool has_calls)
{
    bool has_reads = function->census.has_pure_reads || function->census.has_other_reads;
    RUN((void)0); /* checks what lowering made */
    if (pass_split(m, function) && !wants_unused_values(m->context->options))
        RUN(pass_thin(m, function));
    bool is_changed = true;
    for (uint32_t round = 0; is_changed; round++) {
        pass_promote(m, function);
        RUN(function->census.has_blocks = pass_fold(m, &function->body));
        is_changed = round < MOST_ROUNDS && has_reads && pass_forward_reads(m, function);
        is_changed |= round < MOST_ROUNDS && pass_unroll(m, function);
        is_changed |= round < MOST_ROUNDS && pass_split(m, function);
    }
    if (has_reads)
        RUN(pass_expand_reads(m, function));
    if (function->census.indexes_push_constants && pass_push_constants(m, function)) {
        pass_promote(m, function);
        RUN(pass_fold(m, &function->body));
    }
    if (function->census.has_signed_remainders)
        RUN(pass_remainders(m, function));
    if (has_calls)
        pass_summarize(m, function);
    if (m->context->options->resources.combined_samplers)
        pass_combine(m, function);
}

/* Returns the uses of images. */
static IrSites improve(IrModule *m, IrFunction *function)
{
    if (function->census.has_blocks && pass_tails(m, function))
        RUN(pass_fold(m, &function->body));
    /* Merging equal values both makes and spoils chances for algebra, and DXC takes them all. */
    RUN(pass_algebra(m, function));
    if (function->census.names_shared_memory) /* a load that is forwarded counts as a read */
        RUN(pass_thin(m, function));
    IrSites image_uses = pass_common_values(m, function);
    return pass_algebra(m, function) ? pass_common_values(m, function) : image_uses;
}

static void legalize(IrModule *m, IrFunction *function)
{
    RUN(pass_resolve(m, function));
    RUN(pass_precise(m, function));
    IrSites image_uses;
    RUN(image_uses = m->context->options->no_optimization ? find_image_uses(m, function)
                                                          : improve(m, function));
    RUN(pass_images(m, function, image_uses));
    RUN(pass_non_uniform(m, function));
    RUN(pass_dead(m, function));
    if (function->census.may_be_refused || local_with_handle(function))
        pass_refusals(m, function);
    if (function->census.may_need_agreement)
        pass_divergence(m, function);
    if (function->census.has_blocks) /* only an exit that named a block can have far to go */
        RUN(pass_exits(m, function));
    if (function->census.callees.count)
        pass_reach_callees(m, function);
}

static void keep_mode_operands(const IrEntry *entry)
{
    VEC_FOR (i, &entry->modes) {
        const IrList *operands = &entry->modes.items[i].operands;
        VEC_FOR (j, operands)
            operands->items[j]->flags |= IR_LIVE;
    }
}

/* An emptied function is harmless to whoever else has kept a list of them. */
static void drop_unreached(IrModule *m)
{
    uint32_t kept = 0;
    VEC_FOR (i, &m->functions) {
        IrFunction *function = m->functions.items[i];
        if (function->is_reached)
            m->functions.items[kept++] = function;
        else
            function->body = (IrRegion){0};
    }
    m->functions.count = kept;
}

void passes_run(IrModule *m)
{
    IrFunctions order = calls_in_order(m);
    VEC_FOR (i, &order)
        simplify(m, order.items[i], order.count > 1);
    if (order.count > 1)
        pass_non_uniform_calls(m, &order);
    pass_confine(m, &order);
    if (order.count > 1)
        pass_precise_globals(m, &order);
    for (uint32_t i = order.count; i-- > 0;) {
        if (order.items[i]->is_reached)
            legalize(m, order.items[i]);
    }
    drop_unreached(m);
    VEC_FOR (i, &m->entries)
        keep_mode_operands(m->entries.items[i]);
}
