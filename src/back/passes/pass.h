/* The passes, in the order of their first run. Each is the one exported function of the file of its
 * name, and passes.c lists when they run. */
#pragma once

#include "back/ir/builder.h"
#include "back/ir/edit.h"
#include "back/ir/effects.h"
#include "back/ir/table.h"

/* A pass works on one function, and leaves it obeying the rules of ir.h. It returns whether it
 * changed the code. Flags do not count as code, so a pass that only sets flags or reports
 * diagnostics returns false. Debug builds check both the rules and a claim of no change. */
typedef bool Pass(IrModule *m, IrFunction *function);

Pass pass_split;
Pass pass_thin;
Pass pass_promote;
Pass pass_fold;
Pass pass_forward_reads;
Pass pass_unroll;
Pass pass_expand_reads;
Pass pass_push_constants;
Pass pass_remainders;
Pass pass_summarize;
Pass pass_combine;
Pass pass_resolve;
Pass pass_precise;
Pass pass_tails;
Pass pass_algebra;
Pass pass_common_values;
Pass pass_images;
Pass pass_non_uniform;
Pass pass_dead;
Pass pass_refusals;
Pass pass_divergence;
Pass pass_exits;
Pass pass_reach_callees;

/* Whether values that nothing uses must stay until `dead`. A debugger shows them, and under
 * --combined-samplers even an unused sample combines a texture with a sampler. */
static inline bool wants_unused_values(const Options *options)
{
    return options->no_optimization || options->debug.rich || options->resources.combined_samplers;
}

static inline bool is_in_push_constants(const IrInst *pointer)
{
    return pointer->type->op == SpvOpTypePointer &&
           pointer->type->storage == SpvStorageClassPushConstant;
}

/* Whether a local may be split or promoted. One with an initializer or a decoration must stay a
 * variable. */
static inline bool is_plain_local(const IrInst *local)
{
    return !local->arg_count && !(local->details && local->details->decorations.count);
}

/* The function that an instruction calls, or null. */
static inline IrFunction *callee_of(const IrInst *inst)
{
    return inst->op == SpvOpFunctionCall ? inst->args[0]->function : NULL;
}
