/* The order of the passes. Every function is first simplified, callees before their callers. Facts
 * are then spread between functions, and last each function is made legal, callers first. */
#include "back/passes/passes.h"

#include "back/passes/interprocedural/interprocedural.h"
#include "back/passes/pass.h"

static bool run_pass(Pass *pass, IrModule *m, IrFunction *function)
{
#ifdef NDEBUG
    return pass(m, function);
#else
    uint32_t before = ir_fingerprint(m, function);
    bool is_changed = pass(m, function);
    ir_verify(m, function);
    assert(is_changed || ir_fingerprint(m, function) == before);
    return is_changed;
#endif
}

#define RUN(pass) run_pass(pass, m, function)

/* A round is needed for each index or loop bound that becomes constant only once another has.
 * Shaders take two or three; what is left after this many stays a loop or a variable. */
enum { MOST_ROUNDS = 24 };

/* `promote` folds the function itself, if it changes it. */
static void promote_and_fold(IrModule *m, IrFunction *function)
{
    if (!RUN(pass_promote))
        RUN(pass_fold);
}

/* Turns variables into values, and makes constant all that can be. */
static void simplify(IrModule *m, IrFunction *function)
{
    function->has_split_locals |= RUN(pass_split);
    if (function->has_split_locals && !wants_unused_values(m->context->options))
        RUN(pass_thin);
    promote_and_fold(m, function);
    for (uint32_t round = 0; round < MOST_ROUNDS; round++) {
        bool is_changed = RUN(pass_forward_reads);
        is_changed |= RUN(pass_unroll);
        is_changed |= RUN(pass_split);
        if (!is_changed)
            break;
        promote_and_fold(m, function);
    }
    RUN(pass_expand_reads);
    if (RUN(pass_push_constants))
        promote_and_fold(m, function);
    RUN(pass_remainders);
    RUN(pass_summarize);
    RUN(pass_combine);
}

static bool names_shared_memory(const IrInst *inst)
{
    for (uint32_t i = 0; !ir_only_computes(inst) && i < inst->arg_count; i++) {
        if (is_internal(inst->args[i]) && inst->args[i]->type->storage == SpvStorageClassWorkgroup)
            return true;
    }
    return false;
}

/* The passes that only make code better, which -O0 leaves out. */
static void optimize(IrModule *m, IrFunction *function)
{
    bool uses_shared_memory = census_has_storage(&m->census, SpvStorageClassWorkgroup) &&
                              ir_region_has(m, &function->body, names_shared_memory);
    RUN(pass_tails);
    /* Merging equal values both makes and spoils chances for algebra, and DXC takes them all. So
     * `algebra` runs before and after `common_values`. */
    RUN(pass_algebra);
    /* `common_values` keeps every store to a shared variable from which it forwards a load, so the
     * unused loads must go first. */
    if (uses_shared_memory)
        RUN(pass_thin);
    RUN(pass_common_values);
    if (RUN(pass_algebra))
        RUN(pass_common_values);
}

/* Makes the function obey the rules of SPIR-V and Vulkan, or reports why it cannot. */
static void legalize(IrModule *m, IrFunction *function)
{
    RUN(pass_resolve);
    RUN(pass_precise);
    if (!m->context->options->no_optimization)
        optimize(m, function);
    RUN(pass_images);
    RUN(pass_non_uniform);
    RUN(pass_dead);
    RUN(pass_refusals);
    RUN(pass_divergence);
    RUN(pass_exits);
    RUN(pass_reach_callees);
}

/* A specialization constant that sets an execution mode, such as the group size, is in use. */
static void keep_mode_operands(const IrEntry *entry)
{
    VEC_FOR (i, &entry->modes) {
        const IrList *operands = &entry->modes.items[i].operands;
        VEC_FOR (j, operands)
            operands->items[j]->flags |= IR_LIVE;
    }
}

/* Other lists may still name a function that is dropped, so its body is emptied too. */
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
    IrFunctions order = order_callees_first(m);
    VEC_FOR (i, &order) {
#ifndef NDEBUG
        ir_verify(m, order.items[i]); /* as lowering left it */
#endif
        simplify(m, order.items[i]);
    }
    find_confined_variables(m, &order);
    if (order.count > 1) {
        spread_non_uniform(m, &order);
        spread_precise_through_globals(m, &order);
    }
    for (uint32_t i = order.count; i-- > 0;) {
        if (order.items[i]->is_reached)
            legalize(m, order.items[i]);
    }
    drop_unreached(m);
    VEC_FOR (i, &m->entries)
        keep_mode_operands(m->entries.items[i]);
}
