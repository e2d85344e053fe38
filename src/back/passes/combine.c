/* Combine: under --combined-samplers, a texture that is sampled anywhere becomes a combined image
 * sampler. From each sample, a worklist follows the texture's handle back through selects, results
 * and loop parameters to the globals that it may name, and changes their types. Runs on every
 * function before `resolve` runs on any. */
#include "back/passes/pass.h"

typedef struct {
    IrModule *module;
    IrTable seen;
    IrList pending; /* handles that may be the sampled one */
} Combiner;

static void add_pending(Combiner *c, IrInst *handle)
{
    if (ir_table_get(&c->seen, handle))
        return;
    ir_table_put(&c->seen, handle, handle);
    VEC_PUSH(c->module->context, &c->pending, handle);
}

static void add_argument_for(Combiner *c, const IrInst *jump, const IrList *receivers,
                             const IrInst *receiver)
{
    VEC_FOR (i, receivers) {
        if (receivers->items[i] == receiver)
            add_pending(c, jump->args[i]);
    }
}

static const IrType *combined_type(IrModule *m, const IrType *type)
{
    if (type->op == SpvOpTypeImage)
        return ir_sampled_image_type(m, type);
    if (type->op == SpvOpTypeSampledImage)
        return type;
    return ir_array_type_like(m, type, combined_type(m, type->element));
}

static void follow(Combiner *c, const IrInst *handle)
{
    if (handle->op == IR_HANDLE && handle->args[0]->details->may_combine) {
        IrInst *global = handle->args[0];
        global->type = ir_pointer_type(c->module, global->type->storage,
                                       combined_type(c->module, global->type->element));
    } else if (handle->op == SpvOpSelect) {
        add_pending(c, handle->args[1]);
        add_pending(c, handle->args[2]);
    } else if (handle->op == IR_RESULT) {
        const IrConstruct *construct = handle->target->construct;
        VEC_FOR (i, &construct->exits)
            add_argument_for(c, construct->exits.items[i], &construct->results, handle);
    } else if (handle->op == IR_PARAMETER) {
        const IrConstruct *loop = handle->target->construct;
        add_argument_for(c, handle->target, &loop->parameters, handle);
        add_argument_for(c, loop->regions.items[0]->last, &loop->parameters, handle);
    }
}

bool pass_combine(IrModule *m, IrFunction *function)
{
    if (!m->context->options->resources.combined_samplers)
        return false;
    Combiner c = {.module = m, .seen = ir_table_begin(m)};
    ir_find_exits(m, &function->body);
    IR_WALK (at, m, &function->body) {
        if (at.inst->op == SpvOpSampledImage && at.inst->args[0]->op == IR_HANDLE_LOAD)
            add_pending(&c, at.inst->args[0]->args[0]);
    }
    while (c.pending.count)
        follow(&c, VEC_POP(&c.pending));
    return false; /* only the types of globals have changed */
}
