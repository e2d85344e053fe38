/* The order of the passes. */
#include "passes/passes.h"

#include "passes/pass.h"

#ifdef NDEBUG
#define RUN(pass) (pass)
#else
#define RUN(pass) ((pass), ir_verify(m, function))
#endif

/* A round is needed for each index or loop bound that waits on the one before. Shaders take two or
 * three; what is left after this many stays a loop or a variable. */
enum { MOST_ROUNDS = 24 };

static void simplify(IrModule *m, IrFunction *function)
{
    RUN((void)0); /* checks what lowering made */
    RUN(pass_split(m, function));
    bool is_changed = true;
    for (uint32_t round = 0; is_changed; round++) {
        RUN(pass_promote(m, function));
        RUN(pass_fold(m, &function->body));
        is_changed = round < MOST_ROUNDS && pass_unroll(m, function);
        is_changed |= round < MOST_ROUNDS && pass_split(m, function);
    }
    if (m->context->options->resources.combined_samplers)
        pass_combine(m, function);
}

static void improve(IrModule *m, IrFunction *function)
{
    RUN(pass_common_values(m, function));
    if (pass_tails(m, function))
        RUN(pass_fold(m, &function->body));
}

static void legalize(IrModule *m, IrFunction *function)
{
    RUN(pass_resolve(m, function));
    RUN(pass_precise(m, function));
    if (!m->context->options->no_optimization)
        improve(m, function);
    RUN(pass_images(m, function));
    RUN(pass_non_uniform(m, function));
    RUN(pass_dead(m, function));
    RUN(pass_refusals(m, function));
    RUN(pass_exits(m, function));
}

static void keep_mode_operands(const IrEntry *entry)
{
    VEC_FOR (i, &entry->modes) {
        const IrList *operands = &entry->modes.items[i].operands;
        VEC_FOR (j, operands)
            operands->items[j]->flags |= IR_LIVE;
    }
}

void passes_run(IrModule *m)
{
    VEC_FOR (i, &m->functions)
        simplify(m, m->functions.items[i]);
    VEC_FOR (i, &m->functions)
        legalize(m, m->functions.items[i]);
    VEC_FOR (i, &m->entries)
        keep_mode_operands(m->entries.items[i]);
}
