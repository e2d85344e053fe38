/* Refusals: reports what cannot be compiled. Lowering and the passes leave an IR_REFUSAL in place
 * of such code, since it may turn out to be dead. This runs after `dead`, and makes an error of
 * each that is left, and of each handle that `resolve` could not remove. */
#include "back/passes/pass.h"

/* Whether the instruction consumes a handle, rather than passing it on in its result. */
static bool misuses_handle(const IrInst *inst)
{
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        if (inst->args[i]->type && inst->args[i]->type->holds_handle)
            return !(inst->type && inst->type->holds_handle);
    }
    return false;
}

/* A local that `split` had to leave whole though it holds a handle, or null. */
static const IrInst *local_with_handle(const IrFunction *function)
{
    VEC_FOR (i, &function->locals) {
        if (function->locals.items[i]->type->element->holds_handle)
            return function->locals.items[i];
    }
    return NULL;
}

bool pass_refusals(IrModule *m, IrFunction *function)
{
    IR_WALK (at, m, &function->body) {
        if (at.inst->op == IR_REFUSAL)
            diag_error(m->context, at.inst->loc, "%s", at.inst->text->text);
        if (misuses_handle(at.inst)) {
            diag_error(m->context, at.inst->loc, "a resource cannot be stored or passed here");
            diag_help(m->context, "keep resources in locals, and in functions that are inlined");
            return false;
        }
    }
    const IrInst *local = local_with_handle(function);
    if (local) {
        diag_error(m->context, local->loc,
                   "this variable must stay in memory, which cannot hold its resource");
        diag_help(m->context, "index it by constants, or keep the resource in another variable");
    }
    return false;
}
