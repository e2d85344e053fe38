/* Changing code that has been built. */
#include "back/ir/edit.h"

void ir_follow_region(IrModule *m, IrRegion *region)
{
    IR_WALK (at, m, region)
        ir_follow_args(at.inst);
}

void ir_find_exits(IrModule *m, IrRegion *region)
{
    IR_WALK (at, m, region) {
        if (ir_is_construct(at.inst))
            at.inst->construct->exits.count = 0;
        else if (at.inst->op == IR_EXIT)
            VEC_PUSH(m->context, &at.inst->target->construct->exits, at.inst);
    }
}

void ir_move_tail(IrRegion *from, IrInst *first, IrRegion *to, IrInst *before)
{
    if (!first)
        return;
    IrInst *last = from->last;
    from->last = first->prev;
    *(first->prev ? &first->prev->next : &from->first) = NULL;

    first->prev = before ? before->prev : to->last;
    last->next = before;
    *(first->prev ? &first->prev->next : &to->first) = first;
    *(before ? &before->prev : &to->last) = last;
}

void ir_truncate(IrRegion *region, IrInst *last)
{
    last->next = NULL;
    region->last = last;
}

void ir_rewrite(IrModule *m, IrInst *inst, uint32_t op, uint32_t count, IrInst *const *args)
{
    ir_set_op(m, inst, op);
    inst->arg_count = 0;
    ir_append_args(m, inst, count, args);
}

void ir_append_args(IrModule *m, IrInst *inst, uint32_t count, IrInst *const *args)
{
    if (!count)
        return;
    IrInst **all = arena_allocate_raw(m->context, ((size_t)inst->arg_count + count) * sizeof *all);
    for (uint32_t i = 0; i < inst->arg_count; i++)
        all[i] = inst->args[i];
    for (uint32_t i = 0; i < count; i++)
        all[inst->arg_count++] = args[i];
    inst->args = all;
}

IrInst *ir_copy(IrModule *m, const IrInst *inst)
{
    LIMIT_CHECK(m->context, INSTRUCTIONS, m->inst_count, inst->loc);
    IrInst *copy = ir_new_inst(m, inst->op, inst->type, inst->arg_count, inst->args);
    copy->flags = inst->flags;
    copy->loc = inst->loc;
    copy->scope = inst->scope;
    copy->details = inst->details;
    if (ir_is_construct(inst))
        copy->construct = NEW(m->context, IrConstruct);
    else
        copy->bits = inst->bits;
    return copy;
}

IrRegion *ir_add_region(IrModule *m, IrInst *construct)
{
    IrRegion *region = NEW(m->context, IrRegion);
    VEC_PUSH(m->context, &construct->construct->regions, region);
    return region;
}

static IrInst *add_value(IrModule *m, IrInst *construct, uint32_t op, const IrType *type,
                         IrList *list)
{
    LIMIT_CHECK(m->context, INSTRUCTIONS, m->inst_count, construct->loc);
    IrInst *value = ir_new_inst(m, op, type, IR_NO_ARGS);
    value->target = construct;
    value->loc = construct->loc;
    value->scope = construct->scope;
    VEC_PUSH(m->context, list, value);
    return value;
}

IrInst *ir_add_result(IrModule *m, IrInst *construct, const IrType *type)
{
    return add_value(m, construct, IR_RESULT, type, &construct->construct->results);
}

IrInst *ir_add_loop_parameter(IrModule *m, IrInst *loop, const IrType *type)
{
    return add_value(m, loop, IR_PARAMETER, type, &loop->construct->parameters);
}
