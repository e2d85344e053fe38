/* The passes, each in the file of its name, and the little that they share. */
#pragma once

#include "back/ir/builder.h"
#include "back/ir/edit.h"
#include "back/ir/effects.h"
#include "back/ir/table.h"

/* Those that give a bool say whether they may have changed anything. */
void pass_census(IrModule *m, IrFunction *function);
bool pass_split(IrModule *m, IrFunction *function);
void pass_promote(IrModule *m, IrFunction *function);
bool pass_fold(IrModule *m, IrRegion *region); /* says instead whether a block is left */
bool pass_forward_reads(IrModule *m, IrFunction *function);
bool pass_unroll(IrModule *m, IrFunction *function);
void pass_expand_reads(IrModule *m, IrFunction *function);
bool pass_push_constants(IrModule *m, IrFunction *function);
void pass_remainders(IrModule *m, IrFunction *function);
void pass_summarize(IrModule *m, IrFunction *function);
void pass_combine(IrModule *m, IrFunction *function);
void pass_confine(IrModule *m, const IrFunctions *functions);
void pass_resolve(IrModule *m, IrFunction *function);
bool pass_tails(IrModule *m, IrFunction *function);
bool pass_algebra(IrModule *m, IrFunction *function);
/* Gives what find_image_uses would. */
IrSites pass_common_values(IrModule *m, IrFunction *function);
void pass_images(IrModule *m, IrFunction *function, IrSites uses);
/* In precise.c. Carries the flag through the variables that functions share. */
void pass_precise_globals(IrModule *m, const IrFunctions *functions);
void pass_precise(IrModule *m, IrFunction *function);
/* In non_uniform.c. Carries the flag between functions, before any of them is resolved. */
void pass_non_uniform_calls(IrModule *m, const IrFunctions *functions);
void pass_non_uniform(IrModule *m, IrFunction *function);
/* In dead.c. Removes much of what `dead` would, and says nothing of the globals. */
void pass_thin(IrModule *m, IrFunction *function);
void pass_dead(IrModule *m, IrFunction *function);
void pass_refusals(IrModule *m, IrFunction *function);
void pass_divergence(IrModule *m, IrFunction *function);
void pass_exits(IrModule *m, IrFunction *function);
void pass_reach_callees(IrModule *m, IrFunction *function);

/* Whether it takes a pointer into a local. */
static inline bool uses_local(const IrInst *inst)
{
    for (uint32_t i = 0; !ir_only_computes(inst) && i < inst->arg_count; i++) {
        if (is_local(ir_pointer_root(inst->args[i])))
            return true;
    }
    return false;
}

/* A debugger shows them, and a texture is combined with a sampler even by an unused sample. */
static inline bool wants_unused_values(const Options *options)
{
    return options->no_optimization || options->debug.rich || options->resources.combined_samplers;
}

static inline bool is_in_push_constants(const IrInst *pointer)
{
    return pointer->type->op == SpvOpTypePointer &&
           pointer->type->storage == SpvStorageClassPushConstant;
}

/* What hoist.c knows at one point of the walk of `common_values`. */
typedef struct {
    Context *context;
    /* From a constant buffer to a stack of loads, each of which read further into it than the one
     * before. A load whose mark is zero is in a region that has been left. */
    Map furthest_loads;
} Hoister;

void hoist_note_load(Hoister *h, IrInst *load);
/* Puts them in front of an if. */
void hoist_loads(const Hoister *h, IrRegion *region, IrInst *branch);

/* Whether `images` has to see it. Only the author's own instruction can take an image but first. */
static inline bool uses_image(const IrInst *inst)
{
    if (ir_only_computes(inst) || !inst->arg_count)
        return false;
    return op_is(inst->op, OP_READS_TEXELS) || inst->op == SpvOpImageWrite ||
           inst->args[0]->op == SpvOpSampledImage || inst->op == IR_INLINE ||
           inst->op == SpvOpExtInst;
}

IrSites find_image_uses(IrModule *m, IrFunction *function);

/* Whether `refusals` may report it, or a use of it. */
bool may_be_refused(const IrInst *inst);
/* A local that `split` had to leave whole though it holds a handle, or null. */
const IrInst *local_with_handle(const IrFunction *function);
/* Whether `divergence` may have something to say of it. */
bool may_need_agreement(const IrInst *inst);

/* In calls.c. The functions that are reached and those that they call, each before its callers
 * and with its census. */
IrFunctions calls_in_order(IrModule *m);

/* A local with an initializer or a decoration has been asked to stay as it is. */
static inline bool is_plain_local(const IrInst *local)
{
    return !local->arg_count && !(local->details && local->details->decorations.count);
}
