/* Census: one walk finds what a function holds, as lowering left it. Most of a pass's time is its
 * walk, and most functions give several passes nothing to do. */
#include "back/ir/offsets.h"
#include "back/passes/pass.h"

static void note_flags(IrCensus *census, const IrList *values)
{
    VEC_FOR (i, values)
        census->flags |= values->items[i]->flags;
}

/* A copy of an array may yet be replaced by the array itself. */
static bool may_index_push_constants(const IrInst *inst)
{
    bool has_index =
        inst->op == IR_READ || (inst->op == SpvOpAccessChain && !ir_is_placeless(inst->args[1]));
    return has_index && is_in_push_constants(inst->args[0]);
}

void pass_census(IrModule *m, IrFunction *function)
{
    IrCensus *census = &function->census;
    note_flags(census, &function->parameters);
    note_flags(census, &function->locals);
    IR_WALK (at, m, &function->body) {
        const IrInst *inst = at.inst;
        census->flags |= inst->flags;
        census->has_signed_remainders |= inst->op == SpvOpSRem;
        if (ir_only_computes(inst))
            continue;
        if (uses_local(inst))
            VEC_PUSH(m->context, &census->local_uses, (IrSite){at.inst, at.region});
        if (ir_is_construct(inst))
            note_flags(census, &inst->construct->parameters);
        census->indexes_push_constants |= may_index_push_constants(inst);
        if (inst->op == IR_READ)
            *(inst->flags & IR_PURE ? &census->has_pure_reads : &census->has_other_reads) = true;
        else if (inst->op == IR_LOOP)
            census->has_loops = true;
        else if (inst->op == SpvOpFunctionCall)
            VEC_PUSH(m->context, &census->callees, inst->args[0]->function);
        else if (op_is(inst->op, OP_READS_TEXELS))
            census->has_variable_offsets |= ir_has_variable_offset(inst);
    }
}
