/* Census: one walk finds what a function holds, as lowering left it. Most of a pass's time is its
 * walk, and most functions give several passes nothing to do. */
#include "ir/offsets.h"
#include "passes/pass.h"

void pass_census(IrModule *m, IrFunction *function)
{
    IrCensus *census = &function->census;
    IR_WALK (at, m, &function->body) {
        const IrInst *inst = at.inst;
        census->flags |= inst->flags;
        for (uint32_t i = 0; i < inst->arg_count; i++)
            census->flags |= inst->args[i]->flags;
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
