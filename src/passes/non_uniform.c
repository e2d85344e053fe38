/* Non-uniform: Vulkan wants NonUniform on the very pointer or image that an access uses, so the
 * flag is carried there from the index that NonUniformResourceIndex marked. */
#include "passes/pass.h"

static bool is_non_uniform(const IrInst *inst)
{
    return inst->flags & IR_NON_UNIFORM;
}

/* References pass it on, and so does arithmetic. Data read from a resource does not. */
static bool passes_flag_on(const IrInst *inst)
{
    if (!inst->type)
        return false;
    if (inst->op == SpvOpFunctionCall)
        return inst->type->op == SpvOpTypeInt;
    return is_reference(inst->type) || inst->op == SpvOpCopyObject || ir_only_computes(inst);
}

static bool gives_non_uniform(const IrInst *repeat, uint32_t index)
{
    return repeat->op == IR_REPEAT && is_non_uniform(repeat->args[index]);
}

static void spread(IrRegion *region, bool *is_late);

/* What comes round a loop is found after its uses. Flagging every parameter then, rather than only
 * that one, does no harm and saves a walk for each. */
static void spread_in_construct(const IrInst *inst, bool *is_late)
{
    const IrList *parameters = &inst->construct->parameters;
    VEC_FOR (i, parameters)
        parameters->items[i]->flags |= inst->args[i]->flags & IR_NON_UNIFORM;
    IR_FOR_REGIONS (region, inst)
        spread(region, is_late);

    bool is_missed = false;
    VEC_FOR (i, parameters)
        is_missed |= gives_non_uniform(inst->construct->regions.items[0]->last, i) &&
                     !is_non_uniform(parameters->items[i]);
    for (uint32_t i = 0; is_missed && i < parameters->count; i++)
        parameters->items[i]->flags |= IR_NON_UNIFORM;
    *is_late |= is_missed;
}

static void spread(IrRegion *region, bool *is_late)
{
    IR_FOR (inst, region) {
        for (uint32_t i = 0; i < inst->arg_count; i++) {
            if (is_non_uniform(inst->args[i]) && inst->op == IR_EXIT)
                inst->target->construct->results.items[i]->flags |= IR_NON_UNIFORM;
            else if (is_non_uniform(inst->args[i]) && passes_flag_on(inst))
                inst->flags |= IR_NON_UNIFORM;
        }
        if (ir_is_construct(inst))
            spread_in_construct(inst, is_late);
    }
}

void pass_non_uniform(IrFunction *function)
{
    for (bool is_due = function->census.flags & IR_NON_UNIFORM; is_due;) {
        is_due = false;
        spread(&function->body, &is_due);
    }
}
